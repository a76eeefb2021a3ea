"""Input past a limit, very deep input, and output that cannot be written."""

import re
import resource
import subprocess
from pathlib import Path

import pytest
from programs import BUILD, ROOT, SANITIZED, wta, wta_json

MEGABYTE = 2**20


def capped(*arguments, memory=300 * MEGABYTE, file_size=resource.RLIM_INFINITY, stdout=subprocess.PIPE):
    """With little memory, stack and processor time. The sanitizers need more of all three."""

    def set_limits():
        caps = {resource.RLIMIT_AS: memory, resource.RLIMIT_STACK: MEGABYTE, resource.RLIMIT_CPU: 10}
        for kind, cap in {**({} if SANITIZED else caps), resource.RLIMIT_FSIZE: file_size}.items():
            resource.setrlimit(kind, (cap, cap))

    command = [BUILD / "wta", *map(str, arguments)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, preexec_fn=set_limits)


def gate(weight):
    return f"inputs x\ng = {weight} x >= 0\noutputs g\n"


PAST_A_LIMIT = {
    "exponent.tc": lambda: gate("1e999999999"),
    "tiny.tc": lambda: gate("1e-99999999999999999999999"),
    "factors.tc": lambda: gate("1e1000*" * 100_000),
    "digits.tc": lambda: gate("9" * 1_000_001),
    "inputs.tc": lambda: "inputs " + " ".join(f"x{i}" for i in range(100_001)),
    "exponent.th": lambda: "t\n.model m\n.input x\n.output g\n.threshold x g\n1e999999999 1\n",
    "exponent.csv": lambda: "x,y\n1e999999999,1\n",
    "rows.csv": lambda: "x,y\n" + "2,1\n" * 2_000_001,
    "hollow.csv": lambda: "x," * 50_000 + "y\n" + "1\n" * 50_000,
    "dashes.pla": lambda: f".i 60\n.o 1\n{'-' * 60} 1\n",
    "dashes-fr.pla": lambda: f".i 60\n.o 1\n.type fr\n{'-' * 60} 1\n",
    "rows-fr.pla": lambda: f".i 60\n.o 1\n.type fr\n{'-' * 25}{'1' * 35} 1\n",
    "cubes.pla": lambda: ".i 20\n.o 1\n" + f"{'-' * 20} 1\n" * 1000,
    "inputs.pla": lambda: ".i 99999999999999999999\n.o 1\n",
    "cells.pla": lambda: ".i 20\n.o 100000\n",
    "rows.truth": lambda: "0" * 2**21,
    "table.tc": lambda: "inputs " + " ".join(f"x{i}" for i in range(64)) + "\noutputs x1\n",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_little_time_and_memory(name):
    Path(name).write_text(PAST_A_LIMIT[name]())
    done = capped("convert", name, "--to", "csv")
    assert (done.returncode, done.stdout) == (2, "") and "limit" in done.stderr, done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["witness", "--n", 1_000_000], "limit"),
        (["eval", "net.tc", "--at", "1e999999999"], "limit"),
        (["eval", "huge.tc", "--at", 1], "limit"),
        (["eval", "/dev/zero", "--at", 1], "not UTF-8 text"),
        (["convert", "wide.tc", "--to", "smtlib"], "limit"),
    ],
)
def test_an_argument_past_a_limit_is_refused_in_little_time_and_memory(arguments, message):
    Path("net.tc").write_text(gate(1))
    outputs = " ".join(f"w.{i + 1}" for i in range(5000))
    Path("wide.tc").write_text(f"inputs x\nw = kwta 1 ({'x ' * 5000})\noutputs {outputs}\n")
    with open("huge.tc", "w") as sparse:
        sparse.truncate(2**30 + 1)
    done = capped(*arguments)
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_numbers_at_the_limits_are_read():
    assert wta("eval", "-", "--at", "-1e-1000", stdin=gate("9" * 1_000_000 + "e1000")).stdout == "0\n"


def test_a_chain_of_a_million_gates_written_backwards_needs_no_stack():
    links = "".join(f"g{i} = -g{i - 1} >= 0\n" for i in range(1_000_000, 0, -1))
    Path("chain.tc").write_text(f"outputs g1000000 g999999\n{links}inputs g0\n")
    assert capped("eval", "chain.tc", "--at", 1, memory=800 * MEGABYTE).stdout == "1 0\n"


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (["search"], {"lower": 0, "upper": None}),
        (["verify", "net.tc"], {"counterexample": None}),
        (["certify", "net.tc"], {"gates": None, "lower": None, "pairs": None, "counterexample": None}),
    ],
)
def test_reading_a_table_stops_when_the_time_is_up(command, keys):
    Path("net.tc").write_text(gate(1))
    Path("slow.pla").write_text(".i 20\n.o 1\n" + f"{'-' * 20} 1\n" * 900)
    assert wta_json(*command, "--table", "slow.pla", "--timeout", 0.01, code=3) == {"status": "unknown", **keys}


@pytest.mark.parametrize(
    "command",
    [
        ["verify", "long.tc"],
        ["certify", "long.th"],
        ["coverage", "long.tc"],
        ["equal", "net.tc", "long.tc"],
        ["equal", "net.tc", "net.tc", "--points", "long.csv"],
        ["compile", "long.tc", "--inputs", "boolean", "-o", "compiled.tc"],
    ],
    ids=str,
)
def test_reading_a_circuit_or_points_stops_when_the_time_is_up(command):
    """Each long file ends in a mistake, which a reader that went on would report."""
    many = range(200_000)
    Path("net.tc").write_text(gate(1))
    Path("long.tc").write_text("inputs x\n" + "".join(f"g{i} = x >= 0\n" for i in many) + "outputs z\n")
    Path("long.th").write_text(".input x\n" + "".join(f".threshold x g{i}\n1 1\n" for i in many) + "z\n")
    Path("long.csv").write_text("x\n" + "5\n" * 1_000_000 + "5z\n")
    assert wta_json(*command, "--timeout", 0.005, code=3)["status"] == "unknown"


WRITERS = [
    *(["convert", "net.tc", "--to", to] for to in ("tc", "th", "verilog", "smtlib", "dot", "csv")),
    ["witness", "--n", 12],
]


@pytest.fixture
def circuit():
    wta("witness", "--n", 12, "-o", "net.tc")


@pytest.mark.parametrize("arguments", [*WRITERS, ["eval", "net.tc", "--at", "0," * 11 + "1"]], ids=str)
def test_a_full_disk_or_a_closed_pipe_is_an_error(circuit, arguments):
    with open("/dev/full", "w") as full:
        done = capped(*arguments, stdout=full)
    assert done.returncode == 2 and "No space left" in done.stderr, done.stderr
    with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
        reader.wait()
        done = capped(*arguments, stdout=reader.stdin)
    assert done.returncode == 2 and "Broken pipe" in done.stderr, done.stderr


@pytest.mark.parametrize("arguments", WRITERS, ids=str)
def test_a_write_that_fails_halfway_leaves_the_old_file_and_no_other(circuit, arguments):
    Path("old").write_text("old")
    done = capped(*arguments, "-o", "old", file_size=1000)
    assert done.returncode == 2 and "old: cannot write: File too large" in done.stderr, done.stderr
    assert Path("old").read_text() == "old" and {path.name for path in Path().iterdir()} == {"old", "net.tc"}


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_log_behind_a_descriptor_is_not_replaced(name):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        assert capped("witness", "--n", 2, "-o", name, stdout=log).returncode == 0
    assert Path("log").read_text().startswith("earlier\ninputs x1 x2\n")


def test_the_docs_list_every_limit_with_its_value():
    headers = "".join(path.read_text() for path in (ROOT / "include" / "wta").glob("*.h"))
    listed = re.findall(r"\| ([^|]+) \| `(WTA_MAX_\w+)` \|", (ROOT / "docs" / "limits.md").read_text())
    values = {name: value.replace(",", "") for value, name in listed}
    assert set(values) == set(re.findall(r"#define (WTA_MAX_\w+)", headers))
    for name, value in re.findall(r"#define (WTA_MAX_\w+)[\s\\]+(\d+)\s", headers):
        assert values[name] == value, name


def test_the_docs_list_every_limit_of_the_checker_with_its_value():
    stated = re.findall(r"^  (MAX_\w+) = (\d+)(?: << (\d+))?,", (ROOT / "src/check/check.h").read_text(), re.MULTILINE)
    listed = re.findall(r"\| ([\d,]+) \| `(MAX_\w+)` \|", (ROOT / "docs" / "limits.md").read_text())
    values = {name: int(value) << int(shift or 0) for name, value, shift in stated}
    assert values and values == {name: int(value.replace(",", "")) for value, name in listed}
