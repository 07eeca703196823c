"""Rules that only look for phrases in a part of a document, and so need no check of their own."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ahocorasick_rs import AhoCorasick

from talklint.catalogue import Rule
from talklint.judgement.mention import quotation_around
from talklint.model.discussion import Discussion
from talklint.model.finding import Problem
from talklint.model.inbox import Inbox
from talklint.model.span import Located, Span
from talklint.text.fold import fold
from talklint.text.words import stands_alone

if TYPE_CHECKING:
    from collections.abc import Sequence


def _parts(document: Inbox | Discussion, scope: str) -> "Sequence[Located]":
    if isinstance(document, Inbox):
        dings = [ding for ding in document.dings if ding.fault is None]
        if scope == "reply":
            return [reply.body_span for ding in dings for reply in ding.replies]
        return [ding.body_span for ding in dings if scope == "ding"]
    if scope == "consensus":
        return [each.consensus for each in document.conclusions if each.consensus]
    if scope == "conclusion":
        return [layer.content for each in document.conclusions for layer in each.layers.values()]
    if scope == "summary":
        return [encore.summary for encore in document.encores if encore.summary]
    turns = (turn for phase in (*document.phases, *document.encores) for turn in phase.turns)
    return [turn.speech for turn in turns if scope == ("host" if turn.by_host else "participants")]


@cache
def _matcher(phrases: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick([fold(phrase) for phrase in phrases])


def find_phrases(folded: str, phrases: tuple[str, ...], exceptions: tuple[str, ...] = ()) -> Iterator[Span]:
    """Each phrase that is not inside an exception or another phrase."""
    matches = _matcher((*exceptions, *phrases)).find_matches_as_indexes(folded, overlapping=True)
    covered = 0
    for index, start, end in sorted(matches, key=lambda match: (match[1], -match[2], match[0])):
        if end > covered and stands_alone(folded, start, end):
            if index >= len(exceptions):
                yield Span(start, end)
            covered = end


def phrase_rule(document: Inbox | Discussion, rule: Rule) -> Iterator[Problem]:
    phrases = (*rule.data["phrases"], *rule.options.get("extra-phrases", ()))
    exceptions = (*rule.data.get("except", ()), *rule.options.get("allowed-phrases", ()))
    reported = set()
    for scope in rule.data["scope"]:
        for part in _parts(document, scope):
            folded = getattr(part, "folded", None) or fold(document.text[part.start : part.end])
            for start, end in find_phrases(folded, phrases, exceptions):
                place = Span(part.start + start, part.start + end)
                if place not in reported and not quotation_around(folded, start, end):
                    reported.add(place)
                    yield Problem(place, folded[start:end], phrase=document.text[place.start : place.end])
