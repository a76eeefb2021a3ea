#!/usr/bin/env python3
"""Ask Z3 whether a circuit computes k-WTA on all tie-free real inputs: the baseline for `wta verify`.

    z3_verify.py CIRCUIT.tc [--k K] [--timeout SECONDS]

Prints `correct`, `wrong` or `unknown`, then the seconds spent in Z3. Needs the z3 Python module.
Reads the canonical form only: one `NAME = TERMS >= NUMBER` a line, in feedforward order.
"""

import argparse
import itertools
import re
import time
from fractions import Fraction

import z3

TERM = re.compile(r"([+-]?)\s*([\d./]*)\s*\*?\s*([A-Za-z_]\w*)")


def gate_formula(text: str, reals: dict[str, z3.ArithRef], bits: dict[str, z3.BoolRef]) -> z3.BoolRef:
    left, right = text.split(">=")
    terms = [(Fraction(sign + (size or "1")), name) for sign, size, name in TERM.findall(left)]
    threshold = Fraction(right.strip())
    if terms and all(name in bits and c.denominator == 1 and abs(c) < 2**20 for c, name in terms):
        literals = [(bits[name] if c > 0 else z3.Not(bits[name]), abs(int(c))) for c, name in terms]
        need = -((sum(c for c, _ in terms if c < 0) - threshold) // 1)
        return z3.PbGe(literals, need) if need > 0 else z3.BoolVal(True)
    values = [
        z3.RealVal(str(c)) * (reals[name] if name in reals else z3.If(bits[name], z3.RealVal(1), 0))
        for c, name in terms
    ]
    return z3.Sum([z3.RealVal(0), *values]) >= z3.RealVal(str(threshold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("circuit")
    parser.add_argument("--k", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=600)
    args = parser.parse_args()

    reals: dict[str, z3.ArithRef] = {}
    bits: dict[str, z3.BoolRef] = {}
    outputs: list[str] = []
    with open(args.circuit) as file:
        for line in file:
            words = line.split("#")[0].split()
            if words[:1] == ["inputs"]:
                reals = {name: z3.Real(name) for name in words[1:]}
            elif words[:1] == ["outputs"]:
                outputs = words[1:]
            elif words:
                bits[words[0]] = gate_formula(" ".join(words[2:]), reals, bits)

    x = list(reals.values())
    solver = z3.Solver()
    ahead = {}
    for i, j in itertools.combinations(range(len(x)), 2):
        ahead[j, i] = x[j] - x[i] >= 0
        ahead[i, j] = z3.Not(ahead[j, i])
        solver.add(z3.Xor(x[j] - x[i] >= 0, x[i] - x[j] >= 0))
    wrong = [
        bits[name] != z3.AtMost(*[ahead[j, i] for j in range(len(x)) if j != i], args.k - 1)
        for i, name in enumerate(outputs)
    ]
    start = time.monotonic()
    for output_is_wrong in wrong:  # one output at a time is about ten times faster than their disjunction
        solver.set("timeout", max(1, int((start + args.timeout - time.monotonic()) * 1000)))
        answer = str(solver.check(output_is_wrong))
        if answer != "unsat":
            break
    print({"unsat": "correct", "sat": "wrong"}.get(answer, "unknown"), f"{time.monotonic() - start:.2f}")


if __name__ == "__main__":
    main()
