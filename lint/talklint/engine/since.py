"""`--since REF`: only the findings that REF didn't have."""

import os
from collections.abc import Sequence
from functools import cache

from talklint.checks.mailbox import Earlier
from talklint.engine.compare import new_findings
from talklint.engine.discovery import Target, find_targets, is_ours
from talklint.engine.git import Snapshot, fork_point
from talklint.engine.linter import Linter
from talklint.errors import UsageError
from talklint.model.errors import Unreadable
from talklint.model.finding import Report
from talklint.model.inbox import Inbox
from talklint.text.source import encode, read_bytes
from talklint.workspace.layout import INBOX_FILE, place_of, repository_top, shown
from talklint.workspace.neighbours import Disk, Workspace


class _Past(Disk):
    """The files as they were, in the repository and in its submodules."""

    def __init__(self, ref: str) -> None:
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

    def folders(self, path: str) -> list[str]:
        snapshot = self.snapshot_of(path)
        return sorted(snapshot.folders.get(path, ())) if snapshot else []

    def read(self, path: str) -> bytes:
        snapshot = self.snapshot_of(os.path.dirname(path))
        if snapshot is None:
            raise Unreadable("cannot-open")
        return snapshot.read(path)


class Baseline:
    def __init__(self, linter: Linter, ref: str) -> None:
        self._linter = linter
        self._past = _Past(ref)
        self._earlier_linter = Linter(linter.settings, Workspace(self._past))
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
            [it for it in paths if os.path.lexists(it) or os.path.abspath(it) not in gone],
            self._linter.configs,
        )
        present = [os.path.abspath(target.path) for target in targets]
        # A line in .gitignore must not take a file that git still tracks out of the gate.
        for path in {it for snapshot in snapshots for it in snapshot.tracked_but_ignored()}.difference(present):
            if path.startswith(inside) and os.path.isfile(path) and is_ours(path, self._linter.configs):
                targets.append(Target(path, False))
                present.append(path)
        for snapshot in snapshots:
            snapshot.load([*gone, *(self._old_paths.get(path, path) for path in present)])
        self._follow_unstaged_moves(present, gone)
        # Nobody reads an inbox that was moved out of its place.
        followed = {
            old for path in present if (old := self._old_paths.get(path)) and (place_of(path) or not place_of(old))
        }
        excluded = {path for path in gone if self._linter.configs.for_file(path).matches("exclude", path)}
        targets += [Target(path, False) for path in gone if path not in followed | excluded]
        return sorted(targets, key=lambda target: shown(target.path))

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
        earlier = Earlier(before.document, before.findings) if before and isinstance(before.document, Inbox) else None
        if data is None and not os.path.lexists(path):
            return self._deleted(target, earlier)
        after = self._linter.lint(target.path, data, only_ours=not target.named, earlier=earlier)
        if after is None:
            return Report(0, [])
        findings = new_findings(before.findings if before else (), after.findings)
        return Report(1, findings, after.suppressed, len(after.findings) - len(findings))

    def _deleted(self, target: Target, earlier: Earlier | None) -> Report:
        """Check a deleted inbox as one that has lost all of its dings."""
        if earlier is None:
            return Report(0, [])
        title = encode(f"# Persona Inbox: {earlier.inbox.persona or INBOX_FILE}\n")
        outcome = self._linter.lint(target.path, title, earlier=earlier)
        findings = outcome.findings if outcome else []
        return Report(1, [it._replace(excerpt="") for it in findings if it.rule == "rewritten-ding"])
