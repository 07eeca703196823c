"""Constitutions: the versions of an actor's core or a persona's overlay, and the log of their amendments."""

from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.constitution.places import actor_folder, folder_around, is_in_tree, is_our_name
from talklint.text.vocabulary import Vocabulary


def _handler() -> Handler[Any, Any]:
    from talklint.formats.constitution.handler import HANDLER

    return HANDLER


def _claims_path(path: str) -> bool:
    return is_our_name(path) and is_in_tree(folder_around(path))


def _claims_text(path: str, title: str, text: str, vocabulary: Vocabulary) -> bool:
    """In a tree that is checked out under another name, the title may be all that is left to go by."""
    folder = folder_around(path)
    return is_our_name(path) and actor_folder(folder) != folder and vocabulary.has("constitution-title", title)


def _surroundings(path: str) -> list[str]:
    return [folder_around(path)]


CONSTITUTION = Format(
    "constitution",
    _handler,
    _claims_path,
    claims_text=_claims_text,
    surroundings=_surroundings,
    suffixes=(".jsonl",),
)
