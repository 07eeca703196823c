"""Which claims of a record are cited, found or uncited."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from talklint.formats.discussion.evidence.claims import CITED, FOUND, SUMMARY, UNCITED, Claim, stated_claims
from talklint.formats.discussion.evidence.repetition import Repetitions
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Transcript
from talklint.formats.discussion.evidence.wording import any_word, has_word
from talklint.formats.discussion.footnotes import people_named
from talklint.formats.discussion.model import CONSENSUS, Citation, Discussion
from talklint.text.fold import fold
from talklint.text.plain import PlainViews
from talklint.text.sentences import clauses

_FEWEST_ASSENTING = 2


def _place(claim: Claim) -> tuple[int, str, str]:
    """The table, or the disagreement, that a claim stands in."""
    return claim.part, claim.kind, claim.topic


def _states_agreement(clause: str) -> bool:
    agreed = any_word("all-agreed").search(clause)
    return agreed is not None and not has_word("negation", clause[: agreed.start()])


class Evidence:
    """A record's claims, checked against its turns. `plain` may give views that are already made."""

    def __init__(self, record: Discussion, plain: PlainViews | None = None) -> None:
        self.record = record
        self._plain = plain or PlainViews(record.text, record.folded)
        self.transcript = Transcript(record, self._plain)
        self._said_by_any = cache(self.transcript.said_by_any)
        self._repetitions_in = cache(Repetitions)

    @cached_property
    def by_id(self) -> dict[str, Claim]:
        """Every claim that can take a quote. "No consensus" is among them, though it needs none."""
        return {claim.id: self._checked(claim) for claim in stated_claims(self.record)}

    @cached_property
    def claims(self) -> list[Claim]:
        """The claims, in the order of the file. A draft makes none."""
        claims = self.by_id.values() if not self.record.draft else ()
        return [claim for claim in claims if claim.citations or self.needs_quotes(claim)]

    @property
    def uncited(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.status == UNCITED and self.needs_quotes(claim)]

    @cached_property
    def participants(self) -> list[str]:
        """Those whose assent counts: everyone on the roster who has a turn, a host included."""
        names = dict.fromkeys(person.name for person in self.record.header.participants)
        return [name for name in names if name in self.transcript.speakers]

    @property
    def majority(self) -> int:
        """How many of the participants a consensus must quote."""
        return max(_FEWEST_ASSENTING, len(self.participants) // 2 + 1)

    def assenting(self, quotes: Iterable[Quote]) -> list[str]:
        speakers = {quote.speaker for quote in quotes}
        return [name for name in self.participants if name in speakers]

    def has_holder(self, claim: Claim) -> bool:
        """Whether the claim is credited to someone in the record. "The others" names nobody."""
        return claim.mention is not None and (claim.mention.known or claim.holder in self.transcript.speakers)

    def source_of(self, claim: Claim) -> Speech:
        """The turns that the claim's quotes must come from."""
        if claim.kind == SUMMARY:
            return self.transcript.encore
        if claim.holder and self.has_holder(claim):
            return self.transcript.said_by(claim.holder)
        if not claim.holder or has_word("others", fold(claim.holder)):
            return self.transcript.everything
        # An unknown name may be the nickname of anyone who has no such claim under their own.
        rest = (name for name in self.participants if (*_place(claim), name) not in self._held)
        return self._said_by_any(tuple(self._sharing(claim) or rest))

    @cached_property
    def _held(self) -> set[tuple[object, ...]]:
        return {(*_place(claim), claim.holder) for claim in stated_claims(self.record)}

    def _sharing(self, claim: Claim) -> list[str]:
        """The people of a row such as `Ada, Ben`."""
        return self.record.names.all_in(fold(claim.holder)) if claim.holder and not self.has_holder(claim) else []

    def unquoted(self, claim: Claim) -> list[str]:
        """The participants whom the claim does not quote."""
        speakers = {quote.speaker for quote in claim.quotes}
        return [name for name in self.participants if name not in speakers]

    def still_to_quote(self, claim: Claim) -> list[Speech]:
        """The turns from which one more quote would help an uncited claim."""
        if claim.kind == CONSENSUS:
            return [self.transcript.said_by(name) for name in self.unquoted(claim)]
        return [self.transcript.encore_rounds[claim.part] if claim.kind == SUMMARY else self.source_of(claim)]

    def needs_quotes(self, claim: Claim) -> bool:
        """A consensus that says there is none needs no quotes, unless it adds what everyone agreed on."""
        if claim.kind != CONSENSUS or not self.record.conclusions[claim.part].no_consensus:
            return True
        parts = (claim.passage.folded[start:end] for start, end in clauses(claim.passage.folded))
        return any(_states_agreement(part) for part in parts)

    def _suffice(self, claim: Claim, quotes: Sequence[Quote]) -> bool:
        if claim.kind == CONSENSUS and self.needs_quotes(claim):
            return len(self.assenting(quotes)) >= self.majority
        if claim.kind == SUMMARY:
            # A summary may draw on other rounds, but it sums up its own.
            own = self.record.encores[claim.part]
            return any(own.start <= quote.turn.start < own.end for quote in quotes)
        return bool(quotes) and {quote.speaker for quote in quotes}.issuperset(self._sharing(claim))

    def _checked(self, claim: Claim) -> Claim:
        verified = [(citation, self._verified(claim, citation)) for citation in claim.citations]
        quotes = [quote for _, quote in verified if quote]
        claim = claim._replace(quotes=quotes, false_citations=[citation for citation, quote in verified if not quote])
        if self._suffice(claim, quotes):
            return claim._replace(status=CITED)
        repeated = self._repetitions(claim)
        return claim._replace(status=FOUND, quotes=repeated) if self._suffice(claim, repeated) else claim

    def find(self, claim: Claim, text: str) -> Iterator[Quote]:
        """`text` as a quote from each turn that the claim may quote. A summary's own round comes first."""
        if claim.kind == SUMMARY:
            yield from self.transcript.encore_rounds[claim.part].find(text)
        yield from self.source_of(claim).find(text)

    def _verified(self, claim: Claim, citation: Citation) -> Quote | None:
        named = people_named(citation, self.transcript.speakers)
        found = self.find(claim, citation.quote)
        return next((quote for quote in found if not named or quote.speaker in named), None)

    def _repetitions(self, claim: Claim) -> list[Quote]:
        if claim.mention and not self.has_holder(claim):
            return []
        plain = self._plain(claim.passage)
        sources = self.still_to_quote(claim._replace(quotes=()))
        quotes = [quote for speech in sources if (quote := self._repetitions_in(speech).find(plain))]
        return [quote for quote in quotes if claim.kind == CONSENSUS or not self._is_echo(quote)]

    def _is_echo(self, quote: Quote) -> bool:
        """Whether someone else said the words first. The speaker may then be repeating them to rebut them."""
        return next(self.transcript.everything.find(quote.text), quote).speaker != quote.speaker
