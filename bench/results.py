"""Times the questions of instances/questions.csv, those named or else all, on one thread with their proofs."""

import csv
import os
import sys
import tempfile
from pathlib import Path

from measure import CHECK, ROOT, WTA, header, measure, row


def size_of(path: Path) -> str:
    size = path.stat().st_size
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"


def main() -> None:
    os.chdir(ROOT)
    with open("instances/questions.csv", newline="") as file:
        questions = {question["name"]: question for question in csv.DictReader(file)}
    header("`wta search`", "answer", "search, s", "proof", "check, s")
    with tempfile.TemporaryDirectory() as directory:
        proof = Path(directory) / "proof"
        for name in sys.argv[1:] or questions:
            options, answer = questions[name]["options"], questions[name]["answer"]
            search = measure(WTA, "search", *options.split(), "--jobs", 1, "--proof", proof)
            if answer.startswith("at most") and search.code == 0:
                row(f"`{options}`", answer, f"{search.seconds:.3f}", "", "")
                continue
            check = measure(CHECK, proof)
            if search.code > 1 or check.code:
                sys.exit(f"{name}: {search.output}{check.output}")
            row(f"`{options}`", answer, f"{search.seconds:.3f}", size_of(proof), f"{check.seconds:.3f}")


if __name__ == "__main__":
    main()
