"""Which files `--since` has to check: those that changed, and those that a change can affect."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from talklint.engine.base_config import BaseConfigs
from talklint.engine.config import FILE_NAMES
from talklint.engine.discovery import Target, find_targets
from talklint.engine.format import Format
from talklint.engine.linter import Linter
from talklint.engine.paths import shown, upward
from talklint.engine.recognition import claimed_as, format_by_place, may_be_ours
from talklint.engine.revision import Revision
from talklint.model.errors import Unreadable


def without_line_ends(data: bytes) -> bytes:
    """`data` without the CRs that git adds on Windows."""
    return data.replace(b"\r", b"")


def _without_folder_links(path: str) -> str:
    """git knows a file only by its real place."""
    folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
    is_linked = any(map(os.path.islink, upward(folder)))
    return os.path.join(os.path.realpath(folder), name) if is_linked else path


class ChangeSet:
    """How the linter's workspace differs from the base, under `paths`."""

    def __init__(self, linter: Linter, configs: BaseConfigs, paths: Sequence[str]) -> None:
        self._linter = linter
        self._now = linter.workspace
        self._past = past = configs.base
        self._paths = [_without_folder_links(path) for path in paths]
        for place in sorted(map(os.path.abspath, self._paths), key=len):
            for workspace in (past, self._now):
                workspace.include(place if os.path.isdir(place) else os.path.dirname(place))
        self._places = {os.path.abspath(path) for path in (*paths, *self._paths)}
        changes = list(past.changes(self._now))
        self._changed = {path for old_and_new in changes for path in old_and_new}
        self._touched = {folder for path in self._changed for folder in upward(path)}
        self._changed.update(behind_links := list(self._behind_changed_links()))
        self._touched.update(*map(upward, behind_links))
        self._old_paths = configs.old_paths
        self._old_paths |= {new: old for old, new in changes if old != new}
        self.present = {os.path.abspath(target.path): target for target in self._present()}
        self._affected_folders: dict[tuple[str, str], bool] = {}

    def select(self) -> tuple[list[Target], int]:
        """The files to check, of which some may be gone, and how many others there are."""
        missing = [path for path in self._changed.difference(self.present) if self._may_have_been_ours(path)]
        targets = {path: target for path, target in self.present.items() if self._needs_check(path, target)}
        self._past.load([*missing, *(self._old_paths.get(path, path) for path in targets)])
        self._follow_unstaged_moves(
            [*targets, *filter(os.path.isfile, self._changed.difference(self.present))], missing
        )
        new_paths = {old: new for new, old in self._old_paths.items()}
        left = {path for path in missing if path not in new_paths or not self._stays_in_place(path, new_paths[path])}
        places = left.union(new_paths[path] for path in missing if path in new_paths)
        gone = [Target(path, named=False, gone=True) for path in places.difference(self.present)]
        return sorted([*targets.values(), *gone], key=lambda it: shown(it.path)), len(self.present) - len(targets)

    def configurations(self) -> list[str]:
        """The changed configuration files that bear on the paths, deleted ones included."""
        if pinned := self._linter.settings.config:
            return [os.path.abspath(pinned)] * self._has_changed(os.path.abspath(pinned))
        above = {folder for place in self._places for folder in upward(place)}
        # git names a new folder alone, and not what is in it.
        in_new_folders = (
            os.path.join(top, name) for it in self._changed for top, _, names in os.walk(it) for name in names
        )
        return sorted(
            path
            for path in {*self._changed, *in_new_folders}
            if os.path.basename(path) in FILE_NAMES
            and (self._is_inside(path) or os.path.dirname(path) in above)
            and self._now.entries(os.path.dirname(path))
            and not self._linter.configs.for_file(path).matches("exclude", os.path.dirname(path), is_folder=True)
        )

    def _is_inside(self, path: str) -> bool:
        return not self._places.isdisjoint(upward(path))

    def _behind_changed_links(self) -> Iterator[str]:
        """The files that the base reached through a link, if they or any link on the way have changed."""
        for link in self._past.links:
            way = list(self._past.links_on_the_way(link))
            if any(step in self._touched or followed in self._touched for step, followed in way):
                target = way[-1][1]
                yield from (link + path.removeprefix(target) for path in self._past.files_in(target) or [target])

    def _present(self) -> list[Target]:
        formats, configs = self._linter.formats, self._linter.configs
        if isinstance(self._now, Revision):
            paths, walked = [path for place in self._places for path in self._now.files_in(place)], []
            ours = [path for path in paths if may_be_ours(formats, path)]
            self._now.load([path for path in ours if not format_by_place(formats, path, configs.for_file(path))])
        else:
            # A line in .gitignore must not take a file that git still tracks out of the gate.
            ignored = (path for snapshot in self._past.snapshots.values() for path in snapshot.tracked_but_ignored())
            ours = [path for path in ignored if self._is_inside(path) and os.path.isfile(path)]
            # A path that the user named may be one that was deleted.
            paths = [it for it in self._paths if os.path.lexists(it) or os.path.abspath(it) not in self._touched]
            walked = find_targets(formats, paths, configs)
        claims = ((path, claimed_as(formats, path, configs, self._now)) for path in ours)
        return [*(Target(path, False, format) for path, format in claims if format), *walked]

    def _may_have_been_ours(self, path: str) -> bool:
        return (
            may_be_ours(self._linter.formats, path)
            and self._is_inside(path)
            and self._past.had(path)
            and not self._linter.configs.for_file(path).matches("exclude", path)
        )

    def _needs_check(self, path: str, target: Target) -> bool:
        formats = [target.format] if target.format else self._linter.formats
        return path in self._touched or not self._past.had(path) or any(self._is_affected(path, it) for it in formats)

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
        moved = [path for path in missing if not self._now.is_file(path) and self._past.is_file(path)]
        by_content = defaultdict(list)
        for path in moved:
            by_content[without_line_ends(self._past.read(path))].append(path)
        for path in paths if by_content else ():
            with suppress(Unreadable):
                if not self._past.had(path) and (alike := by_content.get(without_line_ends(self._now.read(path)))):
                    # A version and its `_latest.md` have the same content.
                    same_name = (old for old in alike if os.path.basename(old) == os.path.basename(path))
                    self._old_paths.setdefault(path, next(same_name, alike[0]))

    def _stays_in_place(self, old: str, new: str) -> bool:
        """Nobody reads an inbox that was moved out of its place or its tree, so that is the same as deleting it.

        If the folders around a file were renamed with it, none is left behind.
        """
        formats = [format for format in self._linter.formats if format.claims_path(old)]
        left = (folder for it in formats for folder in it.surroundings(old) if folder not in it.surroundings(new))
        return all(format.claims_path(new) for format in formats) and not any(map(os.path.isdir, left))
