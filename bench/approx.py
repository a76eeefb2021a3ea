"""How many sums does approx need, with what proved error, and how long does it take?"""

import argparse
import json

from measure import WTA, header, measure, row

SINE = "(1 + sin(2 pi z))/2"
BUMP = "exp(-8((x - 1/2)^2 + (y - 1/2)^2))"

# A function, eps, and the sums of a plain fit: profiles along a few directions, cut at their level crossings.
TUNED = [
    (SINE, "0.05", 31),
    (SINE, "0.01", 151),
    ("x y", "0.05", 42),
    ("x y", "0.01", 203),
    (BUMP, "0.05", 122),
    (BUMP, "0.01", 908),
]
# No constant of the fit was chosen by its results on these.
OTHERS = [
    ("sqrt(z)", "0.001"),
    ("abs(sin(7z)) exp(-z)", "0.0001"),
    ("abs(x - y)", "0.01"),
    ("min(x, y^2)", "0.02"),
    ("1/(1 + 4x^2 + 9y^4)", "0.02"),
    ("atan((x + 0.1)/(y + 0.1))/2", "0.02"),
    ("x y z", "0.05"),
    ("(1 + sin(2x + y z))/2", "0.02"),
    ("abs(x y - z)", "0.05"),
    ("x y z w", "0.05"),
]


def report(function: str, eps: str, plain: object, timeout: float) -> None:
    run = measure(WTA, "approx", "--function", function, "--eps", eps, "--timeout", timeout, "--json")
    result = json.loads(run.output)
    row(f"`{function}`", eps, plain, result["sums"] or "", result["error"] or "undecided", f"{run.seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timeout", type=float, default=40, help="seconds for each case")
    timeout = parser.parse_args().timeout
    header("function on the unit cube", "ε", "plain fit", "sums", "proved error", "seconds")
    for function, eps, plain in [*TUNED, *((*case, "") for case in OTHERS)]:
        report(function, eps, plain, timeout)


if __name__ == "__main__":
    main()
