"""A unified diff, made from the edits themselves. Searching for the differences, as difflib does, is quadratic."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from talklint.model.span import Edit
from talklint.text.source import Source

# A hunk, in a text with one character for each row: changes (!), with up to three rows of context (=) around each
_HUNK = re.compile(r"={0,3}!(?:={0,6}+!)*+={0,3}")
# What a terminal would obey, in UTF-8
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")
# A row's mark, its text, and how many lines of the old file and of the new one stand before it
_Row = tuple[bytes, bytes, int, int]


def patch(name: str, data: bytes, passes: Sequence[Sequence[Edit]]) -> bytes:
    """What `git apply` takes, for the sorted edits of each pass in turn."""
    old_lines = data.splitlines(keepends=True)
    new_numbers: Sequence[int] = range(len(old_lines))
    for edits in passes:
        source = Source(data)
        new_numbers = _moved(new_numbers, source, edits)
        data = source.edited(edits)
    rows = list(_rows(old_lines, data.splitlines(keepends=True), new_numbers))
    # A pipe may end in a terminal, so the context stops at a control code.
    kinds = "".join("!" if mark != b" " else "x" if _CONTROL.search(text) else "=" for mark, text, _, _ in rows)
    hunks = [_hunk(rows[found.start() : found.end()]) for found in _HUNK.finditer(kinds)]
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
            yield (b"-", text, number, done)
            continue
        yield from ((b"+", new[at], number, at) for at in range(done, moved_to))
        yield (b" ", text, number, moved_to)
        done = moved_to + 1
    yield from ((b"+", new[at], len(old), at) for at in range(done, len(new)))


def _hunk(rows: list[_Row]) -> bytes:
    _, _, old_line, new_line = rows[0]
    old_count, new_count = (sum(mark != other for mark, *_ in rows) for other in (b"+", b"-"))
    header = f"@@ -{old_line + bool(old_count)},{old_count} +{new_line + bool(new_count)},{new_count} @@\n"
    lines = (
        mark + text + b"\n\\ No newline at end of file\n" * (not text.endswith(b"\n")) for mark, text, _, _ in rows
    )
    return header.encode() + b"".join(lines)
