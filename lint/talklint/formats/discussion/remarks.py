"""What people write in a record besides its data and labels: comments, further columns, whole sections."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from talklint.catalogue import data_file, say
from talklint.engine.format import Data
from talklint.formats.discussion.model import DISAGREEMENTS, Discussion, Mention
from talklint.model.span import Located, Span
from talklint.text.fold import fold
from talklint.text.markdown import covering
from talklint.text.speech import has_emoji
from talklint.text.vocabulary import built_in_words
from talklint.text.words import has_words

# Stands for each character of a value
_VALUE = "\0"
_LINE = re.compile(r".+")
# Words and the spaces between them: `Core view`, of `| Core view |`
_PHRASE = re.compile(r"\w+(?: \w+)*")
# What decorates the start of a label: an emoji, the `1.` of a list item, or the `(二)` of a title
_DECORATION = re.compile(r"^(?:\|(?=[^|]*\w))?[^\w|\0]*(?:[\d一二三四五六七八九十]{1,3}[.、)])?")
# The footer's 2026-03-24 16:00
_CLOSING_TIME = re.compile(r"(?<=\W)\d{4}-\d\d-\d\d \d\d:\d\d *$")


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(filter(None, map(fold, phrases))), key=len, reverse=True)
    # Each choice starts with a plain character, which lets `re` pass over most of them untried.
    return re.compile(
        "|".join(
            rf"{re.escape(it[0])}(?<![a-z\d].){re.escape(it[1:])}(?![a-z\d])" if it.isascii() else re.escape(it)
            for it in longest_first
        )
    )


def _values(record: Discussion) -> Iterator[Located | None]:
    """The places whose text the record's data holds."""
    yield from (record.header.title, *map(record.header.fields.get, ("topic", "continues")), *record.footnotes)
    yield from (phase.title for phase in record.phases)
    for phase in (*record.phases, *record.encores):
        yield from (phase.question, phase.summary, *(turn.speech for turn in phase.turns))
    for conclusion in record.conclusions:
        yield conclusion.consensus
        yield from (cell for view in conclusion.views for cell in (view.view, view.dissent))
        for item in conclusion.disagreements:
            yield from (item.topic, item.reason, *(side.claim for side in item.positions))


def _labels(record: Discussion) -> Iterator[Located | None]:
    """The titles and other lines that a writer makes anew from the data."""
    yield from chain(record.header.lines.values(), record.header.participants)
    yield from (record.discussion_title, record.encore_title, *(encore.title for encore in record.encores))
    for phase in (*record.phases, *record.encores):
        yield from chain(phase.skips, phase.turns)
    for conclusion in record.conclusions:
        yield from (conclusion.title, *(layer.title for layer in conclusion.layers.values()))
        yield conclusion.layers[DISAGREEMENTS].content if conclusion.no_disagreement else None


def _known(record: Discussion) -> Iterator[str]:
    """The names and numbers that the data holds and a label may repeat."""
    header = record.header
    yield from (it for person in header.participants for it in (person.name, person.skill, person.description))
    people: list[Mention | None] = [turn.speaker for it in (*record.phases, *record.encores) for turn in it.turns]
    for conclusion in record.conclusions:
        people += [view.holder for view in conclusion.views]
        people += [side.holder for item in conclusion.disagreements for side in item.positions]
    for name, label in {(it.name, record.folded[it.start : it.end]) for it in people if it}:
        yield from (name, *(short for short in _PHRASE.findall(label) if record.names.find(short) == name))
    yield from (*header.hosts, *header.date.split("-"), *header.date.replace("-0", "-").split("-"))
    yield from map(str, (len(header.participants), *range(1, len(record.encores) + 1)))


class Remarks:
    def __init__(self, record: Discussion) -> None:
        self._record = record
        values = sorted({Span(it.start, it.end) for it in _values(record) if it})
        masked = list(record.text)
        for start, end in values:
            masked[start:end] = _VALUE * (end - start)
        for start, end in record.comments:
            masked[start:end] = record.text[start:end]
        self._masked = "".join(masked)
        self._label_starts = sorted(it.start for it in (*values, *_labels(record)) if it)
        wording = data_file("discussion/wording/labels")
        lines = " | ".join(say(f"form.{key}", lang, time="") for key in wording["own-lines"] for lang in ("en", "zh"))
        own = _PHRASE.findall(lines)
        listed = (word for name in wording["lists"] for word in built_in_words()[name])
        self._own_words = _any_of(own)
        self._label_words = _any_of((*own, *listed, *wording["words"], *_known(record)))

    def _is_remark(self, line: re.Match[str]) -> bool:
        starts, text = self._label_starts, fold(line[0])
        if bisect_left(starts, line.start()) < bisect_left(starts, line.end()):
            rest = self._label_words.sub("", _DECORATION.sub("", text))
        else:
            rest = self._own_words.sub("", text)
            rest = rest if rest == text else _CLOSING_TIME.sub("", rest)
        is_verbatim = any(covering(it, line.start()) for it in (self._record.comments, self._record.fences))
        return has_words(rest) or has_emoji(rest) or "<!--" in text or (is_verbatim and _VALUE not in text)

    def within(self, start: int, end: int) -> list[str]:
        """Each run of lines that hold a remark, without the values on them."""
        runs = (
            list(run)
            for is_remark, run in groupby(_LINE.finditer(self._masked, start, end), self._is_remark)
            if is_remark
        )
        return [self._masked[run[0].start() : run[-1].end()].replace(_VALUE, "").rstrip() for run in runs]


def notes_data(record: Discussion) -> Data:
    """The record's remarks as `talklint parse` prints them, where it has any."""
    notes = [{"text": text} for text in Remarks(record).within(0, len(record.text))]
    return {"notes": notes} if notes else {}
