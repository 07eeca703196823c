"""The turns of a record, and the one test of quotes.

Texts are compared by their letters, so that script, width, case, punctuation and markup never decide a match.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.formats.discussion.model import Turn
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.plain import PlainText, plain_text
from talklint.text.sentences import sentences
from talklint.text.vocabulary import find_words, vocabulary
from talklint.text.words import WORD, count_words, has_words

# …, ⋯, ... or . . .
_ELLIPSIS = re.compile(r"[…⋯]+|\.(?: ?\.){2,}|。{3,}")
_NOT_LETTERS = re.compile(r"[\W_]+")
_PUNCTUATION = re.compile(r"[^\w '-]")
# 35, 3.5 or 1,200, and each side of 3-5 or 1/2
_NUMBER = r"\d+(?:\.\d+|,\d{3}(?!\d))*"
# What a quote can't cut in two: 3.5, 三十五, can't, or any other character
_UNIT = rf"{_NUMBER}|[〇零一二三四五六七八九十百千万亿]+|[a-zß-ɏͰ-ԯ]+(?:'t\b)?|[^\W_]"
# The signs that are no mere punctuation: those of x < 5, $5, +5 and -5
_SIGN = re.compile(r"[<>≤≥≠$€£¥+]|(?<![a-z\d-])-(?=\d)")
# In words. Three Chinese characters reach it, and one English word does not.
_SHORTEST_QUOTE = 1.5
# How many turns are searched for the sentence most like a text
_MOST_COMPARED = 50
_NEGATION = data_file("discussion/wording/negation")
# A negation reaches neither out of a quoted phrase, as in `the "no deploys" rule`, nor into or out of brackets.
_ENCLOSED = r'^.*\((?=[^()]*$)|\([^()]{3,}\)|「[^「」]{3,}」|“[^“”]{4,}”|"\w[^"]{3,}"|《[^《》]*》'
# A pair of quotation marks with its words, or else one mark alone
_QUOTATION_MARKS = r"(「[^」]*」|『[^』]*』|“[^”]*”)|[「」『』“”]"


class Quote(NamedTuple):
    """Words that are in a turn."""

    text: str
    speaker: str
    phase: str
    """The kind of phase, such as `round-1` or `encore`."""
    turn: Turn
    spans: tuple[Span, ...]
    """Where the words are in the file: one span for each piece that an ellipsis joins."""
    left_out: str
    """The letters that the turn has before and after the words, up to the nearest punctuation."""
    sentence: str
    """The whole sentence or sentences around the words, as one line of plain text."""
    negated_in: str
    """If the words leave out a negation of their own clause, the whole clause. They then prove nothing."""


def letters_of(folded: str) -> str:
    return _NOT_LETTERS.sub("", folded)


def _trigrams(letters: str) -> set[str]:
    return {letters[at : at + 3] for at in range(len(letters) - 2)}


def _pieces(folded: str) -> list[str]:
    return list(filter(has_words, _ELLIPSIS.split(folded)))


@lru_cache(maxsize=1)
def _readings(text: str) -> list[str]:
    """A quote, folded: as plain text and as it is written, since what looks like markup may be escaped in the turn."""
    plain = plain_text(text)
    return list(filter(has_words, dict.fromkeys((plain.folded, plain.folded if plain.text == text else fold(text)))))


def is_too_short(folded: str) -> bool:
    """Whether a quote, or a piece that an ellipsis joins to it, is too short to show anything."""
    return min(map(count_words, _pieces(folded)), default=0) < _SHORTEST_QUOTE


def _reads_alike(quote: str, said: str) -> bool:
    """Whether texts with the same letters have the same numbers, and no sign in place of another."""
    numbers, real_numbers = ([it.replace(",", "") for it in re.findall(_NUMBER, text)] for text in (quote, said))
    signs, real_signs = set(_SIGN.findall(quote)), set(_SIGN.findall(said))
    return numbers == real_numbers and (signs <= real_signs or real_signs <= signs)


def has_negation(folded: str, names: Sequence[str] = ()) -> bool:
    """Whether a part of a clause denies what follows it. The 无 of a name such as 张无忌 does not."""
    text = re.sub(_NEGATION["either-way"], " ", re.sub(_ENCLOSED, " ", folded))
    found = find_words(text, chain(_NEGATION["negations"], _NEGATION["look-alikes"], names))
    return any(text[start:end] in _NEGATION["negations"] for start, end in found)


class Utterance:
    """A turn, ready to be searched. `names` are those of the record's people, folded."""

    def __init__(self, turn: Turn, phase: str, plain: PlainText, names: Sequence[str]) -> None:
        self._names = names
        self.turn = turn
        self.speaker = turn.speaker.name
        self.phase = phase
        self.plain = plain
        self.letters = letters_of(plain.folded)

    def quote(self, text: str, pieces: Sequence[Span]) -> Quote:
        """The quote whose `pieces` are at these offsets of the turn's plain text."""
        before = _PUNCTUATION.split(self.plain.folded[: pieces[0].start][::-1], maxsplit=1)[0][::-1]
        after = _PUNCTUATION.split(self.plain.folded[pieces[-1].end :], maxsplit=1)[0]
        spans = tuple(self.plain.span(*piece) for piece in pieces)
        # A quotation may begin or end in another sentence.
        sentence = re.sub(_QUOTATION_MARKS, r"\1", self._widened(pieces, [it.start for it in self._sentences]))
        is_negated = any(map(self._skips_negation, [None, *pieces], pieces))
        clause = self._widened(pieces, self._clause_starts).rstrip(",;:，；：—") if is_negated else ""
        return Quote(text, self.speaker, self.phase, self.turn, spans, letters_of(before + after), sentence, clause)

    def _skips_negation(self, previous: Span | None, piece: Span) -> bool:
        """Whether the words left out before `piece` have a negation in its clause, or in that of the `previous` one."""
        cuts, folded = self._clause_starts, self.plain.folded
        start = cuts[bisect_right(cuts, piece.start) - 1]
        skipped = [folded[max(start, previous.end if previous else 0) : piece.start]]
        if previous and previous.end <= start:
            skipped.append(folded[previous.end : cuts[bisect_left(cuts, previous.end)]])
        return any(has_negation(words, self._names) for words in skipped if words)

    @cached_property
    def _clause_starts(self) -> list[int]:
        unbroken = re.sub(_NEGATION["interruption"], lambda it: " " * len(it[0]), self.plain.folded)
        starts = (it.end() for it in re.finditer(_NEGATION["clause-start"], unbroken))
        # The dots of `do not... agree` end no sentence here.
        return sorted({0, *starts, *(it.start for it in self._sentences if unbroken[it.start - 2 : it.start] != "  ")})

    @cached_property
    def _sentences(self) -> list[Span]:
        # A line of plain text is a block, such as a list item, and ends its sentence.
        return list(sentences(self.plain.folded.replace("\n", "。"), vocabulary()))

    @cached_property
    def quotable(self) -> list[tuple[Quote, set[str]]]:
        """Each sentence that is long enough to be a quote, or else the whole turn, with its words."""
        text, folded = self.plain.text, self.plain.folded
        spans = [it for it in self._sentences if not is_too_short(folded[it.start : it.end])]
        return [
            (self.quote(" ".join(text[it.start : it.end].split()), [it]), set(WORD.findall(folded, *it)))
            for it in spans or ([Span(0, len(text))] if has_words(text) else [])
        ]

    def _widened(self, pieces: Sequence[Span], cuts: Sequence[int]) -> str:
        """The text from the last of the `cuts` before the pieces to the first after them."""
        first, last = bisect_right(cuts, pieces[0].start) - 1, bisect_left(cuts, pieces[-1].end)
        return " ".join(self.plain.text[cuts[first] : cuts[last] if last < len(cuts) else None].split())

    def locate(self, pieces: Sequence[str]) -> list[Span]:
        """Where the plain text has these folded pieces, one after another, or nothing.

        Words that were said twice are taken from where no negation stands before them.
        """
        spans: list[Span] = []
        for piece in pieces:
            previous = spans[-1] if spans else None
            places = [it for it in self._occurrences(piece) if not previous or it.start >= previous.end]
            if not places:
                return []
            spans.append(next((it for it in places if not self._skips_negation(previous, it)), places[0]))
        return spans

    def _occurrences(self, piece: str) -> Iterator[Span]:
        letters, folded = letters_of(piece), self.plain.folded
        starts, ends = self._edges
        at = -1
        while (at := self.letters.find(letters, at + 1)) >= 0:
            if at in starts and at + len(letters) in ends:
                start, end = starts[at], ends[at + len(letters)]
                signed = start - 1 if start and _SIGN.match(folded, start - 1) else start
                if _reads_alike(piece, folded[signed:end]):
                    yield Span(start, end)

    @cached_property
    def _edges(self) -> tuple[dict[int, int], dict[int, int]]:
        """Where a quote may start, and where it may end: from an offset in `letters` to one in the plain text."""
        units = list(re.finditer(_UNIT, self.plain.folded))
        offsets = list(accumulate((len(letters_of(unit[0])) for unit in units), initial=0))
        starts = {offsets[index]: unit.start() for index, unit in enumerate(units)}
        return starts, {offsets[index]: unit.end() for index, unit in enumerate(units, 1)}


class Speech(tuple[Utterance, ...]):
    """Some of a record's turns: one speaker's, the encore's, or all."""

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The letters of all the turns, a line for each, and where each line ends."""
        return "\n".join(it.letters for it in self), list(accumulate(len(it.letters) + 1 for it in self))

    def _turns_with(self, wanted: str) -> Iterator[Utterance]:
        (letters, ends), start = self._letters, 0
        while (at := letters.find(wanted, start)) >= 0:
            start = ends[index := bisect_right(ends, at)]
            yield self[index]

    @cached_property
    def _by_trigram(self) -> dict[str, list[Utterance]]:
        """An index, so that a suggestion costs no more in a long record than in a short one."""
        index = defaultdict(list)
        for utterance in self:
            for trigram in _trigrams(utterance.letters):
                index[trigram].append(utterance)
        return index

    def most_like(self, folded: str) -> list[Utterance]:
        """The turns that have the rarest parts of a text, and the first turns, in order."""
        sharing = (self._by_trigram.get(trigram, ()) for trigram in sorted(_trigrams(letters_of(folded))))
        rarest = chain(*sorted(sharing, key=len))
        return sorted({*islice(rarest, _MOST_COMPARED), *self[:_MOST_COMPARED]}, key=lambda it: it.turn.start)

    def find(self, text: str) -> Iterator[Quote]:
        """`text` as a quote from each turn that has it."""
        for folded in _readings(text):
            pieces = _pieces(folded)
            for utterance in self._turns_with(max(map(letters_of, pieces), key=len)):
                # Unsplit, since the ellipsis may be the speaker's own
                is_enough = count_words(folded) >= _SHORTEST_QUOTE or utterance.letters == letters_of(folded)
                spans = utterance.locate([folded]) if is_enough else []
                if spans := spans or ([] if is_too_short(folded) else utterance.locate(pieces)):
                    yield utterance.quote(text, spans)
