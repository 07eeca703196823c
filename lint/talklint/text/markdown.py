"""Pieces of Markdown that both kinds of reader need: fences, comments and a row's cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from talklint.model.span import Edit, Span, gaps
from talklint.text.source import spliced

# [^1], or \[^1\] after a formatter that knows no footnotes. The group is its label.
FOOTNOTE_MARK = r"(?:\[(?<!\\\[)|\\\[(?=\^[\w-]++\\))\^([\w-]++)\\?\]"
# A line that may open or close a fence, which a writer must escape: ```python, also in a list item or a block quote
FENCE_LINE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?(?:```|~~~)")
# A bar that is not escaped
_BAR = re.compile(r"\|(?<!\\\|)")


def has_fence(text: str) -> bool:
    return "```" in text or "~~~" in text


def closed_fences(text: str) -> list[Span]:
    """The code fences in `text`. One that never closes is plain text and hides nothing."""
    if not has_fence(text):
        return []
    # markdown-it-py is slow to import, and few inboxes have a fence.
    from talklint.text.blocks import find_fences

    return find_fences(text)


def covering(spans: Sequence[Span], offset: int) -> Span | None:
    """The one of the sorted `spans` that holds `offset`."""
    index = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and offset < spans[index].end else None


def comments(text: str, fences: Sequence[Span]) -> list[Span]:
    found = []
    close = -1
    at = text.find("<!--")
    while at >= 0:
        if close < at and (close := text.find("-->", at)) < 0:
            break
        # As in CommonMark, only a comment that starts a line may run across paragraphs.
        starts_line = not text[max(0, at - 8) : at].rpartition("\n")[2].strip()
        closes = starts_line or text.find("\n\n", at, close) < 0
        if closes and text[at - 1 : at] != "`" and not covering(fences, at):
            found.append(Span(at, close + 3))
            at = close
        at = text.find("<!--", at + 3)
    return found


def overwrite(text: str, spans: Sequence[Span], filler: str) -> str:
    """`text` with every character in `spans` but the line ends replaced by `filler`."""
    filled = ("\n".join(filler * len(line) for line in text[start:end].split("\n")) for start, end in spans)
    return spliced(text, [Edit(*span, filling) for span, filling in zip(spans, filled, strict=True)])


def without(text: str, start: int, end: int, spans: Sequence[Span]) -> str:
    """`text[start:end]` without those of the sorted `spans` that start in it."""
    inside = spans[bisect_left(spans, (start, start)) : bisect_left(spans, (end, end))]
    return "".join(text[first:last] for first, last in gaps(start, end, inside)) if inside else text[start:end]


def table_cells(text: str, rows: Sequence[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Where each row's cells start and end. Hand-written rows are ragged, so short ones are filled up."""
    table = [_cells(text[start:end], start) for start, end in rows]
    return [cells + [(cells[-1][1], cells[-1][1])] * (len(table[0]) - len(cells)) for cells in table]


def _cells(row: str, at: int) -> list[tuple[int, int]]:
    pieces = _BAR.split(row) if "|" in row else row.split("｜")
    starts = accumulate((len(piece) + 1 for piece in pieces), initial=at)
    cells = [(start, following - 1) for start, following in pairwise(starts)]
    return cells[not pieces[0] : len(cells) - (not pieces[-1])] or cells[:1]


_CONFLICT_MARKER = r"(?m)^(?:<{7}|>{7})(?: .*)?$"


def conflict_marker(text: str) -> Span | None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    markers, fences = re.finditer(_CONFLICT_MARKER, text), closed_fences(text)
    return next((Span(*marker.span()) for marker in markers if not covering(fences, marker.start())), None)
