"""The merge driver, against real git."""

from pathlib import Path

import pytest

from conftest import commit, git, talklint
from samples import INBOX, INBOX_PATH, between, ding, swap, write


def merged(ours, theirs):
    git("checkout", "-b", "theirs")
    theirs()
    commit()
    git("checkout", "main")
    ours()
    commit()
    return git("merge", "theirs", check=False).returncode


def sends(body, to="ridge-001"):
    return lambda: talklint("ding", "send", "--from", "basecamp", "--to", to, "--body", body)


def replies(body):
    return lambda: talklint("ding", "reply", "--persona", "ridge-001", "--ding-id", "b82e4d", "--body", body)


def said(path=INBOX_PATH):
    return [
        (it["body"], it["replied"], *(r["body"] for r in it["replies"])) for it in talklint("parse", path).json["dings"]
    ]


@pytest.mark.parametrize("start", [INBOX, INBOX.replace("\n", "\r\n"), INBOX.rstrip("-\n")])
def test_dings_and_replies_of_both_branches_are_kept(repository, start):
    write(start)
    commit()
    old = said()
    assert merged(sends("Ours?"), lambda: (sends("Theirs?")(), replies("Faster.")())) == 0
    assert said() == [old[0], (old[1][0], True, "Faster."), old[2], ("Ours?", False), ("Theirs?", False)]
    assert talklint("check", "--strict").code == 0


def test_two_replies_to_one_ding_are_both_kept(repository):
    assert merged(replies("Ours."), replies("Theirs.")) == 0
    assert said()[1][1:] == (True, "Ours.", "Theirs.")


def test_an_inbox_begun_on_both_branches(repository):
    assert merged(sends("Ours?", "ridge-002"), sends("他们的？", "ridge-002")) == 0
    assert said(INBOX_PATH.replace("001", "002")) == [("Ours?", False), ("他们的？", False)]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (swap(INBOX, "共用磁碟", "甲"), swap(INBOX, "共用磁碟", "乙")),
        (swap(INBOX, "40 seconds", "甲"), swap(INBOX, "40 seconds", "乙")),
        (INBOX + ding("甲"), INBOX + ding("乙")),
        (between(INBOX, "<!-- ding-b82e4d", "<!-- ding-c07d5e") + ding("甲"), swap(INBOX, "共用磁碟", "乙")),
    ],
)
def test_a_true_conflict_is_left_with_both_sides(repository, ours, theirs):
    assert merged(lambda: write(ours), lambda: write(theirs)) == 1
    assert talklint("check", "--format", "json").rules == ["merge-conflict"]
    assert {"甲", "乙"} <= set(Path(INBOX_PATH).read_text("utf-8"))
