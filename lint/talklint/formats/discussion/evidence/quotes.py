"""The words that a conclusion quotes as someone's, and whether anyone said them."""

import re
from collections.abc import Iterator

from talklint.catalogue import data_file
from talklint.formats.discussion.evidence.overlap import Claim
from talklint.model.span import Span
from talklint.text.quotation import quotations

_MARKS_BEFORE = " ,:*「『“\"'"
_ELLIPSIS = re.compile(r"…+|\.{3,}|\[[^\]]*\]")
_SAID_AFTER = r"[ ,]*(?:(?:s?he|they) said|[他她](?:这样|如是)?说)"
_PERSON_BEFORE = r"(?:[,;:。] ?[他她](?!们)|\bs?he )[^,;。]{0,16}$"
# In characters, an English word counting two
_SHORTEST_QUOTE = 4
_LONGEST_TERM = 9
_MOST_PLACES = 20


def attributed_quotes(folded: str) -> Iterator[Span]:
    reported_until = 0
    for quote in quotations(folded):
        if quote.start >= reported_until and folded[quote.start - 1] not in "《`" and _is_attributed(folded, quote):
            reported_until = quote.end
            yield quote


def _is_attributed(folded: str, quote: Span) -> bool:
    data = data_file("discussion/wording/evidence")
    words = folded[quote.start : quote.end]
    before = folded[max(0, quote.start - 30) : quote.start].rstrip(_MARKS_BEFORE)
    length = len(words.split()) * 2 if words.isascii() else len(words)
    if length < _SHORTEST_QUOTE or before.endswith(tuple(data["names-a-term"])):
        return False
    if before.endswith(tuple(data["says"])) or re.match(_SAID_AFTER, folded[quote.end + 1 : quote.end + 16]):
        return True
    is_of_a_person = re.search(_PERSON_BEFORE, before) is not None
    return length >= _LONGEST_TERM + 5 or (length >= _LONGEST_TERM and (is_of_a_person or "," in words))


def was_said(words: str, speech: str, min_support: float) -> bool:
    """Whether each part of a quote, which an ellipsis may shorten, is nearly word for word in one place."""
    parts = (part.strip(" ,.。!?;") for part in _ELLIPSIS.split(words))
    return all(part in speech or _nearly_in(part, speech, min_support) for part in parts)


def _nearly_in(words: str, speech: str, min_support: float) -> bool:
    claim = Claim(words)
    present = sorted(pair for pair in claim.pairs if pair in speech)
    if len(present) < min_support * len(claim.pairs):
        return False
    reach = 2 * len(words) + 20
    for pair in present[:_MOST_PLACES]:
        at = -1
        for _ in range(_MOST_PLACES):
            if (at := speech.find(pair, at + 1)) < 0:
                break
            if claim.pairs_in(speech[max(0, at - reach) : at + reach]) >= min_support:
                return True
    return not claim.pairs
