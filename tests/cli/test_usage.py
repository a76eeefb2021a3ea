import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import ROOT, wta


def test_version_is_printed():
    assert re.fullmatch(r"wta \d+\.\d+\.\d+\n", wta("--version").stdout)


def test_an_unknown_command_is_bad_usage():
    assert "'serach' is not a command" in wta("serach", code=2).stderr


def test_help_takes_a_command():
    assert wta("help", "eval").stdout == wta("eval", "--help").stdout


def test_an_unknown_input_set_is_answered_with_all_that_there_are():
    message = wta("witness", "--n", 3, "--inputs", "bits", code=2).stderr
    assert all(name in message for name in ("reals", "box", "boolean", "grid:M", "integers"))


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["search"], "or --table FILE"),
        (["search", "t.csv"], "put --table before it"),
        (["convert", "--hex", "6", "-o", "t.pla"], "'t.pla' is of no format that wta writes"),
    ],
)
def test_a_likely_slip_is_answered_with_its_cure(arguments, cure):
    assert cure in wta(*arguments, code=2).stderr


def test_a_circuit_never_replaces_its_table():
    Path("t.csv").write_text("x,y\n0,1\n")
    assert "would replace the table" in wta("search", "--table", "t.csv", "-o", "./t.csv", code=2).stderr
    assert Path("t.csv").read_text() == "x,y\n0,1\n"


def test_the_run_script_finds_its_checkout_and_builds_once_at_a_time():
    """In a checkout of the scripts alone, with stand-ins for the tools. Two builds at once would fail."""
    shutil.copytree(ROOT / "scripts", "a checkout/scripts")
    shutil.copy(ROOT / "environment.yml", "a checkout")
    stand_ins = {
        "tools/micromamba": 'mkdir "$6" && sleep 0.1',
        "tools/cmake": f'mkdir "{Path.cwd()}/busy" && sleep 0.1 && rmdir "{Path.cwd()}/busy"',
        "a checkout/build/wta": 'echo "$@"',
    }
    for name, body in stand_ins.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"#!/bin/sh\n{body}\n")
        Path(name).chmod(0o755)
    Path("link").symlink_to("a checkout/scripts/run")
    environment = {**os.environ, "PATH": f"{Path.cwd()}/tools:{os.environ['PATH']}", "CDPATH": "."}
    runs = [
        subprocess.Popen([script, "hello"], env=environment, stdout=subprocess.PIPE, text=True)
        for script in ("./link", "a checkout/scripts/run", "a checkout/scripts/run")
    ]
    assert [(run.communicate()[0], run.returncode) for run in runs] == [("hello\n", 0)] * 3
