"""The claims that a record makes about what was said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.footnotes import citations_of, cited_positions
from talklint.formats.discussion.model import CONSENSUS, Citation, Discussion

VIEW, POSITION, SUMMARY = "view", "position", "summary"
CITED, FOUND, UNCITED = "cited", "found", "uncited"
# The word lists that concern claims
LISTED = data_file("discussion/wording/evidence")


class Claim(NamedTuple):
    """The consensus, a view, one holder's side of a disagreement, or an encore's summary."""

    id: str
    """`consensus`, `view-2`, `position-1-2` or `encore-1`. In a second conclusion, `conclusion-2-view-1`."""
    kind: str
    part: int
    """The index of its conclusion or, for a summary, of its encore."""
    start: int
    end: int
    text: str
    citations: Sequence[Citation]
    holder: str | None = None
    topic: str = ""
    """What a side of a disagreement is about."""
    status: str = UNCITED
    quotes: Sequence[Quote] = ()
    """Those of its citations that hold or, if it is found, the words that it repeats."""
    false_citations: Sequence[Citation] = ()


def claim_id(conclusion: int, kind: str, *indexes: int) -> str:
    """A claim's id from indexes, which count from 0: that of its conclusion, then its row, or its item and side."""
    own = "-".join((kind, *(str(index + 1) for index in indexes)))
    return f"conclusion-{conclusion + 1}-{own}" if conclusion else own


def stated_claims(record: Discussion) -> Iterator[Claim]:
    """Every claim, not yet checked."""
    for part, conclusion in enumerate(record.conclusions):
        if it := conclusion.consensus:
            yield Claim(claim_id(part, CONSENSUS), CONSENSUS, part, it.start, it.end, it.text, citations_of(record, it))
        for row, (name, it) in enumerate((view.holder.name, view.view) for view in conclusion.views):
            yield Claim(
                claim_id(part, VIEW, row), VIEW, part, it.start, it.end, it.text, citations_of(record, it), name
            )
        for item, disagreement in enumerate(conclusion.disagreements):
            for side, ((holder, it), cited) in enumerate(cited_positions(record, disagreement)):
                claim = Claim(claim_id(part, POSITION, item, side), POSITION, part, it.start, it.end, it.text, cited)
                yield claim._replace(holder=holder.name if holder else None, topic=disagreement.topic.text)
    for part, encore in enumerate(record.encores):
        if it := encore.summary:
            yield Claim(f"encore-{part + 1}", SUMMARY, part, it.start, it.end, it.text, citations_of(record, it))
