"""Inboxes that a Markdown formatter has been over. The shapes are those that mdformat and Prettier give."""

import re
import textwrap

import pytest

from conftest import commit, talklint
from samples import INBOX, ding, inbox, reply, write

BLOCK = re.compile(r"-->\n---\n(.*?)\n---\n", re.DOTALL)


def after_mdformat(text):
    joined = BLOCK.sub(lambda block: f"-->\n\n---\n\n## {' '.join(block[1].split())}\n", text)
    return joined.replace("\n---\n", f"\n{'_' * 70}\n")


def after_prettier_with_prose_wrap(text):
    return BLOCK.sub(lambda block: f"-->\n\n---\n\n{textwrap.fill(block[1], 80, break_on_hyphens=False)}\n---\n", text)


FORMATTERS = [after_mdformat, after_prettier_with_prose_wrap]


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_no_ding_that_a_formatter_broke_counts_as_read(passing, formatter):
    write(formatter(INBOX))
    assert "3 unread of 3" in talklint("ding", "list").out
    assert "3 unread of 3" in talklint("ding", "list", "--persona", "ridge-001").out


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_the_formatter_is_named_and_undoing_it_is_no_rewrite(repository, formatter):
    write(formatter(INBOX))
    findings = talklint("check", "--since", "HEAD", "--format", "json").json["findings"]
    assert [(it["rule"], "formatter" in it["message"]) for it in findings] == [("malformed-ding", True)] * 3
    commit()
    write(INBOX)
    assert talklint("check", "--since", "HEAD", "--strict").code == 0


def rules_after_change(old, new):
    write(inbox(ding(old, reply(f"Yes.\n\n{old}"), replied="true")))
    commit()
    write(inbox(ding(new, reply(f"Yes.\n\n{new}"), replied="true")))
    return talklint("check", "--since", "HEAD", "--format", "json").rules


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Is it *really* __done__?", "Is it _really_ **done**?"),
        ("Which?\n* one\n* two", "Which?\n\n- one\n\n- two"),
        ("1. one\n2. two", "1. one\n1. two"),
        ("See https://a.example/x.", "See <https://a.example/x>."),
        ("Is 2 * 3 in snake_case_?", "Is 2 \\* 3 in snake_case\\_?"),
        ("快取放在本機還是共用磁碟？", "快取放在本機\n還是共用磁碟？"),
        ("Run:\n\n    make clean", "Run:\n\n```\nmake clean\n```"),
        ("a|b\n-|-\n1|2", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
    ],
)
def test_a_respelling_is_no_rewrite(repository, old, new):
    assert rules_after_change(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Is it *really* done?", "Is it _nearly_ done?"),
        ("Is it done?", "~~Is it done?~~"),
        ("Is it done?", "<!-- Is it done? -->"),
        ("See [this](a.md).", "See [this](b.md)."),
        ("See it.\n\n[x]: a.md", "See it.\n\n[x]: b.md"),
        ("Run `make clean`.", "Run `make all`."),
        ("Is it not able?", "Is it notable?"),
    ],
)
def test_a_change_of_meaning_is_a_rewrite(repository, old, new):
    assert rules_after_change(old, new) == ["rewritten-ding"] * 2
