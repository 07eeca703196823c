"""Reading citations, and telling them from a user's own footnotes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import talklint
from samples import parse, swap, write
from talklint.formats.discussion.footnotes import definition_text, one_line

RECORD = """\
# Mengdie Discussion Record

**Date**: 2026-05-02
**Topic**: Should the ferry run at night?
**Participants**:
- Ada
- Ben
- Cy

**Host**: Mengdie

## Discussion

### Round 1

**Ada**: Nurses finish at midnight and have no way home.

**Ben**: The crew is too small for a night shift.

**Cy**: Fog makes the crossing unsafe after dark.

## Conclusion

**Consensus**
Try one late boat.

**Perspectives**
| Participant | Core view | Disagreement |
|---|---|---|
| Ada | **Late workers need it** | vs Ben |

**Remaining disagreements**

1. All night?
   - Positions: Ada thinks it should run; Ben and Cy think it should not
   - Why unresolved: nobody knows the cost

## Encore

### Encore round 1

**Ada**: Start in June.

**Summary**: It starts in June.
"""
NURSES = "\n[^1]: Ada, Round 1: “Nurses finish at midnight”\n"


def parsed(text):
    write(text, "record.md")
    return talklint("parse", "record.md").json


def test_parse_gives_each_claim_without_its_marks_and_with_its_quotes():
    marked = swap(
        RECORD,
        *("late boat.", "late[^1] boat.[^2]"),
        *("need it**", "need it**[^1]"),
        *("should run;", "should run[^1];"),
        *("should not", "should not[^fog][^2]"),
        *("starts in June.", "starts in June.[^4]"),
    )
    notes = (
        '[^2]: Ben, round one: "The crew is\n    too small"\n'
        "[^fog]: Cy，第一輪：「Fog makes」\n"
        "[^4]: Ada, Encore: “Start in June”\n"
    )
    expected = parsed(RECORD)
    conclusion = expected["conclusions"][0]
    conclusion["consensus_evidence"] = ["Nurses finish at midnight", "The crew is too small"]
    conclusion["views"][0]["evidence"] = ["Nurses finish at midnight"]
    quotes = ("Nurses finish at midnight", "The crew is too small", "Fog makes")
    for position, quote in zip(conclusion["disagreements"][0]["positions"], quotes, strict=True):
        position["evidence"] = [quote]
    expected["encores"][0]["summary_evidence"] = ["Start in June"]
    assert parsed(marked + NURSES + notes) == expected
    assert "schema-violation" not in talklint("check", "--format", "json", "record.md").rules


@pytest.mark.parametrize(
    "definition",
    [
        "",
        "[^1]: See the timetable.",
        "[^1]: Mill: “over himself”",
        "[^1]: From the book that Ada lent me: “over himself”",
        "[^1]: Mill, On Liberty: “over himself”",
        "[^1]: 密尔，自由论：「个人是最高的主权者」",
        "\\[^1]: Ada, Round 1: “Nurses finish at midnight”",
        f"```{NURSES}```",
        f"<!--{NURSES}-->",
    ],
)
def test_a_users_own_footnote_stays_text(definition):
    conclusion = parsed(swap(RECORD, "late boat.", "late boat.[^1]") + f"\n{definition}\n")["conclusions"][0]
    assert conclusion["consensus"] == "Try one late boat.[^1]"
    assert "consensus_evidence" not in conclusion


def test_a_mark_in_a_turn_stays_text():
    in_turn = swap(RECORD, "way home.", "way home.[^1]")
    assert "Nurses finish at midnight”" in json.dumps(parsed(in_turn + NURSES), ensure_ascii=False)
    record = parsed(swap(in_turn, "late boat.", "late boat.[^1]") + NURSES)
    assert record["phases"][0]["turns"][0]["text"].endswith("way home.[^1]")
    assert record["conclusions"][0]["consensus"] == "Try one late boat."


def test_a_citation_whose_mark_was_deleted_is_part_of_nothing():
    assert parsed(RECORD + NURSES) == parsed(RECORD)


@given(st.lists(st.sampled_from([*"a 字\n\\*_`[]<>&|”」:，", "<!--", "-->", "[^1]", "```"])).map("".join))
def test_any_quote_is_read_back(quote):
    for lang in ("en", "zh-Hant"):
        text = swap(RECORD, "late boat.", "late boat.[^1]") + "\n" + definition_text("1", "Ada", "free", quote, lang)
        assert parse(text)["conclusions"][0]["consensus_evidence"] == [one_line(quote)]


@pytest.mark.parametrize("label", ["Ada: ", "Ada：", "**Ada**: ", "Ada said, ", "Ada 说：", "Ada (Round 1): ", "Ada "])
def test_a_footnote_that_names_a_speaker_and_no_phase_is_a_quote(label):
    text = swap(RECORD, "late boat.", "late boat.[^1]")
    assert parsed(f"{text}\n[^1]: {label}“Nurses finish at midnight”\n") == parsed(text + NURSES)
    write(f"{text}\n[^1]: {label}“Nurses can swim home”\n", "talk.md")
    assert "false-citation" in talklint("check", "talk.md").out
