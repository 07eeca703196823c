"""Which files `--since` has to check: those that changed, and those that a change can affect."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from talklint.engine.discovery import Target, find_targets
from talklint.engine.format import Format
from talklint.engine.linter import Linter
from talklint.engine.past import Past
from talklint.engine.paths import shown, upward
from talklint.engine.recognition import claimed_as, may_be_ours
from talklint.model.errors import Unreadable
from talklint.text.source import read_bytes


class Selection(NamedTuple):
    targets: list[Target]
    """The files to check. Some may be gone."""
    unchanged: int
    """How many others there are."""


def without_line_ends(data: bytes) -> bytes:
    """`data` without the CRs that git adds on Windows."""
    return data.replace(b"\r", b"")


def _without_folder_links(path: str) -> str:
    """git knows a file only by its real place."""
    folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
    is_linked = any(map(os.path.islink, upward(folder)))
    return os.path.join(os.path.realpath(folder), name) if is_linked else path


class ChangeSet:
    """What differs from `past` under `paths`."""

    def __init__(self, linter: Linter, past: Past, paths: Sequence[str]) -> None:
        self._linter = linter
        self._past = past
        self._paths = [_without_folder_links(path) for path in paths]
        self._places = {os.path.abspath(path) for path in self._paths}
        for place in sorted(self._places, key=len):
            past.include(place if os.path.isdir(place) else os.path.dirname(place))
        changes = [snapshot.changes for snapshot in past.snapshots.values()]
        self._changed = {path for each in changes for path in each.changed}
        self.old_paths = {new: old for each in changes for new, old in each.renamed.items()}
        self._affected_folders: dict[tuple[str, str], bool] = {}

    def select(self) -> Selection:
        present = {os.path.abspath(target.path): target for target in self._present()}
        missing = [path for path in self._changed.difference(present) if self._may_have_been_ours(path)]
        targets = {path: target for path, target in present.items() if self._needs_check(path, target)}
        self._past.load([*missing, *(self.old_paths.get(path, path) for path in targets)])
        self._follow_unstaged_moves(targets, missing)
        followed = {old for new, old in self.old_paths.items() if new in present and self._stays_in_place(old, new)}
        gone = [Target(path, named=False, gone=True) for path in missing if path not in followed]
        return Selection(sorted([*targets.values(), *gone], key=lambda it: shown(it.path)), len(present) - len(targets))

    def _is_inside(self, path: str) -> bool:
        return not self._places.isdisjoint(upward(path))

    def _present(self) -> list[Target]:
        formats, configs = self._linter.formats, self._linter.configs
        # A path that the user named may be one that was deleted.
        paths = [it for it in self._paths if os.path.lexists(it) or os.path.abspath(it) not in self._touched]
        # A line in .gitignore must not take a file that git still tracks out of the gate.
        ignored = (path for snapshot in self._past.snapshots.values() for path in snapshot.tracked_but_ignored())
        tracked = [
            Target(path, named=False, format=format)
            for path in ignored
            if self._is_inside(path) and os.path.isfile(path) and (format := claimed_as(formats, path, configs))
        ]
        return [*tracked, *find_targets(formats, paths, configs)]

    def _may_have_been_ours(self, path: str) -> bool:
        return (
            may_be_ours(self._linter.formats, path)
            and self._is_inside(path)
            and self._past.had(path)
            and not self._linter.configs.for_file(path).matches("exclude", path)
        )

    @cached_property
    def _touched(self) -> set[str]:
        """What has changed, the links to it, and every folder around either."""
        touched = {folder for path in self._changed for folder in upward(path)}
        links = [link for link in self._past.links if self._past.resolved(link) in touched]
        return touched.union(*map(upward, links))

    def _needs_check(self, path: str, target: Target) -> bool:
        if path in self._touched or not self._past.had(path):
            return True
        formats = [target.format] if target.format else self._linter.formats
        return any(self._is_affected(path, format) for format in formats)

    def _is_affected(self, path: str, format: Format) -> bool:
        key = format.name, os.path.dirname(path)
        if key not in self._affected_folders:
            self._affected_folders[key] = any(map(self._has_changed, format.surroundings(path)))
        return self._affected_folders[key]

    def _has_changed(self, folder: str) -> bool:
        """git names a new folder alone, and not what is in it."""
        return self._past.resolved(folder) in self._touched or not self._changed.isdisjoint(upward(folder))

    def _follow_unstaged_moves(self, paths: Iterable[str], missing: list[str]) -> None:
        """git sees no rename until the new name is added."""
        moved = [path for path in missing if not os.path.lexists(path) and self._past.is_file(path)]
        by_content = defaultdict(list)
        for path in moved:
            by_content[without_line_ends(self._past.read(path))].append(path)
        for path in paths if by_content else ():
            with suppress(Unreadable):
                if not self._past.had(path) and (alike := by_content.get(without_line_ends(read_bytes(path)))):
                    # A version and its `_latest.md` have the same content.
                    same_name = (old for old in alike if os.path.basename(old) == os.path.basename(path))
                    self.old_paths.setdefault(path, next(same_name, alike[0]))

    def _stays_in_place(self, old: str, new: str) -> bool:
        """Nobody reads an inbox that was moved out of its place or its tree, so that is the same as deleting it."""
        formats = (format for format in self._linter.formats if format.claims_path(old))
        return all(format.claims_path(new) and not _leaves_surroundings(format, old, new) for format in formats)


def _leaves_surroundings(format: Format, old: str, new: str) -> bool:
    """If the folders around a file were renamed with it, none is left behind."""
    return any(map(os.path.isdir, {*format.surroundings(old)} - {*format.surroundings(new)}))
