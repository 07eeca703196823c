"""The stock phrases of mud. rules/discussion/wording/mud.toml lists them, and explains their kinds."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from talklint.catalogue import data_file
from talklint.model.span import Span
from talklint.text.quotation import quotation_around
from talklint.text.words import occurrences

IDIOM = "idiom"
APPROVAL = "approval"
SIGN = "sign"
NEUTRALITY = "neutrality"
# Honest talk has these too.
WEAK_KINDS = (SIGN, NEUTRALITY)

# How many characters on each side of a phrase can change its meaning
_REACH = 80


class Phrase(NamedTuple):
    start: int
    end: int
    kind: str


class Pattern(NamedTuple):
    """One of some `words`, between text that ends with `before` and text that starts with `after`."""

    kind: str
    example: str
    words: Sequence[str]
    before: str = ""
    after: str = ""

    def matches(self, folded: str, characters: set[str]) -> Iterator[Phrase]:
        """`characters` are those of `folded`. Most words have some other, and need no search."""
        for word in filter(folded.__contains__, filter(characters.issuperset, self.words)):
            for start in occurrences(folded, word):
                rest = _match_after(self.after, folded, start + len(word))
                lead = rest and _match_before(self.before, folded, start)
                if lead and rest:
                    yield Phrase(lead.start(), rest.end(), self.kind)


def _wording() -> dict[str, Any]:
    return data_file("discussion/wording/mud")


@cache
def patterns() -> list[Pattern]:
    return [Pattern(**pattern) for pattern in _wording()["patterns"]]


@cache
def _compiled(expression: str) -> re.Pattern[str]:
    """An expression of the wording file, in which `<name>` stands for one of its classes."""
    for name, choices in _wording()["classes"].items():
        expression = expression.replace(f"<{name}>", f"(?:{choices})")
    return re.compile(expression)


def _match_before(expression: str, folded: str, end: int) -> re.Match[str] | None:
    reach = max(0, end - _REACH)
    start = max(reach, folded.rfind("\n", reach, end) + 1)
    return _compiled(rf"(?:{expression})\Z").search(folded, start, end)


def _match_after(expression: str, folded: str, start: int) -> re.Match[str] | None:
    return _compiled(expression).match(folded, start, start + _REACH)


def stock_phrases(passages: Sequence[str]) -> list[list[Phrase]]:
    """The phrases in each of some folded passages. They are searched as one text, since there are many words."""
    text = "\n".join(passages)
    starts = [0, *accumulate(len(passage) + 1 for passage in passages)]
    found: list[list[Phrase]] = [[] for _ in passages]
    characters = set(text)
    for pattern in patterns():
        for start, end, kind in pattern.matches(text, characters):
            index = bisect_right(starts, start) - 1
            found[index].append(Phrase(start - starts[index], end - starts[index], kind))
    return found


def is_meant(folded: str, phrase: Phrase) -> bool:
    """False for a phrase that is denied, reported, only quoted, or said of one speaker's points."""
    if quote := quotation_around(folded, phrase.start, phrase.end):
        return _is_adopted(folded, quote)
    context = _wording()["not-meant"]
    is_denied = any(_match_before(expression, folded, phrase.start) for expression in context["before"])
    return not is_denied and not any(_match_after(expression, folded, phrase.end) for expression in context["after"])


def _is_adopted(folded: str, quote: Span) -> bool:
    """Whether a passage ends on the quoted words as its own verdict: `留不留，可谓「见仁见智」。`"""
    is_last = not any(map(str.isalnum, folded[quote.end : quote.end + _REACH]))
    return is_last and _match_before(_wording()["adopts-quotation"], folded, quote.start - 1) is not None


def follows_thanks(folded: str, phrase: Phrase) -> bool:
    return _match_before(_wording()["thanks"], folded, phrase.start) is not None


def makes_demand(folded: str) -> bool:
    return _compiled(_wording()["demand"]).search(folded) is not None


def announces_position(folded: str) -> bool:
    return any(_compiled(expression).search(folded) for expression in _wording()["position"])
