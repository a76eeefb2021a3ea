import itertools
import random
from pathlib import Path

import pytest
from programs import public_file, wta, wta_json

XOR = "inputs z1 z2\nany = z1 + z2 >= 1\nboth = z1 + z2 >= 2\ny = any - both >= 1\noutputs y\n"


def values(circuit, points):
    points = list(points)
    Path("points.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in points))
    lines = wta("eval", circuit, "--points", "points.csv").stdout.splitlines()
    assert len(lines) == len(points)
    return lines


def cube(inputs, size=2):
    return itertools.product(range(size), repeat=inputs)


def compiled(text, *options):
    Path("source.tc").write_text(text)
    return wta_json("compile", "source.tc", *options, "-o", "result.tc")


def votes(weights, threshold):
    """Each input passes through a hidden gate of its own."""
    inputs = " ".join(f"x{i}" for i in range(len(weights)))
    hidden = "".join(f"g{i} = x{i} >= 1\n" for i in range(len(weights)))
    terms = " + ".join(f"{weight} g{i}" for i, weight in enumerate(weights))
    return f"inputs {inputs}\n{hidden}y = {terms} >= {threshold}\noutputs y\n"


@pytest.mark.parametrize("method", ["auto", "pairs", "collapse", "clauses", "layers"])
def test_xor_compiles_to_xor_and_not_to_or(method):
    report = compiled(XOR, "--inputs", "boolean", "--method", method)
    assert values("result.tc", cube(2)) == ["0", "1", "1", "0"]
    assert report["checked"] and report["exceptions"] == []


def test_the_report_gives_the_sums_k_and_the_largest_weight():
    report = compiled(XOR, "--inputs", "boolean")
    assert (report["wta_gates"], report["sums"], report["k"], report["largest_weight"]) == (1, 3, [1], "3")


def test_on_the_reals_it_differs_on_the_listed_hyperplane_and_is_checked_off_it():
    report = compiled(XOR, "--inputs", "reals")
    assert report["exceptions"] == [{"gate": "both", "equation": "z1 + z2 = 2"}] and report["checked"]
    assert values("result.tc", [(1, "0.999"), (1, 1), (1, "1.001")]) == ["1", "1", "0"]


def test_a_hyperplane_spells_names_as_the_written_circuit_does():
    Path("net.th").write_text("net\n.model net\n.input 1 2\n.output 4\n.threshold 3 4\n-1 0\n.threshold 1 2 3\n2 1 3\n")
    report = wta_json("compile", "net.th", "--inputs", "reals")
    assert report["circuit"].startswith("inputs _1 _2\n")
    assert report["exceptions"] == [{"gate": "3", "equation": "2 _1 + _2 = 3"}]


def test_on_given_points_a_threshold_moves_into_its_gap():
    points = [(1, "0.999"), (1, 1), ("1/3", "2/3"), ("1/3", "1/3")]
    Path("given.csv").write_text("z1,z2\n" + "".join(f"{a},{b}\n" for a, b in points))
    assert compiled(XOR, "--points", "given.csv")["checked"]
    assert values("result.tc", points) == ["1", "0", "1", "0"]


def test_the_input_set_is_never_guessed():
    assert "--inputs boolean" in wta("compile", "-", stdin=XOR, code=2).stderr


def test_stdout_holds_only_the_circuit_or_only_the_json():
    done = wta("compile", "-", "--inputs", "boolean", stdin=XOR)
    assert done.stdout.startswith("inputs") and "3 sums" in done.stderr
    assert wta_json("compile", "-", "--inputs", "boolean", stdin=XOR)["circuit"] == done.stdout


def test_a_skipped_check_is_reported():
    assert not compiled(XOR, "--inputs", "boolean", "--check", 0)["checked"]


def test_output_weights_are_shrunk_first():
    assert compiled(votes([10**30 + 7, 10**30 - 1, 10**30 + 3], 15 * 10**29), "--inputs", "boolean")["sums"] == 4
    assert values("result.tc", cube(3)) == [str(int(sum(point) >= 2)) for point in cube(3)]


def test_too_many_sums_are_refused_with_their_number_and_the_cure_works():
    chain = votes([2**i for i in range(100)], (4**50 - 1) // 3)
    Path("result.tc").write_text("kept")
    refusal = wta("compile", "-", "--inputs", "boolean", "-o", "result.tc", stdin=chain, code=2).stderr
    assert any(word.isdigit() and int(word) > 10**20 for word in refusal.split()) and "'layers'" in refusal
    assert Path("result.tc").read_text() == "kept"
    assert compiled(chain, "--method", "layers")["sums"] == 202


def test_a_table_too_large_to_list_is_refused_with_its_size():
    options = ("--inputs", "boolean", "--method", "clauses")
    assert "2^60 rows" in wta("compile", "-", *options, stdin=votes([1] * 60, 30), code=2).stderr


@pytest.mark.parametrize("inputs", ["grid:5", "grid:1000000000000", "integers", "reals"])
def test_inputs_wired_to_the_output_gate_still_give_one_gate(inputs):
    report = compiled("inputs a b\ng = a - b >= 0\ny = a + b + 3 g >= 5\noutputs y\n", "--inputs", inputs)
    assert report["wta_gates"] == 1 and report["checked"] and report["exceptions"] == []
    assert values("result.tc", cube(2, 5)) == [str(int(a + b + 3 * (a >= b) >= 5)) for a, b in cube(2, 5)]


def test_auto_turns_to_layers_when_such_wires_would_take_too_many_sums():
    chain = votes([2**i for i in range(100)], (4**50 - 1) // 3).replace("y = ", "y = x0 + ")
    assert compiled(chain, "--inputs", "integers", "--check", 0)["method"] == "layers"


@pytest.mark.parametrize("method", ["pairs", "collapse", "clauses", "layers", "threshold"])
@pytest.mark.parametrize("inputs", ["", "a"])
def test_constant_and_repeated_outputs_keep_their_places(method, inputs):
    text = f"inputs {inputs}\non = 0 >= 0\noff = on >= 2\noutputs off on off\n"
    compiled(text, "--inputs", "boolean", "--method", method)
    assert wta("eval", "result.tc", "--at", "1" if inputs else "").stdout == "0 1 0\n"


@pytest.mark.parametrize("method", ["pairs", "layers", "threshold"])
def test_a_kwta_gate_on_sums_that_no_output_depends_on_is_dropped(method):
    unused = XOR.replace("outputs", "s = z1 + 1\nidle = kwta 2 (z1, s, z2, z1)\noutputs")
    options = ["--inputs", "boolean", "--method", method]
    assert compiled(unused, *options) == compiled(XOR, *options)


def test_new_names_avoid_those_of_the_inputs():
    compiled(XOR.replace("z1", "s1").replace("z2", "w1"), "--inputs", "boolean")
    assert Path("result.tc").read_text().startswith("inputs s1 w1\n")
    assert values("result.tc", cube(2)) == ["0", "1", "1", "0"]


def test_the_way_back_from_a_whole_gate_takes_n_squared_gates_and_keeps_ties():
    report = compiled("inputs a b c d\nw = kwta 2 (a, b, c, d)\noutputs w.1 w.2 w.3 w.4\n", "--method", "threshold")
    assert report["gates"] == 16 and report["checked"]
    wta("verify", "result.tc", "--k", 2, "--ties", "all")


@pytest.mark.parametrize(("fourth", "gates"), [("-b", 1), ("1 - b", 4), ("-2 b", 4)])
def test_the_way_back_takes_one_gate_an_output_only_if_the_sums_are_mirrored(fourth, gates):
    text = f"inputs a b\nc = -a\nd = {fourth}\nw = kwta 2 (a, c, b, d)\noutputs w.1\n"
    report = compiled(text, "--method", "threshold")
    assert report["gates"] == gates and report["checked"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("inputs a\ns = 2 a\noutputs s\n", "output 's' is a sum"),
        ("inputs a\noutputs a\n", "output 'a' is an input"),
        ("inputs a b\nr = softwta 1 linear (a, b)\noutputs r.1\n", "soft-WTA"),
    ],
)
def test_what_is_not_binary_is_refused(text, cause):
    assert cause in wta("compile", "-", "--inputs", "boolean", stdin=text, code=2).stderr


def test_a_table_compiles_to_one_plain_wta_gate():
    chance = random.Random(1)
    labels = [str(chance.randint(0, 1)) for _ in cube(6)]
    rows = "".join(f"{','.join(map(str, point))},{label}\n" for point, label in zip(cube(6), labels, strict=True))
    Path("table.csv").write_text("a,b,c,d,e,f,y\n" + rows)
    report = wta_json("compile", "--table", "table.csv", "-o", "result.tc")
    assert report["k"] == [1] and report["checked"]
    assert values("result.tc", cube(6)) == labels


def test_a_table_that_is_not_boolean_is_refused_with_the_cure():
    Path("table.csv").write_text("a,b,y\n0,2,1\n1,0,0\n")
    assert "input 'b' is not always 0 or 1" in wta("compile", "--table", "table.csv", code=2).stderr


@pytest.mark.parametrize("method", ["auto", "pairs", "collapse"])
@pytest.mark.parametrize("inputs", ["box", "grid:4"])
def test_a_witness_with_inputs_wired_to_deep_gates_compiles(method, inputs):
    wta("witness", "--n", 4, "--inputs", "box", "-o", "source.tc")
    assert wta_json("compile", "source.tc", "--inputs", inputs, "--method", method, "-o", "result.tc")["checked"]
    if inputs != "box":
        assert values("result.tc", cube(4, 4)) == values("source.tc", cube(4, 4))


@pytest.mark.parametrize("name", ["binarized_dnn_16_3_16.th", "binarized_dnn_16_5_1000000.th"])
def test_a_public_network_agrees_on_all_65536_inputs(name):
    network = public_file(f"th/{name}")
    assert wta_json("compile", network, "--inputs", "boolean", "--check", 600, "-o", "result.tc")["checked"]
    assert values("result.tc", cube(16)) == values(network, cube(16))
