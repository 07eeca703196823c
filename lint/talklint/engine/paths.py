"""Where things are in a user's repository."""

import os
from collections.abc import Iterator


def upward(folder: str) -> Iterator[str]:
    """`folder`, then each folder above it."""
    folder = os.path.abspath(folder)
    while True:
        yield folder
        folder, name = os.path.split(folder)
        if not name:
            return


def repository_folders(folder: str) -> list[str]:
    """The folders from `folder` up to the top of its repository, past a submodule's own top."""
    folders = []
    for above in upward(folder):
        folders.append(above)
        if os.path.isdir(os.path.join(above, ".git")):
            break
    return folders


def repository_top(folder: str) -> str | None:
    return next((above for above in upward(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def from_repository_top(path: str) -> str:
    """`path` as a code host names it."""
    top = repository_folders(os.curdir)[-1]
    inside = os.path.abspath(path).removeprefix(os.path.join(top, ""))
    return shown(inside if os.path.isdir(os.path.join(top, ".git")) else path)


def shown(path: str) -> str:
    """`path` as users see it: with forward slashes, from the current folder if it is inside."""
    if os.path.isabs(path):
        path = path.removeprefix(os.path.join(os.getcwd(), ""))
    return os.path.normpath(path).replace(os.sep, "/")
