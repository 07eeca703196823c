"""Rules that only look for phrases in a part of a document, and so need no check of their own."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from talklint.engine.format import Context, Handler
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.plain import plain_text
from talklint.text.quotation import quotation_around
from talklint.text.words import occurrences


@cache
def _searchable(phrases: tuple[str, ...]) -> frozenset[str]:
    """Phrases as they stand in a folded plain-text view."""
    return frozenset(plain_text(phrase).folded for phrase in phrases) - {""}


def find_phrases(folded: str, phrases: tuple[str, ...], exceptions: tuple[str, ...] = ()) -> Iterator[Span]:
    """Each phrase that is not inside an exception or another phrase."""
    allowed = _searchable(exceptions)
    present = [phrase for phrase in _searchable(phrases) | allowed if phrase in folded]
    spans = [Span(at, at + len(phrase)) for phrase in present for at in occurrences(folded, phrase)]
    covered = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.end > covered and folded[span.start : span.end] not in allowed:
            yield span
        covered = max(covered, span.end)


def phrase_problems(handler: Handler[Any, Any], context: Context[Any], rule: Rule) -> Iterator[Problem]:
    phrases = (*rule.data["phrases"], *rule.options.get("extra-phrases", ()))
    exceptions = (*rule.data.get("except", ()), *rule.options.get("allowed-phrases", ()))
    parts = [part for scope in rule.data["scope"] for part in handler.passages(context.document, scope)]
    reported = set()
    for view in map(context.plain, parts):
        for start, end in find_phrases(view.folded, phrases, exceptions):
            place = view.span(start, end)
            if place not in reported and not quotation_around(view.folded, start, end):
                reported.add(place)
                yield Problem(place, view.folded[start:end], phrase=view.text[start:end])
