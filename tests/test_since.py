"""`--since`, against real git."""

import shutil
from pathlib import Path

import pytest

from conftest import commit, git, talklint
from samples import FAILING_INBOX, INBOX, INBOX_PATH, between, ding, inbox, reply, swap, write

RECORD = "output/discussions/2026-03-24-friday-deploys.md"


def since(ref="HEAD", *paths):
    return talklint("check", "--since", ref, "--format", "json", *paths)


def test_since_reports_only_what_is_new_and_follows_renames(failing):
    git("init")
    commit()
    assert (since().code, since().json["preexisting"]) == (0, 5)
    Path(RECORD).rename(RECORD.replace("friday", "weekend"))
    assert since().rules == []
    write("\n\n" + FAILING_INBOX + "\n" + ding(ding_id="abcde1"))
    commit()
    assert since("HEAD~1").rules == ["unread-backlog"]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (swap(INBOX, "共用磁碟", "別處"), ["rewritten-ding"]),
        (swap(INBOX, "40 seconds", "4 seconds"), ["rewritten-ding"]),
        (swap(INBOX, "expects_reply: true\nreplied: false", "expects_reply: false\nreplied: true"), ["rewritten-ding"]),
        (between(INBOX, "<!-- ding-b82e4d", "<!-- ding-c07d5e"), ["rewritten-ding"]),
        (None, ["rewritten-ding"]),
        (between(INBOX, "<!-- ding-3fa9c1", "<!-- ding-b82e4d"), []),
        (INBOX.replace("\n", "\r\n"), []),
    ],
)
def test_a_rewritten_or_deleted_ding(repository, text, rules):
    write(text) if text else Path(INBOX_PATH).unlink()
    assert since().rules == rules


BROKEN = {"session_context": '"a "b" c"'}


@pytest.mark.parametrize(
    ("before", "after", "rules"),
    [
        (ding(expects_reply="optional"), ding(expects_reply="optional", replied="true"), ["fake-reply"]),
        (ding(expects_reply="optional"), ding(expects_reply="false", replied="true"), []),
        (ding(expects_reply="no"), ding(expects_reply="no", replied="true"), []),
        (ding(expects_reply="yes"), ding(expects_reply="false", replied="true"), ["rewritten-ding"]),
        (ding(expects_reply="yes"), ding(), []),
        (ding(replied="true"), "", ["rewritten-ding"]),
        (ding(replied="no"), "", ["rewritten-ding"]),
        (ding(**BROKEN), "", ["rewritten-ding"]),
        (ding(**BROKEN), ding(expects_reply="false", replied="true"), ["rewritten-ding"]),
        (ding(**BROKEN), ding("Never mind."), ["rewritten-ding"]),
        (ding(**BROKEN), ding(), []),
        (ding(**BROKEN, replied="true", replies=reply()), "", []),
        (swap(ding(), "false\n---\n", "false\n"), ding(), []),
        ("<!-- ding-abc123 -->\n\n", "", []),
    ],
    ids=range(14),
)
def test_an_old_fault_covers_for_no_new_one(repository, before, after, rules):
    write(inbox(before))
    commit()
    write(inbox(after))
    assert since().rules == rules


def test_what_the_base_gained_meanwhile_is_not_missed(repository):
    git("branch", "work")
    talklint("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", "New?", "--commit")
    git("checkout", "work")
    assert since("main").rules == []


def test_since_looks_into_a_submodule(repository, folder):
    shutil.move("constitution", "AgentCommands/ChatTavern/baton/constitution")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git("-C", "AgentCommands", *arguments)
    commit()
    write(swap(INBOX, "共用磁碟", "別處"), f"AgentCommands/ChatTavern/baton/{INBOX_PATH}")
    assert since().rules == ["rewritten-ding"]


def test_an_unknown_ref_or_a_shallow_clone_names_the_remedy(repository, folder, monkeypatch):
    result = since("nope")
    assert (result.code, "git fetch" in result.err) == (2, True)
    commit()
    git("clone", "--depth=1", folder.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    result = since()
    assert (result.code, "fetch-depth: 0" in result.err) == (2, True)


def test_neither_gitignore_nor_a_move_takes_an_inbox_out_of_the_gate(repository):
    write(swap(INBOX, "replied: false", "replied: true"))
    write("inbox.md\n", ".gitignore")
    assert since().rules == ["fake-reply"]
    write(INBOX)
    git("mv", INBOX_PATH, INBOX_PATH.replace("inbox", "archive"))
    assert since().rules == ["rewritten-ding"]
