"""Mengdie discussion records: a hosted round table that ends in a three-layer conclusion."""

from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.discussion.places import discussion_folders, is_in_discussions, skill_folders
from talklint.text.titles import title_suffix
from talklint.text.vocabulary import Vocabulary


def _handler() -> Handler[Any, Any]:
    from talklint.formats.discussion.handler import HANDLER

    return HANDLER


def _claims_title(path: str, title: str, vocabulary: Vocabulary) -> bool:
    return title_suffix(title, vocabulary.words["record-title"]) is not None


DISCUSSION = Format(
    "discussion",
    _handler,
    is_in_discussions,
    _claims_title,
    surroundings=skill_folders,
    config_key="records",
    kept_folders=discussion_folders,
)
