"""`--since`, against real git."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import commit, git, talklint
from samples import FAILING_INBOX, FAILING_RECORD, INBOX, INBOX_PATH, between, ding, inbox, reply, swap, write
from talklint.engine.changes import ChangeSet

RECORD = "output/discussions/2026-03-24-friday-deploys.md"


def since(ref="HEAD", *paths):
    return talklint("check", "--since", ref, "--format", "json", *paths)


def test_since_reports_only_what_is_new_and_follows_renames(failing):
    git("init")
    commit()
    assert (since().code, since().json["unchanged"]) == (0, since().json["files"])
    write(FAILING_INBOX + "\n")
    assert (since().code, since().json["preexisting"]) == (0, 2)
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
        (ding("Why? " * 100), ding("How? " * 100), ["rewritten-ding"]),
        (ding("Why? " * 100), ding("Why?"), []),
    ],
    ids=range(16),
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
    git("clone", "--depth=1", "--no-local", ".", "shallow")
    monkeypatch.chdir("shallow")
    assert since().code == 0
    result = since("HEAD~1")
    assert (result.code, "fetch-depth: 0" in result.err) == (2, True)


def test_neither_gitignore_nor_a_move_takes_an_inbox_out_of_the_gate(repository):
    write(swap(INBOX, "replied: false", "replied: true"))
    write("inbox.md\n", ".gitignore")
    assert since().rules == ["fake-reply"]
    write(INBOX)
    git("mv", INBOX_PATH, INBOX_PATH.replace("inbox", "archive"))
    assert since().rules == ["rewritten-ding"]


def conflicted(ours, theirs):
    return inbox(f"<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n")


OURS, THEIRS = ding("Ours?", ding_id="aaaaa1"), ding("Theirs?", ding_id="bbbbb2")
DAMAGED = inbox(OURS, THEIRS).encode().replace(b"Ours?", b"Ours\xff?")


@pytest.mark.parametrize(
    ("before", "after", "rules"),
    [
        (conflicted(OURS, THEIRS), conflicted(OURS, THEIRS), []),
        (conflicted(OURS, THEIRS), conflicted(OURS, ""), ["merge-conflict"]),
        (conflicted(OURS, THEIRS), inbox(OURS, THEIRS), []),
        (conflicted(OURS, THEIRS), inbox(OURS), ["rewritten-ding"]),
        (conflicted(OURS, THEIRS), None, ["rewritten-ding"] * 2),
        (DAMAGED, DAMAGED, []),
        (DAMAGED, DAMAGED.replace(b"replied: false", b"replied: true"), ["unreadable-file"]),
        (DAMAGED, inbox(swap(OURS, "Ours?", "Ours, mended?"), THEIRS), []),
        (DAMAGED, inbox(OURS), ["rewritten-ding"]),
        (DAMAGED, None, ["rewritten-ding"] * 2),
        (inbox(OURS).encode("utf-16"), inbox(OURS), []),
        (inbox(OURS).encode("utf-16"), None, ["rewritten-ding"]),
        ("", None, []),
    ],
    ids=range(13),
)
def test_a_file_that_was_unreadable_is_not_free_to_change(repository, before, after, rules):
    path = Path(INBOX_PATH)
    path.write_bytes(before if isinstance(before, bytes) else before.encode())
    commit()
    path.unlink() if after is None else path.write_bytes(after if isinstance(after, bytes) else after.encode())
    assert since().rules == rules


@pytest.mark.parametrize("is_new", [True, False])
def test_a_failing_record_with_a_new_date_and_a_new_topic_is_new(failing, is_new):
    git("init")
    commit()
    moved = RECORD.replace("03-24", "04-01")
    git("mv", RECORD, moved)
    text = swap(FAILING_RECORD, "2026-03-24", "2026-04-01")
    write(swap(text, "**Topic**: ", "**Topic**: Once more. ") if is_new else text, moved)
    assert ("mud-mixing" in since().rules) == is_new


def test_before_the_first_commit_every_finding_is_new(failing):
    git("init")
    assert since().rules == talklint("check", "--format", "json").rules != []


@pytest.mark.parametrize("name", ["notes.md", "record.md"])
def test_a_submodule_without_its_earlier_commit_matters_only_for_our_files(repository, name):
    Path("vendor").mkdir()
    write(FAILING_RECORD if name == "record.md" else "# Notes", f"vendor/{name}")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "first"]):
        git("-C", "vendor", *arguments)
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    git("commit", "-m", "Point to a commit that was never fetched")
    result = since()
    assert (result.code, "submodule vendor" in result.err) == ((2, True) if name == "record.md" else (0, False))


def test_skills_that_git_ignores_are_no_change(repository):
    git("rm", "-r", "--cached", ".claude")
    write(".claude/\n", ".gitignore")
    shutil.rmtree(".claude/skills/ivo-brandt-perspective")
    commit()
    assert talklint("check", "--format", "json").rules == ["unknown-skill"]
    write(Path(RECORD).read_text("utf-8") + "\n", RECORD)
    assert since().rules == []


PERSONAS = "constitution/demo/personas"
SKILL = ".claude/skills/ivo-brandt-perspective/SKILL.md"
CHANGES = {
    "delete an overlay": (f"{PERSONAS}/ridge-001/_v1.md", None),
    "delete a skill": (SKILL, None),
    "blank a skill": (SKILL, "# Nobody"),
    "add a skill": (".claude/skills/new-perspective/SKILL.md", "# New"),
    "give the sender to another actor": ("constitution/other/personas/summit/notes.md", "Notes"),
    "add an actor named like the sender": ("constitution/summit/notes.md", "Notes"),
    "ding one sibling": (f"{PERSONAS}/ridge-002/inbox.md", inbox(ding(to_persona="ridge-002", from_persona="summit"))),
    "ding another": (f"{PERSONAS}/basecamp/inbox.md", inbox(ding(to_persona="basecamp", from_persona="summit"))),
    "delete the inbox": (INBOX_PATH, None),
    "spoil a record": (RECORD, FAILING_RECORD),
    "tighten the configuration": ("talklint.toml", "[rules]\nlong-turn = { max-sentences = 1 }"),
    "delete the configuration": ("talklint.toml", None),
    "add other Markdown": ("docs/notes.md", "# Notes"),
}


def apply(changes):
    for path, text in map(CHANGES.get, changes):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).unlink(missing_ok=True) if text is None else write(text, path)


def test_checking_what_a_change_affects_gives_the_findings_of_checking_everything(repository, monkeypatch):
    write(INBOX + "\n" + ding(from_persona="summit"))
    commit()
    git("tag", "start")
    some_changes = st.lists(st.sampled_from(list(CHANGES)), max_size=3)

    @settings(max_examples=settings().max_examples // 4)
    @given(some_changes, some_changes, st.booleans())
    def compare(earlier, later, is_staged):
        git("reset", "--hard", "start")
        git("clean", "-fd")
        apply(earlier)
        commit()
        apply(later)
        if is_staged:
            git("add", "-A")
        selective = since().json["findings"]
        with monkeypatch.context() as patch:
            patch.setattr(ChangeSet, "_needs_check", lambda *_: True)
            assert since().json["findings"] == selective

    compare()


@pytest.mark.parametrize(
    ("change", "rule"),
    [("delete an overlay", "unspawned-persona"), ("delete a skill", "unknown-skill")],
)
def test_a_change_beside_a_file_is_reported_in_it(repository, change, rule):
    apply([change])
    assert rule in since().rules


def test_one_changed_record_is_the_only_file_checked(repository):
    apply(["spoil a record"])
    report = since().json
    assert report["files"] - report["unchanged"] == 1
