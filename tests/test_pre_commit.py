"""The pre-commit hook, with real commits."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT, commit, git, talklint
from samples import FAILING_INBOX, FAILING_RECORD, INBOX, INBOX_PATH, swap, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="git must be able to run this Python from a hook")
RECORD = "output/discussions/2026-03-24-friday-deploys.md"


def pre_commit(*arguments):
    return subprocess.run([sys.executable, "-m", "pre_commit", *arguments], capture_output=True, encoding="utf-8")


def install_hook():
    local_hook = (ROOT / "lint/talklint/setup/templates/local-hook.yml").read_text()
    Path(".pre-commit-config.yaml").write_text("repos:\n" + local_hook)
    commit()
    assert pre_commit("install").returncode == 0


def objection(*arguments):
    """What a commit that is blocked prints, or nothing."""
    done = git("commit", "-m", "work", *arguments, check=False)
    return done.stdout + done.stderr if done.returncode else ""


@pytest.fixture
def hooked(repository):
    """A repository with the hook, and a record that already fails."""
    write(FAILING_RECORD, RECORD)
    install_hook()


def test_an_old_fault_does_not_block_a_reply(repository):
    write(FAILING_INBOX)
    install_hook()
    unread = talklint("ding", "list", "--persona", "ridge-001", "--unread-only", "--format", "json").json["dings"]
    options = ("--persona", "ridge-001", "--ding-id", unread[-1]["ding_id"], "--body", "It is faster now.")
    assert talklint("ding", "reply", *options, "--commit").code == 0
    assert git("status", "--porcelain").stdout == ""
    assert talklint("check").code == 1


@pytest.mark.parametrize("arguments", [["-a"], [INBOX_PATH]])
def test_a_new_fault_blocks(hooked, arguments):
    write(swap(INBOX, "replied: false", "replied: true"))
    printed = objection(*arguments)
    assert ("fake-reply" in printed, "mud-mixing" in printed) == (True, False)


def test_a_deleted_inbox_blocks(hooked):
    git("rm", INBOX_PATH)
    assert "rewritten-ding" in objection()


@pytest.mark.parametrize("name", ["_v1.md", "_latest.md", "amendment_log.jsonl"])
def test_tampering_with_a_constitution_blocks(hooked, name):
    path = Path("constitution/demo/core", name)
    write(path.read_text("utf-8").replace("demo", "other").replace("Never push", "Push"), path)
    assert name in objection("-a")
    path.unlink()
    assert "error[" in objection("-a")


def test_a_fair_amendment_is_committed(hooked, tmp_path_factory):
    new = tmp_path_factory.mktemp("draft") / "new.md"
    write(swap(Path("constitution/demo/core/_latest.md").read_text("utf-8"), "200 rows", "300 rows"), new)
    options = ("--from", new, "--persona", "basecamp", "--reason", "Batches of 300 are as safe.", "--commit")
    assert talklint("amend", "constitution/demo/core", *options).code == 0
    assert git("status", "--porcelain").stdout == ""


def test_what_is_not_in_the_commit_does_not_block(hooked):
    write(FAILING_RECORD, "output/discussions/2026-03-24-untracked.md")
    write(FAILING_RECORD, "output/discussions/2026-03-24-staged.md")
    write(FAILING_INBOX)
    write("Hello", "README.md")
    git("add", "README.md", "output/discussions/2026-03-24-staged.md")
    assert objection("README.md") == ""
    assert "staged.md" in objection()


def test_all_files_reports_old_faults_too(hooked):
    assert pre_commit("run").returncode == 0
    assert "mud-mixing" in pre_commit("run", "--all-files").stdout


def test_a_commit_in_a_submodule_and_one_that_moves_it(passing, tmp_path_factory, monkeypatch):
    source = shutil.move("constitution", tmp_path_factory.mktemp("source"))
    for arguments in (["init"], ["add", "."], ["commit", "-m", "start"]):
        git("-C", source, *arguments)
    git("init")
    git("-c", "protocol.file.allow=always", "submodule", "add", source, "constitution")
    install_hook()
    monkeypatch.chdir("constitution")
    install_hook()
    write(swap(INBOX, "replied: false", "replied: true"), passing / INBOX_PATH)
    assert "fake-reply" in objection("-a")
    assert objection("-a", "--no-verify") == ""
    monkeypatch.chdir(passing)
    assert "fake-reply" in objection("-a")
    write("Hello", "README.md")
    git("add", "README.md")
    assert objection() == ""


@pytest.mark.installs
def test_pre_commit_installs_the_hook_from_the_repository(failing, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    Path("README.md").write_text("# Not ours")
    git("init")
    git("add", ".")
    done = pre_commit("try-repo", ROOT, "--all-files")
    assert (done.returncode, "fake-reply" in done.stdout, "README" in done.stdout) == (1, True, False), done.stdout
