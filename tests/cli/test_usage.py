import re

from programs import wta


def test_version_is_printed():
    assert re.fullmatch(r"wta \d+\.\d+\.\d+\n", wta("--version").stdout)


def test_an_unknown_command_is_bad_usage():
    assert "'serach' is not a command" in wta("serach", code=2).stderr


def test_help_takes_a_command():
    assert wta("help", "eval").stdout == wta("eval", "--help").stdout


def test_an_unknown_input_set_is_answered_with_all_that_there_are():
    message = wta("witness", "--n", 3, "--inputs", "bits", code=2).stderr
    assert all(name in message for name in ("reals", "box", "boolean", "grid:M", "integers"))
