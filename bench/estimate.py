"""Estimates the core-hours of refuting the case on which a search is stuck, from a random sample of its cubes.

A probe splits the case, keeps one cube at random, and so on down. Of the cubes on that path it times the largest that
is settled within the limit, and multiplies by the number of such cubes that the path stands for (Knuth's estimator).
"""

import argparse
import hashlib
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measure import WTA, Run, header, row, run_once

UNKNOWN = 3
SKIPPED = hashlib.md5().hexdigest() + "\n"  # an empty refutation, which only a proof would miss


def search(question: list[str], checkpoint: Path, *more: object) -> Run:
    run = run_once(WTA, "search", *question, "--checkpoint", checkpoint, "--jobs", 1, *more)
    if run.code not in (1, UNKNOWN):
        sys.exit(run.output or 2)
    return run


def fits(checkpoint: Path) -> int:
    return len(list(checkpoint.glob("*.fits")))


def probe(question: list[str], checkpoint: Path, limit: float, chance: random.Random) -> float:
    path: list[tuple[Path, int, int]] = []
    cubes = 1
    while True:
        names = (checkpoint / "jobs.names").read_text().split()[:-1]
        kept = chance.choice(names)
        for name in set(names) - {kept}:
            (checkpoint / f"{name}.refuted").write_text(SKIPPED)
        cubes *= len(names)
        path.append((checkpoint / f"{kept}.split", cubes, fits(checkpoint)))
        run = search(question, checkpoint, "--split", 2)
        if run.code != UNKNOWN:
            break
    seconds = run.seconds * cubes
    # A cube can be timed only afresh: not if its case has turned out to fit, or if it is split as before.
    for split, cubes, fitting in reversed(path[:-1]):
        if fitting != fits(checkpoint):
            break
        split.unlink(missing_ok=True)
        run = search(question, checkpoint, "--timeout", limit)
        if run.code == UNKNOWN or split.exists():
            break
        seconds = run.seconds * cubes
    return seconds / 3600


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="The other options pose the question, with --gates.", allow_abbrev=False
    )
    parser.add_argument("--probes", type=int, default=10)
    parser.add_argument("--limit", type=float, default=5, help="for one cube, in seconds")
    parser.add_argument("--start", type=float, default=20, help="seconds in which to get past the easy cases")
    options, question = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as directory:
        start = Path(directory) / "start"
        if search(question, start, "--timeout", options.start).code != UNKNOWN:
            sys.exit("the question is settled at the start")
        hours = [
            probe(question, shutil.copytree(start, start.with_name(str(seed))), options.limit, random.Random(seed))
            for seed in range(options.probes)
        ]
    header("`wta search`", "probes", "mean, core-hours", "least", "median", "greatest")
    figures = statistics.mean(hours), min(hours), statistics.median(hours), max(hours)
    row(f"`{' '.join(question)}`", len(hours), *(f"{figure:.2g}" for figure in figures))


if __name__ == "__main__":
    main()
