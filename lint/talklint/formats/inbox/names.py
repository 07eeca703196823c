"""Comparing the names of personas. macOS may store the folder `zoë` with its accent as a separate character."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from talklint.text.fold import fold

# What joins an actor to a persona: demo/basecamp, demo@basecamp
_ACTOR_SEPARATOR = re.compile(r"[/:@]")


def composed(name: str) -> str:
    return normalize("NFC", name)


def name_key(name: str) -> str:
    """`name` without its differences of case, width, script and Unicode form."""
    return fold(composed(name))


def same_name(first: str, second: str) -> bool:
    return first == second or name_key(first) == name_key(second)


def name_parts(name: str) -> list[str]:
    return _ACTOR_SEPARATOR.split(name)


def folder_named(name: str, folders: Iterable[str]) -> str | None:
    """The one of `folders` that is `name`, in whichever Unicode form it is stored."""
    return next((folder for folder in folders if composed(folder) == composed(name)), None)
