"""A linter that lasts until a file that it has looked at changes.

Comparing `stat` results works in every client, and also for a configuration above the folder that a client watches.
"""

import os

from talklint.engine.config import FILE_NAMES
from talklint.engine.linter import Linter
from talklint.engine.paths import upward
from talklint.engine.workspace import Workspace
from talklint.formats import FORMATS

_Stamp = tuple[int, ...] | None


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class _WatchedDisk(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[str, _Stamp] = {}

    def watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def is_file(self, path: str) -> bool:
        self.watch(path)
        return super().is_file(path)

    def entries(self, folder: str) -> dict[str, bool]:
        self.watch(folder)
        return super().entries(folder)

    def read(self, path: str) -> bytes:
        self.watch(path)
        return super().read(path)


class Surroundings:
    def __init__(self) -> None:
        self._disk = _WatchedDisk()
        self._folders: set[str] = set()
        self._linter = Linter(FORMATS, workspace=self._disk)

    def changed(self) -> bool:
        return self._disk.changed()

    def linter_for(self, path: str) -> Linter:
        # The engine reads configurations past the workspace's disk.
        for folder in upward(os.path.dirname(path)):
            if folder in self._folders:
                break
            self._folders.add(folder)
            for name in FILE_NAMES:
                self._disk.watch(os.path.join(folder, name))
        return self._linter
