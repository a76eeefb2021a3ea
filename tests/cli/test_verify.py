"""verify and equal. The judges are Z3 and an evaluator written here; tests/unit/verify.c enumerates grids."""

import itertools
import os
import random
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from programs import ROOT, wta, wta_json

sys.path.append(str(ROOT / "bench"))
import families  # noqa: E402
from families import Circuit  # noqa: E402

TIES = ["free", "ignore", "first", "last", "all"]
# More seeds for a longer run: WTA_ROUNDS=20 pytest tests/cli/test_verify.py -k z3
ROUNDS = int(os.environ.get("WTA_ROUNDS", 1))


def write(name, text):
    Path(name).write_text(text)
    return name


def outputs_of(circuit, x, gate=lambda on: int(on), number=lambda value: value):
    values = {f"x{i + 1}": value for i, value in enumerate(x)}
    for name, g in circuit.gates.items():
        values[name] = gate(sum(number(w) * values[s] for s, w in g.weights.items()) >= number(g.threshold))
    return [values[f"b{i + 1}"] for i in range(circuit.n)]


def z3_outputs(circuit, x):
    return outputs_of(circuit, x, lambda on: z3.If(on, 1, 0), lambda value: z3.RealVal(str(value)))


def winners(x, k, ties):
    """None where the tie rule specifies nothing."""
    ranked = sorted(range(len(x)), key=lambda i: (-x[i], -i if ties == "last" else i))
    if (ties == "ignore" and len(set(x)) < len(x)) or (ties == "free" and x[ranked[k - 1]] == x[ranked[k]]):
        return None
    return [int(x[i] >= x[ranked[k - 1]] if ties == "all" else i in ranked[:k]) for i in range(len(x))]


def top_of(inputs):
    return 1 if inputs == "box" else int(inputs[5:]) - 1 if inputs.startswith("grid:") else None


def z3_inputs(solver, n, inputs):
    x = [(z3.Real if inputs in ("reals", "box") else z3.Int)(f"x{i}") for i in range(n)]
    if top_of(inputs) is not None:
        solver.add([z3.And(value >= 0, value <= top_of(inputs)) for value in x])
    return x


def z3_status(solver):
    return {"sat": "wrong", "unsat": "correct"}[str(solver.check())]


def z3_verify(circuit, ties):
    solver = z3.SimpleSolver()
    x = z3_inputs(solver, circuit.n, circuit.inputs)

    def ahead(j, i):
        return x[j] >= x[i] if ties == ("first" if j < i else "last") else x[j] > x[i]

    everyone = range(circuit.n)
    wins = [z3.AtMost(*[ahead(j, i) for j in everyone if j != i], circuit.k - 1) for i in everyone]
    if ties == "free":
        solver.add(z3.AtMost(*wins, circuit.k))
    if ties == "ignore":
        solver.add(z3.Distinct(x))
    solver.add(z3.Or([(got == 1) != wanted for got, wanted in zip(z3_outputs(circuit, x), wins, strict=True)]))
    return z3_status(solver)


def point_of(answer, inputs):
    x = [Fraction(value) for value in answer["counterexample"]]
    assert top_of(inputs) is None or all(0 <= value <= top_of(inputs) for value in x)
    assert inputs in ("reals", "box") or all(value.denominator == 1 for value in x)
    return x


def verify(circuit, ties="free"):
    """The status, with any counterexample checked."""
    options = ["--k", circuit.k, "--ties", ties, "--inputs", circuit.inputs]
    answer = wta_json("verify", "-", *options, stdin=circuit.text(), code=(0, 1))
    if answer["status"] == "wrong":
        x = point_of(answer, circuit.inputs)
        wanted, got = winners(x, circuit.k, ties), outputs_of(circuit, x)
        assert wanted is not None and wanted != got
        assert [list(map(int, answer[key])) for key in ("wanted", "got")] == [wanted, got]
    return answer["status"]


def equal(first, second, inputs):
    files = write("f.tc", first.text()), write("g.tc", second.text())
    answer = wta_json("equal", *files, "--inputs", inputs, code=(0, 1))
    if answer["status"] == "wrong":
        x = point_of(answer, inputs)
        assert outputs_of(first, x) != outputs_of(second, x)
    return answer["status"]


def nudged(circuit, rng):
    """One gate gets another threshold or one more term."""
    names = list(circuit.gates)
    place = rng.randrange(len(names))
    gate = circuit.gates[names[place]]
    terms = [(w, signal) for signal, w in gate.weights.items()]
    step = rng.choice([-1, 1]) * rng.choice([1, 2, Fraction(1, 2), Fraction(1, 7), Fraction(1, 10**30)])
    result = Circuit(circuit.n, circuit.k, circuit.inputs, dict(circuit.gates))
    if rng.random() < 0.5:
        result.add(names[place], terms, gate.threshold + step)
    else:
        signal = rng.choice([*(f"x{i + 1}" for i in range(circuit.n)), *names[:place]])
        result.add(names[place], [*terms, (step, signal)], gate.threshold)
    return result


def small_candidate(rng):
    n = rng.choice([3, 3, 4, 4, 5])
    counting = rng.choice([families.paper, families.box])(n, rng.randint(1, n - 1))
    single = rng.choice([families.chain, families.knockout, families.knockout_by_wins])(n)
    circuit = rng.choice([counting, counting, single])
    if rng.random() < 0.3:
        circuit = families.disguised(circuit, rng.randrange(10**6))
    if rng.random() < 0.5:
        circuit.inputs = rng.choice(["reals", "box", "box", "grid:7", "grid:1000"])
    change = rng.choice([nudged] * 8 + families.MUTATIONS + [lambda same, _: same] * 3)
    return change(circuit, rng)


def test_verify_agrees_with_z3_on_small_circuits_and_mutants():
    statuses = Counter()
    for seed in range(600 * ROUNDS):
        rng = random.Random(seed)
        circuit, ties = small_candidate(rng), rng.choice(TIES + ["free", "ignore"] * 4)
        status = verify(circuit, ties)
        assert status == z3_verify(circuit, ties), f"seed {seed}, ties {ties}"
        statuses[status] += 1
    assert min(statuses["correct"], statuses["wrong"]) > statuses.total() / 5


def test_verify_agrees_with_z3_where_cases_are_split_and_share_lemmas():
    statuses = Counter()
    for seed in range(24 * ROUNDS):
        rng = random.Random(seed)
        circuit = rng.choice([families.paper(8, 3), families.box(8, 2), families.knockout_by_wins(8)])
        never = Circuit(8)
        never.all_of("cycle", [never.at_least("p", 1, 2), never.at_least("q", 2, 3), "!" + never.at_least("r", 1, 3)])
        circuit = families.vetoed(circuit, never, rng.randint(1, 8))
        circuit = rng.choice([nudged] * 8 + families.MUTATIONS)(circuit, rng)
        status = verify(circuit)
        assert status == z3_verify(circuit, "free"), f"seed {seed}"
        statuses[status] += 1
    assert len(statuses) == 2


def random_circuit(rng):
    circuit = Circuit(rng.randint(1, 3))
    signals = [f"x{i + 1}" for i in range(circuit.n)]
    for name in [f"h{i}" for i in range(rng.randint(1, 5))] + [f"b{i + 1}" for i in range(circuit.n)]:
        terms = [(rng.choice([-5, -3, -2, -1, 1, 2, 3, 5]), rng.choice(signals)) for _ in range(rng.randint(1, 4))]
        signals.append(circuit.add(name, terms, rng.randint(-3, 3)))
    return circuit


def test_equal_agrees_with_z3_on_random_circuits():
    statuses = Counter()
    for seed in range(600 * ROUNDS):
        rng = random.Random(seed)
        first = random_circuit(rng)
        second, inputs = nudged(first, rng), rng.choice(["reals", "box", "integers", f"grid:{10**12}"])
        solver = z3.SimpleSolver()
        x = z3_inputs(solver, first.n, inputs)
        solver.add(z3.Or([a != b for a, b in zip(z3_outputs(first, x), z3_outputs(second, x), strict=True)]))
        status = equal(first, second, inputs)
        assert status == z3_status(solver), f"seed {seed}"
        statuses[status] += 1
    assert min(statuses["correct"], statuses["wrong"]) > statuses.total() / 5


LARGE = {
    "paper": lambda: families.paper(128),
    "paper, k = 64": lambda: families.paper(128, 64),
    "chain": lambda: families.chain(128),
    "knockout": lambda: families.knockout(128),
    "box, k = 64": lambda: families.box(128, 64),
}


@pytest.mark.parametrize("family", LARGE)
def test_a_large_disguised_circuit_is_correct_and_its_mutants_are_wrong(family):
    circuit = families.disguised(LARGE[family](), seed=1)
    assert verify(circuit) == "correct"
    for mutation in families.MUTATIONS:
        harmless = circuit.inputs == "box" and mutation is families.wrong_far_out
        assert verify(mutation(circuit, random.Random(2))) == ("correct" if harmless else "wrong")


def test_a_tie_among_losers_does_not_count_where_ties_are_ignored():
    assert verify(families.wrong_where_losers_tie(families.paper(40, 20), random.Random(1)), "ignore") == "correct"


def test_a_large_knockout_that_needs_a_winner_in_every_group_has_its_mutants_found():
    circuit = families.disguised(families.knockout_by_wins(128), seed=1)
    for mutation in families.MUTATIONS:
        assert verify(mutation(circuit, random.Random(1))) == "wrong"


def test_a_knockout_that_needs_a_winner_in_every_group_is_correct():
    assert verify(families.knockout_by_wins(32)) == "correct"


def test_different_circuits_for_wta_are_equal_if_they_break_ties_alike():
    chain = families.chain(32)
    assert equal(chain, families.knockout(32), "reals") == "correct"
    assert equal(chain, families.wrong_on_one_ordering(families.paper(32), random.Random(1)), "box") == "wrong"
    assert (
        equal(families.wrong_on_one_ordering(families.chain(9), random.Random(1)), families.paper(9), "box") == "wrong"
    )


def test_the_box_circuit_is_wrong_on_the_reals():
    circuit = families.box(5, 2)
    assert verify(circuit) == "correct"
    circuit.inputs = "reals"
    assert verify(circuit) == "wrong"


def test_the_two_wrong_circuits_that_pass_the_replay_are_wrong():
    veto = Circuit(4)
    veto.add("veto", [(1, "x1")], 100)
    assert verify(families.vetoed(families.paper(4), veto, 1)) == "wrong"
    circuit = families.paper(4)
    circuit.add("b1", [(-1, "g1_2"), (-1, "g1_3"), (-1, "g1_4"), (-1, "g2_3"), (1, "g2_4")], 0)
    assert verify(circuit, "ignore") == "wrong"


@pytest.mark.parametrize(("values", "status"), [(3, "correct"), (4, "wrong")])
def test_one_gate_an_output_serves_three_values_only(values, status):
    n = 40
    circuit = Circuit(n, inputs=f"grid:{values}")
    for i in range(1, n + 1):
        circuit.add(f"b{i}", [(n, f"x{i}"), *((-1, f"x{j}") for j in range(1, n + 1))], n - 1)
    assert verify(circuit) == status


def test_a_near_tie_cannot_occur_on_a_grid_however_large():
    circuit = families.wrong_near_a_tie(families.paper(12, 5), random.Random(1))
    circuit.inputs = f"grid:{10**18}"
    assert verify(circuit) == "correct"


@pytest.mark.parametrize("inputs", ["integers", f"grid:{10**18}"])
@pytest.mark.parametrize(("remainder", "status"), [(1, "correct"), (2, "wrong")])
def test_equations_are_solved_in_integers(inputs, remainder, status):
    """x1 = 2 x2 and x1 = 2 x3 + remainder"""
    circuit, never = Circuit(3), Circuit(3)
    for sign in (1, -1):
        circuit.add(f"e{sign + 1}", [(sign, "x1"), (-2 * sign, "x2")], 0)
        circuit.add(f"f{sign + 1}", [(sign, "x1"), (-2 * sign, "x3")], sign * remainder)
    for output in ("b1", "b2", "b3"):
        circuit.all_of(output, ["e0", "e2", "f0", "f2"])
        never.add(output, [], 1)
    assert equal(circuit, never, inputs) == status


def test_counterexamples_are_in_small_numbers():
    circuit = families.wrong_on_one_ordering(families.paper(9, 4), random.Random(1))
    answer = wta_json("verify", "-", "--k", 4, stdin=circuit.text(), code=1)
    assert sorted(map(int, answer["counterexample"])) == list(range(9))


@pytest.mark.parametrize("ties", TIES)
def test_a_kwta_node_follows_the_tie_rule_all(ties):
    n = 30
    inputs, outputs = ([f"{prefix}{i + 1}" for i in range(n)] for prefix in ("x", "w."))
    text = f"inputs {' '.join(inputs)}\nw = kwta 12 ({', '.join(inputs)})\noutputs {' '.join(outputs)}\n"
    wta("verify", "-", "--k", 12, "--ties", ties, stdin=text, code=1 if ties in ("first", "last") else 0)


def test_breaking_the_depth_or_the_layers_is_wrong():
    chain = write("chain.tc", families.chain(3).text())
    wta("verify", chain, "--depth", 4)
    assert "its depth is 4" in wta("verify", chain, "--depth", 3, code=1).stdout
    answer = wta_json("verify", chain, "--layered", code=1)
    assert (answer["status"], answer["not_layered"], answer["counterexample"]) == ("wrong", True, None)


XOR = "inputs a b\nany = a + b >= 1\nboth = a + b >= 2\ny = any - both >= 1\noutputs y\n"
OR = "inputs a b\ny = a + b >= 1\noutputs y\n"


def test_a_table_is_checked_on_its_rows_except_for_dont_cares():
    table = write("t.csv", "a,b,y1,y2\n0,0,0,0\n0,1,1,-\n1,1,-,0\n")
    wta("verify", write("right.tc", XOR.replace("outputs y", "outputs any y")), "--table", table)
    answer = wta_json("verify", write("wrong.tc", XOR.replace("outputs y", "outputs y any")), "--table", table, code=1)
    assert (answer["counterexample"], answer["wanted"], answer["got"]) == (["1", "1"], [None, "0"], ["0", "1"])


def test_equal_looks_at_the_given_points_only():
    files = write("xor.tc", XOR), write("or.tc", OR)
    wta("equal", *files, "--points", write("p.csv", "a,b\n0,0\n0.5,1\n"))
    answer = wta_json("equal", *files, "--points", write("p.csv", "a,b\n0,0\n0.5,1.5\n"), code=1)
    assert answer["counterexample"] == ["1/2", "3/2"]


def test_outputs_may_be_sums():
    first = write("f.tc", "inputs a b\ns = a + b\ng = a >= 1\nt = 2 s - b + g\noutputs t\n")
    second = write("g.tc", "inputs a b\nt = 3 a + b\noutputs t\n")
    wta("equal", first, second, "--inputs", "boolean")
    wta("equal", first, second, "--inputs", "grid:3", code=1)


def test_a_softwta_node_is_compared_on_finite_sets_only():
    soft = write("soft.tc", "inputs a b\nr = softwta 1 linear (a, b)\noutputs r.1\n")
    hard = write("hard.tc", "inputs a b\ny = a - b >= 0\noutputs y\n")
    wta("equal", soft, hard, "--inputs", "grid:9")
    wta("equal", soft, write("or.tc", OR), "--inputs", "grid:9", code=1)
    assert "'r' is a softwta node" in wta("equal", soft, hard, code=2).stderr
    assert "more than the limit" in wta("equal", soft, hard, "--inputs", "grid:10001", code=2).stderr


def parity_by_clauses(bits, skipped=None):
    rows = [row for row in itertools.product((0, 1), repeat=bits) if sum(row) % 2 and row != skipped]
    circuit = Circuit(bits)
    for r, row in enumerate(rows):
        circuit.all_of(f"row{r}", [("" if bit else "!") + f"x{i + 1}" for i, bit in enumerate(row)])
    for i in range(bits):
        circuit.add(f"b{i + 1}", [(1, f"row{r}") for r in range(len(rows))] if i == 0 else [], 1)
    return circuit


def test_thousands_of_gates_are_compared_on_all_boolean_inputs():
    bits = 12
    by_counting = Circuit(bits)
    for count in range(1, bits + 1):
        by_counting.add(f"c{count}", [(1, f"x{i + 1}") for i in range(bits)], count)
    for i in range(bits):
        by_counting.add(f"b{i + 1}", [((-1) ** c, f"c{c + 1}") for c in range(bits)] if i == 0 else [], 1)
    assert equal(parity_by_clauses(bits), by_counting, "grid:2") == "correct"
    assert equal(parity_by_clauses(bits, skipped=(1, 0, 1, 1) * 3), by_counting, "grid:2") == "wrong"


def test_a_time_limit_gives_unknown():
    """An equation in 60 Boolean inputs with large random weights: a subset-sum problem."""
    rng, circuit, never = random.Random(1), Circuit(60), Circuit(60)
    weights = [rng.randrange(2**80) for _ in range(60)]
    for sign, name in ((1, "above"), (-1, "below")):
        circuit.add(name, [(sign * w, f"x{i + 1}") for i, w in enumerate(weights)], sign * (sum(weights) // 2))
    for i in range(60):
        circuit.all_of(f"b{i + 1}", ["above", "below"])
        never.add(f"b{i + 1}", [], 1)
    files = write("f.tc", circuit.text()), write("g.tc", never.text())
    answer = wta_json("equal", *files, "--inputs", "boolean", "--timeout", 0.2, code=3)
    assert (answer["status"], answer["counterexample"]) == ("unknown", None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verify", "xor.tc"], "the numbers of outputs differ: the circuit has 1, and winner-take-all has 2"),
        (
            ["equal", "xor.tc", "three.tc"],
            "the numbers of inputs differ: the first circuit has 2, and the second has 3",
        ),
        (["equal", "xor.tc", "xor.tc", "--inputs", "box", "--points", "p.csv"], "drop one"),
    ],
)
def test_a_question_that_does_not_fit_is_refused(arguments, message):
    write("xor.tc", XOR)
    write("three.tc", families.paper(3).text())
    assert message in wta(*arguments, code=2).stderr


def test_too_many_kwta_comparisons_are_refused():
    n = 3200
    outputs = " ".join(f"w.{i + 1}" for i in range(n))
    wide = write("wide.tc", f"inputs x\nw = kwta 1 ({', '.join(['x'] * n)})\noutputs {outputs}\n")
    assert "the limit is 10000000" in wta("equal", wide, wide, code=2).stderr
