"""The plain-text view of a passage: the words that a reader sees, and the way back to the source."""

import re
from bisect import bisect_right
from collections.abc import Iterable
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

# Where a part of the source starts and ends, and what it shows
_Part = tuple[int, int, str]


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

    def __init__(self, text: str, folded: str | None = None) -> None:
        self._text = text
        self._folded = folded
        self._views: dict[tuple[int, int], PlainText] = {}

    def __call__(self, place: Located) -> PlainText:
        start, end = span = place.start, place.end
        if span not in self._views:
            self._views[span] = plain_text(self._text[start:end], start, self._folded and self._folded[start:end])
        return self._views[span]


def plain_text(source: str, offset: int = 0, folded: str | None = None) -> PlainText:
    """The view of `source`, which is at `offset` in its file. Give `folded` if it is at hand: folding is slow."""
    folded = fold(source) if folded is None else folded
    text, folded_text, starts, origins = [], [], [], []
    length, previous = 0, "\n"
    for start, end, shown in _shown_parts(source):
        if shown.startswith(" ") and _needs_no_space(previous, source[start:end]):
            start, shown = start + 1, shown[1:]
        if shown:
            text.append(shown)
            folded_text.append(folded[start:end] if shown == source[start:end] else fold(shown))
            starts.append(length)
            origins.append(Span(offset + start, offset + end))
            length, previous = length + len(shown), shown[-1]
    return PlainText("".join(text), "".join(folded_text), starts, origins)


def _needs_no_space(previous: str, written: str) -> bool:
    """There is a space already, or this is a line wrap in Chinese, which has no spaces."""
    return previous.isspace() or ("\n" in written and east_asian_width(previous) in ("W", "F"))


def _shown_parts(source: str) -> list[_Part]:
    """All of `source` in parts, each with what it shows."""
    start = len(source) - len(source.lstrip(" \t\n>"))
    if mark := _BLOCK_MARK.match(source, start):
        start = mark.end()
    parts = []
    for edit in _markup(source):
        parts += [*_text_parts(source, start, edit.start), edit]
        start = edit.end
    return parts + _text_parts(source, start, len(source))


def _markup(source: str) -> Iterable[Edit]:
    if not _SIGN_OF_MARKUP.search(source):
        return ()
    # markdown-it-py is slow to load, and most inboxes never need it.
    from talklint.text.inline import markup

    return markup(source)


def _text_parts(source: str, start: int, end: int) -> list[_Part]:
    """Text without markup, as its words and the white space between them."""
    parts = []
    while space := _WHITE_SPACE.search(source, start, end):
        gap = _gap(source, space, end)
        parts += [(start, gap.start, source[start : gap.start]), gap]
        start = gap.end
    return [*parts, (start, end, source[start:end])]


def _gap(source: str, space: re.Match[str], limit: int) -> Edit:
    """White space as a line end if a new block follows it, and else as one space."""
    start, end = space.span()
    line_ends = space[0].count("\n")
    if line_ends and (mark := _BLOCK_MARK.match(source, end, limit)):
        return Edit(start, mark.end(), "\n")
    ends_block = line_ends > 1 or (line_ends and _BLOCK_START.match(source, end))
    return Edit(start, end, "\n" if ends_block else " ")
