"""A workspace that can tell when a file that was looked at has changed.

Comparing `stat` results works in every client, and also for a configuration above the folder that a client watches.
"""

import os

from talklint.engine.workspace import Workspace

_Stamp = tuple[int, ...] | None


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class WatchedDisk(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self._stamps: dict[str, _Stamp] = {}

    def _watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def is_file(self, path: str) -> bool:
        self._watch(path)
        return super().is_file(path)

    def entries(self, folder: str) -> dict[str, bool]:
        self._watch(folder)
        return super().entries(folder)

    def read(self, path: str) -> bytes:
        self._watch(path)
        return super().read(path)
