"""Which changes break an Immutable Core. Adding an item is allowed, and adding an exception to one is not."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talklint.formats.constitution.diff import Change, changes
from talklint.formats.constitution.marks import opens_as_mark, unmarked
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.wording import one_line, wording_of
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
        return cls(vocabulary, frozenset(wording_of(unmarked(item, vocabulary)) for item in items))

    def breaches(self, old: Constitution, new: Constitution) -> Iterator[Change]:
        for change in changes(old.core, new.core):
            is_breach = not self._is_retracted(change.old) if change.old else self._is_exception(change)
            if is_breach:
                yield change

    def _is_retracted(self, block: Block) -> bool:
        return wording_of(unmarked(block.text, self.vocabulary)) in self.retracted

    def _is_exception(self, addition: Change) -> bool:
        """Whether a new block limits an old item, and is not an item of its own."""
        block, parent = addition.new, addition.parent
        if block is None or parent is None or self._is_retracted(parent):
            return False
        is_objection = opens_as_mark(block.text, self.vocabulary)
        # An objection's grounds may go on in the items under it.
        text = " ".join(inner.text for _, inner in flattened([block])) if is_objection else block.text
        folded = fold(unmarked(text, self.vocabulary))
        # A mark that is still there holds other words.
        if opens_as_mark(folded, self.vocabulary):
            return True
        if self._heads_a_list(parent):
            # "Unless asked, never push" is a rule of its own.
            return self._opens_as_exception(folded) and not self.vocabulary.has("obligation", folded)
        is_first_sub_item = not parent.children and not is_objection
        return is_first_sub_item or self._opens_as_exception(folded) or self.vocabulary.has("exception", folded)

    def _opens_as_exception(self, folded: str) -> bool:
        found = self.vocabulary.find(folded, "exception", "referring-back")
        return found is not None and not any(map(str.isalnum, folded[: found[1]]))

    def _heads_a_list(self, block: Block) -> bool:
        is_label = block.wording.endswith(":") or self.vocabulary.has("anti-patterns", fold(block.text))
        return bool(block.level) or is_label
