"""Pieces of Markdown that both kinds of reader need: fences, comments and a row's cells."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from talklint.model.span import Span

# [^1], or \[^1\] after a formatter that knows no footnotes. The group is its label.
FOOTNOTE_MARK = r"(?:(?<!\\)|\\(?=\[\^[\w-]++\\))\[\^([\w-]++)\\?\]"
# A line that may open or close a fence, which a writer must escape: ```python, also in a list item or a block quote
FENCE_LINE = re.compile(r"[ \t>]*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?(?:```|~~~)")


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
    if not spans:
        return text
    pieces = []
    kept = 0
    for start, end in spans:
        pieces += [text[kept:start], "\n".join(filler * len(line) for line in text[start:end].split("\n"))]
        kept = end
    return "".join(pieces) + text[kept:]


def table_cells(text: str, rows: Sequence[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Where each row's cells start and end. Hand-written rows are ragged, so short ones are filled up."""
    table = [_cells(text[start:end], start) for start, end in rows]
    width = len(table[0]) if table else 0
    for cells in table:
        if len(cells) < width:
            cells[width:] = [(cells[-1][1], cells[-1][1])] * (width - len(cells))
    return table


def _cells(row: str, at: int) -> list[tuple[int, int]]:
    if "\\|" in row:
        from markdown_it.rules_block.table import escapedSplit

        pieces = [piece.replace("|", "\\|") for piece in escapedSplit(row)]
    else:
        pieces = row.split("|" if "|" in row else "｜")
    cells = []
    for piece in pieces:
        end = at + len(piece)
        cells.append((at, end))
        at = end + 1
    return cells[not pieces[0] : len(cells) - (not pieces[-1])] or cells[:1]


_CONFLICT_MARKER = r"(?m)^(?:<{7}|>{7})(?: .*)?$"


def conflict_marker(text: str) -> Span | None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    markers = list(re.finditer(_CONFLICT_MARKER, text))
    fences = closed_fences(text) if markers else []
    return next((Span(*marker.span()) for marker in markers if not covering(fences, marker.start())), None)
