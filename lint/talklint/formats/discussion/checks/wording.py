"""Checks on wording that dodges the question."""

from bisect import bisect_left
from collections.abc import Iterator

from talklint.engine.phrases import find_phrases
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, VIEWS, Conclusion
from talklint.formats.discussion.mud.constructions import Match
from talklint.formats.discussion.mud.verdicts import mud_in
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Passage, Span, gaps
from talklint.text.markdown import covering
from talklint.text.words import clip


def mud_mixing(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if not (matches := _matches(context, rule)):
        return
    for turn in context.turns:
        if turn.by_host:
            yield from _mud(context, turn.speech, matches, may_concede=True, case="host")
    for encore in context.record.encores:
        if encore.summary:
            yield from _mud(context, encore.summary, matches, may_concede=False)
    for conclusion in context.record.conclusions:
        for passage, may_concede in _parts(conclusion):
            yield from _mud(context, passage, matches, may_concede)
    for note in context.record.notes:
        yield from _mud(context, note, matches, may_concede=True)


def fence_sitting_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if matches := _matches(context, rule):
        for turn in context.turns:
            if not turn.by_host:
                yield from _mud(context, turn.speech, matches, may_concede=True, name=turn.speaker.name)


def _parts(conclusion: Conclusion) -> Iterator[tuple[Passage, bool]]:
    """Each part, and whether it reports a participant's own stand, which may start with a concession."""
    stands = [cell for view in conclusion.views for cell in (view.view, view.dissent)]
    stands += [position.claim for each in conclusion.disagreements for position in each.positions]
    stands = sorted(set(stands))
    yield from ((stand, True) for stand in stands)
    for kind in (CONSENSUS, VIEWS, DISAGREEMENTS):
        if layer := conclusion.layers.get(kind):
            # Whatever else the layer holds is the host's own verdict.
            whole = layer.content
            inside = [stand for stand in stands if whole.start <= stand.start and stand.end <= whole.end]
            for start, end in gaps(whole.start, whole.end, inside):
                if start < end:
                    folded = whole.folded[start - whole.start : end - whole.start]
                    yield Passage(start, end, folded, folded), False


def _matches(context: RecordContext, rule: Rule) -> list[Match]:
    matches = context.blessings
    folded = context.record.folded
    if extra := tuple(rule.options["extra-phrases"]):
        matches = sorted([*matches, *(Match(*span, "extra") for span in find_phrases(folded, extra))])
    if matches and (allowed := tuple(rule.options["allowed-phrases"])):
        spans = list(find_phrases(folded, allowed))
        matches = [it for it in matches if not (covering(spans, it.start) or covering(spans, it.end - 1))]
    return matches


def _mud(
    context: RecordContext, passage: Passage, matches: list[Match], may_concede: bool, case: str = "", name: str = ""
) -> Iterator[Problem]:
    offset = passage.start
    first, last = bisect_left(matches, (offset,)), bisect_left(matches, (passage.end,))
    if first == last:
        return
    inside = [
        Match(start - offset, end - offset, group)
        for start, end, group in matches[first:last]
        if end <= passage.end and not covering(context.record.fences, start)
    ]
    if mud := mud_in(passage.folded, inside, may_concede):
        start, end = offset + mud.start, offset + mud.end
        subject = f"{name} {context.record.folded[start:end]}".strip()
        yield Problem(Span(start, end), subject, case=case, name=name, phrase=clip(context.record.text[start:end], 60))
