"""Each file in instances/circuits/ says what it shows, and then, as `# STATUS: COMMAND`, what it must get."""

import re
from fractions import Fraction

import pytest
from programs import ROOT, wta, wta_json

DIRECTORY = ROOT / "instances" / "circuits"
EXIT_CODES = {"optimal": 0, "passed": 0, "correct": 1, "wrong": 1, "failed": 1}


@pytest.mark.parametrize("path", sorted(DIRECTORY.glob("*.tc")), ids=lambda path: path.stem)
def test_the_circuit_gets_the_verdicts_that_it_states(path, monkeypatch):
    monkeypatch.chdir(DIRECTORY)
    about, statements = path.read_text().split("\n#\n")
    verdicts = re.findall(r"^# (.*)$", statements, re.MULTILINE)
    assert about.startswith("# ") and verdicts
    for verdict in verdicts:
        status, command = verdict.split(": ")
        result = wta_json(*command.split(), path, code=EXIT_CODES[status])
        assert result["status"] == status, verdict
        if status in ("wrong", "failed") and not (result.get("too_deep") or result.get("not_layered")):
            point = result["counterexample"]
            assert wta("eval", path, "--at", ",".join(point)).stdout.split() == result["got"] != result["wanted"]
            assert status == "wrong" or len(set(map(Fraction, point))) == len(point)
