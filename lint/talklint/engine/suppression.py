"""`<!-- talklint-ignore RULE: reason -->` and `<!-- talklint-ignore-file RULE: reason -->`."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from talklint.engine.format import Document, Earlier, Handler, Item
from talklint.model.finding import OFF, Problem
from talklint.model.rule import Rule
from talklint.model.span import Edit, Span
from talklint.text.fold import narrow
from talklint.text.words import clip, nearest

_DIRECTIVE = re.compile(r"<!--\s*+talklint-ignore(-file)?(?![\w-])([^:]*?)(?::(.*))?-->", re.DOTALL)


class _Directive(NamedTuple):
    comment: Span
    rule: str
    has_reason: bool
    item: int | None
    """The index of the item that it covers, or None for the whole file."""
    alone: bool
    """Whether its comment names no other rule."""


class Suppressions:
    def __init__(self, document: Document, handler: Handler[Any, Any]) -> None:
        self._text = document.text
        self._handler = handler
        self._items = handler.items(document)
        self._directives: list[_Directive] = []
        self._used: set[_Directive] = set()
        anchors = [item.anchor for item in self._items]
        for comment in document.comments:
            if found := _DIRECTIVE.fullmatch(narrow(self._text[comment.start : comment.end])):
                item = None if found[1] else bisect_left(anchors, comment.end)
                names = found[2].replace(",", " ").replace("、", " ").lower().split() or [""]
                has_reason = any(map(str.isalnum, found[3] or ""))
                self._directives += [_Directive(comment, name, has_reason, item, len(names) == 1) for name in names]
        self._in_force = {(it.rule, it.item): it for it in reversed(self._directives) if it.has_reason}

    def disown_new(self, earlier: Earlier[Any] | None, guarded: Callable[[str], bool]) -> list[_Directive]:
        """Take out the directives on `guarded` rules that the earlier file didn't have in that place."""
        trusted: Container[tuple[str, int | None]] = ()
        if earlier:
            before = Suppressions(earlier.document, self._handler)
            moved = _successors(before._item_letters(), self._item_letters())
            trusted = {
                (rule, None if item is None else moved[item])
                for rule, item in before._in_force
                if item is None or item in moved
            }
        new = [
            key for key in self._in_force if guarded(key[0]) and key not in trusted and (key[0], None) not in trusted
        ]
        self._used.update(disowned := [self._in_force.pop(key) for key in new])
        return disowned

    def _item_letters(self) -> list[str]:
        texts = (_DIRECTIVE.sub("", self._text[item.start : item.end]) for item in self._items)
        return ["".join(filter(str.isalnum, text)) for text in texts]

    @cached_property
    def _covered(self) -> dict[str, list[tuple[Item, _Directive]]]:
        """By rule, the items that a directive covers, in order."""
        covered = defaultdict(list)
        for (rule, item), directive in reversed(self._in_force.items()):
            if item is not None and item < len(self._items):
                covered[rule].append((self._items[item], directive))
        return covered

    def hides(self, rule: str, problem: Problem) -> bool:
        covered = self._covered.get(rule, [])
        before = bisect_left(covered, problem.start, key=lambda pair: pair[1].comment.start)
        # A directive for an item stands shortly before it.
        near = reversed(covered[max(0, before - 4) : before + 1])
        for_item = (directive for item, directive in near if item.start <= problem.start <= item.end)
        if directive := next(for_item, None) or self._in_force.get((rule, None)):
            self._used.add(directive)
        return directive is not None

    def unused(self, rules: Mapping[str, Rule], not_run: set[str]) -> Iterator[Problem]:
        for directive in self._directives:
            name = clip(directive.rule)
            if not name:
                yield Problem(directive.comment, case="no-rule")
            elif directive.rule not in rules:
                yield Problem(directive.comment, name, case="unknown-rule", nearest=nearest(name, rules))
            elif not directive.has_reason:
                yield Problem(directive.comment, name, case="no-reason")
            elif directive not in self._used and rules[name].level != OFF and name not in not_run:
                yield Problem(
                    directive.comment, name, fix=self._removal(directive.comment) if directive.alone else None
                )

    def _removal(self, comment: Span) -> Edit:
        start, end = comment
        owns_line = self._text[start - 1 : start] in ("", "\n") and self._text[end : end + 1] == "\n"
        return Edit(start, end + owns_line, "")


def _successors(old: list[str], new: list[str]) -> dict[int, int]:
    """The index in `new` of each old item that is still there, as it was or edited in its place."""
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(None, old, new).get_opcodes()
    edited = {it: to for _, a, b, c, d in blocks for it, to in zip(range(a, b), range(c, d), strict=False)}
    places = {text: index for index, text in enumerate(new)}
    moved = {index: places[text] for index, text in enumerate(old) if text in places}
    return moved | edited
