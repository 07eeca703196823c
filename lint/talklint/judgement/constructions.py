"""Matching constructions: slots of words, with bounded gaps between them. rules/mud/zh.toml has the notation.

One pass over the text finds each construction's rarest slot. The other slots are looked for only near it,
so the time is linear, and most of them are never even prepared.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick

from talklint.text.pattern import pattern
from talklint.text.words import stands_alone

_GAP = pattern(r" (\+|~\d+|\.\.\d+) ")
_CLASS = pattern(r"\{([a-z-]+)\}")
CLAUSE_END = pattern(r"[,;:。.!?\n|—…]")
_LONGEST_FILLER = 8
_LAST_BEFORE_HAN = "\u33ff"


class Match(NamedTuple):
    start: int
    end: int
    group: str


class _Construction:
    def __init__(self, group: str, written: str) -> None:
        parts = _GAP.split(written.removesuffix(" $"))
        self.group = group
        self.slots = [slot.removeprefix("*") for slot in parts[::2]]
        self.gaps = parts[1::2]
        self.anchor = next((index for index, slot in enumerate(parts[::2]) if slot.startswith("*")), 0)
        self.ends_clause = written.endswith(" $")


class Grammar:
    """The word classes and constructions of one language."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._classes: Mapping[str, str] = data["words"]
        self.unit: int = data["characters-a-unit"]
        self.words = cache(self._expand)
        self._automaton = cache(lambda slot: AhoCorasick(self.words(slot)))
        self._repetitions = [(group, re.compile(it)) for group, each in data["repetitions"].items() for it in each]
        self._may_follow = cache(self._next_characters)
        anchored = defaultdict(list)
        for group, constructions in data["constructions"].items():
            for written in constructions:
                construction = _Construction(group, written)
                anchored[construction.slots[construction.anchor]].append(construction)
        self._anchored = [constructions for slot, constructions in anchored.items() for _ in self.words(slot)]
        self._anchors = AhoCorasick([word for slot in anchored for word in self.words(slot)])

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
        kept = list(text)
        for start, end in self.find(slot, text):
            kept[start:end] = " " * (end - start)
        return "".join(kept).replace(" ", "")

    def matches(self, text: str) -> Iterator[Match]:
        for group, repetition in self._repetitions:
            for found in repetition.finditer(text):
                yield Match(*found.span(), group)
        for index, start, end in self._anchors.find_matches_as_indexes(text, overlapping=True):
            if self.unit > 1 and not stands_alone(text, start, end):
                continue
            after = text[end : end + 1]
            for construction in self._anchored[index]:
                if (
                    after > _LAST_BEFORE_HAN
                    and (may_follow := self._may_follow(construction))
                    and after not in may_follow
                ):
                    continue
                last = self._reach(construction, text, construction.anchor, end, 1)
                first = None if last is None else self._reach(construction, text, construction.anchor, start, -1)
                if first is not None and last is not None and not self._is_in_other_word(text, start, end, last):
                    yield Match(first, last, construction.group)

    def _next_characters(self, construction: _Construction) -> set[str]:
        """Those that can come right after the anchor; none if any can. One look at it rules out most anchors."""
        anchor, gaps = construction.anchor, construction.gaps
        if anchor == len(gaps):
            following = "{particle}" if construction.ends_clause else ""
        else:
            following = f"{construction.slots[anchor + 1]}|{{filler}}" if gaps[anchor] == "+" else ""
        return {word[0] for word in self.words(following) if word}

    def _reach(self, construction: _Construction, text: str, slot: int, at: int, step: int) -> int | None:
        """How far the slots after (or before) `slot` reach from its edge `at`, if they are all there."""
        following = slot + step
        if following < 0:
            return at
        if following == len(construction.slots):
            return at if not construction.ends_clause or self._ends_clause(text, at) else None
        gap = construction.gaps[slot if step > 0 else following]
        width = self.unit * (_LONGEST_FILLER if gap == "+" else int(gap.lstrip("~.")))
        window = width + 8 * self.unit
        words = construction.slots[following]
        found = self.find(words, text, at, at + window) if step > 0 else self.find(words, text, at - window, at)[::-1]
        for start, end in found:
            between = text[at:start] if step > 0 else text[end:at]
            if len(between) <= width + 1 and self._bridges(gap, between):
                edge = self._reach(construction, text, following, end if step > 0 else start, step)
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
