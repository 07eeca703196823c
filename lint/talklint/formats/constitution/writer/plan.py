"""Working out an amendment's three files, without writing any."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.constitution.diff import ItemChange, by_item, changes, is_same, item_changes, words_of
from talklint.formats.constitution.folder import Folder, folder_in
from talklint.formats.constitution.log import EMPTY_LOG
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.places import LATEST_FILE, LOG_FILE, version_file
from talklint.formats.constitution.reader import read_constitution
from talklint.model.errors import Refused
from talklint.model.span import Edit
from talklint.text.source import Source, encode
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip
from talklint.writing.save import current

# The number by which a title or front matter names its version: `v2`, `version: "2.0"`, 第 2 版
_OWN_NUMBER = re.compile(
    r"""(?i)(?:(?<![a-z0-9_-])v|version\W{1,4}|版本\W{0,2}|第 ?(?=\d+ ?版))(\d{1,6})(?=(?:\.0)*(?!\.?[0-9a-z]))"""
)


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
    # An earlier run may have saved this draft, under its new number.
    given = request.document
    as_saved = _numbered(given, now.newest, path, vocabulary)
    if is_same(now.version(now.newest), as_saved):
        request = request._replace(document=as_saved)
    undo = _undo_of_earlier_run(now, request)
    workspace = EditedWorkspace(undo)
    before = folder_in(workspace, now.file(LOG_FILE), vocabulary)
    base, version = _amended_text(before, request), before.newest + 1
    draft = _numbered(request.document, version, path, vocabulary)
    version_path, log_path, latest_path = (now.file(name) for name in (version_file(version), LOG_FILE, LATEST_FILE))
    text = current(version_path) or _in_the_style_of(before, draft.text)
    log = current(log_path) or b""
    if log_path not in undo:
        log = _with_line(log, _log_line(before, request, base))
    history = [document for number in before.numbers if (document := before.version(number))]
    return Plan(
        version,
        {version_path: text, log_path: log, latest_path: text},
        workspace,
        changes=item_changes(changes(base.blocks if base else (), given.blocks)),
        undone=_undone(history, base, draft) if base and not request.revert else [],
    )


def _numbered(draft: Constitution, version: int, folder: str, vocabulary: Vocabulary) -> Constitution:
    """A draft is a copy of an earlier version, so its title and front matter may still have that number."""
    text, field = draft.text, draft.front_matter.places.get("version") if draft.front_matter else None
    for place in (it for it in (draft.title, field) if it):
        numbers = list(_OWN_NUMBER.finditer(text, place.start, place.end))
        if numbers and max(int(it[1]) for it in numbers) < version:
            text = f"{text[: numbers[0].start(1)]}{version}{text[numbers[0].end(1) :]}"
    return read_constitution(text, os.path.join(folder, version_file(1)), vocabulary)


def _undo_of_earlier_run(folder: Folder, request: Request) -> dict[str, bytes | None]:
    """The edits that would take back what an earlier run of this same amendment has written."""
    if not is_same(folder.version(folder.newest), request.document):
        return {}
    undo: dict[str, bytes | None] = {folder.file(folder.version_files[folder.newest]): None}
    has_latest = is_same(folder.latest, request.document)
    entry = next((entry for entry in reversed(folder.log.entries) if entry.creates == str(folder.newest)), None)
    if entry is None:
        is_explained = has_latest and folder.newest in folder.explanations
        return {} if is_explained or (folder.newest == 1 and folder.has(LATEST_FILE)) else undo
    if entry is not folder.log.entries[-1] or (has_latest and entry.fields.get(entry.reason_key) != request.reason):
        return {}
    return {**undo, folder.file(LOG_FILE): encode(folder.log.text[: entry.start])}


def _amended_text(before: Folder, request: Request) -> Constitution | None:
    """The text that the request amends. Refuse if it changes nothing, or would overwrite an edit that is not logged."""
    newest, latest = before.version(before.newest), before.latest
    base = newest if latest is None or is_same(latest, request.document) else latest
    if base is not newest and not before.explains(latest):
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


def _log_line(before: Folder, request: Request, base: Constitution | None) -> str:
    entry = {
        "ts": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "version_from": before.newest or None,
        "version_to": before.newest + 1,
        "actor": before.actor,
        "persona": request.persona,
        **_summary(base, request.document),
        "reason_source": request.reason,
        "approval": request.approval,
    }
    # Some readers end a line at U+2028, and JSON does not escape it.
    return json.dumps(entry, ensure_ascii=False).translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _summary(old: Constitution | None, new: Constitution) -> dict[str, str]:
    """An entry's `section` and `diff_summary`. They leave out a new title or table row, unless that is all."""
    if old is None:
        return {"section": "initial", "diff_summary": f"+ {new.title.text}" if new.title else "+"}
    found = [*changes(old.core, new.core), *changes(old.periphery, new.periphery)] or [*changes(old.blocks, new.blocks)]
    headings = dict.fromkeys(change.parent.text for change in found if change.parent and change.parent.level)
    lines = (clip(line, 120) for item in item_changes(found) for line in item.marked())
    return {"section": "; ".join(headings), "diff_summary": "; ".join(lines)}


def _with_line(log: bytes, line: str) -> bytes:
    """The log with one more line, which takes the place of a lone `[]`."""
    source = Source(log)
    kept = "" if EMPTY_LOG.fullmatch(source.text) else source.text
    separator = "\n" if kept and not kept.endswith("\n") else ""
    return source.edited([Edit(len(kept), len(source.text), f"{separator}{line}\n")])


def _undone(history: Sequence[Constitution], base: Constitution, draft: Constitution) -> list[ItemChange]:
    """What `draft` brings back from a text in `history`, and what it drops that `base` has gained since one."""
    current, wanted = dict(_statements(base)), dict(_statements(draft))
    former = {key for version in history for key, _ in _statements(version)} - current.keys()
    restored = [ItemChange(None, text) for key, text in wanted.items() if key in former]
    gained = {
        it.new.key
        for version in history
        for it in by_item(changes(version.blocks, base.blocks))
        if it.new and not it.old
    }
    dropped = [
        ItemChange(old.text, None)
        for old, new, _, _ in by_item(changes(base.blocks, draft.blocks))
        if old and old.key in gained and old.key not in wanted and not (new and _rewords(old, new))
    ]
    return list(dict.fromkeys(dropped + restored))


def _statements(document: Constitution) -> Iterator[tuple[object, str]]:
    """Each thing that the document says, as a key and as text. A block also counts with its place, to show a move."""
    for block in flattened(document.blocks):
        yield block.key, block.text
        yield from (((block.key, child.key), child.text) for child in block.children if block is not document.title)
    yield from ((f"{name}: {value}",) * 2 for name, value in document.fields.items() if name != "")


def _rewords(old: Block, new: Block) -> bool:
    """Two drafts may each add an item at one place. A rewording shares most words of the shorter text."""
    before, after = words_of(old), words_of(new)
    return bool(old.level) or 2 * len(before & after) > min(len(before), len(after))
