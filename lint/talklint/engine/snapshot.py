"""One repository at a commit, and how its work tree or a later commit differs from that."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from talklint.engine.git import git, output
from talklint.model.errors import UsageError

# git's modes
LINK, SUBMODULE = "120000", "160000"


class Changes(NamedTuple):
    changed: list[str]
    """What was added, edited, deleted or moved. A folder stands for all that is in it."""
    renamed: dict[str, str]
    """From the new path to the old."""


class Snapshot:
    """Paths are absolute, as they would be in the work tree."""

    def __init__(self, top: str, commit: str, git_folder: str | None = None) -> None:
        self.top = top
        # git won't run in a removed submodule's own folder until it is given another work tree.
        self._git = partial(git, git_folder, "--work-tree=.", "--git-dir=.") if git_folder else partial(git, top)
        self.commit = commit
        self._contents: dict[str, bytes] = {}
        # Each line is `<mode> <type> <id>\t<name>`.
        lines = (line.partition("\t") for line in self._list("ls-tree", "-z", "-r", "-t", commit))
        self._objects = {self._path(name): details for details, _, name in lines}

    def _list(self, *arguments: str) -> list[str]:
        done = self._git("--no-optional-locks", *arguments)
        if done.returncode:
            raise UsageError("git.failed", path=self.top, problem=done.stderr.decode(errors="replace").strip())
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def _path(self, name: str) -> str:
        return self.top.rstrip(os.sep) + os.sep + name.rstrip("/").replace("/", os.sep)

    def _id(self, path: str) -> str:
        return self._objects[path].rpartition(" ")[2]

    def is_file(self, path: str) -> bool:
        return " blob " in self._objects.get(path, "")

    def files(self) -> list[str]:
        return list(filter(self.is_file, self._objects))

    def with_mode(self, mode: str) -> dict[str, str]:
        """The id of each object with this mode, by its path."""
        return {path: self._id(path) for path, details in self._objects.items() if details.startswith(mode)}

    @cached_property
    def names_in(self) -> dict[str, list[str]]:
        """By folder."""
        names = defaultdict(list)
        for folder, name in map(os.path.split, self._objects):
            names[folder].append(name)
        return names

    def load(self, paths: Iterable[str]) -> None:
        """Fetch these files with one call of git."""
        wanted = [path for path in paths if self.is_file(path) and path not in self._contents]
        if not wanted:
            return
        stream = self._git("cat-file", "--batch", data="\n".join(map(self._id, wanted)).encode()).stdout
        at = 0
        for path in wanted:
            # Each file comes as `<id> blob <size>\n<content>\n`.
            start = stream.find(b"\n", at) + 1
            size = stream[at:start].rpartition(b" ")[2].strip()
            if not size.isdigit():
                raise UsageError("git.unknown-ref", ref=self._id(path))
            self._contents[path] = stream[start : start + int(size)]
            at = start + int(size) + 1

    def read(self, path: str) -> bytes:
        self.load([path])
        return self._contents[path]

    def changes(self, *later: str) -> Changes:
        """Up to the commit `later`, or else to the work tree."""
        changes = Changes([] if later else [self._path(it[3:]) for it in self._status if it.startswith("??")], {})
        options = ("--name-status", "-M", "--ignore-submodules=all")
        fields = iter(self._list("diff", "-z", *options, self.commit, *later, "--"))
        for status in fields:
            changes.changed.append(old := self._path(next(fields)))
            if status.startswith("R"):
                changes.changed.append(new := self._path(next(fields)))
                changes.renamed[new] = old
        return changes

    @cached_property
    def _status(self) -> list[str]:
        options = ("--porcelain", "--no-renames", "--ignore-submodules=all", "--untracked-files=normal")
        return self._list("status", "-z", "--ignored=matching", *options)

    @cached_property
    def ignored(self) -> set[str]:
        return {self._path(it[3:]) for it in self._status if it.startswith("!!")}

    def tracked_but_ignored(self) -> list[str]:
        return [self._path(it) for it in self._list("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")]

    def has_submodule_now(self, path: str) -> bool:
        entries = self._list("--literal-pathspecs", "ls-files", "-z", "--stage", "--", os.path.relpath(path, self.top))
        return any(it.startswith(SUBMODULE) and self._path(it.partition("\t")[2]) == path for it in entries)

    def removed_submodule(self, path: str, commit: str) -> "Snapshot | None":
        """A clone that once had the submodule checked out still keeps its history."""
        name = os.path.relpath(path, self.top)
        git_folder = os.path.join(self.top, output(self.top, "rev-parse", "--git-path", "modules") or "", name)
        with suppress(UsageError):
            return _RemovedSubmodule(path, commit, git_folder)
        return None


class _RemovedSubmodule(Snapshot):
    """It has no work tree to compare with, so all of it counts as changed."""

    def changes(self, *later: str) -> Changes:
        return Changes(self.files(), {})

    @cached_property
    def _status(self) -> list[str]:
        return []

    def tracked_but_ignored(self) -> list[str]:
        return []
