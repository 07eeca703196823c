"""The passages of a record that can hold mud, each with its role and its stock phrases."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from talklint.formats.discussion.model import CONSENSUS, Conclusion, Discussion
from talklint.formats.discussion.mud.phrases import Phrase, stock_phrases
from talklint.model.span import Located, Span, gaps
from talklint.text.plain import PlainText, PlainViews
from talklint.text.speech import has_words

# Lines up to a blank one
_PARAGRAPH = re.compile(r".+(?:\n.+)*")


class Role(Enum):
    HOST = auto()
    PARTICIPANT = auto()
    CONSENSUS = auto()
    SUMMARY = auto()
    """Of an encore."""
    VIEW = auto()
    """What a conclusion says that someone holds."""
    REASON = auto()
    """Why a disagreement is unresolved."""
    REMARK = auto()
    """The host's other words in a conclusion."""


class Wording(NamedTuple):
    role: Role
    speaker: str
    """Empty outside a turn."""
    view: PlainText
    phrases: list[Phrase]


def read_wording(record: Discussion, plain: PlainViews) -> list[Wording]:
    places = list(_places(record))
    views = [plain(place) for place, _, _ in places]
    phrases = stock_phrases([view.folded for view in views])
    return [
        Wording(role, name, view, found) for (_, role, name), view, found in zip(places, views, phrases, strict=True)
    ]


def _places(record: Discussion) -> Iterator[tuple[Located, Role, str]]:
    for phase in (*record.phases, *record.encores):
        for turn in phase.turns:
            yield turn.speech, Role.HOST if turn.by_host else Role.PARTICIPANT, turn.speaker.name
        if phase.summary:
            yield phase.summary, Role.SUMMARY, ""
    for conclusion in record.conclusions:
        for place, role in _conclusion_places(conclusion):
            # Citation marks are blank in the folded text.
            if has_words(words := record.folded[place.start : place.end].lstrip(" ")):
                yield Span(place.end - len(words), place.end), role, ""
    for note in record.notes:
        # A note's paragraphs may be in different voices.
        for paragraph in _PARAGRAPH.finditer(record.text, note.start, note.end):
            yield Span(*paragraph.span()), Role.HOST, ""


def _conclusion_places(conclusion: Conclusion) -> Iterator[tuple[Located, Role]]:
    """All the text of a conclusion's layers, in parts."""
    roles = {cell: Role.VIEW for view in conclusion.views for cell in (view.view, view.dissent)}
    for disagreement in conclusion.disagreements:
        roles |= {position.claim: Role.VIEW for position in disagreement.positions}
        if disagreement.reason:
            roles[disagreement.reason] = Role.REASON
    yield from roles.items()
    parts = sorted(Span(part.start, part.end) for part in roles)
    for kind, layer in conclusion.layers.items():
        if kind == CONSENSUS:
            yield layer.content, Role.REMARK if conclusion.no_consensus else Role.CONSENSUS
        else:
            yield from ((gap, Role.REMARK) for gap in _around(parts, layer.content))


def _around(parts: list[Span], whole: Located) -> Iterator[Span]:
    """What the sorted `parts` leave of `whole`."""
    inside = parts[bisect_left(parts, (whole.start,)) : bisect_left(parts, (whole.end,))]
    return gaps(whole.start, whole.end, inside)
