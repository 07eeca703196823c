"""The workspace as it was at an earlier commit, in the repository and in its submodules."""

import os
from collections.abc import Iterable
from functools import cache

from talklint.engine.git import fork_point, output
from talklint.engine.paths import repository_top, shown, upward
from talklint.engine.snapshot import LINK, SUBMODULE, Snapshot
from talklint.engine.workspace import Workspace
from talklint.model.errors import Unreadable, UsageError

_MOST_LINKS = 8


class Past(Workspace):
    """What git ignores, or what lies outside it, has no history, and is taken to have been as it is now."""

    def __init__(self, ref: str) -> None:
        super().__init__()
        self._ref = ref
        self._top_of = cache(repository_top)
        self._old_top_of = cache(self._find_old_top)
        self._ignored: set[str] = set()
        self._too_shallow: set[str] = set()
        self._lost_submodules: set[str] = set()
        self.snapshots: dict[str, Snapshot] = {}
        self.links: dict[str, Snapshot] = {}

    def include(self, folder: str) -> None:
        """Take in the repository around `folder`."""
        top = self._top_of(folder)
        if top is None:
            raise UsageError("git.no-repository", path=shown(folder))
        top = self._owner_of_ref(top)
        if top not in self.snapshots and top not in self._too_shallow:
            self._add(Snapshot(top, fork_point(top, self._ref)))

    def _owner_of_ref(self, top: str) -> str:
        """Seen from the repository around it, a submodule's past is the commit recorded there, not its own `main`."""
        outer = self._top_of(os.path.dirname(top))
        here = self._top_of(os.curdir) or top
        is_below_here = here != top and here in upward(top)
        if outer and is_below_here and output(top, "rev-parse", "--show-superproject-working-tree"):
            return self._owner_of_ref(outer)
        return top

    def _add(self, snapshot: Snapshot) -> None:
        self.snapshots[snapshot.top] = snapshot
        self._old_top_of.cache_clear()
        self.links |= dict.fromkeys(snapshot.with_mode(LINK), snapshot)
        self._ignored.update(snapshot.changes.ignored)
        for top, commit in snapshot.with_mode(SUBMODULE).items():
            self._add_submodule(snapshot, top, commit)

    def _add_submodule(self, outer: Snapshot, top: str, commit: str) -> None:
        if self._top_of(top) == top:
            if output(top, "cat-file", "-e", commit) is None:
                self._too_shallow.add(top)
            else:
                self._add(Snapshot(top, commit))
        elif not outer.has_submodule_now(top):
            if removed := outer.removed_submodule(top, commit):
                self._add(removed)
            else:
                self._lost_submodules.add(top)

    def _snapshot_of(self, path: str) -> Snapshot | None:
        """The repository that held `path` then. Its folder may have become a submodule since."""
        return self.snapshots.get(self._old_top_of(os.path.dirname(path)))

    def _find_old_top(self, folder: str) -> str:
        return next((above for above in upward(folder) if above in self.snapshots), "")

    def _is_committed(self, path: str) -> bool:
        snapshot = self._snapshot_of(path)
        return snapshot is not None and snapshot.is_file(path)

    def had(self, path: str) -> bool:
        """Whether the commit holds this file, which is to be checked. It is a fault if a submodule can't tell."""
        if (top := self._top_of(os.path.dirname(path))) in self._too_shallow:
            raise UsageError("git.shallow-submodule", path=shown(top))
        if lost := next((top for top in self._lost_submodules if top in upward(path)), None):
            raise UsageError("git.removed-submodule", path=shown(lost))
        return self._is_committed(path)

    def load(self, paths: Iterable[str]) -> None:
        wanted = list(paths)
        for snapshot in self.snapshots.values():
            snapshot.load(wanted)

    def resolved(self, path: str) -> str:
        """`path` with the commit's symbolic links followed."""
        for _ in range(_MOST_LINKS if self.links else 0):
            link = next((above for above in upward(path) if above in self.links), None)
            if link is None:
                break
            target = os.fsdecode(self.links[link].read(link))
            path = os.path.normpath(os.path.join(os.path.dirname(link), target, os.path.relpath(path, link)))
        return path

    def _has_no_history(self, path: str) -> bool:
        top = self._top_of(os.path.dirname(path))
        return top is None or top in self._too_shallow or not self._ignored.isdisjoint(upward(path))

    def is_file(self, path: str) -> bool:
        path = self.resolved(path)
        return self._is_committed(path) or (self._has_no_history(path) and super().is_file(path))

    def read(self, path: str) -> bytes:
        path = self.resolved(path)
        if (snapshot := self._snapshot_of(path)) and snapshot.is_file(path):
            return snapshot.read(path)
        if self._has_no_history(path):
            return super().read(path)
        raise Unreadable("cannot-open")

    def entries(self, folder: str) -> dict[str, bool]:
        folder = self.resolved(folder)
        now = super().entries(folder)
        entries = {name: now[name] for name in now if self._has_no_history(os.path.join(folder, name))}
        snapshot = self._snapshot_of(os.path.join(folder, ""))
        names = snapshot.names_in.get(folder, ()) if snapshot else ()
        return entries | {name: not self.is_file(os.path.join(folder, name)) for name in names}
