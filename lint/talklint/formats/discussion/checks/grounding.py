"""Checks on whether the conclusion holds only what was said."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from talklint.catalogue import data_file
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.overlap import LONGEST_CLAIM, SHORTEST_CLAIM, Claim
from talklint.formats.discussion.evidence.quotes import attributed_quotes, was_said
from talklint.formats.discussion.evidence.sides import is_undiscussed, only_side, sides_agree
from talklint.formats.discussion.evidence.support import attributed_claims
from talklint.formats.discussion.model import Conclusion, Mention
from talklint.model.finding import OFF, Problem
from talklint.model.rule import Rule
from talklint.model.span import Passage, Span
from talklint.text.fold import fold
from talklint.text.quotation import quotation_around
from talklint.text.speech import is_placeholder
from talklint.text.words import clip

_SHORTEST_LONE_SENTENCE = 6
_SHORTEST_UNOWNED_CLAIM = 4
_SURELY_OWN = 0.5
_SENTENCE = re.compile(r"(?:[^。!?;.\n]|\.(?! ))+")
_MOST_QUOTES = 200


def _judged(context: RecordContext, passage: Passage) -> Claim | None:
    """The claim, unless it is too short to judge or another rule speaks for it."""
    claim = context.evidence.claim(passage.folded)
    return claim if claim.size >= SHORTEST_CLAIM and not is_placeholder(passage.folded, context.vocabulary) else None


def ungrounded_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    least = rule.options["min-support"]
    for conclusion in context.record.conclusions:
        consensus = conclusion.consensus
        if consensus is None or conclusion.no_consensus or not context.attendance.held:
            continue
        if not (claim := _judged(context, consensus)) or context.has_mud(consensus):
            continue
        said = context.evidence.said_by(None)
        if claim.support(said, least) < least:
            yield Problem(consensus, clip(consensus.text))
        elif len(sentences := list(_SENTENCE.finditer(consensus.folded[:LONGEST_CLAIM]))) > 1:
            for sentence in sentences:
                part = context.evidence.claim(sentence[0])
                if part.size >= _SHORTEST_LONE_SENTENCE and part.support(said, least * 0.6) < least * 0.6:
                    start, end = (consensus.start + at for at in sentence.span())
                    yield Problem(Span(start, end), clip(context.record.text[start:end]))


def ungrounded_view(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for conclusion in context.record.conclusions:
        for passage, problem in _view_problems(context, conclusion, rule.options):
            if problem and not _is_manufactured(context, conclusion, passage):
                yield problem


def _view_problems(
    context: RecordContext, conclusion: Conclusion, options: Mapping[str, Any]
) -> Iterator[tuple[Passage, Problem | None]]:
    holders = defaultdict(list)
    for holder, passage in attributed_claims(conclusion):
        holders[passage].append(holder)
    for passage, sharing in holders.items():
        for holder in sharing:
            if holder.known and context.evidence.spoke(holder.name):
                yield passage, _view_problem(context, holder, passage, options, is_shared=len(sharing) > 1)
    # These have no one speaker to be held against.
    others = [passage for passage, sharing in holders.items() if not sharing[0].known]
    others += [it.claim for each in conclusion.disagreements for it in each.positions if it.holder is None]
    for passage in (*others, *(view.dissent for view in conclusion.views if len(view.dissent.folded) > 16)):
        claim = context.evidence.claim(passage.folded)
        least = options["min-support"]
        if claim.size >= _SHORTEST_UNOWNED_CLAIM and claim.support(context.evidence.said_by(None), least) < least:
            yield passage, None if context.has_mud(passage) else _about("", passage, passage, case="nobody")


def _view_problem(
    context: RecordContext, holder: Mention, passage: Passage, options: Mapping[str, Any], is_shared: bool
) -> Problem | None:
    claim = _judged(context, passage)
    if claim is None:
        return None
    evidence, name = context.evidence, holder.name
    own = evidence.own_share(passage, name)
    if own < _SURELY_OWN:
        # The more of it the holder said, the further ahead another must be.
        ahead = own + min(own, _SURELY_OWN / 2) + options["min-margin"]
        other = None if is_shared else evidence.likelier_holder(claim, name, ahead)
        if other and (support := evidence.best_line(claim, other)):
            line = context.record.text.count("\n", 0, support.line.start) + 1
            return _about(name, passage, passage, case="someone-else", other=other, line=line)
        least = options["min-support"]
        is_from_roster = not own and claim.pairs_in(evidence.description_of(name)) >= options["min-margin"]
        if (is_from_roster or claim.support(evidence.said_by(name), least) < least) and not context.has_mud(passage):
            return _about(name, passage, passage)
    if idea := _unspoken_idea(context, passage):
        return _about(name, passage, idea, case="term")
    return None


def _about(name: str, view: Passage, part: Passage, **values: Any) -> Problem:
    return Problem(part, f"{name} {clip(view.folded)}", name=name, claim=clip(part.text), **values)


def _unspoken_idea(context: RecordContext, passage: Passage) -> Passage | None:
    """A named measure or theory that nobody named. In quotation marks it is the host's own label."""
    for ending in data_file("discussion/wording/evidence")["named-idea"]:
        if (
            ending in passage.folded
            and (at := passage.folded.find(ending)) >= 2
            and (name := passage.folded[at - 2 : at]).isalpha()
            and "的" not in name
        ):
            end = at + len(ending)
            said = context.evidence.everything
            if name not in said and ending not in said and not quotation_around(passage.folded, at, end):
                start, end = passage.start + at - 2, passage.start + end
                return Passage(start, end, context.record.text[start:end], name + ending)
    return None


def _is_manufactured(context: RecordContext, conclusion: Conclusion, passage: Passage) -> bool:
    """A side of a disagreement that nobody discussed is not reported again."""
    rule = context.rules["manufactured-disagreement"]
    disagreement = context.disagreement_at(conclusion, passage.start)
    return (
        rule.level != OFF
        and disagreement is not None
        and is_undiscussed(context.evidence, disagreement, rule.options["min-support"])
    )


def manufactured_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for conclusion in context.record.conclusions:
        for disagreement in conclusion.disagreements:
            topic = disagreement.topic
            if not context.attendance.held or is_placeholder(topic.folded, context.vocabulary):
                continue
            if is_undiscussed(context.evidence, disagreement, rule.options["min-support"]):
                yield Problem(topic, clip(topic.text))
            elif name := only_side(context.record, disagreement):
                yield Problem(topic, clip(topic.text), case="one-side", name=name)
            elif sides_agree(context.evidence, conclusion, disagreement, rule.options["max-likeness"]):
                yield Problem(topic, clip(topic.text), case="same")


def invented_quote(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    layers = (layer.content for conclusion in context.record.conclusions for layer in conclusion.layers.values())
    quotes = ((content, quote) for content in layers for quote in attributed_quotes(content.folded))
    for content, (start, end) in islice(quotes, _MOST_QUOTES):
        words = content.folded[start:end]
        is_topic = words in fold(context.record.topic)
        if not is_topic and not was_said(words, context.evidence.everything, rule.options["min-support"]):
            place = Span(content.start + start, content.start + end)
            yield Problem(place, clip(context.record.text[place.start : place.end]))
