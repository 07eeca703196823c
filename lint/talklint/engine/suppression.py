"""`<!-- talklint-ignore RULE: reason -->` and `<!-- talklint-ignore-file RULE: reason -->`."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from talklint.engine.format import Document, Item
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
    covers: Span | Item | None
    alone: bool
    """Whether its comment names no other rule."""


class Suppressions:
    def __init__(self, document: Document, items: Sequence[Item]) -> None:
        self._text = document.text
        self._directives: list[_Directive] = []
        self._used: set[_Directive] = set()
        self._by_rule: dict[str, list[_Directive]] = defaultdict(list)
        anchors = [item.anchor for item in items]
        for comment in document.comments:
            if found := _DIRECTIVE.fullmatch(narrow(self._text[comment.start : comment.end])):
                index = bisect_left(anchors, comment.end)
                covers = Span(0, len(self._text) + 1) if found[1] else next(iter(items[index : index + 1]), None)
                names = found[2].replace(",", " ").replace("、", " ").lower().split() or [""]
                has_reason = any(map(str.isalnum, found[3] or ""))
                self._directives += [_Directive(comment, name, has_reason, covers, len(names) == 1) for name in names]
        for directive in self._directives:
            if directive.has_reason and directive.covers:
                self._by_rule[directive.rule].append(directive)

    def hides(self, rule: str, problem: Problem) -> bool:
        directives = self._by_rule.get(rule, [])
        before = bisect_left(directives, problem.start, key=lambda directive: directive.comment.start)
        # Those for the file stand anywhere; one for an item stands shortly before it.
        for directive in (*directives[max(0, before - 4) : before + 1][::-1], *self._for_file(rule)):
            if directive.covers and directive.covers.start <= problem.start <= directive.covers.end:
                self._used.add(directive)
                return True
        return False

    def _for_file(self, rule: str) -> list[_Directive]:
        key = f"{rule} file"
        if key not in self._by_rule:
            whole = Span(0, len(self._text) + 1)
            self._by_rule[key] = [it for it in self._by_rule.get(rule, []) if it.covers == whole][:1]
        return self._by_rule[key]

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
