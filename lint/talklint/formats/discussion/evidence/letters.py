"""Text as its letters alone, so that script, width, case, punctuation and markup never decide a match."""

import re
from collections.abc import Iterator
from functools import cached_property

from talklint.model.span import Span
from talklint.text.plain import PlainText, plain_text
from talklint.text.sentences import sentences
from talklint.text.vocabulary import vocabulary

# A letter, a digit, or the point of 3.5
_LETTER = re.compile(r"[^\W_]|(?<=\d)\.(?=\d)")
# The rest
_NOT_A_LETTER = re.compile(r"[\W_](?<!\d\.(?=\d))")
# 35 or 3.5, and each side of 3-5 or 1/2
_NUMBER = re.compile(r"\d+(?:\.\d+|,\d{3}(?!\d))*")
# can't, 3.5, 1,200
_SPELLED_WORD = re.compile(rf"{_NUMBER.pattern}|[a-zß-ɏͰ-ԯ]+(?:'t\b)?")
# One of those, or one character of a script that has no spaces
_WORD = re.compile(rf"{_SPELLED_WORD.pattern}|[^\W_]")
# The signs that are no mere punctuation: those of x < 5, $5, +5 and -5
_SIGN = re.compile(r"[<>≤≥≠$€£¥+]|(?<![a-z\d-])-(?=\d)")
_LINE = re.compile(r".+")


def letters_of(folded: str) -> str:
    return _NOT_A_LETTER.sub("", folded)


def words_of(folded: str) -> list[str]:
    """The words of `folded`. Each Chinese character counts as one."""
    return _WORD.findall(folded)


def signs_of(folded: str) -> list[str]:
    return _SIGN.findall(folded)


def _numbers_of(folded: str) -> list[str]:
    return [number.replace(",", "") for number in _NUMBER.findall(folded)]


def _reads_alike(quote: str, said: str) -> bool:
    """Whether texts with the same letters have the same numbers, and no sign in place of another."""
    given, real = set(signs_of(quote)), set(signs_of(said))
    return _numbers_of(quote) == _numbers_of(said) and (given <= real or real <= given)


def plain_folded(text: str) -> str:
    return plain_text(text).folded


class Letters:
    """The letters of a passage, and the way back to its text."""

    def __init__(self, plain: PlainText) -> None:
        self.plain = plain
        self.text = letters_of(plain.folded)

    def occurrences(self, folded: str, after: int = 0) -> Iterator[Span]:
        """Where the letters of `folded` stand as whole words in the plain text, from the offset `after` on."""
        letters = letters_of(folded)
        at = self.text.find(letters)
        while at >= 0:
            start, end = self._offsets[at], self._offsets[at + len(letters) - 1] + 1
            is_whole = start >= after and not self._cuts_a_word(start) and not self._cuts_a_word(end)
            if is_whole and _reads_alike(folded, self._with_sign(start, end)):
                yield Span(start, end)
            at = self.text.find(letters, at + 1)

    def _cuts_a_word(self, at: int) -> bool:
        """A number in Chinese characters is a word too: 三十五 does not hold 十五."""
        neighbours = self.plain.folded[max(at - 1, 0) : at + 1]
        return at in self._inside_words or (len(neighbours) == 2 and neighbours.isnumeric())

    def _with_sign(self, start: int, end: int) -> str:
        folded = self.plain.folded
        return folded[start - 1 if start and _SIGN.match(folded, start - 1) else start : end]

    @cached_property
    def sentences(self) -> list[Span]:
        """The sentences of the plain text, in which each line is a block of its own."""
        return [
            Span(line.start() + start, line.start() + end)
            for line in _LINE.finditer(self.plain.folded)
            for start, end in sentences(line[0], vocabulary())
        ]

    @cached_property
    def _offsets(self) -> list[int]:
        return [letter.start() for letter in _LETTER.finditer(self.plain.folded)]

    @cached_property
    def _inside_words(self) -> set[int]:
        words = _SPELLED_WORD.finditer(self.plain.folded)
        return {at for word in words for at in range(word.start() + 1, word.end())}
