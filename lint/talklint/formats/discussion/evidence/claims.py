"""The claims that a record makes about what was said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.footnotes import citations_of, cited_positions
from talklint.formats.discussion.model import CONSENSUS, Citation, Conclusion, Discussion, Mention
from talklint.model.span import Passage
from talklint.text.vocabulary import find_words
from talklint.text.words import has_words

VIEW, POSITION, SUMMARY = "view", "position", "summary"
CITED, FOUND, UNCITED = "cited", "found", "uncited"


class Claim(NamedTuple):
    """The consensus, a view, one holder's side of a disagreement, or an encore's summary."""

    id: str
    """`consensus`, `view-2`, `position-1-2` or `encore-1`. In a second conclusion, `conclusion-2-view-1`."""
    kind: str
    part: int
    """The index of its conclusion or, for a summary, of its encore."""
    mention: Mention | None
    passage: Passage
    citations: Sequence[Citation]
    topic: str = ""
    """What a side of a disagreement is about."""
    status: str = UNCITED
    quotes: Sequence[Quote] = ()
    """Those of its citations that hold or, if it is found, the words that it repeats."""
    false_citations: Sequence[Citation] = ()

    @property
    def holder(self) -> str | None:
        return self.mention.name if self.mention else None

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def start(self) -> int:
        return self.passage.start

    @property
    def end(self) -> int:
        return self.passage.end


def listed(name: str) -> list[str]:
    """One of the word lists that concern claims."""
    return list(data_file("discussion/wording/evidence")[name])


def states_agreement(clause: str) -> bool:
    """Whether a folded clause says that everyone agreed. "Not everyone agreed" does not."""
    agreed = next(find_words(clause, listed("all-agreed")), None)
    return agreed is not None and not any(find_words(clause[: agreed.start], listed("negation")))


def stated_claims(record: Discussion) -> list[Claim]:
    """Every claim, in the order of the file and not yet checked."""
    claims = [claim for index, each in enumerate(record.conclusions) for claim in _of_conclusion(record, index, each)]
    for index, encore in enumerate(record.encores):
        if summary := encore.summary:
            claims.append(Claim(f"encore-{index + 1}", SUMMARY, index, None, summary, citations_of(record, summary)))
    return sorted((claim for claim in claims if has_words(claim.passage.folded)), key=lambda claim: claim.start)


def claim_id(conclusion: int, kind: str, *indexes: int) -> str:
    """A claim's id from indexes, which count from 0: that of its conclusion, then its row, or its item and side."""
    own = "-".join((kind, *(str(index + 1) for index in indexes)))
    return f"conclusion-{conclusion + 1}-{own}" if conclusion else own


def _of_conclusion(record: Discussion, index: int, conclusion: Conclusion) -> Iterator[Claim]:
    if consensus := conclusion.consensus:
        yield Claim(claim_id(index, CONSENSUS), CONSENSUS, index, None, consensus, citations_of(record, consensus))
    for row, view in enumerate(conclusion.views):
        yield Claim(claim_id(index, VIEW, row), VIEW, index, view.holder, view.view, citations_of(record, view.view))
    for item, disagreement in enumerate(conclusion.disagreements):
        for side, (position, citations) in enumerate(cited_positions(record, disagreement)):
            name = claim_id(index, POSITION, item, side)
            yield Claim(name, POSITION, index, position.holder, position.claim, citations, disagreement.topic.text)


def attributed_claims(conclusion: Conclusion) -> list[tuple[Mention, Passage]]:
    """Each view that the conclusion credits to someone, in its table or in a disagreement."""
    views = [(view.holder, view.view) for view in conclusion.views]
    return views + [(holder, claim) for each in conclusion.disagreements for holder, claim in each.positions if holder]
