"""Rules that only look for phrases in a part of a document, and so need no check of their own."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from ahocorasick_rs import AhoCorasick

from talklint.engine.format import Document, Handler
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.quotation import quotation_around
from talklint.text.words import stands_alone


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


def phrase_problems(handler: Handler[Any, Any], document: Document, rule: Rule) -> Iterator[Problem]:
    phrases = (*rule.data["phrases"], *rule.options.get("extra-phrases", ()))
    exceptions = (*rule.data.get("except", ()), *rule.options.get("allowed-phrases", ()))
    reported = set()
    for scope in rule.data["scope"]:
        for part in handler.passages(document, scope):
            folded = getattr(part, "folded", None) or fold(document.text[part.start : part.end])
            for start, end in find_phrases(folded, phrases, exceptions):
                place = Span(part.start + start, part.start + end)
                if place not in reported and not quotation_around(folded, start, end):
                    reported.add(place)
                    yield Problem(place, folded[start:end], phrase=document.text[place.start : place.end])
