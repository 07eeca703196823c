"""Telling what an amendment changes, to its author and in the log."""

from collections.abc import Iterator
from typing import NamedTuple

from talklint.formats.constitution.diff import Change, changes
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.text.words import clip

_LOGGED_LENGTH = 120


class ItemChange(NamedTuple):
    old: str | None
    """None for an added item."""
    new: str | None
    """None for a removed item."""

    def marked(self) -> Iterator[str]:
        """As the lines of a diff."""
        if self.old is not None:
            yield f"- {self.old}"
        if self.new is not None:
            yield f"+ {self.new}"


def _each_item(change: Change) -> list[ItemChange]:
    """A block that is added or removed takes those under it along."""
    if change.old and change.new:
        return [ItemChange(change.old.text, change.new.text)]
    removed, added = (_texts(block) for block in (change.old, change.new))
    return [*(ItemChange(text, None) for text in removed), *(ItemChange(None, text) for text in added)]


def _texts(block: Block | None) -> list[str]:
    return [inner.text for _, inner in flattened([block] if block else [])]


def item_changes(old: Constitution | None, new: Constitution) -> list[ItemChange]:
    return [item for change in changes(old.blocks if old else (), new.blocks) for item in _each_item(change)]


def log_summary(old: Constitution | None, new: Constitution) -> dict[str, str]:
    """An entry's `section` and `diff_summary`. They leave out a new title or table row, unless that is all."""
    if old is None:
        return {"section": "initial", "diff_summary": f"+ {new.title.text}" if new.title else "+"}
    found = [*changes(old.core, new.core), *changes(old.periphery, new.periphery)]
    found = found or list(changes(old.blocks, new.blocks))
    headings = dict.fromkeys(change.parent.text for change in found if change.parent and change.parent.level)
    lines = (line for change in found for item in _each_item(change) for line in item.marked())
    return {"section": "; ".join(headings), "diff_summary": "; ".join(clip(line, _LOGGED_LENGTH) for line in lines)}
