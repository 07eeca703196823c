"""The Python API. docs/api.md describes it; every other module may change."""

import os
from collections.abc import Iterable
from typing import Any, cast

from talklint.engine import run
from talklint.engine.config import Settings
from talklint.engine.discovery import Target
from talklint.engine.linter import Linter
from talklint.formats import FORMATS
from talklint.formats.constitution.handler import HANDLER as CONSTITUTIONS
from talklint.formats.constitution.model import AmendmentLog, Constitution
from talklint.formats.constitution.writer.amend import Amendment, amend
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.evidence.claims import Claim
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.transcript import Quote
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.remarks import notes_data
from talklint.formats.discussion.second_reader import Review
from talklint.formats.discussion.selfcheck import SelfCheck, saved_conclusion, self_check
from talklint.formats.discussion.worksheet import self_check_lines
from talklint.formats.discussion.writer.casting import Skills
from talklint.formats.discussion.writer.records import Records
from talklint.formats.discussion.writer.review import Saved
from talklint.formats.inbox.inboxes import Sent
from talklint.formats.inbox.letters import Dialogue
from talklint.formats.inbox.model import Inbox, inbox_data
from talklint.formats.inbox.status import DingStatus, InboxSummary
from talklint.formats.inbox.writer.dings import Dings, Receipt
from talklint.model.errors import Refused, TalklintError, UsageError
from talklint.model.finding import Finding, Report
from talklint.text.source import encode

__all__ = [
    "Amendment",
    "AmendmentLog",
    "Claim",
    "Constitution",
    "Dialogue",
    "DingStatus",
    "Dings",
    "Discussion",
    "Finding",
    "Inbox",
    "InboxSummary",
    "Quote",
    "Receipt",
    "Records",
    "Refused",
    "Report",
    "Review",
    "Saved",
    "SelfCheck",
    "Sent",
    "Settings",
    "Skills",
    "TalklintError",
    "UsageError",
    "amend",
    "check_paths",
    "check_text",
    "claims",
    "parse",
    "saved_conclusion",
    "selfcheck",
    "to_data",
    "worksheet",
]
Path = str | os.PathLike[str]
Document = Inbox | Discussion | Constitution | AmendmentLog


def check_paths(paths: Path | Iterable[Path], settings: Settings | None = None, jobs: int = 1) -> Report:
    """Check files and folders, in up to `jobs` processes."""
    names = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
    return run.check_paths(names, run.Checker(FORMATS, settings or Settings()), jobs)


def check_text(text: str, path: Path = "<text>", settings: Settings | None = None) -> Report:
    """Check `text` as if it were the file at `path`."""
    return run.Checker(FORMATS, settings or Settings()).check(Target(os.fspath(path), named=True), encode(text))


def parse(path: Path = "<text>", text: str | None = None, settings: Settings | None = None) -> Document:
    """The typed document in the file, or in `text`."""
    parsed = Linter(FORMATS, settings).read(os.fspath(path), None if text is None else encode(text))
    return cast(Document, parsed.document)


def to_data(document: Document) -> dict[str, Any]:
    """The document as `talklint parse` prints it."""
    if isinstance(document, Constitution | AmendmentLog):
        return CONSTITUTIONS.to_data(document)
    return inbox_data(document) if isinstance(document, Inbox) else record_data(document) | notes_data(document)


def selfcheck(path: Path, settings: Settings | None = None) -> SelfCheck:
    return self_check(os.fspath(path), settings)


def worksheet(check: SelfCheck) -> str:
    """What `talklint selfcheck` prints."""
    return "\n".join(self_check_lines(check))


def claims(record: Discussion) -> list[Claim]:
    """The claims of a record's conclusions and encores, each with its status and its quotes."""
    return Evidence(record).claims
