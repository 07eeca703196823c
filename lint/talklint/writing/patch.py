"""A unified diff, made from the edits themselves. Searching for the differences, as difflib does, is quadratic."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from talklint.model.span import Edit
from talklint.text.source import Source

_CONTEXT_LINES = 3
# What a terminal would obey, in UTF-8
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


class _Row(NamedTuple):
    mark: bytes
    text: bytes
    old_line: int
    new_line: int


def patch(name: str, data: bytes, passes: Sequence[Sequence[Edit]]) -> bytes:
    """What `git apply` takes, for the sorted edits of each pass in turn."""
    old_lines = data.splitlines(keepends=True)
    new_numbers: Sequence[int] = range(len(old_lines))
    for edits in passes:
        source = Source(data)
        new_numbers = _moved(new_numbers, source, edits)
        data = source.edited(edits)
    rows = list(_rows(old_lines, data.splitlines(keepends=True), new_numbers))
    shown = _shown(rows)
    runs = groupby(enumerate(rows), key=lambda numbered: numbered[0] in shown)
    hunks = [_hunk([row for _, row in run]) for is_shown, run in runs if is_shown]
    # Without a tab after it, `patch` ends a name at its first space.
    name += "\t" if " " in name else ""
    return b"".join((f"--- a/{name}\n+++ b/{name}\n".encode(errors="replace"), *hunks)) if hunks else b""


def _moved(numbers: Sequence[int], source: Source, edits: Sequence[Edit]) -> list[int]:
    """Where the lines with these numbers, counted from 0, start after the edits."""
    ends = [source.position(edit.end) for edit in edits]
    added = (edit.text.count("\n") - source.text.count("\n", edit.start, edit.end) for edit in edits)
    shifts = [0, *accumulate(added)]
    return [number + shifts[bisect_right(ends, (number + 1, 1))] for number in numbers]


def _rows(old: list[bytes], new: list[bytes], new_numbers: Sequence[int]) -> Iterator[_Row]:
    done = 0
    for number, (text, moved_to) in enumerate(zip(old, new_numbers, strict=True)):
        if moved_to < done or new[moved_to : moved_to + 1] != [text]:
            yield _Row(b"-", text, number, done)
            continue
        yield from (_Row(b"+", new[at], number, at) for at in range(done, moved_to))
        yield _Row(b" ", text, number, moved_to)
        done = moved_to + 1
    yield from (_Row(b"+", new[at], len(old), at) for at in range(done, len(new)))


def _shown(rows: list[_Row]) -> set[int]:
    """The changed rows and their context. A pipe may end in a terminal, so the context stops at a control code."""
    changed = [index for index, row in enumerate(rows) if row.mark != b" "]
    shown = set(changed)
    for index in changed:
        for step in (-1, 1):
            for near in range(index + step, index + step * (_CONTEXT_LINES + 1), step):
                if not 0 <= near < len(rows) or _CONTROL.search(rows[near].text):
                    break
                shown.add(near)
    return shown


def _hunk(rows: list[_Row]) -> bytes:
    old_count, new_count = (sum(row.mark != other for row in rows) for other in (b"+", b"-"))
    header = (
        f"@@ -{rows[0].old_line + bool(old_count)},{old_count} +{rows[0].new_line + bool(new_count)},{new_count} @@\n"
    )
    lines = (row.mark + row.text + b"\n\\ No newline at end of file\n" * (not row.text.endswith(b"\n")) for row in rows)
    return header.encode() + b"".join(lines)
