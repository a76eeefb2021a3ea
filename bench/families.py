"""Families of winner-take-all circuits, disguises that keep them correct, and mutants that are barely wrong.

The verifier's tests and its benchmark both use them. Competitors count from 1.
"""

import itertools
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

Number = int | Fraction
Term = tuple[Number, str]  # a weight on a signal; "!g" stands for 1 - g

HUGE = 10**30


@dataclass
class Gate:
    weights: dict[str, Number]
    threshold: Number


@dataclass
class Circuit:
    """Its inputs are x1, x2, ... and its outputs b1, b2, ... The gates are in feedforward order."""

    n: int
    k: int = 1
    inputs: str = "reals"
    gates: dict[str, Gate] = field(default_factory=dict)

    def add(self, name: str, terms: Iterable[Term], threshold: Number) -> str:
        gate = Gate({}, threshold)
        for weight, signal in terms:
            if signal.startswith("!"):
                gate.threshold -= weight
                weight, signal = -weight, signal[1:]
            gate.weights[signal] = gate.weights.get(signal, 0) + weight
        self.gates[name] = gate
        return name

    def all_of(self, name: str, signals: list[str]) -> str:
        return self.add(name, [(1, signal) for signal in signals], len(signals))

    def at_least(self, name: str, i: int, j: int) -> str:
        return self.add(name, [(1, f"x{i}"), (-1, f"x{j}")], 0)

    def text(self) -> str:
        def line(name: str, gate: Gate) -> str:
            terms = " ".join(f"{'-' if w < 0 else '+'} {abs(w)} {signal}" for signal, w in gate.weights.items())
            return f"{name} = {terms.removeprefix('+ ') or '0 x1'} >= {gate.threshold}\n"

        inputs, outputs = (" ".join(f"{letter}{i}" for i in range(1, self.n + 1)) for letter in "xb")
        return f"inputs {inputs}\n{''.join(itertools.starmap(line, self.gates.items()))}outputs {outputs}\n"


def beats(i: int, j: int) -> str:
    """Whether i is ahead of j, with a tie going to the later one."""
    return f"g{j}_{i}" if j < i else f"!g{i}_{j}"


def with_comparators(circuit: Circuit, among: int) -> Circuit:
    for i, j in itertools.combinations(range(1, among + 1), 2):
        circuit.at_least(beats(j, i), j, i)
    return circuit


def paper(n: int, k: int = 1) -> Circuit:
    """A competitor wins if it beats n - k others."""
    circuit = with_comparators(Circuit(n, k), n)
    for i in range(1, n + 1):
        circuit.add(f"b{i}", [(1, beats(i, j)) for j in range(1, n + 1) if j != i], n - k)
    return circuit


def chain(n: int) -> Circuit:
    """A competitor wins if no earlier one has won and it beats all the later ones."""
    circuit = with_comparators(Circuit(n), n)
    for i in range(1, n + 1):
        circuit.all_of(f"b{i}", [f"!b{j}" if j < i else beats(i, j) for j in range(1, n + 1) if j != i])
    return circuit


def tournament(n: int, advance: Callable[[Circuit, str, int, list[str], dict[int, list[str]]], str]) -> Circuit:
    """`advance` adds the gate that says whether a competitor is still in after meeting the other half of its group."""
    circuit = with_comparators(Circuit(n), n)

    def play(group: range) -> dict[int, list[str]]:
        if len(group) == 1:
            return {group[0]: []}
        halves = play(group[: len(group) // 2]), play(group[len(group) // 2 :])
        return {
            i: [advance(circuit, f"b{i}" if len(group) == n else f"in{i}_{len(group)}", i, alive, other)]
            for own, other in (halves, halves[::-1])
            for i, alive in own.items()
        }

    play(range(1, n + 1))
    return circuit


def knockout(n: int) -> Circuit:
    """A competitor stays in unless somebody who is still in beats it."""

    def advance(circuit: Circuit, name: str, i: int, alive: list[str], rivals: dict[int, list[str]]) -> str:
        defeats = [circuit.all_of(f"out{i}_{j}", [*there, beats(j, i)]) for j, there in rivals.items()]
        return circuit.all_of(name, [*alive, *(f"!{defeat}" for defeat in defeats)])

    return tournament(n, advance)


def knockout_by_wins(n: int) -> Circuit:
    """A competitor stays in if it beats somebody who is still in. That needs every group to have a winner."""

    def advance(circuit: Circuit, name: str, i: int, alive: list[str], rivals: dict[int, list[str]]) -> str:
        wins = [circuit.all_of(f"won{i}_{j}", [*alive, *there, beats(i, j)]) for j, there in rivals.items()]
        return circuit.add(name, [(1, win) for win in wins], 1)

    return tournament(n, advance)


def box(n: int, k: int = 1) -> Circuit:
    """On [0,1]^n each output makes its own comparison with the last competitor."""
    circuit = with_comparators(Circuit(n, k, "box"), n - 1)
    for i in range(1, n):
        ahead = [(-2, beats(j, i)) for j in range(1, n) if j != i]
        circuit.add(f"b{i}", [(1, f"x{i}"), (-1, f"x{n}"), *ahead], 2 - 2 * k)
    circuit.add(f"b{n}", [(-1, f"b{i}") for i in range(1, n)], 1 - k)
    return circuit


def disguised(circuit: Circuit, seed: int, reverse: bool = True) -> Circuit:
    """Scales every gate and shuffles the comparators. Reversing half of them changes how ties are broken."""
    rng = random.Random(seed)
    comparators = [name for name in circuit.gates if name.startswith("g")]
    others = [name for name in circuit.gates if not name.startswith("g")]
    rng.shuffle(comparators)
    turned = set(comparators[::2] if reverse else [])
    result = Circuit(circuit.n, circuit.k, circuit.inputs)
    for name in comparators + others:
        gate = circuit.gates[name]
        scale = Fraction(rng.randint(1, 99), rng.randint(1, 99)) * (-1 if name in turned else 1)
        terms = [(scale * w, f"!{signal}" if signal in turned else signal) for signal, w in gate.weights.items()]
        rng.shuffle(terms)
        result.add(name, terms, scale * gate.threshold)
    return result


def vetoed(circuit: Circuit, conditions: Circuit, output: int) -> Circuit:
    """Turns an output off where the last gate of `conditions` is on."""
    name = f"b{output}"
    gate = circuit.gates[name]
    strength = sum(abs(Fraction(number)) for number in [*gate.weights.values(), gate.threshold, 1])
    changed = Gate({**gate.weights, list(conditions.gates)[-1]: -strength}, gate.threshold)
    return Circuit(circuit.n, circuit.k, circuit.inputs, {**conditions.gates, **circuit.gates, name: changed})


def wrong_far_out(circuit: Circuit, rng: random.Random) -> Circuit:
    """Wrong only where an input is 10^30 or more, and so still right on the box."""
    conditions = Circuit(circuit.n)
    conditions.add("far", [(1, f"x{rng.randint(1, circuit.n)}")], HUGE)
    return vetoed(circuit, conditions, rng.randint(1, circuit.n))


def wrong_near_a_tie(circuit: Circuit, rng: random.Random) -> Circuit:
    """One comparator errs where its inputs are within 10^-30."""
    name = rng.choice([name for name in circuit.gates if name.startswith("g")])
    weights = circuit.gates[name].weights
    shifted = Gate(weights, Fraction(max(weights.values()), HUGE))
    return Circuit(circuit.n, circuit.k, circuit.inputs, {**circuit.gates, name: shifted})


def wrong_where_losers_tie(circuit: Circuit, rng: random.Random) -> Circuit:
    """Wrong only where two given inputs are equal and below a third. Needs n >= k + 2 for them to be losers."""
    winner, i, j = rng.sample(range(1, circuit.n + 1), 3)
    conditions = Circuit(circuit.n)
    parts = [conditions.at_least("up", i, j), conditions.at_least("down", j, i)]
    conditions.all_of("tie", [*parts, "!" + conditions.at_least("high", i, winner)])
    return vetoed(circuit, conditions, winner)


def wrong_on_one_ordering(circuit: Circuit, rng: random.Random) -> Circuit:
    """Wrong on just one of the n! strict orderings."""
    order = rng.sample(range(1, circuit.n + 1), circuit.n)
    conditions = Circuit(circuit.n)
    steps = ["!" + conditions.at_least(f"step{i}", j, i) for i, j in itertools.pairwise(order)]
    conditions.all_of("ordered", steps)
    return vetoed(circuit, conditions, order[circuit.k - 1])


MUTATIONS = [wrong_far_out, wrong_near_a_tie, wrong_where_losers_tie, wrong_on_one_ordering]
