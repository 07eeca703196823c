"""One constitution's folder: its versions, its `_latest.md`, and what its log explains. The checks see a file in it."""

import os
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any

from talklint.engine.format import Context
from talklint.engine.workspace import Workspace
from talklint.formats.constitution.core import CoreGuard
from talklint.formats.constitution.diff import is_same
from talklint.formats.constitution.log import read_log
from talklint.formats.constitution.model import AmendmentLog, Constitution, Entry
from talklint.formats.constitution.places import (
    LATEST_FILE,
    LOG_FILE,
    actor_folder,
    folder_around,
    is_latest,
    is_our_name,
    persona_of,
    version_of,
)
from talklint.formats.constitution.reader import read_constitution
from talklint.model.errors import Unreadable
from talklint.model.span import first_line
from talklint.text.source import Source
from talklint.text.vocabulary import Vocabulary


class Folder:
    """Each file is read once. One that can't be read counts as empty here, and has a finding of its own."""

    def __init__(self, workspace: Workspace, path: str, vocabulary: Vocabulary) -> None:
        self.path = path
        self.actor, self.persona = os.path.basename(actor_folder(path)), persona_of(path)
        self._workspace = workspace
        self._vocabulary = vocabulary
        self._names = {name.lower(): name for name in workspace.files(path)}
        self.version_files = {number: name for name in self._names if (number := version_of(name))}
        self.numbers = sorted(self.version_files)
        self.newest = max(self.numbers, default=0)
        self.version: Callable[[int], Constitution | None] = cache(
            lambda number: self._read(self.version_files.get(number, ""))
        )
        self.baselines = cache(self._find_baselines)

    def has(self, name: str) -> bool:
        return name in self._names

    def file(self, name: str) -> str:
        """The path of a file, spelled as it is on the disk."""
        return os.path.join(self.path, self._names.get(name, name))

    def _text(self, name: str) -> str:
        return Source(self._workspace.read(self.file(name))).text if self.has(name) else ""

    def _read(self, name: str) -> Constitution | None:
        with suppress(Unreadable):
            return read_constitution(self._text(name), self.file(name), self._vocabulary) if self.has(name) else None
        return None

    @cached_property
    def latest(self) -> Constitution | None:
        """`_latest.md`, or the version that it is a link to."""
        document = self._read(LATEST_FILE)
        return self.version(document.link) if document and document.link else document

    @cached_property
    def log(self) -> AmendmentLog:
        with suppress(Unreadable):
            return read_log(self._text(LOG_FILE), self._vocabulary)
        return AmendmentLog("")

    @cached_property
    def reasons(self) -> dict[str, Entry]:
        """By identity, the entries that give a reason. A copy of an earlier one gives none."""
        return {entry.identity: entry for entry in self.log.entries if entry.has_reason}

    @cached_property
    def explanations(self) -> dict[int | None, list[Entry]]:
        """For each version that has an entry, the entries that lead from the version before it.

        A version's entry names it, or else is the next that names none. Those after the newest version's are under
        None: they can explain a change to `_latest.md` alone.
        """
        reasons = list(self.reasons.values())
        named = {entry.creates: index for index, entry in reversed(list(enumerate(reasons)))}
        unnamed = [index for index, entry in enumerate(reasons) if entry.creates is None]
        by_version: dict[int | None, list[Entry]] = {}
        used = 0
        for number in self.numbers:
            at = bisect_left(unnamed, used)
            index = named.get(str(number), unnamed[at] if at < len(unnamed) and number > 1 else None)
            if index is not None:
                by_version[number] = reasons[min(used, index) : index + 1]
                used = max(used, index + 1)
        filed = set(map(str, self.numbers))
        return by_version | {None: [entry for entry in reasons[used:] if entry.creates not in filed]}

    def number_before(self, version: int | None) -> int:
        """The version that this one follows, or 0. `_latest.md`, which is None, follows the newest."""
        below = bisect_left(self.numbers, version or self.newest + 1)
        return self.numbers[below - 1] if below else 0

    def explains(self, latest: Constitution | None) -> bool:
        """Whether a `_latest.md` with this text is the newest version, or an amendment of it that the log has."""
        return is_same(self.version(self.newest), latest) or bool(latest and self.explanations[None])

    def _find_baselines(self, guard: CoreGuard) -> dict[int, Constitution | None]:
        """For each version, the text whose core binds the next: the last one up to it that broke no earlier core."""
        baselines: dict[int, Constitution | None] = {0: None}
        for before, number in pairwise([0, *self.numbers]):
            document = self.version(number)
            baselines[number] = document if guard.keeps(baselines[before], document) else baselines[before]
        return baselines


def _folders(workspace: Workspace) -> Callable[[str, Vocabulary], Folder]:
    return cache(partial(Folder, workspace))


def folder_in(workspace: Workspace, path: str, vocabulary: Vocabulary) -> Folder:
    """The folder around the file `path`. The checks of all its files share it."""
    return workspace.index(_folders)(folder_around(path), vocabulary)


class ConstitutionContext(Context[Constitution | AmendmentLog]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        document, earlier = self.document, self.earlier
        self.folder = folder_in(self.workspace, self.path, self.vocabulary)
        # Under `--since`, the folder that a `_latest.md` was in at that commit
        self.earlier_folder = (
            folder_in(earlier.workspace, earlier.path, self.vocabulary) if earlier and is_latest(earlier.path) else None
        )
        # The document, if it has a text of its own: it is not the log, and not a link.
        own = document if isinstance(document, Constitution) and not document.link else None
        # It is either a folder's file or a single one. A new name doesn't change which.
        is_single = not is_our_name((earlier or self).path)
        self.constitution = None if is_single else own
        self.single = own if is_single else None
        # Under `--since`, what a single file was at that commit
        self.single_before = (
            earlier.document if earlier and self.single and isinstance(earlier.document, Constitution) else None
        )
        self.entries = document.entries if isinstance(document, AmendmentLog) else ()
        self.version = version_of(self.path)
        self.number_before = self.folder.number_before(self.version)
        # Where a finding about the whole file goes
        self.top = (own.title if own else None) or first_line(document.text)
        self.was_moved = earlier is not None and os.path.abspath(earlier.path) != os.path.abspath(self.path)
