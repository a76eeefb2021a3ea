"""Runs that outlive a process: resuming, independent jobs, and merging them into one proof."""

import hashlib
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from programs import BUILD, ROOT, wta, wta_check, wta_json

KEPT = Path("kept")
ONE_HARD_CASE = "--n 4 --inputs grid:8 --gates 6"
MANY_CASES = "--n 4 --gates 9"


def arguments(problem, *more):
    return ["search", *problem.split(), "--checkpoint", str(KEPT), "--jobs", "1", *map(str, more)]


def search(problem, *more, code):
    return wta_json(*arguments(problem, *more), code=code)


def start(problem, *more):
    return subprocess.Popen([BUILD / "wta", *arguments(problem, *more)], stdout=subprocess.DEVNULL)


def jobs():
    return (KEPT / "jobs").read_text().split()


def refutation_of(job):
    return KEPT / ((KEPT / "jobs.names").read_text().split()[job - 1] + ".refuted")


def run_jobs_in_parallel(problem):
    command = ["parallel", "--will-cite", "--jobs", "2", BUILD / "wta", *arguments(problem, "--job", "{}")]
    subprocess.run([*command, "::::", KEPT / "jobs"], check=True, timeout=900)


def merge(problem, lower, code=1):
    """Returns how many lemmas the merge still had to make."""
    result = search(problem, "--proof", "proof", code=code)
    assert (result["lower"], result["open_jobs"], jobs()) == (lower, 0, [])
    assert f"at least {lower} gates" in wta_check("proof").stdout
    return result["lemmas"]


@pytest.fixture(scope="module")
def done_jobs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("jobs")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        assert search(ONE_HARD_CASE, "--split", 3, code=3)["open_jobs"] == len(jobs()) == 3
        run_jobs_in_parallel(ONE_HARD_CASE)
    return directory / KEPT


@pytest.mark.parametrize(("problem", "lower"), [("--n 4 --inputs grid:8", 7), ("--n 4", 10)])
def test_a_run_killed_at_random_moments_resumes_to_the_same_answer(problem, lower):
    rng = random.Random(lower)
    kills = 0
    for _ in range(6):
        facts = len(list(KEPT.glob("*")))
        with start(problem, "--jobs", 2, "--seed", rng.randrange(100)) as process:
            while len(list(KEPT.glob("*"))) <= facts and process.poll() is None:
                time.sleep(0.001)
            time.sleep(rng.uniform(0, 0.02))
            process.kill()
        kills += process.returncode == -signal.SIGKILL
    assert kills
    merge(problem, lower, code=0)
    assert search(problem, code=0)["upper"] == lower
    assert not list(KEPT.glob("*.part-*"))


def test_jobs_merge_into_one_proof_with_no_more_solving(done_jobs):
    shutil.copytree(done_jobs, KEPT)
    assert merge(ONE_HARD_CASE, 7) == 0


@pytest.mark.parametrize(("problem", "code"), [(MANY_CASES, 1), ("--n 4", 0)])
def test_rounds_of_jobs_settle_the_cases_that_earlier_rounds_open(problem, code):
    rounds = 0
    while search(problem, "--split", 1, code=(code, 3))["status"] == "unknown" and rounds < 20:
        run_jobs_in_parallel(problem)
        rounds += 1
    assert 1 < rounds < 20
    assert merge(problem, 10, code) == 0


def test_one_job_refutes_the_rankings_that_are_copies_of_its_own():
    """Only long searches get to a third output, so the first two are said to fit. That can only cost work."""
    problem = "--n 5 --inputs grid:7 --ties ignore --gates 7"
    for gates in (3, 4):
        search(problem, "--split", 1, code=3)
        weights = " 0" * gates * (5 + 1 + gates) + "\n"
        refutation_of(1).with_suffix(".fits").write_text(f"{weights}{hashlib.md5(weights.encode()).hexdigest()}\n")
    assert search(problem, "--split", 2, code=3)["open_jobs"] == 12
    search(problem, "--job", 1, code=0)
    assert sum(refutation_of(job + 1).exists() for job in range(12)) == 3
    solved = 1 + sum(search(problem, "--job", job + 1, code=0)["lemmas"] > 0 for job in range(12))
    assert solved == 4
    assert merge(problem, 8) == 0


DAMAGE = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_text(""),
    "half-written": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "altered": lambda path: path.write_bytes(path.read_bytes().replace(b"1", b"2", 1)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_job_is_listed_again_and_redone(done_jobs, damage):
    shutil.copytree(done_jobs, KEPT)
    DAMAGE[damage](refutation_of(3))
    assert search(ONE_HARD_CASE, "--split", 1, code=3)["open_jobs"] == 1
    assert search(ONE_HARD_CASE, "--job", 1, code=0)["lemmas"] > 0
    assert merge(ONE_HARD_CASE, 7) == 0


def test_the_merge_does_what_the_jobs_left_undone(done_jobs):
    shutil.copytree(done_jobs, KEPT)
    DAMAGE["half-written"](refutation_of(3))
    assert merge(ONE_HARD_CASE, 7) > 0


def test_a_repeated_job_has_nothing_to_do(done_jobs):
    shutil.copytree(done_jobs, KEPT)
    assert search(ONE_HARD_CASE, "--job", 2, code=0)["lemmas"] == 0


def test_processes_on_the_same_job_do_no_harm(done_jobs):
    shutil.copytree(done_jobs, KEPT)
    refutation_of(3).unlink()
    rivals = [start(ONE_HARD_CASE, "--job", 3, "--seed", seed, "--jobs", 2) for seed in range(2)]
    assert [rival.wait() for rival in rivals] == [0, 0]
    merge(ONE_HARD_CASE, 7)


def test_a_job_that_runs_out_of_time_says_so(done_jobs):
    shutil.copytree(done_jobs, KEPT)
    refutation_of(1).unlink()
    assert "not finished" in wta(*arguments(ONE_HARD_CASE, "--job", 1, "--timeout", 1e-6), code=3).stdout


def test_a_job_that_is_stopped_leaves_smaller_jobs():
    problem = "--n 6 --inputs grid:5 --gates 9"
    assert search(problem, "--split", 2, code=3)["open_jobs"] == 2
    stopped = refutation_of(1)
    for seconds in (0.5, 2, 8):
        if not stopped.with_suffix(".split").exists():
            search(problem, "--job", 1, "--timeout", seconds, code=3)
    assert search(problem, "--split", 2, code=3)["open_jobs"] == 3


@pytest.mark.parametrize("problem", ["--n 5 --inputs grid:5", "--n 5 --inputs grid:6", "--hex 1f3a95c7,e26b08d4"])
def test_a_circuit_found_for_one_size_serves_a_sweep(problem):
    found = search(problem, "--gates", 8, code=0)
    for fit in KEPT.glob("*.fits"):
        fit.unlink()
    assert search(problem, "--split", 1, code=(0, 3))["upper"] == found["upper"]


@pytest.mark.parametrize("problem", ["--hex 6996 --gates 4", "--n 5 --inputs grid:4 --gates 10"])
def test_a_stored_circuit_keeps_its_size_when_there_is_no_time_to_shrink_it(problem):
    asked = int(problem.split()[-1])
    size = search(problem, code=0)["upper"]
    assert size < asked
    for seconds in (1e-6, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3):
        result = search(problem, "--gates", size, "--timeout", seconds, code=(0, 3))
        assert result["upper"] is None or result["upper"] <= size


def test_a_split_that_is_stopped_at_once_leaves_jobs_to_do():
    search("--n 5 --gates 14", "--split", 30, code=3)
    for seconds in (1e-6, 1e-4, 3e-4, 1e-3):
        search("--n 5 --gates 14", "--split", 30, "--timeout", seconds, code=3)
        assert jobs()


def test_a_circuit_that_a_job_finds_reaches_the_merge_and_ends_the_other_jobs():
    problem = "--hex 6996e817,1ee1a55a --gates 6"
    while search(problem, "--split", 1, code=(0, 3))["status"] == "unknown":
        listed = jobs()
        if any(search(problem, "--job", job, code=0)["status"] == "found" for job in listed):
            break
    else:
        pytest.fail("no job found the circuit")
    assert len(listed) > 1
    for job in listed:
        assert search(problem, "--job", job, code=0)["lemmas"] == 0
    merged = search(problem, "-o", "found.tc", code=0)
    assert (merged["lemmas"], merged["open_jobs"], jobs()) == (0, 0, [])
    wta("verify", "found.tc", *problem.split()[:2])


@pytest.mark.parametrize("threads", [2, 5])
def test_the_answer_does_not_depend_on_the_threads(threads):
    assert search("--n 8 --inputs grid:4 --gates 10", "--jobs", threads, code=1)["status"] == "impossible"
    assert merge("--n 8 --inputs grid:4 --gates 10", 11) == 0


def test_only_our_own_drafts_are_cleared_away():
    search("--n 3", code=0)
    ours = [KEPT / f"{'0' * 32}.refuted.part-aB3xYz", KEPT / "jobs.names.part-000000"]
    theirs = KEPT / "my.proof.part-aB3xYz"
    for path in [*ours, theirs]:
        path.write_text("draft")
    search("--n 3", code=0)
    assert list(KEPT.glob("*.part-*")) == [theirs]


@pytest.mark.parametrize("name", ["problem", "jobs", "jobs.names"])
def test_a_half_written_index_is_made_again(name):
    search(MANY_CASES, "--split", 1, code=3)
    whole = (KEPT / name).read_text()
    (KEPT / name).write_text(whole[:5])
    search(MANY_CASES, "--split", 1, code=3)
    assert (KEPT / name).read_text() == whole


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("--n 3", "another problem (WTA on 4 inputs from the reals"),
        ("--n 4 --inputs box", "another problem"),
        ("--n 4 --depth 3", "another problem"),
        ("--n 4 --ties all", "another problem"),
        ("--hex e8", "another problem"),
        ("--n 4 --job 99", "no job 99"),
        ("--n 4 --job 1 --split 2", "not both"),
        ("--n 4 --job 1 --proof proof", "merges"),
        ("--n 4 --job 1 -o found.tc", "merges"),
    ],
)
def test_a_refused_run_leaves_the_checkpoint_alone(problem, cause):
    search(MANY_CASES, "--split", 1, code=3)
    before = {path: path.read_bytes() for path in KEPT.iterdir()}
    assert cause in wta(*arguments(problem), code=2).stderr
    assert {path: path.read_bytes() for path in KEPT.iterdir()} == before


def test_a_job_makes_no_directory():
    assert "not a checkpoint" in wta(*arguments("--n 3 --job 1"), code=2).stderr
    assert not KEPT.exists()


@pytest.mark.parametrize("name", ["jobs", "problem"])
def test_a_file_of_the_users_is_not_replaced(name):
    KEPT.mkdir()
    (KEPT / name).write_text("mine")
    assert "not a checkpoint" in wta(*arguments("--n 3"), code=2).stderr
    assert (KEPT / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "problem", "lower"),
    [
        ("grid", "--n 4 --inputs grid:5 --gates 5", 6),
        ("reals", "--n 3 --gates 5", 6),
        ("table", "--hex 6996e81717e8c33d --gates 2", 3),
    ],
)
def test_a_checkpoint_of_format_1_still_opens(name, problem, lower):
    """If this fails, users' checkpoints have stopped working: mend the program, and keep these files as they are."""
    shutil.copytree(ROOT / "tests/data/checkpoints" / name, KEPT)
    assert merge(problem, lower) == 0
    for path in list(KEPT.glob("*.refuted")):
        path.unlink()
        merge(problem, lower)


@pytest.mark.parametrize("name", ["found", "circuit"])
def test_a_circuit_in_a_checkpoint_of_format_1_is_still_read(name):
    shutil.copytree(ROOT / "tests/data/checkpoints" / name, KEPT)
    assert search("--n 4 --inputs grid:7 --gates 6", code=0)["lemmas"] == 0
