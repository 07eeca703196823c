"""`--commit`, through the ding commands."""

from pathlib import Path

import pytest

from conftest import commit, git, talklint
from samples import INBOX_PATH

pytestmark = pytest.mark.usefixtures("repository")
ESCALATE = ("ding", "escalate", "--persona", "ridge-001", "--commit", "--format", "json")


def last_commit(folder="."):
    return git("-C", folder, "show", "--name-only", "--format=").stdout.split()


def add_submodule(path):
    git("init", path)
    git("-C", path, "commit", "--allow-empty", "-m", "start")
    git("submodule", "add", f"./{path}", path)
    commit()


def test_each_file_is_committed_in_its_own_repository():
    add_submodule("letters/ridge-001")
    result = talklint(*ESCALATE)
    assert (result.code, result.json["warnings"]) == (0, [])
    assert last_commit("letters/ridge-001") == [f"dialogues/{Path(result.json['dialogue']).name}"]
    assert last_commit() == [INBOX_PATH, "letters/ridge-001"]
    assert git("status", "--porcelain").stdout == ""


def test_a_failed_commit_shows_all_that_the_hook_printed():
    hook = Path(".git/hooks/pre-commit")
    hook.write_bytes(b"#!/bin/sh\nfor n in $(seq 200); do echo line $n; done\necho the reason >&2\nexit 1\n")
    hook.chmod(0o755)
    result = talklint("ding", "ack", "--persona", "ridge-001", "--ding-id", "b82e4d", "--commit")
    assert result.code == 0
    assert all(part in result.err for part in ("commit failed", "line 1\n", "line 200\n", "the reason"))
