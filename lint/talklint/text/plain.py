"""The plain-text view of a passage: the words that a reader sees, and the way back to the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from unicodedata import east_asian_width

from talklint.model.span import Edit, Located, Span
from talklint.text.fold import fold

# There is no inline markup without one of these.
_SIGN_OF_MARKUP = re.compile(r"\*|_|~|<|&|\\|\]\(|\[\^")
# White space other than a lone space, with the `>` marks of a block quote
_LINE_ENDS = r"\n[ \t\n>]*+"
_WHITE_SPACE = re.compile(rf"{_LINE_ENDS}|\t[ \t]*+(?:{_LINE_ENDS})?| (?=[ \t\n])[ \t]*+(?:{_LINE_ENDS})?")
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


class PlainViews:
    """Gives the view of any part of a file, and makes each only once."""

    def __init__(self, text: str) -> None:
        self._view = cache(lambda start, end: plain_text(text[start:end], start))

    def __call__(self, place: Located) -> PlainText:
        return self._view(place.start, place.end)


def plain_text(source: str, offset: int = 0) -> PlainText:
    """The view of `source`, which is at `offset` in its file."""
    text, starts, origins = "", [], []
    for start, end, shown in _shown_parts(source):
        if shown.startswith(" ") and _needs_no_space(text[-1:] or "\n", source[start:end]):
            start, shown = start + 1, shown[1:]
        if shown:
            starts.append(len(text))
            origins.append(Span(offset + start, offset + end))
            text += shown
    return PlainText(text, fold(text), starts, origins)


def _needs_no_space(previous: str, written: str) -> bool:
    """There is a space already, or this is a line wrap in Chinese, which has no spaces."""
    return previous.isspace() or ("\n" in written and east_asian_width(previous) in ("W", "F"))


def _shown_parts(source: str) -> Iterator[Edit]:
    """All of `source` in parts, each with what it shows."""
    start = len(source) - len(source.lstrip(" \t\n>"))
    if mark := _BLOCK_MARK.match(source, start):
        start = mark.end()
    for markup in _markup(source):
        while space := _WHITE_SPACE.search(source, start, markup.start):
            gap = _gap(source, space, markup.start)
            yield from (Edit(start, gap.start, source[start : gap.start]), gap)
            start = gap.end
        yield from (Edit(start, markup.start, source[start : markup.start]), markup)
        start = markup.end


def _markup(source: str) -> Iterator[Edit]:
    """Each piece of markup, and an empty one that ends the source."""
    if _SIGN_OF_MARKUP.search(source):
        # markdown-it-py is slow to load, and most inboxes never need it.
        from talklint.text.inline import markup

        yield from markup(source)
    yield Edit(len(source), len(source), "")


def _gap(source: str, space: re.Match[str], limit: int) -> Edit:
    """White space as a line end if a new block follows it, and else as one space."""
    start, end = space.span()
    line_ends = space[0].count("\n")
    if line_ends and (mark := _BLOCK_MARK.match(source, end, limit)):
        return Edit(start, mark.end(), "\n")
    ends_block = line_ends > 1 or (line_ends and _BLOCK_START.match(source, end))
    return Edit(start, end, "\n" if ends_block else " ")
