"""The constitution tree, in which inboxes and constitutions both live."""

import os
from typing import NamedTuple

from talklint.engine.paths import repository_folders

INBOX_FILE = "inbox.md"
OVERLAY_FILE = "_v1.md"
PERSONAS = "personas"
CONSTITUTION = "constitution"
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


def usual_root(folder: str) -> str | None:
    """The constitution folder, if it has one of its usual places in or above `folder`."""
    for above in repository_folders(folder):
        if os.path.basename(above) == CONSTITUTION:
            return above
        for depth in range(len(_USUAL_ROOT)):
            if os.path.isdir(root := os.path.join(above, *_USUAL_ROOT[depth:])):
                return root
    return None
