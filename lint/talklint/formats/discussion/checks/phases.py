"""Checks on the course of a discussion. The schema decides which phases it must have."""

from collections.abc import Iterator

from talklint.catalogue import Term
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import PHASE_ORDER, REQUIRED_PHASES
from talklint.model.finding import Problem
from talklint.model.rule import Rule


def phase_order(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    latest = 0
    for phase in (phase for phase in record.phases if phase.kind in PHASE_ORDER):
        name = Term(f"phase.{phase.kind}")
        if record.conclusions and phase.start > record.conclusions[0].start:
            yield Problem(phase.title, phase.kind, phase=name, earlier=Term("phase.conclusion"))
            return
        rank = PHASE_ORDER.index(phase.kind)
        if rank < latest:
            yield Problem(phase.title, phase.kind, phase=name, earlier=Term(f"phase.{PHASE_ORDER[latest]}"))
        # A host's summing-up between two rounds is not the closing.
        if phase.kind in REQUIRED_PHASES or not context.vocabulary.has("summary", phase.title.folded):
            latest = rank


def long_encore(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    encores = context.record.encores
    limit = rule.options["max-rounds"]
    if len(encores) > limit:
        yield Problem(encores[limit].title, count=len(encores))


def unfinished_record(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if context.record.draft:
        yield Problem(context.record.header.lines["status"])


def ended_early(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if mark := context.record.ended_early:
        missing = [Term(f"phase.{kind}") for kind in REQUIRED_PHASES if kind not in context.attendance.held]
        yield Problem(mark, case="phases" if missing else "", phases=missing)
