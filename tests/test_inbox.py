"""The inbox reader, and the edges of the inbox rules."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from conftest import talklint
from samples import ANSWERED, INBOX, INBOX_PATH, SENT, ding, findings, inbox, parse, reply, rules, swap

OTHER = ding("Second.", ding_id="f00d42")
SIGNATURE = f"— basecamp @ {SENT}"


def unread(count, **changes):
    return [ding(f"Question {number}?", ding_id=f"abc00{number}", **changes) for number in range(count)]


def test_the_sample_gives_these_values():
    data = parse(INBOX)
    assert data["persona"] == "ridge-001"
    assert data["dings"][0] == {
        "from_persona": "basecamp",
        "to_persona": "ridge-001",
        "ding_id": "3fa9c1",
        "ding_at": "2026-03-02T09:15:00Z",
        "session_context": "after the import change",
        "expects_reply": True,
        "replied": True,
        "body": "Did the smaller batches stop the import from timing out?",
        "replies": [
            {"by": "ridge-001", "at": "2026-03-03T08:00:00Z", "body": "Yes. The slowest batch now takes 40 seconds."}
        ],
        "marker": "3fa9c1",
        "signed": True,
    }
    assert [it["replied"] for it in data["dings"]] == [True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        INBOX.replace("\n\n", "\n"),
        INBOX.replace("\n", "  \n"),
        INBOX.replace("\n", "\r"),
        INBOX.removesuffix("\n\n---\n"),
        INBOX.replace("\n---\n\n<!--", "\n<!--"),
        INBOX.replace("-->\n", "-->\n\n"),
        INBOX.replace("— ", "-- "),
        INBOX.replace("Inbox: ridge-001", "Inbox (ridge-001)"),
        INBOX.replace("reply by", "Reply By"),
        INBOX.replace("Inbox: ", "inbox："),
        INBOX.replace("ding_id: 3fa9c1", 'ding_id: "3fa9c1"  # from the script'),
        INBOX.replace("replied: true", "replied: True"),
        "---\ntags: inbox\n---\n" + INBOX,
        INBOX.replace("> Notes", f"```\n{ding()}```\n\n> Notes"),
        INBOX.replace("> Notes", "```\n> Notes"),
    ],
    ids=range(15),
)
def test_other_ways_to_write_it(text):
    assert parse(text) == parse(INBOX)
    assert rules(text) == []


def test_the_protocols_example_filled_in():
    """Ordinal markers, and no blank lines."""
    first = ding(
        "哼，新的排程真的比較快嗎？", reply("報告，快了一倍。"), replied="true", session_context='"排程上線後"'
    )
    text = swap(inbox(first, OTHER), "ding-e51b07", "ding-001", "ding-f00d42", "ding-002", "\n\n", "\n")
    assert [(it["marker"], len(it["replies"])) for it in parse(text)["dings"]] == [("001", 1), ("002", 0)]
    assert rules(text) == []


@pytest.mark.parametrize("ding_id", ["007350", "53e237", "5319E7", "123456", "0b0101", "000000"])
def test_an_id_is_never_a_number(ding_id):
    text = inbox(ding(ding_id=ding_id))
    assert parse(text)["dings"][0]["ding_id"] == ding_id
    assert rules(text) == []


@pytest.mark.parametrize("name", ["007", "no", "null", "true", "山脊", "ridge 2", "2026-01-01"])
def test_a_name_is_source_text(name):
    text = inbox(ding(from_persona=name))
    assert parse(text)["dings"][0]["from_persona"] == name
    assert rules(text) == []


@pytest.mark.parametrize(
    "body",
    [
        "Above.\n\n---\n\nBelow.",
        "Why is it\nreplied: false\nstill?",
        f"Write this:\n\n### reply by ridge-001 @ {ANSWERED}\n\nand go on.",
        "Look:\n\n```python\nprint(1)",
        f"Like so:\n\n```\n{ding('x', ding_id='aaaaaa', ding_at=ANSWERED)}```",
        f"Like so:\n\n```\n{ding('x', ding_id='aaaaaa')}```",
        f"```\n{ding('x', ding_id='aaaaaa', ding_at=ANSWERED)}```\n\nAnd:\n\n```python",
        f"```\n\n```\n{ding('x', ding_id='aaaaaa', ding_at=ANSWERED)}```",
        f"You wrote:\n\n— ridge-001 @ {SENT}\n\nIs it so?",
        "---\nreplied: true\n---\nLike that?",
        "a\u2028b\x0cc\x85d",
    ],
    ids=range(11),
)
def test_a_body_runs_to_its_own_signature(body):
    answer = body.replace("— ridge", "— hill") + "\n\nThat reads well."
    text = inbox(ding(body, reply(answer), replied="true"), OTHER)
    first, second = parse(text)["dings"]
    assert (first["body"], second["body"]) == (body, "Second.")
    assert [it["body"] for it in first["replies"]] == [answer]
    assert rules(text) == []


@pytest.mark.parametrize("form", ["```\n{}```\n", "````md\n```\n{}````\n"])
def test_a_body_may_quote_any_number_of_dings(form):
    body = "".join(form.format(ding("x", ding_id=f"aaa{number:03}")) for number in range(100)) + "Like so?"
    assert [it["body"] for it in parse(inbox(ding(body), OTHER))["dings"]] == [body, "Second."]


def test_open_fences_in_two_dings_do_not_pair_up():
    text = inbox(ding("```\none"), ding("```\ntwo", ding_id="f00d42"))
    assert [it["body"] for it in parse(text)["dings"]] == ["```\none", "```\ntwo"]


def test_an_unsigned_body_ends_at_the_first_reply_or_the_next_ding():
    text = inbox(ding("One.", reply(), replied="true"), ding("Two.", ding_id="abc123"), OTHER).replace(SIGNATURE, "", 2)
    assert [(it["body"], it["signed"]) for it in parse(text)["dings"]] == [
        ("One.", False),
        ("Two.", False),
        ("Second.", True),
    ]
    assert rules(text) == ["hand-edited-ding"] * 2


def test_a_fake_reply_is_reported_at_its_flag():
    (finding,) = findings(inbox(ding(replied="true")))
    assert finding[1:7] == (14, 1, 14, 14, "fake-reply", "error")


@pytest.mark.parametrize(
    "body",
    [
        *(
            "",
            "...",
            "……。",
            "—",
            "\u200b",
            "\u3164",
            "<!-- later -->",
            "<!--\nlater\n-->",
            "TODO",
            "（待补充）",
            "待回覆",
        ),
        *(
            "[reply]",
            "{{reply}}",
            "<your reply here>",
            "### Answer",
            "— ridge-001",
            "```\n```",
            "&nbsp;",
            "<br>",
            "- [ ]",
        ),
        *("TODO: answer this", "(empty)", "（無內容）", "<p></p>", "TODO" + " " * 300 + "\n..."),
    ],
    ids=lambda body: body[:20],
)
def test_a_reply_that_says_nothing(body):
    assert rules(inbox(ding(replies=reply(body), replied="true"))) == ["fake-reply"]


@pytest.mark.parametrize(
    "body",
    [
        "已閱",
        "ack received",
        "好",
        "No.",
        "👍",
        "42",
        "The TODO is done.",
        "```\nmake clean\n```",
        "#12 fixes it",
        "Here.",
        "这里",
        "已回复",
        "Answer: 42",
        "Your text is fine.",
        "Can the old importer go? Yes.",
        "The old importer can go.",
        "无",
        "Not yet.",
        "訊息已閱，但 ridge-001 暫時不予置評。",
        "ack received, I will answer after more sessions.",
    ],
)
def test_a_reply_that_says_something(body):
    assert rules(inbox(ding(replies=reply(body), replied="true"))) == []
    assert rules(inbox(ding(replies=reply(body)))) == ["unmarked-reply"]


def test_only_the_recipient_can_reply():
    assert rules(inbox(ding(replies=reply(by="basecamp"), replied="true"))) == ["fake-reply"]


@pytest.mark.parametrize("by", ["demo/ridge-001 @", "ridge-001 at", "ridge-001 —", "**ridge-001** @"])
def test_a_reply_under_an_odd_heading_is_no_fake_and_keeps_its_signature(by):
    text = swap(inbox(ding(replies=reply(), replied="true")), "by ridge-001 @", f"by {by}")
    assert [(it.rule, it.fixable) for it in findings(text)] == [("hand-edited-ding", False)]


@pytest.mark.parametrize(
    "heading",
    [
        "by `ridge-001` @ {}",
        "by @ridge-001 @ {}",
        "by ridge-001 → basecamp @ {}",
        "by ridge-001 @ {} (re: e51b07)",
        "by ridge-001 @ {} (0c0ffe)",
        "to ding-E51B07 by ridge-001 @ {}",
    ],
)
def test_a_heading_may_mark_up_the_name_or_say_whom_it_answers(heading):
    plain = inbox(ding(replies=reply(), replied="true"))
    text = swap(plain, f"by ridge-001 @ {ANSWERED}", heading.format(ANSWERED))
    assert (parse(text), rules(text)) == (parse(plain), [])


def test_a_reply_that_names_another_ding_answers_neither():
    text = inbox(ding(), OTHER) + reply().replace(ANSWERED, f"{ANSWERED} (re: e51b07)", 1)
    (finding,) = findings(text)
    assert (finding.rule, finding.help, finding.fixable) == ("hand-edited-ding", "move it under ding e51b07", False)


@pytest.mark.parametrize(("first", "fixable"), [(ding(), False), (ding(replies=reply(), replied="true"), True)])
def test_an_appended_reply_marks_the_last_ding_only_if_no_other_waits(first, fixable):
    assert [(it.rule, it.fixable) for it in findings(inbox(first, OTHER) + reply())] == [("unmarked-reply", fixable)]


@pytest.mark.parametrize("footer", ["最後更新：2026-03-07", "## Archive\n\nOlder dings are elsewhere."])
def test_a_footer_is_no_answer_under_an_empty_heading(footer):
    text = inbox(ding(replies=f"\n### reply by ridge-001 @ {ANSWERED}\n", replied="true")) + footer
    assert "fake-reply" in rules(text)


def test_a_section_title_is_no_part_of_the_unsigned_body_above_it():
    text = inbox(swap(ding("One."), SIGNATURE, ""), "## June\n\n", OTHER)
    assert [it["body"] for it in parse(text)["dings"]] == ["One.", "Second."]


def test_a_nudge_does_not_use_up_the_answer():
    nudge = reply("Any news?", by="basecamp")
    assert rules(inbox(ding(replies=nudge + reply(), replied="true"))) == []
    assert rules(inbox(ding(replies=reply() + nudge, replied="true"))) == ["ding-as-dialogue"]


@pytest.mark.parametrize("form", ["{}: {}", "- {}: {}", "**{}**：{}\n", "| {} | `{}` |"])
def test_keys_outside_a_block_are_not_passed_over(form):
    def keys(sender, flag):
        pairs = (("from_persona", sender), ("ding_id", "abc123"), ("replied", flag))
        return "## Ding\n" + "".join(form.format(*pair) + "\n" for pair in pairs) + "\n"

    for text in (inbox(keys("basecamp", "true"), OTHER), inbox(OTHER, keys("basecamp", "true"))):
        assert [(it.rule, it.subject) for it in findings(text)] == [("malformed-ding", "abc123")]
    assert rules(inbox(keys("who sent it", "whether it is answered"), OTHER)) == []
    assert rules(inbox(f"```\n{keys('basecamp', 'true')}```\n\n", OTHER)) == []


def test_an_fyi_needs_no_reply():
    assert rules(inbox(ding(expects_reply="false", replied="true"))) == []


def test_an_empty_reply_before_a_real_one_is_no_dialogue():
    assert rules(inbox(ding(replies=reply("") + reply(), replied="true"))) == []


def test_five_unread_pass_and_more_are_reported_once():
    assert rules(inbox(*unread(5))) == []
    assert rules(inbox(*unread(6, expects_reply="false"))) == ["unread-backlog"]
    (finding,) = findings(inbox(*unread(8)))
    assert "8 unread" in finding.message
    assert "ding escalate" in finding.help


def test_a_long_ding_is_counted_without_white_space():
    assert rules(inbox(ding("字 \n" * 300))) == []
    assert rules(inbox(ding("字" * 301))) == ["long-ding"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ding_id": "12"}, "must look like a7f3c2"),
        ({"ding_id": "a7f3cg"}, "must look like a7f3c2"),
        ({"ding_at": "2026-02-30T09:00:00Z"}, "must look like 2026-"),
        ({"ding_at": "2026-03-06 09:00"}, "must look like 2026-"),
        ({"ding_at": "2026-03-06T09:00:00"}, "must look like 2026-"),
        ({"ding_at": "yesterday"}, "must look like 2026-"),
        ({"replied": "yes"}, "must be true or false"),
        ({"replied": '"true"'}, "must be true or false"),
        ({"replied": None}, "`replied` is missing"),
        ({"to_persona": ""}, "is empty"),
        ({"to_persona": "[a, b]"}, "must be text"),
        ({"replied": None, "replyed": "false"}, "did you mean `replied`"),
        ({"priority": "high"}, "is not a known key"),
        ({"body": ""}, "`body` is empty"),
    ],
)
def test_a_bad_field_is_one_violation_at_its_line(changes, words):
    (finding,) = findings(inbox(ding(**changes), OTHER))
    assert finding.rule == "schema-violation"
    assert words in finding.message
    key, value = list(changes.items())[-1]
    if value:
        assert finding.excerpt == f"{key}: {value}"


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (ding(replied="true", session_context="[open"), "broken YAML"),
        (ding(replied="true\nreplied: false"), "`replied` twice"),
        (swap(ding(replied="true"), "replied: ", "replied："), "half-width colon"),
        (swap(ding(), "false\n---\n", "false\n"), "never closed"),
        ("<!-- ding-abc123 -->\n\nNo block.\n\n", "no YAML block"),
        (ding(session_context="[" * 30 + "]" * 30), "limit of 20"),
        (ding(a="&a x", b="[" + "*a, " * 21 + "]"), "limit of 20"),
        (ding(session_context="x" * 70000), "limit of 65536"),
        (ding(session_context="a\x07b"), "broken YAML"),
    ],
    ids=range(9),
)
def test_a_malformed_ding_is_not_judged_but_the_others_are(broken, words):
    first, second = findings(inbox(broken, ding(ding_id="f00d42", replied="true")))
    assert (first.rule, second.rule, second.subject) == ("malformed-ding", "fake-reply", "f00d42")
    assert words in first.message


def test_aliases_that_multiply_are_refused():
    levels = {f"k{n}": f"&a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 30)}
    assert rules(inbox(ding(k0="&a0 x", **levels))) == ["malformed-ding"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<!-- ding-e51b07 -->\n", "", "has no marker"),
        ("ding-e51b07", "ding-e51b08", "does not match"),
        (SIGNATURE, "", "has no signature"),
        (SIGNATURE, f"— summit @ {SENT}", "should be"),
        (f"— ridge-001 @ {ANSWERED}", "", "has no signature"),
        (f"### reply by ridge-001 @ {ANSWERED}", "", "lacks its full heading"),
        (ANSWERED, "2026-03-06T16:59:00+08:00", "dated before"),
    ],
)
def test_a_hand_edit(old, new, words):
    (finding,) = findings(swap(inbox(ding(replies=reply(), replied="true")), old, new))
    assert finding.rule == "hand-edited-ding"
    assert words in finding.message


def test_ids_are_the_same_in_either_case():
    assert rules(inbox(ding(), ding(ding_id="E51B07"))) == ["duplicate-ding-id"]


def test_the_folder_names_the_owner_before_the_title_does(passing):
    text = swap(inbox(ding()), "Inbox: ridge-001", "Inbox: basecamp")
    assert rules(text) == ["wrong-inbox"]
    assert rules(text, INBOX_PATH) == []


def test_a_misaddressed_ding_is_one_fault():
    assert rules(inbox(ding(to_persona="summit", replies=reply(), replied="true"))) == ["wrong-inbox"]


@pytest.mark.parametrize(
    ("sender", "expected"),
    [
        *((name, ["cross-actor-ding"]) for name in ("other", "harbour", "other/basecamp")),
        ("basecamp", []),
        ("demo/basecamp", []),
        ("stranger", ["unknown-sender"]),
    ],
)
def test_another_actors_sender(passing, sender, expected):
    for persona in ("harbour", "basecamp"):
        Path("constitution/other/personas", persona).mkdir(parents=True)
    assert rules(inbox(ding(from_persona=sender)), INBOX_PATH) == expected


def test_spawning_is_checked_only_in_a_constitution_tree():
    assert rules(INBOX, "notes/personas/ridge-001/inbox.md") == []
    for persona in ("basecamp", "ridge-002"):
        Path("letters", persona).mkdir(parents=True)
    assert [it.message.partition(":")[0] for it in findings(INBOX, INBOX_PATH)] == ["ridge-001 has no overlay"]


def test_a_letter_takes_three_inboxes_and_one_sender(passing):
    personas = Path(INBOX_PATH).parents[1]
    shutil.copytree(personas / "ridge-002", personas / "ridge-003")
    (personas / "summit").mkdir()

    def send(persona, sender):
        text = inbox(ding(from_persona=sender)).replace("ridge-001", persona)
        (personas / persona / "inbox.md").write_text(text, "utf-8")
        return talklint("check", "constitution", "--format", "json").rules

    assert send("ridge-001", "basecamp") == send("ridge-002", "basecamp") == send("ridge-003", "summit") == []
    assert send("ridge-003", "basecamp") == ["ding-as-letter"] * 3


def test_a_long_wait_is_a_note(monkeypatch):
    def sent(days):
        return inbox(ding(ding_at=f"{datetime.now(UTC) - timedelta(days):%Y-%m-%dT%H:%M:%SZ}"))

    assert rules(sent(15)) == []
    monkeypatch.delenv("SOURCE_DATE_EPOCH")
    assert [it.severity for it in findings(sent(15))] == ["info"]
    assert (rules(sent(13)), rules(sent(15))) == ([], ["unanswered-ding"])


@pytest.mark.parametrize(
    "body",
    [
        "(no reply)",
        "（略）",
        "稍後補",
        "回覆：",
        "$BODY",
        "${reply}",
        *(
            "[Insert reply]",
            "<reply body>",
            "Your reply goes here.",
            "TODO(ridge-001): say",
            "TODO 回覆",
            "**Answer:**",
        ),
        *("（內容待補）", "（尚未回复）", "{body}", "（空）", "_(no content)_", "请在此填写回复"),
        "null",
        "Lorem ipsum dolor.",
        "> Can the old importer go?",
        *(
            "Can the old importer go?",
            "**Can the old\nimporter go?**",
            "WIP",
            "稍后回复",
            "TBD - will fill in",
            "（沉默）",
        ),
    ],
)
def test_a_stand_in_for_a_reply_is_fake(body):
    assert rules(inbox(ding(replied="true", replies=reply(body)))) == ["fake-reply"]
    assert rules(inbox(ding(replied="true", replies=reply(f"{body}\n\nYes.")))) == []


@pytest.mark.parametrize(
    "body", ["API Error: 529 overloaded", 'Traceback (most recent call last):\n  File "a.py"\n    run()']
)
def test_a_tools_error_is_no_reply(passing, body):
    Path(INBOX_PATH).write_text(inbox(ding(replied="true", replies=reply(body))), "utf-8")
    assert talklint("check", "--format", "json").rules == ["fake-reply"]
    assert talklint("ding", "reply", "--persona", "ridge-001", "--ding-id", "e51b07", "--body", body).code == 1


def test_a_configured_stand_in_may_be_long():
    Path("talklint.toml").write_text('labels.no-reply = ["this message was left blank on purpose"]')
    assert rules(inbox(ding(replied="true", replies=reply("This message was left blank on purpose.")))) == [
        "fake-reply"
    ]


def test_a_bad_field_is_named_in_the_users_language():
    Path("inbox.md").write_text(inbox(ding(replied="yes")), "utf-8")
    assert "叮 e51b07 的 `replied` 必须是" in talklint("check", "inbox.md", "--lang", "zh-Hans").out
