"""One constitution's folder: its versions, its `_latest.md`, and what its log explains."""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from talklint.engine.workspace import Workspace
from talklint.formats.constitution.core import CoreGuard
from talklint.formats.constitution.diff import is_same
from talklint.formats.constitution.log import read_log
from talklint.formats.constitution.model import AmendmentLog, Constitution, Entry
from talklint.formats.constitution.places import LATEST_FILE, LOG_FILE, owner_of, version_of
from talklint.formats.constitution.reader import read_constitution
from talklint.model.errors import Unreadable
from talklint.text.source import Source
from talklint.text.vocabulary import Vocabulary

_Document = TypeVar("_Document")


class Explanations(NamedTuple):
    by_version: dict[int, int]
    """For each version that has an entry, how many entries lead from the version before it."""
    in_place: int
    """How many entries follow the newest version's, and so can explain a change to `_latest.md` alone."""


class Folder:
    """Each file is read once. One that can't be read counts as empty here, and has a finding of its own."""

    def __init__(self, workspace: Workspace, path: str, vocabulary: Vocabulary) -> None:
        self.path = path
        self.owner = owner_of(path)
        self._workspace = workspace
        self._vocabulary = vocabulary
        self._names = {name.lower(): name for name in workspace.files(path)}
        self.version_files = {number: name for name in self._names if (number := version_of(name))}
        self.numbers = sorted(self.version_files)
        self.newest = max(self.numbers, default=0)
        self.version = cache(self._read_version)
        self._sound_versions = cache(self._find_sound_versions)

    def has(self, name: str) -> bool:
        return name in self._names

    def file(self, name: str) -> str:
        """The path of a file, spelled as it is on the disk."""
        return os.path.join(self.path, self._names.get(name, name))

    def _read(self, name: str, read: Callable[[str], _Document]) -> _Document | None:
        try:
            return read(Source(self._workspace.read(self.file(name))).text) if self.has(name) else None
        except Unreadable:
            return None

    def _read_constitution(self, name: str) -> Constitution | None:
        return self._read(name, lambda text: read_constitution(text, self.file(name), self._vocabulary))

    def _read_version(self, number: int) -> Constitution | None:
        return self._read_constitution(self.version_files[number]) if number in self.version_files else None

    def followed(self, document: Constitution) -> Constitution | None:
        """The version that `document` is a link to, or else `document`."""
        return self.version(document.link) if document.link else document

    @cached_property
    def latest(self) -> Constitution | None:
        document = self._read_constitution(LATEST_FILE)
        return self.followed(document) if document else None

    @cached_property
    def log(self) -> AmendmentLog:
        return self._read(LOG_FILE, lambda text: read_log(text, self._vocabulary)) or AmendmentLog("")

    @cached_property
    def reasons(self) -> list[Entry]:
        """The entries that give a reason. A copy of an earlier one gives none."""
        return list({entry.identity: entry for entry in self.log.entries if entry.has_reason}.values())

    @cached_property
    def explanations(self) -> Explanations:
        """Give each version the entry that names it, or else the next entry that names no version."""
        named = {entry.creates: index for index, entry in reversed(list(enumerate(self.reasons)))}
        unnamed = deque(index for index, entry in enumerate(self.reasons) if entry.creates is None)
        by_version = {}
        used = 0
        for number in self.numbers:
            while unnamed and unnamed[0] < used:
                unnamed.popleft()
            index = named.get(str(number), unnamed[0] if unnamed and number > 1 else None)
            if index is not None:
                by_version[number] = max(1, index + 1 - used)
                used = max(used, index + 1)
        filed = set(map(str, self.numbers))
        return Explanations(by_version, sum(entry.creates not in filed for entry in self.reasons[used:]))

    def explains(self, latest: Constitution | None) -> bool:
        """Whether a `_latest.md` with this text is the newest version, or an amendment of it that the log has."""
        return is_same(self.version(self.newest), latest) or bool(latest and self.explanations.in_place)

    def number_before(self, number: int) -> int:
        """The highest version below `number`, or 0."""
        index = bisect_left(self.numbers, number)
        return self.numbers[index - 1] if index else 0

    def baseline(self, number: int, guard: CoreGuard) -> Constitution | None:
        """The version whose core binds version `number`: the last one before it that broke no earlier core."""
        sound = self._sound_versions(guard)
        index = bisect_left(sound, number)
        return self.version(sound[index - 1]) if index else None

    def _find_sound_versions(self, guard: CoreGuard) -> list[int]:
        sound = []
        baseline = None
        for number in self.numbers:
            document = self.version(number)
            if document and not (baseline and any(guard.breaches(baseline, document))):
                sound.append(number)
                baseline = document
        return sound


def _folders(workspace: Workspace) -> Callable[[str, Vocabulary], Folder]:
    return cache(lambda path, vocabulary: Folder(workspace, path, vocabulary))


def folder_of(file: str, workspace: Workspace, vocabulary: Vocabulary) -> Folder:
    """The folder around `file`, shared by the checks of all its files."""
    return workspace.index(_folders)(os.path.dirname(os.path.abspath(file)), vocabulary)
