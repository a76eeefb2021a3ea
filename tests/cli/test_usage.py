import re

from programs import wta


def test_version_is_printed():
    assert re.fullmatch(r"wta \d+\.\d+\.\d+\n", wta("--version").stdout)


def test_an_unknown_command_is_bad_usage():
    assert "'serach' is not a command" in wta("serach", code=2).stderr
