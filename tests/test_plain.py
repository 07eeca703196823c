"""The plain-text view of a passage."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talklint.text.fold import fold
from talklint.text.plain import plain_text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("both have a _point_", "both have a point"),
        ("it **depends**", "it depends"),
        ("it\n  **depends**", "it depends"),
        ("> it *really  \n> depends*.", "it really depends."),
        ("**各有道理。**所以散会", "各有道理。所以散会"),
        ("他说**「不行」**就走了", "他说「不行」就走了"),
        ("各有\n**道理**", "各有道理"),
        ("see [the plan](docs/maybe-later 'the') then", "see the plan then"),
        ("a ![chart](maybe.png) b", "a b"),
        ("it <!-- a\n\nnote --> depends", "it depends"),
        ("one<br>two <b>three</b>", "one\ntwo three"),
        (r"2 \* 3 &amp; snake_case_name * 4", "2 * 3 & snake_case_name * 4"),
        ("run `a *b* c` now", "run `a *b* c` now"),
        ("~~old~~ new[^12].", "old new."),
        ("- one\n- **two**\n\nthree\n| a |\n| b |", "one\ntwo\nthree\n| a |\n| b |"),
        ("fixed in\n#4521", "fixed in #4521"),
        ("[sighs] *open", "[sighs] *open"),
        ("", ""),
    ],
)
def test_what_a_reader_sees(source, text):
    assert plain_text(source).text == text


@pytest.mark.parametrize(
    ("source", "words", "written"),
    [
        ("Well, it\n**depends** on", "it depends", "it\n**depends"),
        ("[a](b) b", " b", " b"),
        ("R&amp;D costs", "r&", "R&amp;"),
        ("這**很難**說", "很难", "很難"),
    ],
)
def test_words_are_traced_to_the_file(source, words, written):
    view = plain_text(source, offset=3)
    at = view.folded.index(words)
    start, end = view.span(at, at + len(words))
    assert f"...{source}"[start:end] == written


PIECES = ["a", "b ", "難", "。", " ", "\n", "- ", "> ", "&amp;", "<!--", "-->", "<i>", "[^1]", "](", *"*_~`[]()!\\<"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_each_letter_is_traced_to_itself(source):
    view = plain_text(source)
    assert view.folded == fold(view.text)
    for at, character in enumerate(view.text):
        start, end = view.span(at, at + 1)
        assert not character.isalpha() or source[start:end].lstrip("\\") in (character, "")
