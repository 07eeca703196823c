"""The one object through which checks see other files."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

from talklint.text.source import read_bytes
from talklint.text.titles import HEAD_BYTES

_Index = TypeVar("_Index")


class Workspace:
    """The files on disk. Subclasses show what git holds, or note what was looked at. Paths are absolute."""

    def __init__(self) -> None:
        self._indexes: dict[Callable[..., Any], Any] = {}

    def index(self, build: Callable[["Workspace"], _Index]) -> _Index:
        """What `build` makes of this workspace, built once and shared by every file's checks."""
        if build not in self._indexes:
            self._indexes[build] = build(self)
        return cast(_Index, self._indexes[build])

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def read(self, path: str) -> bytes:
        """Raises `Unreadable`."""
        return read_bytes(path)

    def head(self, path: str) -> bytes:
        """As much of the file as it takes to recognise it."""
        with open(path, "rb", buffering=0) as file:
            return file.read(HEAD_BYTES)

    def include(self, folder: str) -> None:
        """Get ready to show what is in and around `folder`."""

    def commit_of(self, path: str) -> str | None:
        """The commit from which the file is shown, if it is not shown from the disk."""
        return None

    def has_configuration(self, path: str) -> bool:
        return self.is_file(path)

    def entries(self, folder: str) -> dict[str, bool]:
        """Each name in `folder`, and whether it is a folder."""
        try:
            with os.scandir(folder) as entries:
                return {entry.name: entry.is_dir() for entry in entries}
        except OSError:
            return {}

    def folders(self, folder: str) -> list[str]:
        """The names of the folders in `folder`, but for hidden ones."""
        return sorted(name for name, is_folder in self.entries(folder).items() if is_folder and name[0] != ".")

    def files(self, folder: str) -> list[str]:
        return sorted(name for name, is_folder in self.entries(folder).items() if not is_folder)


DISK = Workspace()
