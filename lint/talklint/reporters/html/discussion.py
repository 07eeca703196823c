"""What the page adds to a discussion's own text: its claims with their quotes, its findings, and who spoke how much."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from talklint.catalogue import say
from talklint.formats.discussion.evidence.claims import UNCITED, Claim
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.model import REQUIRED_PHASES
from talklint.formats.discussion.second_reader import OBJECTION, REVIEWED
from talklint.formats.discussion.selfcheck import SelfCheck, is_suspicion
from talklint.model.finding import ERROR, Finding, in_order
from talklint.reporters.html.document import Region
from talklint.text.words import count_words

_MOST_NAMES = 3
FAILED = "failed"
"""The page's level for a warning or a note that fails the self-check."""


class Statement(NamedTuple):
    """A claim as it is written. A side that several people share is one statement, and a claim of each."""

    number: int
    claims: list[Claim]

    @property
    def quotes(self) -> list[Quote]:
        return [quote for claim in self.claims for quote in claim.quotes]

    @property
    def status(self) -> str:
        return UNCITED if any(claim.status == UNCITED for claim in self.claims) else self.claims[0].status


class DiscussionView:
    def __init__(self, check: SelfCheck, findings: Sequence[Finding], lang: str) -> None:
        self.check, self.record, self._lang = check, check.record, lang
        by_place = groupby(check.claims, lambda claim: claim.start)
        self.statements = [Statement(number, list(claims)) for number, (_, claims) in enumerate(by_place)]
        self.reasons = [self._reason(finding) for finding in check.failures]
        # What a draft still lacks is no fault yet, and a second reader's answer replaces the suspicions.
        reasons = [] if self.record.draft else self.reasons
        given, is_reviewed = {(it.rule, it.line, it.column) for it in reasons}, check.review.state == REVIEWED
        others = (it for it in findings if not (is_reviewed and is_suspicion(it, check.config)))
        self.findings = in_order([*reasons, *(it for it in others if (it.rule, it.line, it.column) not in given)])
        self._due = deque(self.findings)

    def _reason(self, failure: Finding) -> Finding:
        """A failure of the self-check, with a name in place of each claim's id."""
        message, claim = failure.message, self.check.evidence.by_id.get(failure.subject)
        if failure.rule == "uncited-claim":
            names = [self.name(it.claims) for it in self.statements if it.status == UNCITED]
            key = "html.uncited" if len(names) <= _MOST_NAMES else "html.many-uncited"
            message = say(key, self._lang, names=names[:_MOST_NAMES], count=len(names))
        elif failure.rule == OBJECTION:
            kind, _, person = failure.subject.partition(":")
            name = self.name([claim]) if claim else say(f"html.{kind}", self._lang, names=person)
            message = message.replace(failure.subject, name, 1)
        return failure._replace(message=message, severity=ERROR if failure.severity == ERROR else FAILED)

    def name(self, claims: Sequence[Claim]) -> str:
        """What a person would call a statement: "Ada's view"."""
        holders = [claim.holder for claim in claims if claim.holder]
        return say(f"html.{claims[0].kind}{'-of' if holders else ''}", self._lang, names=holders)

    def take_findings(self, offset: int) -> Iterator[Finding]:
        """Those that are not shown yet, up to the line of `offset`."""
        while self._due and self._due[0].line <= self.check.source.position(offset)[0]:
            yield self._due.popleft()

    @property
    def verdict(self) -> str:
        if self.check.passed:
            return "ended-early" if self.record.ended_early else "passed"
        return "draft" if self.record.draft else FAILED

    @property
    def chart(self) -> dict[str, Any]:
        """Who spoke how much in each phase. `words` and `skips` go by person and phase."""
        header, phases = self.record.header, (*self.record.phases, *self.record.encores)
        words: Counter[tuple[str, str]] = Counter()
        for phase in phases:
            for turn in phase.turns:
                if turn.spoken:
                    words[turn.speaker.name, phase.kind] += max(1, round(count_words(turn.speech.folded)))
        return {
            "people": dict.fromkeys(
                (*(it.name for it in header.participants), *header.hosts, *(it for it, _ in words))
            ),
            "phases": dict.fromkeys((*REQUIRED_PHASES, *(kind for _, kind in words))),
            "words": words,
            "skips": {(skip.name, phase.kind) for phase in phases for skip in phase.skips},
        }

    def regions(self, badge: Callable[[Statement], str]) -> Iterator[Region]:
        """The classes by which page.js finds statement 2, and its first quote, are `c2` and `q2-0`."""
        yield from (Region(*span, "muted") for span in (*self.record.comments, *self.record.footnotes))
        if self.record.concluded:
            yield Region(*self.record.conclusions[-1].title, "conclusion")
        for it in self.statements:
            style = f"claim c{it.number}" if it.quotes else "bare-claim"
            yield Region(it.claims[0].start, it.claims[0].end, style, badge(it))
            for index, quote in enumerate(it.quotes):
                yield from (Region(*span, f"quoted q{it.number}-{index}") for span in quote.spans)
