"""Constitutions: a folder of versions with the log of their amendments, or a single file with its history in git."""

from typing import Any

from talklint.engine.format import Format, Handler
from talklint.engine.paths import is_template
from talklint.formats.constitution.places import actor_folder, folder_around, is_in_tree, is_our_name, is_personas_own
from talklint.text.vocabulary import Vocabulary


def _handler() -> Handler[Any, Any]:
    from talklint.formats.constitution.handler import HANDLER

    return HANDLER


def _claims_path(path: str) -> bool:
    return is_in_tree(folder_around(path)) if is_our_name(path) else is_personas_own(path) and not is_template(path)


def _claims_text(path: str, title: str, text: str, vocabulary: Vocabulary) -> bool:
    """In a tree that is checked out under another name, the title may be all that is left to go by."""
    folder = folder_around(path)
    return is_our_name(path) and actor_folder(folder) != folder and vocabulary.has("constitution-title", title)


def _surroundings(path: str) -> list[str]:
    return [folder_around(path)] if is_our_name(path) else []


def _circumstances(path: str) -> bool:
    return is_in_tree(folder_around(path))


CONSTITUTION = Format(
    "constitution",
    _handler,
    _claims_path,
    claims_text=_claims_text,
    surroundings=_surroundings,
    circumstances=_circumstances,
    config_key="constitutions",
    suffixes=(".jsonl",),
)
