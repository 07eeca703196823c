"""A git worktree inside the main checkout, as Claude Code makes them, is a checkout of its own."""

from pathlib import Path

import pytest

from conftest import git, talklint
from samples import FAILING_RECORD, write

WORKTREE = ".claude/worktrees/task"
RECORD = "output/discussions/2026-03-24-friday-deploys.md"


@pytest.fixture(autouse=True)
def worktree(repository):
    git("worktree", "add", WORKTREE)


def test_a_new_record_stays_in_the_worktree(folder, monkeypatch):
    write('discussions = "minutes"', "talklint.toml")
    git("-C", WORKTREE, "rm", "-r", "output")
    monkeypatch.chdir(WORKTREE)
    created = talklint("record", "new", "--topic", "Paging", "-p", "Ivo", "-p", "Nell", "--format", "json")
    assert Path(created.json["path"]).resolve().parent == (folder / WORKTREE / "output/discussions").resolve()


def test_each_skill_is_found_once(monkeypatch):
    in_main_checkout = talklint("skills", "list").out
    monkeypatch.chdir(WORKTREE)
    assert talklint("skills", "list").out == in_main_checkout


def test_an_annotation_has_the_path_inside_the_worktree(monkeypatch):
    write(FAILING_RECORD, f"{WORKTREE}/{RECORD}")
    monkeypatch.chdir(f"{WORKTREE}/output")
    assert f"file={RECORD}," in talklint("check", "--format", "github").out


def test_a_walk_enters_a_worktree_only_if_it_starts_there():
    write(FAILING_RECORD, f"{WORKTREE}/{RECORD}")
    assert (talklint("check").code, talklint("check", WORKTREE).code) == (0, 1)
