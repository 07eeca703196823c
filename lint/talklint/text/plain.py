"""The plain-text view of a passage: the words that a reader sees, and the way back to the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

from talklint.model.span import Edit, Span
from talklint.text.fold import fold

# A character without which there is no inline markup
_MARKUP_CHARACTER = re.compile(r"[*_~\[<&\\]")
# White space other than a lone space, with the `>` marks of a block quote
_WHITE_SPACE = re.compile(r"[ \t]*+\n[ \t\n>]*+|[ \t]{2,}|\t")
# `- `, `1. ` or `## `
_BLOCK_MARK = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|#{1,6})[ \t]++")
# The start of a table row, a code fence or an item such as `1、`
_BLOCK_START = re.compile(r"\||```|~~~|\d{1,3}、")


class PlainText(NamedTuple):
    """A passage without emphasis marks, link targets, images, HTML, escapes, footnote marks or line wraps.

    A line end is left only between blocks: paragraphs, list items and table rows. `folded` lines up with `text`.
    """

    text: str
    folded: str
    starts: list[int]
    """Where each piece of `text` starts."""
    origins: list[Span]
    """Where each piece is in the file."""

    def span(self, start: int, end: int) -> Span:
        """Where `text[start:end]`, which must not be empty, is in the file."""
        first, last = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1) - 1
        piece_end = self.starts[last + 1] if last + 1 < len(self.starts) else len(self.text)
        source_start = self.origins[first].start + start - self.starts[first]
        return Span(source_start, self.origins[last].end - (piece_end - end))


def plain_text(source: str, offset: int = 0, folded: str | None = None) -> PlainText:
    """The view of `source`, which is at `offset` in its file. Give `folded` if it is at hand: folding is slow."""
    folded = fold(source) if folded is None else folded
    text, folded_text, starts, origins = [], [], [], []
    length = 0
    for start, end, shown in _pieces(source):
        text.append(shown)
        folded_text.append(folded[start:end] if shown == source[start:end] else fold(shown))
        starts.append(length)
        origins.append(Span(offset + start, offset + end))
        length += len(shown)
    return PlainText("".join(text), "".join(folded_text), starts, origins)


def _pieces(source: str) -> Iterator[Edit]:
    """The parts of `source` that show, with no space where the text has one already."""
    previous = "\n"
    for start, end, shown in _shown_parts(source):
        is_wrap = shown == " " and "\n" in source[start:end]
        # Chinese has no spaces, so its lines join with none.
        if is_wrap and east_asian_width(previous) in ("W", "F"):
            continue
        if previous.isspace() and shown.startswith(" "):
            start, shown = start + 1, shown[1:]
        if shown:
            previous = shown[-1]
            yield Edit(start, end, shown)


def _shown_parts(source: str) -> Iterator[Edit]:
    """All of `source` in parts, each with what it shows."""
    start = len(source) - len(source.lstrip(" \t\n>"))
    if mark := _BLOCK_MARK.match(source, start):
        start = mark.end()
    for edit in _markup(source):
        yield from _text_parts(source, start, edit.start)
        yield edit
        start = edit.end
    yield from _text_parts(source, start, len(source))


def _markup(source: str) -> Iterator[Edit]:
    # markdown-it-py is slow to load, and most inboxes never need it.
    if _MARKUP_CHARACTER.search(source):
        from talklint.text.inline import markup

        yield from markup(source)


def _text_parts(source: str, start: int, end: int) -> Iterator[Edit]:
    """Text without markup, as its words and the white space between them."""
    while space := _WHITE_SPACE.search(source, start, end):
        yield Edit(start, space.start(), source[start : space.start()])
        gap = _gap(source, space, end)
        yield gap
        start = gap.end
    yield Edit(start, end, source[start:end])


def _gap(source: str, space: re.Match[str], limit: int) -> Edit:
    """White space as a line end if a new block follows it, and else as one space."""
    start, end = space.span()
    line_ends = space[0].count("\n")
    if line_ends and (mark := _BLOCK_MARK.match(source, end, limit)):
        return Edit(start, mark.end(), "\n")
    ends_block = line_ends > 1 or (line_ends and _BLOCK_START.match(source, end))
    return Edit(start, end, "\n" if ends_block else " ")
