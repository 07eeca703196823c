"""Finding what a draft would take back of earlier amendments, as one made from an old copy does."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.constitution.diff import changes
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.writer.summary import ItemChange
from talklint.text.fold import fold

# An English word, or any other letter
_WORD = re.compile(r"[a-z0-9]+|\w")


def undone(history: Sequence[Constitution], base: Constitution, draft: Constitution) -> list[ItemChange]:
    """What `draft` brings back from a text in `history`, and what it drops that `base` has gained since one."""
    current, wanted = dict(_statements(base)), dict(_statements(draft))
    former = {key for version in history for key, _ in _statements(version)} - current.keys()
    restored = [ItemChange(None, text) for key, text in wanted.items() if key in former]
    gained = {
        block.key
        for version in history
        for change in changes(version.blocks, base.blocks)
        if change.new and not change.old
        for _, block in flattened([change.new])
    }
    lost = gained - wanted.keys()
    dropped = [ItemChange(block.text, None) for block in _dropped(base, draft) if block.key in lost]
    return list(dict.fromkeys(dropped + restored))


def _statements(document: Constitution) -> Iterator[tuple[object, str]]:
    """Each thing that the document says, as a key and as text. A block also counts with its place, to show a move."""
    for _, block in flattened(document.blocks):
        yield block.key, block.text
        yield from (((block.key, child.key), child.text) for child in block.children if block is not document.title)
    if document.front_matter and isinstance(fields := document.front_matter.value, dict):
        yield from ((f"{name}: {value}",) * 2 for name, value in fields.items())


def _dropped(base: Constitution, draft: Constitution) -> Iterator[Block]:
    for old, new, _, _ in changes(base.blocks, draft.blocks):
        if old and not new:
            yield from (block for _, block in flattened([old]))
        elif old and new and not old.level and not _is_rewording(old, new):
            yield old


def _is_rewording(old: Block, new: Block) -> bool:
    """Two drafts may each add an item at one place. A rewording shares most words of the shorter text."""
    first, second = (set(_WORD.findall(fold(block.text))) for block in (old, new))
    return 2 * len(first & second) > min(len(first), len(second))
