"""`--since`, `--fix`, `--diff` and the merge driver, against real git."""

import shutil
from pathlib import Path

import pytest

from conftest import git, talklint
from samples import FAILING_INBOX, INBOX, INBOX_PATH, between, ding, inbox, reply, swap

RECORD = "output/discussions/2026-03-24-friday-deploys.md"


def commit():
    git("add", "-A")
    git("commit", "--allow-empty", "-m", "work")


@pytest.fixture
def repository(passing):
    git("init", "-b", "main")
    talklint("init", "merge-driver")
    commit()


def write(text, path=INBOX_PATH):
    Path(path).write_bytes(text.encode())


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


FAULTY = inbox(
    ding(replied="true"),
    ding(ding_id="aaaaa1", replies=reply(), session_context='"a "b" C:\\x"'),
    ding(ding_id="aaaaa2").partition("\n")[2],
).replace("\n", "\r\n")


def test_diff_shows_what_fix_does_and_a_second_run_changes_nothing(repository):
    write(FAULTY)
    patch = talklint("check", "--diff")
    assert (patch.code, Path(INBOX_PATH).read_bytes()) == (1, FAULTY.encode())
    assert talklint("check", "--fix", "--format", "json").json["fixed"] == 4
    fixed = Path(INBOX_PATH).read_bytes()
    assert {line for line in patch.out.splitlines()[2:] if line.startswith("+")} == {
        "+replied: false",
        '+session_context: "a \\"b\\" C:\\\\x"',
        "+replied: true",
        "+<!-- ding-aaaaa2 -->",
    }
    assert fixed.count(b"\n") == fixed.count(b"\r\n")
    assert talklint("check", "--fix", "--strict").code == talklint("check", "--diff").code == 0
    assert Path(INBOX_PATH).read_bytes() == fixed


def test_an_ignored_rule_fixes_nothing_and_standard_input_is_fixed_to_standard_output(passing):
    write(text := inbox(ding(replied="true")))
    talklint("check", "--fix", "--ignore", "fake-reply")
    assert Path(INBOX_PATH).read_text("utf-8") == text
    assert talklint("check", "--fix", "-", stdin=text).out == inbox(ding())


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


def test_neither_gitignore_nor_a_move_takes_an_inbox_out_of_the_gate(repository):
    write(swap(INBOX, "replied: false", "replied: true"))
    write("inbox.md\n", ".gitignore")
    assert since().rules == ["fake-reply"]
    write(INBOX)
    git("mv", INBOX_PATH, INBOX_PATH.replace("inbox", "archive"))
    assert since().rules == ["rewritten-ding"]
