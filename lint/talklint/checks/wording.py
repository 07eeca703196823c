"""Checks on wording that dodges the question."""

from bisect import bisect_left
from collections.abc import Iterator

from talklint.catalogue import Rule
from talklint.checks import check
from talklint.checks.phrases import find_phrases
from talklint.checks.talk import Talk
from talklint.judgement.constructions import Match
from talklint.judgement.mud import mud_in
from talklint.model.discussion import CONSENSUS, DISAGREEMENTS, VIEWS, Conclusion
from talklint.model.finding import Problem
from talklint.model.span import Passage, Span, gaps
from talklint.text.markdown import covering
from talklint.text.words import clip


@check
def mud_mixing(talk: Talk, rule: Rule) -> Iterator[Problem]:
    if not (matches := _matches(talk, rule)):
        return
    for turn in talk.turns:
        if turn.by_host:
            yield from _mud(talk, turn.speech, matches, may_concede=True, case="host")
    for encore in talk.record.encores:
        if encore.summary:
            yield from _mud(talk, encore.summary, matches, may_concede=False)
    for conclusion in talk.record.conclusions:
        for passage, may_concede in _parts(conclusion):
            yield from _mud(talk, passage, matches, may_concede)
    for note in talk.record.notes:
        yield from _mud(talk, note, matches, may_concede=True)


@check
def fence_sitting_turn(talk: Talk, rule: Rule) -> Iterator[Problem]:
    if matches := _matches(talk, rule):
        for turn in talk.turns:
            if not turn.by_host:
                yield from _mud(talk, turn.speech, matches, may_concede=True, name=turn.speaker.name)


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


def _matches(talk: Talk, rule: Rule) -> list[Match]:
    matches = talk.blessings
    folded = talk.record.folded
    if extra := tuple(rule.options["extra-phrases"]):
        matches = sorted([*matches, *(Match(*span, "extra") for span in find_phrases(folded, extra))])
    if matches and (allowed := tuple(rule.options["allowed-phrases"])):
        spans = list(find_phrases(folded, allowed))
        matches = [it for it in matches if not (covering(spans, it.start) or covering(spans, it.end - 1))]
    return matches


def _mud(
    talk: Talk, passage: Passage, matches: list[Match], may_concede: bool, case: str = "", name: str = ""
) -> Iterator[Problem]:
    offset = passage.start
    first, last = bisect_left(matches, (offset,)), bisect_left(matches, (passage.end,))
    if first == last:
        return
    inside = [
        Match(start - offset, end - offset, group)
        for start, end, group in matches[first:last]
        if end <= passage.end and not covering(talk.record.fences, start)
    ]
    if mud := mud_in(passage.folded, inside, may_concede):
        start, end = offset + mud.start, offset + mud.end
        subject = f"{name} {talk.record.folded[start:end]}".strip()
        yield Problem(Span(start, end), subject, case=case, name=name, phrase=clip(talk.record.text[start:end], 60))
