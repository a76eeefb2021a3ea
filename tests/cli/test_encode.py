"""Z3 and the cadical program give the search's answers on what `wta encode` writes."""

import re
import subprocess
from pathlib import Path

import pytest
import z3
from oracle import SHAPES, TIES, grid, random_table
from programs import wta, wta_json


def z3_says(arguments, gates):
    solver = z3.SolverFor("QF_LRA")
    solver.from_string(wta("encode", *arguments, "--gates", gates, "--format", "smtlib").stdout)
    return str(solver.check())


def dimacs(arguments, gates, code=0):
    return wta("encode", *arguments, "--gates", gates, "--format", "dimacs", code=code).stdout


def cadical_says(cnf):
    """With --strict it also checks the counts in the header."""
    done = subprocess.run(["cadical", "-q", "-n", "--strict"], input=cnf, capture_output=True, text=True, timeout=900)
    return {10: "sat", 20: "unsat"}[done.returncode]


def assert_solvers_agree(arguments):
    result = wta_json("search", *arguments, code=(0, 1))
    if result["lower"] > 1:
        assert z3_says(arguments, result["lower"] - 1) == "unsat"
        assert cadical_says(dimacs(arguments, result["lower"] - 1)) == "unsat"
    if result["upper"]:
        assert z3_says(arguments, result["upper"]) == "sat"


@pytest.mark.parametrize("seed", range(1000, 1025))
def test_the_solvers_agree_on_a_random_table(seed):
    assert_solvers_agree(random_table(seed).arguments())


@pytest.mark.parametrize("ties", TIES)
def test_the_solvers_agree_on_a_grid_in_every_shape(ties):
    for number, shape in enumerate(SHAPES):
        assert_solvers_agree(grid(3, 3, 1 + number % 2, ties, *shape).arguments())


@pytest.mark.parametrize("options", ["", "--k 2", "--inputs box", "--inputs box --depth 2", "--inputs box --layered"])
def test_the_solvers_agree_on_limit_inputs(options):
    arguments = ["--n", 3, *options.split()]
    assert_solvers_agree(arguments)
    assert "Only unsat is conclusive" in wta("encode", *arguments, "--gates", 3, "--format", "smtlib").stdout


def test_a_model_of_the_smtlib_file_is_a_circuit():
    arguments = ["--n", 3, "--inputs", "grid:5"]
    solver = z3.SolverFor("QF_LRA")
    solver.from_string(wta("encode", *arguments, "--gates", 4, "--format", "smtlib").stdout)
    assert solver.check() == z3.sat
    model = solver.model()

    def real(name):
        return model.eval(z3.Real(name), True).as_fraction()

    lines = ["inputs x1 x2 x3"]
    for g in range(1, 5):
        terms = [(real(f"w{g}_{i}"), f"x{i}") for i in (1, 2, 3)] + [(real(f"u{g}_{h}"), f"g{h}") for h in range(1, g)]
        total = " ".join(f"{'+-'[weight < 0]} {abs(weight)} {signal}" for weight, signal in terms)
        lines.append(f"g{g} = {total} >= {real(f't{g}')}")
    outputs = [next(f"g{g}" for g in range(1, 5) if model.eval(z3.Bool(f"y{o}_{g}"), True)) for o in (1, 2, 3)]
    wta("verify", "-", *arguments, stdin="\n".join([*lines, "outputs " + " ".join(outputs)]))


@pytest.mark.parametrize(("options", "gates"), [("--n 4 --inputs box", 6), ("--n 4 --inputs grid:8", 6)])
def test_the_cnf_names_each_variable_and_is_unsatisfiable_only_by_its_lemmas(options, gates):
    cnf = dimacs(options.split(), gates)
    assert cadical_says(cnf) == "unsat"
    comments, variables, clauses = re.fullmatch(r"(.*)p cnf (\d+) \d+\n(.*)", cnf, re.DOTALL).groups()
    legend = dict(re.findall(r"^c (\d+): (.*)$", comments, re.MULTILINE))
    assert list(map(int, legend)) == list(range(1, int(variables) + 1))
    last = [number for number, meaning in legend.items() if meaning.startswith(("the case", "the cube"))][-1]
    others = [clause for clause in clauses.splitlines() if f"-{last}" not in clause.split()]
    assert cadical_says("\n".join([f"p cnf {variables} {len(others)}", *others, ""])) == "sat"


@pytest.mark.parametrize(
    ("options", "gates", "code", "why"), [("--n 3", 6, 0, "says yes"), ("--n 9 --timeout 0.1", 44, 3, "was stopped")]
)
def test_without_a_refutation_the_cnf_says_that_it_shows_nothing(options, gates, code, why):
    cnf = dimacs(options.split(), gates, code)
    assert why in cnf and "shows nothing" in cnf and cadical_says(cnf) == "sat"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("--n 3 --format smtlib", 2, "--gates"),
        ("--n 3 --gates 3", 2, "--format"),
        ("--n 3 --gates 0 --format dimacs", 2, "--gates"),
        ("--n 3 --gates 65 --format smtlib", 2, "--gates"),
        ("--n 3 --gates 3 --format aiger", 2, "'aiger' is not a format"),
        ("--n 12 --inputs grid:12 --gates 20 --format smtlib", 2, "too large"),
        ("--n 6 --inputs grid:8 --gates 20 --format smtlib", 2, "limit"),
        ("--n 6 --inputs grid:8 --gates 12 --format smtlib --timeout 0.1", 3, "time ran out"),
    ],
)
def test_a_failure_leaves_the_output_file_alone(arguments, code, cause):
    Path("old").write_text("old")
    assert cause in wta("encode", *arguments.split(), "-o", "old", code=code).stderr
    assert Path("old").read_text() == "old"


def test_a_column_name_cannot_leave_the_comment():
    Path("table.csv").write_text('"a\n(assert false)","b\n(assert false)"\n2,0\n3,1\n')
    assert z3_says(["--table", "table.csv"], 1) == "sat"
