"""Where an inbox's letters are kept."""

import os

from talklint.formats.tree import CONSTITUTION, place_of

LETTERS = "letters"
DIALOGUES = "dialogues"


def root_of(inbox: str) -> str:
    """The inbox's constitution folder. For one outside any, a folder beside it, so that its letters are there too."""
    place = place_of(inbox)
    return place.root if place else os.path.join(os.path.dirname(os.path.abspath(inbox)), CONSTITUTION)


def letters_folder(root: str) -> str:
    return os.path.join(os.path.dirname(root), LETTERS)
