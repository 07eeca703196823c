"""The turns of a record, and the search for a quote in them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from talklint.formats.discussion.evidence.letters import Letters, letters_of, plain_folded, words_of
from talklint.formats.discussion.model import Discussion, Phase, Turn
from talklint.model.span import Located, Span
from talklint.text.fold import fold, is_han
from talklint.text.plain import PlainText

# …, ⋯, ... or . . .
ELLIPSIS = re.compile(r"[…⋯]+|\.(?: ?\.){2,}|。{3,}")
# A phrase has two words, or three Chinese characters.
_WORD_WEIGHT, _CHARACTER_WEIGHT, _PHRASE_WEIGHT = 3, 2, 6


class Quote(NamedTuple):
    """Words that are in a turn."""

    text: str
    speaker: str
    phase: str
    """The kind of phase, such as `round-1` or `encore`."""
    turn: Turn
    spans: tuple[Span, ...]
    """Where the words are in the file: one span for each piece that an ellipsis joins."""


class Utterance(NamedTuple):
    """A turn, ready to be searched."""

    turn: Turn
    phase: str
    letters: Letters

    @property
    def speaker(self) -> str:
        return self.turn.speaker.name

    def quote(self, text: str, pieces: Sequence[Span]) -> Quote:
        """The quote whose `pieces` are at these offsets of the turn's plain text."""
        spans = tuple(self.letters.plain.span(*piece) for piece in pieces)
        return Quote(text, self.speaker, self.phase, self.turn, spans)


def length_in_phrases(folded: str) -> float:
    weight = sum(_CHARACTER_WEIGHT if is_han(word[0]) else _WORD_WEIGHT for word in words_of(folded))
    return weight / _PHRASE_WEIGHT


def is_phrase(folded: str) -> bool:
    return length_in_phrases(folded) >= 1


class Speech:
    """Some of a record's turns: one speaker's, the encore's, or all."""

    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.utterances = utterances

    @cached_property
    def letters(self) -> str:
        return "\n".join(utterance.letters.text for utterance in self.utterances)

    @cached_property
    def folded(self) -> str:
        return "\n".join(utterance.letters.plain.folded for utterance in self.utterances)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(utterance.letters.text) + 1 for utterance in self.utterances), initial=0))

    def _containing(self, letters: str) -> Iterator[Utterance]:
        at = self.letters.find(letters) if letters else -1
        while at >= 0:
            index = bisect_right(self._starts, at) - 1
            yield self.utterances[index]
            at = self.letters.find(letters, self._starts[index + 1])

    def find(self, text: str) -> Iterator[Quote]:
        """`text` as a quote from each turn that has it. Each piece must be a phrase, or all of it the whole turn."""
        found = self._find(text, plain_folded(text))
        # What looks like markup may have been escaped in the turn.
        first = next(found, None)
        return chain([first], found) if first else self._find(text, fold(text))

    def _find(self, text: str, folded: str) -> Iterator[Quote]:
        whole = letters_of(folded)
        pieces = [piece for piece in ELLIPSIS.split(folded) if letters_of(piece)]
        for utterance in self._containing(max(map(letters_of, pieces), key=len, default="")):
            # The ellipsis may be the speaker's own.
            spans = _in_order(utterance, [folded]) if is_phrase(folded) or utterance.letters.text == whole else []
            if not spans and all(map(is_phrase, pieces)):
                spans = _in_order(utterance, pieces)
            if spans:
                yield utterance.quote(text, spans)


def is_too_short(text: str) -> bool:
    """Whether a quote, or a piece that an ellipsis joins to it, is less than a phrase."""
    pieces = [piece for piece in ELLIPSIS.split(plain_folded(text)) if letters_of(piece)]
    return not pieces or not all(map(is_phrase, pieces))


def _in_order(utterance: Utterance, pieces: Sequence[str]) -> list[Span]:
    """Where the turn has the `pieces`, one after another, or nothing."""
    spans: list[Span] = []
    for piece in pieces:
        span = next(utterance.letters.occurrences(piece, spans[-1].end if spans else 0), None)
        if span is None:
            return []
        spans.append(span)
    return spans


class Transcript:
    """All that was said in a record."""

    def __init__(self, record: Discussion, plain: Callable[[Located], PlainText]) -> None:
        def utterances(phase: Phase) -> list[Utterance]:
            return [Utterance(turn, phase.kind, Letters(plain(turn.speech))) for turn in phase.turns]

        self.encore_rounds = [Speech(utterances(encore)) for encore in record.encores]
        self.encore = Speech([utterance for each in self.encore_rounds for utterance in each.utterances])
        said = [utterance for phase in record.phases for utterance in utterances(phase)]
        said += self.encore.utterances
        self.everything = Speech(said)
        by_speaker = defaultdict(list)
        for utterance in said:
            by_speaker[utterance.speaker].append(utterance)
        self.speakers = {name: Speech(own) for name, own in by_speaker.items()}

    def said_by_any(self, names: Sequence[str]) -> Speech:
        return Speech([utterance for name in names for utterance in self.said_by(name).utterances])

    def said_by(self, name: str) -> Speech:
        return self.speakers.get(name) or Speech(())
