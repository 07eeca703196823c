"""Telling words that are used from words that are only quoted. All of it works on folded text."""

import re
from functools import lru_cache

from talklint.model.span import Span
from talklint.text.markdown import covering
from talklint.text.speech import without_stage_directions
from talklint.text.words import has_words

_MARK_PAIRS = ("「」", "『』", "“”", "《》", '""', "``")
# 「…」, or the same in any other pair of marks
_IN_MARKS = "|".join(rf"{pair[0]}[^{pair}\n]++{pair[1]}" for pair in _MARK_PAIRS)
# 'it's fine', where neither outer mark is an apostrophe
_IN_APOSTROPHES = r"'(?<![a-z\d]')(?:[^'\n]|(?<=[a-z])'(?=[a-z]))++'"
_QUOTED = re.compile(f"{_IN_MARKS}|{_IN_APOSTROPHES}")
_LINE = re.compile(r".+")


def quotation_around(folded: str, start: int, end: int) -> Span | None:
    """The quotation that `folded[start:end]` starts or ends in, as 大家都有道理 does in 大家「都有道理」."""
    quotes = _quotations(folded)
    return covering(quotes, start) or covering(quotes, end - 1)


@lru_cache(maxsize=8)
def _quotations(folded: str) -> list[Span]:
    """The words inside each outermost pair of quotation marks, in order."""
    quotes = []
    for line in _LINE.finditer(folded):
        marked = _marked(folded, *line.span())
        # Marks with no words outside them only show that the words are spoken.
        if marked and not has_words(without_stage_directions(_QUOTED.sub("", line[0]))):
            marked = [inner for speech in marked for inner in _marked(folded, *speech)]
        quotes += marked
    return quotes


def _marked(folded: str, start: int, end: int) -> list[Span]:
    return [Span(found.start() + 1, found.end() - 1) for found in _QUOTED.finditer(folded, start, end)]
