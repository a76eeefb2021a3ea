"""The pictures say what the replay found, and users' names stay text in them."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from programs import ROOT, wta

INSTANCES = ROOT / "instances" / "circuits"
SVG = "{http://www.w3.org/2000/svg}"
MIXED = """inputs z1 z2
s1 = 2 z1 + z2 + 3
s2 = z1 - 1e60
w = kwta 1 (s1, s2)
r = softwta 1 linear (s1, w.2)
g = 2 w.1 - 3 z1 >= 1
outputs r.1 g z2
"""


def dot_of(text):
    return wta("convert", "-", "--to", "dot", stdin=text).stdout


def node_labels(dot):
    return [label.split("\\n") for label in re.findall(r'^ +s\d+ \[label="(.*?)", ', dot, re.MULTILINE)]


def roles(text):
    return {lines[0].split(":")[0]: lines[1:] for lines in node_labels(dot_of(text)) if ":" in lines[0]}


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_a_small_matrix_names_every_gate_and_input():
    shown = texts(wta("coverage", INSTANCES / "paper.tc", "--svg", "-").stdout)
    assert {"x1", "x2", "x3", "g12", "g13", "g23", "b1", "b2", "b3"} <= set(shown)
    assert "3 of 3 pairs" in shown[0] and "does not show that the circuit is correct" in shown[1]


@pytest.mark.parametrize("n", [12, 40, 200])
def test_the_cell_of_a_missing_pair_is_red_and_in_its_place(n):
    circuit = wta("witness", "--n", n).stdout.replace("g5_11 = -x5 + x11", "g5_11 = 0")
    wta("coverage", "-", "--svg", "pairs.svg", stdin=circuit, code=1)
    picture = ElementTree.parse("pairs.svg").getroot()
    cells = [cell.attrib for cell in picture.find(f"{SVG}g").iter(f"{SVG}rect")]
    left, top, side = (int(cells[0][key]) for key in ("x", "y", "height"))
    assert side >= 5 and left + n * side < int(picture.get("width")) <= 1200
    assert sum(int(cell["width"]) for cell in cells) == side * n * (n + 1) // 2
    red = [(int(cell["x"]), int(cell["y"])) for cell in cells if cell["fill"] == "#c0232c"]
    assert red == [(left + 10 * side, top + 4 * side)]
    assert len(picture.findall(f"{SVG}circle")) == (n > 50)


def test_a_drawn_gate_shows_its_role():
    shown = roles((INSTANCES / "decoys.tc").read_text())
    assert (shown["g13"], shown["b2"], shown["sum"]) == (["pair x1, x3"], ["x2 wins"], ["surplus"])
    assert roles(wta("witness", "--n", 4, "--k", 2, "--inputs", "box").stdout)["b1"] == ["pair x1, x4", "x1 wins"]


@pytest.mark.parametrize("name", ["shared-gate", "xor"])
def test_no_roles_are_drawn_without_a_passed_replay(name):
    shown = roles((INSTANCES / f"{name}.tc").read_text())
    assert shown and not any(shown.values())


def test_sums_and_competitions_are_drawn():
    dot = dot_of(MIXED)
    labels = node_labels(dot)
    assert ["s2", "Σ, bias ≈-1.00e+60"] in labels and ["w", "1-WTA of 2"] in labels
    assert ["r", "soft WTA of 2, k = 1", "linear"] in labels
    assert dot.count(" -> ") == 12 and 'label="w.2 #2"' in dot and 'arrowhead=odot, label="-3"' in dot


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
@pytest.mark.parametrize("text, line", [(MIXED, "2 w.1"), ((INSTANCES / "box.tc").read_text(), "x4 wins")], ids="ab")
def test_graphviz_renders_the_graph_without_complaint(text, line):
    done = subprocess.run(["dot", "-Tsvg"], input=dot_of(text), capture_output=True, text=True, check=True)
    assert not done.stderr and line in texts(done.stdout)
