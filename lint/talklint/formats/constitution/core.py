"""Which changes break an Immutable Core. Adding an item is allowed, and adding an exception to one is not."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talklint.formats.constitution.diff import Change, changes
from talklint.formats.constitution.model import Block, Constitution
from talklint.formats.constitution.wording import one_line, without_dispute_marks, wording_of
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary


class CoreGuard(NamedTuple):
    vocabulary: Vocabulary
    retracted: frozenset[str]
    """The wordings of the items that the owner has retracted."""

    @classmethod
    def for_actor(cls, actor: str, retractions: Iterable[str], vocabulary: Vocabulary) -> "CoreGuard":
        """A retraction is written `<actor>: <the item's words>`."""
        parts = (retraction.partition(":") for retraction in retractions)
        items = (one_line(item) for name, _, item in parts if name.strip() == actor)
        return cls(vocabulary, frozenset(without_dispute_marks(wording_of(item), vocabulary) for item in items))

    def breaches(self, old: Constitution, new: Constitution) -> Iterator[Change]:
        for change in changes(old.core, new.core):
            is_breach = not self._is_retracted(change.old) if change.old else self._is_exception(change)
            if is_breach:
                yield change

    def _is_retracted(self, block: Block) -> bool:
        return without_dispute_marks(wording_of(block.text), self.vocabulary) in self.retracted

    def _is_exception(self, addition: Change) -> bool:
        """Whether a new block limits an old item, and is not an item of its own."""
        block, parent = addition.new, addition.parent
        if block is None or parent is None or self._is_retracted(parent):
            return False
        folded = fold(block.text)
        if self._heads_a_list(parent):
            # "Unless asked, never push" is a rule of its own.
            return self._opens_as_exception(folded) and not self.vocabulary.has("obligation", folded)
        is_first_sub_item = not parent.children and not self._is_objection(block)
        return is_first_sub_item or self._opens_as_exception(folded) or self.vocabulary.has("exception", folded)

    def _is_objection(self, block: Block) -> bool:
        """Whether the block is a `[disputed …]` mark followed by its grounds."""
        marked = wording_of(block.text)
        return marked != block.wording and marked.endswith(block.wording)

    def _opens_as_exception(self, folded: str) -> bool:
        found = self.vocabulary.find(folded, "exception", "referring-back")
        return found is not None and not any(map(str.isalnum, folded[: found[1]]))

    def _heads_a_list(self, block: Block) -> bool:
        is_label = block.wording.endswith(":") or self.vocabulary.has("anti-patterns", fold(block.text))
        return bool(block.level) or is_label
