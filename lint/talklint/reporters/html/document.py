"""A Markdown text as the page shows it: every line, in order. Only the marks of layout and emphasis are left out.

Raw HTML, comments, links and images stay as they were typed, so a text can hide nothing and load nothing.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from talklint.text.blocks import FENCE, INDENTED_CODE, TABLE_ROW, Block, read_blocks
from talklint.text.inline import markup
from talklint.text.terminal import printable

_STYLES = {"**": "bold", "__": "bold", "*": "italic", "_": "italic", "~~": "struck"}
# A line as far as it may hold markup, and one character more. For most turns that is the label: `**Ada**:`
_MARKED_UP = re.compile(r"(?=.*[*_~<&\\^`]).*[*_~>;\\`\])].?")
_CODE = re.compile(r"(?<![`\\])(`++)[^`]++\1(?!`)")
# The text between a table's bars, of which `\|` is none
_CELL = re.compile(r"(?:^\|)?((?:\\.|[^|])*+)(?:\||$)")


class Region(NamedTuple):
    """A part of the text to which the page adds something."""

    start: int
    end: int
    style: str
    """The classes that its text gets."""
    after: str = ""
    """HTML to put at its end."""


class Row(NamedTuple):
    """A line, or a whole fence."""

    block: Block
    marker: str
    cells: list[Markup]
    """One, unless it is a table's row."""
    quoted: bool
    is_apart: bool
    """Whether a blank line is above it."""


def rows(text: str, regions: Sequence[Region] = ()) -> Iterator[Row]:
    waiting, current = sorted(regions, reverse=True), list[Region]()
    blocks = read_blocks(text)
    for above, block in pairwise(blocks[:1] + blocks):
        while waiting and waiting[-1].start < block.end:
            current.append(waiting.pop())
        current = [it for it in current if it.end > block.start]
        # A number or a tick before the text means something. A bullet or a heading's hashes are only layout.
        lead = text[block.start : block.body]
        spans = [(block.body, block.end)]
        if block.kind == TABLE_ROW:
            found = _CELL.finditer(text[block.body : block.end])
            spans = [(block.body + it.start(1), block.body + it.end(1)) for it in found if it[0]]
        is_verbatim = block.kind in (FENCE, INDENTED_CODE)
        yield Row(
            block,
            lead and re.sub(r"[-*+·]", "•", re.sub(r"[\s>#]+", " ", lead).strip()),
            [_html(text[start:end], start, current, is_verbatim) for start, end in spans],
            ">" in lead,
            text.count("\n", above.end, block.start) > 1,
        )


@lru_cache(maxsize=256)
def _markup(source: str) -> tuple[dict[int, tuple[int, str]], list[Region]]:
    """By its start, each mark's end and what it shows; and the text that the marks style."""
    marks, styled, opened = {}, [], dict[str, int]()
    for start, end, shown in markup(source):
        written = source[start:end]
        shown = written.replace("^", "", 1) if written.startswith("[^") else shown
        if written in opened:
            styled.append(Region(opened.pop(written), start, _STYLES[written]))
        elif written in _STYLES:
            opened[written] = end
        if shown or written in _STYLES:
            marks[start] = end, shown
    # A writer puts this before a line that would pass for a turn.
    if source.startswith("\\ "):
        marks[0] = 2, ""
    for code in _CODE.finditer(source):
        marks |= {code.start(): (code.end(1), ""), code.end() - len(code[1]): (code.end(), "")}
        styled.append(Region(*code.span(), "code"))
    return marks, styled


def _html(source: str, offset: int, regions: Sequence[Region], is_verbatim: bool) -> Markup:
    """`source`, which is at `offset`, cut wherever a mark or a region starts or ends."""
    marked_up = None if is_verbatim else _MARKED_UP.match(source)
    marks, styled = _markup(marked_up[0] if marked_up else "")
    styled = [*styled, *(Region(it.start - offset, it.end - offset, it.style, it.after) for it in regions)]
    cuts = {0, len(source), *marks, *(end for end, _ in marks.values()), *(at for it in styled for at in it[:2])}
    pieces, shown_to = [], 0
    for start, end in pairwise(sorted(at for at in cuts if 0 <= at <= len(source))):
        if start >= shown_to:
            shown_to, shown = marks.get(start, (end, source[start:end]))
            style = " ".join(it.style for it in styled if it.start <= start < it.end)
            shown = escape(printable(shown, keep="\n\t"), quote=False)
            pieces.append(f'<span class="{style}">{shown}</span>' if style and shown else shown)
        pieces += (it.after for it in styled if it.end == end)
    return Markup("".join(pieces))
