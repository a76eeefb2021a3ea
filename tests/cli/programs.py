"""Runs the built programs, as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WTA_BUILD", ROOT / "build"))
SANITIZED = BUILD.name == "sanitize"


def run(program, arguments, code, stdin):
    """`code` is the exit code wanted, a tuple of those allowed, or None for any that is no crash or fault."""
    command = [str(BUILD / program), *map(str, arguments)]
    done = subprocess.run(command, input=stdin or "", capture_output=True, text=True, errors="replace", timeout=900)
    allowed = (0, 1, 2, 3) if code is None else code if isinstance(code, tuple) else (code,)
    assert done.returncode in allowed, f"{' '.join(command)}: exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def wta(*arguments, code=0, stdin=None):
    return run("wta", arguments, code, stdin)


def wta_json(*arguments, code=0, stdin=None):
    return json.loads(wta(*arguments, "--json", code=code, stdin=stdin).stdout)


def wta_check(*arguments, code=0, stdin=None):
    return run("wta-check", arguments, code, stdin)


def public_file(name):
    """A public sample file such as 'pla/rd53.pla'. They are kept outside the project; see docs/testing.md."""
    path = Path(os.environ.get("WTA_SAMPLES", ROOT.parent / "shared" / "formats")) / name
    if not path.exists():
        pytest.skip(f"the public sample {name} is not here; set WTA_SAMPLES")
    return path
