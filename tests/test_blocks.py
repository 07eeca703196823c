"""The first stage of the record reader: Markdown as blocks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from talklint.text import blocks
from talklint.text.blocks import HIDDEN, read_blocks


def read(text):
    return [(block.kind, text[block.body : block.end]) for block in read_blocks(text)]


def kinds(text):
    return [block.kind for block in read_blocks(text)]


def test_a_block_knows_its_marks_and_offsets():
    text = "intro\n\n>  12. ### Round 1  \n"
    block = read_blocks(text)[1]
    assert (block.kind, block.indent, block.marker, block.level) == (blocks.HEADING, 3, "12.", 3)
    assert (text[block.start : block.body], text[block.body : block.end]) == (">  12. ### ", "Round 1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 1\nb: 2", [("text", "a: 1"), ("text", "b: 2")]),
        ("###第一轮", [("heading", "第一轮")]),
        ("see\n#4521 for more", [("text", "see"), ("text", "#4521 for more")]),
        ("1、one\n• two\n3.three\n3.5 days", [("text", it) for it in ("one", "two", "three", "3.5 days")]),
        ("- [x] done\n-", [("text", "done"), ("text", "")]),
        ("a\n===\n***", [("text", "a"), ("thematic-break", "==="), ("thematic-break", "***")]),
        ("a\n\n    ### b", [("text", "a"), ("indented-code", "### b")]),
        ("a\n    ### b\n    - c", [("text", "a"), ("text", "### b"), ("text", "c")]),
        ("a\n\nb\n    ### c", [("text", "a"), ("text", "b"), ("text", "### c")]),
        ("- a\nb\n\n    ### c", [("text", "a"), ("text", "b"), ("indented-code", "### c")]),
        ("a\n**b**\n_ _ _\n2) c", [("text", "a"), ("text", "**b**"), ("thematic-break", "_ _ _"), ("text", "c")]),
        ("- a\n\n    ### b", [("text", "a"), ("heading", "b")]),
        (f"{HIDDEN * 9} ## a {HIDDEN}\n{HIDDEN * 5}", [("heading", "a")]),
    ],
)
def test_the_dialect(text, expected):
    assert read(text) == expected


def test_a_closed_fence_is_one_block():
    assert read("```\n# a\n```\nb") == [("fence", "```\n# a\n```"), ("text", "b")]


@pytest.mark.parametrize(
    "text", ["```\n# a", "````\n# a\n```", "> ```\n\n# a\n\n> ```", "- ```\n\n# a\n\n- ```", "```x\n# a\n```y"]
)
def test_a_fence_that_never_closes_hides_nothing(text):
    assert ("heading", "a") in read(text)


def test_a_fence_may_close_after_one_that_does_not():
    assert kinds("````\n```\n# a\n```") == ["text", "fence"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| a | b |", ["table-row"]),
        ("a | b\n--- | ---\nc | d\nafter", ["table-row", "table-delimiter", "table-row", "text"]),
        ("run a | b | c to see", ["text"]),
        ("|x| is at most |y| here", ["text"]),
        ("| a | b |\n\nthen a | b | c", ["table-row", "text"]),
    ],
)
def test_what_is_a_table(text, expected):
    assert kinds(text) == expected


def test_front_matter_has_no_headings():
    assert kinds("---\n# why\ndate: today\n---\n# Title") == [*["front-matter"] * 4, "heading"]


def test_deep_nesting_loses_no_text():
    assert read("- " * 200 + "deep\n\n# after")[-1] == ("heading", "after")


WORDS = st.sampled_from(["word", "two words", "字", "**bold**: x", "#4521"])
PIECES = st.one_of(
    WORDS,
    st.builds("{} {}".format, st.sampled_from(["#", "###", "######"]), WORDS),
    st.sampled_from(["***", "___", "```\n# code\n```", "~~~~ info\n```\n\n- x\n~~~~", "    # indented"]),
)


def contained(documents):
    def indent(first, rest):
        return documents.map(lambda text: first + text.replace("\n", "\n" + rest))

    return indent("> ", "> ") | indent("- ", "  ") | indent("12. ", "    ")


# The dialects agree where blank lines part the blocks, and every fence closes.
DOCUMENTS = st.recursive(
    PIECES, lambda inner: contained(inner) | st.lists(inner, min_size=2, max_size=4).map("\n\n".join), max_leaves=8
)
COMMONMARK_KINDS = {
    "paragraph_open": blocks.TEXT,
    "heading_open": blocks.HEADING,
    "hr": blocks.THEMATIC_BREAK,
    "fence": blocks.FENCE,
    "code_block": blocks.INDENTED_CODE,
}


@given(DOCUMENTS)
def test_blocks_are_commonmarks_where_the_dialects_agree(text):
    lines = text.split("\n")
    expected = []
    for token in MarkdownIt("commonmark").parse(text + "\n"):
        if kind := COMMONMARK_KINDS.get(token.type):
            first, stop = token.map
            written = [at for at in range(first, stop) if lines[at].strip(" >")]
            expected += [(kind, first, stop - 1)] if kind == blocks.FENCE else [(kind, at, at) for at in written]
    found = [(it.kind, text.count("\n", 0, it.start), text.count("\n", 0, it.end)) for it in read_blocks(text)]
    assert found == expected


@given(st.lists(st.sampled_from([*"\n\n\n \t>-#|a", "```", "1. ", "    ", "---", HIDDEN]), max_size=40).map("".join))
def test_every_word_is_in_one_block(text):
    found = read_blocks(text)
    assert all(it.start <= it.body <= it.end for it in found)
    assert "".join(text[it.body : it.end] for it in found).count("a") == text.count("a")
