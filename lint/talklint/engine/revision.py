"""The files as git holds them at a commit or in the index, in the repository and in its submodules."""

import errno
import os
import subprocess
from collections.abc import Callable, Iterator
from functools import cache

from talklint.engine.git import output
from talklint.engine.paths import repository_top, shown, upward
from talklint.engine.snapshot import LINK, SUBMODULE, Snapshot
from talklint.engine.workspace import Workspace
from talklint.model.errors import Unreadable, UsageError
from talklint.text.titles import HEAD_BYTES

_MOST_LINKS = 40


class Revision(Workspace):
    """What git ignores, or what lies outside it, has no history, and is taken as it is on the disk."""

    def __init__(self, commit_in: Callable[[str], str]) -> None:
        """`commit_in` gives the commit or tree for the repository in a folder."""
        super().__init__()
        self._commit_in = commit_in
        self._top_of = cache(repository_top)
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
            self._add(Snapshot(top, self._commit_in(top)))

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
        self.links |= dict.fromkeys(snapshot.with_mode(LINK), snapshot)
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
        around = (top for top in self.snapshots if path.startswith(top.rstrip(os.sep) + os.sep))
        return self.snapshots.get(max(around, key=len, default=""))

    def commit_of(self, path: str) -> str | None:
        return snapshot.commit if (snapshot := self._snapshot_of(path)) else None

    def _is_committed(self, path: str) -> bool:
        snapshot = self._snapshot_of(path)
        return snapshot is not None and snapshot.is_file(path)

    def has_configuration(self, path: str) -> bool:
        """One that git ignores counts for nothing, or a line in .gitignore would soften the gate."""
        path = self.resolved(path)
        return self._is_committed(path) if self._snapshot_of(path) else super().is_file(path)

    def files_in(self, place: str) -> list[str]:
        """The committed files at or below `place`."""
        inside = os.path.join(place, "")
        paths = (path for snapshot in self.snapshots.values() for path in snapshot.files())
        return [path for path in paths if path == place or path.startswith(inside)]

    def changes(self, later: Workspace) -> Iterator[tuple[str, str]]:
        """The old and the new path of all that differs in `later`, which is another revision or the disk."""
        for top, snapshot in self.snapshots.items():
            if not isinstance(later, Revision):
                yield from snapshot.changes()
            elif top in later.snapshots:
                yield from snapshot.changes(later.snapshots[top].commit)
            elif top not in later._too_shallow:
                yield from ((path, path) for path in snapshot.files())

    def had(self, path: str) -> bool:
        """Whether the commit holds this file, which is to be checked. It is a fault if a submodule can't tell."""
        if (top := self._top_of(os.path.dirname(path))) in self._too_shallow:
            raise UsageError("git.shallow-submodule", path=shown(top))
        if lost := next((top for top in self._lost_submodules if top in upward(path)), None):
            raise UsageError("git.removed-submodule", path=shown(lost))
        return self._is_committed(path) or self._is_committed(self.resolved(path))

    def load(self, paths: list[str]) -> None:
        for snapshot in self.snapshots.values():
            snapshot.load(paths)

    def links_on_the_way(self, path: str) -> Iterator[tuple[str, str]]:
        """Each of the commit's symbolic links that `path` leads through, and the path once that link is followed."""
        for _ in range(_MOST_LINKS if self.links else 0):
            link = next((above for above in upward(path) if above in self.links), None)
            if link is None:
                break
            target = os.fsdecode(self.links[link].read(link))
            path = os.path.normpath(os.path.join(os.path.dirname(link), target, os.path.relpath(path, link)))
            yield link, path

    def resolved(self, path: str) -> str:
        return [path, *(followed for _, followed in self.links_on_the_way(path))][-1]

    def _has_no_history(self, path: str) -> bool:
        top = self._top_of(os.path.dirname(path))
        is_ignored = (not it.ignored.isdisjoint(upward(path)) for it in self.snapshots.values())
        return top is None or top in self._too_shallow or any(is_ignored)

    def is_file(self, path: str) -> bool:
        path = self.resolved(path)
        return self._is_committed(path) or (self._has_no_history(path) and super().is_file(path))

    def read(self, path: str) -> bytes:
        path = self.resolved(path)
        if (snapshot := self._snapshot_of(path)) and snapshot.is_file(path):
            return snapshot.read(path)
        if snapshot is None or self._has_no_history(path):
            return super().read(path)
        raise Unreadable("cannot-open", os.strerror(errno.ENOENT))

    def head(self, path: str) -> bytes:
        return self.read(path)[:HEAD_BYTES]

    def entries(self, folder: str) -> dict[str, bool]:
        folder = self.resolved(folder)
        now = super().entries(folder)
        entries = {name: now[name] for name in now if self._has_no_history(os.path.join(folder, name))}
        snapshot = self._snapshot_of(os.path.join(folder, ""))
        names = snapshot.names_in.get(folder, ()) if snapshot else ()
        return entries | {name: not self.is_file(os.path.join(folder, name)) for name in names}


def staged_tree(top: str) -> str:
    """Unlike other calls of git, this one heeds the hook's variables: `git commit -a` stages in an index of its own."""
    done = subprocess.run(["git", "write-tree"], capture_output=True, cwd=top, check=False)
    if done.returncode:
        raise UsageError("git.failed", path=top, problem=done.stderr.decode(errors="replace").strip())
    return done.stdout.decode().strip()
