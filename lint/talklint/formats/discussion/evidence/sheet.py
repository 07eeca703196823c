"""A record's claims beside what was said: as questions for the host to answer, as proof, or as data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from talklint.catalogue import Term, say
from talklint.formats.discussion.evidence.claims import FOUND, SUMMARY, Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.transcript import Quote, Utterance
from talklint.formats.discussion.model import CONSENSUS
from talklint.text.source import Source, encode
from talklint.text.words import clip, shell_word

_TOPIC_LENGTH = 80


def cite_command(path: str) -> str:
    return f"talklint record cite {shell_word(path)} --from -"


class ClaimSheet:
    """Words a record's claims, quotes and turns in one language, with their line numbers."""

    def __init__(self, evidence: Evidence, lang: str) -> None:
        self._evidence = evidence
        self._lang = lang
        self._source = Source(encode(evidence.record.text))

    def question_lines(self, claims: Sequence[Claim], path: str) -> Iterator[str]:
        """All that it takes to cite these claims in one step: the claims, the turns to quote, and the command."""
        yield from self.claim_and_turn_lines(claims)
        yield from ("", self._say("instruction"), "", f"{cite_command(path)} <<'END'")
        for claim in claims:
            yield f"{claim.id}:"
            for name in self._to_quote(claim):
                # A block scalar takes any punctuation as it is.
                yield from ("  - |", f"    {self._say('blank', name=name)}")
        yield from ("END", "", self._say("otherwise", path=shell_word(path)))
        last = len(self._evidence.record.conclusions) - 1
        if ids := [claim.id for claim in claims if claim.kind == SUMMARY or claim.part != last]:
            yield self._say("by-hand", ids=ids)

    def claim_and_turn_lines(self, claims: Sequence[Claim]) -> Iterator[str]:
        yield self._say("uncited")
        for claim in claims:
            yield from self._claim_lines(claim)
        yield from ("", self._say("turns"))
        for speaker, utterances in self._turns_for(claims).items():
            yield f"  {speaker}"
            for it in utterances:
                said, phase = it.turn.speech, Term(f"phase.{it.phase}")
                yield _entry(self._say("turn", line=self._line(said.start), phase=phase, text=said.text), 4)

    def proof_lines(self, claims: Sequence[Claim]) -> Iterator[str]:
        yield self._say("proof")
        for claim in claims:
            yield from self._claim_lines(claim)
            if not claim.quotes:
                yield _entry(self._say("no-quote"), 4)

    def claim_data(self, claim: Claim) -> dict[str, Any]:
        first = next(iter(claim.quotes), None)
        data: dict[str, Any] = {
            "id": claim.id,
            "kind": claim.kind,
            "status": claim.status,
            "holder": claim.holder,
            "claim": claim.text,
            "line": self._line(claim.start),
            "quotes": [
                {"speaker": quote.speaker, "phase": quote.phase, "line": self._line_of(quote), "text": quote.text}
                for quote in claim.quotes
            ],
            "speaker": first and first.speaker,
            "said": first and first.turn.speech.text,
            "said_at": first and self._line_of(first),
        }
        if claim.kind == CONSENSUS:
            data |= {
                "assented": self._evidence.assenting(claim.quotes),
                "not_assented": self._evidence.unquoted(claim.quotes),
            }
        return data

    def turns_data(self, claims: Sequence[Claim]) -> list[dict[str, Any]]:
        return [
            {
                "speaker": speaker,
                "phase": it.phase,
                "line": self._line(it.turn.speech.start),
                "text": it.turn.speech.text,
            }
            for speaker, utterances in self._turns_for(claims).items()
            for it in utterances
        ]

    def _claim_lines(self, claim: Claim) -> Iterator[str]:
        topic = claim.topic and self._say("topic", topic=clip(claim.topic, _TOPIC_LENGTH))
        heading = filter(None, (self._say("claim", id=claim.id, line=self._line(claim.start)), claim.holder, topic))
        yield _entry(self._say("entry", heading=" · ".join(heading), text=claim.text), 2)
        yield from (_entry(line, 4) for line in self.support_lines(claim))

    def support_lines(self, claim: Claim) -> Iterator[str]:
        """A claim's quotes and, for a consensus, who has assented."""
        for quote in claim.quotes:
            values = {"name": quote.speaker, "phase": Term(f"phase.{quote.phase}"), "line": self._line_of(quote)}
            yield self._say("found" if claim.status == FOUND else "quote", **values, text=quote.text)
        if claim.kind == CONSENSUS and self._evidence.needs_quotes(claim):
            nobody = Term("sheet.nobody")
            assenting = self._evidence.assenting(claim.quotes) or nobody
            unheard = self._evidence.unquoted(claim.quotes) or nobody
            yield self._say("assent", assenting=assenting, unheard=unheard, majority=self._evidence.majority)

    def _to_quote(self, claim: Claim) -> list[str]:
        """Whose words the claim still needs, one for each quote."""
        if claim.kind == CONSENSUS:
            missing = self._evidence.majority - len(self._evidence.assenting(claim.quotes))
            return [self._say("assenter")] * missing
        if claim.holder and self._evidence.has_holder(claim):
            return [clip(claim.holder)]
        return [self._say("encore-speaker" if claim.kind == SUMMARY else "any-speaker")]

    def _turns_for(self, claims: Sequence[Claim]) -> dict[str, list[Utterance]]:
        """The turns that these claims may quote, by speaker, each once."""
        sources = {speech for claim in claims for speech in self._evidence.still_to_quote(claim)}
        utterances = {(it.turn.start, it.speaker): it for speech in sources for it in speech.utterances}
        by_speaker = defaultdict(list)
        for _, utterance in sorted(utterances.items()):
            by_speaker[utterance.speaker].append(utterance)
        return by_speaker

    def _say(self, key: str, /, **values: object) -> str:
        return say(f"sheet.{key}", self._lang, **values)

    def _line(self, offset: int) -> int:
        return self._source.position(offset)[0]

    def _line_of(self, quote: Quote) -> int:
        return self._line(quote.spans[0].start)


def _entry(text: str, depth: int) -> str:
    """`text` indented, and its later lines further, so that none of a user's text can pass for the sheet's own."""
    first, line_end, rest = text.partition("\n")
    return " " * depth + first + line_end + indent(rest, " " * (depth + 4))
