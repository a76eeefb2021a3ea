"""`wta search` against independent truth. Every lower bound here comes with a proof that wta-check accepts."""

import itertools
import json
import os
import random
import signal
import subprocess
import time
from collections import Counter
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from oracle import SHAPES, TIES, boolean_table, fits, grid, random_table, table
from programs import BUILD, public_file, wta, wta_check, wta_json

SEEDS = int(os.environ.get("WTA_SEEDS", 60))


def minimum(*arguments):
    """The size of the circuit that the search leaves in found.tc, or None if there is none."""
    result = wta_json("search", *arguments, "--proof", "proof", "-o", "found.tc", code=(0, 1))
    statement = wta_check("proof", *["--table", "table.csv"] * ("table.csv" in arguments)).stdout
    if result["status"] == "impossible":
        assert statement.startswith("accepted: no ")
        return None
    assert result["status"] == "optimal" and result["lower"] == result["upper"]
    assert f"has at least {result['lower']} gate" in statement
    assert ("exactly" in statement) == ("table" in statement or "{0," in statement)
    return result["upper"]


def assert_z3_agrees(problem):
    size = minimum(*problem.arguments())
    if size is None:
        assert problem.depth == 1 and fits(problem, problem.outputs + 1) is False
    else:
        assert fits(problem, size - 1) is False
        assert fits(problem, size) is True


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_minimum_for_a_random_table_is_z3s(seed):
    assert_z3_agrees(random_table(seed))


@pytest.mark.parametrize(("problem", "size"), [("--n 3 --inputs grid:61", 4), ("--n 3 --k 2 --inputs grid:100", 4)])
def test_a_grid_that_holds_smaller_ones_needs_what_the_box_does(problem, size):
    assert minimum(*problem.split()) == size


def test_a_fit_on_the_smaller_grid_is_no_fit():
    """Eight gates serve grid:4, on which this search begins."""
    wta("search", "--n", 6, "--inputs", "grid:8", "--gates", 8, "--proof", "proof", code=1)
    assert "at least 9 gates" in wta_check("proof").stdout


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize(("n", "values", "k"), [(2, 3, 1), (3, 3, 1), (3, 3, 2), (4, 2, 2), (4, 2, 3)])
def test_the_minimum_on_a_grid_is_z3s_for_every_shape(n, values, k, ties):
    if ties == "ignore" and values < n:
        assert "empty" in wta("search", *grid(n, values, k, ties).arguments(), code=2).stderr
        return
    for shape in SHAPES:
        assert_z3_agrees(grid(n, values, k, ties, *shape))


def test_of_the_functions_of_three_bits_104_need_one_gate_and_152_need_two():
    sizes = Counter(minimum("--binary", f"{function:08b}", "--jobs", 1) for function in range(256))
    assert sizes == {1: 104, 2: 152}


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("inputs", ["reals", "box"])
@pytest.mark.parametrize("k", [1, 2])
def test_three_real_inputs_need_the_sizes_that_the_theory_gives(inputs, ties, k):
    n, pairs = 3, comb(3, 2)
    shapes = ["", "--depth 3", "--depth 2", "--layered"]
    if inputs == "reals":
        sizes = dict.fromkeys(shapes, n * n if ties == "all" else pairs + n)
    else:
        sizes = {} if ties == "all" else {"": pairs + 1, "--depth 3": pairs + 1, "--layered": pairs + n}
    if inputs == "box" and ties in ("free", "ignore"):
        sizes["--depth 2"] = pairs + (n + 1) // 2
    problem = ["--n", n, "--k", k, "--ties", ties, "--inputs", inputs]
    assert minimum(*problem, "--depth", 1) is None
    for shape in shapes:
        size = minimum(*problem, *shape.split())
        assert size == sizes[shape] if shape in sizes else pairs + 1 <= size <= n * n
        wta("verify", "found.tc", *problem, *shape.split())


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("inputs", ["reals", "box"])
def test_two_real_inputs_need_two_gates_unless_one_layer_must_break_a_tie(inputs, ties):
    """No gate on the inputs alone is on just where x2 > x1, since that set is open."""
    problem = ["--n", 2, "--ties", ties, "--inputs", inputs, "--timeout", 10]
    strict = ties in ("first", "last")
    assert minimum(*problem) == 2
    assert minimum(*problem, "--depth", 1) == (None if strict else 2)
    assert minimum(*problem, "--layered") == (3 if strict else 2)


@pytest.mark.parametrize(("shift", "step"), [(0, "1e-30"), (1, "1e-30"), (0, "1e30"), ("1e30", 1), ("1e30", "1e-30")])
def test_tiny_differences_and_huge_coordinates_get_the_right_answer(shift, step):
    def size(points):
        rows = [([Fraction(shift) + Fraction(step) * c for c in x], label) for x, label in points]
        return minimum(*table(rows).arguments())

    square = list(itertools.product((0, 1), repeat=2))
    assert size(zip(square, "0001", strict=True)) == 1
    assert size(zip(square, "0110", strict=True)) == 2


@pytest.mark.parametrize(("offset", "gates"), [(Fraction(1, 10**30), 1), (0, 2)])
@pytest.mark.parametrize("far", [1, 10**30])
def test_a_point_that_misses_a_segment_by_1e_30_is_cut_off_by_one_gate(far, offset, gates):
    rows = [((0, 0), "0"), ((2 * far, 2 * far), "0"), ((far, far + offset), "1"), ((far, 0), "0")]
    assert minimum(*table(rows).arguments()) == gates


@pytest.mark.parametrize(
    ("function", "gates"),
    [
        pytest.param(lambda x: "0", 1, id="constant"),
        pytest.param(lambda x: "01", 2, id="both constants"),
        pytest.param(lambda x: f"{x[0]}", 1, id="copy of an input"),
        pytest.param(lambda x: f"{x[0]}{x[1]}{x[0]}", 2, id="equal copies"),
        pytest.param(lambda x: f"{x[0] ^ x[1]}" * 3, 2, id="equal outputs"),
        pytest.param(lambda x: f"{x[0]}{1 - x[0]}", 2, id="complements"),
        pytest.param(lambda x: "--", 1, id="only don't-cares"),
    ],
)
def test_every_output_is_a_gate_and_equal_outputs_share_one(function, gates):
    assert minimum(*boolean_table(2, function).arguments()) == gates


@pytest.mark.parametrize("seed", range(4))
def test_weights_stay_small_on_rows_with_seventeen_digits(seed):
    rng = random.Random(seed)
    points = [[rng.gauss(0, 3) for _ in range(3)] for _ in range(300)]
    rows = [f"{a},{b},{c},{int(a + 2 * b > 0.3 and c - a > -1)}" for a, b, c in points]
    Path("measured.csv").write_text("\n".join(["a,b,c,y", *rows]))
    circuit = wta_json("search", "--table", "measured.csv", "--jobs", 1)["circuit"]
    assert max(int(word) for word in circuit.replace("-", " ").split() if word.isdigit()) < 10**6


def test_a_wide_table_gets_small_weights():
    rng = random.Random(1)
    rows = [",".join(str(rng.randrange(2)) for _ in range(151)) for _ in range(200)]
    Path("wide.csv").write_text("\n".join([",".join([*(f"x{i}" for i in range(150)), "y"]), *rows]))
    result = wta_json("search", "--table", "wide.csv", "--jobs", 1)
    assert result["upper"] == 1
    assert max(int(word) for word in result["circuit"].replace("-", " ").split() if word.isdigit()) < 10**6


def test_a_sweep_that_passes_the_most_gates_says_why_it_stops():
    rng = random.Random(1)
    done = wta("search", "--hex", ",".join(f"{rng.getrandbits(1024):0256x}" for _ in range(64)), code=3)
    assert "stops at 64 gates" in done.stderr


def test_a_table_with_no_rows_needs_one_gate():
    Path("table.csv").write_text("x1,x2,y1,y2\n")
    assert minimum("--table", "table.csv") == 1


@pytest.mark.parametrize(("name", "gates"), [("pla/rd53.pla", 3), ("truth/ex10.truth", 1), ("truth/ex16.truth", 5)])
def test_public_tables_have_their_known_minima(name, gates):
    assert minimum("--table", public_file(name)) == gates
    wta("convert", public_file(name), "--to", "csv", "-o", "plain.csv")
    wta_check("proof", "--table", "plain.csv")


@pytest.mark.parametrize(("gates", "status", "code"), [(0, "impossible", 1), (5, "impossible", 1), (6, "found", 0)])
def test_a_given_size_is_decided(gates, status, code):
    result = wta_json("search", "--n", 4, "--inputs", "grid:5", "--gates", gates, "--proof", "proof", code=code)
    assert result["status"] == status
    if status == "found":
        assert result["upper"] <= gates and not Path("proof").exists()
    else:
        assert result["lower"] > gates and f"at least {result['lower']} gates" in wta_check("proof").stdout


@pytest.mark.parametrize("seed", range(4))
def test_the_minimum_does_not_depend_on_the_seed_or_the_threads(seed):
    assert minimum("--n", 4, "--inputs", "grid:5", "--seed", seed, "--jobs", 1 + seed) == 6


@pytest.mark.parametrize(
    ("problem", "inputs"),
    [("--n 4 --inputs grid:4", "grid:4"), ("--n 3 --k 2 --inputs grid:5", "grid:5"), ("--hex 96696996", "boolean")],
)
def test_what_the_search_finds_compiles(problem, inputs):
    minimum(*problem.split())
    wta("compile", "found.tc", "--inputs", inputs, "-o", "compiled.tc")
    wta("verify", "compiled.tc", *problem.split())


def hard_table(inputs):
    return ["--hex", f"{random.Random(inputs).getrandbits(2**inputs):0{2**inputs // 4}x}"]


HARD = {
    "refuting on a grid": ["--n", 6, "--inputs", "grid:8"],
    "refuting one size": ["--n", 6, "--inputs", "grid:8", "--gates", 12],
    "listing a grid": ["--n", 8, "--inputs", "grid:8"],
    "limit inputs": ["--n", 9],
    "many limit inputs": ["--n", 40, "--gates", 60, "--inputs", "box"],
    "verifying the construction": ["--n", 40, "--k", 20],
    "a small table": hard_table(8),
    "a large table": hard_table(16),
}


@pytest.mark.parametrize("phase", HARD)
def test_a_time_limit_gives_bounds_and_no_verdict(phase):
    start = time.monotonic()
    result = wta_json("search", *HARD[phase], "--timeout", 1, "--jobs", 1, code=3)
    assert time.monotonic() - start < 20
    assert result["status"] == "unknown"
    assert result["upper"] is None or result["lower"] < result["upper"]


def test_ctrl_c_keeps_the_best_circuit_and_proves_the_bound_so_far():
    problem = ["--n", "6", "--inputs", "grid:6"]
    command = [BUILD / "wta", "search", *problem, "--jobs", "2", "--json", "-o", "best.tc", "--proof", "proof"]
    with subprocess.Popen([*command, "--checkpoint", "kept"], stdout=subprocess.PIPE) as process:
        while not Path("kept").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 3 and result["status"] == "unknown"
    assert f"at least {result['lower']} gates" in wta_check("proof").stdout
    wta("verify", "best.tc", *problem)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "no problem is given"),
        ("--n 3 --k 3", "k"),
        ("--n 3 --inputs grid:1", "no input with a winner"),
        ("--n 12 --inputs grid:12", "too large to list"),
        ("--n 1000000", "the limit"),
        ("--n 3 --gates -1", "--gates"),
        ("--n 3 --depth 0", "--depth"),
        ("--n 3 --jobs 0", "--jobs"),
        ("--n 3 --ties some", "not a tie rule"),
        ("--n 3 --table xor.csv", "drop them or the table"),
        ("--table missing.csv", "missing.csv"),
        ("--table contradictory.csv", "contradictory.csv:4"),
        ("--table malformed.csv", "malformed.csv:3"),
        ("--n 3 --proof old.tc", "both name"),
        ("--n 3 --proof ./old.tc", "both name"),
        ("--n 3 --proof new -o ./new", "both name"),
        ("--table xor.csv --proof ./xor.csv", "would replace the table"),
        ("--n 3 --proof missing/proof", "missing/proof"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_files_alone(arguments, cause):
    Path("xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    Path("contradictory.csv").write_text("x1,x2,y\n0,1/2,0\n1,1,1\n0,0.5,1\n")
    Path("malformed.csv").write_text("x1,x2,y\n0,0,0\n1,one,1\n")
    for name in ("old.tc", "old.proof"):
        Path(name).write_text("old")
    done = wta("search", "-o", "old.tc", "--proof", "old.proof", *arguments.split(), code=2)
    assert cause in done.stderr and not done.stdout
    assert Path("old.tc").read_text() == Path("old.proof").read_text() == "old"
