"""No output option overwrites what talklint reads."""

import os
from pathlib import Path

import pytest

from conftest import talklint
from samples import ENGLISH, INBOX_PATH
from texts import tree

COMMANDS = [("check", "--also", "markdown"), ("report", "--output")]
pytestmark = pytest.mark.parametrize("command", COMMANDS)


def assert_refused(folder, *arguments):
    before = tree(folder)
    assert talklint(*arguments).code == 2
    assert tree(folder) == before


@pytest.mark.parametrize(
    "file",
    [
        INBOX_PATH,
        "elsewhere.md",
        "minutes.txt",
        "talklint.toml",
        "new/pyproject.toml",
        ".gitignore",
        "output/discussions/new.md",
        "constitution/demo/personas/new/inbox.md",
        "constitution/demo/core/amendment_log.jsonl",
        "letters/dialogues/new.md",
        ".claude/skills/new/SKILL.md",
        "output",
        "--no-suppress",
    ],
)
def test_an_input_is_refused_whether_or_not_it_exists(passing, command, file):
    Path("elsewhere.md").write_text(ENGLISH, "utf-8")
    Path("talklint.toml").write_text('records = ["minutes.txt"]')
    assert_refused(passing, *command, file, "constitution", "output")


def test_a_named_file_and_a_named_configuration_are_refused(passing, command):
    Path("talk").write_text(ENGLISH, "utf-8")
    Path("ci.toml").write_text("strict = true")
    assert_refused(passing, *command, "talk", "talk")
    assert_refused(passing, *command, "ci.toml", "--config", "ci.toml")


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_links_are_seen_through(passing, command):
    os.link(INBOX_PATH, "hard")
    os.symlink("output/discussions", "folder")
    os.symlink("talklint.toml", "dangling")
    Path("real.toml").write_text("strict = true")
    os.symlink("../real.toml", "constitution/talklint.toml")
    for file in ("hard", "folder/new.md", "dangling", "real.toml"):
        assert_refused(passing, *command, file)


def test_a_run_that_fails_leaves_the_old_output(passing, command):
    Path("out").write_text("old")
    assert_refused(passing, *command, "out", "missing")


def test_an_earlier_output_is_replaced(passing, command):
    file = "reports/summary.md" if command[0] == "check" else "reports/page.html"
    assert [talklint(*command, file).code for _ in range(2)] == [0, 0]
    assert "talklint" in Path(file).read_text("utf-8")
