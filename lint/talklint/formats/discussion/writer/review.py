"""What a changed record must get past: it reads back as it was meant, its quotes hold, and it adds no fault."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from talklint.engine.format import Data
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.paths import shown
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.evidence.citing import checked_quotes, citation_edits
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.sheet import ClaimSheet
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.selfcheck import SelfCheck
from talklint.formats.discussion.writer.edit import Attempt, Saved
from talklint.formats.discussion.writer.quotes import without_evidence
from talklint.formats.discussion.writer.record_text import CAUTIONS, Caution
from talklint.model.errors import Refused
from talklint.model.finding import OFF, Finding
from talklint.text.words import clip
from talklint.writing.gate import admitted, differences

_UNCITED = "uncited-claim"
# What the reader derives
_NOT_COMPARED = ("title", "host", "follow_up", "silent", "amendment")


class Demands(NamedTuple):
    """What a write must meet, besides adding no error."""

    force: bool
    """Whether it may add warnings."""
    cited: bool = False
    """Whether the claims that it writes need evidence."""
    self_check: bool = False


def record_in(parsed: Parsed) -> Discussion:
    assert isinstance(parsed.document, Discussion)
    return parsed.document


def _comparable(record: Data) -> Any:
    """The data without its evidence, which is checked apart. A table with no rows is the same as none."""
    data = without_evidence(record, *_NOT_COMPARED)
    return data | {"conclusions": [{"views": []} | each for each in data["conclusions"]]}


def _misread(meant: Data, parsed: Parsed) -> list[str]:
    return list(differences(_comparable(meant), _comparable(record_data(record_in(parsed)))))


class Review:
    """The review of one write to `path`. `before` is what the file holds, and `lang` the record's language."""

    def __init__(self, linter: Linter, path: str, before: Parsed | None, lang: str) -> None:
        self._linter = linter
        self._path = path
        self._before = before
        self._lang = lang
        self._config = linter.configs.for_file(path)

    def accepted(self, attempt_with: Callable[[Caution], Attempt], demands: Demands) -> tuple[bytes, Saved]:
        """The bytes to save. Raise `Refused` with all that is wrong, so that one more try can mend it."""
        attempt, parsed = self._faithful(attempt_with)
        data = attempt.data
        problems: list[str] = []
        if any(attempt.quotes.values()):
            data, parsed, problems = self._with_citations(attempt, parsed)
        outcome = self._linter.judge(self._path, parsed)
        evidence = Evidence(record_in(parsed))
        failures = self._failures(parsed, outcome, evidence) if demands.self_check else []
        problems += self._uncited(evidence, attempt) if demands.cited else []
        if failures or problems:
            about_quotes = "record.lacks-evidence" if demands.cited else "record.bad-quotes"
            key = "record.fails-selfcheck" if failures else about_quotes
            details = "".join(f"\n{line}" for line in problems)
            raise Refused(key, findings=failures, path=shown(self._path), details=details)
        added = admitted(self._linter, self._path, self._before, outcome.findings, demands.force)
        changed = parsed is not self._before
        return data, Saved(shown(self._path), record_in(parsed), added, replaced=attempt.replaced, changed=changed)

    def _parsed(self, data: bytes) -> Parsed:
        if self._before and data == self._before.source.edited(()):
            return self._before
        parsed = self._linter.parse(self._path, data, DISCUSSION)
        if not isinstance(parsed, Parsed):
            raise Refused("save.adds-error", findings=parsed.findings if parsed else ())
        return parsed

    def _faithful(self, attempt_with: Callable[[Caution], Attempt]) -> tuple[Attempt, Parsed]:
        """The least cautious attempt that reads back as it was meant."""
        misread: list[str] = []
        tried = set()
        for caution in CAUTIONS:
            attempt = attempt_with(caution)
            if attempt.data not in tried:
                tried.add(attempt.data)
                parsed = self._parsed(attempt.data)
                if not (misread := _misread(attempt.meant, parsed)):
                    return attempt, parsed
        raise self._unstorable(misread[0])

    def _unstorable(self, field: str) -> Refused:
        key = "save.unstorable" if self._before else "save.unstorable-input"
        return Refused(key, field=field, path=shown(self._path))

    def _with_citations(self, attempt: Attempt, parsed: Parsed) -> tuple[bytes, Parsed, list[str]]:
        """The record with a footnote for each quote that holds, and what is wrong with each other one."""
        evidence = Evidence(record_in(parsed))
        quotes: dict[str, list[Quote]] = {}
        problems = []
        for name, texts in attempt.quotes.items():
            if claim := evidence.by_id.get(name):
                refusals = list(_refusals(evidence, name, texts))
                problems += [refusal.message(self._config.lang) for _, refusal in refusals]
                false = {text for text, _ in refusals}
                quotes[name] = checked_quotes(evidence, claim, [text for text in texts if text not in false])
            elif texts:
                refusal = Refused("record.unknown-claim", id=clip(name), ids=list(evidence.by_id))
                problems.append(refusal.message(self._config.lang))
        data = parsed.source.edited(citation_edits(evidence, quotes, self._lang))
        cited = self._parsed(data)
        if misread := _misread(attempt.meant, cited):
            raise self._unstorable(misread[0])
        return data, cited, problems

    def _uncited(self, evidence: Evidence, attempt: Attempt) -> list[str]:
        """The new claims that still need a quote, with the turns to take it from."""
        claims = [claim for claim in evidence.uncited if claim.id in attempt.quotes]
        if not claims or self._config.rules[_UNCITED].level == OFF:
            return []
        return ["", *ClaimSheet(evidence, self._config.lang).claim_and_turn_lines(claims)]

    def _failures(self, parsed: Parsed, outcome: Outcome, evidence: Evidence) -> list[Finding]:
        """What fails the self-check, but for uncited claims, which are listed apart."""
        if outcome.suppressed:
            # The self-check disregards ignore comments.
            linter = Linter(self._linter.formats, self._linter.settings._replace(suppress=False))
            outcome = linter.judge(self._path, parsed)
        check = SelfCheck(self._path, self._config, evidence.record, parsed.source, outcome.findings, True, evidence)
        return [finding for finding in check.failures if finding.rule != _UNCITED]


def _refusals(evidence: Evidence, name: str, texts: Sequence[str]) -> Iterator[tuple[str, Refused]]:
    for text in texts:
        try:
            checked_quotes(evidence, evidence.by_id[name], [text])
        except Refused as refusal:
            yield text, refusal
