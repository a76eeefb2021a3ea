"""`wta approx`, against a reader and an evaluator of the written circuit that share nothing with it."""

import itertools
import math
import random
import re
from bisect import bisect_right
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from programs import wta, wta_json

SINE = "(1 + sin(2 pi z))/2"
BUMP = "exp(-8((x - 1/2)^2 + (y - 1/2)^2))"
WARPS = {
    "linear": lambda t: t,
    "cubic": lambda t: t**3,
    "hill": lambda t: t * t / (t * t + (1 - t) ** 2),
    "3t/(2 + t)": lambda t: 3 * t / (2 + t),
    "0:0, 1/2:1/4, 1:1": lambda t: max(t / 2, (3 * t - 1) / 2),
}


def sine(z):
    return (1 + math.sin(2 * math.pi * z)) / 2


def bump(x, y):
    return math.exp(-8 * ((x - 0.5) ** 2 + (y - 0.5) ** 2))


class Circuit:
    def __init__(self, path="f.tc"):
        first, *lines, gate, last = Path(path).read_text().splitlines()
        self.inputs = first.split()[1:]
        self.sums = [self.parse_sum(line) for line in lines]
        k, warp, operands = re.fullmatch(r'r = softwta (\d+) "?(.*?)"? \((s1, .*)\)', gate).groups()
        self.n, self.k, self.warp = len(lines), int(k), WARPS[warp]
        assert operands.split(", ") == [line.split()[0] for line in lines]
        assert last == f"outputs r.{self.n}"
        assert 1 <= self.k <= self.n / 2
        self.biases = defaultdict(list)
        for *weights, bias in sorted(self.sums):
            self.biases[tuple(map(float, weights))].append(float(bias))
        self.own = [float(number) for number in self.sums[-1]]

    def parse_sum(self, line):
        terms = {}
        for term in line.split(" = ")[1].split(" + "):
            number, name = re.fullmatch(r"([\d/]*) ?(z\d)?", term).groups()
            terms[name] = Fraction(number or 1)
        assert all(terms[name] > 0 for name in self.inputs)
        return [terms[name] for name in self.inputs] + [terms.get(None, 0)]

    def output(self, rank):
        return self.warp(min(max(Fraction(2 * rank - self.n, 2 * self.k), 0), 1))

    def exactly(self, point):
        values = [sum(w * z for w, z in zip(weights, [*point, 1], strict=True)) for weights in self.sums]
        return self.output(sum(values[-1] >= value for value in values))

    def largest_error(self, function, box, count):
        """At the corners, and at random points, some of them on the faces."""
        rng = random.Random(1)
        levels = [float(self.output(rank)) for rank in range(self.n + 1)]
        inside = (
            [low + (high - low) * min(max(rng.uniform(-0.02, 1.02), 0), 1) for low, high in box] for _ in range(count)
        )
        largest = 0.0
        for point in itertools.chain(itertools.product(*box), inside):
            rank = sum(
                bisect_right(
                    biases, self.own[-1] + sum((a - b) * z for a, b, z in zip(self.own, weights, point, strict=False))
                )
                for weights, biases in self.biases.items()
            )
            largest = max(largest, abs(levels[rank] - function(*point)))
        return largest


def approximate(text, function, eps, box=None, warp="linear"):
    """Returns the number of sums, after checking the claimed error from both sides."""
    box = box or [(0, 1)] * function.__code__.co_argcount
    domain = ",".join(f"{low}:{high}" for low, high in box)
    problem = ["approx", "--function", text, "--domain", domain]
    result = wta_json(*problem, "--eps", eps, "--warp", warp, "-o", "f.tc")
    circuit = Circuit()
    assert (result["status"], result["error_kind"], result["sums"]) == ("within", "proved", circuit.n)
    seen = circuit.largest_error(function, box, 15000)
    assert 0.75 * float(result["error"]) < seen <= Fraction(result["error"]) < Fraction(eps)
    wta(*problem, "--check", "f.tc", "--eps", f"{seen * 0.9999:.9f}", code=1)
    return circuit.n


@pytest.mark.parametrize(("eps", "sums"), [("0.05", 31), ("0.01", 151)])
def test_one_variable_meets_the_lower_bound(eps, sums):
    assert approximate(SINE, sine, eps) == sums


@pytest.mark.parametrize(("eps", "sums"), [("0.05", 42), ("0.01", 202)])
def test_a_product_needs_two_families_of_cuts(eps, sums):
    assert approximate("x*y", lambda x, y: x * y, eps) <= sums


def test_a_bump_needs_fewer_sums_than_a_plain_fit():
    assert approximate(BUMP, bump, "0.05") < 122


@pytest.mark.parametrize(
    ("text", "function", "box"),
    [
        ("sqrt(z1)", math.sqrt, [(0, 1)]),
        ("sqrt(z - 0.1)", lambda z: math.sqrt(z - 0.1), [(0.1, 1)]),
        ("sqrt(1 - x^2)", lambda x: math.sqrt(1 - x * x), [(-1, 1)]),
        ("acos(x)/pi", lambda x: math.acos(x) / math.pi, [(-1, 1)]),
        ("4x(1 - x)", lambda x: 4 * x * (1 - x), None),
        ("abs(z1 - z2)", lambda x, y: abs(x - y), None),
        ("(sqrt(x) + y)/2", lambda x, y: (math.sqrt(x) + y) / 2, None),
        ("max(x/300, (y + 2)/3)", lambda x, y: max(x / 300, (y + 2) / 3), [(100, 300), (-2, 0.5)]),
        ("z2^2", lambda x, y, z: y * y, None),
        ("(x y + z)/2", lambda x, y, z: (x * y + z) / 2, None),
        ("abs(x - y + 2z - w)/3", lambda x, y, z, w: abs(x - y + 2 * z - w) / 3, None),
    ],
)
def test_kinks_edges_and_more_variables_are_proved(text, function, box):
    approximate(text, function, "0.04", box)


@pytest.mark.parametrize("warp", WARPS)
def test_every_kind_of_warp_serves_and_eval_agrees(warp):
    approximate(SINE, sine, "0.03", warp=warp)
    approximate("x y", lambda x, y: x * y, "0.1", warp=warp)
    for point in ["0,0", "1/3,5/7", "1,1/2", "1,1"]:
        assert Fraction(wta("eval", "f.tc", "--at", point).stdout) == Circuit().exactly(
            [*map(Fraction, point.split(","))]
        )


def test_a_spike_between_the_first_samples_is_found_by_the_proof():
    wta("approx", "--function", "exp(-1e12 (z - 0.32172)^2)", "--eps", "0.05", "-o", "f.tc")
    assert Circuit().exactly([Fraction("0.32172")]) > 0.95


@pytest.mark.parametrize(("constant", "sums"), [("0", 2), ("1/2", 3), ("1", 2)])
def test_a_constant_needs_the_smallest_gate(constant, sums):
    assert wta_json("approx", "--function", constant, "--eps", "0.01", "-o", "f.tc")["sums"] == sums
    assert Circuit().exactly([Fraction(1, 3)]) == Fraction(constant)


@pytest.mark.parametrize(("text", "function"), [(SINE, sine), ("x*y", lambda x, y: x * y)])
def test_a_mutated_circuit_is_refuted_with_a_point(text, function):
    problem = ["approx", "--function", text, "--eps", "0.05"]
    wta(*problem, "-o", "f.tc")
    wta(*problem, "--check", "f.tc")
    lines, sums = Path("f.tc").read_text().splitlines(), Circuit().sums
    refuted = 0
    for line, (*weights, bias) in enumerate(sums, 1):
        terms = [f"{weight} z{i}" for i, weight in enumerate(weights, 1)]
        moved = f"s{line} = {' + '.join(terms)} + {bias + Fraction(1, 10)}"
        Path("mutant.tc").write_text("\n".join([*lines[:line], moved, *lines[line + 1 :]]))
        result, mutant = wta_json(*problem, "--check", "mutant.tc", code=(0, 1)), Circuit("mutant.tc")
        if result["status"] == "within":  # a constant half-space, or a cut where the output is clamped
            assert mutant.largest_error(function, [(0, 1)] * len(weights), 2000) <= float(result["error"])
            continue
        point = [*map(Fraction, result["counterexample"])]
        assert all(0 <= z <= 1 for z in point)
        assert abs(mutant.exactly(point) - function(*point)) >= 0.05
        refuted += 1
    assert refuted >= 20


def test_an_output_of_exactly_0_or_1_is_avoided_where_it_is_exactly_eps_away():
    wta("approx", "--function", "x y", "--eps", "1", "-o", "f.tc")
    assert Circuit().largest_error(lambda x, y: x * y, [(0, 1), (0, 1)], 2000) < 1


def test_an_error_of_exactly_eps_is_not_certified():
    Path("f.tc").write_text("inputs z\ns = z\nt = 1/2\nr = softwta 1 linear (t, s)\noutputs r.2\n")
    check = ["approx", "--function", "z", "--check", "f.tc", "--eps"]
    wta(*check, "0.500001")
    assert wta_json(*check, "0.5", code=1)["counterexample"] == ["1/2"]
    wta(*check, "0.499999", code=1)


def test_an_error_on_the_boundary_alone_is_not_certified():
    Path("f.tc").write_text("inputs z\ns = z\nt = 1\nr = softwta 1 linear (t, s)\noutputs r.2\n")
    check = ["approx", "--function", "0", "--check", "f.tc", "--eps", "0.1"]
    assert wta_json(*check, code=1)["counterexample"] == ["1"]
    wta(*check, "--domain", "0:0.999999")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sin(x)/x", "undefined at z1 = 0, where 'sin(x)/x' has no value"),
        ("0/(7x - 2)", "undefined at z1 = 2/7"),
        ("sqrt(y - x)", "undefined at z1 = 1, z2 = 0, where 'sqrt(y - x)'"),
        ("sqrt((x - 1/3)^2 - 1e-20)", "undefined at z1 = 1/3"),
        ("x log(x)", "where 'log(x)' has no value"),
        ("x^y", "undefined at z1 = 0, z2 = 0"),
        ("x - 1e-30", "below 0 at z1 = 0, by 1e-30"),
        ("x + 1e-30", "above 1 at z1 = 1, by 1e-30"),
        ("4.0001 x (1 - x) y", "above 1 at z1 = 1/2, z2 = 1"),
    ],
)
def test_a_bad_function_is_refused_with_a_point(text, message):
    assert message in wta("approx", "--function", text, "--eps", "0.05", code=2).stderr


def test_a_slight_excess_at_an_irrational_peak_is_found():
    message = wta("approx", "--function", "1.000001 sin(3x) sin(2y)", "--eps", "0.05", code=2).stderr
    x, y = map(Fraction, re.search(r"above 1 at z1 = (\S+), z2 = (\S+),", message).groups())
    assert 1.000001 * math.sin(3 * x) * math.sin(2 * y) > 1


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("sqrt((x^2 - 1/2)^2 - 1e-60)", "0.7071"),
        ("acos(1 + 1e-60 - (x^2 - 1/2)^2)", "0.7071"),
        ("0/(x^2 - 1/3)", "0.5773"),
    ],
)
def test_no_bound_is_claimed_for_a_function_that_is_undefined_where_no_point_is_found(text, place):
    wta("approx", "--function", "x", "--eps", "0.1", "-o", "f.tc")
    for mode in ([], ["--check", "f.tc"]):
        result = wta_json("approx", "--function", text, "--eps", "1", *mode, code=3)
        assert f"could not be proved defined near z1 = {place}" in result["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(x (1 - x))",
        "sqrt(sin(pi x/2))",
        "sqrt(max(0, x - x^2))",
        "asin(max(-1, min(1, sin(x)^2 + cos(x)^2)))/2",
        "1/(1 + exp(-10000(x - 1/2)))",
        "1e-3/(x^2 - 2 x y + y^2 + 1e-3)/20",
    ],
)
def test_edges_huge_values_and_terms_that_cancel_are_proved_defined(text):
    assert wta_json("approx", "--function", text, "--eps", "0.1")["status"] == "within"


def test_a_plot_that_takes_too_long_stops_at_the_time_limit():
    sums = [f"s{j} = {j} x + {j * j % 101 + 1} y" for j in range(1, 30001)]
    gate = f"r = softwta 1 linear ({', '.join(line.split()[0] for line in sums)})"
    Path("f.tc").write_text("\n".join(["inputs x y", *sums, gate, "outputs r.15000"]))
    Path("f.svg").write_text("old")
    done = wta("approx", "--function=x*y", "--eps=0.1", "--check=f.tc", "--svg=f.svg", "--timeout=1", code=3)
    assert "while drawing the plot" in done.stderr and done.stdout.startswith(("exceeded", "undecided"))
    assert Path("f.svg").read_text() == "old"


def test_a_jump_is_undecided_and_leaves_the_old_file():
    Path("f.tc").write_text("old")
    jump = "(1 + abs(x^2 - 1/2)/(x^2 - 1/2))/2"
    result = wta_json("approx", "--function", jump, "--eps", "0.05", "-o", "f.tc", code=3)
    assert (result["status"], result["sums"], result["error"]) == ("undecided", None, None)
    assert "near z1 = 0.7071" in result["reason"]
    assert Path("f.tc").read_text() == "old"


@pytest.mark.parametrize("seconds", ["0.000001", "0.3"])
def test_a_time_limit_gives_undecided(seconds):
    hard = "(1 + sin(30 x y z w))/2"
    result = wta_json("approx", "--function", hard, "--eps", "0.001", "--timeout", seconds, code=3)
    assert (result["status"], result["reason"]) == ("undecided", "time ran out")


@pytest.mark.parametrize("variables", [1, 2, 3])
def test_the_error_of_noisy_samples_is_exact_and_called_a_sample_error(variables):
    rng = random.Random(variables)
    points = [[Fraction(rng.randrange(-50, 50), 10) for _ in range(variables)] for _ in range(200)]
    rows = [[*p, Fraction(round(500 + 400 * math.sin(sum(p) / 3) + rng.uniform(-20, 20)), 1000)] for p in points]
    Path("s.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    problem = ["approx", "--samples", "s.csv", "--eps", "0.05"]
    result = wta_json(*problem, "-o", "f.tc")
    circuit = Circuit()
    error = max(abs(circuit.exactly(row[:-1]) - row[-1]) for row in rows)
    assert result["error_kind"] == "sample"
    assert error <= Fraction(result["error"]) < min(error + Fraction("0.00001"), Fraction("0.05"))
    assert "sample error" in wta(*problem, "--check", "f.tc").stdout
    wta("approx", "--samples", "s.csv", "--eps", error, "--check", "f.tc", code=1)


def test_samples_as_users_save_them_give_the_same_circuit():
    def circuit(text):
        return wta("approx", "--samples", "-", "--eps", "0.1", "-o", "-", stdin=text).stdout

    clean = circuit("z,y\n0,0.25\n1.5,0.75\n2,0.5\n")
    assert circuit("\ufeffRun 4\r\n\r\nTime;Level\r\n0;0,25\r\n1,5;0,75\r\n\r\n2;0,5\r\n") == clean
    assert circuit(",z,y\n0,2,0.5\n1,0,0.25\n2,1.5,0.75\n") == clean
    assert circuit("0 0.25\n1.5 0.75\n2 0.5\n2 0.5\n") == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("z,y\n0,0\n1,1.5\n", "s.csv: line 3: the value 1.5"),
        ("z,y\n0,0.1\n1,1\n0,0.3\n", "lines 2 and 4 have the same point"),
        ("z,y\n0,0\n1,high\n", "s.csv:3"),
        ("y\n0\n1\n", "2 to 5 columns"),
        ("a,b,c,d,e,y\n0,0,0,0,0,0\n", "2 to 5 columns"),
        ("z,y\n", "no samples"),
    ],
)
def test_bad_samples_are_refused(text, message):
    Path("s.csv").write_text(text)
    assert message in wta("approx", "--samples", "s.csv", "--eps", "0.1", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--eps 0.1", "either --function"),
        ("--function x", "--eps is missing"),
        ("--function x --eps 0", "eps must be above"),
        ("--function x --eps 1e-9", "eps must be above"),
        ("--function x --eps much", "not a number"),
        ("--function x --eps 0.1 --warp logistic", "never reaches 0 or 1"),
        ("--function x --eps 0.1 --domain 1:0", "below the second"),
        ("--function x --eps 0.1 --domain 0,1", "not a range"),
        ("--function x*y*z --eps 0.1 --domain 0:1,0:1", "2 ranges, but the function 3 variables"),
        ("--function x*y*z --eps 0.1 --svg f.svg", "one or two variables"),
        ("--function x --eps 0.1 --json -o -", "standard output"),
        ("--function x --eps 0.1 --svg missing/f.svg", "missing/f.svg"),
        ("--function x --eps 0.1 --check gate.tc", "softwta"),
    ],
)
def test_bad_usage_is_refused(arguments, message):
    Path("gate.tc").write_text("inputs x\ng = x >= 0\noutputs g\n")
    assert message in wta("approx", *arguments.split(), code=2).stderr


@pytest.mark.parametrize("source", ["--function=x^2", "--function=x*y", "--samples=1.csv", "--samples=2.csv"])
def test_a_plot_is_well_formed_and_has_its_three_parts(source):
    Path("1.csv").write_text("0,0\n1,0.5\n2,1\n")
    Path("2.csv").write_text("0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    sums = wta_json("approx", source, "--eps", "0.1", "--svg", "f.svg")["sums"]
    texts = [element.text for element in ElementTree.parse("f.svg").iter() if element.text]
    assert {"target", "circuit", "error: circuit \N{MINUS SIGN} target"} <= set(texts)
    assert any(f"{sums} sums" in text for text in texts)
