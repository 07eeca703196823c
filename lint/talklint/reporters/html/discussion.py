"""One discussion as the page shows it: its turns with their quotes marked, and each finding at its part."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from talklint.formats.discussion.evidence.claims import Claim
from talklint.formats.discussion.model import REQUIRED_PHASES, Mention, Phase, Turn
from talklint.formats.discussion.selfcheck import SelfCheck
from talklint.model.finding import Finding
from talklint.model.span import Located, Passage, Span
from talklint.text.escape import unescape
from talklint.text.words import count_words


class Piece(NamedTuple):
    """A stretch of a turn, and the ids of the claims that quote it."""

    text: str
    claims: list[str]


class Chart(NamedTuple):
    """Who spoke how much in each phase."""

    people: list[str]
    phases: list[str]
    words: Counter[tuple[str, str]]
    """By person and phase."""
    skips: set[tuple[str, str]]

    @property
    def most_words(self) -> int:
        return max(self.words.values(), default=0)


class DiscussionView:
    def __init__(self, check: SelfCheck, findings: Sequence[Finding]) -> None:
        self.record = check.record
        self._check = check
        self._findings = findings

    def line(self, part: Located) -> int:
        return self._check.source.position(part.start)[0]

    @cached_property
    def phases(self) -> list[Phase]:
        return [*self.record.phases, *self.record.encores]

    def entries(self, phase: Phase) -> list[Turn | Passage | Mention]:
        """A phase's turns, notes and skip notes, in order."""
        parts: list[Turn | Passage | Mention] = [*phase.turns, *phase.notes]
        spoken = {self.line(part) for part in parts}
        parts += [skip for skip in phase.skips if self.line(skip) not in spoken]
        return sorted(parts, key=lambda part: part.start)

    @cached_property
    def chart(self) -> Chart:
        header = self.record.header
        words: Counter[tuple[str, str]] = Counter()
        for phase in self.phases:
            for turn in phase.turns:
                if turn.spoken:
                    words[turn.speaker.name, phase.kind] += max(1, round(count_words(turn.speech.folded)))
        return Chart(
            list(dict.fromkeys((*(it.name for it in header.participants), *header.hosts, *(it for it, _ in words)))),
            list(dict.fromkeys((*REQUIRED_PHASES, *(kind for _, kind in words)))),
            words,
            {(skip.name, phase.kind) for phase in self.phases for skip in phase.skips},
        )

    @cached_property
    def _claims(self) -> dict[tuple[int, str | None], Claim]:
        return {(claim.start, claim.holder): claim for claim in self._check.claims}

    def claim(self, passage: Passage, holder: Mention | None = None) -> Claim | None:
        """None for text that needs no quote, such as "no consensus"."""
        return self._claims.get((passage.start, holder.name if holder else None))

    @cached_property
    def _quoted(self) -> dict[int, list[tuple[Span, str]]]:
        """By the start of a turn, each quoted span in it with its claim's id."""
        quoted: dict[int, list[tuple[Span, str]]] = defaultdict(list)
        for claim in self._check.claims:
            for quote in claim.quotes:
                quoted[quote.turn.start] += [(span, claim.id) for span in quote.spans]
        return quoted

    def pieces(self, turn: Turn) -> Iterator[Piece]:
        """The turn's text, cut wherever a quote starts or ends."""
        # At each offset, which claims' quotes open (+1) or close (-1)
        steps: dict[int, Counter[str]] = defaultdict(
            Counter, {turn.speech.start: Counter(), turn.speech.end: Counter()}
        )
        for span, claim_id in self._quoted.get(turn.start, ()):
            steps[span.start][claim_id] += 1
            steps[span.end][claim_id] -= 1
        open_quotes: Counter[str] = Counter()
        for start, end in pairwise(sorted(steps)):
            open_quotes += steps[start]
            yield Piece(unescape(self.record.text[start:end]), list(open_quotes))

    def _shown_parts(self) -> Iterator[Located]:
        for phase in self.phases:
            yield from (phase, *self.entries(phase), *filter(None, (phase.question, phase.summary)))
        for conclusion in self.record.conclusions if self.record.concluded else ():
            yield conclusion
            yield from (layer.title for layer in conclusion.layers.values())
            yield from conclusion.views
            yield from conclusion.disagreements
        yield from self.record.notes

    @cached_property
    def _unplaced_findings(self) -> dict[int, list[Finding]]:
        """By the start of the last part that begins on or before their line. The header starts at 0."""
        starts = sorted({0, *(part.start for part in self._shown_parts())})
        lines = [self._check.source.position(start)[0] for start in starts]
        placed = defaultdict(list)
        for finding in self._findings:
            placed[starts[bisect_right(lines, finding.line) - 1]].append(finding)
        return placed

    def take_findings(self, start: int) -> list[Finding]:
        """The findings of the part at `start`. Of two parts that start together, the first to ask gets them."""
        return self._unplaced_findings.pop(start, [])
