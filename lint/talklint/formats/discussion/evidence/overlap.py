"""A claim as the terms by which it can be found in what was said. Everything here is folded text.

Chinese gives characters and pairs of characters, and English gives word stems.
"""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from ahocorasick_rs import AhoCorasick

from talklint.catalogue import data_file

# Three letters or more, or two digits. Starting with one class keeps the search quick.
_WORD = re.compile(r"[a-z0-9](?:(?<=[a-z])[a-z]{2,}|(?<=[0-9])[0-9]+)")
_HAN_RUN = re.compile(r"[^\x00-\x7f的\W]+")
_STEM_LENGTH = 6
# A claim is a sentence or two. Its start says enough about a longer one.
LONGEST_CLAIM = 600
# Fewer words than this say too little to be called invented.
SHORTEST_CLAIM = 3


@cache
def _empty() -> frozenset[str]:
    data = data_file("discussion/wording/evidence")
    return frozenset((*data["empty-characters"], *data["empty-words"].split()))


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer

    stem: Callable[[str], str] = Stemmer.Stemmer("english").stemWord
    return stem


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _stemmer()(word)[:_STEM_LENGTH].removesuffix("i")


@cache
def _thesaurus() -> tuple[AhoCorasick, list[list[str]]]:
    """A finder of every word that has synonyms, and the synonyms of each."""
    groups = [group.split() for group in data_file("discussion/wording/evidence")["synonyms"]]
    return AhoCorasick([word for group in groups for word in group]), [group for group in groups for _ in group]


class Claim:
    def __init__(self, folded: str, names: Iterable[str] = ()) -> None:
        text = folded[:LONGEST_CLAIM]
        for name in names:
            text = text.replace(name, " ")
        self.text = text
        empty = _empty()
        runs = [] if text.isascii() else _HAN_RUN.findall(text)
        self.units = units = set("".join(runs)) - empty
        self.pairs = {one + other for run in runs for one, other in pairwise(run) if one in units or other in units}
        self.size = len(units) // 2
        """About how many words it has."""
        if words := _WORD.findall(text):
            stems = {_stem(word) for word in words if word not in empty}
            self.size += len(stems)
            self.units |= stems
            self.pairs |= stems

    def pairs_in(self, speech: Container[str]) -> float:
        """The share of its wording that `speech` has."""
        return len([pair for pair in self.pairs if pair in speech]) / (len(self.pairs) or 1)

    def support(self, speech: Container[str], enough: float = 1.0) -> float:
        """From 0 to 1, how much of it `speech` has. The count may stop once it reaches `enough`."""
        units = {unit for unit in self.units if unit in speech}
        if (share := self._share(units, set())) >= enough:
            return share
        pairs = {pair for pair in self.pairs if pair in speech}
        if self._share(units, pairs) < enough:
            for word, synonyms in self.synonyms:
                if any(map(speech.__contains__, synonyms)):
                    units |= self._covered_by(word) & self.units
                    pairs |= {word} & self.pairs
        return self._share(units, pairs)

    def _share(self, units: set[str], pairs: set[str]) -> float:
        return (len(units) / (len(self.units) or 1) + len(pairs) / (len(self.pairs) or 1)) / 2

    def _covered_by(self, word: str) -> set[str]:
        if word.isascii():
            return {unit for unit in self.units if unit.startswith(word) or word.startswith(unit)}
        return set(word)

    @cached_property
    def synonyms(self) -> list[tuple[str, list[str]]]:
        finder, groups = _thesaurus()
        found = finder.find_matches_as_indexes(self.text, overlapping=True)
        return [(self.text[start:end], groups[index]) for index, start, end in found]
