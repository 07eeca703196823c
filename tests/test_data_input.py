"""YAML that is given to a writer is read whole, or refused with the way to write it."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import talklint
from samples import ENGLISH
from talklint.cli.data_input import as_yaml, read_data
from talklint.model.errors import UsageError


def read(text):
    Path("input").write_text(text, "utf-8")
    return read_data("input", "turns")


@pytest.mark.parametrize(
    "text",
    [
        "Count the # of seats",
        "第 #3 号",
        '"Never" # 1 rule',
        "# of seats\n    is low",
        "Seats\n    # of them",
        "Seats\n#3 is free",
        "| # of seats\n    is low",
        "|\n      Seats\n    # of them",
        "!urgent seats",
        "! seats",
        "&more seats",
        "*really* seats",
        "Seats\n  text: Tables",
        "Seats\n---\nTables",
        "{seats, tables}",
        "[laughs]",
        "{seats: tables}",
        '"C:\\new folder"',
        '"D:\\Plans"',
        "Seats\n  my rule: none",
    ],
)
def test_words_that_would_be_lost_are_refused(text):
    Path("talk.md").write_text(ENGLISH, "utf-8")
    result = talklint("record", "say", "talk.md", "--from", "-", stdin=f"- speaker: Ivo\n  text: {text}\n")
    assert (result.code, "on the next line" in result.err) == (2, True)
    assert Path("talk.md").read_text("utf-8") == ENGLISH


def test_a_repeated_key_in_json_is_refused():
    with pytest.raises(UsageError):
        read('{"text": "Seats", "text": "Tables"}')


@pytest.mark.parametrize("text", ["null", "~", "007", "1e3", "no", "12:30", "C# is fine", "好😀 wow! a & b * c, [d]"])
def test_plain_text_stays_text(text):
    assert read(f"text: {text}\nnext: x") == {"text": text, "next": "x"}


def test_comments_that_touch_no_text_are_comments():
    yaml = "---\n#top\na:  # list\n  # first\n  - |\n    # 1\n  # second\n  - ''\n# b\nb: []  # none\nc:\nd: {e: f}\n"
    assert read(yaml) == {"a": ["# 1\n", ""], "b": [], "c": "", "d": {"e": "f"}}


PIECES = st.sampled_from([*"#!&*-?:,[]{}|>'\"%@", " ", " ", " #", "\n    ", "WORD", "WORD", "WORD"])


@settings(max_examples=400)
@given(st.lists(PIECES, max_size=8), st.sampled_from(["- text: {}\n- text: x", "a:\n  - {}\nb: x"]))
def test_no_word_is_lost(pieces, frame):
    text = "".join(f"w{index}w" if piece == "WORD" else piece for index, piece in enumerate(pieces))
    assert read(as_yaml({"text": text}))["text"].strip() == text.strip()
    try:
        data = read(frame.format(text))
    except UsageError:
        return
    # The schema has no key `a`. Where a list or a mapping stands for a text, it refuses that.
    values = [item["text"] for item in data] if isinstance(data, list) else data["a"]
    if all(isinstance(value, str) for value in values):
        assert re.findall(r"w\dw", repr(data)) == re.findall(r"w\dw", text)


@pytest.mark.parametrize("text", ['"One.\\nTwo \\"x\\" C:\\\\new \\u597d"', "'C:\\new'", "C:\\new"])
def test_a_backslash_that_takes_no_letter_is_fine(text):
    assert "C:\\new" in read(f"text: {text}")["text"]


def test_what_a_terminal_must_not_get_is_shown_with_an_escape():
    data = {"text": "好\u202enew\nline\tC:\\new"}
    assert ("\u202e" in as_yaml(data), read(as_yaml(data))) == (False, data)
