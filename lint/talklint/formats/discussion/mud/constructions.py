"""Matching constructions: slots of words, with bounded gaps between them. rules/mud/zh.toml has the notation.

One pass over the text finds each construction's rarest slot. The other slots are looked for only near it,
so the time is linear, and most of them are never even prepared.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import product, starmap
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from talklint.text.words import stands_alone

_GAP = re.compile(r" (\+|~\d+|\.\.\d+) ")
_CLASS = re.compile(r"\{([a-z-]+)\}")
CLAUSE_END = re.compile(r"[,;:。.!?\n|—…]")
_LONGEST_FILLER = 8
_LAST_BEFORE_HAN = "\u33ff"


class Match(NamedTuple):
    start: int
    end: int
    group: str


class _Link(NamedTuple):
    """A slot, as it is reached from the one on the anchor's side."""

    slot: str
    gap: str
    width: int


class _Construction(NamedTuple):
    group: str
    before: list[_Link]
    """From the anchor outward."""
    after: list[_Link]
    ends_clause: bool
    may_follow: set[str]
    """The characters that can come right after the anchor; none if any can."""


def _anchor_of(written: str) -> str:
    slots = written.partition("*")[2] or written
    return _GAP.split(slots.removesuffix(" $"), 1)[0]


def _finder(words: list[str]) -> AhoCorasick:
    # This form is the quickest to build, and there are many to build.
    return AhoCorasick(words, implementation=Implementation.ContiguousNFA)


class Grammar:
    """The word classes and constructions of one language."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._classes: Mapping[str, str] = data["words"]
        self.unit: int = data["characters-a-unit"]
        self.words = cache(self._expand)
        self._automaton = cache(lambda slot: _finder(self.words(slot)))
        self._repetitions = [(group, re.compile(it)) for group, each in data["repetitions"].items() for it in each]
        self._written: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for group, constructions in data["constructions"].items():
            for written in constructions:
                self._written[_anchor_of(written)].append((group, written))
        self._anchor_slots = [slot for slot in self._written for _ in self.words(slot)]
        self._anchors = _finder([word for slot in self._written for word in self.words(slot)])
        self._prepared = cache(self._prepare)
        self._candidates = lru_cache(maxsize=4096)(self._fitting)

    def _expand(self, slot: str) -> list[str]:
        """`都{good}|各有` as the words that it stands for."""
        words: list[str] = []
        for choice in slot.split("|"):
            if "{" in choice:
                parts = _CLASS.split(choice)
                options = (self.words(self._classes[it]) if at % 2 else (it,) for at, it in enumerate(parts))
                words += map("".join, product(*options))
            else:
                words.append(choice)
        return words

    def find(self, slot: str, text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
        """Where the words of `slot` stand in `text[start:end]`."""
        if start < 0:
            start = 0
        found = self._automaton(slot).find_matches_as_indexes(text[start:end], True)
        if not found:
            return []
        spans = [(start + left, start + right) for _, left, right in found]
        return spans if self.unit == 1 else [span for span in spans if stands_alone(text, *span)]

    def without(self, slot: str, text: str) -> str:
        """`text` with the words of `slot` and the spaces taken out."""
        for start, end in self.find(slot, text):
            text = text[:start] + " " * (end - start) + text[end:]
        return text.replace(" ", "")

    def matches(self, text: str) -> Iterator[Match]:
        for group, repetition in self._repetitions:
            for found in repetition.finditer(text):
                yield Match(*found.span(), group)
        for index, start, end in self._anchors.find_matches_as_indexes(text, True):
            if self.unit > 1 and not stands_alone(text, start, end):
                continue
            for group, before, after, ends_clause, _ in self._candidates(index, text[end : end + 1]):
                last = self._reach(after, text, end, True, ends_clause)
                first = None if last is None else self._reach(before, text, start, False)
                if first is not None and last is not None and not self._is_in_other_word(text, start, end, last):
                    yield Match(first, last, group)

    def _fitting(self, anchor: int, following: str) -> list[_Construction]:
        """One look at the character after an anchor rules out most of its constructions."""
        prepared = starmap(self._prepared, self._written[self._anchor_slots[anchor]])
        return [it for it in prepared if following <= _LAST_BEFORE_HAN or following in (it.may_follow or following)]

    def _prepare(self, group: str, written: str) -> _Construction:
        ends_clause = written.endswith(" $")
        parts = _GAP.split(written.removesuffix(" $"))
        anchor = next((at for at, slot in enumerate(parts) if slot.startswith("*")), 0)
        before = [self._link(parts[at], parts[at + 1]) for at in range(anchor - 2, -1, -2)]
        after = [self._link(parts[at], parts[at - 1]) for at in range(anchor + 2, len(parts), 2)]
        if after:
            following = f"{after[0].slot}|{{filler}}" if after[0].gap == "+" else ""
        else:
            following = "{particle}" if ends_clause else ""
        return _Construction(group, before, after, ends_clause, {word[0] for word in self.words(following) if word})

    def _link(self, slot: str, gap: str) -> _Link:
        return _Link(slot, gap, self.unit * (_LONGEST_FILLER if gap == "+" else int(gap.lstrip("~."))))

    def _reach(self, links: list[_Link], text: str, at: int, forward: bool, ends_clause: bool = False) -> int | None:
        """How far the slots after (or before) `at` reach, if they are all there."""
        if not links:
            return at if not ends_clause or self._ends_clause(text, at) else None
        slot, gap, width = links[0]
        window = width + 8 * self.unit
        found = self.find(slot, text, at, at + window) if forward else self.find(slot, text, at - window, at)[::-1]
        for start, end in found:
            between = text[at:start] if forward else text[end:at]
            if len(between) <= width + 1 and self._bridges(gap, between):
                edge = self._reach(links[1:], text, end if forward else start, forward, ends_clause)
                if edge is not None:
                    return edge
        return None

    def _bridges(self, gap: str, between: str) -> bool:
        if not between.strip():
            return True
        if gap == "+":
            return not self.without("{filler}", between)
        if gap[0] == "~":
            return not CLAUSE_END.search(between) and not self.find("{not}", between)
        if "\n" in between or "|" in between or self.find("{refutation}", CLAUSE_END.split(between)[-1]):
            return False
        return not self.find("{not}", between, len(between) - self.unit)

    def _ends_clause(self, text: str, at: int) -> bool:
        rest = CLAUSE_END.split(text[at : at + 8 * self.unit], 1)[0]
        return not rest or not any(map(str.isalnum, self.without("{particle}", rest)))

    def _is_in_other_word(self, text: str, start: int, end: int, last: int) -> bool:
        """有理 in 有理赔, or `a point` in `a point deducted`."""
        others = self.find("{other-word}", text, start - 8 * self.unit, last + 8 * self.unit)
        return any(left < edge < right for left, right in others for edge in (start, end, last))
