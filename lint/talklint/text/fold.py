"""Folding of width, case and script.

Folding keeps the length, so an offset in folded text is an offset in the file.
"""

import re
from functools import lru_cache

from talklint.catalogue import data_file, script_converter

# ！ to ～ are ! to ~, moved up by a fixed amount.
_FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_LOOK_ALIKES = {
    **dict.fromkeys("\u3000\xa0\u2002\u2003\u2009\u200b\u202f\u2060\u2800\u3164\ufeff\uffa0", " "),
    **dict(zip("｡､｢｣‘’İ﹕︰", "。、「」''i::", strict=True)),
}
_NARROW = _FULL_WIDTH | _LOOK_ALIKES
_FOLDABLE = re.compile(f"[！-～{''.join(_LOOK_ALIKES)}]")
_LONGEST_NAME = 24
_COMMON_MARKS = tuple((mark, _NARROW[mark]) for mark in "，：；？！（）")


def narrow(text: str) -> str:
    """Fold width alone: `（Ａ）` becomes `(A)`."""
    if text.isascii():
        return text
    for wide, plain in _COMMON_MARKS:
        text = text.replace(wide, plain)
    return _FOLDABLE.sub(lambda found: _NARROW[found[0]], text)


def fold(text: str) -> str:
    return _fold_name(text) if len(text) < _LONGEST_NAME else _fold(text)


def _fold(text: str) -> str:
    text = narrow(text).lower()
    if text.isascii():
        return text
    simplify = script_converter("t2s")
    folded = simplify(text)
    if len(folded) != len(text):
        folded = "".join(simplify(character)[:1] or character for character in text)
    for variant, word in data_file("spellings").items():
        folded = folded.replace(variant, word)
    return folded


# Each name is folded by several readers and checks.
_fold_name = lru_cache(maxsize=1024)(_fold)


def is_traditional(text: str) -> bool:
    return script_converter("t2s")(text) != text


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U0003134f"
