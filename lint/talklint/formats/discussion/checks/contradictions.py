"""Checks on layers of one conclusion that contradict each other."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from math import sqrt

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.footnotes import citations_of
from talklint.formats.discussion.model import DISAGREEMENTS, Conclusion, Disagreement
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.sentences import clauses, sentences
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip

# A consensus has a sentence or two. Of a longer one only the start is compared, so that the work stays linear.
_MOST_STATEMENTS = 24
# The words of the record's topic are in every part of it, and show little.
_WEIGHT_OF_TOPIC_WORD = 0.3
# A Chinese word gives about this many terms.
_WEIGHT_OF_ENGLISH_WORD = 2.5
# How much of a side a statement has, if it is about more than the same subject
_SHARE_OF_SIDE = 0.5
# A title that names an action, and so proposes it: "Closing the branch"
_ACTION = re.compile(r"[a-z]{3,}ing (?!(?:of|for|and|in|on) )")
# So that "naming", "named" and "names" are one term
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e)\b")
# In characters
_LONGEST_DISSENT = 200


def hidden_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    vocabulary = context.vocabulary
    # With no consensus either, the conclusion is reported as incomplete.
    for conclusion in (it for it in context.record.conclusions if it.no_disagreement and not it.no_consensus):
        opposed = (view for view in conclusion.views if vocabulary.has("versus", view.dissent.folded))
        if view := next((view for view in opposed if not vocabulary.has("settled", view.dissent.folded)), None):
            place = conclusion.layers[DISAGREEMENTS].content
            yield Problem(place, view.holder.name, dissent=clip(view.dissent.text))


def disputed_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for conclusion in context.record.conclusions:
        if conclusion.consensus and not conclusion.no_consensus:
            yield from _disputed_statements(context, conclusion, rule.options["min-likeness"])


def _disputed_statements(context: RecordContext, conclusion: Conclusion, least: float) -> Iterator[Problem]:
    view = context.plain(conclusion.consensus or conclusion.title)
    spans = islice(_statements(view.folded, context.vocabulary), _MOST_STATEMENTS)
    statements = {span: _terms(view.folded[span.start : span.end], context.vocabulary) for span in spans}
    dissents = {row.holder.name: _dissent_terms(context, row.dissent.folded) for row in conclusion.views}
    for disagreement in conclusion.disagreements if statements else ():
        point = _OpenPoint(context, disagreement, dissents)
        likeness, span = max((point.likeness(terms), span) for span, terms in statements.items())
        if likeness >= least and not _all_sides_assent(context, conclusion, disagreement, span):
            yield Problem(view.span(*span), clip(disagreement.topic.text), words=clip(view.text[span.start : span.end]))


def _statements(folded: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """Each two neighbouring clauses, or a sentence's only one. A sentence that leaves something open has none."""
    for start, end in sentences(folded, vocabulary):
        sentence = folded[start:end]
        if not vocabulary.has("left-open", sentence):
            parts = list(clauses(sentence))
            for first, last in pairwise(parts * 2 if len(parts) == 1 else parts):
                yield Span(start + first.start, start + last.end)


def _terms(folded: str, vocabulary: Vocabulary) -> set[str]:
    for word in vocabulary.words["framing"]:
        folded = folded.replace(word, " ")
    return Terms(_ENDING.sub("", folded)).terms


def _dissent_terms(context: RecordContext, folded: str) -> set[str]:
    """Of `vs Ada: no fee`, only what follows the colon."""
    return _terms(folded[:_LONGEST_DISSENT].rpartition(":")[2], context.vocabulary)


class _OpenPoint:
    """The wording of a disagreement: the terms of its question, and those that only one of its sides has."""

    def __init__(self, context: RecordContext, disagreement: Disagreement, dissents: Mapping[str, set[str]]) -> None:
        topic = context.record.header.fields.get("topic")
        self._record_topic = topic.folded if topic else ""
        title = disagreement.topic.folded
        self._holds_answers = context.vocabulary.has("either-or", title) or bool(_ACTION.match(title))
        self._question = _terms(title, context.vocabulary)
        claims = dict.fromkeys(position.claim.folded for position in disagreement.positions)
        shared: set[str] = set()
        seen = set(self._question)
        sides = [_terms(claim, context.vocabulary) for claim in claims]
        for side in sides:
            shared |= side & seen
            seen |= side
        self._sides = [side - shared for side in sides] if len(sides) > 1 else [set()]
        # The table of views often puts a holder's side in other words.
        holders = {position.holder.name for position in disagreement.positions if position.holder}
        self._dissents = [terms for name in holders & dissents.keys() if (terms := dissents[name] - self._question)]

    def _weight(self, terms: set[str]) -> float:
        return sum(
            (_WEIGHT_OF_ENGLISH_WORD if term.isascii() else 1)
            * (_WEIGHT_OF_TOPIC_WORD if term in self._record_topic else 1)
            for term in terms
        )

    def _share(self, terms: set[str], others: set[str]) -> float:
        """How much of `terms` is among `others`, from 0 to 1."""
        common = terms & others
        return self._weight(common) / self._weight(terms) if common else 0

    def likeness(self, statement: set[str]) -> float:
        """High where a statement has much of the question and of one side, and little else. At most 3."""
        question = self._share(self._question, statement)
        # A dissent may be on another point, so it counts only beside words of the question.
        sides = self._sides + self._dissents if question else self._sides
        shares = ((side, self._share(side, statement)) for side in sides)
        scores = (
            (2 * question + share) * sqrt(self._share(statement, self._question | side))
            for side, share in shares
            if self._holds_answers or share >= _SHARE_OF_SIDE
        )
        return max(scores, default=0)


def _all_sides_assent(context: RecordContext, conclusion: Conclusion, disagreement: Disagreement, place: Span) -> bool:
    """Whether the consensus quotes someone from each side for the sentence at `place`, which then is common ground."""
    folded = context.plain(conclusion.consensus or conclusion.title).folded
    spans = list(islice(sentences(folded, context.vocabulary), _MOST_STATEMENTS))
    assenting = set()
    for citation in citations_of(context.record, conclusion.consensus):
        quote = Terms(fold(citation.quote))
        # A quote is taken to be for the sentence that has most of its words.
        shares = {span: quote.share_in(folded[span.start : span.end]) for span in spans}
        if any(span.start <= place.start < span.end for span in spans if shares[span] == max(shares.values())):
            assenting.add(context.record.names.find(citation.speaker))
    sides = [(it.claim.folded, it.holder.name) for it in disagreement.positions if it.holder and it.holder.known]
    return bool(assenting) and {side for side, _ in sides} == {side for side, name in sides if name in assenting}
