"""Text that is safe to print, and its width in a terminal."""

import os
import unicodedata

_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029")


def printable(text: str, keep: str = "") -> str:
    """`text` with nothing that a terminal or a CI runner would obey."""
    if not text.isprintable():
        for character in set(text).difference(keep):
            if character in "\n\t":
                text = text.replace(character, " ")
            elif character in _REORDERING or unicodedata.category(character) == "Cc":
                text = text.replace(character, "\ufffd")
    # GitHub's runner takes this for a command anywhere in a line.
    return text.replace("##[", "##\ufffd") if "GITHUB_ACTIONS" in os.environ else text


def width(text: str) -> int:
    """The columns that `text` takes in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.category(it) in ("Mn", "Me", "Cf") else 1 + (unicodedata.east_asian_width(it) in "WF")
        for it in text
    )


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))
