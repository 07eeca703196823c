"""Telling words that are used from words that are only quoted. All of it works on folded text."""

import re
from collections.abc import Iterator

from talklint.model.span import Span
from talklint.text.speech import has_words, without_stage_directions

# 「…」, “…”, 《…》, "…", `…`, and '…' where it is no apostrophe
_QUOTED = re.compile(
    r"""「[^「」\n]{1,300}」|『[^『』\n]{1,300}』|“[^“”\n]{1,300}”|《[^《》\n]{1,300}》|"[^"\n]{1,300}"|`[^`\n]{1,300}`"""
    r"""|'(?<![a-z\d]')(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,300}+'"""
)
_REACH = 320


def quotations(folded: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The words inside each pair of quotation marks, and inside the pairs within those."""
    for found in _QUOTED.finditer(folded, start, len(folded) if end is None else end):
        yield Span(found.start() + 1, found.end() - 1)
        yield from quotations(folded, found.start() + 1, found.end() - 1)


def quotation_around(folded: str, start: int, end: int) -> Span | None:
    """The quotation that `folded[start:end]` is in. Marks around a whole speech only show that it is spoken."""
    line_start = max(folded.rfind("\n", max(0, start - _REACH), start) + 1, start - _REACH)
    for quote in quotations(folded, line_start, end + _REACH):
        # A construction may reach out of the marks: 大家「都有道理」
        if quote.start < end <= quote.end or quote.start <= start < quote.end:
            before = folded[line_start : quote.start].rpartition("」")[2]
            after = folded[quote.end : quote.end + _REACH].partition("\n")[0].partition("「")[0]
            if has_words(without_stage_directions(before + after)):
                return quote
    return None
