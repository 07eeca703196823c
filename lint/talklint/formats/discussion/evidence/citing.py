"""Giving claims their quotes: checking each quote, suggesting some, and the edits that add or remove footnotes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import count
from typing import Any

from talklint.formats.discussion.evidence.claims import FOUND, SUMMARY, Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.transcript import Quote, Speech, is_too_short
from talklint.formats.discussion.footnotes import definition_text, labels_in, one_line
from talklint.formats.discussion.model import CONSENSUS, Discussion
from talklint.model.errors import Refused
from talklint.model.span import Edit
from talklint.text.fold import fold
from talklint.text.markdown import covering
from talklint.text.plain import plain_text
from talklint.text.words import WORD, clip

_SHOWN_LENGTH = 80


def cite(evidence: Evidence, texts: Mapping[str, Sequence[str]], lang: str) -> tuple[list[Edit], list[Refused]]:
    """The edits that cite each text that holds on the claim with its id, and what is wrong with each other one."""
    quotes: dict[str, list[Quote]] = defaultdict(list)
    refusals = []
    for name, given in texts.items():
        for text in given:
            if (claim := evidence.by_id.get(name)) is None:
                refusals.append(Refused("record.unknown-claim", id=clip(name), ids=list(evidence.by_id)))
                break
            quote = _best_quote(evidence, claim, text, quotes[name])
            if quote and not quote.negated_in:
                quotes[name].append(quote)
            else:
                refusals.append(_refusal(evidence, claim, one_line(text), quote))
    return citation_edits(evidence, quotes, lang), refusals


def _best_quote(evidence: Evidence, claim: Claim, text: str, cited: Sequence[Quote]) -> Quote | None:
    """For a consensus, words that several people said go to a participant who is not quoted yet, the host last."""
    # On one line, the numbers of a list would read as words.
    found = [*evidence.find(claim, one_line(text))] or [*evidence.find(claim, one_line(plain_text(text).text))]
    found = [quote for quote in found if not quote.negated_in] or found
    assents = [quote for quote in found if claim.kind == CONSENSUS and quote.speaker in evidence.unquoted(cited)]
    return min(assents, key=lambda quote: quote.turn.by_host, default=found[0] if found else None)


def _refusal(evidence: Evidence, claim: Claim, text: str, negated: Quote | None) -> Refused:
    values: dict[str, Any] = {"id": claim.id, "quote": clip(text, _SHOWN_LENGTH), "name": claim.holder}
    if negated:
        line = evidence.line(negated.spans[0])
        return Refused("quote.negated", **values, speaker=negated.speaker, line=line, clause=negated.negated_in)
    if real := next(evidence.everything.find(text), None):
        key = "quote.outside-encore" if claim.kind == SUMMARY else "quote.someone-else"
        return Refused(key, **values, speaker=real.speaker, line=evidence.line(real.spans[0]))
    if is_too_short(plain_text(text).folded):
        return Refused("quote.too-short", **values)
    for it in nearest_sentences(text, evidence.source_of(claim), 1):
        return Refused("quote.not-said", **values, speaker=it.speaker, line=evidence.line(it.spans[0]), nearest=it.text)
    return Refused("quote.no-turns", **values)


def nearest_sentences(text: str, speech: Speech, limit: int) -> list[Quote]:
    """The sentences of `speech` that share most words with `text`. They are suggestions, and prove nothing."""
    words = set(WORD.findall(fold(text)))
    candidates = [it for utterance in speech.most_like(fold(text)) for it in utterance.quotable]
    return [quote for quote, _ in nlargest(limit, candidates, key=lambda it: len(it[1] & words))]


def citation_edits(evidence: Evidence, quotes: Mapping[str, Sequence[Quote]], lang: str) -> list[Edit]:
    """The insertions, in order, that cite these quotes on the claims with these ids. One cited already is left out."""
    record = evidence.record
    taken = labels_in(record.text)
    free_labels = (str(number) for number in count(1) if str(number) not in taken)
    marks: dict[int, str] = defaultdict(str)
    definitions = []
    for claim in evidence.by_id.values():
        cited = {(it.speaker, it.text) for it in claim.quotes if claim.status != FOUND}
        cited |= {(citation.speaker, citation.quote) for citation in claim.citations}
        for quote in quotes.get(claim.id, ()):
            if (quote.speaker, quote.text) not in cited:
                cited.add((quote.speaker, quote.text))
                label = next(free_labels)
                marks[claim.end] += f"[^{label}]"
                definitions.append(definition_text(label, quote.speaker, quote.phase, quote.text, lang))
    edits = [_marked(record, end, added) for end, added in marks.items()]
    return [*edits, _appended(record, definitions)] if definitions else []


def _marked(record: Discussion, at: int, marks: str) -> Edit:
    """`marks` after those that stand at `at`, with a space where Markdown would otherwise read an escape or a link."""
    while mark := covering(record.footnotes, at):
        at = mark.end
    before = " " if record.text[at - 1] == "\\" else ""
    after = " " if record.text[at : at + 1] == "(" else ""
    return Edit(at, at, before + marks + after)


def _appended(record: Discussion, definitions: Sequence[str]) -> Edit:
    """The definitions at the end of the file, after a blank line unless other definitions end it."""
    text = record.text
    body = text.rstrip("\n")
    last = covering(record.footnotes, len(body) - 1)
    line_ends = 1 if last and text[last.start - 1] == "\n" else 2
    gap = "\n" * (line_ends - (len(text) - len(body)))
    return Edit(len(text), len(text), gap + "\n".join(definitions) + "\n")
