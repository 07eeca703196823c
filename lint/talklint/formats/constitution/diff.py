"""What differs between two versions, item by item."""

import hashlib
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import zip_longest
from typing import NamedTuple

from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.model.span import Located, Span, first_line
from talklint.text.fold import fold

# An English word, or any other letter
_WORD = re.compile(r"[a-z0-9]+|\w")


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
    added_runs = _runs(new, {index: index for index in partners.values()})
    for run, removed in _runs(old, partners).items():
        added = added_runs.get(run, {})
        partners.update(zip(_most_alike(removed, added), _most_alike(added, removed), strict=True))
    return partners


def _runs(blocks: Sequence[Block], unchanged: dict[int, int]) -> dict[tuple[int, bool], dict[int, set[str]]]:
    """The words of the other blocks, grouped by the unchanged block before them and by whether they are headings."""
    runs: dict[tuple[int, bool], dict[int, set[str]]] = defaultdict(dict)
    anchor = -1
    for index, block in enumerate(blocks):
        anchor = unchanged.get(index, anchor)
        if index not in unchanged:
            runs[anchor, bool(block.level)][index] = words_of(block)
    return runs


def _most_alike(run: dict[int, set[str]], other: dict[int, set[str]]) -> list[int]:
    """As many indexes of `run` as `other` has, in order: those with the largest share of their words in `other`."""
    words = set().union(*other.values())
    return sorted(nlargest(len(other), run, key=lambda index: len(run[index] & words) / (len(run[index]) + 1)))


def words_of(block: Block) -> set[str]:
    return set(_WORD.findall(fold(block.text)))


class ItemChange(NamedTuple):
    old: str | None
    """None for an added item."""
    new: str | None
    """None for a removed item."""

    def marked(self) -> list[str]:
        """As the lines of a diff."""
        return [f"{mark} {text}" for mark, text in (("-", self.old), ("+", self.new)) if text is not None]


def by_item(found: Iterable[Change]) -> Iterator[Change]:
    """A change for each item. A block that is added or removed takes those under it along."""
    for change in found:
        if change.old and change.new:
            yield change
        elif change.old:
            yield from (change._replace(old=block) for block in flattened([change.old]))
        elif change.new:
            yield from (change._replace(new=block) for block in flattened([change.new]))


def item_changes(found: Iterable[Change]) -> list[ItemChange]:
    return [ItemChange(old.text if old else None, new.text if new else None) for old, new, _, _ in by_item(found)]


def _outline(document: Constitution) -> list[tuple[object, Located]]:
    """All that the document says, piece by piece, with each piece's place."""
    front_matter = document.front_matter
    return [*([(front_matter.value, front_matter)] if front_matter else []), *_with_depth(document.blocks)]


def _with_depth(blocks: Sequence[Block], depth: int = 0) -> Iterator[tuple[object, Located]]:
    for block in blocks:
        yield (depth, block.level, block.key), block
        yield from _with_depth(block.children, depth + 1)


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
