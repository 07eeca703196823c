"""The folder of records: where it is, what is in it, and what a new record is called."""

import os
import re
from collections.abc import Iterator
from itertools import count

from talklint.engine.config import Config
from talklint.engine.paths import repository_folders
from talklint.formats.discussion.places import DISCUSSIONS, discussions_in_skills
from talklint.text.titles import MARKDOWN_SUFFIXES

_LONGEST_SLUG_BYTES = 60
# The 2026-03-24 of 2026-03-24-friday-deploys.md
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# friday, or 要不要涨价
_WORD = re.compile(r"[^\W_]+")


def discussions_folder(config: Config) -> str:
    """The configured folder; else the nearest that exists, also in the Mengdie skill; else a new one here."""
    if folder := config.folder("discussions"):
        return folder
    folders = repository_folders(os.curdir)
    is_repository = os.path.exists(os.path.join(folders[-1], ".git"))
    for above in folders if is_repository else folders[:1]:
        for candidate in (os.path.join(above, DISCUSSIONS), *sorted(discussions_in_skills(above))):
            if os.path.isdir(candidate):
                return candidate
    return DISCUSSIONS


def records_in(folder: str) -> list[str]:
    """The records' paths, the latest first: by the date in the name, then by when each was saved."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    paths = [os.path.join(folder, name) for name in names if _is_record_name(name.lower())]
    return sorted(filter(os.path.isfile, paths), key=_age, reverse=True)


def _is_record_name(name: str) -> bool:
    return name.endswith((*MARKDOWN_SUFFIXES, ".txt")) and not name.startswith("readme")


def _age(path: str) -> tuple[str, float, str]:
    date = _DATE.match(os.path.basename(path))
    return date[0] if date else "", os.path.getmtime(path), path


def _slug(words: str) -> str:
    slug = "-".join(_WORD.findall(words.lower().replace("'", "")))
    short = slug.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore")
    whole_words = short.rpartition("-")[0] if short != slug else ""
    return whole_words or short or "discussion"


def new_paths(folder: str, date: str, words: str) -> Iterator[str]:
    """`YYYY-MM-DD-<slug>.md`, then the same with -2, -3 and so on."""
    stem = os.path.join(folder, f"{date}-{_slug(words)}")
    yield f"{stem}.md"
    yield from (f"{stem}-{number}.md" for number in count(2))
