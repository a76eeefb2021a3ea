# What building and running wta needs, besides a C and a C++ compiler.
name: wta
channels:
  - conda-forge
dependencies:
  - cadical=3.0
  - cmake>=3.25
  - cmocka
  - glib>=2.74
  - gmp>=6.2
  - jansson
  - libflint>=3.1
  - ninja
  - pkg-config
