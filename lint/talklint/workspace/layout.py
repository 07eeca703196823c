"""Where things are in a user's repository."""

import os
from collections.abc import Iterator
from typing import NamedTuple

INBOX_FILE = "inbox.md"
OVERLAY_FILE = "_v1.md"
PERSONAS = "personas"
CONSTITUTION = "constitution"
DISCUSSIONS = os.path.join("output", "discussions")
# Any part of it may be a submodule that is checked out alone.
_USUAL_ROOT = ("AgentCommands", "ChatTavern", "baton", CONSTITUTION)


class Place(NamedTuple):
    """`<root>/<actor>/personas/<persona>/inbox.md`"""

    root: str
    actor: str
    persona: str

    @property
    def folder(self) -> str:
        return os.path.join(self.root, self.actor, PERSONAS, self.persona)

    @property
    def inbox(self) -> str:
        return os.path.join(self.folder, INBOX_FILE)


def place_of(path: str) -> Place | None:
    folder, name = os.path.split(os.path.abspath(path))
    personas, persona = os.path.split(folder)
    actor, label = os.path.split(personas)
    return Place(*os.path.split(actor), persona) if label == PERSONAS and name.lower() == INBOX_FILE else None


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


def usual_root(folder: str) -> str | None:
    """The constitution folder, if it has one of its usual places in or above `folder`."""
    for above in repository_folders(folder):
        if os.path.basename(above) == CONSTITUTION:
            return above
        for depth in range(len(_USUAL_ROOT)):
            if os.path.isdir(root := os.path.join(above, *_USUAL_ROOT[depth:])):
                return root
    return None


def discussions_in_skills(folder: str) -> list[str]:
    """The Mengdie skill keeps its records inside its own folder."""
    import glob

    return glob.glob(os.path.join(glob.escape(folder), ".claude", "skills", "*", DISCUSSIONS))


def shown(path: str) -> str:
    """`path` as users see it: with forward slashes, from the current folder if it is inside."""
    if os.path.isabs(path):
        path = path.removeprefix(os.path.join(os.getcwd(), ""))
    return os.path.normpath(path).replace(os.sep, "/")
