"""Several processes give what one process gives a file at a time."""

import pickle
from pathlib import Path

import pytest

from conftest import talklint
from samples import HANS, many
from talklint import api
from talklint.engine import run
from talklint.formats import FORMATS


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("start_method", sorted({"spawn", run._START_METHOD}))
def test_a_run_gives_what_each_file_gives_alone(monkeypatch, jobs, start_method):
    many(40)
    Path("21.md").write_bytes(HANS.encode() + b"\xff")
    monkeypatch.setattr(run, "_FILES_PER_WORKER", 10)
    monkeypatch.setattr(run, "_START_METHOD", start_method)
    assert api.check_paths(".", jobs=jobs) == run.combined(map(api.check_paths, sorted(Path().glob("*.md"))))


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


def test_the_formats_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(FORMATS)) == FORMATS
