import itertools
import random
from pathlib import Path

import pytest
from programs import wta

LATCH = "inputs set reset\nq = set - reset + q >= 1\noutputs q\n"


@pytest.mark.parametrize("seed", range(40))
def test_an_unrolled_circuit_gives_what_running_it_gives(seed):
    chance = random.Random(seed)
    gates, steps = [f"g{j}" for j in range(chance.randint(1, 5))], chance.randint(1, 6)
    signals = ["a", "b", *gates]
    weights = [[chance.randint(-3, 3) for _ in signals] for _ in gates]
    thresholds = [chance.randint(-2, 2) for _ in gates]
    initial = [chance.randint(0, 1) for _ in gates]
    lines = [
        f"{gate} = {' '.join(f'{w:+} {s}' for w, s in zip(row, signals, strict=True))} >= {threshold}"
        for gate, row, threshold in zip(gates, weights, thresholds, strict=True)
    ]
    text = "\n".join(["inputs a b", *lines, f"outputs {' '.join(gates)}"])
    wta("unroll", "-", "--steps", steps, "--initial", "".join(map(str, initial)), "-o", "unrolled.tc", stdin=text)
    assert Path("unrolled.tc").read_text().count(">=") == len(gates) * steps

    def run(point):
        state = initial
        for _ in range(steps):
            sums = [sum(w * v for w, v in zip(row, [*point, *state], strict=True)) for row in weights]
            state = [int(total >= threshold) for total, threshold in zip(sums, thresholds, strict=True)]
        return " ".join(map(str, state))

    points = list(itertools.product(range(-2, 3), repeat=2))
    Path("points.csv").write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in points))
    assert wta("eval", "unrolled.tc", "--points", "points.csv").stdout.splitlines() == list(map(run, points))


def test_the_initial_state_is_all_off_by_default():
    default = wta("unroll", "-", "--steps", 2, stdin=LATCH).stdout
    assert default == wta("unroll", "-", "--steps", 2, "--initial", 0, stdin=LATCH).stdout
    assert default != wta("unroll", "-", "--steps", 2, "--initial", 1, stdin=LATCH).stdout


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LATCH, [], "--steps T"),
        (LATCH, ["--steps", 0], "--steps"),
        (LATCH, ["--steps", 1, "--initial", "01"], "so 1 and not 2"),
        (LATCH, ["--steps", 1, "--initial", "x"], "not a list of bits"),
        (LATCH + "r = q >= 1\n", ["--steps", 10_000_000], "pass the limit"),
        (LATCH + "s = 2 q\n", ["--steps", 1], "'s' is not a threshold gate"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, options, cause):
    assert cause in wta("unroll", "-", *options, stdin=text, code=2).stderr
