"""Checks on the phases and the encore."""

from collections.abc import Iterator
from typing import Any

from talklint.catalogue import Term
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import FREE, OTHER, PHASE_ORDER, REQUIRED_PHASES, ROUNDS
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, first_line
from talklint.text.speech import is_speech
from talklint.text.words import clip


def _not_held(context: RecordContext, kind: str) -> Problem:
    record = context.record
    values: dict[str, Any] = {"phase": Term(f"phase.{kind}"), "kind": kind}
    if phase := next((phase for phase in record.phases if phase.kind == kind), None):
        if excuses := [turn.speech.text for turn in phase.turns if turn.spoken and not turn.by_host]:
            return Problem(phase.title, kind, case="nothing-said", seen=clip(" ".join(excuses)), **values)
        if any(turn.spoken for turn in phase.turns):
            return Problem(phase.title, kind, case="host-only", **values)
        seen = [*(note.text for note in phase.notes), *(turn.speech.text for turn in phase.turns)]
        return Problem(phase.title, kind, case="note" if any(seen) else "empty", seen=clip(" ".join(seen)), **values)
    later = PHASE_ORDER[PHASE_ORDER.index(kind) + 1 :]
    places: list[Located | None] = [phase.title for phase in record.phases if phase.kind in later]
    places += [*(each.title for each in record.conclusions), record.discussion_title, record.header.title]
    place = next(filter(None, places), first_line(record.text))
    titles = [clip(phase.title.text, 20) for phase in record.phases if phase.kind == OTHER and phase.title.text]
    return Problem(place, kind, case="other-titles" if titles else "", seen=titles[:5], **values)


def missing_free_discussion(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if FREE not in context.attendance.held:
        yield _not_held(context, FREE)


def missing_phase(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for kind in ROUNDS:
        if kind not in context.attendance.held:
            yield _not_held(context, kind)


def phase_order(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    latest = 0
    for phase in record.phases:
        if phase.kind not in PHASE_ORDER:
            continue
        rank = PHASE_ORDER.index(phase.kind)
        after_conclusion = record.conclusions and phase.start > record.conclusions[0].start
        if rank < latest or after_conclusion:
            earlier = Term("phase.conclusion" if after_conclusion else f"phase.{PHASE_ORDER[latest]}")
            yield Problem(phase.title, phase.kind, phase=Term(f"phase.{phase.kind}"), earlier=earlier)
            # One phase that came too early is one fault, however many it overtook.
            latest = rank
            if after_conclusion:
                return
        # A host's summing-up between two rounds is not the closing.
        if phase.kind in REQUIRED_PHASES or not context.vocabulary.has("summary", phase.title.folded):
            latest = max(latest, rank)


def long_encore(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    encores = context.record.encores
    limit = rule.options["max-rounds"]
    if len(encores) > limit:
        yield Problem(encores[limit].title, count=len(encores))


def missing_encore_summary(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for number, encore in enumerate(context.record.encores, 1):
        if encore.summary is None or not is_speech(encore.summary.folded, context.vocabulary):
            yield Problem(encore.title, str(number))


def unfinished_record(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if context.record.draft:
        yield Problem(context.record.header.lines["status"])
