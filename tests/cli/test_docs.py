"""Runs the examples in README.md and docs/.

An example is a fenced `console` block. A line that starts with `$ ` is a shell command, continued by a trailing
backslash or a here-document, and the lines up to the next command are what it prints, stdout and stderr together. In
them `...` stands for any text within a line or, on a line of its own, for any number of lines. A command that exits
with a code other than 0 must show it with a following `$ echo $?`, unless the code is 1 or 3, which are answers.

A page's examples share a scratch directory, with the built programs on the PATH and copies of instances/ and proofs/.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from programs import BUILD, ROOT


@dataclass
class Example:
    line: int
    command: str
    expected: list[str] = field(default_factory=list)


def continues(command):
    document = re.search(r"(?<!<)<<\s*['\"]?(\w+)", command)
    return command.endswith("\\") or (document is not None and command.split("\n")[-1] != document[1])


def examples_of(text):
    examples = []
    for block in re.finditer(r"^( *)```console\n(.*?)^\1```", text, re.MULTILINE | re.DOTALL):
        start = len(examples)
        for number, indented in enumerate(block[2].splitlines(), text.count("\n", 0, block.start(2)) + 1):
            line = indented.removeprefix(block[1])
            if len(examples) > start and continues(examples[-1].command):
                examples[-1].command += "\n" + line
            elif line.startswith("$ "):
                examples.append(Example(number, line[2:]))
            else:
                assert len(examples) > start, f"line {number}: a console block must start with '$ '"
                examples[-1].expected.append(line)
    return examples


def matches(expected, printed):
    def pattern(line):
        return r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"

    def tidy(text):
        return [line.rstrip() for line in text.rstrip().splitlines()]

    wanted = "".join(map(pattern, tidy("\n".join(expected))))
    return re.fullmatch(wanted, "".join(line + "\n" for line in tidy(printed))) is not None


def run_page(name, text):
    environment = {**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"}
    examples, code = examples_of(text), 0
    for example, following in zip(examples, [*examples[1:], None], strict=True):
        done = subprocess.run(
            ["bash", "-c", f"(exit {code})\n{example.command}"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        code = done.returncode
        report = f"{name}:{example.line}: $ {example.command}\nexits with {code} and prints:\n{done.stdout}"
        assert matches(example.expected, done.stdout), report
        assert code in (0, 1, 3) or (following and following.command == "echo $?"), report


PAGES = [
    page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if "```console" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page):
    for directory in ("instances", "proofs"):
        if (ROOT / directory).exists():
            shutil.copytree(ROOT / directory, directory)
    run_page(page.relative_to(ROOT), page.read_text())


def test_wildcards_here_documents_and_exit_codes_are_understood():
    lines = ["$ cat > f <<'END'", "one two", "$ three", "four", "END", "$ cat \\", "f", "o...o", "...", "$ exit 2"]
    run_page("page", "\n".join(["```console", *lines, "$ echo $?", "2", "```"]))
    assert Path("f").read_text() == "one two\n$ three\nfour\n"


@pytest.mark.parametrize("block", ["$ echo a\nb", "$ echo a", "$ true\na", "$ seq 2\n1...", "$ exit 2", "no command"])
def test_a_wrong_example_fails(block):
    with pytest.raises(AssertionError):
        run_page("page", f"```console\n{block}\n```")
