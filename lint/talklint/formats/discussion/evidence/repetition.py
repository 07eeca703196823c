"""Whether a claim repeats what was said so closely that it needs no quote.

A wrong yes vouches for a lie, and a wrong no costs one quote. So the claim must be whole clauses of one turn, word for
word apart from fillers. It then has their figures and negations, and the rest of the sentence must add none.
"""

from collections.abc import Iterator

from talklint.formats.discussion.evidence.letters import Letters, letters_of
from talklint.formats.discussion.evidence.transcript import Quote, Speech, length_in_phrases
from talklint.formats.discussion.evidence.wording import any_word, changes_meaning
from talklint.model.span import Span
from talklint.text.plain import PlainText
from talklint.text.quotation import quotation_around
from talklint.text.sentences import clauses

# A bracket sets a stage direction apart, as a comma would.
_AS_COMMAS = str.maketrans(dict.fromkeys("()\n", ","))
_OPENING_MARKS = ' ,:「“"'
# In phrases. "I am against it" could be about anything.
_SHORTEST_CLAIM = 2


def repetition_of(claim: PlainText, speech: Speech) -> Quote | None:
    """The place in `speech` that the claim repeats."""
    stated = _without_lead_in(_without_lead_in(claim.folded, "reporting"))
    pieces = [letters_of(piece) for piece in any_word("filler").split(stated)]
    if not all(piece in speech.letters for piece in pieces) or length_in_phrases(stated) < _SHORTEST_CLAIM:
        return None
    letters = "".join(pieces)
    for utterance in speech.containing(max(pieces, key=len)):
        plain = utterance.letters.plain
        for span in _clause_runs(plain.folded, letters):
            if _is_asserted(utterance.letters, span):
                return utterance.quote(plain.text[span.start : span.end], [span])
    return None


def _without_lead_in(folded: str, list_name: str = "lead-in") -> str:
    words = folded.lstrip(_OPENING_MARKS)
    while lead_in := any_word(list_name).match(words):
        words = words[lead_in.end() :].lstrip(_OPENING_MARKS)
    return words


def _essence(folded: str) -> str:
    """The letters of `folded`, without fillers."""
    return letters_of(any_word("filler").sub("", folded))


def _clause_runs(folded: str, letters: str) -> Iterator[Span]:
    """Each run of whole clauses that has just these `letters`, fillers and a lead-in aside."""
    kept = ""
    # From an offset in `kept` to the offset in `folded`
    starts, ends = {}, {}
    for start, end in clauses(folded.translate(_AS_COMMAS)):
        kept += _essence(folded[start:end])
        body = _without_lead_in(folded[start:end])
        if size := len(_essence(body)):
            starts[len(kept) - size] = end - len(body)
            ends[len(kept)] = end
    for at, start in starts.items():
        if at + len(letters) in ends and kept.startswith(letters, at):
            yield Span(start, ends[at + len(letters)])


def _is_asserted(turn: Letters, span: Span) -> bool:
    """Whether the speaker says these words as their own, and takes nothing from them in the rest of the sentence."""
    folded = turn.plain.folded
    if quotation_around(folded, *span):
        return False
    touched = [it for it in turn.sentences if it.start < span.end and it.end > span.start]
    rest = f"{folded[touched[0].start : span.start]} {folded[span.end : touched[-1].end]}"
    rest = any_word("lead-in").sub("", rest)
    if not letters_of(rest):
        return True
    return "?" not in rest and not changes_meaning(rest)
