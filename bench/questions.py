"""The questions on which the search is timed: winner-take-all, tables made from a seed, and public PLA files."""

import itertools
import os
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, WTA, run_once

SAMPLES = Path(os.environ.get("WTA_SAMPLES", ROOT.parent / "shared" / "formats"))

Rows = Iterable[tuple[Sequence[object], Sequence[object]]]


@dataclass(frozen=True)
class Question:
    name: str
    gates: int
    options: tuple[object, ...] = ()  # for wta and the Z3 scripts alike
    rows: Callable[[], Rows] | None = None
    trial: tuple[str, ...] = ()  # for the trial engine, if it takes the question

    def arguments(self, directory: Path) -> list[object]:
        if not self.rows:
            return [*self.options, "--gates", self.gates]
        rows = list(self.rows())
        names = [f"x{i + 1}" for i in range(len(rows[0][0]))] + [f"b{o + 1}" for o in range(len(rows[0][1]))]
        lines = [names, *([*map(str, x), *map(str, y)] for x, y in rows)]
        (directory / "table.csv").write_text("".join(",".join(line) + "\n" for line in lines))
        return ["--table", directory / "table.csv", "--gates", self.gates]


def grid(n: int, m: int, gates: int, k: int = 1) -> Question:
    options = ("--n", n, "--inputs", f"grid:{m}")
    if k > 1:
        return Question(f"n = {n}, k = {k}, grid:{m}", gates, (*options, "--k", k))
    return Question(f"n = {n}, grid:{m}", gates, options, trial=(f"--n={n}", f"--m={m}", f"--s={gates}"))


def limit(n: int, inputs: str, gates: int, k: int = 1) -> Question:
    return Question(f"n = {n}, k = {k}, {inputs}", gates, ("--n", n, "--inputs", inputs, "--k", k))


def cube(n: int) -> Iterable[tuple[int, ...]]:
    return itertools.product((0, 1), repeat=n)


def parity(n: int, gates: int) -> Question:
    trial = ("--parity=1", f"--n={n}", f"--s={gates}")
    return Question(f"parity of {n}", gates, rows=lambda: ((x, [sum(x) % 2]) for x in cube(n)), trial=trial)


def modulo(n: int, base: int, gates: int) -> Question:
    return Question(f"{n} bits mod {base}", gates, rows=lambda: ((x, [int(sum(x) % base == 0)]) for x in cube(n)))


def random_function(n: int, outputs: int, seed: int, gates: int) -> Question:
    def rows() -> Rows:
        chance = random.Random(seed)
        return [(x, [chance.randrange(2) for _ in range(outputs)]) for x in cube(n)]

    return Question(f"random {n} bits to {outputs}, seed {seed}", gates, rows=rows)


def random_points(n: int, count: int, seed: int, gates: int) -> Question:
    def rows() -> Rows:
        chance = random.Random(seed)
        points = chance.sample(list(itertools.product(range(10), repeat=n)), count)
        return [(x, [chance.randrange(2)]) for x in points]

    return Question(f"{count} random points in {n} dimensions, seed {seed}", gates, rows=rows)


def public_pla(name: str, gates: int) -> Question:
    """Like every table here it is written out as CSV, the only format that the baseline reads."""

    def rows() -> Rows:
        path = SAMPLES / "pla" / f"{name}.pla"
        n = next(int(line.split()[1]) for line in path.read_text().splitlines() if line.startswith(".i "))
        cells = (line.split(",") for line in run_once(WTA, "convert", path, "--to", "csv").output.splitlines()[1:])
        return [(row[:n], row[n:]) for row in cells]

    return Question(f"{name}.pla", gates, rows=rows)
