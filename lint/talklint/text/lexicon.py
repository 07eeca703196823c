"""Looking up the word that stands at a place in folded text, in scripts with and without spaces."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Generic, TypeVar

_Meaning = TypeVar("_Meaning")
# The place between "pass" and "port"
_INSIDE_ENGLISH_WORD = re.compile(r"(?<=[a-z])[a-z\d]")


class Lexicon(Generic[_Meaning]):
    """Words and their meanings. A regular expression of so many words would be slow to compile."""

    def __init__(self, meanings: Mapping[str, _Meaning]) -> None:
        self.meanings = meanings
        self._by_first_two: dict[str, list[str]] = defaultdict(list)
        for word in sorted(meanings, key=len, reverse=True):
            self._by_first_two[word[:2]].append(word)

    def word_at(self, text: str, start: int) -> str:
        """The longest word that starts there, or "". The start of a longer English word is none."""
        for word in self._by_first_two.get(text[start : start + 2], ()):
            if text.startswith(word, start) and not _INSIDE_ENGLISH_WORD.match(text, start + len(word)):
                return word
        character = text[start : start + 1]
        return character if character in self.meanings and not _INSIDE_ENGLISH_WORD.match(text, start + 1) else ""
