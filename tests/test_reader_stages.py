"""What the reader does with wrapped, joined and unplaced text."""

import re
import textwrap

import pytest

from samples import ENGLISH, HANS, between, lint, parse, rules, sub, swap


def verdicts(text):
    return [(it.rule, it.severity) for it in lint(text).findings if it.rule != "long-turn"]


def wrapped(text, width):
    """As a formatter wraps it: headings and tables stay, and a list item's further lines are indented."""

    def fill(line):
        indent = " " * len(re.match(r" *(?:- |\d\. )?", line)[0])
        return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)

    return "\n".join(line if line.startswith(("#", "|")) else fill(line) for line in text.split("\n"))


@pytest.mark.parametrize("width", range(40, 80, 5))
def test_wrapping_changes_no_header_and_no_disagreement(width):
    data, whole = parse(wrapped(ENGLISH, width)), parse(ENGLISH)
    for key in ("topic", "participants", "hosts"):
        assert data[key] == whole[key]
    assert data["conclusions"][0]["disagreements"] == whole["conclusions"][0]["disagreements"]
    assert rules(wrapped(ENGLISH, width)) == []


@pytest.mark.parametrize(
    "change",
    [
        ("\n**议题**", " **议题**", "\n**参与者**", " **参与者**"),
        ("\n\n**主持人**", " **主持人**"),
        ("【共识结论】\n", "【共识结论】 "),
        ("**顾明**：我反对", "\\*\\*顾明：\\*\\*我反对"),
    ],
)
def test_joined_lines_and_escaped_bold_are_read_as_before(change):
    assert parse(swap(HANS, *change)) == parse(HANS)


def test_joined_turns_get_one_warning_and_no_error():
    text = sub(HANS, r"(?<=[。？])\n\n(?=\*\*(?:顾明|唐果))", " ")
    assert rules(text).count("unplaced-text") == 1
    assert not {"silent-participant", "missed-round", "missing-phase", "few-turns"} & set(rules(text))


def test_a_table_wrapped_like_a_paragraph_is_named_as_the_cause():
    assert verdicts(ENGLISH.replace("|\n|", "| |")) == [("unplaced-text", "warning")]


@pytest.mark.parametrize("label", ["唐果拍着桌子：", "**唐果、顾明**：", "「唐果」：", "唐果\n", "- 唐果"])
def test_speech_under_no_usual_label_accuses_nobody(label):
    assert verdicts(HANS.replace("**唐果**：", label)) == [("unplaced-text", "warning")]


def test_a_participant_with_no_speech_at_all_is_still_an_error():
    assert ("silent-participant", "error") in verdicts(sub(HANS, r"^\*\*唐果\*\*：.*", ""))


def test_a_report_that_people_talked_is_no_free_discussion():
    text = between(HANS, "### 自由讨论", "## 结论", "### 自由讨论\n\n- 顾明、唐果进行了充分交流\n\n")
    assert ("missing-free-discussion", "error") in verdicts(text)


def test_an_unknown_title_in_a_layers_place_is_not_a_missing_layer():
    assert verdicts(swap(HANS, "【保留分歧点】", "【还没谈妥的】")) == [("unplaced-text", "warning")]
    assert ("incomplete-conclusion", "error") in verdicts(between(HANS, "【保留分歧点】", None))


@pytest.mark.parametrize("title", ["梦蝶讨论记录｜", "圆桌纪要："])
def test_the_topic_may_be_in_the_title(title):
    text = swap(between(HANS, "**议题**", "**参与者**"), "梦蝶讨论记录", f"{title}要不要开夜场")
    assert parse(text)["topic"] == "要不要开夜场"


def test_a_table_may_have_any_number_of_columns():
    text = sub(sub(ENGLISH, r"^\| (\w+) \|", r"| \1 |" + " x |" * 20), r"^\|---", "|---" * 21)
    assert parse(text)["conclusions"] == parse(ENGLISH)["conclusions"]


def test_a_common_word_is_not_a_surname_with_a_title():
    names = lint(HANS.replace("唐果", "個管師淑芬")).parsed.document.names
    assert (names.all_in("两个哥哥都不管"), names.all_in("问淑芬")) == ([], ["個管師淑芬"])
