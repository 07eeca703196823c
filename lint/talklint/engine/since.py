"""`--since REF`: only the findings that REF didn't have."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from talklint.engine.changes import ChangeSet, Selection, without_line_ends
from talklint.engine.compare import new_findings
from talklint.engine.discovery import Target
from talklint.engine.format import Earlier
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.past import Past
from talklint.engine.recognition import claimed_as
from talklint.model.errors import Unreadable
from talklint.model.finding import Finding, Report, in_order
from talklint.text.source import Source, read_bytes, with_lf

# <<<<<<< ours, perhaps ||||||| base, ======= theirs, >>>>>>>
_CONFLICT = re.compile(r"(?ms)^<{7}[^\n]*\n(?>((?:(?!^<{7}).)*?)^={7}\n)((?:(?!^<{7}).)*?)^>{7}[^\n]*\n?")
_BASE_OF_CONFLICT = re.compile(r"(?ms)^\|{7}.*")
_LONE_MARKER = re.compile(r"(?m)^(?:<{7}|>{7}).*")


class Baseline:
    """Checks files against what they were at `ref`. Both are checked under today's configuration."""

    def __init__(self, linter: Linter, ref: str) -> None:
        self._linter = linter
        self._past = Past(ref)
        self._past_linter = Linter(linter.formats, linter.settings, self._past)
        self._old_paths: dict[str, str] = {}

    def select(self, paths: Sequence[str]) -> Selection:
        changes = ChangeSet(self._linter, self._past, paths)
        selection = changes.select()
        self._old_paths = changes.old_paths
        return selection

    def check(self, target: Target, data: bytes | None) -> Report:
        path = os.path.abspath(target.path)
        if not self._past.snapshots:
            self._past.include(os.path.dirname(path))
        old_path = self._old_paths.get(path, path)
        old = self._past.read(old_path) if self._past.had(old_path) and self._past.is_file(old_path) else None
        if target.gone and not self._is_unclaimed(path):
            versions = self._versions(old_path, old, target)
            losses = [finding for version in versions for finding in self._losses(target.path, old_path, version)]
            return Report(int(bool(versions)), _without_repeats(losses))
        parsed = self._linter.parse(target.path, data, only_ours=not target.named)
        # A file that only its title made ours must not leave the gate by a change to that title.
        if parsed is None and (versions := self._versions(old_path, old, target)):
            parsed = self._linter.parse(target.path, data, versions[0].format)
        if isinstance(parsed, Parsed):
            return self._compare(target, parsed, old_path, old)
        if parsed is None:
            return Report(0, [])
        # Nobody can tell what a change did to a file that can't be read.
        is_old = _is_unchanged(path, data, old)
        return Report(1, [] if is_old else parsed.findings, preexisting=len(parsed.findings) * is_old)

    def _is_unclaimed(self, path: str) -> bool:
        return os.path.isfile(path) and not claimed_as(self._linter.formats, path, self._linter.configs)

    def _compare(self, target: Target, parsed: Parsed, old_path: str, old: bytes | None) -> Report:
        handler = parsed.format.handler()
        versions = [
            version
            for version in self._versions(old_path, old, target)
            if version.format == parsed.format and handler.is_same(version.document, parsed.document)
        ]
        earliers = [self._earlier(old_path, version) for version in versions]
        outcomes = [self._linter.judge(target.path, parsed, earlier) for earlier in earliers]
        outcomes = outcomes or [self._linter.judge(target.path, parsed)]
        findings = _without_repeats([finding for outcome in outcomes for finding in outcome.findings])
        if old and not _is_text(old):
            # The words of a damaged file can't be compared, so only what is missing altogether counts.
            lost = {it.message for version in versions for it in self._losses(target.path, old_path, version)}
            findings = [it for it in findings if it.message in lost or not self._compares_versions(it, target.path)]
        new = findings
        for earlier in earliers:
            new = new_findings(earlier.findings, new)
        return Report(1, new, outcomes[0].suppressed, len(findings) - len(new))

    def _versions(self, path: str, data: bytes | None, target: Target) -> list[Parsed]:
        """What the file was: nothing, one document, or one for each side of a conflict that was committed."""
        if data is None:
            return []
        parsed = self._past_linter.parse(path, data, only_ours=not target.named)
        if not isinstance(parsed, Outcome):
            return [parsed] if parsed else []
        sides = (self._past_linter.parse(path, side.encode(), only_ours=True) for side in _salvaged(data))
        return [side for side in sides if isinstance(side, Parsed)]

    def _earlier(self, path: str, version: Parsed) -> Earlier[Any]:
        return Earlier(version.document, self._past_linter.judge(path, version).findings, path, self._past)

    def _losses(self, path: str, old_path: str, version: Parsed) -> list[Finding]:
        """What deleting the file would lose, by the rules that compare it with what it was."""
        vocabulary = self._linter.configs.for_file(path).vocabulary
        emptied = Parsed(version.format, Source(b""), version.format.handler().read("", path, vocabulary))
        findings = self._linter.judge(path, emptied, self._earlier(old_path, version)).findings
        return [finding for finding in findings if self._compares_versions(finding, path)]

    def _compares_versions(self, finding: Finding, path: str) -> bool:
        return bool(self._linter.configs.for_file(path).rules[finding.rule].data.get("needs-since"))


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    return in_order(dict.fromkeys(findings))


def _is_unchanged(path: str, data: bytes | None, old: bytes | None) -> bool:
    with suppress(Unreadable):
        new = read_bytes(path) if data is None else data
        return old is not None and without_line_ends(new) == without_line_ends(old)
    return False


def _is_text(data: bytes) -> bool:
    with suppress(Unreadable):
        return bool(Source(data))
    return False


def _salvaged(data: bytes) -> list[str]:
    """The texts in a file that is damaged, or that holds the two sides of a conflict."""
    text = with_lf(data.replace(b"\0", b"").decode(errors="ignore"))
    ours = _CONFLICT.sub(lambda conflict: _BASE_OF_CONFLICT.sub("", conflict[1]), text)
    theirs = _CONFLICT.sub(lambda conflict: conflict[2], text)
    return [_LONE_MARKER.sub("", side) for side in dict.fromkeys((ours, theirs))]
