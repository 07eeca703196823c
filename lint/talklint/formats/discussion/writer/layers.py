"""Replacing what a conclusion's layers say, and keeping the notes that someone wrote among them."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from talklint.formats.discussion.model import CONSENSUS, VIEWS, Conclusion, Discussion
from talklint.formats.discussion.reader.page import ROW, scan
from talklint.model.span import Edit, Span, gaps
from talklint.text.speech import has_words


def has_notes(record: Discussion, conclusion: Conclusion) -> bool:
    parts = [layer.title for layer in conclusion.layers.values()]
    parts += [span for kind in conclusion.layers for span in _said_in(conclusion, kind)]
    between = gaps(conclusion.title.end, conclusion.end, sorted(parts))
    return any(has_words(record.text[start:end]) for start, end in between)


def layer_edits(record: Discussion, conclusion: Conclusion, contents: Mapping[str, str]) -> Iterator[Edit]:
    # A layer that is missing here leaves the result short of what was meant, and the write is refused.
    for kind in conclusion.layers:
        first, *others = _said_in(conclusion, kind)
        gap = "" if record.text[first.start - 1] == "\n" else "\n"
        yield Edit(*first, gap + contents[kind])
        yield from (Edit(*span, "") for span in others)


def _said_in(conclusion: Conclusion, kind: str) -> list[Span]:
    """Where a layer's table or items stand, or else all of its text."""
    start, end, _, folded = conclusion.layers[kind].content
    items = () if kind == CONSENSUS else conclusion.views if kind == VIEWS else conclusion.disagreements
    if not items:
        return [Span(start, end)]
    runs = groupby(scan(folded), key=lambda line: line.style == ROW)
    tables = [list(lines) for is_table, lines in runs if is_table]
    spans = [Span(start + rows[0].start, start + rows[-1].end) for rows in tables]
    if any(span.start <= items[0].start < span.end for span in spans):
        return spans
    return [Span(items[0].start, items[-1].end)]
