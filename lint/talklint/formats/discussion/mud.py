"""The stock phrases of mud in each passage of a record.

rules/discussion/wording/mud.toml lists them, and explains their kinds.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from talklint.catalogue import data_file
from talklint.formats.discussion.model import CONSENSUS, Conclusion, Discussion
from talklint.formats.discussion.parts import listed_parts
from talklint.model.span import Located, Span, gaps
from talklint.text.plain import PlainText, PlainViews
from talklint.text.quotation import quotation_around
from talklint.text.vocabulary import find_words
from talklint.text.words import has_words

IDIOM = "idiom"
APPROVAL = "approval"
SIGN = "sign"
NEUTRALITY = "neutrality"
# Honest talk has these too.
WEAK_KINDS = (SIGN, NEUTRALITY)

_WORDING = data_file("discussion/wording/mud")
# How many characters on each side of a phrase can change its meaning
_REACH = 80
# Lines up to a blank one
_PARAGRAPH = re.compile(r".+(?:\n.+)*")


# A summary is an encore's. A view is what a conclusion says that someone holds, a reason is why a disagreement is
# unresolved, and a remark is any other words of the host in a conclusion.
Role = Literal["host", "participant", "consensus", "summary", "view", "reason", "remark"]
_ROLES: dict[str, Role] = {"view": "view", "dissent": "view", "position": "view", "reason": "reason"}


class Phrase(NamedTuple):
    start: int
    end: int
    kind: str


class Wording(NamedTuple):
    role: Role
    speaker: str
    """Empty outside a turn."""
    view: PlainText
    phrases: list[Phrase]


class Pattern(NamedTuple):
    """One of some `words`, between text that ends with `before` and text that starts with `after`."""

    kind: str
    example: str
    words: Sequence[str]
    before: str = ""
    after: str = ""


PATTERNS = [Pattern(**pattern) for pattern in _WORDING["patterns"]]


@cache
def _compiled(expression: str) -> re.Pattern[str]:
    """An expression of the wording file, in which `<name>` stands for one of its classes."""
    for name, choices in _WORDING["classes"].items():
        expression = expression.replace(f"<{name}>", f"(?:{choices})")
    return re.compile(expression)


def _match_before(expression: str, folded: str, end: int) -> re.Match[str] | None:
    reach = max(0, end - _REACH)
    start = max(reach, folded.rfind("\n", reach, end) + 1)
    return _compiled(rf"(?:{expression})\Z").search(folded, start, end)


def _match_after(expression: str, folded: str, start: int) -> re.Match[str] | None:
    return _compiled(expression).match(folded, start, start + _REACH)


def read_wording(record: Discussion, plain: PlainViews) -> list[Wording]:
    """The passages that can hold mud. They are searched as one text, since there are many words to look for."""
    passages = [Wording(role, speaker, plain(place), []) for place, role, speaker in _places(record)]
    text = "\n".join(passage.view.folded for passage in passages)
    starts = [0, *accumulate(len(passage.view.folded) + 1 for passage in passages)]
    characters = set(text)
    for pattern in PATTERNS:
        # Most words have some character that the text lacks, and need no search.
        for start, end in find_words(text, filter(characters.issuperset, pattern.words)):
            if (rest := _match_after(pattern.after, text, end)) and (
                lead := _match_before(pattern.before, text, start)
            ):
                at = starts[index := bisect_right(starts, lead.start()) - 1]
                passages[index].phrases.append(Phrase(lead.start() - at, rest.end() - at, pattern.kind))
    return passages


def _places(record: Discussion) -> Iterator[tuple[Located, Role, str]]:
    for phase in (*record.phases, *record.encores):
        for turn in phase.turns:
            yield turn.speech, "host" if turn.by_host else "participant", turn.speaker.name
        if phase.summary:
            yield phase.summary, "summary", ""
    for conclusion in record.conclusions:
        for place, role in _conclusion_places(conclusion):
            # Citation marks are blank in the folded text.
            if has_words(words := record.folded[place.start : place.end].lstrip(" ")):
                yield Span(place.end - len(words), place.end), role, ""
    for note in record.notes:
        # A note's paragraphs may be in different voices.
        for paragraph in _PARAGRAPH.finditer(record.text, note.start, note.end):
            yield Span(*paragraph.span()), "host", ""


def _conclusion_places(conclusion: Conclusion) -> Iterator[tuple[Located, Role]]:
    """All the text of a conclusion's layers, in parts."""
    roles = {part: _ROLES[kind] for part, kind in listed_parts(conclusion) if part and kind in _ROLES}
    yield from roles.items()
    parts = sorted(Span(part.start, part.end) for part in roles)
    for kind, layer in conclusion.layers.items():
        if kind == CONSENSUS:
            yield layer.content, "remark" if conclusion.no_consensus else "consensus"
        else:
            inside = [part for part in parts if layer.content.start <= part.start < layer.content.end]
            yield from ((gap, "remark") for gap in gaps(layer.content.start, layer.content.end, inside))


def is_meant(folded: str, phrase: Phrase) -> bool:
    """False for a phrase that is denied, reported, only quoted, or said of one speaker's points."""
    if quote := quotation_around(folded, phrase.start, phrase.end):
        # A passage may end on the quoted words as its own verdict: 留不留，可谓「见仁见智」。
        is_last = not any(map(str.isalnum, folded[quote.end : quote.end + _REACH]))
        return is_last and _match_before(_WORDING["adopts-quotation"], folded, quote.start - 1) is not None
    context = _WORDING["not-meant"]
    is_denied = any(_match_before(expression, folded, phrase.start) for expression in context["before"])
    return not is_denied and not any(_match_after(expression, folded, phrase.end) for expression in context["after"])


def follows_thanks(folded: str, phrase: Phrase) -> bool:
    return _match_before(_WORDING["thanks"], folded, phrase.start) is not None


def announces_position(folded: str) -> bool:
    return any(_compiled(expression).search(folded) for expression in _WORDING["position"])
