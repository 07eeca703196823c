"""Where things are in a user's repository."""

import os
import re
from collections.abc import Iterator

# The name of a page about the files that we check: README.zh.md, SKILL.md, _template.md
_PAGE_NAME = re.compile(r"readme.*|_?(?:skill|claude|agents|index|changelog|template)\.\w+")
# record-template.md, templates/inbox.md
_TEMPLATE = re.compile(r"(?:^templates?/.*|[-_./]template\.\w+)$")


def is_documentation(path: str) -> bool:
    return _PAGE_NAME.fullmatch(os.path.basename(path).lower()) is not None


def is_template(path: str) -> bool:
    folder_and_name = "/".join(os.path.abspath(path).lower().split(os.sep)[-2:])
    return _TEMPLATE.search(folder_and_name) is not None


def upward(folder: str) -> Iterator[str]:
    """`folder`, then each folder above it."""
    folder = os.path.abspath(folder)
    while True:
        yield folder
        folder, name = os.path.split(folder)
        if not name:
            return


def is_linked_worktree(folder: str) -> bool:
    """Whether `git worktree add` made `folder`. Its `.git` is a file, as a submodule's is."""
    try:
        with open(os.path.join(folder, ".git"), "rb") as file:
            git_folder = os.fsdecode(file.readline().removeprefix(b"gitdir:").strip())
    except OSError:
        return False
    return os.path.isfile(os.path.join(folder, git_folder, "commondir"))


def repository_folders(folder: str) -> list[str]:
    """The folders from `folder` up to the top of its checkout, past a submodule's own top."""
    folders = []
    for above in upward(folder):
        folders.append(above)
        if os.path.isdir(os.path.join(above, ".git")) or is_linked_worktree(above):
            break
    return folders


def repository_top(folder: str) -> str | None:
    """The nearest checkout around `folder`, which may be a submodule."""
    return next((above for above in upward(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def from_repository_top(path: str) -> str:
    """`path` as a code host names it."""
    tops = [folder for folder in repository_folders(os.curdir) if os.path.exists(os.path.join(folder, ".git"))]
    return shown(os.path.abspath(path).removeprefix(os.path.join(tops[-1], "")) if tops else path)


def shown(path: str) -> str:
    """`path` as users see it: with forward slashes, from the current folder if it is inside."""
    if os.path.isabs(path):
        path = path.removeprefix(os.path.join(os.getcwd(), ""))
    return os.path.normpath(path).replace(os.sep, "/")
