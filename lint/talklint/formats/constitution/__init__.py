"""Constitutions: the versions of an actor's core or a persona's overlay, and the log of their amendments."""

import os
from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.constitution.places import is_in_tree, is_our_name, is_under_actor
from talklint.text.vocabulary import Vocabulary


def _handler() -> Handler[Any, Any]:
    from talklint.formats.constitution.handler import HANDLER

    return HANDLER


def _claims_path(path: str) -> bool:
    return is_our_name(path) and is_in_tree(os.path.dirname(os.path.abspath(path)))


def _claims_text(path: str, title: str, text: str, vocabulary: Vocabulary) -> bool:
    """In a tree that is checked out under another name, the title may be all that is left to go by."""
    if not is_our_name(path):
        return False
    return is_under_actor(os.path.dirname(os.path.abspath(path))) and vocabulary.has("constitution-title", title)


def _surroundings(path: str) -> list[str]:
    return [os.path.dirname(os.path.abspath(path))]


CONSTITUTION = Format(
    "constitution", _handler, _claims_path, claims_text=_claims_text, surroundings=_surroundings, suffixes=(".jsonl",)
)
