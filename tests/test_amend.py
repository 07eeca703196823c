import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import commit, git, spawn, talklint
from constitutions import CORE, FAIR, HABIT, LATEST, LOG, REASON, RULE, V2, check, gate, log, save
from samples import swap
from talklint import api

posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
pytestmark = pytest.mark.usefixtures("repository")
V3 = CORE / "_v3.md"
SAVED = swap(FAIR, "version: 2", "version: 3", "constitution v2", "constitution v3")


def amend(text, *options, folder=CORE, reason=REASON):
    return talklint("amend", folder, "--from", "-", "--persona", "basecamp", "--reason", reason, *options, stdin=text)


def entries(folder=CORE):
    return [json.loads(line) for line in (folder / LOG.name).read_text("utf-8").splitlines()]


def files():
    return {path.name: path.is_file() and path.read_bytes() for path in CORE.iterdir()}


def test_it_writes_three_files_and_shows_the_change():
    result = amend(FAIR, "--approval", "self-review")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines()[1:] == ["- Stop for the day at ten.", "+ Stop for the day at six."]
    assert V3.read_text("utf-8") == LATEST.read_text("utf-8") == SAVED
    assert entries()[-1] | {"ts": ""} == {
        "ts": "",
        "version_from": 2,
        "version_to": 3,
        "actor": "demo",
        "persona": "basecamp",
        "section": "Habits",
        "diff_summary": "- Stop for the day at ten.; + Stop for the day at six.",
        "reason_source": REASON,
        "approval": "self-review",
    }
    assert gate() == []


def test_json_and_the_api():
    assert amend(FAIR, "--format", "json").json == {
        "path": V3.as_posix(),
        "version": 3,
        "changes": [{"old": "Stop for the day at ten.", "new": "Stop for the day at six."}],
        "findings": [],
        "warnings": [],
    }
    assert api.amend(CORE, V2, "basecamp", 'Back to "ten"\nafter\u2028all', revert=True).version == 4
    assert len(entries()) == 3
    assert gate() == []


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        (swap(V2, RULE, ""), REASON, "changed-core"),
        (swap(V2, RULE, "<!-- talklint-ignore-file changed-core: agreed -->\n"), REASON, "changed-core"),
        (FAIR, "TODO", "invalid-log-line"),
        (swap(FAIR, "200", "9", "English", "Dutch", "the inbox", "the news"), REASON, "large-amendment"),
        (swap(V2, "branch that", "branch\n  that"), REASON, "says the same"),
        ("", REASON, "empty"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause_and_writes_nothing(text, reason, cause):
    before = files()
    result = amend(text, reason=reason)
    assert (result.code, cause in result.err, files()) == (1, True, before)


def test_force_lets_only_warnings_through():
    assert amend(swap(V2, RULE, ""), "--force").code == 1
    result = amend(swap(FAIR, "200", "9", "English", "Dutch", "the inbox", "the news"), "--force")
    assert (result.code, result.err.count("large-amendment")) == (0, 1)


def test_a_hand_edit_of_latest_is_never_overwritten_and_can_be_filed():
    save(LATEST, FAIR)
    assert "edited by hand" in amend(swap(V2, "200", "100")).err
    assert amend(V2).code == 1
    assert amend(FAIR).code == 0
    assert gate() == []


def test_it_goes_on_from_amendments_in_place():
    text = swap(FAIR, "200", "9", "English", "Dutch", "2. Answering", "2. Guessing\n3. Answering")
    save(LATEST, text)
    log("Three things at once")
    commit()
    assert "changed-core" in amend(FAIR).err
    assert len(amend(swap(text, "the inbox", "the news"), "--format", "json").json["changes"]) == 1
    assert gate() == []


@pytest.mark.parametrize("old_log", [None, "", "[]\n", "\ufeff[]\r\n"])
def test_an_empty_or_missing_log_and_line_ends(old_log):
    folder = Path("constitution/demo/personas/basecamp")
    (folder / LOG.name).unlink()
    if old_log is not None:
        save(folder / LOG.name, old_log)
    save(folder / "_v1.md", "# basecamp\r\n\r\nA persona of the demo actor.\r\n")
    assert amend("# basecamp\n\nIt runs the import.\n", folder=folder).code == 0
    assert (folder / "_v2.md").read_bytes() == b"# basecamp\r\n\r\nIt runs the import.\r\n"
    assert json.loads((folder / LOG.name).read_text("utf-8-sig"))["version_to"] == 2
    assert gate() == []


def test_a_first_version_and_a_wrong_folder():
    folder = Path("constitution/demo/personas/summit")
    for wrong in (folder, CORE.parent, "output"):
        assert amend("# summit\n", folder=wrong).code == 2
    folder.mkdir()
    assert amend("# summit\n", folder=folder).code == 0
    assert [(it["version_from"], it["version_to"]) for it in entries(folder)] == [(None, 1)]
    assert gate() == []


def test_an_unreadable_file_stops_it():
    LOG.write_bytes(b"\xff")
    assert (amend(FAIR).code, V3.exists()) == (1, False)


def make_latest(form):
    if form != "copy":
        LATEST.unlink()
    if form == "link":
        LATEST.symlink_to("_v2.md")
    elif form == "link as text":
        save(LATEST, "_v2.md")
    elif form == "amended in place":
        save(LATEST, swap(V2, "at ten", "at nine"))
        log("One reason")
        log("Another reason")
    commit()


@pytest.mark.parametrize("saved", range(4))
@pytest.mark.parametrize("form", ["copy", pytest.param("link", marks=posix), "link as text", "amended in place"])
def test_a_run_that_is_killed_is_completed_by_the_next(form, saved):
    """The process ends on the spot, with no clean-up, once it has put `saved` files in place."""
    make_latest(form)
    save(
        ".git/killer/sitecustomize.py",
        f"""
import os
replace, done = os.replace, []
def replace_and_die(source, target):
    if len(done) < {saved}:
        done.append(replace(source, target))
    if len(done) == {saved}:
        os._exit(9)
os.replace = replace_and_die
""",
    )
    save(".git/new.md", FAIR)
    command = ["amend", CORE, "--from", ".git/new.md", "--persona", "basecamp", "--reason", REASON, "--commit"]
    assert spawn(*command, env={"PYTHONPATH": os.path.abspath(".git/killer")}).code == 9
    for _ in range(2):
        result = talklint(*command)
        assert (result.code, result.err) == (0, "")
    assert [it["version_to"] for it in entries() if "version_to" in it] == [2, 3]
    assert (CORE / "_v2.md").read_text("utf-8") == V2
    assert LATEST.read_text("utf-8") == ("_v3.md" if form == "link as text" else SAVED)
    assert LATEST.is_symlink() == (form == "link")
    assert git("status", "--porcelain").stdout == ""
    assert git("log", "-1", "--format=%s").stdout == f"[constitution-amend] demo/core v3: {REASON}\n"
    assert check("--since", "HEAD~") == []


def test_another_amendment_waits_for_an_unfinished_one():
    save(V3, FAIR)
    assert f"--from {V3.as_posix()}" in amend(swap(V2, "200", "100")).err


def test_amendments_at_once_lose_nothing():
    def run(number):
        arguments = ["--from", f".git/{number}.md", "--persona", "basecamp", "--reason", REASON]
        return spawn("amend", CORE, *arguments)

    for number in range(4):
        save(f".git/{number}.md", swap(V2, "at ten.", f"at ten.\n- Habit {number}"))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(run, range(4)))
    (winner,) = (number for number, result in enumerate(results) if result.code == 0)
    assert sum("would undo" in result.err for result in results) == 3
    assert f"Habit {winner}" in LATEST.read_text("utf-8")
    assert gate() == []


@pytest.mark.parametrize("draft", ["", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"])
def test_a_draft_that_cannot_be_read_is_not_blamed_on_a_version(passing, draft):
    result = talklint("amend", CORE, "--from", "-", "--persona", "basecamp", "--reason", REASON, stdin=draft)
    assert (result.code, "the new text can't be read" in result.err, "_v1.md" in result.err) == (1, True, False)


READING = "- Read the inbox before anything else.\n"
AMENDMENTS = {
    "changed": ("at ten", "at six"),
    "added": (HABIT, f"{HABIT}- Water the plants.\n"),
    "added in Chinese": (HABIT, f"{HABIT}- 每天浇花。\n"),
    "added a section": ("## Part 3", "### Garden\n\n- Water the plants.\n\n## Part 3"),
    "removed": (READING, ""),
    "moved": (READING, "", HABIT, f"{HABIT}  {READING}"),
    "disputed": ("others share.", "others share. [disputed by ann at 2026-03-09]"),
    "front matter": ("actor: demo", "actor: demo-two"),
}


@pytest.mark.parametrize("later", [0, 2])
@pytest.mark.parametrize("replacements", AMENDMENTS.values(), ids=AMENDMENTS)
def test_a_draft_that_undoes_an_amendment_needs_revert(replacements, later):
    text = swap(V2, *replacements)
    rows = "200"
    assert amend(text).code == 0
    for rows in map(str, range(70, 70 + later)):
        assert amend(swap(text, "200", rows)).code == 0
    before = files()
    draft = swap(V2, "200", rows, "English", "French")
    result = amend(draft, "--force")
    assert (result.code, "--revert" in result.err, files()) == (1, True, before)
    assert amend(draft, "--revert").code == 0
    assert gate() == []


def test_an_amendment_in_place_is_not_undone_either():
    make_latest("amended in place")
    assert "+ Stop for the day at ten." in amend(swap(V2, "English", "French")).err


def test_an_added_item_may_be_reworded_but_not_displaced():
    assert amend(swap(V2, HABIT, f"{HABIT}- Water the plants.\n")).code == 0
    assert "- Water the plants." in amend(swap(V2, HABIT, f"{HABIT}- Feed the cat.\n")).err
    assert amend(swap(V2, HABIT, f"{HABIT}- Water the plants at noon, before it gets hot.\n")).code == 0
    assert "--revert" in amend(swap(V2, "English", "French")).err


def test_a_fresh_draft_passes_whatever_its_time():
    assert amend(FAIR).code == 0
    save(".git/new.md", swap(FAIR, "at six", "at seven", READING, ""))
    os.utime(".git/new.md", (0, 0))
    assert talklint("amend", CORE, "--from", ".git/new.md", "--persona", "basecamp", "--reason", REASON).code == 0


def test_revert_does_not_open_the_core():
    assert "changed-core" in amend(swap(V2, RULE, ""), "--revert").err


@pytest.mark.parametrize("form", ["copy", pytest.param("link", marks=posix)])
@pytest.mark.parametrize("fault", ["full disk", "Ctrl-C"])
@pytest.mark.parametrize("step", range(3))
def test_a_write_that_fails_leaves_the_folder_as_it_was(monkeypatch, form, fault, step):
    make_latest(form)
    before, real, done = files(), os.replace, []

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def replace(source, target):
        done.append(real(source, target))
        if fault == "Ctrl-C" and len(done) == step + 1:
            raise KeyboardInterrupt
        if fault == "full disk" and len(done) == step:
            fill_disk()

    def fill_disk():
        patch.setattr(os, "fsync", full)
        patch.setattr(os, "symlink", full)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        if (fault, step) == ("full disk", 0):
            fill_disk()
        assert amend(FAIR).code == (130 if fault == "Ctrl-C" else 1)
    assert (files(), LATEST.is_symlink()) == (before, form == "link")
    assert amend(FAIR).code == 0
    assert {path.suffix for path in (CORE / ".talklint").iterdir()} <= {"", ".lock"}


@pytest.mark.parametrize("file", [LOG, LATEST])
def test_a_read_only_file_is_named_and_nothing_is_written(monkeypatch, file):
    before = files()
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != file.name)
    result = amend(FAIR)
    assert (result.code, f"{file.name} was not saved" in result.err, files()) == (1, True, before)


@pytest.mark.parametrize(
    ("title", "saved"),
    [
        ("constitution v2", "constitution v3"),
        ("憲法第 1 版", "憲法第 3 版"),
        ("kimi-v2, Version 2.0", "kimi-v2, Version 3.0"),
        ("v2.1", "v2.1"),
        ("v2 → v3", "v2 → v3"),
    ],
)
def test_a_version_does_not_keep_an_earlier_number(title, saved):
    draft = swap(FAIR, "constitution v2", title)
    for _ in range(2):
        assert amend(draft).code == 0
    assert V3.read_text("utf-8") == swap(FAIR, "constitution v2", saved, "version: 2", "version: 3")
    assert (amend(draft, reason="Another reason altogether").code, gate()) == (1, [])
    assert not (CORE / "_v4.md").exists()
