"""One repository at a commit, and how its work tree or a later commit differs from that."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from io import BytesIO

from talklint.engine.git import git, output
from talklint.model.errors import UsageError

# git's modes
LINK, SUBMODULE = "120000", "160000"


class Snapshot:
    """Paths are absolute, as they would be in the work tree."""

    def __init__(self, top: str, commit: str, git_folder: str | None = None) -> None:
        self.top = top
        # git won't run in a removed submodule's own folder until it is given another work tree.
        self._git = partial(git, git_folder, "--work-tree=.", "--git-dir=.") if git_folder else partial(git, top)
        self._has_work_tree = git_folder is None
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
        if wanted := [path for path in paths if self.is_file(path) and path not in self._contents]:
            ids = "\n".join(map(self._id, wanted)).encode()
            stream = BytesIO(self._git("cat-file", "--batch", data=ids).stdout)
            for path in wanted:
                # Each file comes as `<id> blob <size>\n<content>\n`.
                size = stream.readline().rpartition(b" ")[2].strip()
                if not size.isdigit():
                    raise UsageError("git.unknown-ref", ref=self._id(path))
                self._contents[path] = stream.read(int(size) + 1)[:-1]

    def read(self, path: str) -> bytes:
        self.load([path])
        return self._contents[path]

    def changes(self, *later: str) -> Iterator[tuple[str, str]]:
        """The old and the new path of what was added, edited, deleted or moved, up to `later` or the work tree.

        A folder stands for all that is in it.
        """
        if not self._has_work_tree:
            yield from ((path, path) for path in self.files())
            return
        untracked = [] if later else [self._path(it[3:]) for it in self._status if it.startswith("??")]
        yield from ((path, path) for path in untracked)
        options = ("--name-status", "-M", "--ignore-submodules=all")
        fields = iter(self._list("diff", "-z", *options, self.commit, *later, "--"))
        for status in fields:
            old = self._path(next(fields))
            yield old, self._path(next(fields)) if status.startswith("R") else old

    @cached_property
    def _status(self) -> list[str]:
        options = ("--porcelain", "--no-renames", "--ignore-submodules=all", "--untracked-files=normal")
        return self._list("status", "-z", "--ignored=matching", *options) if self._has_work_tree else []

    @cached_property
    def ignored(self) -> set[str]:
        return {self._path(it[3:]) for it in self._status if it.startswith("!!")}

    def tracked_but_ignored(self) -> list[str]:
        command = ("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        return list(map(self._path, self._list(*command))) if self._has_work_tree else []

    def has_submodule_now(self, path: str) -> bool:
        entries = self._list("--literal-pathspecs", "ls-files", "-z", "--stage", "--", os.path.relpath(path, self.top))
        return any(it.startswith(SUBMODULE) and self._path(it.partition("\t")[2]) == path for it in entries)

    def removed_submodule(self, path: str, commit: str) -> "Snapshot | None":
        """A clone that once had the submodule checked out still keeps its history."""
        name = os.path.relpath(path, self.top)
        git_folder = os.path.join(self.top, output(self.top, "rev-parse", "--git-path", "modules") or "", name)
        with suppress(UsageError):
            return Snapshot(path, commit, git_folder)
        return None
