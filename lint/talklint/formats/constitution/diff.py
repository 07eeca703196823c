"""What differs between two versions, item by item."""

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product, zip_longest
from typing import NamedTuple

from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.model.span import Located, Span, first_line

# Past this many possible pairs, or this many characters, likeness is too slow to measure.
_MOST_PAIRS = 64
_COMPARED_LENGTH = 200


class Change(NamedTuple):
    """A block that was added (no `old`), removed (no `new`) or reworded."""

    old: Block | None
    new: Block | None
    parent: Block | None
    """The earlier version of the block that it is under."""
    place: Block | None
    """Where the later version shows it: the new block, or what now stands in the old one's place."""


def changes(
    old: Sequence[Block], new: Sequence[Block], parent: Block | None = None, place: Block | None = None
) -> Iterator[Change]:
    """The changes between two lists of siblings, and under them. The order of siblings does not count."""
    partners = _partners(old, new)
    position = 0
    for index, block in enumerate(old):
        if index not in partners:
            yield Change(block, None, parent, new[min(position, len(new) - 1)] if new else place)
            continue
        partner = new[partners[index]]
        position = partners[index] + 1
        if partner.key != block.key:
            yield Change(block, partner, parent, partner)
        yield from changes(block.children, partner.children, block, partner)
    taken = set(partners.values())
    yield from (Change(None, block, parent, block) for index, block in enumerate(new) if index not in taken)


def _partners(old: Sequence[Block], new: Sequence[Block]) -> dict[int, int]:
    """For each old block that is still there, as it was or reworded, the index of the new one."""
    unclaimed: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for index, block in enumerate(new):
        unclaimed[block.key].append(index)
    partners = {index: unclaimed[block.key].popleft() for index, block in enumerate(old) if unclaimed[block.key]}
    # A reworded block follows the same unchanged block as it did before.
    removed = _runs(old, partners)
    added = _runs(new, {index: index for index in partners.values()})
    for run, indexes in removed.items():
        partners |= _most_alike(old, indexes, new, added.get(run, []))
    return partners


def _runs(blocks: Sequence[Block], unchanged: dict[int, int]) -> dict[tuple[int, bool], list[int]]:
    """The other blocks, grouped by the unchanged block before them and by whether they are headings."""
    runs = defaultdict(list)
    anchor = -1
    for index, block in enumerate(blocks):
        if index in unchanged:
            anchor = unchanged[index]
        else:
            runs[anchor, bool(block.level)].append(index)
    return runs


def _most_alike(old: Sequence[Block], removed: list[int], new: Sequence[Block], added: list[int]) -> dict[int, int]:
    if len(removed) * len(added) > _MOST_PAIRS:
        return dict(zip(removed, added, strict=False))

    def likeness(pair: tuple[int, int]) -> float:
        first, second = old[pair[0]].wording, new[pair[1]].wording
        return SequenceMatcher(None, first[:_COMPARED_LENGTH], second[:_COMPARED_LENGTH]).quick_ratio()

    pairs: dict[int, int] = {}
    for old_index, new_index in sorted(product(removed, added), key=likeness, reverse=True):
        if old_index not in pairs and new_index not in pairs.values():
            pairs[old_index] = new_index
    return pairs


def item_count(change: Change) -> int:
    """How many items a change amends. A whole section counts as the items in it."""
    if change.old and change.new:
        return 1
    block = change.old or change.new
    return _items_in(block) if block else 0


def _items_in(block: Block) -> int:
    return max(1, sum(map(_items_in, block.children))) if block.level else 1


def _outline(document: Constitution) -> Iterator[tuple[object, Located]]:
    """All that the document says, piece by piece, with each piece's place."""
    if front_matter := document.front_matter:
        yield front_matter.value, front_matter
    for depth, block in flattened(document.blocks):
        yield (depth, block.level, block.key), block


def first_difference(old: Constitution, new: Constitution) -> Located | None:
    """Where `new` first says something else than `old`. None if they differ only in spelling and layout."""
    place: Located = first_line(new.text)
    for before, after in zip_longest(_outline(old), _outline(new)):
        place = after[1] if after else place
        if before is None or after is None or before[0] != after[0]:
            return Span(place.start, place.end)
    return None


def is_same(old: Constitution | None, new: Constitution | None) -> bool:
    return old is not None and new is not None and first_difference(old, new) is None


def digest(document: Constitution) -> str:
    """As a finding's subject, this keeps an old fault from covering for a further change."""
    content = json.dumps([piece for piece, _ in _outline(document)], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:12]
