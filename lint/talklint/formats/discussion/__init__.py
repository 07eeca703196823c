"""Mengdie discussion records: a hosted round table that ends in a three-layer conclusion."""

from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.discussion.places import (
    discussion_folders,
    is_in_discussions,
    is_text_in_discussions,
    skill_folders,
)
from talklint.formats.discussion.recognition import reads_as_record


def _handler() -> Handler[Any, Any]:
    # Imported from deep in the reader, it can take 10 ms more: there CPython keeps growing and shrinking its stack.
    import markdown_it  # noqa: F401

    from talklint.formats.discussion.handler import HANDLER

    return HANDLER


DISCUSSION = Format(
    "discussion",
    _handler,
    is_in_discussions,
    reads_as_record,
    worth_opening=is_text_in_discussions,
    surroundings=skill_folders,
    config_key="records",
    kept_folders=discussion_folders,
)
