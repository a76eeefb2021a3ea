"""The replay of Theorem 1, on witnesses that are disguised or damaged here."""

import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from programs import ROOT, wta, wta_json

INSTANCES = ROOT / "instances" / "circuits"


def paper_circuit(n, k):
    """Each gate's name, with its weights by signal and its threshold."""
    gates = {f"g{i}_{j}": ({f"x{j}": 1, f"x{i}": -1}, 0) for i, j in combinations(range(1, n + 1), 2)}
    for i in range(1, n + 1):
        weights = {f"g{j}_{i}": 1 for j in range(1, i)} | {f"g{i}_{j}": -1 for j in range(i + 1, n + 1)}
        gates[f"b{i}"] = (weights, i - k)
    return gates


def text_of(n, gates):
    lines = [f"inputs {' '.join(f'x{i + 1}' for i in range(n))}"]
    for name, (weights, threshold) in gates.items():
        terms = " ".join(f"{'-' if weight < 0 else '+'} {abs(weight)} {signal}" for signal, weight in weights.items())
        lines.append(f"{name} = {terms or 0} >= {threshold}")
    return "\n".join([*lines, f"outputs {' '.join(f'b{i + 1}' for i in range(n))}", ""])


def negated(n, gates, rng):
    """Reverses half of the comparators, and has the outputs read 1 - g for g."""
    flipped = {name for name in gates if name[0] == "g" and rng.random() < 0.5}
    return {
        name: (
            {s: -w if name in flipped or s in flipped else w for s, w in weights.items()},
            threshold - sum(w for s, w in weights.items() if s in flipped),
        )
        for name, (weights, threshold) in gates.items()
    }


def with_decoys(n, gates, rng):
    """Decoys come first and feed the outputs, though too weakly to change them."""
    inputs, decoys = [f"x{i + 1}" for i in range(n)], {}
    for d in range(2 * n):
        a, b, c = rng.sample(inputs, 3)
        decoys[f"d{d}"] = rng.choice(
            [
                ({a: 1, b: 1}, Fraction(3, 2)),
                ({a: 20, b: 21}, 30),
                ({a: 11, b: 11}, 16),
                ({a: 13}, 9),
                ({a: 10**30, b: -(10**30) - 1}, 0),
                ({a: 1, b: -1}, Fraction(1, 10**30)),
                ({a: 1, b: -1, c: Fraction(1, 10**30)}, 0),
            ]
        )
    decoys["dense"] = ({x: rng.randint(1, 10**6) * rng.choice([1, -1]) for x in inputs}, 0)
    result = decoys | gates
    for number, decoy in enumerate(decoys):
        weights, threshold = result[f"b{number % n + 1}"]
        result[f"b{number % n + 1}"] = (weights | {decoy: Fraction(1, 5)}, threshold)
    return result


def scaled(n, gates, rng):
    factors = {name: Fraction(rng.choice([1, 11, 143, 10**30]), rng.choice([1, 13, 10**30])) for name in gates}
    return {
        name: ({s: w * factors[name] for s, w in weights.items()}, threshold * factors[name])
        for name, (weights, threshold) in gates.items()
    }


def shuffled(n, gates, rng):
    return dict(rng.sample(list(gates.items()), len(gates)))


def disguised(n, k, disguises):
    gates, rng = paper_circuit(n, k), random.Random(n)
    for disguise in disguises:
        gates = disguise(n, gates, rng)
    return gates


def without(gates, removed):
    return {
        name: ({s: w for s, w in weights.items() if s != removed}, threshold)
        for name, (weights, threshold) in gates.items()
        if name != removed
    }


def assert_wrong_without_ties(text, k, counterexample):
    point = list(map(Fraction, counterexample))
    assert len(set(point)) == len(point)
    wanted = [str(int(x >= sorted(point)[-k])) for x in point]
    assert wta("eval", "-", "--at", ",".join(counterexample), stdin=text).stdout.split() != wanted


def gates_by_pair(result):
    return {(pair["i"], pair["j"]): pair["gate"] for pair in result["pairs"]}


EVERY_DISGUISE = [negated, with_decoys, scaled, shuffled]


@pytest.mark.parametrize("n", [*range(2, 13), 33, 64, 100])
def test_every_pair_gate_of_the_witness_is_found(n):
    result = wta_json("coverage", "-", stdin=wta("witness", "--n", n).stdout)
    joint = "_" if n > 9 else ""
    wanted = {(i, j): f"g{i}{joint}{j}" if n > 2 else "b1" for i, j in combinations(range(1, n + 1), 2)}
    assert gates_by_pair(result) == wanted
    assert (result["status"], result["counterexample"], result["surplus"]) == ("passed", None, [])


@pytest.mark.parametrize("n, k", [(3, 1), (7, 6), (20, 9), (100, 1)])
@pytest.mark.parametrize("disguises", [*([d] for d in EVERY_DISGUISE), EVERY_DISGUISE], ids=lambda ds: len(ds))
def test_no_disguise_hides_a_pair_gate(n, k, disguises):
    gates = disguised(n, k, disguises)
    result = wta_json("coverage", "-", "--k", k, stdin=text_of(n, gates))
    assert gates_by_pair(result) == {(i, j): f"g{i}_{j}" for i, j in combinations(range(1, n + 1), 2)}
    assert set(result["surplus"]) == {name for name in gates if name[0] == "d"}


@pytest.mark.parametrize(
    "n, k, disguises, tried",
    [(3, 1, [], 3), (8, 1, [], 28), (6, 3, EVERY_DISGUISE, 15), (5, 4, EVERY_DISGUISE, 10), (100, 1, [], 4)],
)
def test_removing_a_comparator_yields_an_input_that_eval_shows_wrong(n, k, disguises, tried):
    gates = disguised(n, k, disguises)
    for i, j in random.Random(1).sample(list(combinations(range(1, n + 1), 2)), tried):
        text = text_of(n, without(gates, f"g{i}_{j}"))
        result = wta_json("coverage", "-", "--k", k, stdin=text, code=1)
        assert [pair for pair, gate in gates_by_pair(result).items() if gate is None] == [(i, j)]
        assert_wrong_without_ties(text, k, result["counterexample"])


def test_a_copy_of_a_comparator_that_nothing_reads_is_surplus():
    text = text_of(3, {"copy": ({"x2": 1, "x1": -1}, 0)} | paper_circuit(3, 1))
    assert wta_json("coverage", "-", stdin=text)["surplus"] == ["copy"]


@pytest.mark.parametrize("k", [1, 2, 3])
def test_an_output_that_contains_an_input_fails_on_the_reals_only(k):
    text = wta("witness", "--n", 4, "--k", k, "--inputs", "box").stdout
    assert None not in gates_by_pair(wta_json("coverage", "-", "--k", k, "--inputs", "box", stdin=text)).values()
    result = wta_json("coverage", "-", "--k", k, stdin=text, code=1)
    assert [output["contains_input"] for output in result["outputs"]] == [True, True, True, False]
    assert_wrong_without_ties(text, k, result["counterexample"])


def test_the_steps_lie_in_the_ranges_of_the_paper_and_switch_the_winner():
    path = INSTANCES / "decoys.tc"
    pairs = wta_json("coverage", path, "--steps")["pairs"]
    assert [pair["gate"] for pair in pairs] == ["g12", "g13", "g23"]
    for pair in pairs:
        h, rho, delta, gamma, c = map(Fraction, (pair["h"], pair["rho"], pair["delta"], pair["gamma"], *pair["c"]))
        assert 0.6 < h < 0.9 and 0 < gamma < rho < 0.1 and 0 < c - delta < c + delta < 0.5
        for x_j, winner in (h - gamma / 2, pair["i"]), (h + gamma / 2, pair["j"]):
            point = [{pair["i"]: h, pair["j"]: x_j}.get(place, c) for place in (1, 2, 3)]
            outputs = wta("eval", path, "--at", ",".join(map(str, point))).stdout.split()
            assert outputs == [str(int(place == winner)) for place in (1, 2, 3)]


def test_a_pass_does_not_claim_that_the_circuit_is_correct():
    printed = wta("coverage", INSTANCES / "veto.tc").stdout
    assert "may still be wrong" in printed and "correct" not in printed


@pytest.mark.parametrize("n, row, marks", [(30, "   7 ", 30), (150, "   7 ", 75)])
def test_a_large_matrix_marks_the_missing_pair(n, row, marks):
    printed = wta("coverage", "-", stdin=text_of(n, without(paper_circuit(n, 1), "g7_21")), code=1).stdout
    line = next(line for line in printed.splitlines() if line.startswith(row)).removeprefix(row)
    assert (len(line), line.index("X")) == (marks, 20 * marks // n)
    assert "none for (7,21)" in printed


@pytest.mark.parametrize(
    "text, options, cause",
    [
        ("inputs a b\ng = a - b >= 0\noutputs g", [], "number 2 and 1"),
        ("inputs a b\nw = kwta 1 (a, b)\noutputs w.1 w.2", [], "not a threshold gate"),
        ("inputs a b\ng = a - h >= 0\nh = g >= 1\noutputs g h", [], "cycle"),
        (text_of(3, paper_circuit(3, 1)), ["--k", 3], "k is 3"),
        (text_of(3, paper_circuit(3, 1)), ["--inputs", "grid:5"], "use 'verify'"),
        (text_of(3, paper_circuit(3, 1)), ["--layered"], "'wta certify' does"),
        (text_of(201, {f"b{i + 1}": ({}, 0) for i in range(201)}), ["--steps"], "the limit"),
    ],
    ids=range(7),
)
def test_bad_input_is_refused_and_leaves_the_picture_alone(text, options, cause):
    Path("old.svg").write_text("old")
    assert cause in wta("coverage", "-", "--svg", "old.svg", *options, stdin=text, code=2).stderr
    assert Path("old.svg").read_text() == "old"


@pytest.mark.parametrize("command", ["coverage", "certify"])
def test_a_time_limit_gives_unknown(command):
    result = wta_json(command, "-", "--timeout", "1e-6", stdin=wta("witness", "--n", 30).stdout, code=3)
    assert (result["status"], result["counterexample"], result["pairs"]) == ("unknown", None, None)
