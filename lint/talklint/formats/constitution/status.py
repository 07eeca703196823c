"""Where a constitution stands, for a report."""

import os
from typing import NamedTuple

from talklint.engine.workspace import Workspace
from talklint.formats.constitution.folder import Folder
from talklint.text.vocabulary import Vocabulary


class ConstitutionSummary(NamedTuple):
    folder: str
    actor: str
    persona: str | None
    """None for the actor's core."""
    version: int
    """The newest version that has a file, or 0."""
    amended_in_place: int
    """How many logged amendments only `_latest.md` has."""


def summarize(folder: str, vocabulary: Vocabulary) -> ConstitutionSummary:
    files = Folder(Workspace(), os.path.abspath(folder), vocabulary)
    return ConstitutionSummary(folder, files.actor, files.persona, files.newest, files.explanations.in_place)
