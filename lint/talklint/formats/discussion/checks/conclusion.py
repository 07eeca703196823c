"""Checks on the conclusion that its schema can't make."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import CONSENSUS, VIEWS, Conclusion
from talklint.model.finding import ERROR, WARNING, Problem
from talklint.model.rule import Rule
from talklint.text.speech import MARKS
from talklint.text.words import clip


def incomplete_conclusion(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for conclusion in context.record.conclusions:
        if conclusion.no_consensus and conclusion.no_disagreement and not context.record.ended_early:
            yield Problem(conclusion.layers[CONSENSUS].content, "nothing", case="nothing")
        # A table that names nobody is reported as placeholders.
        if any(view.holder.known for view in conclusion.views):
            yield from _missing_rows(context, conclusion)


def _missing_rows(context: RecordContext, conclusion: Conclusion) -> Iterator[Problem]:
    holders = [view.holder for view in conclusion.views]
    header = context.record.header
    # A mistyped name is reported by `unknown-speaker`, and not again as a missing row.
    excused = {*header.hosts, *(it.candidates[0] if len(it.candidates) == 1 else it.name for it in holders)}
    owed = context.attendance.heard_before_encore - excused
    missing = [person.name for person in header.participants if person.name in owed]
    # Where the header names no host, that is the fault, and the one without a row is presumably the host.
    if not header.hosts and len(missing) == 1:
        return
    ambiguous = {name: holder.name for holder in holders if len(holder.candidates) > 1 for name in holder.candidates}
    for name in missing:
        case = "ambiguous-row" if name in ambiguous else "missing-row"
        yield Problem(
            conclusion.layers[VIEWS].title,
            name,
            case=case,
            at_most=WARNING if name in ambiguous else ERROR,
            label=ambiguous.get(name),
        )


def incomplete_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    """A reason that only repeats its label: `Why unresolved: no consensus`."""
    for item in (item for conclusion in context.record.conclusions for item in conclusion.disagreements):
        if item.reason and item.reason.folded.strip(MARKS) in context.vocabulary.sets["unresolved"]:
            yield Problem(item.topic, clip(item.topic.text), case="no-reason")


def duplicate_conclusion(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    encores = [encore.start for encore in context.record.encores]
    for earlier, conclusion in pairwise(context.record.conclusions):
        if bisect(encores, earlier.start) == bisect(encores, conclusion.start):
            yield Problem(conclusion.title)
