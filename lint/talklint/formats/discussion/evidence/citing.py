"""Giving claims their quotes: checking each quote, suggesting some, and the edits that add or remove footnotes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

from talklint.formats.discussion.evidence.claims import FOUND, SUMMARY, Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, is_too_short
from talklint.formats.discussion.footnotes import definition_text, labels_in, one_line
from talklint.formats.discussion.model import CONSENSUS, Citation, Discussion
from talklint.model.errors import Refused
from talklint.model.span import Edit, Span
from talklint.text.fold import fold
from talklint.text.markdown import covering
from talklint.text.plain import plain_text
from talklint.text.sentences import sentences
from talklint.text.vocabulary import vocabulary
from talklint.text.words import WORD, clip, has_words

_SHOWN_LENGTH = 80


def checked_quotes(evidence: Evidence, claim: Claim, texts: Iterable[str]) -> list[Quote]:
    """Find each text in the turns that the claim may quote, or raise `Refused`.

    For a consensus, words that several people said go to a participant who is not quoted yet, the host last.
    """
    quotes: list[Quote] = []
    for text in texts:
        # On one line, the numbers of a list would read as words.
        found = [*evidence.find(claim, one_line(text))] or [*evidence.find(claim, one_line(plain_text(text).text))]
        if not found:
            raise _refusal(evidence, claim, one_line(text))
        unheard = set(evidence.participants).difference(quote.speaker for quote in quotes)
        assents = [quote for quote in found if claim.kind == CONSENSUS and quote.speaker in unheard]
        quotes.append(min(assents, key=lambda quote: quote.turn.by_host, default=found[0]))
    return quotes


def _refusal(evidence: Evidence, claim: Claim, text: str) -> Refused:
    values: dict[str, Any] = {"id": claim.id, "quote": clip(text, _SHOWN_LENGTH), "name": claim.holder}
    if real := next(evidence.everything.find(text), None):
        key = "quote.outside-encore" if claim.kind == SUMMARY else "quote.someone-else"
        return Refused(key, **values, speaker=real.speaker, line=_line_of(evidence.record, real))
    if is_too_short(plain_text(text).folded):
        return Refused("quote.too-short", **values)
    for near in nearest_sentences(text, evidence.source_of(claim), 1):
        line = _line_of(evidence.record, near)
        return Refused("quote.not-said", **values, speaker=near.speaker, line=line, nearest=near.text)
    return Refused("quote.no-turns", **values)


def _line_of(record: Discussion, quote: Quote) -> int:
    return record.text.count("\n", 0, quote.spans[0].start) + 1


def nearest_sentences(text: str, speech: Speech, limit: int) -> list[Quote]:
    """The sentences of `speech` that share most words with `text`. They are suggestions, and prove nothing."""
    quotes, by_word = _indexed_sentences(speech)
    # The first sentences stand in where too few share a word.
    shared = Counter(dict.fromkeys(range(min(limit, len(quotes))), 0))
    for word in dict.fromkeys(WORD.findall(fold(text))):
        shared.update(by_word[word])
    return [quotes[index] for index, _ in shared.most_common(limit)]


@lru_cache(maxsize=16)
def _indexed_sentences(speech: Speech) -> tuple[list[Quote], dict[str, list[int]]]:
    """The quotable sentences and, for each word, which of them have it."""
    quotes = [quote for utterance in speech.utterances for quote in quotable_sentences(utterance)]
    by_word = defaultdict(list)
    for index, quote in enumerate(quotes):
        for word in set(WORD.findall(fold(quote.text))):
            by_word[word].append(index)
    return quotes, by_word


def quotable_sentences(utterance: Utterance) -> Iterator[Quote]:
    """Each sentence of a turn that is long enough to be a quote, or else the whole turn."""
    text, folded = utterance.plain.text, utterance.plain.folded
    # A line of plain text is a block, such as a list item, and ends its sentence.
    spans = [
        it for it in sentences(folded.replace("\n", "。"), vocabulary()) if not is_too_short(folded[it.start : it.end])
    ]
    if not spans and has_words(text):
        spans = [Span(0, len(text))]
    for span in spans:
        yield utterance.quote(one_line(text[span.start : span.end]), [span])


def citation_edits(evidence: Evidence, quotes: Mapping[str, Sequence[Quote]], lang: str) -> list[Edit]:
    """The insertions, in order, that cite these quotes on the claims with these ids. One cited already is left out."""
    record = evidence.record
    taken = labels_in(record.text)
    free_labels = (str(number) for number in count(1) if str(number) not in taken)
    marks: dict[int, str] = defaultdict(str)
    definitions = []
    for claim in (claim for claim in evidence.by_id.values() if claim.id in quotes):
        cited = {(it.speaker, it.text) for it in claim.quotes if claim.status != FOUND}
        cited |= {(citation.speaker, citation.quote) for citation in claim.citations}
        for quote in quotes[claim.id]:
            if (quote.speaker, quote.text) not in cited:
                cited.add((quote.speaker, quote.text))
                label = next(free_labels)
                marks[_after_marks(record, claim.end)] += f"[^{label}]"
                definitions.append(definition_text(label, quote.speaker, quote.phase, quote.text, lang))
    edits = [Edit(at, at, _set_apart(record.text, at, added)) for at, added in marks.items()]
    return [*edits, _appended(record, definitions)] if definitions else []


def _after_marks(record: Discussion, at: int) -> int:
    while mark := covering(record.footnotes, at):
        at = mark.end
    return at


def _set_apart(text: str, at: int, marks: str) -> str:
    """`marks`, with a space where Markdown would otherwise read an escape or a link."""
    before = " " if text[at - 1] == "\\" else ""
    after = " " if text[at : at + 1] == "(" else ""
    return before + marks + after


def _appended(record: Discussion, definitions: Sequence[str]) -> Edit:
    """The definitions at the end of the file, after a blank line unless other definitions end it."""
    text = record.text
    body = text.rstrip("\n")
    last = covering(record.footnotes, len(body) - 1)
    line_ends = 1 if last and text[last.start - 1] == "\n" else 2
    gap = "\n" * (line_ends - (len(text) - len(body)))
    return Edit(len(text), len(text), gap + "\n".join(definitions) + "\n")


def definition_removals(record: Discussion, removed: Collection[Citation]) -> list[Edit]:
    """The deletions of these citations' definitions, but for those that another claim uses."""
    kept = {it.label for each in record.citations.values() for it in each if it not in removed}
    return list({Edit(it.start, min(it.end + 1, len(record.text)), "") for it in removed if it.label not in kept})
