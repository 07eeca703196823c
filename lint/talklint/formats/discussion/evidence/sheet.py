"""A record's claims beside what was said: as questions for the host to answer, as proof, or as data."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import indent
from typing import Any

from talklint.catalogue import Term, say
from talklint.formats.discussion.evidence.claims import FOUND, SUMMARY, Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.model import CONSENSUS
from talklint.text.words import clip, shell_word

_TOPIC_LENGTH = 80


def cite_command(path: str) -> str:
    return f"talklint record cite {shell_word(path)} --from -"


class ClaimSheet:
    """Words a record's claims, quotes and turns in one language, with their line numbers."""

    def __init__(self, evidence: Evidence, lang: str) -> None:
        self._evidence = evidence
        self._lang = lang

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
        if ids := [claim.id for claim in claims if self._is_apart(claim)]:
            yield self._say("by-hand", ids=ids)

    def claim_and_turn_lines(self, claims: Sequence[Claim]) -> Iterator[str]:
        yield self._say("uncited")
        for claim in claims:
            topic = claim.topic and self._say("topic", topic=clip(claim.topic, _TOPIC_LENGTH))
            heading = (self._say("claim", id=claim.id, line=self._evidence.line(claim)), claim.holder, topic)
            yield _entry(self._say("entry", heading=" · ".join(filter(None, heading)), text=claim.text), 2)
            yield from (_entry(line, 4) for line in self.support_lines(claim))
        yield from ("", self._say("turns"))
        for speaker, turns in groupby(self.turns_data(claims), key=lambda turn: turn["speaker"]):
            yield f"  {speaker}"
            yield from (_entry(self._spoken("turn", turn, turn["text"]), 4) for turn in turns)

    def proof_lines(self, claims: Sequence[Claim]) -> Iterator[str]:
        """Each claim's first quote from each speaker, as its sentence. The last conclusion follows, so ids will do."""
        shown: dict[tuple[str, str], Quote] = {}
        passages: dict[int, list[str]] = {}
        for name, quote in ((claim.id, quote) for claim in claims for quote in claim.quotes):
            if shown.setdefault((name, quote.speaker), quote) is quote:
                passages.setdefault(quote.turn.start, []).append(quote.sentence)
        ids: dict[str, dict[str, list[str]]] = {}
        for (name, _), quote in shown.items():
            # A sentence is shown once, even where a longer quote holds it too.
            passage = max((it for it in passages[quote.turn.start] if quote.sentence in it), key=len)
            ids.setdefault(quote.speaker, {}).setdefault(passage, []).append(name)
        for speaker, sentences in ids.items():
            yield self._say("said", name=speaker)
            for text, names in sentences.items():
                yield _entry(self._say("proof", ids=names, text=text), 2)
        for claim in claims:
            unheard = [
                it for it in self._evidence.unquoted(claim.quotes) if it not in self._evidence.record.header.hosts
            ]
            if self._is_apart(claim):
                yield _entry(self._say("entry", heading=claim.id, text=claim.text), 0)
            if not claim.quotes:
                yield self._say("no-quote", id=claim.id)
            elif claim.kind == CONSENSUS and unheard:
                yield self._say("unquoted", id=claim.id, names=unheard)

    def _is_apart(self, claim: Claim) -> bool:
        """Whether the claim is outside the last conclusion."""
        return claim.kind == SUMMARY or claim.part != len(self._evidence.record.conclusions) - 1

    def claim_data(self, claim: Claim) -> dict[str, Any]:
        first = next(iter(claim.quotes), None)
        data: dict[str, Any] = {
            "id": claim.id,
            "kind": claim.kind,
            "status": claim.status,
            "holder": claim.holder,
            "claim": claim.text,
            "line": self._evidence.line(claim),
            "quotes": list(map(self._quote_data, claim.quotes)),
            "speaker": first and first.speaker,
            "said": first and first.turn.speech.text,
            "said_at": first and self._evidence.line(first.spans[0]),
        }
        if claim.kind == CONSENSUS:
            data |= {
                "assented": self._evidence.assenting(claim.quotes),
                "not_assented": self._evidence.unquoted(claim.quotes),
            }
        return data

    def _quote_data(self, quote: Quote) -> dict[str, Any]:
        return {
            "speaker": quote.speaker,
            "phase": quote.phase,
            "line": self._evidence.line(quote.spans[0]),
            "text": quote.text,
            "sentence": quote.sentence,
        }

    def turns_data(self, claims: Sequence[Claim]) -> list[dict[str, Any]]:
        """The turns that these claims may quote, by speaker, each once."""
        evidence = self._evidence
        # Many claims have the same source, and to hash one is to go through its turns.
        sources = {id(speech): speech for claim in claims for speech in evidence.still_to_quote(claim)}
        return [
            {
                "speaker": it.speaker,
                "phase": it.phase,
                "line": evidence.line(it.turn.speech),
                "text": it.turn.speech.text,
            }
            for it in sorted(
                set().union(*sources.values()), key=lambda it: (evidence.speakers.index(it.speaker), it.turn.start)
            )
        ]

    def support_lines(self, claim: Claim) -> Iterator[str]:
        """A claim's quotes, each as its whole sentence, and, for a consensus, who has assented."""
        for quote in claim.quotes:
            yield self._spoken("found" if claim.status == FOUND else "quote", self._quote_data(quote), quote.sentence)
        if claim.kind == CONSENSUS and self._evidence.needs_quotes(claim):
            nobody = Term("sheet.nobody")
            assenting = self._evidence.assenting(claim.quotes) or nobody
            unheard = self._evidence.unquoted(claim.quotes) or nobody
            yield self._say("assent", assenting=assenting, unheard=unheard, majority=self._evidence.majority)

    def _to_quote(self, claim: Claim) -> list[str]:
        """Whose words the claim still needs, one for each quote."""
        if claim.kind == CONSENSUS:
            return [self._say("assenter")] * (self._evidence.majority - len(self._evidence.assenting(claim.quotes)))
        if claim.holder and self._evidence.has_holder(claim):
            return [clip(claim.holder)]
        return [self._say("encore-speaker" if claim.kind == SUMMARY else "any-speaker")]

    def _spoken(self, key: str, data: dict[str, Any], text: str) -> str:
        """A turn or a quote, from its data."""
        return self._say(key, name=data["speaker"], phase=Term(f"phase.{data['phase']}"), line=data["line"], text=text)

    def _say(self, key: str, /, **values: object) -> str:
        return say(f"sheet.{key}", self._lang, **values)


def _entry(text: str, depth: int) -> str:
    """`text` indented, and its later lines further, so that none of a user's text can pass for the sheet's own."""
    first, line_end, rest = text.partition("\n")
    return " " * depth + first + line_end + indent(rest, " " * (depth + 4))
