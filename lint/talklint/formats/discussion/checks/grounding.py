"""Checks on whether the conclusion holds only what was said, as far as the text can show it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.claims import LISTED, SUMMARY
from talklint.formats.discussion.evidence.transcript import is_too_short, letters_of
from talklint.formats.discussion.model import DISAGREEMENTS, Turn
from talklint.formats.discussion.parts import summing_up
from talklint.model.finding import OFF, Problem
from talklint.model.rule import Rule
from talklint.text.fold import fold
from talklint.text.plain import plain_text
from talklint.text.sentences import clauses
from talklint.text.vocabulary import find_words
from talklint.text.words import WORD, alternatives, clip

_IDS_SHOWN = 5
_CLAUSE_CHARACTER = r'[^,;:。.!?|\n(\[「『“"]'
# An entity, such as &quot;, may show one too.
_OPENING_MARK = re.compile('[「『“"&]')
# A quotation and the clause before it: `Ada said, "ship it"`
_INTRODUCED_QUOTATION = rf'(?<!{_CLAUSE_CHARACTER})({_CLAUSE_CHARACTER}++)[,:]? ?[「『“"]([^「」『』“”"\n]++)[」』”"]'
# A loose quote keeps some three words, or Chinese characters, in a row. An invented one has none that were said.
_RUN = 3


def uncited_claim(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    starts = [conclusion.start for conclusion in context.record.conclusions]
    # A claim that `false-citation` reports is not reported again.
    reports_false = context.rules["false-citation"].level == OFF
    uncited = (
        [claim for claim in context.evidence.uncited if reports_false or not claim.false_citations] if starts else []
    )
    # An encore's summary goes with the conclusion before it.
    for _, group in groupby(uncited, key=lambda claim: max(1, bisect_right(starts, claim.start))):
        claims = list(group)
        ids = [claim.id for claim in claims[:_IDS_SHOWN]] + ["…"] * (len(claims) > _IDS_SHOWN)
        yield Problem(claims[0], count=len(claims), ids=ids)


def false_citation(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    evidence = context.evidence
    for claim, citation in ((each, it) for each in evidence.claims for it in each.false_citations):
        name = claim.holder if evidence.has_holder(claim) else citation.speaker
        negated = next(evidence.cited_words(claim, citation), None)
        real = negated or next(evidence.everything.find(citation.quote), None)
        if real is None:
            case = "too-short" if is_too_short(plain_text(citation.quote).folded) else ""
        elif negated or real.speaker != name:
            case = "negated" if negated else "someone-else"
        else:
            case = "outside-encore" if claim.kind == SUMMARY else "misnamed"
        other, clause = (real.speaker, real.negated_in) if real else ("", "")
        yield Problem(
            citation.mark, clip(citation.quote), case=case, name=name, other=other, clause=clause, label=citation.label
        )


def invented_quote(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    summing = ((passage, None) for passage in summing_up(context.record))
    for passage, turn in (*summing, *((turn.speech, turn) for turn in context.turns)):
        # The plain text of a whole layer is dear, and most have no quotation.
        if not _OPENING_MARK.search(context.record.folded, passage.start, passage.end):
            continue
        plain = context.plain(passage)
        for found in re.finditer(_INTRODUCED_QUOTATION, plain.folded):
            # A turn may quote what someone said long ago, unless it says "just".
            is_of_this_talk = turn is None or any(find_words(found[1], LISTED["just"]))
            if is_of_this_talk and _says_who_spoke(context, found[1]) and _is_unsaid(context, found[2], turn):
                yield Problem(plain.span(*found.span(2)), clip(plain.text[found.start(2) : found.end(2)]))


def _says_who_spoke(context: RecordContext, clause: str) -> bool:
    """Whether a clause is a speaker and a verb of speech, and no more. "Ada wants the shop to say" is not."""
    aside, says = alternatives([" ", *LISTED["aside"], *LISTED["just"]]), alternatives(LISTED["says"])
    found = re.fullmatch(rf"(?:{aside})*+(.+?)(?:{aside})*+(?:{says})(?: that)?", clause.strip())
    return found is not None and (found[1] in LISTED["person"] or context.record.names.find(found[1]) is not None)


def _is_unsaid(context: RecordContext, quoted: str, quoting: Turn | None) -> bool:
    """Whether no run of the quoted words is in another turn, or in what the user asked."""
    record, words = context.record, WORD.findall(quoted)
    asked = letters_of(fold(record.topic) + "".join(it.question.folded for it in record.encores if it.question))
    runs = [" ".join(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)]
    sources = (quote.turn for run in runs for quote in context.evidence.everything.find(run))
    return bool(runs) and all(turn == quoting for turn in sources) and not any(letters_of(run) in asked for run in runs)


def manufactured_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    for item in (each for conclusion in record.conclusions for each in conclusion.disagreements):
        holders = [position.holder for position in item.positions]
        sides = {position.claim for position in item.positions}
        if len(holders) == 1 and holders[0] and holders[0].known:
            written = context.plain(item).folded
            # The other side may be named in passing, or in the reason.
            if set(record.names.all_in(written)) <= {holders[0].name} and not any(
                find_words(written, LISTED["others"])
            ):
                yield Problem(item.topic, clip(item.topic.text), case="one-side", name=holders[0].name)
        elif len(sides) > 1 and len({context.plain(side).folded.rstrip(" ,;.。") for side in sides}) == 1:
            yield Problem(item.topic, clip(item.topic.text))


def hidden_disagreement(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    has = context.vocabulary.has
    # With no consensus either, the conclusion is reported as incomplete.
    for conclusion in (it for it in context.record.conclusions if it.no_disagreement and not it.no_consensus):
        place = conclusion.layers[DISAGREEMENTS].content
        dissents = ((row, context.plain(row.dissent).folded) for row in conclusion.views)
        rows = [row for row, dissent in dissents if has("versus", dissent) and not has("settled", dissent)]
        # A list that says more than "none" may explain what became of the disagreement.
        if rows and len(list(clauses(context.plain(place).folded))) == 1:
            yield Problem(place, rows[0].holder.name, dissent=clip(rows[0].dissent.text))
