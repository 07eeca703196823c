"""The protocol's Phase 5: the check that the host runs before giving a conclusion."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from talklint.engine.config import Config, Settings
from talklint.engine.linter import Linter
from talklint.errors import Refused, UsageError
from talklint.judgement.evidence import Evidence, stands
from talklint.judgement.progress import Attendance, Step
from talklint.model.discussion import Discussion
from talklint.model.errors import Unreadable
from talklint.model.finding import ERROR, OFF, Finding
from talklint.text.source import Source, read_bytes
from talklint.workspace.layout import shown

# Each item of the checklist, and the rules that decide it
CHECKLIST = {
    "heard": ("silent-participant", "missed-round", "missing-phase"),
    "turns": ("few-turns",),
    "follow-ups": ("few-follow-ups",),
    "free": ("missing-free-discussion",),
    "layers": ("incomplete-conclusion", "placeholder", "incomplete-disagreement"),
    "no-mud": ("mud-mixing", "hedged-consensus"),
    "grounded": ("ungrounded-consensus", "ungrounded-view", "invented-quote"),
    "disagreements": ("manufactured-disagreement",),
}
_OF_THE_CONCLUSION = ("grounded", "disagreements")
_ON_THE_CHECKLIST = frozenset(rule for rules in CHECKLIST.values() for rule in rules)
PASSED, FAILED, WAITING = "passed", "failed", "waiting"


class Item(NamedTuple):
    name: str
    state: str
    """passed, failed, waiting for the conclusion, or off in the configuration."""
    findings: list[Finding]


class Backing(NamedTuple):
    """A claim of the conclusion, and the line that supports it best. The consensus has no holder."""

    holder: str | None
    claim: str
    line: int
    speaker: str | None = None
    said: str | None = None
    said_at: int | None = None
    support: float = 0.0


class SelfCheck(NamedTuple):
    path: str
    config: Config
    record: Discussion
    source: Source
    findings: list[Finding]
    saved: bool

    @property
    def failures(self) -> list[Finding]:
        return [it for it in self.findings if it.severity == ERROR or it.rule in _ON_THE_CHECKLIST]

    @property
    def passed(self) -> bool:
        return self.saved and self.record.concluded and not self.failures

    @property
    def conclusion(self) -> str | None:
        """The conclusion word for word, once it may be given."""
        return saved_conclusion(self.record) if self.passed else None

    @property
    def attendance(self) -> Attendance:
        return Attendance(self.record, self.config.vocabulary)

    @property
    def next_step(self) -> Step | None:
        return None if self.record.concluded else next_step(self.record, self.config)

    def checklist(self) -> Iterator[Item]:
        for name, rules in CHECKLIST.items():
            findings = [finding for finding in self.findings if finding.rule in rules]
            if all(self.config.rules[rule].level == OFF for rule in rules):
                yield Item(name, OFF, [])
            elif not self.record.concluded and (name in _OF_THE_CONCLUSION or (name == "layers" and self.record.draft)):
                yield Item(name, WAITING, [it for it in findings if it.rule == "placeholder"])
            else:
                yield Item(name, FAILED if findings else PASSED, findings)

    def other_failures(self) -> list[Finding]:
        return [finding for finding in self.failures if finding.rule not in _ON_THE_CHECKLIST]

    def backings(self) -> Iterator[Backing]:
        if not self.record.concluded:
            return
        conclusion = self.record.conclusions[-1]
        evidence = Evidence(self.record)
        agreed = [(None, conclusion.consensus)] if conclusion.consensus and not conclusion.no_consensus else []
        for holder, passage in (*agreed, *((holder.name, claim) for holder, claim in stands(conclusion))):
            backing = Backing(holder, passage.text, self.source.position(passage.start)[0])
            if best := evidence.best_line(evidence.claim(passage.folded), holder):
                line = self.source.position(best.line.start)[0]
                backing = backing._replace(speaker=best.speaker, said=best.line.text, said_at=line, support=best.share)
            yield backing


def saved_conclusion(record: Discussion) -> str:
    conclusion = record.conclusions[-1]
    return record.text[conclusion.start : conclusion.end]


def next_step(record: Discussion, config: Config) -> Step:
    return Attendance(record, config.vocabulary).next_step(config.rules["few-turns"].options["min-turns"])


def self_check(path: str, settings: Settings | None = None, data: bytes | None = None, saved: bool = True) -> SelfCheck:
    """Check the file, or `data` in its place. Ignore comments are always disregarded."""
    if data is None and not os.path.lexists(path):
        raise UsageError("check.no-such-path", path=path)
    linter = Linter((settings or Settings())._replace(suppress=False, skip_unknown=False))
    outcome = linter.lint(path, data, as_concluded=True)
    assert outcome is not None
    if outcome.document is None or outcome.source is None:
        raise Refused("check.unreadable", path=shown(path), findings=outcome.findings)
    if not isinstance(outcome.document, Discussion):
        raise UsageError("record.not-a-record", path=shown(path))
    return SelfCheck(
        shown(path), linter.configs.for_file(path), outcome.document, outcome.source, outcome.findings, saved
    )


def self_check_input(data: bytes, path: str | None, settings: Settings) -> SelfCheck:
    """Standard input counts as saved if it is redirected from a file, or equals the file at `path`."""
    try:
        saved = Source(read_bytes(path)).text == Source(data).text if path else stat.S_ISREG(os.fstat(0).st_mode)
    except (Unreadable, OSError):
        saved = False
    return self_check(path or "<stdin>", settings, data, saved)
