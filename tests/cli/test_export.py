""".th, Verilog and SMT-LIB, each judged by a reader that is not ours."""

import itertools
import random
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from programs import public_file, wta

AWKWARD_NAMES = """names
.model names
.input 17 _17 a<0> a[0] module kwta and
.output wire out.1 ite
.threshold g wire
1 1
.threshold g out.1
-1 0
.threshold 17 ite
1 1
.threshold 17 _17 a<0> a[0] module kwta and CONST1 g
1 2 -4 8 -16 32 -64 3 -20
"""


def convert(text, to):
    return wta("convert", "-", "--to", to, stdin=text).stdout


def rows_of(text):
    return ["".join(line.split(",")) for line in convert(text, "csv").splitlines()[1:]]


def boolean_points(n):
    return [point[::-1] for point in itertools.product((0, 1), repeat=n)]


def run_th(text, point):
    """Evaluates .th text as its first reader does: the outputs are the first gates, by position."""
    lines = [line.split() for line in text.splitlines()[2:]]
    values = {"CONST1": 1, **dict(zip(lines[0][1:], point, strict=True))}
    pairs = itertools.pairwise(lines)
    gates = {head[-1]: (head[1:-1], list(map(int, tail))) for head, tail in pairs if head[0] == ".threshold"}

    def value(name):
        if name not in values:
            signals, numbers = gates[name]
            values[name] = int(sum(w * value(s) for w, s in zip(numbers, signals, strict=False)) >= numbers[-1])
        return values[name]

    buffers = list(gates)[: len(lines[1]) - 1]
    assert all(len(gates[name][0]) == 1 for name in buffers)
    return [value(name) for name in buffers]


def random_circuit(seed, kinds):
    """On four inputs, with weights that are fractions or wider than a word."""
    rng = random.Random(seed)
    signals, bits, lines = list("abcd"), list("abcd"), ["inputs a b c d"]
    for node in range(14):
        kind, name = rng.choice(kinds), f"n{node}"
        scale = rng.choice([1, 1, Fraction(1, 6), 2**70])
        terms = [f"{rng.randint(-3, 3) * scale} {s}" for s in rng.sample(signals, rng.randint(0, 4))]
        left, constant = " + ".join(terms) or "0", rng.randint(-2, 2) * scale
        operands = ", ".join(rng.choices(signals, k=4))
        definitions = {
            "gate": f"{left} >= {constant}",
            "sum": f"{left} + {constant}",
            "kwta": f"kwta {rng.randint(1, 4)} ({operands})",
            "softwta": f"softwta {rng.randint(1, 2)} quadratic ({operands})",
        }
        lines.append(f"{name} = {definitions[kind]}")
        made = [f"{name}.1", f"{name}.4"] if "wta" in kind else [name]
        signals += made
        bits += made if kind in ("gate", "kwta") else []
    outputs = signals if "softwta" in kinds else bits
    return "\n".join([*lines, f"outputs {' '.join(outputs[3:])} {outputs[-1]}\n"])


@pytest.mark.parametrize("seed", range(5))
def test_a_written_network_computes_the_same_table(seed):
    circuit = random_circuit(seed, ["gate"])
    network = convert(circuit, "th")
    wanted = ["".join(map(str, [*point, *run_th(network, point)])) for point in boolean_points(4)]
    assert rows_of(circuit) == rows_of(network) == wanted


def test_buffers_add_no_gates_on_a_round_trip():
    circuit = "inputs x y\ng = 2 x - 3 y >= 1\nb = x + g >= 2\nc = 0 >= 1\noutputs b g b c\n"
    assert convert(convert(circuit, "th"), "tc") == circuit


def test_outputs_pair_with_buffers_by_position_and_otherwise_by_name():
    start, gates = "t\n.model m\n.inputs a b\n.outputs q p\n", ".threshold a b g\n1 1 2\n.threshold a b h\n1 1 1\n"
    buffered = start + ".threshold g p\n1 1\n.threshold h q\n1 1\n" + gates
    bare = start + gates.replace(" g\n", " p\n").replace(" h\n", " q\n")
    assert (rows_of(buffered)[1], rows_of(bare)[1]) == ("1001", "1010")


def test_awkward_names_stay_distinct_in_circuit_text():
    circuit = convert(AWKWARD_NAMES, "tc")
    assert circuit.startswith("inputs _17_2 _17 a_0_ a_0__2 module kwta_2 and\n")
    wanted = ["".join(map(str, [*point, *run_th(AWKWARD_NAMES, point)])) for point in boolean_points(7)]
    assert rows_of(circuit) == rows_of(convert(AWKWARD_NAMES, "th")) == wanted


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (".threshold a b y\n1 1\n", "net.th:6: expected 2 weights and a threshold"),
        (".threshold a b y\n1 x 1\n", "net.th:6:3: 'x' is not a number"),
        (".threshold a c y\n1 1 1\n", "net.th:5:14: 'c' is neither an input nor a gate"),
        (".threshold a y y\n1 1 1\n", "closes a cycle"),
        (".threshold a b y\n", "the file ends before the weights"),
        (".names a b y\n", "net.th:5:1: expected .input"),
        ("", "net.th:4:9: 'y' is neither"),
    ],
)
def test_a_bad_network_is_refused_with_its_place(body, message):
    Path("net.th").write_text("title\n.model m\n.input a b\n.output y\n" + body)
    assert message in wta("convert", "net.th", "--to", "tc", code=2).stderr


@pytest.mark.parametrize(
    ("name", "gates"), [("16_0", 1), ("16_11", 1), ("binarized_dnn_16_3_16", 48), ("binarized_dnn_16_5_1000000", 80)]
)
def test_a_public_network_round_trips(name, gates):
    original = public_file(f"th/{name}.th").read_text()
    circuit, written = convert(original, "tc"), convert(original, "th")
    assert circuit.count(">=") == gates
    assert convert(written, "tc") == convert(convert(circuit, "th"), "tc") == circuit
    rng = random.Random(1)
    points = [rng.choices((0, 1), k=16) for _ in range(40)]
    Path("points.csv").write_text("".join(",".join(map(str, point)) + "\n" for point in points))
    printed = wta("eval", "-", "--points", "points.csv", stdin=circuit).stdout.splitlines()
    for point, line in zip(points, printed, strict=True):
        assert run_th(original, point) == run_th(written, point) == list(map(int, line.split()))


def simulate(module):
    if not shutil.which("iverilog"):
        pytest.skip("Icarus Verilog is not installed")
    inputs, outputs = module.count("    input wire"), module.count("    output wire")
    ports = ", ".join([f"x[{i}]" for i in range(inputs)] + [f"y[{o}]" for o in range(outputs)])
    Path("bench.v").write_text(
        f"""`default_nettype none\n{module}
        module bench;
          reg [{inputs - 1}:0] x; wire [{outputs - 1}:0] y; integer r;
          circuit tested({ports});
          initial for (r = 0; r < {2**inputs}; r = r + 1) begin x = r; #1 $display("%b", {{{ports}}}); end
        endmodule"""
    )
    compiled = subprocess.run(["iverilog", "-Wall", "-o", "bench", "bench.v"], capture_output=True, text=True)
    assert (compiled.returncode, compiled.stderr) == (0, "")
    return subprocess.run(["vvp", "bench"], capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize(
    "circuit", [AWKWARD_NAMES, *(random_circuit(s, ["gate", "sum", "kwta"]) for s in range(12))], ids=range(13)
)
def test_icarus_verilog_simulates_the_same_table(circuit):
    assert simulate(convert(circuit, "verilog")) == rows_of(circuit)


@pytest.mark.parametrize(
    "circuit", [AWKWARD_NAMES, *(random_circuit(s, ["gate", "sum", "kwta", "softwta"]) for s in range(6))], ids=range(7)
)
def test_z3_derives_the_same_outputs_from_smtlib(circuit):
    script = convert(circuit, "smtlib")
    sorts = dict(re.findall(r"\(declare-const (\S+) (\w+)\)", script))
    inputs = [name for name in sorts if f"(assert (= {name} " not in script]
    outputs = script.split("; outputs:")[1].split()
    rng = random.Random(1)
    for _ in range(4):
        point = [Fraction(rng.randint(-2, 2), 2) for _ in inputs]
        printed = wta("eval", "-", "--at", ",".join(map(str, point)), stdin=circuit).stdout.split()
        solver = z3.Solver()
        solver.from_string(script)
        solver.add([z3.Real(name) == z3.RealVal(str(x)) for name, x in zip(inputs, point, strict=True)])
        assert solver.check() == z3.sat
        differs = [
            z3.Bool(name) != (value == "1") if sorts[name] == "Bool" else z3.Real(name) != z3.RealVal(value)
            for name, value in zip(outputs, printed, strict=True)
        ]
        assert solver.check(z3.Or(differs)) == z3.unsat


@pytest.mark.parametrize(
    ("to", "message"), [("th", "not a threshold gate"), ("verilog", "is a sum"), ("csv", "not always 0 or 1")]
)
def test_a_refused_conversion_leaves_the_old_file(to, message):
    Path("old").write_text("old")
    assert (
        message in wta("convert", "-", "--to", to, "-o", "old", stdin="inputs x\ns = 2 x\noutputs s\n", code=2).stderr
    )
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("old", "old")]


def test_the_format_follows_the_extension_of_the_output():
    wta("convert", "-", "-o", "net.v", stdin=AWKWARD_NAMES)
    assert Path("net.v").read_text().startswith("module circuit")
    assert "add --to" in wta("convert", "-", stdin=AWKWARD_NAMES, code=2).stderr
