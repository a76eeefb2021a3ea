"""How the time and memory of each command grow with n, on the witness for the reals."""

import argparse
import math
import sys
import tempfile
from pathlib import Path

from measure import WTA, Run, header, measure, row


def jobs(n: int, circuit: Path) -> dict[str, list[object]]:
    """In an order that works: the first writes the circuit that the others read."""
    point = ",".join(map(str, range(n)))
    return {
        "`witness` (build, write)": ["witness", "--n", n, "-o", circuit],
        "`convert --to tc` (read, write)": ["convert", circuit, "--to", "tc", "-o", "/dev/null"],
        "`eval` (read, evaluate)": ["eval", circuit, "--at", point],
        "`coverage`": ["coverage", circuit],
        "`certify`": ["certify", circuit],
    }


def run_all(n: int) -> tuple[int, dict[str, Run]]:
    with tempfile.TemporaryDirectory() as directory:
        circuit = Path(directory) / "witness.tc"
        runs = {name: measure(WTA, *arguments) for name, arguments in jobs(n, circuit).items()}
        for name, run in runs.items():
            if run.code != 0:  # for certify, 0 means correct and optimal
                sys.exit(f"{name} exits with {run.code} at n = {n}")
        return circuit.stat().st_size, runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 500, 1000], metavar="N")
    sizes = sorted(set(parser.parse_args().sizes))
    if len(sizes) < 2:
        parser.error("growth needs at least two sizes")
    file_sizes, runs = zip(*map(run_all, sizes), strict=True)

    def report(name: str, values: list[float], unit: str, memory: str) -> None:
        growth = math.log(values[-1] / values[0])
        in_n, in_file = growth / math.log(sizes[-1] / sizes[0]), growth / math.log(file_sizes[-1] / file_sizes[0])
        row(name, *(f"{value:.3g} {unit}" for value in values), f"n^{in_n:.2f}", f"file^{in_file:.2f}", memory)

    header("", *(f"n = {n}" for n in sizes), "grows as", "or as", f"memory at n = {sizes[-1]}")
    report("the file", [size / 1e6 for size in file_sizes], "MB", "")
    for name, largest in runs[-1].items():
        report(name, [by_name[name].seconds for by_name in runs], "s", f"{largest.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
