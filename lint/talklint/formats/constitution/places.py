"""The names of a constitution's files, and the folders in which they count."""

import os
import re

from talklint.formats.tree import CONSTITUTION, PERSONAS

CORE = "core"
LATEST_FILE = "_latest.md"
LOG_FILE = "amendment_log.jsonl"
PERSONA_FILE = "_constitution.md"
# _v12.md
_VERSION_FILE = re.compile(r"_v0*([1-9][0-9]{0,5})\.md")
# The number in `v02` or `V1.1.0`, without the zeros that say nothing
_VERSION = re.compile(r"(?<![0-9.])0*([0-9]+(?:\.[.0-9]*[1-9]0*)?)")


def version_file(version: int | str) -> str:
    return f"_v{version}.md"


def version_in(text: str) -> str | None:
    """The version that `v2`, `2.0` or `v1 → v2 (draft 3)` names."""
    found = _VERSION.search(text.replace("->", "→").rpartition("→")[2])
    return found[1] if found else None


def link_in(text: str) -> int | None:
    """The version that `text` names, if it is a version's file name and nothing more."""
    found = _VERSION_FILE.fullmatch(text.strip().removeprefix("./").lower())
    return int(found[1]) if found else None


def version_of(path: str) -> int | None:
    return link_in(os.path.basename(path))


def is_latest(path: str) -> bool:
    return os.path.basename(path).lower() == LATEST_FILE


def is_log(path: str) -> bool:
    return os.path.basename(path).lower() == LOG_FILE


def is_personas_own(path: str) -> bool:
    return os.path.basename(path).lower() == PERSONA_FILE


def is_our_name(path: str) -> bool:
    """Whether this is one of a folder's files. A constitution of any other name is a single file."""
    return is_latest(path) or is_log(path) or version_of(path) is not None


def folder_around(path: str) -> str:
    return os.path.dirname(os.path.abspath(path))


def persona_of(folder: str) -> str | None:
    """None for the actor's core."""
    parent, name = os.path.split(folder)
    return name if os.path.basename(parent).lower() == PERSONAS else None


def actor_folder(folder: str) -> str:
    """`<actor>` for `<actor>/core`, for `<actor>/personas/<persona>` and for `<actor>` itself."""
    parent, name = os.path.split(folder)
    if persona_of(folder):
        return os.path.dirname(parent)
    return parent if name.lower() == CORE else folder


def is_in_tree(folder: str) -> bool:
    """Whether the actor's folder is in one named `constitution`, or else has both a core and personas."""
    actor = actor_folder(folder)
    is_named = os.path.basename(os.path.dirname(actor)).lower() == CONSTITUTION
    return is_named or all(os.path.isdir(os.path.join(actor, name)) for name in (CORE, PERSONAS))
