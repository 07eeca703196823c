"""What stays of a Markdown text when a formatter has been over it: not wraps, emphasis, escapes or list marks."""

import re
import unicodedata
from urllib.parse import unquote

from markdown_it import MarkdownIt

from talklint.text.fold import narrow
from talklint.text.inline import markup
from talklint.text.source import spliced

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
# <https://example.org>, <ada@example.org>
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]+@)[^\s<>]+)>")
# How emphasis, an escape and an entity start. Other markup, such as `~~` or a link's target, changes the meaning.
_RESPELLED = ("*", "_", "\\", "&")
# A link's target may stand in angle brackets, and its title in either kind of quotation marks.
_IN_TARGET = str.maketrans("'", '"', "<>\\")
# A space that parts no two Latin words or numbers. Chinese may be wrapped between any two characters.
_LAYOUT_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


def with_bold_unescaped(source: str) -> str:
    """A formatter escapes bold that CommonMark fails to close, as it does after Chinese punctuation."""
    return source.replace(r"\*\*", "**")


def one_line(source: str) -> str:
    """Inline Markdown without its emphasis marks, escapes and line wraps."""
    source = with_bold_unescaped(source)
    edits = []
    for edit in markup(source):
        if source.startswith("](", edit.start):
            edits.append(edit._replace(text=unquote(source[edit.start : edit.end]).translate(_IN_TARGET)))
        elif source.startswith(_RESPELLED, edit.start):
            edits.append(edit)
    return " ".join(_AUTOLINK.sub(r"\1", spliced(source, edits)).split())


def wording_of(text: str) -> str:
    """Text without the width of its characters, and without the white space that is only layout."""
    return _LAYOUT_SPACE.sub("", " ".join(narrow(unicodedata.normalize("NFC", text)).split()))


def rendering(source: str) -> str:
    """A key for a Markdown text. It is the same before and after a formatter's work, and differs if a word does."""
    environment: dict[str, dict[str, dict[str, str]]] = {}
    pieces = []
    for token in _PARSER.parse(source, environment):
        if token.type == "inline":
            pieces.append(one_line(token.content))
        elif token.tag != "p":
            pieces.append(f"<{token.tag}>{token.content}")
    # A formatter may move the link definitions.
    pieces += sorted(f"[{label}]: {link['href']}" for label, link in environment.get("references", {}).items())
    return wording_of(" ".join(pieces))


def renders_alike(first: str, second: str) -> bool:
    return first.split() == second.split() or rendering(first) == rendering(second)
