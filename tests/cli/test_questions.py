"""The questions of instances/questions.csv have the answers listed, and proofs/ holds the proofs that it should."""

import csv
import os
import re
from pathlib import Path

import pytest
from programs import ROOT, wta_check, wta_json

QUESTIONS = {row["name"]: row for row in csv.DictReader((ROOT / "instances/questions.csv").read_text().splitlines())}
KEPT = [name for name, question in QUESTIONS.items() if question["tier"] == "kept"]


def options_of(question):
    return [ROOT / word if word.startswith("instances/") else word for word in question["options"].split()]


def assert_proves(proof, question):
    """Both the bound and the problem must be the question's."""
    words = options_of(question)
    given = {"--k": 1, "--ties": "free", "--inputs": "reals", **dict(zip(words, words[1:], strict=False))}
    statement = wta_check(proof, *["--table", given.get("--table")] * ("--table" in given)).stdout
    size = question["answer"].split()[-1]
    assert ("accepted: no " if size == "none" else f"has at least {size} gate") in statement
    assert ("layered" in statement) == ("--layered" in words)
    assert re.findall(r"depth at most (\d+)", statement) == [given.get("--depth")] * ("--depth" in given)
    if "--n" in given:
        kind, _, values = given["--inputs"].partition(":")
        inputs = f"{{0,...,{int(values) - 1}}}" if values else {"reals": "the reals", "box": "[0,1]"}[kind]
        assert (
            f"{given['--k']}-winner-take-all on {given['--n']} inputs from {inputs} (ties {given['--ties']})"
            in statement
        )


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_search_gives_the_answer_listed(name):
    question = QUESTIONS[name]
    assert question["tier"] in ("kept", "quick", "slow")
    if question["tier"] == "slow" and not os.environ.get("WTA_SLOW"):
        pytest.skip("a slow question; set WTA_SLOW=1")
    result = wta_json("search", *options_of(question), "--proof", "proof", code=(0, 1))
    refuted = f"at least {result['lower']}" if "--gates" in question["options"] else "none"
    answers = {"optimal": f"minimum {result['upper']}", "found": f"at most {result['upper']}", "impossible": refuted}
    assert answers[result["status"]] == question["answer"]
    if result["status"] != "found":
        assert_proves("proof", question)


def test_the_list_agrees_with_theorem_1_and_with_what_z3_found():
    """scripts/prove rewrites the answers, so these are kept apart from it."""
    known = {"wta5-grid4": 6, "parity7": 3, "parity8": 4}
    known |= {f"wta3-grid{m}": size for m, size in enumerate([3, 3, 3, 4, 4, 4, 4], 2)}
    known |= {f"wta4-grid{m}": size for m, size in enumerate([4, 4, 5, 6, 6, 6, 7], 2)}
    for k in ("", "-k2"):
        known |= {f"wta3-reals{k}": 6, f"wta4-reals{k}": 10, f"wta3-box{k}": 4, f"wta4-box{k}": 7}
    assert {name: QUESTIONS[name]["answer"] for name in known} == {n: f"minimum {size}" for n, size in known.items()}


@pytest.mark.parametrize("name", KEPT)
def test_the_kept_proof_is_small_and_proves_its_answer(name):
    proof = ROOT / "proofs" / f"{name}.proof"
    assert proof.stat().st_size < 10**6
    assert_proves(proof, QUESTIONS[name])


def test_each_kept_proof_belongs_to_a_question():
    assert {path.stem for path in (ROOT / "proofs").glob("*.proof")} == set(KEPT)


@pytest.mark.parametrize("name", ["wta4-box", "wta4-grid5", "wta6-grid4-gates7", "count5"])
def test_one_thread_writes_the_same_proof_each_time(name):
    for proof in ("one", "two"):
        wta_json("search", *options_of(QUESTIONS[name]), "--jobs", 1, "--proof", proof, code=(0, 1))
    assert Path("one").read_text() == Path("two").read_text()
