"""Reads and writes large files of each format: scripts/bench formats"""

import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import WTA, measure, run_once


def chain(gates: int) -> Iterator[str]:
    yield f"inputs g0\noutputs g{gates}"
    yield from (f"g{i} = -g{i - 1} >= 0" for i in range(gates, 0, -1))


def decimals(rows: int) -> Iterator[str]:
    yield ",".join([*(f"x{i + 1}" for i in range(10)), "y"])
    yield from (",".join([*(f"{random.random():.4f}" for _ in range(10)), "1"]) for _ in range(rows))


def cubes(count: int) -> Iterator[str]:
    yield ".i 18\n.o 8"
    yield from ("".join(random.choices("01---", k=18)) + f" {random.getrandbits(8):08b}" for _ in range(count))


def save(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(line + "\n" for line in lines)


def main() -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        run_once(WTA, "witness", "--n", 1000, "-o", directory / "wta.tc")
        run_once(WTA, "convert", directory / "wta.tc", "-o", directory / "wta.th")
        save(directory / "chain.tc", chain(1_000_000))
        save(directory / "points.csv", decimals(300_000))
        save(directory / "cubes.pla", cubes(5000))
        save(directory / "bits.truth", [f"{random.getrandbits(2**20):0{2**20}b}"])
        jobs = [
            *(("500,500 gates", "wta.tc", to) for to in ("tc", "th", "verilog", "smtlib")),
            ("500,500 gates", "wta.th", "tc"),
            ("a chain of 1,000,000 gates, backwards", "chain.tc", "tc"),
            ("300,000 rows of 10 decimals", "points.csv", "csv"),
            ("5,000 cubes on 18 inputs", "cubes.pla", "csv"),
            ("20 inputs", "bits.truth", "csv"),
        ]
        print("| input | from | to | file, MB | seconds | memory, MB |\n|---|---|---|--:|--:|--:|")
        for what, file, to in jobs:
            path = directory / file
            run = measure(WTA, "convert", path, "--to", to, "-o", "/dev/null")
            if run.code:
                raise SystemExit(f"converting {file} to {to} failed")
            size = path.stat().st_size / 2**20
            print(f"| {what} | {path.suffix[1:]} | {to} | {size:.1f} | {run.seconds:.2f} | {run.megabytes:.0f} |")


if __name__ == "__main__":
    main()
