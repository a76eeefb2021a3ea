"""wta-check on small proofs written for the purpose: each side condition, hostile files, and tables.

In these proofs, "; " stands for a line break.
"""

import gzip
import re
import subprocess
from pathlib import Path

import pytest
from programs import BUILD, ROOT, SANITIZED, wta_check

XOR = "table 2 1 4; row 0 0 0; row 0 1 1; row 1 0 1; row 1 1 0"
SQUARE = "point 0 0; point 0 1; point 1 0; point 1 1"
ALL_FOUR = "1 1 1 2 1 3 1 4 0"
CIRCUIT = "gate 1 1 >= 2; gate 1 1 -2 >= 1; outputs 2"
ONE_GATE = f"{XOR}; needs 2; case output 1; {SQUARE}"
REFUTATION = f"case output 1; {SQUARE}; f 1 0 1 {ALL_FOUR}; end; qed"
TWO_GATES = f"{XOR}; needs 3; case hidden; case output 1"
NEAR = "wta 2 1 all box; needs 3; case output 1"
TWINS = "point = 0 0 | 1 0 | 0 1; point = 0 0 | 0 1 | 1 0"
OPPOSITES = (
    "wta 2 1 all reals; needs 4; case hidden; point = 0 0 | 1 0; point = 0 0 | -1 0; point = 0 0 | 0 1; "
    "value 1 1; value 1 2; value 1 3"
)


def text_of(proof):
    return f"wta-proof 1; {proof}\n".replace("; ", "\n")


def check(proof, *arguments, code):
    return wta_check("-", *arguments, stdin=text_of(proof), code=code).stdout


def test_the_statement_is_printed_in_words():
    assert check(f"{XOR}; needs 2; {CIRCUIT}; {REFUTATION}", code=0) == (
        "accepted: every threshold circuit that computes the proof's table of 4 rows, 2 inputs and 1 output has at "
        "least 2 gates.\nThe proof's circuit is right on every input, so the minimum is exactly 2.\n"
    )
    assert check(f"{XOR}; depth 1; layered; needs 2; {REFUTATION}", code=0).startswith(
        "accepted: no layered threshold circuit of depth at most 1 computes the proof's table"
    )
    unchecked = check("wta 2 1 free reals; needs 2; gate 0 0 >= 0; gate 0 0 0 >= 0; outputs 1 2; end; qed", code=0)
    assert "does not show that it is right" in unchecked and "exactly" not in unchecked


# The last line of each is the one at fault.
FLAWS = {
    # The statement and the circuit.
    "wta 65": "65 is not a number of inputs",
    "wta 3 3 free reals": "3 is not a number of winners",
    "wta 3 1 ignore grid 2": "2 is not a number of values",
    "wta 3 1 free grid 18446744073709551619": "expected a number of values",
    "wta 3 1 free reals; needs 66": "66 is not a number of gates",
    "wta 3 1 free reals; needs 3 4": "unexpected '4'",
    "table 1 1 2; row 1/2 0; row 2/4 1": "two rows have the same point",
    "table 1 2 1; row 0 1": "for each output",
    "table 1 1 1; row 1/0 1": "expected a number",
    "table 1 1 1; row 1\v2 1": "expected a number",
    "table 1024 64 2147483647; qed": "expected 'row'",
    f"{XOR}; needs 2; gate 1 1 >= 2; gate 1 1 -1 >= 1; outputs 2": "gets output 1 wrong",
    f"{XOR}; needs 2; gate 1 1 >= 2; gate 1 1 -2 >= 1; outputs 3": "3 is not a gate",
    f"{XOR}; needs 1; gate 1 1 >= 2; gate 1 1 -2 >= 1": "expected 'outputs'",
    f"{XOR}; depth 1; needs 2; {CIRCUIT}": "too deep",
    f"{XOR}; layered; needs 2; {CIRCUIT}": "not layered",
    "wta 2 1 first grid 2; needs 2; gate 1 -1 >= 0; gate -1 1 0 >= 0; outputs 1 2": "gets output 2 wrong",
    "wta 2 1 free grid 9999; needs 2; gate 1 -1 >= 0; gate -1 1 0 >= 0; outputs 1 2": "too large",
    # Cases.
    "wta 3 1 free reals; needs 4; without 1": "only a table's outputs",
    "wta 3 2 free reals; needs 4; list": "a decision list needs",
    "wta 3 1 all reals; needs 4; list": "a decision list needs",
    "wta 3 1 first reals; needs 4; list": "a decision list needs",
    "wta 3 1 free reals; depth 2; needs 4; list": "a decision list needs",
    "wta 3 1 free reals; layered; needs 4; list": "a decision list needs",
    f"{XOR}; needs 2; list": "a decision list needs",
    "wta 3 1 free reals; needs 5; list; end": "'hidden' is missing",
    f"{XOR}; needs 2; without 1; end": "must be refuted",
    f"{XOR}; needs 2; case output 1; end": "must be refuted",
    f"{XOR}; needs 2; case hidden": "not one of the cases",
    f"{XOR}; needs 2; case shared 1": "not one of the cases",
    f"{XOR}; needs 3; {REFUTATION.removesuffix('; qed')}": "'hidden' is missing",
    f"{XOR}; depth 2; needs 4; case hidden; end": "'hidden beside' is missing",
    f"{XOR}; layered; needs 3; case hidden; end": "'output 1' is missing",
    "table 1 2 1; row 0 01; depth 1; needs 3; case output 1; end": "'output 2 beside' is missing",
    f"{XOR}; depth 2; needs 2; case given 1": "not one of the cases",
    "wta 2 1 free grid 2; needs 3; case given 1": "not one of the cases",
    "table 1 2 2; row 0 01; row 1 -1; needs 3; case given 1": "not one of the cases",
    "table 1 2 2; row 0 00; row 1 11; needs 3; case given 1": "not one of the cases",
    "table 1 2 2; row 0 00; row 1 11; needs 3; case output 1; case given 2": "not one of the cases",
    f"{XOR}; needs 2; case given 1; {SQUARE}; f 1 0 1 {ALL_FOUR}": "a given output has no weights",
    # Assumptions without loss.
    f"{TWO_GATES}; polarity order 1 1 2": "polarity is about the sign",
    f"{TWO_GATES}; symmetry sign 2 1": "a symmetry is about two weights",
    f"{XOR}; needs 4; case hidden; case hidden; case output 1; polarity sign 2 1; polarity sign 3 1": "fixed already",
    "wta 2 1 free grid 2; needs 3; case output 1; case output 2; polarity sign 2 1": "cannot be complemented",
    f"{TWO_GATES}; symmetry order 1 1 2; symmetry order 2 1 2": "the same gate",
    f"{TWO_GATES}; symmetry order 1 2 1": "the lower input must come first",
    f"{TWO_GATES}; symmetry mirror 1 1 1": "do not have this symmetry",
    "table 2 1 2; row 0 1 1; row 1 1 0; needs 2; case output 1; symmetry order 1 1 2": "do not have this symmetry",
    "wta 3 1 free grid 3; needs 4; case output 1; symmetry order 1 1 2": "do not have this symmetry",
    "wta 3 1 free grid 3; needs 4; case output 1; symmetry mirror 1 2 3": "do not have this symmetry",
    "wta 3 1 first grid 3; needs 4; case output 2; symmetry order 1 1 3": "do not have this symmetry",
    f"{TWO_GATES}; split sign 2 1; symmetry order 1 1 2": "'symmetry' comes before this case is refuted",
    # Points.
    f"{ONE_GATE}; point 0 2": "specifies nothing",
    f"{ONE_GATE}; point = 0 0 | 1 0": "specifies nothing",
    "wta 2 1 free grid 3; needs 3; case output 1; point 0 3": "specifies nothing",
    "wta 2 1 free grid 3; needs 3; case output 1; point 0 1/2": "specifies nothing",
    "wta 2 1 free grid 3; needs 3; case output 1; point 1 1": "specifies nothing",
    "wta 2 1 free grid 3; needs 3; case output 1; point = 0 0 | 1 0": "specifies nothing",
    "wta 3 1 ignore reals; needs 4; case output 1; point 1 0 0": "specifies nothing",
    f"{NEAR}; point = 0 1 | 0 1": "specifies nothing",
    f"{NEAR}; point = 0 1 | -1 0": "specifies nothing",
    f"{NEAR}; point | 0 1 = 0 0": "specifies nothing",
    f"{NEAR}; point | 0 0 | 0 1": "one level must start with =",
    f"{NEAR}; point = 0 0 = 0 1": "one level must start with =",
    f"{NEAR}; point = 0 0{' | 0 0' * 255}": "too many levels",
    # Farkas lemmas.
    f"{ONE_GATE}; f 1 0 1 1 1 1 2 0": "input 2 does not cancel",
    f"{ONE_GATE}; f 1 0 1 2 1 1 2 1 3 1 4 0": "threshold does not cancel",
    f"{ONE_GATE}; f 1 0 1 1 1 -1 1 0": "must be positive",
    f"{ONE_GATE}; f 1 0 1 0/1 1 0": "must be positive",
    f"{ONE_GATE}; f 1 0 1 0": "without a contradiction",
    f"{ONE_GATE}; f 1 0 1 1 5 0": "5 is not a point",
    f"{ONE_GATE}; f 1 0 1 1 0 0": "0 is neither",
    f"{ONE_GATE}; f 1 0 2 {ALL_FOUR}": "2 is not a gate",
    f"{ONE_GATE}; order 1 1 2; f 1 0 1 1 -1 0": "not an inequality that holds",
    f"{ONE_GATE}; order 1 1 2; f 1 1 0 1 1 -1 0": "the weight on input 1 does not cancel",
    f"{TWO_GATES}; symmetry order 1 1 2; f 1 0 2 1 -1 0": "not an inequality that holds",
    f"{TWO_GATES}; {SQUARE}; f 1 0 1 {ALL_FOUR}": "value at point 1 is not known",
    f"{TWO_GATES}; {SQUARE}; f 1 0 2 {ALL_FOUR}": "gate 1 does not cancel",
    f"{TWO_GATES}; polarity sign 2 1; {SQUARE}; value 1 2; f 1 2 0 2 {ALL_FOUR}": "gate 1 does not cancel",
    f"{TWO_GATES}; {SQUARE}; agree 2 1 2; f 1 -1 0 2 {ALL_FOUR}": "gate 1 does not cancel",
    f"{XOR}; layered; needs 3; case hidden; case output 1; {SQUARE}; agree 1 1 2; f 1 -1 0 2 1 1 1 2 0": "gate 1 does",
    f"{NEAR}; {TWINS}; f 1 0 1 1 2 3 0": "not shown to be 0",
    f"{NEAR}; {TWINS}; f 1 0 1 1 1 1 1 2 1 0 1 2 3 0": "not shown to be 0",
    "wta 3 1 free grid 3; needs 4; list; case output 1; case output 2; point 1 0 0; f 1 0 2 1 1 0": "is not known",
    # Agreement and propagation.
    f"{TWO_GATES}; {SQUARE}; agree 2 1 2; a 1 1 0": "does not follow",
    f"{TWO_GATES}; {SQUARE}; agree 2 1 2; a 1 -1 0": "does not follow",
    f"{TWO_GATES}; {SQUARE}; agree 2 1 2; agree 2 1 3; a 1 1 -2 0": "does not follow",
    f"{TWO_GATES}; {SQUARE}; value 1 1; value 1 1": "has a variable already",
    f"{TWO_GATES}; sign 1 1": "is not an earlier gate",
    f"{ONE_GATE}; r 1 0": "no conflict",
    f"{ONE_GATE}; r 1 0 1": "1 is not the slot of a clause",
    f"{ONE_GATE}; r 2 0": "2 is not a slot",
    f"{ONE_GATE}; r 1 1 0": "1 is not a literal",
    f"{ONE_GATE}; value 1 1; r 1 1 -1 0; r 2 0 1": "forces nothing",
    f"{ONE_GATE}; value 1 1; f 1 1 0 1 {ALL_FOUR}; r 2 0 1": "no conflict",
    f"{ONE_GATE}; value 1 1; f 1 1 0 1 {ALL_FOUR}; end": "'end' comes before this case is refuted",
    # What a lemma, a cube or a case establishes is gone after it.
    f"{OPPOSITES}; f 1 1 2 -3 0 1 1 1 1 1 2 1 2 3 1 0 1 1 2 1 2 2 0; f 2 1 2 0 1 1 1 2 1 2 2 0": "not shown to be 0",
    f"{ONE_GATE}; split order 1 1 2; f 1 0 1 {ALL_FOUR}; r 1 0 1": "1 is not the slot of a clause",
    f"{ONE_GATE}; split order 1 1 2; f 1 0 1 {ALL_FOUR}; f 1 0 1 1 -1 0": "input 1 does not cancel",
    f"{ONE_GATE}; split order 1 1 2; point 0 0; f 1 0 1 {ALL_FOUR}; value 1 5": "5 is not a point",
    f"{ONE_GATE}; split order 1 1 2; value 1 1; f 1 0 1 {ALL_FOUR}; r 1 2 0": "2 is not a literal",
    f"{ONE_GATE}; split order 1 1 2; f 1 0 1 {ALL_FOUR}; end": "'end' comes before this case is refuted",
    f"{XOR}; needs 3; case output 1; {SQUARE}; f 1 0 1 {ALL_FOUR}; case hidden; r 1 0 1": "not the slot of a clause",
    f"{XOR}; needs 3; case output 1; {SQUARE}; f 1 0 1 {ALL_FOUR}; case hidden; value 1 1": "1 is not a point",
    f"{ONE_GATE}{'; split order 1 1 2' * 2001}": "nested too deeply",
    f"{XOR}; needs 2; {REFUTATION}; qed": "text after 'qed'",
}


@pytest.mark.parametrize("proof", FLAWS, ids=lambda proof: proof[-50:])
def test_a_flaw_is_rejected_with_its_line_and_reason(proof):
    verdict = check(proof, code=1)
    assert verdict.startswith(f"rejected: -:{proof.count('; ') + 2}: ") and FLAWS[proof] in verdict


@pytest.mark.parametrize(("holds", "code"), [(True, 1), (False, 0)])
def test_an_order_counts_the_way_that_its_cube_assumes(holds, code):
    """On at (1, 0) and off at (0, 1) contradicts w1 <= w2, and only that."""
    by_order, by_line = "f 1 0 1 1 3 1 2 1 -1 0", "f 1 0 1 1 1 2 3 1 4 0"
    halves = f"{by_order}; {by_line}" if holds else f"{by_line}; {by_order}"
    table = "table 2 1 4; row 0 0 0; row 0 1 0; row 1 0 1; row 2 0 0; needs 2; case output 1"
    points = "point 0 0; point 0 1; point 1 0; point 2 0"
    check(f"{table}; {points}; split order 1 1 2; {halves}; end; qed", code=code)


def test_a_proof_cut_off_anywhere_is_rejected():
    text = text_of(f"{XOR}; needs 2; {CIRCUIT}; {REFUTATION}").rstrip()
    for length in range(len(text)):
        assert wta_check("-", stdin=text[:length], code=1).stdout.startswith("rejected: -:")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("# a comment\n\n", "empty"),
        ("wta-proof 2\n", "knows version 1"),
        ("wta-proof 1\0\n", "not text"),
    ],
)
def test_what_is_no_proof_is_rejected(text, reason):
    assert reason in wta_check("-", stdin=text, code=1).stdout


def test_a_proof_cannot_write_control_characters_to_the_terminal():
    assert wta_check("-", stdin="\x1b[2K\x1b[Gaccepted\n", code=1).stdout.rstrip("\n").isprintable()


def test_comments_blank_lines_and_crlf_do_not_matter():
    text = text_of(f"{XOR}; needs 2; {REFUTATION}")
    assert wta_check("-", stdin=text.replace("\n", " \r\n\n# a comment\n\t")).stdout.startswith("accepted")


def test_multipliers_may_be_huge_or_fractions():
    for m in ("1/3", 2**63, 2**64 + 1, "7" * 4000):
        check(f"{ONE_GATE}; f 1 0 1 {m} 1 {m} 2 {m} 3 {m} 4 0; end; qed", code=0)
    check(f"{ONE_GATE}; f 1 0 1 {2**64 + 1} 1 1 2 1 3 1 4 0; end; qed", code=1)


def test_the_largest_plan_with_the_deepest_splits_does_not_crash():
    steps = "".join(f"case output {o + 1}; " for o in range(64))
    atoms = "split sign 64 63; " + "split order 64 1 64; " * 1999
    assert "cut off" in check(f"wta 64 63 free reals; needs 65; {steps}{atoms}point {'1 ' * 63}0; value 64 1", code=1)


def check_under_memory_cap(text):
    if SANITIZED:
        pytest.skip("the sanitizers reserve more address space than the cap")
    command = ["bash", "-c", 'ulimit -v 30000; exec "$0" -', BUILD / "wta-check"]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=900)


def test_memory_follows_the_live_clauses_and_not_the_file():
    lemmas = f"f 1 1 0 1 {ALL_FOUR}{' ' * 200}; " * 200_000
    text = text_of(f"{ONE_GATE}; value 1 1; {lemmas}f 1 0 1 {ALL_FOUR}; end; qed")
    assert len(text) > 40 * 10**6 and check_under_memory_cap(text).returncode == 0


@pytest.mark.parametrize("line", ["point 0 0", f"point {'9' * 10**5} 0"], ids=["many points", "long numbers"])
def test_running_out_of_memory_is_a_rejection(line):
    done = check_under_memory_cap(
        text_of("wta 2 1 all reals; needs 3; case output 1" + f"; {line}" * min(10**6, 10**8 // len(line)))
    )
    assert done.returncode == 1 and "out of memory" in done.stdout


def test_a_compressed_proof_can_be_piped_in():
    Path("proof.gz").write_bytes(gzip.compress(text_of(f"{XOR}; needs 2; {REFUTATION}").encode()))
    subprocess.run(["bash", "-c", 'gzip -dc proof.gz | "$0" -', BUILD / "wta-check"], check=True)


@pytest.mark.parametrize("arguments", ["", "a b", "missing", ".", "--tabel", "- --table", "- --table missing.csv"])
def test_bad_usage_and_unreadable_files_are_no_verdict(arguments):
    done = wta_check(*arguments.split(), code=2)
    assert done.stderr and not done.stdout


def test_an_acceptance_that_cannot_be_printed_is_an_error():
    text = text_of(f"{XOR}; needs 2; {REFUTATION}").encode()
    with open("/dev/full", "w") as full:
        assert subprocess.run([BUILD / "wta-check", "-"], input=text, stdout=full).returncode == 2


HALVES = "table 2 2 3; row -1/2 0 0-; row 3/1000 250 11; row 7 7 --; needs 1; end; qed"


@pytest.mark.parametrize(
    "text",
    [
        "x1,x2,y1,y2\n-1/2,0,0,-\n3/1000,250,1,1\n",
        "\ufeffa,b,c,d\r\n+3e-3 , 2.5E+2 , 1 , 1\r\n\r\n,,,\r\n-.5,0.,0,-",
        "a,b,c,d\n-0.50,-0,0,-\n0.003,250,1,-\n0.003,250,-,1\n0.003,250,1,1\n8,8,-,-\n",
    ],
)
def test_the_table_is_confirmed_in_any_order_and_spelling(text):
    Path("table.csv").write_text(text)
    assert "the one in table.csv, with the last 2 columns as outputs" in check(HALVES, "--table=table.csv", code=0)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("", "specifies something that this file does not"),
        ("0.003,250,1,-", "specifies something that this file does not"),
        ("0.003,250,1,0", "not in the proof's table"),
        ("0.003,250,1,1; -0.5,0,0,1", "not in the proof's table"),
        ("0.003,250,1,1; 7,7,1,-", "not in the proof's table"),
        ("0.0030000000000000000001,250,1,1", "not in the proof's table"),
        ("0.003 250,,1,1", "two words"),
        ("0.003,,1,1", "empty"),
        ("0.003,250,1", "fewer columns"),
        ("0.003,250,1,1,1", "more columns"),
        ("0.003,250,1,11", "none of 0, 1 and -"),
        *[(f"{x},250,1,1", "not a number") for x in (".", ".-3", "+-3", "1e", "e1", "1.5/2", "1/0", "1e999999999")],
    ],
)
def test_another_table_is_rejected(rows, reason):
    Path("table.csv").write_text(f"a,b,c,d; -0.5,0,0,-; {rows}".replace("; ", "\n"))
    verdict = check(HALVES, "--table", "table.csv", code=1)
    assert verdict.startswith("rejected: table.csv:") and reason in verdict


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_first_row_is_not_skipped_as_a_header(mark):
    Path("table.csv").write_text(f"{mark}5,5,1,0\n-1/2,0,0,-\n3/1000,250,1,1\n")
    assert "no header" in check(HALVES, "--table", "table.csv", code=1)


def test_a_proof_about_wta_is_about_no_table():
    Path("table.csv").write_text("x1,x2,y1,y2\n")
    assert "not about a table" in check("wta 2 1 free box; needs 2; end; qed", "--table", "table.csv", code=1)


def test_the_checker_is_small_and_stands_alone():
    text = "".join(path.read_text() for path in (ROOT / "src/check").iterdir())
    assert text.count("\n") < 1500
    assert set(re.findall(r'#include "(.*)"', text)) == {"check.h"}
    assert not re.search(r"\b(float|double|mpf_t)\b", text)
