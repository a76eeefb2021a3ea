"""Times every command, and the call of the C API behind it, at a usual size and at ten times that."""

import random
import sys
import tempfile
from pathlib import Path

import families
from measure import ROOT, WTA, Run, header, measure, row

from compile import deep

CALLS = ROOT / "build" / "bench-calls"
Job = tuple[str, list[object], list[object]]  # what its size is; the command; the arguments of bench-calls


def jobs(large: bool, directory: Path) -> dict[str, Job]:
    n, values, eps = (316, 18, "0.001") if large else (100, 10, "0.01")
    circuit, sink = directory / "paper.tc", ["-o", "/dev/null"]
    circuit.write_text(families.paper(n).text())
    sums = 100_000 if large else 10_000
    network = directory / "network.tc"
    network.write_text(deep(sums))
    point = ",".join(map(str, random.Random(1).sample(range(10 * n), n)))
    layers = ["--method", "layers", "--check", 0]
    grid = ["--n", 4, "--inputs", f"grid:{values}", "--gates", 5]
    gates, points = f"{n * (n + 1) // 2} gates", f"{values**4} points"
    commands: dict[str, Job] = {
        "witness": (gates, ["--n", n, *sink], [n]),
        "eval": (gates, [circuit, "--at", point], [circuit]),
        "convert": (gates, [circuit, "--to", "smtlib", *sink], [circuit]),
        "coverage": (gates, [circuit, "--json"], [circuit]),
        "verify": (gates, [circuit], [circuit]),
        "certify": (gates, [circuit], [circuit]),
        "equal": (gates, [circuit, circuit, "--inputs", "reals"], [circuit, circuit]),
        "compile": (f"{sums} sums", [network, "--inputs", "integers", *layers, *sink], [network]),
        "unroll": (gates, [circuit, "--steps", 4, *sink], [circuit]),
        "approx": (f"eps {eps}", ["--function", "(1 + sin(2 pi z1)) / 2", "--eps", eps, *sink], [eps]),
        "encode": (points, [*grid, "--format", "smtlib", *sink], [values]),
        "search": (points, [*grid, "--jobs", 1], [values]),
    }
    return {name: (size, [WTA, name, *words], [CALLS, name, *call]) for name, (size, words, call) in commands.items()}


def timed(command: list[object]) -> Run:
    run = measure(*command)
    if run.code > 1:
        sys.exit(f"{command} ended with {run.code}")
    return run


def main() -> None:
    results: dict[str, list[tuple[str, Run, float]]] = {}
    with tempfile.TemporaryDirectory() as directory:
        for large in (False, True):
            for name, (size, command, caller) in jobs(large, Path(directory)).items():
                results.setdefault(name, []).append((size, timed(command), float(timed(caller).output)))
    header("command", "sizes", "command, ms", "growth", "C call, ms", "growth", "memory, MB")
    for name, ((size, run, call), (big_size, big_run, big_call)) in results.items():
        row(
            name,
            f"{size}; {big_size}",
            f"{1000 * run.seconds:.0f}; {1000 * big_run.seconds:.0f}",
            f"{big_run.seconds / run.seconds:.1f}",
            f"{1000 * call:.1f}; {1000 * big_call:.1f}",
            f"{big_call / call:.1f}",
            f"{run.megabytes:.0f}; {big_run.megabytes:.0f}",
        )


if __name__ == "__main__":
    main()
