"""Times `wta search`, on one thread and writing its proof, beside the baselines in peers/.

Times are those of whole processes. wta's is the geometric mean over three seeds. The baseline's answer must agree, and
wta-check must accept the proof.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import CHECK, PEERS, ROOT, WTA, Run, header, measure, row, run_once
from questions import SAMPLES, Question, grid, limit, modulo, parity, public_pla, random_function, random_points

SHORT = [grid(5, 5, 6), grid(6, 4, 7), grid(7, 4, 8)]
BASELINE = [
    *(grid(6, 4, 7), grid(7, 4, 8), grid(7, 5, 8), grid(5, 5, 7), grid(4, 6, 6), grid(6, 4, 8)),
    *(limit(4, "reals", 9), limit(4, "reals", 9, k=2), limit(5, "box", 8), limit(5, "box", 9)),
    *(grid(4, 6, 6, k=2), grid(6, 5, 7, k=2), grid(7, 4, 8, k=3), grid(7, 4, 8, k=2)),
    *(parity(8, 3), parity(9, 3), modulo(9, 3, 3), random_function(5, 2, 1, 4), random_points(3, 50, 1, 3)),
    *(random_points(3, 50, 2, 3), random_points(3, 50, 3, 3), random_points(3, 50, 4, 3), random_function(5, 2, 2, 4)),
]
PLA = [
    *(public_pla("xor5", 3), public_pla("rd53", 3), public_pla("rd73", 3), public_pla("rd84", 4)),
    *(public_pla("newill", 2), public_pla("newill", 3), public_pla("con1", 3)),
    *(public_pla("newcwp", 6), public_pla("newcwp", 7), public_pla("dc1", 7), public_pla("squar5", 9)),
]
REDUCED = [grid(5, 5, 7), grid(5, 6, 7), grid(4, 7, 6), grid(6, 5, 8)]
TRIAL = [grid(4, 8, 6), grid(5, 6, 7), grid(6, 5, 8), grid(4, 12, 6), grid(8, 4, 10), grid(5, 5, 8), parity(8, 4)]
LONG = [limit(5, "reals", 14), random_function(7, 1, 1, 3)]
SEEDS = range(3)
PARTS = ["short", "baseline", "pla", "reduced", "trial", "long"]

Peer = Callable[[Question, list[object]], Run]


def search(arguments: list[object], proof: Path | None, jobs: int = 1) -> tuple[Run, float]:
    """The last run, and the mean time."""
    more = ["--proof", proof] if proof else []
    runs = [measure(WTA, "search", *arguments, "--jobs", jobs, "--seed", seed, *more) for seed in SEEDS]
    if any(run.code not in (0, 1) or run.code != runs[0].code for run in runs):
        sys.exit(f"wta search {arguments} ended with {[run.code for run in runs]}")
    if proof and runs[0].code == 1 and run_once(CHECK, proof).code:
        sys.exit(f"the proof for {arguments} is rejected")
    return max(runs, key=lambda run: run.megabytes), statistics.geometric_mean(run.seconds for run in runs)


def race(title: str, questions: list[Question], peer: Peer, least: float, directory: Path) -> None:
    """The mean is over the questions that the peer settles, in at least `least` seconds."""
    header("question", "gates", "answer", "wta, ms", "MB", f"{title}, s", "ratio")
    ratios = []
    for question in questions:
        arguments = question.arguments(directory)
        ours, seconds = search(arguments, directory / "proof")
        theirs = peer(question, arguments)
        answer, word = ("no" if ours.code else "yes"), theirs.output.split()[0]
        if word != "unknown" and {"sat": "yes", "unsat": "no"}.get(word, word) != answer:
            sys.exit(f"{question.name}: wta says {answer}, and {title} says {word}")
        more, ratio = "> " * (word == "unknown"), theirs.seconds / seconds
        times = f"{1000 * seconds:.0f}", f"{ours.megabytes:.0f}", f"{more}{theirs.seconds:.2f}"
        row(question.name, question.gates, answer, *times, f"{more}{ratio:.{0 if ratio > 20 else 1}f}")
        ratios += [ratio] * (word != "unknown" and theirs.seconds >= least)
    if ratios:
        row(
            f"geometric mean of the {len(ratios)} settled in {least} s or more",
            *[""] * 5,
            f"{statistics.geometric_mean(ratios):.1f}",
        )


def z3(script: str, timeout: float) -> Peer:
    return lambda _, arguments: run_once(sys.executable, PEERS / script, *arguments, "--timeout", timeout)


def trial(source: Path, timeout: float, directory: Path) -> Peer:
    """Builds the trial engine as its header says. Of three seeds it gives the median."""
    program, env = directory / "trial", ROOT / "build" / "env"
    flags = ["-std=c++17", "-O3", "-march=native", "-ffast-math", f"-I{env}/include"]
    libraries = [f"-L{env}/lib", f"-Wl,-rpath,{env}/lib", "-lcadical"]
    subprocess.run(["c++", *flags, source, *libraries, "-o", program], check=True)

    def run(question: Question, _: list[object]) -> Run:
        runs = [run_once(program, *question.trial, f"--seed={seed}", f"--timeout={timeout:.0f}") for seed in SEEDS]
        return sorted(runs, key=lambda run: run.seconds)[1]

    return run


def long_cases(directory: Path) -> None:
    header("question", "gates", "search, s", "with proof, s", "proof, MB", "check, s", "two jobs, s", "speed-up")
    proof = directory / "proof"
    for question in LONG:
        arguments = question.arguments(directory)
        (_, plain), (_, both), (_, proving) = (
            search(arguments, None),
            search(arguments, None, 2),
            search(arguments, proof),
        )
        cells = plain, proving, proof.stat().st_size / 1e6, measure(CHECK, proof).seconds, both, plain / both
        row(question.name, question.gates, *(f"{cell:.2f}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--timeout", type=float, default=600, help="for each run of a baseline, in seconds")
    parser.add_argument("--trial", type=Path, help="the source of the trial engine, which is not part of this project")
    options = parser.parse_args()
    parts = options.only or PARTS
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        if "short" in parts:
            race("z3_search.py", SHORT, z3("z3_search.py", options.timeout), 0, directory)
        if "baseline" in parts:
            race("z3_search.py", BASELINE, z3("z3_search.py", options.timeout), 5, directory)
        if "pla" in parts and not SAMPLES.exists():
            print("\nThe public PLA files are skipped; set WTA_SAMPLES.")
        elif "pla" in parts:
            race("z3_search.py", PLA, z3("z3_search.py", options.timeout), 5, directory)
        if "reduced" in parts:
            race("z3_reduced.py", REDUCED, z3("z3_reduced.py", options.timeout), 1, directory)
        if "trial" in parts and options.trial:
            race("trial", TRIAL, trial(options.trial, options.timeout, directory), 0.3, directory)
        if "long" in parts:
            long_cases(directory)


if __name__ == "__main__":
    main()
