"""Telling words that are used from words that are only quoted. All of it works on folded text."""

import re
from collections.abc import Iterator

from talklint.model.span import Span
from talklint.text.speech import has_words, without_stage_directions

_LONGEST_QUOTATION = 300
_MARK_PAIRS = ("「」", "『』", "“”", "《》", '""', "``")
# 「…」, or the same in any other pair of marks
_IN_MARKS = "|".join(rf"{pair[0]}[^{pair}\n]{{1,{_LONGEST_QUOTATION}}}{pair[1]}" for pair in _MARK_PAIRS)
# 'it's fine', where neither outer mark is an apostrophe
_IN_APOSTROPHES = rf"'(?<![a-z\d]')(?:[^'\n]|(?<=[a-z])'(?=[a-z])){{1,{_LONGEST_QUOTATION}}}+'"
_QUOTED = re.compile(f"{_IN_MARKS}|{_IN_APOSTROPHES}")
# How far from some words to look for the marks around them
_REACH = _LONGEST_QUOTATION + 20


def quotations(folded: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The words inside each pair of quotation marks, and inside the pairs within those."""
    for found in _QUOTED.finditer(folded, start, len(folded) if end is None else end):
        yield Span(found.start() + 1, found.end() - 1)
        yield from quotations(folded, found.start() + 1, found.end() - 1)


def quotation_around(folded: str, start: int, end: int) -> Span | None:
    """The quotation that `folded[start:end]` starts or ends in, as 大家都有道理 does in 大家「都有道理」."""
    line_start = max(folded.rfind("\n", max(0, start - _REACH), start) + 1, start - _REACH)
    for quote in quotations(folded, line_start, end + _REACH):
        overlaps = quote.start < end <= quote.end or quote.start <= start < quote.end
        if overlaps and not _is_whole_speech(folded, quote, line_start):
            return quote
    return None


def _is_whole_speech(folded: str, quote: Span, line_start: int) -> bool:
    """Marks with no words outside them only show that the words are spoken."""
    before = folded[line_start : quote.start].rpartition("」")[2]
    after = folded[quote.end : quote.end + _REACH].partition("\n")[0].partition("「")[0]
    return not has_words(without_stage_directions(before + after))
