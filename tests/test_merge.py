"""The merge driver, against real git."""

from pathlib import Path

import pytest

from conftest import commit, git, talklint
from samples import INBOX, INBOX_PATH, between, ding, reply, swap, write
from talklint.formats.inbox import merge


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


NOTE = "Older dings are in the archive.\n"


@pytest.mark.parametrize("note", [NOTE, "<!-- keep this file short -->\n", "## Notes\n\n- one\n- two"])
def test_a_note_at_the_end_is_kept_once(repository, note):
    write(f"{INBOX}\n{note}")
    commit()
    assert merged(sends("Ours?"), sends("Theirs?")) == 0
    assert Path(INBOX_PATH).read_text("utf-8").count(note) == 1
    assert said()[3:] == [("Ours?", False), ("Theirs?", False)]


@pytest.mark.parametrize(
    ("ours", "theirs", "kept"),
    [
        (ding("A", ding_id="aaaaa1") + NOTE, ding("B", ding_id="aaaaa2") + NOTE, [NOTE]),
        (ding("A", ding_id="aaaaa1") + NOTE, NOTE + "\n" + ding("B", ding_id="aaaaa2"), [NOTE]),
        (NOTE + "\n" + ding("A", ding_id="aaaaa1"), "See the wiki.\n", ["See the wiki."]),
        (NOTE + "Ours too.\n", NOTE + "Theirs too.\n", [NOTE, "Ours too.", "Theirs too."]),
    ],
)
def test_a_note_that_was_moved_or_changed_is_kept_once(repository, ours, theirs, kept):
    write(f"{INBOX}\n{NOTE}")
    commit()
    assert merged(lambda: write(f"{INBOX}\n{ours}"), lambda: write(f"{INBOX}\n{theirs}")) == 0
    text = Path(INBOX_PATH).read_text("utf-8")
    assert [text.count(note) for note in kept] == [1] * len(kept)
    assert (NOTE in text) == (NOTE in kept)


def test_each_new_ding_keeps_its_ignore_comment(repository):
    def adds(ding_id):
        comment = "\n<!-- talklint-ignore long-ding: a log -->\n"
        return lambda: write(INBOX + comment + ding(ding_id * 60, ding_id=ding_id))

    assert merged(adds("aaaaa1"), adds("aaaaa2")) == 0
    assert talklint("check", "--strict").code == 0


def test_an_ignore_comment_at_the_end_is_kept(repository):
    comment = "<!-- talklint-ignore long-ding: a log follows -->\n"
    assert merged(replies("Ours."), lambda: write(INBOX + comment)) == 0
    assert Path(INBOX_PATH).read_text("utf-8").endswith(comment)


def test_a_ding_that_both_branches_took_stays_answered(repository):
    answered = ding("New?", reply("Yes."), replied="true")
    assert merged(lambda: write(INBOX + ding("New?")), lambda: write(INBOX + answered)) == 0
    assert said()[3:] == [("New?", True, "Yes.")]


def test_a_bad_configuration_leaves_both_sides_marked(repository):
    def ours():
        sends("Ours?")()
        Path("talklint.toml").write_text("no such = [")

    assert merged(ours, sends("Theirs?")) == 1
    assert all(part in Path(INBOX_PATH).read_text("utf-8") for part in ("<<<<<<<", "Ours?", "Theirs?"))


def versions(encoding="utf-8"):
    texts = {"base": INBOX, "ours": INBOX + ding("Ours?"), "theirs": INBOX + ding("Theirs?", ding_id="aaaaa1")}
    for name, text in texts.items():
        Path(name).write_bytes(text.encode(encoding))
    return texts


def test_a_crash_leaves_both_sides_marked(monkeypatch):
    monkeypatch.setattr(merge, "pieces_of", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        talklint("merge-driver", *versions())
    assert all(part in Path("ours").read_text("utf-8") for part in ("<<<<<<<", "Ours?", "Theirs?"))


def test_files_that_git_cannot_merge_are_both_kept_whole():
    texts = versions("utf-16")
    assert talklint("merge-driver", *texts).code == 1
    assert all(texts[side].encode("utf-16") in Path("ours").read_bytes() for side in ("ours", "theirs"))
