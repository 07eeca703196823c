"""The claims of a record in the editor: their quotes on hover, and the sentences that they could cite."""

from collections.abc import Iterator

from lsprotocol import types

from talklint.catalogue import say
from talklint.formats.discussion.evidence.citing import citation_edits, nearest_sentences
from talklint.formats.discussion.evidence.claims import Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.sheet import ClaimSheet
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.model import CONSENSUS, Discussion
from talklint.formats.discussion.writer.record_text import language_of
from talklint.lsp.positions import touches
from talklint.lsp.verdict import Verdict
from talklint.model.span import Edit, Located, Span
from talklint.text.source import Source
from talklint.text.words import clip

_SENTENCES_OFFERED = 3
_TITLE_LENGTH = 60


class BufferClaims:
    def __init__(self, verdict: Verdict, record: Discussion, source: Source) -> None:
        self._verdict = verdict
        self._source = source
        self._evidence = Evidence(record)

    def quotes_at(self, place: types.Range) -> list[str]:
        """A line for each quote of the claims at `place`."""
        sheet = ClaimSheet(self._evidence, self._verdict.config.lang)
        claims = [claim for claim in self._evidence.claims if claim.quotes and self._touches(_with_marks(claim), place)]
        return [line for claim in claims for line in sheet.support_lines(claim)]

    def offers(self, place: types.Range, lines: types.Range) -> Iterator[tuple[str, list[Edit]]]:
        """Each citation's title and edits: on an uncited claim the sentences most like it, and the other way round."""
        claims = self._uncited_at(place) or self._uncited_at(lines)
        pairs = self._sentences_for(claims) if claims else self._claims_for_sentence(place)
        for claim, quote in pairs:
            edits = citation_edits(self._evidence, {claim.id: [quote]}, language_of(self._evidence.record))
            values = {"claim": clip(claim.text, _TITLE_LENGTH // 2), "quote": clip(quote.text, _TITLE_LENGTH)}
            yield say("editor.cite", self._verdict.config.lang, name=quote.speaker, **values), edits

    def _sentences_for(self, claims: list[Claim]) -> Iterator[tuple[Claim, Quote]]:
        for claim in claims:
            count = 1 if claim.kind == CONSENSUS else _SENTENCES_OFFERED
            for speech in self._evidence.still_to_quote(claim):
                yield from ((claim, quote) for quote in nearest_sentences(claim.text, speech, count))

    def _claims_for_sentence(self, place: types.Range) -> Iterator[tuple[Claim, Quote]]:
        for turn in (it for it in self._evidence.everything if self._touches(it.turn.speech, place)):
            quote = next((it for it, _ in turn.quotable if self._touches(it.spans[0], place)), None)
            for claim in self._evidence.uncited:
                if quote and any(turn in speech for speech in self._evidence.still_to_quote(claim)):
                    yield claim, quote

    def _uncited_at(self, place: types.Range) -> list[Claim]:
        return [claim for claim in self._evidence.uncited if self._touches(claim, place)]

    def _touches(self, part: Located, place: types.Range) -> bool:
        start, end = self._source.position(part.start), self._source.position(part.end)
        return touches(self._verdict.positions.range_between(start, end), place)


def claims_in(verdict: Verdict) -> BufferClaims | None:
    """None for a buffer that is not a record."""
    parsed = verdict.outcome.parsed
    if parsed is None or not isinstance(parsed.document, Discussion):
        return None
    return BufferClaims(verdict, parsed.document, parsed.source)


def _with_marks(claim: Claim) -> Span:
    return Span(claim.start, max([claim.end, *(citation.mark.end for citation in claim.citations)]))
