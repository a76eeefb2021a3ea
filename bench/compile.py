"""Does the time of compile, eval and unroll grow in step with the size of the result?"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import WTA, Run, header, measure, row

INPUTS = [f"x{i}" for i in range(1, 17)]
POINT = ",".join(str(i % 3) for i in range(len(INPUTS)))


def gate(name: str, reads: list[str], weights: list[int], threshold: int) -> str:
    terms = " ".join(f"{weight:+} {signal}" for weight, signal in zip(weights, reads, strict=True))
    return f"{name} = {terms} >= {threshold}"


def layer(names: list[str], reads: list[str], chance: random.Random) -> list[str]:
    return [gate(name, reads, [chance.randint(-99, 99) for _ in reads], chance.randint(-9, 9)) for name in names]


def circuit(gates: list[str], outputs: list[str]) -> str:
    return "\n".join([f"inputs {' '.join(INPUTS)}", *gates, f"outputs {' '.join(outputs)}", ""])


def two_layers(sums: int, largest: int) -> str:
    """Output weights of either sign up to `largest`, which add up to about `sums`."""
    chance = random.Random(sums)
    hidden = [f"g{j}" for j in range(2 * sums // (largest + 1))]
    weights = [chance.choice((-1, 1)) * chance.randint(1, largest) for _ in hidden]
    return circuit([*layer(hidden, INPUTS, chance), gate("y", hidden, weights, sum(weights) // 2)], ["y"])


def deep(sums: int) -> str:
    chance, gates, reads = random.Random(sums), list[str](), INPUTS
    for depth in range(sums // 32):
        names = [f"g{depth}_{j}" for j in range(16)]
        gates += layer(names, reads, chance)
        reads = names
    return circuit(gates, reads)


def checked(*arguments: object) -> Run:
    run = measure(WTA, *arguments)
    if run.code:
        raise SystemExit(f"wta {' '.join(map(str, arguments))} exited with {run.code}")
    return run


def print_row(job: str, runs: list[tuple[int, Run]]) -> None:
    (small, first), (large, second) = runs
    growth = (second.seconds / large) / (first.seconds / small)
    cells = f"{small:,}", f"{first.seconds:.3f}", f"{large:,}", f"{second.seconds:.3f}", f"{second.megabytes:.0f}"
    row(job, *cells, f"{growth:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000], help="about how many sums or gates")
    sizes = parser.parse_args().sizes
    shapes: dict[str, Callable[[int], str]] = {
        "two layers, output weights ±1": lambda sums: two_layers(sums, 1),
        "two layers, output weights to ±9": lambda sums: two_layers(sums, 9),
        "many layers of 16 gates": deep,
    }
    header("job", *["sums or gates", "seconds"] * 2, "MB", "growth of the time for each")
    with tempfile.TemporaryDirectory() as directory:
        source, result = Path(directory, "source.tc"), Path(directory, "result.tc")
        for name, shape in shapes.items():
            compiles, evals = [], []
            for size in sizes:
                source.write_text(shape(size))
                run = checked("compile", source, "--inputs", "integers", "--check", 0, "--json", "-o", result)
                sums = json.loads(run.output)["sums"]
                compiles.append((sums, run))
                evals.append((sums, checked("eval", result, "--at", POINT)))
                if evals[-1][1].output != checked("eval", source, "--at", POINT).output:
                    raise SystemExit(f"{name}: the compiled circuit differs from its source")
            print_row(f"`compile`: {name}", compiles)
            print_row("`eval` of the result", evals)

        names = [f"g{j}" for j in range(20)]
        source.write_text(circuit(layer(names, INPUTS + names, random.Random(0)), names))
        unrolls = [(size, checked("unroll", source, "--steps", size // len(names), "-o", result)) for size in sizes]
        print_row("`unroll`: 20 gates that all read each other", unrolls)


if __name__ == "__main__":
    main()
