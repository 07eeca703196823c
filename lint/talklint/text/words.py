"""Finding, comparing and quoting words, in scripts with and without spaces."""

import re
import shlex
from collections.abc import Iterable, Iterator

# Scripts that are written without spaces: kana and Chinese characters
_UNSPACED = "\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# The one tokeniser: "won't", "3.5", "ivo-perspective", "skill.md", or one Chinese character
WORD = re.compile(rf"(?=[^\W_])(?:(?:['_./-]?[^\W_{_UNSPACED}]++)++|.)")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_LATIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789")


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def count_words(text: str) -> float:
    """The one measure of length. A Chinese word has about two characters."""
    spelled, runs = _UNSPACED_RUN.subn(" ", text)
    return len(WORD.findall(spelled)) + (len(text) - len(spelled) + runs) / 2


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether folded `text[start:end]` is not just a part of a Latin word."""
    return not (
        (text[start] in _LATIN and start > 0 and text[start - 1] in _LATIN)
        or (text[end - 1] in _LATIN and text[end : end + 1] in _LATIN)
    )


def occurrences(text: str, phrase: str) -> Iterator[int]:
    at = text.find(phrase)
    while at >= 0:
        if stands_alone(text, at, at + len(phrase)):
            yield at
        at = text.find(phrase, at + len(phrase))


def alternatives(words: Iterable[str]) -> str:
    """A regular expression for any of `words`, which tries the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def nearest(word: str, choices: Iterable[str], count: int = 1, cutoff: float = 0.0) -> list[str]:
    from difflib import get_close_matches

    # Names are short, and the comparison is quadratic.
    return get_close_matches(word[:80], list(choices), count, cutoff)


def clip(text: str, width: int = 40) -> str:
    """One short line of `text`, for a message."""
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width else line[: width - 1] + "…"


def shell_word(word: str) -> str:
    """Quote `word` for a command in a help line. Unlike shlex, leave Chinese names bare."""
    return word if re.fullmatch(r"[\w@%+=:,./-]+", word) else shlex.quote(word)
