"""Running git, and seeing the files of an earlier commit."""

import os
import subprocess
from collections import defaultdict

from talklint.model.errors import Unreadable, UsageError


def git(folder: str, *arguments: str, data: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", "-C", folder, *arguments], input=data or b"", capture_output=True, check=False)
    except OSError as error:
        raise UsageError("git.missing", problem=error.strerror) from error


def output(folder: str, *arguments: str) -> str | None:
    """What git prints, or None if it fails."""
    result = git(folder, *arguments)
    return os.fsdecode(result.stdout).removesuffix("\n") if result.returncode == 0 else None


def fork_point(top: str, ref: str) -> str:
    """The commit where HEAD left `ref`, so that what `ref` gained since is not missed here."""
    if output(top, "rev-parse", "--is-shallow-repository") == "true":
        raise UsageError("git.shallow", ref=ref)
    commit = output(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        raise UsageError("git.unknown-ref", ref=ref)
    return output(top, "merge-base", commit, "HEAD") or commit


class Snapshot:
    """A repository at one commit. Paths are absolute, as they would be in the work tree."""

    def __init__(self, top: str, commit: str) -> None:
        self.top = top
        self.commit = commit
        self.blobs: dict[str, str] = {}
        self.submodules: dict[str, str] = {}
        self.entries: dict[str, dict[str, bool]] = defaultdict(dict)
        listing = output(top, "ls-tree", "-r", "-t", "-z", commit)
        if listing is None:
            raise UsageError("git.unknown-ref", ref=commit)
        for entry in filter(None, listing.split("\0")):
            details, _, name = entry.partition("\t")
            _, kind, object_id = details.split()
            if kind == "blob":
                self.blobs[self._path(name)] = object_id
            elif kind == "commit":
                self.submodules[self._path(name)] = object_id
            parent, own_name = os.path.split(self._path(name))
            self.entries[parent][own_name] = kind != "blob"
        self._contents: dict[str, bytes] = {}
        self.renamed: dict[str, str] = {}
        self.deleted: list[str] = []
        self._read_changes()

    def _path(self, name: str) -> str:
        return os.path.join(self.top, *name.split("/"))

    def _read_changes(self) -> None:
        changes = (
            output(self.top, "diff", "--name-status", "-z", "-M", "--diff-filter=DR", self.commit, "--", "*.md") or ""
        )
        fields = iter(changes.split("\0")[:-1])
        for status in fields:
            old = self._path(next(fields))
            if status == "D":
                self.deleted.append(old)
            else:
                self.renamed[self._path(next(fields))] = old

    def tracked_but_ignored(self) -> list[str]:
        names = output(self.top, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--", "*.md") or ""
        return [self._path(name) for name in names.split("\0")[:-1]]

    def load(self, paths: list[str]) -> None:
        """Read these files in one call of git."""
        wanted = [path for path in paths if path in self.blobs and path not in self._contents]
        if not wanted:
            return
        stream = git(
            self.top, "cat-file", "--batch", data="".join(f"{self.blobs[it]}\n" for it in wanted).encode()
        ).stdout
        at = 0
        for path in wanted:
            header_end = stream.find(b"\n", at)
            size = stream[at:header_end].rpartition(b" ")[2]
            if not size.isdigit():
                raise UsageError("git.unknown-ref", ref=self.blobs[path])
            at = header_end + 1 + int(size) + 1
            self._contents[path] = stream[header_end + 1 : at - 1]

    def read(self, path: str) -> bytes:
        self.load([path])
        if path not in self._contents:
            raise Unreadable("cannot-open")
        return self._contents[path]
