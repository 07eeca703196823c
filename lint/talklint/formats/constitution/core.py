"""What may be done to an Immutable Core: add an item, but no exception to one, and mark an item as disputed.

A mark, `[disputed by ridge-001 at 2026-03-09]`, holds a persona and a time, and no other words. So does a signature.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talklint.formats.constitution.diff import Change, changes
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.text.fold import fold, narrow
from talklint.text.rendering import one_line, wording_of
from talklint.text.vocabulary import Vocabulary

_HAN = "\u3400-\u9fff"
# Square or lenticular brackets with their content, also as code
_BRACKETED = re.compile(r"(`?)[\[【]([^\[\]【】]++)[\]】]\1")
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{_HAN}]) (?=[{_HAN}])")
# Where the words of `MaraQuill` and `Mara Quill` meet
_NAME_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|([A-Z][a-z]+) (?=[A-Z])")
_WORD = rf"[^\W\d_{_HAN}]{{1,14}}+"
# Up to three joined words, and up to four Chinese characters
_NAME = re.compile(rf"(?:{_WORD}(?:[-_.'\d]++{_WORD}){{0,2}})?[{_HAN}]{{0,4}}")
_AROUND_NAME = " 0123456789`'\"「」“”()@#:,;.。、/|·+_-–—"


def _is_name_and_time(text: str, opening: str, vocabulary: Vocabulary) -> bool:
    """Whether `text` starts with the pattern `opening`, and then gives no more than a persona and a time."""
    folded = fold(_NAME_JOINT.sub(r"\1-", _WRAP_IN_CHINESE.sub("", narrow(text).strip())))
    if not (opened := re.match(opening, folded)):
        return False
    connective, unit = vocabulary.either("mark-connective"), vocabulary.either("time-unit")
    around_name = rf"(?<![a-z])(?:{connective})(?![a-z])|\d ?(?:{unit})(?![a-z])"
    name = re.sub(around_name, " ", folded[opened.end() :]).strip(_AROUND_NAME)
    words = re.sub(r"[\W\d_]+", " ", name)
    has_clause = re.search(vocabulary.either("exception"), words) or vocabulary.find(words, "no-name", "referring-back")
    return bool(_NAME.fullmatch(name) and not has_clause)


def _marks(text: str, vocabulary: Vocabulary) -> list[str]:
    bracketed = _BRACKETED.finditer(narrow(text))
    return [found[0] for found in bracketed if _is_name_and_time(found[2], vocabulary.either("disputed"), vocabulary)]


def _unmarked(text: str, marks: Iterable[str]) -> str:
    known = set(marks)
    return _BRACKETED.sub(lambda found: "" if found[0] in known else found[0], narrow(text))


def guarded(block: Block, vocabulary: Vocabulary) -> Block:
    """`block` without the marks and the signature lines in it, which are free to change."""
    # A signature opens with a dash or a word such as "signed", and gives a year or a version.
    signature = rf"(?=.*(?:\d{{4}}|\bv\d))(?:[—–-]+|{vocabulary.either('signature')})"
    inner = (
        child for child in block.children if child.children or not _is_name_and_time(child.text, signature, vocabulary)
    )
    children = (guarded(child, vocabulary) for child in inner)
    # The marks are found in the block's text, since only its spaces tell a name from a clause.
    wording = wording_of(_unmarked(block.wording, map(wording_of, _marks(block.text, vocabulary))))
    return block._replace(wording=wording, children=tuple(it for it in children if it.wording or it.children))


class CoreGuard(NamedTuple):
    vocabulary: Vocabulary
    retracted: frozenset[str]
    """The wordings of the items that the owner has retracted."""

    @classmethod
    def for_actor(cls, actor: str, retractions: Iterable[str], vocabulary: Vocabulary) -> "CoreGuard":
        """A retraction is written `<actor>: <the item's words>`."""
        parts = (retraction.partition(":") for retraction in retractions)
        items = (one_line(item) for name, _, item in parts if name.strip() == actor)
        return cls(vocabulary, frozenset(wording_of(_unmarked(item, _marks(item, vocabulary))) for item in items))

    def breaches(self, old: Constitution, new: Constitution) -> Iterator[Change]:
        found = changes(old.core, new.core)
        # A creed that is written may not change at all, so it takes no further item either.
        is_sealed = old.form == "persona" and bool(old.core)
        return (
            it for it in found if (not self._is_retracted(it.old) if it.old else is_sealed or self._is_exception(it))
        )

    def keeps(self, baseline: Constitution | None, document: Constitution | None) -> bool:
        """Whether there is a `document`, and it leaves whole the core of any `baseline`."""
        return document is not None and not (baseline and any(self.breaches(baseline, document)))

    def _is_retracted(self, block: Block) -> bool:
        return wording_of(_unmarked(block.text, _marks(block.text, self.vocabulary))) in self.retracted

    def _is_exception(self, addition: Change) -> bool:
        """Whether a new block limits an old item, and is not an item of its own."""
        block, parent, vocabulary = addition.new, addition.parent, self.vocabulary
        if block is None or parent is None or self._is_retracted(parent):
            return False
        opening_mark = re.compile(rf"\W*?[\[【] ?(?:{vocabulary.either('disputed')})")
        is_objection = opening_mark.match(fold(block.text))
        # An objection's grounds may go on in the items under it.
        text = " ".join(inner.text for inner in flattened([block])) if is_objection else block.text
        folded = fold(_unmarked(text, _marks(text, vocabulary)))
        # A mark that is still there holds other words.
        if opening_mark.match(folded):
            return True
        limit = vocabulary.find(folded, "exception", "referring-back")
        opens_with_limit = limit is not None and not any(map(str.isalnum, folded[: limit[1]]))
        if parent.level or parent.wording.endswith(":") or vocabulary.has("anti-patterns", fold(parent.text)):
            # The parent heads a list, in which "Unless asked, never push" is a rule of its own.
            return opens_with_limit and not vocabulary.has("obligation", folded)
        is_first_sub_item = not parent.children and not is_objection
        return is_first_sub_item or opens_with_limit or vocabulary.has("exception", folded)
