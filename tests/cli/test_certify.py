"""witness and certify together: each construction goes through the complete verifier."""

from math import comb
from pathlib import Path

import pytest
from programs import ROOT, wta, wta_json

INSTANCES = ROOT / "instances" / "circuits"
TIE_RULES = ["free", "ignore", "first", "last", "all"]


def certify_witness(n, *problem):
    return wta_json("certify", "-", *problem, stdin=wta("witness", "--n", n, *problem).stdout, code=(0, 1))


@pytest.mark.parametrize("n, k", [(3, 1), (6, 4), (7, 1)])
@pytest.mark.parametrize("ties", TIE_RULES)
def test_each_row_of_the_table_of_sizes_is_certified(n, k, ties):
    pairs, everyone = comb(n, 2), ties == "all"
    matched, paper = pairs + (n + 1) // 2, n * n if everyone else pairs + n
    hub = 2 * pairs if everyone else pairs + 1
    shallow = 2 * pairs if everyone else paper if ties in ("first", "last") else matched
    rows = {
        "reals": (paper, paper),
        "box": (hub, hub),
        "box --depth 2": (shallow, shallow),
        "box --layered": (paper, paper),
        "grid:1000": (n, hub),
        "grid:1000 --depth 2": (n, 2 * pairs if everyone else matched),
    }
    for inputs, (lower, gates) in rows.items():
        result = certify_witness(n, "--k", k, "--ties", ties, "--inputs", *inputs.split())
        status = "optimal" if lower == gates else "correct"
        assert (result["status"], result["lower"], result["gates"]) == (status, lower, gates), inputs
        assert result["surplus"] == (None if "grid" in inputs else [])


@pytest.mark.parametrize("n, k", [(2, 1), (3, 1), (3, 2)])
@pytest.mark.parametrize("ties", TIE_RULES)
@pytest.mark.parametrize("shape", [[], ["--depth", 2], ["--layered"]])
def test_the_search_finds_the_same_minima_on_the_box_as_the_arguments(n, k, ties, shape):
    problem = ["--k", k, "--ties", ties, "--inputs", "box", *shape]
    certified = certify_witness(n, *problem)
    searched = wta_json("search", "--n", n, *problem)
    assert (searched["status"], certified["status"], searched["lower"]) == ("optimal", "optimal", certified["lower"])


@pytest.mark.parametrize("k", [1, 3, 5])
@pytest.mark.parametrize("ties, values", [("free", 3), ("ignore", 6), ("first", 2), ("last", 2), ("all", 2)])
def test_the_smallest_grids_need_only_the_outputs(k, ties, values):
    result = certify_witness(6, "--k", k, "--ties", ties, "--inputs", f"grid:{values}", "--depth", 1)
    assert (result["status"], result["gates"]) == ("optimal", 6)


def test_a_large_witness_is_optimal_with_a_role_for_every_gate():
    result = certify_witness(150)
    roles = {entry["gate"] for entry in result["pairs"] + result["outputs"]}
    assert (result["status"], len(roles)) == ("optimal", comb(150, 2) + 150)


def test_gates_beyond_the_bound_are_named_as_surplus():
    result = wta_json("certify", INSTANCES / "knockout.tc", code=1)
    assert (result["gates"], result["lower"]) == (15, 10)
    assert result["surplus"] == ["f13", "f14", "f23", "f24", "final"]


@pytest.mark.parametrize(
    "name, problem, lower", [("paper", ["--inputs", "grid:5"], 3), ("xor", ["--table", INSTANCES / "xor.csv"], None)]
)
def test_without_a_sharp_bound_certify_points_to_search(name, problem, lower):
    arguments = ["certify", INSTANCES / f"{name}.tc", *problem]
    assert "'wta search'" in wta(*arguments, code=1).stdout
    assert wta_json(*arguments, code=1)["lower"] == lower


@pytest.mark.parametrize("limit, words", [(["--depth", 2], "its depth is 3"), (["--layered"], "not layered")])
def test_a_circuit_of_the_wrong_shape_is_wrong(limit, words):
    printed = wta("certify", INSTANCES / "box.tc", "--inputs", "box", *limit, code=1).stdout
    assert printed.startswith("wrong") and words in printed


def test_a_circuit_with_other_nodes_has_no_size_to_certify():
    text = "inputs a b c\nw = kwta 1 (a, b, c)\noutputs w.1 w.2 w.3"
    assert "'w' is not a threshold gate" in wta("certify", "-", stdin=text, code=2).stderr


@pytest.mark.parametrize(
    "problem, cause",
    [
        ("--n 3 --depth 1", "no circuit computes"),
        ("--n 2 --ties first --depth 1", "no circuit computes"),
        ("--n 3 --inputs grid:4 --depth 1", "no construction is known"),
        ("--n 3 --k 3", "k is 3"),
        ("--n 1", "n is 1"),
        ("--n 100000", "the limit"),
    ],
)
def test_witness_refuses_and_leaves_the_file_alone(problem, cause):
    Path("old.tc").write_text("old")
    assert cause in wta("witness", *problem.split(), "-o", "old.tc", code=2).stderr
    assert Path("old.tc").read_text() == "old"
