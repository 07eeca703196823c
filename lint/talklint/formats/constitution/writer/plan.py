"""Working out an amendment's three files, without writing any."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.constitution.diff import is_same
from talklint.formats.constitution.folder import Folder
from talklint.formats.constitution.log import is_empty_log
from talklint.formats.constitution.model import Constitution, Entry
from talklint.formats.constitution.places import LATEST_FILE, LOG_FILE, version_file
from talklint.formats.constitution.writer.summary import ItemChange, item_changes, log_summary
from talklint.formats.constitution.writer.undoing import undone
from talklint.model.errors import Refused
from talklint.model.span import Edit
from talklint.text.source import Source, encode
from talklint.text.vocabulary import Vocabulary
from talklint.writing.save import current


class Request(NamedTuple):
    document: Constitution
    persona: str
    reason: str
    approval: str | None
    revert: bool


class EditedWorkspace(Workspace):
    """The files on disk, with some of one folder replaced, added or (where the value is None) taken away."""

    def __init__(self, edits: Mapping[str, bytes | None]) -> None:
        super().__init__()
        self._edits = edits

    def is_file(self, path: str) -> bool:
        return self._edits[path] is not None if path in self._edits else super().is_file(path)

    def read(self, path: str) -> bytes:
        edited = self._edits.get(path)
        return super().read(path) if edited is None else edited

    def files(self, folder: str) -> list[str]:
        edited = (os.path.basename(path) for path in self._edits if os.path.dirname(path) == folder)
        return sorted(name for name in {*super().files(folder), *edited} if self.is_file(os.path.join(folder, name)))


class Plan(NamedTuple):
    version: int
    files: dict[str, bytes]
    """The version, the log and `_latest.md`, in the order of writing."""
    before: Workspace
    """The folder as it was before the amendment began, in this run or in one that was cut short."""
    changes: list[ItemChange]
    undone: list[ItemChange]
    """The changes that take back an earlier amendment, unless the request is to revert."""


def plan_amendment(path: str, request: Request, vocabulary: Vocabulary) -> Plan:
    now = Folder(Workspace(), path, vocabulary)
    written = _already_written(now, request)
    workspace = EditedWorkspace(written.undo)
    before = Folder(workspace, path, vocabulary)
    base = _amended_text(before, request)
    version = before.newest + 1
    changes = item_changes(base, request.document)
    version_path, log_path, latest_path = (now.file(name) for name in (version_file(version), LOG_FILE, LATEST_FILE))
    text = current(version_path) or _in_the_style_of(before, request.document.text)
    log = current(log_path) or b""
    if not written.entry:
        log = _with_line(log, _log_line(before, request, log_summary(base, request.document)))
    history = [document for number in before.numbers if (document := before.version(number))]
    lost = undone(history, base, request.document) if base and not request.revert else []
    return Plan(version, {version_path: text, log_path: log, latest_path: text}, workspace, changes, lost)


class _Written(NamedTuple):
    undo: dict[str, bytes | None]
    entry: Entry | None = None


def _already_written(folder: Folder, request: Request) -> _Written:
    """What an earlier run of this same amendment has written, and the edits that would take it back."""
    if not is_same(folder.version(folder.newest), request.document):
        return _Written({})
    undo: dict[str, bytes | None] = {folder.file(folder.version_files[folder.newest]): None}
    has_latest = is_same(folder.latest, request.document)
    entries = folder.log.entries
    own = [entry for entry in entries if entry.creates == str(folder.newest)]
    if not own:
        is_complete = has_latest and (folder.newest == 1 or folder.newest in folder.explanations.by_version)
        is_old_first_version = folder.newest == 1 and folder.has(LATEST_FILE)
        return _Written({} if is_complete or is_old_first_version else undo)
    entry = own[-1]
    if entry is not entries[-1] or (has_latest and entry.fields.get(entry.reason_key) != request.reason):
        return _Written({})
    return _Written({**undo, folder.file(LOG_FILE): encode(folder.log.text[: entry.start])}, entry)


def _amended_text(before: Folder, request: Request) -> Constitution | None:
    """The text that the request amends. Refuse if it changes nothing, or would overwrite an edit that is not logged."""
    newest, latest = before.version(before.newest), before.latest
    if latest is None or is_same(latest, request.document):
        base = newest
    elif before.explains(latest):
        base = latest
    else:
        latest_path, newest_path = (shown(before.file(name)) for name in (LATEST_FILE, version_file(before.newest)))
        raise Refused("amend.unexplained-latest", latest=latest_path, newest=newest_path)
    if is_same(base, request.document):
        raise Refused("amend.no-change", newest=version_file(before.newest))
    return base


def _in_the_style_of(folder: Folder, text: str) -> bytes:
    """`text` with the line ends of the newest version."""
    newest = current(folder.file(folder.version_files[folder.newest])) if folder.newest else None
    source = Source(newest or b"")
    return source.edited([Edit(0, len(source.text), text)])


def _log_line(before: Folder, request: Request, summary: dict[str, str]) -> str:
    entry = {
        "ts": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "version_from": before.newest or None,
        "version_to": before.newest + 1,
        "actor": before.owner.actor,
        "persona": request.persona,
        **summary,
        "reason_source": request.reason,
        "approval": request.approval,
    }
    # Some readers end a line at U+2028, and JSON does not escape it.
    return json.dumps(entry, ensure_ascii=False).translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _with_line(log: bytes, line: str) -> bytes:
    """The log with one more line, which takes the place of a lone `[]`."""
    source = Source(log)
    end = len(source.text)
    if is_empty_log(source.text):
        return source.edited([Edit(0, end, f"{line}\n")])
    separator = "" if source.text.endswith("\n") else "\n"
    return source.edited([Edit(end, end, f"{separator}{line}\n")])
