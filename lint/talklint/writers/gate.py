"""What a write must get past: it reads back as it was meant, and it adds no fault."""

from collections.abc import Iterator
from typing import Any

from talklint.engine.compare import new_findings
from talklint.engine.linter import Document, Linter, Outcome, conflict_marker, read_document
from talklint.errors import Refused
from talklint.formats.schema import dotted
from talklint.model.errors import Unreadable
from talklint.model.finding import ERROR, WARNING, Finding
from talklint.text.escape import tidy
from talklint.text.source import Source
from talklint.workspace.layout import shown


def opened(linter: Linter, path: str, kind: str, data: bytes) -> tuple[Source, Document]:
    """The file to be edited, if it can be read safely."""
    try:
        source = Source(data)
        if not conflict_marker(source.text):
            return source, read_document(kind, source.text, linter.configs.for_file(path))
    except Unreadable:
        pass
    raise Refused("check.unreadable", path=shown(path), findings=linted(linter, path, kind, data).findings)


def linted(linter: Linter, path: str, kind: str, data: bytes) -> Outcome:
    outcome = linter.lint(path, data, kind=kind)
    assert outcome is not None
    return outcome


def differences(meant: Any, read: Any, path: tuple[Any, ...] = ()) -> Iterator[str]:
    """The fields of `meant` that don't come back as they are."""
    if meant == read:
        return
    if isinstance(meant, dict) and isinstance(read, dict):
        for key, value in meant.items():
            yield from differences(value, read.get(key), (*path, key))
    elif isinstance(meant, list) and isinstance(read, list):
        for index, pair in enumerate(zip(meant, read, strict=False)):
            yield from differences(*pair, (*path, index))
        if len(meant) != len(read):
            yield dotted(path)
    else:
        yield dotted(path)


def admit(linter: Linter, path: str, kind: str, old: bytes | None, after: Outcome, force: bool) -> list[Finding]:
    """Refuse a write that adds an error, or a warning unless forced. Return what else it adds."""
    added = [finding for finding in after.findings if finding.rule != "unfinished-record"]
    if added and old:
        added = new_findings(linted(linter, path, kind, old).findings, added)
    if errors := [finding for finding in added if finding.severity == ERROR]:
        raise Refused("save.adds-error", findings=errors)
    if not force and (warnings := [finding for finding in added if finding.severity == WARNING]):
        raise Refused("save.adds-warning", findings=warnings)
    return added


def storable(text: str) -> str:
    """`text` as it will be read back. Half of an emoji, or an argument in another encoding, is no text."""
    if "\0" in text or text.encode(errors="ignore").decode() != text:
        raise Refused("save.not-text")
    return tidy(text)
