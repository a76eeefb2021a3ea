"""The archive and `cmake --install`, used from outside the checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import BUILD, ROOT, SANITIZED, wta

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")

LIBRARY_PAGE = (ROOT / "docs" / "library.md").read_text()


def run(*command, **variables):
    tools = [os.environ["PATH"], *(str(ROOT / "build" / name / "bin") for name in ("tools", "env"))]
    environment = {"PATH": os.pathsep.join(tools), "HOME": os.getcwd(), "LC_ALL": "C.UTF-8", **variables}
    if not shutil.which(command[0], path=environment["PATH"]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0 and "warning" not in done.stderr.lower(), done.stdout + done.stderr
    return done.stdout


def block(language):
    return re.search(rf"```{language}\n(.*?)```", LIBRARY_PAGE, re.DOTALL)[1]


def commands():
    return re.findall(r"^  (\w+) ", wta("--help").stdout, re.MULTILINE)


def options_of(command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", wta(command, "--help").stdout, re.MULTILINE))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    directory = tmp_path_factory.mktemp("archive")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", directory)
    (archive,) = directory.glob("wta-*.tar.gz")
    run("tar", "-xf", archive, "-C", directory)
    shutil.rmtree(directory / "_CPack_Packages")
    yield directory / archive.name.removesuffix(".tar.gz")
    shutil.rmtree(directory)


def check_programs(prefix):
    assert "optimal" in run(prefix / "bin/wta", "search", "--hex", "6", "--proof", "xor.proof")
    assert "accepted" in run(prefix / "bin/wta-check", "xor.proof")
    for program in ("wta", "wta-check"):
        assert str(ROOT) not in run("ldd", prefix / "bin" / program)


def test_the_programs_run_from_the_archive_without_the_checkout(prefix):
    check_programs(prefix)


def test_an_installed_tree_can_be_moved():
    run("cmake", "--install", BUILD, "--prefix", "first")
    check_programs(Path("first").rename("with a space").absolute())
    shutil.rmtree("with a space")


def test_no_program_looks_for_libraries_in_the_current_directory(prefix):
    for binary in (BUILD / "wta", BUILD / "wta-check", BUILD / "libwta.so", *prefix.glob("bin/*")):
        path = re.search(r"PATH\).*\[(.*)\]", run("readelf", "-d", binary))[1]
        assert all(entry.startswith(("/", "$ORIGIN")) for entry in path.split(":")), path


def test_the_example_builds_with_pkg_config(prefix):
    Path("example.c").write_text(block("c"))
    run("sh", "-ec", block("sh"), PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"))
    assert run(Path("example").absolute()) == block("text")


def test_the_example_builds_with_cmake(prefix):
    Path("example.c").write_text(block("c"))
    Path("CMakeLists.txt").write_text(block("cmake"))
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    assert run(Path("out/example").absolute()) == block("text")


@pytest.mark.parametrize(("compiler", "language"), [("cc", "c"), ("c++", "c++")])
def test_each_header_compiles_on_its_own(prefix, compiler, language):
    flags = run("pkg-config", "--cflags", "wta", PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig")).split()
    headers = sorted(prefix.glob("include/wta/*.h"))
    assert len(headers) == len(list(ROOT.glob("include/wta/*.h")))
    for header in headers:
        Path(header.stem).write_text(f"#include <wta/{header.name}>\n")
    run(compiler, "-Wall", "-Wextra", "-fsyntax-only", *flags, "-x", language, *(header.stem for header in headers))


def test_the_umbrella_header_includes_all_the_others():
    included = re.findall(r'#include "(.*)"', (ROOT / "include/wta/wta.h").read_text())
    assert {*included, "wta.h"} == {header.name for header in ROOT.glob("include/wta/*.h")}


def test_the_manual_has_every_command_with_its_options(prefix):
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/wta.1")
    sections = dict(re.findall(r"^   (?:wta )?([\w-]+) (.*?)(?=^ {0,3}\S)", page, re.MULTILINE | re.DOTALL))
    assert list(sections) == [*commands(), "wta-check"]
    for command in commands():
        assert options_of(command) - {"--help"} <= set(re.findall(r"--[\w-]+", sections[command]))


def complete_in_bash(prefix, line):
    script = """source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                _wta "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, "-", prefix / "share/bash-completion/completions/wta", *line.split(" ")).split()


def complete_in_fish(prefix, line):
    source = prefix / "share/fish/vendor_completions.d/wta.fish"
    offers = run("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", source, line)
    return [offer.split("\t")[0] for offer in offers.splitlines()]


def complete_in_zsh(prefix, line):
    """Presses Tab in a real shell, with compadd wrapped so that it records what it is offered."""
    Path("setup").write_text(
        f"""fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD
        compadd() {{
          if [[ " $* " == *' -'[OAD]' '* ]]; then builtin compadd "$@"; return; fi
          local -a found; builtin compadd -A found "$@"; print -rl -- $found >>offers; builtin compadd "$@"
        }}
        comppostfuncs=(finish); finish() {{ exit }}"""
    )
    Path("offers").write_text("")
    script = """zmodload zsh/zpty; zpty shell zsh -fi; zpty -w shell 'source ./setup'
                zpty -w shell "$1"$'\\t'; zpty -w shell exit; zpty -r shell >/dev/null; cat offers"""
    return run("zsh", "-fc", script, "-", line).split()


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_completion_offers_commands_options_and_values(prefix, complete):
    assert set(complete(prefix, "wta ")) - {"--help", "--version"} == set(commands())
    for command in ("search", "compile"):
        assert set(complete(prefix, f"wta {command} --")) == options_of(command)
    assert set(complete(prefix, "wta convert --to t")) == {"tc", "th"}
    assert set(complete(prefix, "wta search --ties f")) == {"free", "first"}
    assert set(complete(prefix, "wta-check --t")) == {"--table"}
