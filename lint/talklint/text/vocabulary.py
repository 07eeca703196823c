"""Finding listed words in folded text, and the lists of rules/vocabulary with the user's additions."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, groupby
from operator import itemgetter

from talklint.catalogue import data_files
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.words import alternatives, occurrences

_ENGLISH_GAP, _CHINESE_GAP = "[^,;]{0,24}", "[^,;]{0,8}"

Additions = tuple[tuple[str, tuple[str, ...]], ...]


def find_words(folded: str, words: Iterable[str]) -> Iterator[Span]:
    """Where any of `words` stand, in order. Of two that overlap, the earlier wins, and then the longer.

    Part of a longer English word is no match.
    """
    present = sorted(filter(folded.__contains__, words), key=len)
    ends = {start: start + len(word) for word in present for start in occurrences(folded, word)}
    covered = 0
    for start in sorted(ends):
        if start >= covered:
            covered = ends[start]
            yield Span(start, covered)


@cache
def built_in_words() -> dict[str, tuple[str, ...]]:
    return {name: tuple(words) for lists in data_files("vocabulary").values() for name, words in lists.items()}


class Vocabulary:
    def __init__(self, additions: Additions) -> None:
        self.words = dict(built_in_words())
        for name, words in additions:
            self.words[name] += tuple(filter(None, (fold(word).strip() for word in words)))
        self.sets = {name: frozenset(words) for name, words in self.words.items()}
        self._by_initial = cache(self._index)
        # Most of what is looked up is a label, and labels recur.
        self.find = lru_cache(maxsize=1024)(self._find)

    def _index(self, names: tuple[str, ...]) -> dict[str, list[str]]:
        """The words of these lists, under their first characters."""
        words = sorted(word for name in names for word in self.words[name])
        return {initial: list(group) for initial, group in groupby(words, key=itemgetter(0))}

    def _find(self, text: str, *names: str) -> tuple[str, int, int] | None:
        """Which of the lists has the first word in `text`, and where that word starts and ends."""
        index = self._by_initial(names)
        for start, end in find_words(text, chain.from_iterable(map(index.__getitem__, index.keys() & text))):
            return next(name for name in names if text[start:end] in self.sets[name]), start, end
        return None

    def has(self, name: str, text: str) -> bool:
        return any(True for word in self.words[name] if word in text for _ in occurrences(text, word))

    def either(self, *names: str) -> str:
        """A regular expression for any word of these lists."""
        return alternatives(word for name in names for word in self.words[name])

    def denies_consensus(self, sentence: str) -> bool:
        """The `~` of `no ~consensus` stands for a few words of the same clause."""
        return any(
            re.search(re.escape(phrase).replace(r"\~", _ENGLISH_GAP if phrase.isascii() else _CHINESE_GAP), sentence)
            for phrase in self.words["no-consensus"]
            if phrase.partition("~")[0] in sentence
        )


_vocabulary = cache(Vocabulary)


def vocabulary(additions: Mapping[str, Sequence[str]] | None = None) -> Vocabulary:
    return _vocabulary(tuple((name, tuple(words)) for name, words in sorted((additions or {}).items())))
