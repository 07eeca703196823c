"""Checks on the phases and the encore."""

from collections.abc import Iterator
from typing import Any

from talklint.catalogue import Rule
from talklint.checks import check
from talklint.checks.talk import Talk
from talklint.formats.data import first_line
from talklint.formats.speech import is_speech
from talklint.model.discussion import FREE, OTHER, PHASE_ORDER, REQUIRED_PHASES, ROUNDS
from talklint.model.finding import Problem, Term
from talklint.model.span import Located
from talklint.text.words import clip


def _not_held(talk: Talk, kind: str) -> Problem:
    record = talk.record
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


@check
def missing_free_discussion(talk: Talk, rule: Rule) -> Iterator[Problem]:
    if FREE not in talk.attendance.held:
        yield _not_held(talk, FREE)


@check
def missing_phase(talk: Talk, rule: Rule) -> Iterator[Problem]:
    for kind in ROUNDS:
        if kind not in talk.attendance.held:
            yield _not_held(talk, kind)


@check
def phase_order(talk: Talk, rule: Rule) -> Iterator[Problem]:
    record = talk.record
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
        if phase.kind in REQUIRED_PHASES or not talk.vocabulary.has("summary", phase.title.folded):
            latest = max(latest, rank)


@check
def long_encore(talk: Talk, rule: Rule) -> Iterator[Problem]:
    encores = talk.record.encores
    limit = rule.options["max-rounds"]
    if len(encores) > limit:
        yield Problem(encores[limit].title, count=len(encores))


@check
def missing_encore_summary(talk: Talk, rule: Rule) -> Iterator[Problem]:
    for number, encore in enumerate(talk.record.encores, 1):
        if encore.summary is None or not is_speech(encore.summary.folded, talk.vocabulary):
            yield Problem(encore.title, str(number))


@check
def unfinished_record(talk: Talk, rule: Rule) -> Iterator[Problem]:
    if talk.record.draft:
        yield Problem(talk.record.header.lines["status"])
