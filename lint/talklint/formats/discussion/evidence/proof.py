"""Which claims of a record are cited, found or uncited."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from talklint.formats.discussion.evidence.claims import (
    CITED,
    FOUND,
    LISTED,
    SUMMARY,
    UNCITED,
    Claim,
    stated_claims,
)
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, has_negation, letters_of
from talklint.formats.discussion.footnotes import people_named
from talklint.formats.discussion.model import CONSENSUS, Citation, Discussion
from talklint.model.span import Located
from talklint.text.fold import fold
from talklint.text.plain import PlainViews, plain_text
from talklint.text.sentences import clauses
from talklint.text.source import Source, encode
from talklint.text.vocabulary import find_words
from talklint.text.words import has_words


def _is_whole(quote: Quote) -> bool:
    """Whether a quote is whole clauses, but for an opening such as "I think". Part of a clause may say the opposite."""
    openings = ("", *map(letters_of, LISTED["lead-in"]))
    return len(quote.spans) == 1 and quote.left_out in openings and not quote.negated_in


def _states_agreement(folded: str) -> bool:
    """Whether a clause of the text says that everyone agreed. "Not everyone agreed" does not."""
    found = ((start, next(find_words(folded[start:end], LISTED["all-agreed"]), None)) for start, end in clauses(folded))
    return any(agreed and not has_negation(folded[start : start + agreed.start]) for start, agreed in found)


class Evidence:
    """A record's claims, checked against its turns. `plain` may give views that are already made."""

    def __init__(self, record: Discussion, plain: PlainViews | None = None) -> None:
        self.record = record
        self._source = Source(encode(record.text))
        plain = plain or PlainViews(record.text)
        names = list(record.names.exact)
        phases = [
            Speech(Utterance(turn, phase.kind, plain(turn.speech), names) for turn in phase.turns)
            for phase in (*record.phases, *record.encores)
        ]
        self.everything = Speech(chain(*phases))
        self._encore_rounds = phases[len(record.phases) :]
        self._encore = Speech(chain(*self._encore_rounds))
        self.speakers = list(dict.fromkeys(it.speaker for it in self.everything))
        self._said_by = cache(lambda *names: Speech(it for it in self.everything if it.speaker in names))

        roster = dict.fromkeys(person.name for person in record.header.participants)
        self._people = {*roster, *record.header.hosts, *self.speakers}
        self.participants = [name for name in roster if name in self.speakers]
        """Those whose assent counts: everyone on the roster who has a turn, a host included."""
        self.majority = max(2, len(self.participants) // 2 + 1)
        """How many of them a consensus must quote."""

        stated = sorted((it for it in stated_claims(record) if has_words(it.text)), key=lambda it: it.start)
        self._held = {(claim.part, claim.kind, claim.topic, claim.holder) for claim in stated}
        self.by_id = {claim.id: self._checked(claim) for claim in stated}
        """Every claim that can take a quote. "No consensus" is among them, though it needs none."""
        self.claims = [it for it in self.by_id.values() if not record.draft and (it.citations or self.needs_quotes(it))]
        self.uncited = [claim for claim in self.claims if claim.status == UNCITED and self.needs_quotes(claim)]

    def line(self, part: Located) -> int:
        return self._source.position(part.start)[0]

    def assenting(self, quotes: Sequence[Quote]) -> list[str]:
        return [name for name in self.participants if any(quote.speaker == name for quote in quotes)]

    def unquoted(self, quotes: Sequence[Quote]) -> list[str]:
        return [name for name in self.participants if all(quote.speaker != name for quote in quotes)]

    def has_holder(self, claim: Claim) -> bool:
        """Whether the claim is credited to someone in the record. "The others" names nobody."""
        return claim.holder in self._people

    def source_of(self, claim: Claim) -> Speech:
        """The turns that the claim's quotes must come from."""
        if claim.kind == SUMMARY:
            return self._encore
        if self.has_holder(claim):
            return self._said_by(claim.holder)
        if not claim.holder or any(find_words(fold(claim.holder), LISTED["others"])):
            return self.everything
        # An unknown name may be the nickname of anyone who has no such claim under their own.
        rest = (name for name in self.participants if (claim.part, claim.kind, claim.topic, name) not in self._held)
        return self._said_by(*(self._sharing(claim) or rest))

    def _sharing(self, claim: Claim) -> list[str]:
        """The people of a row such as `Ada, Ben`."""
        return self.record.names.all_in(fold(claim.holder)) if claim.holder and not self.has_holder(claim) else []

    def still_to_quote(self, claim: Claim) -> list[Speech]:
        """The turns from which one more quote would help an uncited claim."""
        if claim.kind == CONSENSUS:
            return [self._said_by(name) for name in self.unquoted(claim.quotes)]
        return [self._encore_rounds[claim.part] if claim.kind == SUMMARY else self.source_of(claim)]

    def needs_quotes(self, claim: Claim) -> bool:
        """A consensus that says there is none needs no quotes, unless it adds what everyone agreed on."""
        says_none = claim.kind == CONSENSUS and self.record.conclusions[claim.part].no_consensus
        return not says_none or _states_agreement(plain_text(claim.text).folded)

    def find(self, claim: Claim, text: str) -> Iterator[Quote]:
        """`text` as a quote from each turn that the claim may quote. A summary's own round comes first."""
        if claim.kind == SUMMARY:
            yield from self._encore_rounds[claim.part].find(text)
        yield from self.source_of(claim).find(text)

    def _checked(self, claim: Claim) -> Claim:
        verified = [
            (citation, next((quote for quote in self.cited_words(claim, citation) if not quote.negated_in), None))
            for citation in claim.citations
        ]
        quotes = [quote for _, quote in verified if quote]
        checked = claim._replace(quotes=quotes, false_citations=[citation for citation, quote in verified if not quote])
        if quotes and self._suffice(claim, quotes):
            return checked._replace(status=CITED)
        repeated = self._repetitions(claim)
        return checked._replace(status=FOUND, quotes=repeated) if self._suffice(claim, repeated) else checked

    def cited_words(self, claim: Claim, citation: Citation) -> Iterator[Quote]:
        """A citation's words, from each turn that the claim may quote and whose speaker it names."""
        named = people_named(citation, self.speakers)
        return (quote for quote in self.find(claim, citation.quote) if not named or quote.speaker in named)

    def _repetitions(self, claim: Claim) -> list[Quote]:
        """The claim as its own quote, once for each speaker that it needs."""
        sources = self.still_to_quote(claim) if self.has_holder(claim) or not claim.holder else []
        quotes = (next((it for it in speech.find(claim.text) if _is_whole(it)), None) for speech in sources)
        return [quote for quote in quotes if quote]

    def _suffice(self, claim: Claim, quotes: Sequence[Quote]) -> bool:
        if claim.kind == CONSENSUS and self.needs_quotes(claim):
            return len(self.assenting(quotes)) >= self.majority
        if claim.kind == SUMMARY:
            # A summary may draw on other rounds, but it sums up its own.
            return any(quote.turn in self.record.encores[claim.part].turns for quote in quotes)
        return bool(quotes) and {quote.speaker for quote in quotes}.issuperset(self._sharing(claim))


_latest: deque[Evidence] = deque(maxlen=1)


def evidence_of(record: Discussion, plain: PlainViews | None = None) -> Evidence:
    """The record's evidence. The checks, the self-check and a writer ask for the same one in turn, so it is kept."""
    _latest.append(evidence := next((it for it in [*_latest] if it.record == record), None) or Evidence(record, plain))
    return evidence
