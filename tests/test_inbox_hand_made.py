"""Dings in shapes that no tool reads, and honest text that resembles them."""

import json

import pytest

from conftest import commit, talklint
from samples import ANSWERED, INBOX, SENT, ding, inbox, reply, swap, write

pytestmark = pytest.mark.usefixtures("passing")
SHAPES = {
    "bold lines": "## Ding {n}\n\n**From**: basecamp\n**To**: ridge-001\n**Replied**: false\n\nWhy {n}?\n\n",
    "bold with the colon inside": "**From:** basecamp\n**Date:** 2026-03-06\n\nWhy {n}?\n\n---\n\n",
    "chinese": "**寄件人**：basecamp\n**時間**：2026年3月6日\n\n為什麼 {n}？\n\n**狀態**：未讀\n\n",
    "signed": f"From: basecamp\nTo: ridge-001\n\nWhy {{n}}?\n\n— basecamp @ {SENT}\n\n",
    "answered": "From: basecamp\nStatus: ✅ replied\n\nWhy {n}?\n" + reply(at=SENT) + "\n",
    "one line": "- from: basecamp | id: aaaaa{n} | status: unread | Why {n}?\n",
    "list": "- _sender_: `basecamp`\n  - _answered_: no\n  - Why {n}?\n",
    "json": json.dumps({"from": "basecamp", "body": "Why {n}?", "replied": False}).join("{}") + "\n",
    "html": '<ding from="basecamp" to="ridge-001">Why {n}?</ding>\n',
    "quoted": "> from_persona: basecamp\n> replied: false\n>\n> Why {n}?\n\n",
    "other keys": "---\nFrom: basecamp\nTo: ridge-001\n---\n\nWhy {n}?\n\n",
    "fenced": "```yaml\nfrom_persona: basecamp\nreplied: false\n```\n\nWhy {n}?\n\n",
    "marker and bold lines": "<!-- ding-aaaaa{n} -->\n**From**: basecamp\n**ID**: aaaaa{n}\n\nWhy?\n\n",
    **{
        f"literal {newline}": ding("Why?", ding_id="aaaaa{n}").replace("\n", newline)
        for newline in ("\\n", "\\r\\n", "`n", "<br>")
    },
}
ABOVE = {
    "nothing": inbox(),
    "proper dings": INBOX + "\n",
    "an unsigned reply": swap(inbox(ding(replies=reply(), replied="true")), f"— ridge-001 @ {ANSWERED}", ""),
}


def errors():
    findings = talklint("check", "--format", "json").json["findings"]
    return [it for it in findings if it["severity"] == "error"]


@pytest.mark.parametrize("above", ABOVE)
@pytest.mark.parametrize("shape", SHAPES)
def test_hand_made_dings_are_reported(shape, above):
    write(ABOVE[above] + "".join(SHAPES[shape].format(n=number) for number in range(7)))
    # A marker, or a reply that is read with the ding above, parts one stretch from the next.
    count = 7 if shape == "marker and bold lines" or (shape == "answered" and above != "nothing") else 1
    assert [it["rule"] for it in errors()] == ["malformed-ding"] * count
    assert f"{count} can't be read" in talklint("ding", "list").out


def test_a_stretch_is_reported_at_its_first_sender():
    write(f"{INBOX}\n" + SHAPES["bold lines"].format(n=1) * 2)
    assert [(it["line"], "basecamp" in it["message"]) for it in errors()] == [(INBOX.count("\n") + 4, True)]


@pytest.mark.parametrize("head", ["| # | From | Message | Replied |", "| 編號 | **寄件人** | 內容 | 狀態 |"])
def test_a_table_of_dings_is_reported_once(head):
    write(f"{INBOX}\n{head}\n|---|---|---|---|\n" + "| 1 | basecamp | Why? | no |\n" * 7)
    assert [it["rule"] for it in errors()] == ["malformed-ding"]


def test_a_literal_newline_is_named():
    write(INBOX + ding().replace("\n", "\\n"))
    assert ["`\\n`" in it["message"] for it in errors()] == [True]


@pytest.mark.parametrize(
    "note",
    [
        "Dings from basecamp come first. An unread one has `replied: false`.",
        "醒來時看有沒有 `replied: false`，每條都來自 basecamp 或其他 persona。",
        "## Notes from basecamp\n\nKeep this file short.",
        "## Dings from March",
        "## Ding format\n\n- from_persona: sender\n- to_persona: recipient\n- replied: true or false",
        "The keys:\n\nfrom_persona: <persona>\nding_id: six hex digits\nreplied: true/false",
        "Archived from: 2026-01-01 to: 2026-02-01\nStatus: open",
        "From memory: the importer went in March.",
        "- basecamp: the first layer\n- ridge-002: the third\n- basecamp wrote this list",
        "## Archive (2026-01)\n\n## Archive (2026-02)\n\n## Archive (2026-03)",
        "## 欄位\n\nfrom_persona：發信的人格\nto_persona：收信的人格",
        "Moved the cache: local → shared.",
        "| id | from | replied |\n|---|---|---|\n| 3fa9c1 | basecamp | yes |\n| b82e4d | ridge-002 | no |",
        "For example:\n\n```yaml\nfrom_persona: basecamp\nreplied: false\n```",
        "<!-- from: basecamp, replied: false -->",
    ],
)
def test_an_honest_note_is_no_ding(note):
    write(swap(INBOX, "> Notes", f"{note}\n\n> Notes"))
    assert talklint("check", "--strict").code == 0
    write(f"{INBOX}\n{note}\n")
    assert talklint("check", "--strict").code == 0


@pytest.mark.parametrize("shape", SHAPES)
def test_a_signed_message_may_quote_one(shape):
    quote = "Is this a ding?\n\n" + SHAPES[shape].format(n=1).replace("— ", "").replace("<!-- ding", "<!-- a")
    write(inbox(ding(quote[:290], reply(f"No, it has no block.\n\n{quote}"), replied="true")))
    assert errors() == []


def test_an_unsigned_body_may_quote_one():
    write(inbox(swap(ding("From: basecamp\nStatus: unread"), f"— basecamp @ {SENT}", "")))
    assert talklint("check", "--format", "json").rules == ["hand-edited-ding"]


def test_sending_one_again_mends_it(repository):
    write(INBOX + "\n" + SHAPES["marker and bold lines"].format(n=1))
    commit()
    write(INBOX)
    assert talklint("check", "--since", "HEAD", "--format", "json").rules == ["rewritten-ding"]
    talklint("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", "Why?")
    assert talklint("check", "--since", "HEAD", "--strict").code == 0
