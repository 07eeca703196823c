"""HTML in someone's words stays text when the file is rendered."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conftest import talklint
from samples import INBOX_PATH
from talklint.text.escape import escape, escape_field, tidy, unescape, unescape_field
from talklint.text.markdown import FENCE_LINE

PIECES = [
    "<b>",
    "</p>",
    "<style",
    "<?",
    "<br>",
    "`",
    "```",
    "\n```\n",
    "\\",
    "\n",
    "\n\n",
    "    ",
    "> ",
    "- ",
    "|",
    "a",
]
PIECES += ["&", "&LT;", "&AMP;", "&bsol;", "LT;", "&lt;", "\n|-|-|\n", "<!--", "-->"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def raw_html(text):
    blocks = MarkdownIt().enable("table").parse(text)
    return [it.content for block in blocks for it in block.children or [block] if it.type.startswith("html")]


def stored(text):
    return escape(text, FENCE_LINE.match)


@given(texts)
def test_html_is_inert_and_reads_back(text):
    assert (raw_html(stored(text)), unescape(stored(text))) == ([], tidy(text))
    field = escape_field(text)
    assert (set(raw_html(f"Topic: {field}")) - {"<br>"}, unescape_field(unescape(field))) == (set(), tidy(text))


@pytest.mark.parametrize(
    "text",
    [
        "Use `<div>` or ``<a href='`'>``.",
        "Look:\n\n```html\n<div>\n```\n\nThat is all.",
        "Look:\n\n    <div>",
        "a < b, x<3, <https://a.example>, <ivo@a.example>",
        "&lt;b&gt; &amp; <\\b>",
    ],
)
def test_code_and_what_is_no_html_are_stored_as_given(text):
    assert stored(text) == unescape(text) == text


def test_a_backslash_before_html_is_shown_and_is_no_escape_in_an_older_file():
    text = "Open C:\\<user>\\notes"
    assert "C:\\&lt;user&gt;\\notes" in MarkdownIt().render(stored(text))
    assert unescape(text) == text


def test_a_ding_and_its_dialogue_have_no_html(passing):
    text = "Is <b>this</b> so?\n<script>\n\n```html\n<p>\n```\n\n<details open>"
    send = ("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", text, "--session-context", text)
    assert talklint(*send).code == 0
    ding = talklint("parse", INBOX_PATH).json["dings"][-1]
    assert (ding["body"], ding["session_context"]) == (text, text)
    assert talklint("ding", "escalate", "--persona", "ridge-001", "--body", text).code == 0
    for path in (Path(INBOX_PATH), *Path("letters").rglob("*.md")):
        written = path.read_text("utf-8")
        assert [it for it in raw_html(written) if not it.startswith("<!-- ding-")] == []
        assert "\n```html\n<p>\n```\n" in written
