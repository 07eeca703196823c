"""The labels of vocabulary.toml, with the user's additions."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from ahocorasick_rs import AhoCorasick

from talklint.catalogue import data_file
from talklint.text.fold import fold
from talklint.text.words import earliest

Additions = tuple[tuple[str, tuple[str, ...]], ...]
_LONGEST_FORMULA = 32


class Vocabulary:
    def __init__(self, additions: Additions) -> None:
        self.words = {name: tuple(words) for name, words in data_file("vocabulary").items()}
        for name, words in additions:
            self.words[name] += tuple(filter(None, (fold(word).strip() for word in words)))
        self.sets = {name: frozenset(words) for name, words in self.words.items()}
        self.starts = cache(self._starts)
        self._automata: dict[str, AhoCorasick] = {}

    def find(self, text: str, names: Sequence[str]) -> tuple[str, int, int] | None:
        """Which of the lists `names` has the first word in `text`, and where that word starts and ends."""
        hits = [
            (hit[0], -len(hit[1]), rank) for rank, name in enumerate(names) if (hit := earliest(text, self.words[name]))
        ]
        if not hits:
            return None
        start, minus_length, rank = min(hits)
        return names[rank], start, start - minus_length

    def has(self, name: str, text: str) -> bool:
        return any(map(text.__contains__, words := self.words[name])) and earliest(text, words) is not None

    def is_made_of(self, text: str, *names: str) -> bool:
        """Whether a short `text` has words of these lists, and no others."""
        if len(text) > _LONGEST_FORMULA or text.lstrip("(*[")[:1] not in {start[0] for start in self.starts(*names)}:
            return False
        return not any(map(str.isalnum, re.sub("|".join(map(self.either, names)), "", text)))

    def _starts(self, *names: str) -> frozenset[str]:
        """The first two characters of their words, by which most text is told from them at a glance."""
        return frozenset(word[:2] for name in names for word in self.words[name])

    def either(self, name: str) -> str:
        """A regular expression for any word of a list."""
        return "|".join(map(re.escape, sorted(self.words[name], key=len, reverse=True)))

    def denies_consensus(self, sentence: str) -> bool:
        for phrase in self.words["no-consensus"]:
            before, _, after = phrase.partition("~")
            if before in sentence and after in sentence:
                gap = 24 if phrase.isascii() else 8
                if re.search(f"{re.escape(before)}[^,;]{{0,{gap}}}{re.escape(after)}", sentence):
                    return True
        return False

    def present(self, name: str, text: str) -> tuple[str, ...]:
        """The words of a list that occur in a long `text`, found in one pass."""
        if name not in self._automata:
            self._automata[name] = AhoCorasick(self.words[name])
        return tuple(dict.fromkeys(self._automata[name].find_matches_as_strings(text, overlapping=True)))


@cache
def _vocabulary(additions: Additions) -> Vocabulary:
    return Vocabulary(additions)


def vocabulary(additions: Mapping[str, Sequence[str]] | None = None) -> Vocabulary:
    return _vocabulary(tuple((name, tuple(words)) for name, words in sorted((additions or {}).items())))
