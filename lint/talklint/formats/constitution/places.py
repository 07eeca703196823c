"""The names of a constitution's files, and the folders in which they count."""

import os
import re
from typing import NamedTuple

from talklint.formats.tree import CONSTITUTION, PERSONAS

CORE = "core"
LATEST_FILE = "_latest.md"
LOG_FILE = "amendment_log.jsonl"
# _v12.md
_VERSION_FILE = re.compile(r"_v0*([1-9][0-9]{0,5})\.md")


class Owner(NamedTuple):
    actor: str
    persona: str | None
    """None for the actor's core."""


def version_file(version: int | str) -> str:
    return f"_v{version}.md"


def version_of(path: str) -> int | None:
    found = _VERSION_FILE.fullmatch(os.path.basename(path).lower())
    return int(found[1]) if found else None


def link_in(text: str) -> int | None:
    """The version that `text` names, if it is a link's target and nothing more."""
    found = _VERSION_FILE.fullmatch(text.strip().removeprefix("./").lower())
    return int(found[1]) if found else None


def is_latest(path: str) -> bool:
    return os.path.basename(path).lower() == LATEST_FILE


def is_log(path: str) -> bool:
    return os.path.basename(path).lower() == LOG_FILE


def is_our_name(path: str) -> bool:
    return is_latest(path) or is_log(path) or version_of(path) is not None


def _is_overlay(folder: str) -> bool:
    return os.path.basename(os.path.dirname(folder)).lower() == PERSONAS


def _actor_folder(folder: str) -> str:
    """`<actor>` for `<actor>/core`, for `<actor>/personas/<persona>` and for `<actor>` itself."""
    parent, name = os.path.split(folder)
    if _is_overlay(folder):
        return os.path.dirname(parent)
    return parent if name.lower() == CORE else folder


def is_under_actor(folder: str) -> bool:
    return _actor_folder(folder) != folder


def owner_of(folder: str) -> Owner:
    return Owner(os.path.basename(_actor_folder(folder)), os.path.basename(folder) if _is_overlay(folder) else None)


def is_in_tree(folder: str) -> bool:
    """Whether the actor's folder is in one named `constitution`, or else has both a core and personas."""
    actor = _actor_folder(folder)
    if os.path.basename(os.path.dirname(actor)).lower() == CONSTITUTION:
        return True
    return all(os.path.isdir(os.path.join(actor, name)) for name in (CORE, PERSONAS))
