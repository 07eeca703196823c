"""Where records and persona skills are kept, and what a record's file is called."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from itertools import count

from talklint.engine.paths import is_documentation, repository_folders
from talklint.text.titles import MARKDOWN_SUFFIXES

DISCUSSIONS = os.path.join("output", "discussions")
SKILLS_FOLDER = os.path.join(".claude", "skills")
_LONGEST_SLUG_BYTES = 60
# The 2026-03-24 of 2026-03-24-friday-deploys.md
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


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


def nearest_discussions() -> str:
    """The nearest folder of records that exists, also in the Mengdie skill; else a new one here."""
    folders = repository_folders(os.curdir)
    is_repository = os.path.exists(os.path.join(folders[-1], ".git"))
    for above in folders if is_repository else folders[:1]:
        for candidate in (os.path.join(above, DISCUSSIONS), *sorted(discussions_in_skills(above))):
            if os.path.isdir(candidate):
                return candidate
    return DISCUSSIONS


def records_in(folder: str) -> list[str]:
    """The records' paths, the latest first: by the date in the name, then by when each was saved."""
    names = [name for name in glob.glob("*", root_dir=folder) if not name.lower().startswith("readme")]
    paths = [os.path.join(folder, name) for name in names if name.lower().endswith((*MARKDOWN_SUFFIXES, ".txt"))]
    return sorted(filter(os.path.isfile, paths), key=_age, reverse=True)


def _age(path: str) -> tuple[str, float, str]:
    date = _DATE.match(os.path.basename(path))
    return date[0] if date else "", os.path.getmtime(path), path


def new_paths(folder: str, date: str, words: str) -> Iterator[str]:
    """`YYYY-MM-DD-<slug>.md`, then the same with -2, -3 and so on."""
    slug = re.sub(r"[\W_]+", "-", words.lower().replace("'", "")).strip("-")
    short = slug.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore")
    whole_words = short.rpartition("-")[0] if short != slug else ""
    stem = os.path.join(folder, f"{date}-{whole_words or short or 'discussion'}")
    return (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))


def skill_folders(path: str) -> list[str]:
    """Where the project around a record may keep persona skills. The home folder's are not the project's."""
    home = os.path.expanduser("~")
    return [os.path.join(it, SKILLS_FOLDER) for it in repository_folders(os.path.dirname(path)) if it != home]
