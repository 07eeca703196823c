"""Which files a walk claims."""

import os
import sys
from pathlib import Path

import pytest

from conftest import git, spawn, talklint
from samples import ENGLISH, FAILING_RECORD, HANS, HANT, INBOX, between
from talklint.engine.config import Configs, Settings
from talklint.engine.discovery import find_targets
from talklint.engine.listing import list_folders
from talklint.engine.paths import shown
from talklint.formats import FORMATS


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def found(*paths):
    return [shown(target.path) for target in find_targets(FORMATS, paths or ["."], Configs(Settings()))]


def test_files_are_claimed_by_place_or_by_title():
    ours = {
        ".hidden/deep/talk.md": HANT,
        "LOUD.MARKDOWN": HANS,
        "a/personas/p/inbox.md": "anything",
        "about.md": ENGLISH.replace("Record", "Record on Friday deploys", 1),
        "bilingual.md": ENGLISH.replace("# Mengdie", "# 梦蝶 Mengdie —"),
        "copy of inbox.markdown": INBOX,
        "output/discussions/2025/old.md": "anything",
        "output/discussions/saved.txt": HANS,
        "output/discussions/untitled.TXT": HANS.replace("# ", ""),
        "output/discussions/untitled.md": "anything",
        "windows.MD": "\ufeff" + ENGLISH.replace("\n", "\r\n"),
        "笔记/讨论.md": "---\n# a comment\ntags: x\n---\n" + HANS,
    }
    write(ours)
    assert found() == list(ours)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("output/discussions/README.md", "# Our records"),
        ("output/discussions/chart.png", ""),
        ("output/discussions/todo.txt", "Book the room."),
        ("README.md", f"# Mengdie Roundtable · Many voices\n\n{ENGLISH}"),
        ("about.md", "# Mengdie Roundtable · Many voices\n\nInstall it, and name a topic."),
        ("tips.md", "# Mengdie discussion for beginners\n\n## Topic\n\nPick one."),
        ("docs/discussions/plan.md", "# Plan"),
        ("mail/inbox.md", "# Inbox\n\n- buy milk"),
        ("personas/p/notes.md", "# Notes"),
        ("minutes.md", HANS.replace("梦蝶讨论记录", "周会记录")),
        ("format.md", "# 梦蝶讨论记录格式\n"),
        ("design.md", "# Persona Inbox design\n"),
        ("guide.md", f"# Guide\n\n```markdown\n{HANS}```\n"),
        ("snippet.md", f"Like this:\n\n```markdown\n{HANS}```\n"),
        ("long-snippet.md", f"Like this:\n\n```markdown\n{HANS * 4}```\n"),
        ("record.txt", HANS),
        (".git/record.md", HANS),
    ],
    ids=lambda value: value[:30] if value.isascii() and "\n" not in value else "",
)
def test_a_look_alike_is_left_alone(passing, name, text):
    write({name: text})
    result = talklint("check", "--format", "json")
    assert (result.json["files"], result.rules) == (17, [])


@pytest.mark.parametrize("in_git", [True, False])
def test_gitignore_is_followed_but_not_for_discussions(in_git):
    if in_git:
        git("init")
    skill = ".claude/skills/mengdie"
    write({".gitignore": "build/\n/output\nscratch.md\n", f"{skill}/.gitignore": "output/\n"})
    write(dict.fromkeys(("build/a.md", "docs/scratch.md", "docs/kept.md", "output/other.md"), HANS))
    write(dict.fromkeys(("output/discussions/a.md", f"{skill}/output/discussions/b.MD"), HANS))
    assert found() == [f"{skill}/output/discussions/b.MD", "docs/kept.md", "output/discussions/a.md"]
    assert found("docs") == ["docs/kept.md"]
    assert found("output/discussions") == ["output/discussions/a.md"]
    assert found("build/a.md") == ["build/a.md"]


def test_a_skills_records_are_found_where_all_of_dot_claude_is_ignored():
    write({".gitignore": ".claude/\n", ".claude/skills/mengdie/output/discussions/a.md": HANS})
    assert len(found()) == len(found(".claude")) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize("output", ["text", "json", "sarif", "github"])
def test_a_name_in_another_encoding_stops_no_walk_and_hides_no_record(passing, output):
    name = os.fsdecode("资料".encode("gbk"))
    write({f"{name}/deep/a.md": FAILING_RECORD, f"{name}.md": FAILING_RECORD, f"docs/{name}.md": "# Notes"})
    assert len(found()) == 19
    result = spawn("check", "--format", output)
    assert (result.code, "a.md" in result.out) == (1, True)


def test_a_walk_for_folders_alone():
    write({".gitignore": "build/", "a/b/c.md": "", "build/d/e.md": "", ".git/HEAD": ""})
    assert sorted(map(shown, list_folders("."))) == [".", "a", "a/b"]


def test_the_configuration_adds_and_excludes():
    write({"talklint.toml": 'records = ["talks/*.md"]\ninboxes = ["mail/"]\nexclude = ["old/"]'})
    write({"talks/a.md": "# 周会", "mail/ridge.md": "# Ridge", "old/b.md": HANS})
    assert found() == ["mail/ridge.md", "talks/a.md"]
    assert found("old/b.md") == ["old/b.md"]


def test_a_file_named_twice_is_checked_once():
    write({"a.md": HANS, "[draft] b.md": HANS})
    assert found(".", "a.md", "./a.md", "[draft] b.md") == ["[draft] b.md", "a.md"]


def test_wildcards_that_the_shell_left():
    write({"a.md": HANS, "b.md": HANS})
    assert found("*.md") == ["a.md", "b.md"]


def test_a_named_file_is_never_skipped_in_silence():
    write({"notes.md": "# Notes"})
    assert talklint("check", "notes.md", "--format", "json").rules == ["unknown-format"]
    assert talklint("check", "notes.md", "--skip-unknown").code == 0


def test_a_named_file_is_known_by_its_parts():
    write({"a.md": between(HANS, "# 梦蝶", "\n", "# 书店的事")})
    assert talklint("check", "a.md").code == 0


def test_a_skill_s_own_pages_and_templates_are_not_claimed():
    pages = ["SKILL.md", "templates/record.md", "docs/record-template.md", "output/discussions/index.md"]
    records = ["output/discussions/2026-03-24-which-template.md", "skills-and-agents.md"]
    write({**dict.fromkeys([*pages, *records], ENGLISH), "docs/README.md": INBOX, "templates/inbox.md": INBOX})
    assert found() == records
    assert talklint("check", "templates/record.md", "--select", "unknown-format").code == 0
