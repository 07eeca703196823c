"""The folder of records: where it is, which record is the latest, and what a new one is called."""

import os
import re
from collections.abc import Iterator
from itertools import count

from talklint.engine.config import Config
from talklint.engine.paths import repository_folders, shown
from talklint.formats.discussion.places import DISCUSSIONS, discussions_in_skills
from talklint.model.errors import Refused
from talklint.text.titles import MARKDOWN_SUFFIXES

_LONGEST_SLUG_BYTES = 60


def discussions_folder(config: Config) -> str:
    """The configured folder; else the nearest that exists, also in the Mengdie skill; else a new one here."""
    if folder := config.folder("discussions"):
        return folder
    folders = repository_folders(os.curdir)
    for above in folders if os.path.exists(os.path.join(folders[-1], ".git")) else folders[:1]:
        in_skills = discussions_in_skills(above)
        if found := next(filter(os.path.isdir, (os.path.join(above, DISCUSSIONS), *sorted(in_skills))), None):
            return found
    return DISCUSSIONS


def latest_record(folder: str) -> str:
    """By the date in its name, then by when it was saved."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    records = [
        (dated[0] if (dated := re.match(r"\d{4}-\d\d-\d\d", name)) else "", os.path.getmtime(path), path)
        for name in names
        if name.lower().endswith(MARKDOWN_SUFFIXES) and not name.lower().startswith("readme")
        if os.path.isfile(path := os.path.join(folder, name))
    ]
    if not records:
        raise Refused("record.none", path=shown(folder))
    return max(records)[2]


def record_paths(folder: str, date: str, words: str) -> Iterator[str]:
    """`YYYY-MM-DD-<slug>.md`, then the same with -2, -3 and so on."""
    slug = "-".join(re.findall(r"[^\W_]+", words.lower().replace("'", "")))
    short = slug.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore")
    slug = (short if short == slug else short.rpartition("-")[0] or short) or "discussion"
    for number in count(1):
        yield os.path.join(folder, f"{date}-{slug}{f'-{number}' * (number > 1)}.md")
