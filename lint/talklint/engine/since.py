"""`--since REF`: only the findings that REF didn't have."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from talklint.engine.compare import new_findings
from talklint.engine.discovery import Target, find_targets
from talklint.engine.format import Earlier
from talklint.engine.git import Snapshot, fork_point
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.paths import repository_top, shown
from talklint.engine.recognition import claimed_as
from talklint.engine.workspace import Workspace
from talklint.model.errors import Unreadable, UsageError
from talklint.model.finding import Report
from talklint.text.source import Source, read_bytes


class _Past(Workspace):
    """The files as they were, in the repository and in its submodules."""

    def __init__(self, ref: str) -> None:
        super().__init__()
        self._ref = ref
        self.snapshots: dict[str, Snapshot] = {}
        self._top_of = cache(repository_top)

    def start_at(self, folder: str) -> None:
        top = self._top_of(folder)
        if top is None:
            raise UsageError("git.no-repository", path=shown(folder))
        if top not in self.snapshots:
            self._add(Snapshot(top, fork_point(top, self._ref)))

    def _add(self, snapshot: Snapshot) -> None:
        self.snapshots[snapshot.top] = snapshot
        for top, commit in snapshot.submodules.items():
            if self._top_of(top) == top:
                self._add(Snapshot(top, commit))

    def snapshot_of(self, folder: str) -> Snapshot | None:
        return self.snapshots.get(self._top_of(folder) or "")

    def is_file(self, path: str) -> bool:
        snapshot = self.snapshot_of(os.path.dirname(path))
        return snapshot is not None and path in snapshot.blobs

    def entries(self, folder: str) -> dict[str, bool]:
        snapshot = self.snapshot_of(folder)
        return snapshot.entries.get(folder, {}) if snapshot else {}

    def read(self, path: str) -> bytes:
        snapshot = self.snapshot_of(os.path.dirname(path))
        if snapshot is None:
            raise Unreadable("cannot-open")
        return snapshot.read(path)


class Baseline:
    def __init__(self, linter: Linter, ref: str) -> None:
        self._linter = linter
        self._past = _Past(ref)
        self._earlier_linter = Linter(linter.formats, linter.settings, self._past)
        self._old_paths: dict[str, str] = {}

    def targets(self, paths: Sequence[str]) -> list[Target]:
        """The files under `paths`, and the inboxes that were there and are gone."""
        places = [os.path.abspath(path) for path in paths]
        for place in sorted(places, key=len):
            self._past.start_at(place if os.path.isdir(place) else os.path.dirname(place))
        snapshots = list(self._past.snapshots.values())
        self._old_paths = {new: old for snapshot in snapshots for new, old in snapshot.renamed.items()}
        inside = tuple(os.path.join(place, "") for place in places)
        gone = [
            path
            for it in snapshots
            for path in (*it.deleted, *it.renamed.values())
            if path in places or path.startswith(inside)
        ]
        targets = find_targets(
            self._linter.formats,
            [it for it in paths if os.path.lexists(it) or os.path.abspath(it) not in gone],
            self._linter.configs,
        )
        present = [os.path.abspath(target.path) for target in targets]
        # A line in .gitignore must not take a file that git still tracks out of the gate.
        for path in {it for snapshot in snapshots for it in snapshot.tracked_but_ignored()}.difference(present):
            if (
                path.startswith(inside)
                and os.path.isfile(path)
                and claimed_as(self._linter.formats, path, self._linter.configs)
            ):
                targets.append(Target(path, False))
                present.append(path)
        for snapshot in snapshots:
            snapshot.load([*gone, *(self._old_paths.get(path, path) for path in present)])
        self._follow_unstaged_moves(present, gone)
        # Nobody reads an inbox that was moved out of its place.
        followed = {old for path in present if (old := self._old_paths.get(path)) and self._stays_in_place(old, path)}
        excluded = {path for path in gone if self._linter.configs.for_file(path).matches("exclude", path)}
        targets += [Target(path, False) for path in gone if path not in followed | excluded]
        return sorted(targets, key=lambda target: shown(target.path))

    def _stays_in_place(self, old: str, new: str) -> bool:
        return all(format.claims_path(new) for format in self._linter.formats if format.claims_path(old))

    def _follow_unstaged_moves(self, present: list[str], gone: list[str]) -> None:
        """git sees no rename until the new name is added."""
        by_content = {self._past.read(path).replace(b"\r", b""): path for path in gone if self._past.is_file(path)}
        for path in present if by_content else ():
            if path not in self._old_paths and not self._past.is_file(path) and os.path.isfile(path):
                try:
                    if old := by_content.get(read_bytes(path).replace(b"\r", b"")):
                        self._old_paths[path] = old
                except Unreadable:
                    continue

    def check(self, target: Target, data: bytes | None) -> Report:
        path = os.path.abspath(target.path)
        if not self._past.snapshots:
            self._past.start_at(os.path.dirname(path))
        old_path = self._old_paths.get(path, path)
        before = None
        if self._past.is_file(old_path):
            before = self._earlier_linter.lint(old_path, self._past.read(old_path), only_ours=not target.named)
        earlier = Earlier(before.document, before.findings, old_path) if before and before.document else None
        if data is None and not os.path.lexists(path):
            return self._deleted(target, before, earlier)
        after = self._linter.lint(target.path, data, only_ours=not target.named, earlier=earlier)
        if after is None:
            return Report(0, [])
        findings = new_findings(before.findings if before else (), after.findings)
        return Report(1, findings, after.suppressed, len(after.findings) - len(findings))

    def _deleted(self, target: Target, before: Outcome | None, earlier: Earlier[Any] | None) -> Report:
        """Check a deleted file as an empty one, by the rules that compare it with what it was."""
        if not (before and before.parsed):
            return Report(0, [])
        format, config = before.parsed.format, self._linter.configs.for_file(target.path)
        emptied = Parsed(format, Source(b""), format.handler().read("", target.path, config.vocabulary))
        findings = self._linter.judge(target.path, emptied, earlier).findings
        return Report(1, [it for it in findings if config.rules[it.rule].data.get("needs-since")])
