"""Times `wta verify` beside Z3 (bench/peers/z3_verify.py), on large circuits and mutants, and as n grows.

The ratio sets Z3's time for solving alone against the whole process of wta. The paper's circuit comes twice: written
plainly it is, term for term, the specification that the script gives Z3, which then has nothing to prove.
"""

import argparse
import math
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import families
from families import Circuit
from measure import PEERS, WTA, Run, header, measure, row, run_once

FAMILIES: dict[str, Callable[[int], Circuit]] = {
    "paper": families.paper,
    "paper, k = n/2": lambda n: families.paper(n, n // 2),
    "chain": families.chain,
    "knockout": families.knockout,
    "knockout by wins": families.knockout_by_wins,
    "box, k = n/2": lambda n: families.box(n, n // 2),
}
RACES = [  # family, n, disguised
    ("paper", 64, False),
    ("paper", 64, True),
    ("paper, k = n/2", 16, False),
    ("paper, k = n/2", 16, True),
    ("chain", 32, False),
    ("knockout", 24, False),
    ("knockout by wins", 24, False),
]


def verify(circuit: Circuit, file: Path, status: str) -> Run:
    file.write_text(circuit.text())
    run = measure(WTA, "verify", file, "--k", circuit.k, "--inputs", circuit.inputs, "--timeout", 60)
    if not run.output.startswith(status):
        sys.exit(f"expected '{status}', but wta verify says: {run.output}")
    return run


def race(file: Path, timeout: float) -> None:
    header("family", "n", "wta, s", "Z3 process, s", "Z3 solving, s", "ratio")
    for name, n, disguised in RACES:
        circuit = families.disguised(FAMILIES[name](n), seed=1) if disguised else FAMILIES[name](n)
        ours = verify(circuit, file, "correct").seconds
        peer = run_once(sys.executable, PEERS / "z3_verify.py", file, "--k", circuit.k, "--timeout", timeout)
        status, seconds = peer.output.split()
        more = {"correct": "", "unknown": "> "}[status]
        times = f"{ours:.4f}", f"{more}{peer.seconds:.2f}", more + seconds
        row(name + ", disguised" * disguised, n, *times, f"{more}{float(seconds) / ours:.0f}")


def large(file: Path) -> None:
    header("n = 128", "plain, s", "disguised, s", "slowest of four mutants, s")
    for name, family in FAMILIES.items():
        plain = family(128)
        disguised = families.disguised(plain, seed=1)
        mutants = []
        for mutation in families.MUTATIONS:
            harmless = plain.inputs == "box" and mutation is families.wrong_far_out
            mutants.append(verify(mutation(disguised, random.Random(1)), file, "correct" if harmless else "wrong"))
        runs = [verify(plain, file, "correct"), verify(disguised, file, "correct")]
        row(name, *(f"{run.seconds:.3f}" for run in [*runs, max(mutants, key=lambda run: run.seconds)]))


def growth(file: Path) -> None:
    header("witness", "n = 250, s", "n = 500, s", "n = 1000, s", "exponent", "MB at 1000")
    for inputs, half in (("reals", False), ("reals", True), ("box", False), ("box", True)):
        runs = []
        for n in (250, 500, 1000):
            problem = ["--n", n, "--k", n // 2 if half else 1, "--inputs", inputs]
            run_once(WTA, "witness", *problem, "-o", file)
            runs.append(measure(WTA, "verify", file, *problem))
            if runs[-1].code:
                sys.exit(f"the witness is not verified: {runs[-1].output}")
        exponent = math.log(runs[2].seconds / runs[0].seconds, 4)
        seconds = (f"{run.seconds:.2f}" for run in runs)
        row(f"{inputs}, k = {'n/2' if half else 1}", *seconds, f"{exponent:.1f}", f"{runs[2].megabytes:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=40, help="seconds for each run of Z3")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "circuit.tc"
        race(file, arguments.timeout)
        large(file)
        growth(file)


if __name__ == "__main__":
    main()
