"""Doing a file's work again only when something that it depends on has changed."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Any

import rtoml

from talklint.catalogue import data_path
from talklint.engine.cache import key_of, recall, remember
from talklint.engine.discovery import Target
from talklint.engine.format import Format
from talklint.engine.linter import Linter
from talklint.engine.workspace import Workspace
from talklint.model.errors import Unreadable

# What was asked of the workspace, the path, and a digest of the answer
Look = tuple[str, str, str]
# A file's result as JSON data, and the looks that it took
Noted = tuple[Any, list[Look]]


class WatchedWorkspace(Workspace):
    """The disk, with a note of each look at it."""

    def __init__(self) -> None:
        super().__init__()
        self.looks: list[Look] = []
        self._indexes_by_format: dict[Format | None, dict[Any, Any]] = defaultdict(dict)

    def noted(self, work: Callable[[Target], object], target: Target) -> Noted:
        # An index is built once, so the files that share one must also share their looks: those of one format do.
        self.looks, self._indexes = [], self._indexes_by_format[target.format]
        return work(target), self.looks

    def _look(self, question: str, path: str) -> Any:
        answer = None
        try:
            return (answer := getattr(super(), question)(path))
        finally:
            digest = sha256(answer).hexdigest() if isinstance(answer, bytes) else key_of(answer, sys.exception())
            self.looks.append((question, path, digest))

    def is_file(self, path: str) -> bool:
        return bool(self._look("is_file", path))

    def read(self, path: str) -> bytes:
        return bytes(self._look("read", path))

    def entries(self, folder: str) -> dict[str, bool]:
        return dict(self._look("entries", folder))

    def still_shows(self, look: Sequence[str]) -> bool:
        with suppress(Unreadable):
            self._look(look[0], look[1])
        return self.looks.pop() == tuple(look)


def memoized(
    linter: Linter, purpose: str, targets: Sequence[Target], work: Callable[[list[Target]], Iterable[Noted]]
) -> list[Any]:
    """Each target's result. `work` is given the targets whose results are not remembered, or no longer hold.

    A result is kept with the look at its own file, and with all the other looks that its format took in that run.
    """
    keys = list(_keys(linter, purpose, targets))
    entries = recall(keys) if linter.settings.cache else {}
    disk = WatchedWorkspace()
    others = recall({shared for _, _, shared in entries.values()}) if entries else {}
    holding = {key for key, looks in others.items() if all(map(disk.still_shows, looks))}
    results = {key: it for key, (it, own, shared) in entries.items() if shared in holding and disk.still_shows(own)}
    missing = {key: target for key, target in zip(keys, targets, strict=True) if key not in results}
    own_looks: dict[str, Look] = {}
    shared_looks: dict[Format | None, set[Look]] = defaultdict(set)
    for (result, looks), (key, target) in zip(work(list(missing.values())), missing.items(), strict=True):
        own = [look[:2] for look in looks].index(("read", os.path.abspath(target.path)))
        results[key], own_looks[key] = result, looks.pop(own)
        shared_looks[target.format].update(looks)
    if missing and linter.settings.cache:
        shared = {format: key_of(sorted(looks)) for format, looks in shared_looks.items()}
        remember(
            {key: (results[key], own_looks[key], shared[target.format]) for key, target in missing.items()}
            | {shared[format]: list(looks) for format, looks in shared_looks.items()}
        )
    return [results[key] for key in keys]


def _keys(linter: Linter, purpose: str, targets: Sequence[Target]) -> Iterator[str]:
    """All that a result depends on, besides what the workspace shows."""
    common = key_of(purpose, _installation(), os.getcwd(), linter.settings)
    by_folder: dict[tuple[str, Format | None], str] = {}
    for path, named, format, _ in targets:
        if (place := (os.path.dirname(path), format)) not in by_folder:
            config = linter.configs.for_file(path)
            circumstances = [(it.name, it.circumstances(path)) for it in ([format] if format else linter.formats)]
            by_folder[place] = key_of(common, config.path, config.data, circumstances)
        yield key_of(by_folder[place], path, named)


@cache
def _installation() -> str:
    """talklint's version, taken from its files, since two commits may have one number. A new library counts too."""
    tops = {os.path.dirname(data_path("engine")), data_path("rules"), data_path("schemas")}
    walks = (it for top in sorted(tops) for it in os.walk(top) if "__pycache__" not in it[0])
    paths = [os.path.dirname(rtoml.__path__[0]), *(f"{folder}/{name}" for folder, _, names in walks for name in names)]
    return key_of(sys.version, [(status.st_mtime_ns, status.st_size) for status in map(os.stat, paths)])
