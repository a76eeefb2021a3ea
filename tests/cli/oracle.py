"""Smallest circuits on finite input sets, by Z3: the definitions as they stand, with no reduction of any kind."""

import itertools
import random
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import z3

TIES = ("free", "ignore", "first", "last", "all")
SHAPES = [(0, False), (1, False), (2, False), (3, False), (0, True), (2, True)]


def winners(x, k, ties):
    """The labels of k-WTA, such as '010', or None where the tie rule gives none."""
    if ties == "ignore" and len(set(x)) < len(x):
        return None
    keys = [(v, {"first": -i, "last": i}.get(ties, 0)) for i, v in enumerate(x)]
    labels = "".join("01"[sum(other > key for other in keys) < k] for key in keys)
    return labels if ties == "all" or labels.count("1") == k else None


@dataclass(frozen=True)
class Problem:
    inputs: int
    outputs: int
    rows: tuple  # of (point, labels)
    depth: int = 0
    layered: bool = False
    options: str = ""  # those that pose it, if it is not a table

    def arguments(self):
        """The options that pose it; a table is written to table.csv."""
        shape = ["--depth", self.depth] * bool(self.depth) + ["--layered"] * self.layered
        if self.options:
            return self.options.split() + shape
        header = [f"x{i + 1}" for i in range(self.inputs)] + [f"y{o + 1}" for o in range(self.outputs)]
        lines = [header] + [[*map(str, x), *labels] for x, labels in self.rows]
        Path("table.csv").write_text("".join(",".join(line) + "\n" for line in lines))
        return ["--table", "table.csv", *shape]


def table(rows, depth=0, layered=False):
    rows = tuple((tuple(x), labels) for x, labels in rows)
    return Problem(len(rows[0][0]), len(rows[0][1]), rows, depth, layered)


def boolean_table(n, function, depth=0, layered=False):
    return table([(x, str(function(x))) for x in itertools.product((0, 1), repeat=n)], depth, layered)


def grid(n, values, k=1, ties="free", depth=0, layered=False):
    rows = [(x, labels) for x in itertools.product(range(values), repeat=n) if (labels := winners(x, k, ties))]
    return Problem(n, n, tuple(rows), depth, layered, f"--n {n} --k {k} --ties {ties} --inputs grid:{values}")


def random_table(seed):
    """Small, and rich in what the reductions turn on: symmetric inputs, don't-cares, and outputs that are alike."""
    rng = random.Random(seed)
    rationals = [Fraction(-3, 2), Fraction(-1, 3), 0, Fraction(1, 7), 1, Fraction(5, 2), 4]
    n, count = rng.choice([(1, 6), (2, 2), (2, 3), (2, 3), (3, 2), (3, 2)])
    values = rng.choice([range(count), rng.sample(rationals, count)])
    points = list(itertools.product(values, repeat=n))
    if rng.random() < 0.3:
        points = rng.sample(points, len(points) - rng.randint(1, 2))
    columns = []
    for _ in range(rng.choice([1, 2, 2, 3, 3])):
        key = rng.choice([tuple, tuple, lambda x: tuple(sorted(x)), sum, lambda x: abs(x[0] - x[-1]) + sum(x[1:-1])])
        label = {value: rng.choice("01") for value in sorted(set(map(key, points)))}
        column = rng.choice(columns) if columns and rng.random() < 0.3 else [label[key(x)] for x in points]
        columns.append(column)
    blanks = [rng.choice([0, 0, 0.2, 0.5]) for _ in columns]
    columns = [
        ["-" if rng.random() < blank else b for b in column] for column, blank in zip(columns, blanks, strict=True)
    ]
    return table(zip(points, map("".join, zip(*columns, strict=True)), strict=True), *rng.choice([(0, False), *SHAPES]))


def fits(problem, gates, seconds=600):
    """Whether a circuit of that many gates exists, or None if Z3 runs out of time."""
    solver = z3.SolverFor("QF_LRA")
    solver.set("timeout", int(1000 * seconds))
    n, every = problem.inputs, range(gates)
    weights = [[z3.Real(f"w{g}_{j}") for j in range(n + g)] for g in every]
    is_output = [[z3.Bool(f"o{o}_{g}") for g in every] for o in range(problem.outputs)]
    solver.add([z3.Or(choices) for choices in is_output])
    for p, (x, labels) in enumerate(problem.rows):
        on = [z3.Bool(f"v{g}_{p}") for g in every]
        for g, w in enumerate(weights):
            terms = [z3.RealVal(str(c)) * u for c, u in zip(x, w, strict=False) if c]
            terms += [z3.If(on[h], w[n + h], 0) for h in range(g)]
            solver.add(on[g] == (z3.Sum(terms) >= z3.Real(f"t{g}")))
            solver.add([z3.Implies(is_output[o][g], on[g] == (b == "1")) for o, b in enumerate(labels) if b != "-"])
    if problem.depth or problem.layered:
        layer, last = [z3.Real(f"layer{g}") for g in every], z3.Real("last")
        for g, w in enumerate(weights):
            solver.add(z3.Or([layer[g] == d + 1 for d in range(min(problem.depth or gates, gates))]))
            for u, below in zip(w, [0] * n + layer, strict=False):
                solver.add(z3.Or(u == 0, layer[g] == below + 1 if problem.layered else layer[g] > below))
            if problem.layered:
                solver.add([z3.Implies(choices[g], layer[g] == last) for choices in is_output])
    answer = solver.check()
    return None if answer == z3.unknown else answer == z3.sat
