# Second opinions and linters, for tests and benchmarks only.
name: wta-tools
channels:
  - conda-forge
dependencies:
  - cadical=3.0
  - fish
  - graphviz
  - iverilog
  - mypy
  - parallel
  - pytest
  - python>=3.11
  - ruff
  - z3-solver
  - zsh
