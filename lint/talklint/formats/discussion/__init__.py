"""Mengdie discussion records: a hosted round table that ends in a three-layer conclusion."""

import re
from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.discussion.places import (
    discussion_folders,
    is_in_discussions,
    is_text_in_discussions,
    skill_folders,
)
from talklint.text.fold import fold
from talklint.text.markdown import closed_fences, overwrite
from talklint.text.titles import HEAD_BYTES, title_suffix
from talklint.text.vocabulary import Vocabulary

# The vocabulary's lists for the parts with which a record begins
_FIRST_PARTS = ("date", "topic", "participants", "host", "opening", "round-1")
_FEWEST_PARTS = 2
# A line's first words, without the marks around them: `topic` in `**topic**: …`
_LINE_LABEL = re.compile(r"^\W*+([\w ]{1,30}+)", re.MULTILINE)


def reads_as_record(path: str, title: str, text: str, vocabulary: Vocabulary) -> bool:
    """Tell a record from other text without reading it in full.

    A record's title alone is enough. A title that says more, as a page about the skill may, needs parts too.
    """
    suffix = title_suffix(title, vocabulary.words["record-title"], vocabulary.words["before-topic"])
    if suffix is None:
        return is_text_in_discussions(path) and _has_parts(text, vocabulary)
    says_more = any(map(str.isalnum, title[suffix:]))
    return not says_more or _has_parts(text, vocabulary)


def _has_parts(text: str, vocabulary: Vocabulary) -> bool:
    head = fold(text[:HEAD_BYTES])
    labels = {label.strip() for label in _LINE_LABEL.findall(overwrite(head, closed_fences(head), " "))}
    return sum(not labels.isdisjoint(vocabulary.words[part]) for part in _FIRST_PARTS) >= _FEWEST_PARTS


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
    circumstances=skill_folders,
    config_key="records",
    kept_folders=discussion_folders,
)
