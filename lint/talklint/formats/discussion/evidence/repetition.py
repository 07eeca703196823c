"""Whether a claim repeats what was said so closely that it needs no quote.

A wrong yes vouches for a lie, and a wrong no costs one quote. So the claim must be whole clauses of one turn, word for
word apart from fillers. It then has their figures and negations, and the rest of the sentence must add none.
"""

import re
from collections.abc import Iterator
from functools import cache

from talklint.catalogue import data_file
from talklint.formats.discussion.evidence.letters import letters_of
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, is_phrase
from talklint.model.span import Span
from talklint.text.plain import PlainText
from talklint.text.quotation import quotation_around

# Text up to a comma, a dash, a bracket or the like. The marks inside 3.5, 1,200 and 9:30 end nothing.
_CLAUSE = re.compile(r"""(?:[^,;:。.!?\n—–…()「」『』“”"]|(?<=\d)[.,:](?=\d))+""")
_SENTENCE = re.compile(r"(?:[^。.!?\n]|(?<=\d)\.(?=\d))+[。.!?]*")


@cache
def _any_word(list_name: str) -> re.Pattern[str]:
    words = sorted(data_file("discussion/wording/evidence")[list_name], key=len, reverse=True)
    latin = "|".join(word for word in words if word.isascii())
    chinese = "|".join(word for word in words if not word.isascii())
    return re.compile(rf"(?<![a-z'])(?:{latin})(?![a-z'])|{chinese}")


def has_negation(folded: str) -> bool:
    return _any_word("negation").search(folded) is not None


def repetition_of(claim: PlainText, speech: Speech) -> Quote | None:
    """The place in `speech` that the claim repeats."""
    pieces = [letters_of(piece) for piece in _any_word("filler").split(claim.folded)]
    if not all(piece in speech.letters for piece in pieces):
        return None
    letters = "".join(pieces)
    for utterance in speech.containing(max(pieces, key=len)):
        if is_phrase(claim.folded) or utterance.letters.text == letters_of(claim.folded):
            for span in _clause_runs(utterance.letters.plain.folded, letters):
                if _is_asserted(utterance, span):
                    return utterance.quote(utterance.letters.plain.text[span.start : span.end], [span])
    return None


def _clause_runs(folded: str, letters: str) -> Iterator[Span]:
    """Each run of whole clauses that has just these `letters`, fillers aside."""
    kept = ""
    starts, ends = {}, {}
    for clause in _CLAUSE.finditer(folded):
        if words := letters_of(_any_word("filler").sub("", clause[0])):
            starts[len(kept)] = clause.end() - len(clause[0].lstrip())
            kept += words
            ends[len(kept)] = clause.start() + len(clause[0].rstrip())
    for at, start in starts.items():
        if at + len(letters) in ends and kept.startswith(letters, at):
            yield Span(start, ends[at + len(letters)])


def _is_asserted(utterance: Utterance, span: Span) -> bool:
    """Whether the speaker says these words as their own, and takes nothing from them in the rest of the sentence."""
    folded = utterance.letters.plain.folded
    if quotation_around(folded, *span):
        return False
    touched = [it for it in _SENTENCE.finditer(folded) if it.start() < span.end and it.end() > span.start]
    rest = f"{folded[touched[0].start() : span.start]} {folded[span.end : touched[-1].end()]}"
    if not letters_of(rest):
        return True
    return not ("?" in rest or has_negation(rest) or _any_word("qualifier").search(rest) or re.search(r"\d", rest))
