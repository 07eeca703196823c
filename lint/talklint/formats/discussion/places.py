"""Where records and persona skills are kept."""

import glob
import os
from collections.abc import Iterator, Sequence

from talklint.engine.paths import is_documentation, repository_folders
from talklint.text.titles import MARKDOWN_SUFFIXES

DISCUSSIONS = os.path.join("output", "discussions")
SKILLS_FOLDER = os.path.join(".claude", "skills")


def is_in_discussions(path: str, suffixes: tuple[str, ...] = MARKDOWN_SUFFIXES) -> bool:
    path = os.path.abspath(path).lower()
    return f"{os.sep}{DISCUSSIONS}{os.sep}" in path and path.endswith(suffixes) and not is_documentation(path)


def is_text_in_discussions(path: str) -> bool:
    """Notepad saves a record as `.txt`."""
    return is_in_discussions(path, (".txt",))


def discussions_in_skills(folder: str) -> list[str]:
    """The Mengdie skill keeps its records inside its own folder."""
    return glob.glob(os.path.join(glob.escape(folder), SKILLS_FOLDER, "*", DISCUSSIONS))


def discussion_folders(top: str, folders: Sequence[str]) -> Iterator[str]:
    """Each `output/discussions` that a walk from `top` through `folders` passes by."""
    if is_in_discussions(os.path.join(top, "record.md")):
        yield top
    elif os.path.basename(os.path.abspath(top)) == "output":
        yield os.path.join(top, "discussions")
    for folder in folders:
        if os.access(f"{folder}/output", os.F_OK):
            yield os.path.join(folder, DISCUSSIONS)
        if os.access(f"{folder}/.claude", os.F_OK):
            yield from discussions_in_skills(folder)


def skill_folders(path: str) -> list[str]:
    """Where the project around a record may keep persona skills. The home folder's are not the project's."""
    home = os.path.expanduser("~")
    return [os.path.join(it, SKILLS_FOLDER) for it in repository_folders(os.path.dirname(path)) if it != home]
