"""Splitting folded text into sentences and clauses."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from talklint.model.span import Span
from talklint.text.vocabulary import Vocabulary

# The end marks and whatever closes around them, as in `?!」`; or a blank line
_SENTENCE_END = r"""[。!?.]++(?:[」』”)*_]|["'](?!\w))*+|\n[ \t>]*\n"""
# 3.5, example.com, e.g., U.S., and the "1." of a list
_INNER_DOT = r"(?<=[a-z\d])\.(?=[a-z\d])|(?<=\.[a-z])\.|(?<=^\d)\.|(?<=^\d\d)\."
# Up to the next mark, though not one inside 1,200 or 10:30 or 3.5
_CLAUSE = re.compile(r"(?:[^,;:。!?.—…|]++|(?<=\d)[,:.](?=\d))++")


@cache
def _sentence(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Matches up to the end of a sentence. The dot of an abbreviation is none."""
    abbreviations = "|".join(rf"(?<=\b{re.escape(word)})\." for word in vocabulary.words["abbreviation"])
    inside = rf"[^。!?.\n]++|(?=\.)(?:{_INNER_DOT}|{abbreviations})|\n(?![ \t>]*\n)"
    return re.compile(rf"(?!\Z)(?:{inside})*+(?:{_SENTENCE_END})?", re.MULTILINE)


def _trimmed(matches: Iterable[re.Match[str]]) -> Iterator[Span]:
    """Each match without the spaces around it, unless that leaves nothing."""
    for match in matches:
        if words := match[0].strip():
            start = match.start() + match[0].index(words[0])
            yield Span(start, start + len(words))


def split_sentences(folded: str, vocabulary: Vocabulary) -> list[str]:
    """The text, cut after each sentence. A blank line ends one, and a line wrap does not."""
    return _sentence(vocabulary).findall(folded)


def sentences(folded: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """Where each sentence is, with its end marks."""
    return _trimmed(_sentence(vocabulary).finditer(folded))


def clauses(folded: str) -> Iterator[Span]:
    """Each stretch between two punctuation marks, without them."""
    return _trimmed(_CLAUSE.finditer(folded))
