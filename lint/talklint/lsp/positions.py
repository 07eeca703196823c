"""From the engine's places to the protocol's.

pygls's documents split lines as Python does, at U+2028 and form feeds too, so none of this goes through them.
"""

import io
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from lsprotocol import types
from pygls.workspace import PositionCodec

from talklint.text.source import BOM


def _lines(text: str) -> list[str]:
    """The lines with their ends, which are LF, CRLF and CR only."""
    return io.StringIO(text, newline="").readlines()


def _common_start(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines they share at their start."""
    return sum(takewhile(bool, map(eq, old, new)))


def touches(one: types.Range, other: types.Range) -> bool:
    return one.start <= other.end and other.start <= one.end


class Positions:
    """Places in one text, counted in the units that the client chose."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._lines = _lines(text)
        self._codec = codec

    def _position(self, line: int, column: int) -> types.Position:
        text = self._lines[line - 1] if line <= len(self._lines) else ""
        # The engine doesn't count a BOM, but a client that sends one does.
        before = text[: column - 1 + (line == 1 and text.startswith(BOM))]
        return types.Position(line - 1, self._codec.client_num_units(before))

    def range_between(self, start: tuple[int, int], end: tuple[int, int]) -> types.Range:
        """`start` and `end` are each a line and a column, as in a finding."""
        return types.Range(self._position(*start), self._position(*end))

    def _after(self, count: int) -> types.Position:
        """Where the first `count` lines end."""
        if count and not self._lines[count - 1].endswith(("\n", "\r")):
            return types.Position(count - 1, self._codec.client_num_units(self._lines[count - 1]))
        return types.Position(count, 0)

    def edit_to(self, text: str) -> types.TextEdit:
        """The edit that gives `text`, and leaves the lines before and after the change alone."""
        old, new = self._lines, _lines(text)
        head = _common_start(old, new)
        tail = _common_start(old[head:][::-1], new[head:][::-1])
        replaced = types.Range(self._after(head), self._after(len(old) - tail))
        return types.TextEdit(replaced, "".join(new[head : len(new) - tail]))
