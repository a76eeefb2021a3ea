"""Times whole commands, start-up included."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WTA = ROOT / "build" / "wta"
CHECK = ROOT / "build" / "wta-check"
PEERS = ROOT / "bench" / "peers"


@dataclass
class Run:
    seconds: float
    megabytes: float  # peak resident memory; never below that of this script
    code: int
    output: str


def run_once(*command: object) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as remarks:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command], stdin=subprocess.DEVNULL, stdout=output, stderr=remarks
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        remarks.seek(0)
        if process.returncode not in (0, 1, 3):
            sys.stderr.write(remarks.read())
        return Run(seconds, usage.ru_maxrss / 1024, process.returncode, output.read())


def measure(*command: object) -> Run:
    """The median run: of up to nine for a quick command, and the only one for a slow command."""
    runs = [run_once(*command)]
    while len(runs) < 9 and sum(run.seconds for run in runs) < 0.5:
        runs.append(run_once(*command))
    middle = statistics.median_high(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == middle)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
