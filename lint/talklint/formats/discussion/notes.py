"""What people write in a record besides its data: comments, remarks in a label, further columns, whole sections.

The writers take these notes out of the old text and put them into the new, so that nothing is lost.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.engine.format import Data
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.slots import Slot, line_end, record_slots
from talklint.model.span import Span, gaps
from talklint.text.fold import fold
from talklint.text.speech import has_emoji, has_words
from talklint.text.vocabulary import built_in_words

ABOVE, LABEL, AFTER, BELOW = "above", "label", "after", "below"
# The path of what follows every value
END = "end"
# What the path of a title in a conclusion holds: conclusions[0].titles.views
_TITLE = ".titles."
# A Latin word, a number, or one character of another script
_WORD = re.compile(r"[a-z]+|\d+|[^\W_]")
# The `1.` of a list item, or the `(二)` of a title
_NUMBERING = re.compile(r"^\W*(\w{1,3})[.、)]")
# The lines that hang on the line before them: those up to a blank line, and indented ones after it
_HANGING_LINES = re.compile(r"(?:\n.+|\n+[ \t]+\S.*)*")
# conclusions[0].views, of conclusions[0].views[2].view
_LAYER = re.compile(r"conclusions\[\d+\]\.(?:consensus|views|disagreements)")
# The [1] of disagreements[0].positions[1]
_POSITION_INDEX = re.compile(r"(?<=positions)\[\d+\]")


class Note(NamedTuple):
    at: str
    """The path of the value that it stands by."""
    place: str
    """On the lines above the value, in place of its usual label, after it on its line, or on the lines below."""
    text: str
    """Markdown, as it was written."""
    is_layout: bool = False
    """Whether it says nothing of its own, and is worth keeping only in its place."""
    subject: str = ""
    """Whom or what it is about, for when it has to stand elsewhere."""


def _line_of(path: str) -> str:
    """The path of the value's line. All the positions of a disagreement are written on one."""
    return _POSITION_INDEX.sub("", path)


def layer_of(path: str) -> str | None:
    layer = _LAYER.match(path)
    return layer[0] if layer else None


@cache
def _label_words(kind: str) -> re.Pattern[str]:
    entry = data_file("discussion/wording/labels")[kind]
    words = [*entry["words"], *(word for name in entry["lists"] for word in built_in_words()[name])]
    words.sort(key=len, reverse=True)
    return re.compile("|".join(rf"\b{re.escape(it)}\b" if it.isascii() else it for it in words), re.ASCII)


def is_usual_label(text: str, kind: str, names: Iterable[str] = ()) -> bool:
    """Whether `text` has nothing but a number, these names, and the words of a label of that kind."""
    if "<!--" in text:
        return False
    folded = _NUMBERING.sub(lambda number: "" if number[1].isnumeric() else number[0], fold(text))
    others = set(_WORD.findall(_label_words(kind).sub(lambda word: " " * len(word[0]), folded)))
    return not others or others.issubset(_WORD.findall(fold(" ".join(names))))


def _says_something(text: str) -> bool:
    return has_words(text) or has_emoji(text)


def _starting_in(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]


class NoteFinder:
    """Finds the notes among slots. `dropped` are sorted spans that the writer makes anew, such as citations."""

    def __init__(self, record: Discussion, dropped: Sequence[Span], inline: Sequence[Span]) -> None:
        self._text = record.text
        self._dropped = dropped
        self._inline = inline
        """What is kept even from the middle of a value."""
        self._lines = _with_blocks_on_one_line(record)

    def line_end(self, at: int) -> int:
        return line_end(self._lines, at)

    def _piece(self, start: int, end: int) -> str:
        dropped = _starting_in(self._dropped, start, end)
        return "".join(self._text[gap.start : gap.end] for gap in gaps(start, end, dropped))

    def notes(self, slots: Iterable[Slot], region: Span) -> Iterator[Note]:
        previous = Slot(region.start, region.start, "", "title")
        for slot in (*sorted(slots, key=lambda it: (it.start, it.end)), Slot(region.end, region.end, END, "title")):
            # Two values may share their text, as the title and the topic, or two holders of one position.
            if slot.start >= previous.end:
                yield from self._between(previous, slot)
                previous = slot

    def _between(self, previous: Slot, slot: Slot) -> Iterator[Note]:
        """Cut the gap into the rest of one value's line, whole lines, and the label of the next value."""
        shares_line = "\n" not in self._lines[previous.end : slot.start] and slot.path != END
        rest_end = previous.end if shares_line or not previous.path else min(self.line_end(previous.end), slot.start)
        label_start = max(rest_end, self._label_start(slot))
        yield from self._after(previous, rest_end)
        yield from self._whole_lines(previous, slot, Span(rest_end, label_start))
        label = self._piece(label_start, slot.start)
        is_usual = is_usual_label(label, slot.kind, slot.names)
        if slot.is_fixed or not is_usual:
            yield Note(slot.path, LABEL, label, is_layout=is_usual)

    def _label_start(self, slot: Slot) -> int:
        if slot.path == END:
            return slot.start
        return self._lines.rfind("\n", 0, slot.start if slot.label_start is None else slot.label_start) + 1

    def _after(self, slot: Slot, end: int) -> Iterator[Note]:
        inline = _starting_in(self._inline, slot.start, slot.end)
        text = "".join(self._piece(*span) for span in (*inline, (slot.end, end)))
        if _says_something(text) or (slot.is_fixed and "|" in text):
            yield Note(slot.path, AFTER, text, is_layout=not _says_something(text))

    def _whole_lines(self, previous: Slot, slot: Slot, lines: Span) -> Iterator[Note]:
        start, end = self._without_label(slot, lines)
        follows_value = previous.path and _TITLE not in previous.path
        hanging = _HANGING_LINES.match(self._lines, start, end) if follows_value else None
        middle = hanging.end() if hanging else start
        if _says_something(below := self._piece(start, middle)):
            yield Note(_line_of(previous.path), BELOW, below)
        if not _says_something(apart := self._piece(middle, end)):
            return
        # What follows a layer stays below all of it, whatever rows or items the layer then has.
        if (layer := layer_of(previous.path.replace(_TITLE, "."))) and _TITLE in slot.path:
            yield Note(layer, BELOW, apart.rstrip())
        else:
            yield Note(slot.path, ABOVE, apart.lstrip("\n"))

    def _without_label(self, slot: Slot, lines: Span) -> Span:
        """`lines` without the last, if that is a label on a line of its own, such as `**Positions**:`."""
        body = self._lines[lines.start : lines.end].rstrip()
        above, _, last = body.rpartition("\n")
        is_label = has_words(last) and is_usual_label(last, slot.kind)
        return Span(lines.start, lines.start + len(above) + 1) if is_label else lines


def _with_blocks_on_one_line(record: Discussion) -> str:
    """The text, but for the line ends inside comments and fences, which a note must not be cut at."""
    pieces, kept = [], 0
    for start, end in sorted((*record.comments, *record.fences)):
        start = max(start, kept)
        pieces += [record.text[kept:start], record.text[start:end].replace("\n", " ")]
        kept = max(end, kept)
    return "".join(pieces) + record.text[kept:]


def notes_data(record: Discussion) -> Data:
    """The record's notes as `talklint parse` prints them, where it has any."""
    finder = NoteFinder(record, record.footnotes, record.comments)
    notes = finder.notes(record_slots(record), Span(0, len(record.text)))
    found = [{"at": note.at, "place": note.place, "text": note.text} for note in notes]
    return {"notes": found} if found else {}
