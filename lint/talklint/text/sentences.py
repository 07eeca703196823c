"""Splitting folded text into sentences and clauses."""

import re
from collections.abc import Iterator
from functools import cache

from talklint.model.span import Span
from talklint.text.vocabulary import Vocabulary

# The end marks and whatever closes around them, as in `?!」`; or a blank line
_SENTENCE_END = r"""[。!?.]++(?:[」』”)*_]|["'](?!\w))*+|\n[ \t>]*\n"""
# 3.5, example.com, e.g., U.S., and the "1." of a list
_INNER_DOT = r"(?<=[a-z\d])\.(?=[a-z\d])|(?<=\.[a-z])\.|(?<=^\d)\.|(?<=^\d\d)\."
# Up to the next mark, though not one inside 1,200 or 10:30 or 3.5
_CLAUSE = re.compile(r"(?:[^,;:。!?.—…|]|(?<=\d)[,:.](?=\d))+")


@cache
def _boundaries(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Finds each end of a sentence. The dot of an abbreviation is none."""
    abbreviations = "|".join(rf"(?<=\b{re.escape(word)})\." for word in vocabulary.words["abbreviation"])
    return re.compile(rf"(?=[。!?.\n])(?!{_INNER_DOT}|{abbreviations})(?:{_SENTENCE_END})", re.MULTILINE)


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    """The span without the spaces around it, unless that leaves nothing."""
    if words := text[start:end].strip():
        start = text.index(words[0], start)
        yield Span(start, start + len(words))


def sentences(folded: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """Each sentence, with its end marks. A blank line ends one, and a line wrap does not."""
    start = 0
    for boundary in _boundaries(vocabulary).finditer(folded):
        yield from _trimmed(folded, start, boundary.end())
        start = boundary.end()
    yield from _trimmed(folded, start, len(folded))


def clauses(folded: str) -> Iterator[Span]:
    """Each stretch between two punctuation marks, without them."""
    for clause in _CLAUSE.finditer(folded):
        yield from _trimmed(folded, *clause.span())
