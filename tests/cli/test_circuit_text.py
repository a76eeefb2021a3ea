"""The .tc reader and writer, and eval."""

import random
from fractions import Fraction
from pathlib import Path

import pytest
from programs import wta, wta_json

CLEAN = """inputs x1 x2
g = -1/2 x1 + x2 >= 0
b = -3/2 x1 - g >= 3/2
s = 2 x1 + 3
w = kwta 1 (s, x2)
outputs b w.2 s
"""


def canonical(text):
    return wta("convert", "-", "--to", "tc", stdin=text).stdout


def refusal(text):
    Path("net.tc").write_text(text)
    return wta("eval", "net.tc", "--at", "0", code=2).stderr


def test_canonical_text_is_a_fixed_point():
    assert canonical(CLEAN) == CLEAN


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # a remark, with = and >\n\n"),
        ("\n", ";\n"),
        ("inputs x1 x2", "\ufeffINPUTS: x1, x2"),
        ("inputs x1 x2", "input x1\ninput x2"),
        (" ", "\t"),
        (" ", "\u00a0"),
        ("-", "\u2212"),
        (">=", "\u2265"),
        ("-1/2 x1 + x2 >= 0", "x2>=x1/2"),
        ("-1/2 x1 + x2 >= 0", "0.5*x1 <= x2"),
        ("-1/2 x1 + x2 >= 0", "[x2 + -5e-1x1 + 1 >= 1]"),
        ("-1/2 x1 + x2 >= 0", "x1 + x2 - 1.5 x1 >= -0"),
        ("2 x1 + 3", "1 + x1*2 + 2."),
        ("kwta 1 (s, x2)", "KWTA 1(s x2)"),
    ],
)
def test_text_as_people_type_it_is_the_same_circuit(clean, typed):
    Path("net.tc").write_bytes(CLEAN.replace(clean, typed).encode())
    assert wta("convert", "net.tc", "--to", "tc").stdout == CLEAN


def test_any_order_of_lines_computes_what_python_does():
    rng = random.Random(1)
    for _ in range(10):
        point = [Fraction(rng.randint(-9, 9), rng.randint(1, 4)) for _ in range(3)]
        values = dict(zip("abc", point, strict=True))
        lines = ["inputs a b c"]
        for node in range(25):
            weights = {name: Fraction(rng.randint(-4, 4), rng.randint(1, 3)) for name in rng.sample(list(values), 3)}
            total, bound = sum(weight * values[name] for name, weight in weights.items()), rng.randint(-2, 2)
            ending, value = rng.choice([(">=", int(total >= bound)), ("<=", int(total <= bound)), ("+", total + bound)])
            lines.append(f"n{node} = {' + '.join(f'{w} {name}' for name, w in weights.items())} {ending} {bound}")
            values[f"n{node}"] = value
        lines.append("outputs " + " ".join(values))
        rng.shuffle(lines)
        text = "\n".join(lines)
        for form in (text, canonical(text)):
            printed = wta("eval", "-", "--at", ",".join(map(str, point)), stdin=form).stdout
            assert printed.split() == [str(value) for value in values.values()]


@pytest.mark.parametrize(
    "text",
    [
        "inputs x\non = 0 >= 0\noff = 0 >= 1\nzero = 0\nless = -2/3\noutputs on off zero less x x\n",
        "inputs\ng = 0 >= -1\noutputs g\n",
        "inputs e1 inputs_\ng = 2 e1 - inputs_ >= 1/1000000000000000000000000000000\noutputs g\n",
        'inputs a b c d\nr = softwta 2 linear (a, b, c, d)\nq = softwta 1 "t^2" (r.1, r.4, a)\noutputs q.3\n',
    ],
)
def test_odd_circuits_round_trip(text):
    assert canonical(text) == text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("g = x > 0", "2:7: '>' is not a threshold gate"),
        ("g = x < 0", "2:7: '<' is not a threshold gate"),
        ("g = x => 0", "2:7: expected '+', '-' or '>='"),
        ("g = x >= 0 >= 1", "2:12: expected"),
        ("g = x >=", "2:9: expected a number or a name, but the line ends"),
        ("g = y >= 0", "2:5: 'y' is not defined"),
        ("g = x*x >= 0", "2:7: expected a number, since a sum is linear"),
        ("g = 1/x >= 0", "2:7: expected a number, since a sum is linear"),
        ("g = x/0 >= 0", "division by zero"),
        ("g = 1,5 x >= 0", "2:6: a comma in a number"),
        ("g = 1 000 x >= 0", "2:7: expected"),
        ("g = 1.2.3 x >= 0", "2:8: expected"),
        ("g = g >= 0", "2:5: reading 'g' (line 2) here closes a cycle"),
        ("g = h >= 0\nh = x + g >= 0", "3:9: reading 'g' (line 2) here closes a cycle"),
        ("g = x >= 0\ng = x >= 1", "3:1: 'g' is defined on line 2"),
        ("e1 = x >= 0\ng = 2e1 >= 0", "3:5: this may be a number with an exponent"),
        ("g = kwta 3 (x, x)", "k must be a whole number from 1 to the number of sums, 2"),
        ("g = kwta 1 ()", "the competing sums are missing"),
        ("g = kwta 1 (2 x, x)", "give each sum a line of its own"),
        ("g = kwta 1 (x, x)", "3:10: 'g' has 2 outputs; name one, from g.1 to g.2"),
        ("w = kwta 1 (x, x)\ng = w.3 >= 0", "'w' has 2 outputs"),
        ("g = softwta 2 linear (x, x, x)", "half the number of sums, 1"),
        ('g = softwta 1 "1-t" (x, x)', "net.tc:2:15: "),
        ("kwta = x >= 0", "2:1: a keyword cannot be a name"),
        ("My circuit", "2:1: expected 'inputs', 'outputs', 'NAME ='"),
    ],
)
def test_a_bad_line_is_refused_with_its_place(line, message):
    assert message in refusal(f"inputs x\n{line}\noutputs g\n")


def test_a_circuit_needs_outputs():
    assert "has no outputs" in refusal("inputs x\ng = x >= 0\n")


def test_utf16_is_refused_with_the_cure():
    Path("net.tc").write_text(CLEAN, encoding="utf-16")
    assert "save it as UTF-8" in wta("eval", "net.tc", "--at", "0,0", code=2).stderr


def test_only_a_circuit_with_a_cycle_is_drawn_with_feedback():
    text = "inputs x\ng = x + h >= 1\nh = {} >= 1\noutputs g\n"
    assert wta("convert", "-", "--to", "dot", stdin=text.format("g")).stdout.count("style=dashed") == 1
    assert "dashed" not in wta("convert", "-", "--to", "dot", stdin=text.format("x")).stdout
    assert "cycle" in wta("convert", "-", "--to", "smtlib", stdin=text.format("g"), code=2).stderr


def test_decimals_are_exact():
    text = "inputs a b c\ng = a + b - c >= 0\nh = c - a - b >= 0\noutputs g h\n"
    assert wta("eval", "-", "--at", "0.1,0.2,0.3", "--at", "-1e-30, 1, 1", stdin=text).stdout == "1 1\n0 1\n"


@pytest.mark.parametrize(
    "points",
    [
        "0,1\n4,1/2\n0,1\n",
        "0 1\n4 0.5\n0 1\n",
        "a,b\n0,1\n4,.5\n0,1\n",
        "X2;X1\n1;0\n0,5;4\n1;0\n",
        "p,q,y1\n0,1,1\n4,.5,-\n0,1,0\n",
        "name,x2,x1\nA,1,0\nB,.5,4\nC,1,0\n",
    ],
)
def test_each_row_of_points_gets_a_line(points):
    Path("net.tc").write_text(CLEAN)
    assert wta("eval", "net.tc", "--points", "-", stdin=points).stdout == "0 0 3\n0 0 11\n0 0 3\n"


def test_eval_gives_strings_in_json():
    assert wta_json("eval", "-", "--at", "-7/4,1", stdin=CLEAN) == {"outputs": [["1", "1", "-1/2"]]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--at", "1"], "1 coordinates"),
        (["--at", "1,,2"], "coordinate 2: '' is not a number"),
        (["--at", "1,1/0"], "divides by zero"),
        (["--at", "1,nan"], "'nan' is not a number"),
        ([], "give either --at"),
        (["--points", "absent.csv"], "absent.csv: cannot read"),
        (["--points", "typo.csv"], "typo.csv:1: column 2: '2x' is not a number"),
    ],
)
def test_bad_points_are_refused(arguments, message):
    Path("typo.csv").write_text("1,2x\n3,4\n")
    assert message in wta("eval", "-", *arguments, stdin=CLEAN, code=2).stderr
