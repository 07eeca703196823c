"""The words that a conclusion quotes as someone's, and whether anyone said them."""

import re
from collections.abc import Iterator

from talklint.catalogue import data_file
from talklint.judgement.claims import Claim
from talklint.judgement.mention import quotations
from talklint.model.span import Span

_MARKS_BEFORE = " ,:*「『“\"'"
_ELLIPSIS = re.compile(r"…+|\.{3,}|\[[^\]]*\]")
_SHORTEST_QUOTE = 2
# Without a verb of saying, only this many words make a quote and not a term.
_SHORTEST_BARE_QUOTE = 5
_MOST_PLACES = 20


def attributed_quotes(folded: str) -> Iterator[Span]:
    data = data_file("evidence")
    reported_until = 0
    for quote in quotations(folded):
        words = folded[quote.start : quote.end]
        before = folded[max(0, quote.start - 30) : quote.start].rstrip(_MARKS_BEFORE)
        if (
            quote.start < reported_until
            or folded[quote.start - 1] in "《`"
            or before.endswith(tuple(data["names-a-term"]))
        ):
            continue
        after = folded[quote.end + 1 : quote.end + 16].lstrip(" ,")
        is_said = before.endswith(tuple(data["says"])) or re.match(r"(?:s?he|they) said|[他她](?:这样|如是)?说", after)
        size = Claim(words).size
        is_sentence = size >= _SHORTEST_BARE_QUOTE and ("," in words or len(words) > (40 if words.isascii() else 12))
        if (is_said and (size >= _SHORTEST_QUOTE or len(words) > 3)) or is_sentence:
            reported_until = quote.end
            yield quote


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
