"""Alters the search's proofs in every way, and judges what wta-check still accepts against independent truth.

A damaged proof of a true statement may be accepted without harm. So each proof is also put under false statements.
"""

import functools
import random
import re
from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from oracle import TIES, Problem, boolean_table, fits, grid
from programs import wta, wta_check

GROUPINGS = {(0, 0): "1-1", (0, 1): "0--", (1, 0): "-0-", (1, 1): "-10"}
PROBLEMS = {
    "list": lambda: grid(3, 5).arguments(),
    "first": lambda: grid(3, 4, 1, "first").arguments(),
    "layered": lambda: grid(3, 3, 1, "all", layered=True).arguments(),
    "parity": lambda: boolean_table(4, lambda x: sum(x) % 2).arguments(),
    "given": lambda: boolean_table(3, lambda x: f"{x[0] & x[1]}{x[0] ^ x[2]}{x[0] & x[1]}").arguments(),
    "shared": lambda: boolean_table(2, lambda x: GROUPINGS[x][:2]).arguments(),
    "box": lambda: ["--n", 3, "--inputs", "box", "--depth", 2],
    "reals": lambda: ["--n", 3],
}
KINDS = [
    *("wta-proof", "wta", "table", "row", "depth", "layered", "needs", "gate", "outputs", "without", "list"),
    *("case hidden", "case output", "case shared", "case given", "end", "polarity", "symmetry", "split", "point"),
    *("value", "sign", "agree", "f", "a", "r", "qed"),
]
ALTERNATIVES = [TIES, ("reals", "box"), ("hidden", "output", "shared", "given"), ("order", "mirror"), ("|", "=")]


@functools.cache
def proof_of(name):
    """The search splits hard cubes only, so the last one here is split on a new atom, and refuted twice."""
    lines = wta("search", *PROBLEMS[name](), "--jobs", 1, "--proof", "-", code=(0, 1)).stdout.splitlines()
    start = 1 + max(i for i, line in enumerate(lines) if line.startswith(("case", "symmetry", "polarity")))
    stop = lines.index("end", start)
    if not any(kind_of(line) in ("value", "sign", "agree", "order", "mirror") for line in lines[start:stop]):
        lines[start:stop] = ["split order 1 1 2", *lines[start:stop] * 2]
    assert is_accepted(lines)
    return lines


def kind_of(line):
    return " ".join(line.split()[: 1 + line.startswith("case")])


def is_accepted(lines):
    verdict = wta_check("-", stdin="\n".join(lines), code=(0, 1))
    assert re.match(r"rejected: -:\d+: \S" if verdict.returncode else "accepted: ", verdict.stdout)
    return verdict.returncode == 0


fits_once = functools.cache(fits)


def is_true(lines):
    """Whether the statement holds. A circuit in the proof claims that the bound is tight, on a finite input set."""
    words = {line.split()[0]: line.split()[1:] for line in lines}
    needs, depth, layered = int(words["needs"][0]), int(words.get("depth", [0])[0]), "layered" in words
    if "table" in words:
        rows = [line.split()[1:] for line in lines if line.startswith("row")]
        rows = tuple((tuple(map(Fraction, row[:-1])), row[-1]) for row in rows)
        problem = Problem(int(words["table"][0]), int(words["table"][1]), rows, depth, layered)
    else:
        n, k, ties, inputs = int(words["wta"][0]), int(words["wta"][1]), *words["wta"][2:4]
        if inputs != "grid":
            return needs <= proved_bound(n, inputs, depth, layered)
        problem = grid(n, int(words["wta"][4]), k, ties, depth, layered)
    return not fits_once(problem, needs - 1) and ("gate" not in words or fits_once(problem, needs))


def proved_bound(n, inputs, depth, layered):
    """Theorem 1 and its forms for the box, under any tie rule."""
    if n == 2:
        return 2
    if depth == 1:
        return float("inf")
    return comb(n, 2) + (n if inputs == "reals" or layered else (n + 1) // 2 if depth == 2 else 1)


def changes_of_word(word):
    if re.fullmatch(r"-?\d+(/\d+)?", word):
        yield from {str(Fraction(word) + 1), str(Fraction(word) - 1), str(-Fraction(word))} - {word}
    if re.fullmatch(r"[01-]+", word):
        yield from (word[:i] + b + word[i + 1 :] for i in range(len(word)) for b in "01-" if b != word[i])
    for words in ALTERNATIVES:
        yield from (other for other in words if word in words and other != word)
    yield ""


def changes_of_line(line):
    """Each is a list of lines to put in its place."""
    words = line.split()
    for i, word in enumerate(words):
        for other in sorted(set(changes_of_word(word))):
            yield [" ".join(filter(None, [*words[:i], other, *words[i + 1 :]]))] * bool(other or len(words) > 1)
    yield from ([line, line], [line + " beside"])


def mutants(lines, rng, count):
    """Up to `count` for each kind of line."""
    for kind in KINDS:
        places = [i for i, line in enumerate(lines) if kind_of(line) == kind]
        changes = [(i, change) for i in places for change in [[], *changes_of_line(lines[i])]]
        for i, change in rng.sample(changes, min(count, len(changes))):
            yield kind, lines[:i] + change + lines[i + 1 :]


def without_circuit(lines):
    return [line for line in lines if kind_of(line) not in ("gate", "outputs")]


def test_the_proofs_hold_every_kind_of_line():
    assert {kind_of(line) for name in PROBLEMS for line in proof_of(name)} >= set(KINDS)


@pytest.mark.parametrize("name", PROBLEMS)
def test_no_mutant_that_states_something_false_is_accepted(name):
    lines, rejected = proof_of(name), Counter()
    for kind, mutant in mutants(lines, random.Random(name), 16):
        if is_accepted(mutant):
            assert is_true(mutant), "\n".join(mutant)
        else:
            rejected[kind] += 1
    assert set(rejected) == set(map(kind_of, lines)) & set(KINDS)


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_refutation_serves_no_false_statement(name):
    """Without its circuit, which would catch most changes of the statement first."""
    lines = without_circuit(proof_of(name))
    claim = next(i for i, line in enumerate(lines) if line.startswith("needs"))
    assert not is_true([*lines[:claim], f"needs {int(lines[claim].split()[1]) + 1}"])
    for i in range(1, claim + 1):
        for change in [[], *changes_of_line(lines[i])]:
            mutant = lines[:i] + change + lines[i + 1 :]
            assert not is_accepted(mutant) or is_true(mutant), "\n".join(mutant)


@pytest.mark.parametrize("name", PROBLEMS)
def test_no_case_can_be_dropped(name):
    lines = proof_of(name)

    def end_of_case(start):
        i = start + 1
        while not lines[i].startswith(("case", "end")):
            i += 1
        if i > start + 1:
            return i
        while lines[i] != "end":
            i = end_of_case(i)
        return i + 1

    for start in (i for i, line in enumerate(lines) if line.startswith("case")):
        mutant = "\n".join(lines[:start] + lines[end_of_case(start) :])
        assert "is missing" in wta_check("-", stdin=mutant, code=1).stdout


@pytest.mark.parametrize("name", ["list", "parity", "reals"])
def test_a_changed_multiplier_is_rejected(name):
    lines = proof_of(name)
    for i in [i for i, line in enumerate(lines) if kind_of(line) == "f"][:30]:
        words = lines[i].split()
        multiplier = words.index("0") + 2
        words[multiplier] = str(Fraction(words[multiplier]) + Fraction(1, 10**30))
        assert not is_accepted([*lines[:i], " ".join(words), *lines[i + 1 :]])
