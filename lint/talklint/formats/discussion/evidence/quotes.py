"""Words in quotation marks that a passage gives as someone's, and whether they were said."""

import re
from collections.abc import Iterable, Iterator

from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.evidence.transcript import ELLIPSIS
from talklint.formats.discussion.evidence.wording import any_word, ends_with_word, has_word
from talklint.model.span import Span
from talklint.text.quotation import quotations

_MARKS_BEFORE = " ,:「『“\"'"
# The marks of a title and of code
_NOT_SPEECH = "《`"
# [sic], or [the tanks] put in by whoever quotes
_INSERTION = re.compile(r"\[[^\[\]]*\]")
# Text after the last full stop or the like
_LAST_SENTENCE = re.compile(r"[^。.!?;\n」”]*$")
_LAST_CLAUSE = re.compile(r"[^,;:。]*$")
_INTRODUCTION_LENGTH = 60
# Lengths are in characters, an English word counting two.
_SHORTEST_QUOTE = 4
_LONGEST_USUAL_TERM = 8
_LONGEST_TERM = 13


def attributed_quotes(folded: str) -> Iterator[Span]:
    """The quotations in a conclusion that are someone's words, and not a term."""
    return (quote for quote in _spoken_quotations(folded) if _is_attributed(folded, quote))


def reported_speech(folded: str) -> Iterator[tuple[Span, str]]:
    """The quotations in a turn that it says were spoken at this table, each with the words that introduce it."""
    for quote in _spoken_quotations(folded):
        introduction = _tail(_LAST_SENTENCE, _before(folded, quote))
        if ends_with_word("says", introduction.removesuffix(" that")) and not has_word("elsewhere", introduction):
            yield quote, introduction


def was_said(folded: str, turns: Iterable[str], min_support: float) -> bool:
    """Whether one of the folded `turns` has most of the words of each piece of a quote."""
    pieces = [Terms(piece) for piece in ELLIPSIS.split(_INSERTION.sub("…", folded))]
    unsaid = [terms for terms in pieces if terms.size]
    for turn in turns:
        unsaid = [terms for terms in unsaid if not terms.has_share_in(turn, min_support)]
    return not unsaid


def _spoken_quotations(folded: str) -> Iterator[Span]:
    """The outermost quotations that could be speech."""
    covered_until = 0
    for quote in quotations(folded):
        is_speech = folded[quote.start - 1] not in _NOT_SPEECH and _length(folded, quote) >= _SHORTEST_QUOTE
        if is_speech and quote.start >= covered_until and not ends_with_word("names-a-term", _before(folded, quote)):
            covered_until = quote.end if quote.start > 1 else 0
            yield quote


def _is_attributed(folded: str, quote: Span) -> bool:
    before = _before(folded, quote)
    after = folded[quote.end + 1 : quote.end + _INTRODUCTION_LENGTH].lstrip(" ,")
    if ends_with_word("says", before) or any_word("said-after").match(after):
        return True
    reads_as_speech = "," in folded[quote.start : quote.end] or has_word("person", _tail(_LAST_CLAUSE, before))
    return _length(folded, quote) > (_LONGEST_USUAL_TERM if reads_as_speech else _LONGEST_TERM)


def _before(folded: str, quote: Span) -> str:
    return folded[max(0, quote.start - _INTRODUCTION_LENGTH) : quote.start].rstrip(_MARKS_BEFORE)


def _tail(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[0] if found else ""


def _length(folded: str, quote: Span) -> int:
    words = folded[quote.start : quote.end]
    return len(words.split()) * 2 if words.isascii() else len(words)
