"""Checks on whether the conclusion holds only what was said.

Shared words are weak evidence, so a check that counts them reports only the plainest cases, and never a cited claim.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.claims import SUMMARY, UNCITED, Claim
from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.evidence.quotes import attributed_quotes, reported_speech, was_said
from talklint.formats.discussion.evidence.sides import only_side, sides_agree
from talklint.formats.discussion.evidence.transcript import Speech, Utterance, is_too_short
from talklint.formats.discussion.evidence.wording import has_word
from talklint.formats.discussion.model import CONSENSUS, Citation, Disagreement
from talklint.formats.discussion.parts import summing_up
from talklint.model.finding import OFF, Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.plain import PlainText
from talklint.text.quotation import quotations
from talklint.text.words import clip

# Fewer words than this say too little to be judged by overlap.
_SHORTEST_CLAIM = 5
_IDS_SHOWN = 5
# Each claim or quotation is held against every turn. This keeps the work linear in a record of thousands.
_MOST_JUDGED = 200


def uncited_claim(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    starts = [conclusion.start for conclusion in context.record.conclusions]
    by_conclusion = defaultdict(list)
    # A claim that `false-citation` reports is not reported again.
    skips_false = context.rules["false-citation"].level != OFF
    for claim in context.evidence.uncited if starts else ():
        if skips_false and claim.false_citations:
            continue
        # An encore's summary goes with the conclusion before it.
        by_conclusion[max(1, bisect_right(starts, claim.start))].append(claim)
    for claims in by_conclusion.values():
        ids = [claim.id for claim in claims[:_IDS_SHOWN]] + ["…"] * (len(claims) > _IDS_SHOWN)
        yield Problem(claims[0], count=len(claims), ids=ids)


def false_citation(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for claim in context.evidence.claims:
        for citation in claim.false_citations:
            yield _false_citation(context, claim, citation)


def _false_citation(context: RecordContext, claim: Claim, citation: Citation) -> Problem:
    evidence = context.evidence
    name = claim.holder if evidence.has_holder(claim) else citation.speaker
    real = next(evidence.transcript.everything.find(citation.quote), None)
    if real is None:
        case = "too-short" if is_too_short(citation.quote) else ""
    elif real.speaker != name:
        case = "someone-else"
    else:
        case = "outside-encore" if claim.kind == SUMMARY else "misnamed"
    other = real.speaker if real else ""
    return Problem(citation.mark, clip(citation.quote), case=case, name=name, other=other, label=citation.label)


def _judged_terms(claim: Claim) -> Terms | None:
    """The terms of a claim that overlap may judge: one with no quote, and long enough."""
    if claim.quotes:
        return None
    terms = Terms(claim.passage.folded)
    return terms if terms.size >= _SHORTEST_CLAIM else None


def ungrounded_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    said = context.evidence.transcript.everything
    # The speakers need not repeat the words of the question that they answer.
    topic = fold(context.record.topic)
    for claim in islice((it for it in context.evidence.uncited if it.kind == CONSENSUS), _MOST_JUDGED):
        terms = _judged_terms(claim) if said.utterances else None
        if terms and not terms.has_share_in(f"{topic} {said.folded}", rule.options["min-support"]):
            yield Problem(claim, clip(claim.text))


def ungrounded_view(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    evidence = context.evidence
    holders = Counter(claim.start for claim in evidence.claims)
    descriptions = {person.name: person.description for person in context.record.header.participants}
    # One who shares a side may only have agreed with the other.
    views = (claim for claim in evidence.uncited if claim.holder in descriptions and holders[claim.start] == 1)
    for claim in islice(views, _MOST_JUDGED):
        own = evidence.source_of(claim)
        if not own.utterances or not (terms := _judged_terms(claim)):
            continue
        needed = terms.share_in(own.folded) + rule.options["min-margin"]
        if source := _likelier_source(context, terms, needed):
            line = context.record.text.count("\n", 0, source.turn.start) + 1
            yield _view_problem(claim, other=source.speaker, line=line)
        elif terms.has_share_in(fold(descriptions[own.utterances[0].speaker]), needed):
            yield _view_problem(claim, case="roster")


def _view_problem(claim: Claim, **values: Any) -> Problem:
    subject = f"{claim.holder} {clip(claim.passage.folded)}"
    return Problem(claim, subject, name=claim.holder, claim=clip(claim.text), **values)


def _likelier_source(context: RecordContext, terms: Terms, needed: float) -> Utterance | None:
    """A turn that has at least the share `needed` of a claim's terms."""
    said = context.evidence.transcript.everything
    if not terms.has_share_in(said.folded, needed):
        return None
    # A host may put someone's view into other words.
    turns = (utterance for utterance in said.utterances if not utterance.turn.by_host)
    return next((it for it in turns if terms.has_share_in(it.letters.plain.folded, needed)), None)


def manufactured_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    said = context.evidence.transcript.everything
    proved = {claim.start for claim in context.evidence.claims if claim.status != UNCITED}
    disagreements = (each for conclusion in context.record.conclusions for each in conclusion.disagreements)
    for index, disagreement in enumerate(disagreements if said.utterances else ()):
        topic = disagreement.topic
        has_proof = any(position.claim.start in proved for position in disagreement.positions)
        if not has_proof and index < _MOST_JUDGED and _is_undiscussed(disagreement, said, rule.options["min-support"]):
            yield Problem(topic, clip(topic.text))
        elif name := only_side(context.record, disagreement):
            yield Problem(topic, clip(topic.text), case="one-side", name=name)
        elif sides_agree(disagreement, 1 if has_proof else rule.options["max-likeness"]):
            yield Problem(topic, clip(topic.text), case="same")


def _is_undiscussed(disagreement: Disagreement, said: Speech, min_support: float) -> bool:
    parts = (disagreement.topic, *(position.claim for position in disagreement.positions))
    terms = Terms(" ".join(part.folded for part in parts))
    return terms.size >= _SHORTEST_CLAIM and not terms.has_share_in(said.folded, min_support)


def invented_quote(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    # What the user asked may be quoted too.
    asked = [fold(record.topic), *(encore.question.folded for encore in record.encores if encore.question)]
    quoted = chain(_quotations_in_conclusions(context), _quotations_in_turns(context))
    for plain, (start, end), sources, name in islice(quoted, _MOST_JUDGED):
        turns = (utterance.letters.plain.folded for utterance in sources)
        if not was_said(plain.folded[start:end], chain(asked, turns), rule.options["min-support"]):
            yield Problem(plain.span(start, end), clip(plain.text[start:end]), case="turn" if name else "", name=name)


class _Quotation(NamedTuple):
    passage: PlainText
    span: Span
    sources: Sequence[Utterance]
    """The turns that it may come from."""
    name: str = ""
    """Whose words a turn says that they are."""


def _quotations_in_conclusions(context: RecordContext) -> Iterator[_Quotation]:
    for plain in (context.plain(it) for it in summing_up(context.record) if any(quotations(it.folded))):
        for span in attributed_quotes(plain.folded):
            yield _Quotation(plain, span, context.evidence.transcript.everything.utterances)


def _quotations_in_turns(context: RecordContext) -> Iterator[_Quotation]:
    transcript = context.evidence.transcript
    for utterance in transcript.everything.utterances:
        plain = utterance.letters.plain
        for span, introduction in reported_speech(plain.folded):
            named = [name for name in context.record.names.all_in(introduction) if name != utterance.speaker]
            if named:
                sources = [each for name in named for each in transcript.said_by(name).utterances]
                yield _Quotation(plain, span, sources, named[-1])
            elif has_word("addressee", introduction):
                others = [each for each in transcript.everything.utterances if each.speaker != utterance.speaker]
                yield _Quotation(plain, span, others)
