"""A quote may not leave out a negation of its own clause."""

import json

import pytest

from conftest import talklint
from samples import CITED_ENGLISH, ENGLISH, swap, write
from talklint import api
from talklint.formats.discussion.evidence.citing import cite
from talklint.formats.discussion.evidence.proof import Evidence

IVOS_TURN = "Even a new column can lock a large table for hours."
DISTRUST = "I do not trust a new column on a large table."


def refusals(said, quote, record=ENGLISH):
    evidence = Evidence(api.parse(text=swap(record, IVOS_TURN, said)))
    return [it.message("en") for it in cite(evidence, {"position-1-1": [quote]}, "en")[1]]


@pytest.mark.parametrize(
    ("said", "quote", "clause"),
    [
        (DISTRUST, "trust a new column", DISTRUST),
        (DISTRUST, "I do … trust a new column", DISTRUST),
        (
            "Well, I don’t think Dr. Wu likes big rows; he left.",
            "likes big rows",
            "I don’t think Dr. Wu likes big rows",
        ),
        ("New columns are not safe, and rows are very cheap.", "New columns are … very cheap", ...),
        ('I never said "new columns are safe".', "new columns are safe", ...),
        ("I do **not**, however, trust a column.", "trust a column", "I do not, however, trust a column."),
        ("I do not (today, at least) trust a column.", "trust a column", ...),
        ("I do not... trust a column.", "trust a column", ...),
        ("Nobody here\nwants a new column.", "wants a new column", "Nobody here wants a new column."),
        ("说实话，我不反对买，只是太贵。", "反对买", "我不反对买"),
        ("我沒有說過應該買房。", "应该买房", ...),
        ("我们都不同意周五上线。", "周五上线", ...),
        ("我们都别在周五上线。", "我们都……周五上线", ...),
        ("我沒收到對方的通知。", "对方的通知", ...),
        ("这个别在周五上线。", "周五上线", ...),
        ("我不过问这件事。", "过问这件事", ...),
        ("不要买房、买汽车。", "买汽车", ...),
        ("我「不」反对买房。", "反对买房", ...),
    ],
)
def test_a_quote_cut_from_its_negation_is_refused_with_a_clause_that_passes(said, quote, clause):
    (message,) = refusals(said, quote)
    clause = said if clause is ... else clause
    assert message.endswith(f"quote the whole clause: “{clause}”")
    assert refusals(said, clause) == []


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        (DISTRUST, "not trust a new column"),
        (DISTRUST, "I do not … a large table"),
        ("No, we should wait.", "we should wait"),
        ("I don't like it but we should wait.", "we should wait"),
        ("It is not only slow and costly.", "slow and costly"),
        ('The "no deploys" rule is too strict.', "rule is too strict"),
        ("I won't ship (the tests are flaky).", "the tests are flaky"),
        ("We wait here, I do not mind, until next Monday.", "We wait here … until next Monday"),
        ("I did not want a column. Now I want a column.", "want a column"),
        ("I did not want a column.\n\n**Ivo**: Now I want a column.", "want a column"),
        ("- not today\n- ship on Monday", "ship on Monday"),
        ("不是太贵而是太慢了。", "太慢了"),
        ("要不要买房得看收入。", "得看收入"),
        *(
            (f"{word}应该买房。", "应该买房")
            for word in ("不过", "不僅", "非常", "別人", "未來", "特别", "無論如何", "不得不说")
        ),
    ],
)
def test_an_honest_quote_is_taken(said, quote):
    assert refusals(said, quote) == []


def test_a_name_is_no_negation():
    assert refusals("张无忌说得有道理。", "说得有道理", ENGLISH.replace("Nell", "张无忌")) == []


@pytest.mark.parametrize("label", ["Ivo, Round 2", "Ivo"])
def test_check_reports_such_a_footnote(label):
    cut = f"{label}: “trust a new column”"
    write(swap(CITED_ENGLISH, IVOS_TURN, DISTRUST, "Ivo, Round 2: “Migrations must wait until Monday”", cut), "talk.md")
    (finding,) = talklint("check", "talk.md", "--format", "json").json["findings"]
    assert finding["rule"] == "false-citation"
    assert finding["message"].endswith(f"Ivo said “{DISTRUST}”")


def test_record_cite_saves_no_such_quote():
    text = swap(ENGLISH, IVOS_TURN, DISTRUST)
    write(text, "talk.md")
    write(json.dumps({"position-1-1": ["trust a new column"]}), "quotes.json")
    assert DISTRUST in talklint("record", "cite", "talk.md", "--from", "quotes.json").err
    assert not api.parse("talk.md").citations


@pytest.mark.parametrize(("opening", "status"), [("I never said", "uncited"), ("I said", "found")])
def test_a_claim_that_repeats_negated_words_is_not_found(opening, status):
    text = swap(
        ENGLISH, IVOS_TURN, f"{opening} “locks are rare”.", "Weekend incidents take longer to fix |", "Locks are rare |"
    )
    assert [it.status for it in Evidence(api.parse(text=text)).claims if it.text == "Locks are rare"] == [status]


def test_conclude_saves_no_such_quote():
    text = swap(CITED_ENGLISH, IVOS_TURN, DISTRUST)
    write(text, "talk.md")
    conclusion = talklint("record", "show", "--yaml", "talk.md").out
    write(swap(conclusion, "Migrations must wait until Monday", "trust a new column"), "conclusion.yaml")
    assert DISTRUST in talklint("record", "conclude", "talk.md", "--from", "conclusion.yaml").err
    assert api.parse("talk.md").text == text
