"""Checks on whether the conclusion is whole."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from talklint.catalogue import Term
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.claims import attributed_claims
from talklint.formats.discussion.model import CONSENSUS, LAYERS, REQUIRED_PHASES, VIEWS, Conclusion, Discussion
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, Passage, Span
from talklint.text.markdown import covering
from talklint.text.speech import MARKS, count_sentences, has_words, is_placeholder
from talklint.text.words import clip, nearest, occurrences

_TEMPLATE_TEXT = re.compile(r"\[([^\[\]\n]{1,16})\](?!\()|\{\{[^{}\n]{1,40}\}\}")
_QUOTING = ("“", '"', "「", "`", "\\")
_SLIP = 0.65
_ELLIPSES = frozenset(("...", "…", "……", "......"))


def incomplete_conclusion(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    if not record.conclusions:
        end = len(record.text.rstrip())
        yield Problem(Span(record.text.rfind("\n", 0, end) + 1, end), "conclusion")
    for conclusion in record.conclusions:
        if not conclusion.layers:
            layers = [Term(f"layer.{kind}") for kind in LAYERS]
            yield Problem(conclusion.title, "conclusion", case="missing-layer", layer=layers)
            continue
        for kind in LAYERS:
            layer = conclusion.layers.get(kind)
            if kind == VIEWS and conclusion.no_disagreement and not conclusion.views:
                continue
            if layer is None and _is_amendment(record, conclusion):
                continue
            if layer is None:
                yield Problem(conclusion.title, kind, case="missing-layer", layer=Term(f"layer.{kind}"))
            elif _is_blank(layer.content) or (kind == VIEWS and not conclusion.views):
                yield Problem(layer.title, kind, case="empty-layer", layer=Term(f"layer.{kind}"))
        if conclusion.no_consensus and conclusion.no_disagreement:
            yield Problem(conclusion.layers[CONSENSUS].content, "nothing", case="nothing")
        yield from _missing_rows(context, conclusion)


def _is_amendment(record: Discussion, conclusion: Conclusion) -> bool:
    """`### Updated consensus` after an encore, with no title of its own, leaves the other layers as they stood."""
    is_untitled = any(layer.title == conclusion.title for layer in conclusion.layers.values())
    return (
        is_untitled
        and bool(record.encores)
        and record.conclusions[0].start < record.encores[0].start < conclusion.start
    )


def _is_blank(passage: Passage | None) -> bool:
    """An ellipsis is not: it is reported as a placeholder."""
    return passage is None or not (has_words(passage.folded) or passage.folded in _ELLIPSES)


def _missing_rows(context: RecordContext, conclusion: Conclusion) -> Iterator[Problem]:
    holders = [view.holder for view in conclusion.views]
    # A table of placeholders is reported as such.
    if not any(holder.known for holder in holders):
        return
    # A row of dashes is none. An empty cell is the schema's to report.
    with_row = {it.holder.name for it in conclusion.views if not (it.view.folded and _is_blank(it.view))}
    ambiguous = {name: holder for holder in holders if len(holder.candidates) > 1 for name in holder.candidates}
    header = context.record.header
    # A slip in a name is reported as an unknown speaker.
    slips = (it for it in holders if len(it.candidates) == 1 and nearest(it.name, it.candidates, cutoff=_SLIP))
    excused = {*with_row, *header.hosts, *(holder.candidates[0] for holder in slips)}
    missing = [it.name for it in header.participants if context.attendance.total[it.name] and it.name not in excused]
    # Where the header names no host, that is the fault, and the one without a row is presumably the host.
    if header.hosts or len(missing) > 1:
        for name in missing:
            holder = ambiguous.get(name)
            case = "ambiguous-row" if holder else "missing-row"
            yield Problem(conclusion.layers[VIEWS].title, name, case=case, label=holder and holder.name)


def incomplete_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for conclusion in context.record.conclusions:
        for disagreement in conclusion.disagreements:
            if disagreement.topic.folded in _ELLIPSES or is_placeholder(disagreement.topic.folded, context.vocabulary):
                continue
            no_positions = all(_is_blank(position.claim) for position in disagreement.positions)
            no_reason = _is_blank(reason := disagreement.reason) or _is_stand_in(context, reason)
            if no_positions or no_reason:
                case = "" if no_positions and no_reason else "no-positions" if no_positions else "no-reason"
                yield Problem(disagreement.topic, clip(disagreement.topic.text), case=case)


def _is_stand_in(context: RecordContext, reason: Passage | None) -> bool:
    """The label's own words again"""
    words = reason.folded.strip(MARKS) if reason else ""
    return words in context.vocabulary.sets["unresolved"]


def long_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-sentences"]
    for conclusion in context.record.conclusions:
        consensus = conclusion.consensus
        if consensus:
            sentences = count_sentences(consensus.folded, context.vocabulary)
            if sentences > limit:
                yield Problem(consensus, count=sentences)


def duplicate_conclusion(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    encores = [encore.start for encore in context.record.encores]
    for earlier, conclusion in pairwise(context.record.conclusions):
        if bisect(encores, earlier.start) == bisect(encores, conclusion.start):
            yield Problem(conclusion.title)


def placeholder(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    places = (
        *_empty_claims(context),
        *_notes_to_self(context),
        *_whole_placeholders(context),
        *_inline_placeholders(context),
    )
    if not (found := {place.start: place for place in places}):
        return
    # A phase that is only a placeholder is reported as a missing phase.
    unheld = (
        []
        if record.draft
        else [it for it in record.phases if it.kind in REQUIRED_PHASES and it.kind not in context.attendance.held]
    )
    reported_until = 0
    for start, place in sorted(found.items()):
        if start >= reported_until and not any(phase.start <= start < phase.end for phase in unheld[:8]):
            reported_until = place.end
            yield Problem(place, clip(record.text[start : place.end]))


def _inline_placeholders(context: RecordContext) -> Iterator[Located]:
    record = context.record
    folded = record.folded
    if "[" not in folded and "{" not in folded:
        return
    titles = {
        title.start for each in record.conclusions for title in (each.title, *(it.title for it in each.layers.values()))
    }
    names = {person.name.lower() for person in record.header.participants}
    for found in _TEMPLATE_TEXT.finditer(folded):
        start = found.start()
        is_template = found[1] is None or (found[1] in context.vocabulary.sets["template"] and found[1] not in names)
        line_start = max(folded.rfind("\n", max(0, start - 500), start) + 1, start - 500)
        # `{{name}}` in code or in quotation marks is being talked about, and [主持人] may label a turn.
        is_mentioned = folded.count("`", line_start, start) % 2 or folded[start - 1 : start] in _QUOTING
        is_label = line_start in titles or (found[1] in context.vocabulary.sets["host"] and start > record.header.end)
        if is_template and not is_mentioned and not is_label and not covering(record.fences, start):
            yield Span(*found.span())


def _notes_to_self(context: RecordContext) -> Iterator[Located]:
    """`（待补充）` or `[TODO]` inside a text, and `TODO` as a sentence of the conclusion. `待办（TODO）` is a gloss."""
    record = context.record
    folded = record.folded
    for word in context.vocabulary.present("placeholder", folded):
        conclusions = [Span(each.start, each.end) for each in record.conclusions]
        for start in occurrences(folded, word):
            end = start + len(word)
            before, after = folded[max(0, start - 2) : start].rstrip(" ")[-1:], folded[end : end + 1]
            brackets = ("[]", "【】") if word.isascii() else ("[]", "【】", "()")
            if covering(record.fences, start):
                continue
            if before + after in brackets and folded[start - 2 : start - 1] not in _QUOTING:
                yield Span(start - 1, end + 1)
            elif before in ("。", ".", "\n") and after in ":。.\n" and covering(conclusions, start):
                yield Span(start, end)


def _empty_claims(context: RecordContext) -> Iterator[Located]:
    """`See above.` or `已达成共识。` in place of what was agreed."""
    for conclusion in context.record.conclusions:
        if conclusion.consensus and context.vocabulary.is_made_of(conclusion.consensus.folded, "pointing", "agreeing"):
            yield conclusion.consensus
        yield from (
            claim
            for _, claim in attributed_claims(conclusion)
            if context.vocabulary.is_made_of(claim.folded, "pointing")
        )


def _whole_placeholders(context: RecordContext) -> Iterator[Located]:
    for passage in (*context.record.header.fields.values(), *_conclusion_fields(context.record)):
        if len(passage.folded) < 80 and (
            passage.folded in _ELLIPSES or is_placeholder(passage.folded, context.vocabulary)
        ):
            yield passage
    phases = (*context.record.phases, *context.record.encores)
    unspoken = (turn.speech for turn in context.turns if not turn.spoken)
    for passage in (*unspoken, *(note for phase in phases for note in phase.notes)):
        if is_placeholder(passage.folded, context.vocabulary):
            yield passage
    for turn in context.turns:
        speech = turn.speech
        if "\n" in speech.folded and turn.spoken:
            last_line = speech.folded.rpartition("\n")[2]
            if is_placeholder(last_line, context.vocabulary):
                yield Span(speech.end - len(last_line), speech.end)


def _conclusion_fields(record: Discussion) -> Iterator[Passage]:
    for conclusion in record.conclusions:
        if conclusion.consensus:
            yield conclusion.consensus
        for view in conclusion.views:
            yield from (view.view, view.dissent)
        for disagreement in conclusion.disagreements:
            yield from (disagreement.topic, *(position.claim for position in disagreement.positions))
            if disagreement.reason:
                yield disagreement.reason
    yield from (encore.summary for encore in record.encores if encore.summary)
