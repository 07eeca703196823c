"""What the page holds: every file's findings, and the state of each inbox, dialogue, constitution and discussion."""

import os
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from markupsafe import Markup

from talklint.engine.discovery import Target
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.paths import shown
from talklint.engine.run import combined
from talklint.formats.constitution import CONSTITUTION
from talklint.formats.constitution.folder import Folder
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.selfcheck import SelfCheck, self_check
from talklint.formats.inbox.letters import Dialogue, Letters
from talklint.formats.inbox.model import Inbox
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.status import InboxStatus, InboxSummary
from talklint.formats.tree import place_of
from talklint.model.finding import INFO, SEVERITIES, Finding, Report
from talklint.reporters.html import environment
from talklint.reporters.html.discussion import DiscussionView
from talklint.reporters.terminal import summary


class Entry(NamedTuple):
    """A row of the page: a file, or a constitution's folder."""

    anchor: str
    path: str
    findings: list[Finding]

    @property
    def faults(self) -> list[Finding]:
        """Its errors, then its warnings."""
        faults = (finding for finding in self.findings if finding.severity != INFO)
        return sorted(faults, key=lambda finding: -SEVERITIES.index(finding.severity))

    @property
    def gravity(self) -> int:
        return max((SEVERITIES.index(finding.severity) for finding in self.findings), default=0)


class InboxRow(NamedTuple):
    entry: Entry
    summary: InboxSummary
    limit: int


class DiscussionRow(NamedTuple):
    entry: Entry
    topic: str
    date: str
    consensus: str
    verdict: str
    packed_body: bytes
    """Compressed, since the page of thousands of records would not fit in a small machine's memory."""

    @property
    def body(self) -> Markup:
        return Markup(zlib.decompress(self.packed_body).decode())


def _verdict(check: SelfCheck) -> str:
    if check.passed:
        return "ended-early" if check.record.ended_early else "passed"
    if check.record.draft:
        return "draft"
    return "uncited" if all(finding.rule == "uncited-claim" for finding in check.failures) else "failed"


class Overview:
    def __init__(self, linter: Linter, lang: str) -> None:
        self._linter = linter
        self._lang = lang
        self._reports: list[Report] = []
        self._roots: set[str] = set()
        self._constitutions: dict[str, Entry] = {}
        self.entries: list[Entry] = []
        self.unread_files: list[Entry] = []
        self.inboxes: list[InboxRow] = []
        self.discussions: list[DiscussionRow] = []

    def add(self, target: Target) -> None:
        outcome = self._linter.lint(target.path, only_ours=not target.named)
        if outcome is None:
            return
        self._reports.append(Report(1, outcome.findings, outcome.suppressed))
        self._add_row(target.path, outcome)

    def _entry(self, path: str, findings: Sequence[Finding] = ()) -> Entry:
        self.entries.append(Entry(f"item-{len(self.entries) + 1}", shown(path), list(findings)))
        return self.entries[-1]

    def _add_row(self, path: str, outcome: Outcome) -> None:
        config = self._linter.configs.for_file(path)
        if place := place_of(path):
            self._roots.add(place.root)
        match outcome.parsed:
            case Parsed(document=Inbox(is_dialogue=True)) if not outcome.findings:
                self._roots.add(root_of(path))
            case Parsed(document=Inbox(is_dialogue=False) as inbox):
                limit = config.rules["unread-backlog"].options["max-unread"]
                entry = self._entry(path, outcome.findings)
                self.inboxes.append(InboxRow(entry, InboxStatus(path, inbox, config.vocabulary).summary(), limit))
            case Parsed(document=Discussion() as record, source=source):
                check = SelfCheck(shown(path), config, record, source, outcome.findings, True, Evidence(record))
                # The self-check, which gives the verdict, disregards ignore comments.
                self._add_discussion(self_check(path, self._linter.settings) if outcome.suppressed else check, outcome)
            case Parsed(format=format) if format == CONSTITUTION:
                self._add_constitution_file(os.path.dirname(os.path.abspath(path)), outcome.findings)
            case _:
                self.unread_files.append(self._entry(path, outcome.findings))

    def _add_discussion(self, check: SelfCheck, outcome: Outcome) -> None:
        record = check.record
        consensus = record.conclusions[-1].consensus if record.concluded else None
        body = (
            environment(self._lang).get_template("discussion.html").render(view=DiscussionView(check, outcome.findings))
        )
        self.discussions.append(
            DiscussionRow(
                self._entry(check.path, outcome.findings),
                record.topic,
                record.header.date,
                consensus.text if consensus else "",
                _verdict(check),
                zlib.compress(body.encode(), level=1),
            )
        )

    def _add_constitution_file(self, folder: str, findings: list[Finding]) -> None:
        if folder not in self._constitutions:
            self._constitutions[folder] = self._entry(folder)
        self._constitutions[folder].findings.extend(findings)

    @property
    def constitutions(self) -> list[tuple[Entry, Folder]]:
        configs = self._linter.configs
        return [
            (entry, Folder(self._linter.workspace, folder, configs.for_folder(folder).vocabulary))
            for folder, entry in self._constitutions.items()
        ]

    @property
    def dialogues(self) -> list[Dialogue]:
        configs = self._linter.configs
        by_root = (Letters(root).dialogues(configs.for_folder(root).vocabulary) for root in sorted(self._roots))
        return [it for dialogues in by_root for it in dialogues if it.is_open]

    @property
    def summary(self) -> str:
        return summary(combined(self._reports), self._lang)

    def page(self) -> Iterator[str]:
        """The page's HTML, a piece at a time."""
        return (
            environment(self._lang).get_template("page.html").generate(overview=self, now=datetime.now().astimezone())
        )
