"""Tempting reductions that give false lower bounds.

Each test holds a whole proof of a false statement whose one flaw is the shortcut. The search must get the true answer,
and wta-check must reject the proof at that flaw. Where the same steps are sound, it accepts them.
"""

from oracle import boolean_table, fits, grid
from programs import wta, wta_check, wta_json


def verdict(proof, code):
    return wta_check("-", stdin="wta-proof 1\n" + proof.replace("; ", "\n"), code=code).stdout


def minimum(*arguments):
    result = wta_json("search", *arguments)
    assert result["status"] == "optimal"
    return result["upper"]


def test_margins_are_unsound_on_a_mix_of_points():
    """With margins, b1 is above 0 at the origin, and so cannot be below 0 next to it. Yet it is [x1 >= x2]."""
    proof = "wta 2 1 all box; needs 3; case output 1; point 0 0; point = 0 0 | 0 1; f 1 0 1 1 1 1 1 2 1 0; end; qed"
    assert "-:7: the lemma ends without a contradiction, which needs a strict row" in verdict(proof, 1)
    assert minimum("--n", 2, "--ties", "all", "--inputs", "box") == 2
    assert minimum("--n", 3, "--inputs", "box") == 4
    assert minimum("--n", 3) == 6


def test_a_hidden_gate_cannot_be_complemented_on_the_reals():
    """If b2's weight on the hidden gate is at least 0, that gate is [x2 > x1], which no gate is."""
    points = "point 0 0; point = 0 0 | 0 1"
    proof = (
        "wta 2 1 first reals; layered; needs 4; "
        f"case output 1; case output 2 beside; {points}; f 1 0 2 1 1 1 1 2 1 0; end; "
        "case hidden; case output 1; case output 2 beside; "
        f"polarity sign 3 1; {points}; value 1 1; value 1 2; "
        "f 1 -2 0 3 1 1 1 1 2 1 0; f 2 3 0 3 1 1 1 1 2 1 0; f 3 2 -3 0 1 1 1 1 1 2 1 0; r 4 0 1 2 3; "
        "end; end; end; qed"
    )
    assert "-:14: a gate can be complemented on a finite input set only" in verdict(proof, 1)
    assert "-:23: 'end' comes before this case is refuted" in verdict(proof.replace("polarity", "split"), 1)
    assert wta_json("search", "--n", 2, "--ties", "first", "--layered", "--gates", 3)["status"] == "found"
    assert minimum("--n", 3, "--ties", "first") == 6


def test_outputs_are_not_interchangeable_when_the_first_index_wins():
    def in_order(ties):
        points = "point 1 1 1; point 1 2 0; point 1 0 2"
        return f"wta 3 1 {ties} grid 3; needs 4; case output 1; {points}; f 1 0 1 2 1 1 2 1 3 0; end; qed"

    assert "the case 'output 2' is missing" in verdict(in_order("first"), 1)
    assert minimum(*grid(3, 3, ties="first").arguments()) == 3
    assert "at least 4 gates" in verdict(in_order("all"), 0)
    assert fits(grid(3, 3, ties="all"), 3) is False


def test_equal_outputs_may_share_a_gate():
    assert "the case 'output 1' is missing" in verdict("table 1 2 2; row 0 00; row 1 11; needs 2; end; qed", 1)
    assert "at least 2 gates" in verdict("table 1 2 2; row 0 01; row 1 11; needs 2; end; qed", 0)
    assert minimum(*boolean_table(1, lambda x: f"{x[0]}{x[0]}").arguments()) == 1


def test_outputs_must_not_be_merged_greedily():
    """Output 1 can share a gate with 2 or with 3. With 2 the gate would be XNOR."""
    labels = {(0, 0): "1-1", (0, 1): "0--", (1, 0): "-0-", (1, 1): "-10"}
    rows = "; ".join(f"row {a} {b} {label}" for (a, b), label in labels.items())
    points = "; ".join(f"point {a} {b}" for a, b in labels)
    proof = (
        f"table 2 3 4; {rows}; depth 1; needs 3; "
        f"case output 1; case shared 2; {points}; f 1 0 1 1 1 1 2 1 3 1 4 0; end; end; qed"
    )
    assert "the case 'shared 3' is missing" in verdict(proof, 1)
    arguments = boolean_table(2, labels.get, depth=1).arguments()
    wta("search", *arguments, "-o", "found.tc")
    assert minimum(*arguments) == 2
