"""What a write must get past: it reads back as it was meant, and it adds no fault."""

from collections.abc import Iterator
from typing import Any

from talklint.engine.compare import new_findings
from talklint.engine.format import Format
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.schema import dotted
from talklint.model.errors import Refused
from talklint.model.finding import ERROR, WARNING, Finding
from talklint.text.escape import tidy


def linted(linter: Linter, path: str, format: Format, data: bytes) -> Outcome:
    outcome = linter.lint(path, data, format=format)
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


def admitted(linter: Linter, path: str, before: Parsed | None, findings: list[Finding], force: bool) -> list[Finding]:
    """The findings that a write adds to the file `before`. Refuse an error, and a warning unless forced."""
    rules = linter.configs.for_file(path).rules
    added = [finding for finding in findings if not rules[finding.rule].data.get("expected-while-writing")]
    if added and before:
        added = new_findings(linter.judge(path, before).findings, added)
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
