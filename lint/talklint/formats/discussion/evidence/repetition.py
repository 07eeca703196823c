"""Whether a claim repeats what was said so closely that it needs no quote.

A wrong yes vouches for a lie, and a wrong no costs one quote. So the claim must be whole clauses of one turn, word for
word apart from fillers. It then has their figures and negations, and the rest of the sentence must add none.
"""

from collections.abc import Iterator
from functools import cached_property
from io import StringIO
from itertools import islice
from typing import NamedTuple

from talklint.formats.discussion.evidence.letters import Letters, letters_of, signs_of, words_of
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, length_in_phrases
from talklint.formats.discussion.evidence.wording import any_word, changes_meaning, has_word
from talklint.model.span import Span
from talklint.text.figures import mentioned_figures
from talklint.text.plain import PlainText
from talklint.text.quotation import quotation_around
from talklint.text.sentences import clauses

# A bracket sets a stage direction apart, as a comma would.
_AS_COMMAS = str.maketrans(dict.fromkeys("()\n", ","))
_OPENING_MARKS = ' ,:「“"'
_PAUSES = tuple(",.;:!。")
# In phrases. "I am against it" could be about anything.
_SHORTEST_CLAIM = 2
_MOST_PLACES = 20


class _Clauses(NamedTuple):
    """The letters of some turns without their fillers, and the offsets in those at which a clause starts or ends."""

    letters: str
    starts: dict[int, tuple[Utterance, int]]
    """Each with its turn, and its offset in that turn's plain text."""
    ends: dict[int, int]


class Repetitions:
    """Finds the claims that repeat some turns."""

    def __init__(self, speech: Speech) -> None:
        self._speech = speech

    def find(self, claim: PlainText) -> Quote | None:
        stated = _without_lead_in(_without_lead_in(claim.folded, "reporting"))
        pieces = [letters_of(piece) for piece in any_word("filler").split(stated)]
        if not all(piece in self._speech.letters for piece in pieces) or length_in_phrases(stated) < _SHORTEST_CLAIM:
            return None
        for utterance, span in islice(self._whole_clauses("".join(pieces)), _MOST_PLACES):
            said = utterance.letters.plain.folded[span.start : span.end]
            is_struck_out = "~~" in utterance.turn.speech.text
            if _reading(said) == _reading(stated) and not is_struck_out and _is_asserted(utterance.letters, span):
                return utterance.quote(utterance.letters.plain.text[span.start : span.end], [span])
        return None

    def _whole_clauses(self, letters: str) -> Iterator[tuple[Utterance, Span]]:
        said, starts, ends = self._clauses
        at = said.find(letters) if letters else -1
        while at >= 0:
            if at in starts and at + len(letters) in ends:
                utterance, start = starts[at]
                yield utterance, Span(start, ends[at + len(letters)])
            at = said.find(letters, at + 1)

    @cached_property
    def _clauses(self) -> _Clauses:
        letters, starts, ends = StringIO(), {}, {}
        for utterance in self._speech.utterances:
            folded = utterance.letters.plain.folded
            for start, end in clauses(folded.translate(_AS_COMMAS)):
                letters.write(_essence(folded[start:end]))
                body = _without_lead_in(folded[start:end])
                if size := len(_essence(body)):
                    starts[letters.tell() - size] = utterance, end - len(body)
                    ends[letters.tell()] = end
            letters.write("\n")
        return _Clauses(letters.getvalue(), starts, ends)


def _without_lead_in(folded: str, list_name: str = "lead-in") -> str:
    words = folded.lstrip(_OPENING_MARKS)
    while lead_in := any_word(list_name).match(words):
        words = words[lead_in.end() :].lstrip(_OPENING_MARKS)
    return words


def _essence(folded: str) -> str:
    """The letters of `folded`, without fillers."""
    return letters_of(any_word("filler").sub("", folded))


def _reading(folded: str) -> list[object]:
    """What letters alone don't tell: 3-5 from 35, < from >, "now here" from "nowhere", "No, go" from "No go"."""
    body = folded.rstrip("".join(_PAUSES))
    negations = [body.startswith(_PAUSES, word.end()) for word in any_word("negation").finditer(body)]
    figures = [figure.quantity for figure in mentioned_figures(folded)]
    return [words_of(any_word("filler").sub(" ", folded)), signs_of(folded), figures, negations]


def _is_asserted(turn: Letters, span: Span) -> bool:
    """Whether the speaker says these words as their own, and takes nothing from them in the rest of the sentence."""
    folded = turn.plain.folded
    if quotation_around(folded, *span):
        return False
    touched = [it for it in turn.sentences if it.start < span.end and it.end > span.start]
    rest = f"{folded[touched[0].start : span.start]} {folded[span.end : touched[-1].end]}"
    if "?" in folded[touched[0].start : touched[-1].end]:
        # Without its mark, "Ship on Friday?" would read as a view. "Why ship on Friday?" would not.
        return not letters_of(rest) and has_word("question", folded[span.start : span.end])
    # Whatever a colon introduces may be someone else's words, or a list of mistakes.
    is_introduced = ":" in folded[touched[0].start : span.start] or ":\n" in folded[: span.start]
    return not is_introduced and not changes_meaning(any_word("lead-in").sub("", rest))
