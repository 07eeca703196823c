"""Whether a claim repeats what was said so closely that it needs no quote.

A wrong yes vouches for a lie, and a wrong no costs one quote. So the claim must be whole clauses of one turn, word for
word apart from fillers. It then has their figures and negations, and the rest of the sentence must add none.
"""

import re
from collections.abc import Iterator

from talklint.formats.discussion.evidence.letters import letters_of
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, is_phrase
from talklint.formats.discussion.evidence.wording import any_word, changes_meaning
from talklint.model.span import Span
from talklint.text.plain import PlainText
from talklint.text.quotation import quotation_around

# Text up to a comma, a dash, a bracket or the like. The marks inside 3.5, 1,200 and 9:30 end nothing.
_CLAUSE = re.compile(r"""(?:[^,;:。.!?\n—–…()「」『』“”"]|(?<=\d)[.,:](?=\d))+""")
_SENTENCE = re.compile(r"(?:[^。.!?\n]|(?<=\d)\.(?=\d))+[。.!?]*")


def repetition_of(claim: PlainText, speech: Speech) -> Quote | None:
    """The place in `speech` that the claim repeats."""
    pieces = [letters_of(piece) for piece in any_word("filler").split(_without_lead_in(claim.folded))]
    if not all(piece in speech.letters for piece in pieces):
        return None
    letters = "".join(pieces)
    for utterance in speech.containing(max(pieces, key=len)):
        if is_phrase(claim.folded) or utterance.letters.text == letters_of(claim.folded):
            for span in _clause_runs(utterance.letters.plain.folded, letters):
                if _is_asserted(utterance, span):
                    return utterance.quote(utterance.letters.plain.text[span.start : span.end], [span])
    return None


def _without_lead_in(folded: str) -> str:
    words = folded.lstrip()
    while lead_in := any_word("lead-in").match(words):
        words = words[lead_in.end() :].lstrip(" ,")
    return words


def essence(folded: str) -> str:
    """The letters of `folded`, without fillers."""
    return letters_of(any_word("filler").sub("", folded))


def _clause_runs(folded: str, letters: str) -> Iterator[Span]:
    """Each run of whole clauses that has just these `letters`, fillers and a lead-in aside."""
    kept = ""
    # From an offset in `kept` to the offset in `folded`
    starts, ends = {}, {}
    for clause in _CLAUSE.finditer(folded):
        kept += essence(clause[0])
        body = _without_lead_in(clause[0])
        if size := len(essence(body)):
            starts[len(kept) - size] = clause.end() - len(body)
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
    return "?" not in rest and not changes_meaning(rest)
