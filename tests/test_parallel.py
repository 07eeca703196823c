"""Several processes, and many files in step, give what one process gives a file at a time."""

import errno
import itertools
import os
import signal
from pathlib import Path

import pytest

from conftest import spawn, talklint
from samples import FAILING_RECORD, HANS, many
from talklint import api
from talklint.catalogue import data_file
from talklint.engine import run
from talklint.engine.forks import CAN_FORK, aside, shared_out
from talklint.text.steps import in_step

forks = pytest.mark.skipif(not CAN_FORK, reason="needs fork")


@pytest.mark.parametrize(("jobs", "fork"), [(1, False), (2, False), pytest.param(3, True, marks=forks)])
def test_a_run_gives_what_each_file_gives_alone(monkeypatch, jobs, fork):
    many(40)
    Path("20.md").write_text(FAILING_RECORD + "\n" * 40_000, "utf-8")
    Path("21.md").write_bytes(HANS.encode() + b"\xff")
    monkeypatch.setattr(run, "_FILES_A_SPAWN", 10)
    shown = []
    report = run.check_paths(["."], run.Checker(api.Settings()), jobs, lambda *count: shown.append(count), fork)
    assert report == run.combined(map(api.check_paths, sorted(Path().glob("*.md"))))
    assert shown == sorted(shown)
    assert shown[-1] == (40, 40)


def test_jobs_take_each_step_together_and_keep_their_order():
    taken = []

    def job(name, steps):
        for step in range(steps):
            taken.append(f"{name}{step}")
            yield
        return name

    assert in_step([job("a", 3), job("b", 0), job("c", 2)]) == ["a", "b", "c"]
    assert taken == ["a0", "c0", "a1", "c1", "a2"]


@forks
@pytest.mark.parametrize("count", [0, 1, 255, 256, 257, 1000])
def test_each_item_is_done_once(count):
    def work(item):
        with open("done", "a") as log:
            log.write(f"{item}\n")
        return -item

    Path("done").touch()
    assert shared_out(work, range(count), 3) == [-item for item in range(count)]
    assert sorted(map(int, Path("done").read_text().split())) == list(range(count))


@forks
def test_the_work_of_a_killed_copy_is_not_lost():
    parent = os.getpid()

    def work(item=0):
        if os.getpid() != parent:
            Path("taken").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        while not Path("taken").exists():
            os.sched_yield()
        return item

    assert shared_out(work, range(1, 9), 2) == list(range(1, 9))
    assert aside(work, itertools.count()) == 0


@forks
def test_the_first_error_in_order_is_raised():
    with pytest.raises(ValueError, match="first"):
        shared_out(int, ["1"] * 50 + ["first"] + ["later"] * 50, 3)


@forks
def test_a_run_where_no_process_can_be_started(monkeypatch):
    def refuse():
        raise BlockingIOError(errno.EAGAIN, "no more processes")

    many(40)
    monkeypatch.setattr(os, "fork", refuse)
    assert api.check_paths(".", jobs=2) == api.check_paths(".")


@forks
def test_a_run_started_by_a_program_that_ignores_its_children():
    many(40)
    careless = spawn("check", "--jobs", "2", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert careless == spawn("check", "--jobs", "1")


def test_a_bad_configuration_below_the_folder_is_named():
    many(30, "a")
    Path("a/talklint.toml").write_text("strict = 3")
    result = talklint("check", "--jobs", "2")
    assert (result.code, "a/talklint.toml" in result.err) == (2, True)


def test_a_folder_with_nothing_of_ours_may_be_skipped():
    assert talklint("check", "--skip-unknown", "--jobs", "2").code == 0


@pytest.mark.parametrize("top", [".", "./", "./output/..", "output", "output//discussions/", "{here}"])
def test_a_record_in_its_folder_is_checked_once(folder, top):
    many(2, "output/discussions")
    assert talklint("check", top.format(here=folder), "--jobs", "2", "--format", "json").json["files"] == 2


def test_the_rehearsal_reaches_every_part_of_both_formats():
    inbox, record = (api.parse(text=data_file("rehearsal")[kind]) for kind in ("inbox", "discussion"))
    assert inbox.dings[0].replies
    assert record.phases[1].turns
    assert len(record.conclusions[0].layers) == 3
    assert len(record.conclusions[0].disagreements[0].positions) == 2
