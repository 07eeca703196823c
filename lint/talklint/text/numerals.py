"""The value of a number, in digits or in Chinese or English words."""

import re
from functools import lru_cache

from talklint.catalogue import data_file
from talklint.text.words import alternatives

WORDS = data_file("discussion/wording/figures")
_DIGITS: str = WORDS["chinese-digits"]
_ZEROS: str = WORDS["chinese-zeros"]
_POWERS: str = WORDS["chinese-powers"]
# 两三百 and 十二三 name two numbers each.
_TWO_DIGITS = re.compile(f"([{_DIGITS}])([{_DIGITS}])")
# 二〇二六
_READ_DIGIT_BY_DIGIT = re.compile(f"[{_ZEROS}{_DIGITS}]{{3,}}")


def either(words: list[str]) -> str:
    """A regular expression for the longest of `words`, where it is not the start of a longer English word."""
    return f"(?:{alternatives(words)})(?!(?<=[a-z])[a-z])"


NUMERAL_WORDS: list[str] = [*_ZEROS, *_DIGITS, *_POWERS, *WORDS["english-numerals"]]
_ENGLISH_WORD = either(WORDS["english-numerals"])
# 1,200.5; 三点五; 二十五万; twenty-five; one hundred and five
NUMERAL = (
    r"\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,6})?(?!\d)"
    rf"|[{_ZEROS}{_DIGITS}{_POWERS}]{{1,16}}(?:{WORDS['chinese-point']}[{_ZEROS}{_DIGITS}]{{1,3}}+(?![{_POWERS[0]}]))?"
    rf"|(?:{_ENGLISH_WORD}[\s-]?){{1,9}}(?<![\s-])"
)


@lru_cache(maxsize=1024)
def values(numeral: str) -> tuple[float, ...]:
    """What a match of `NUMERAL` stands for: one number, two for a rough one such as 三四十, or none if ill-formed."""
    if numeral[0].isdigit():
        return (float(numeral.replace(",", "")),)
    return _english_values(numeral) if numeral.isascii() else _chinese_values(numeral)


def _english_values(numeral: str) -> tuple[float, ...]:
    from number_parser import parse_number

    number = parse_number(numeral, "en")
    return () if number is None else (number,)


def _chinese_values(numeral: str) -> tuple[float, ...]:
    from pycnnum import cn2num

    if _READ_DIGIT_BY_DIGIT.fullmatch(numeral):
        return ()
    is_rough = WORDS["chinese-point"] not in numeral and _TWO_DIGITS.search(numeral)
    numerals = [_TWO_DIGITS.sub(digit, numeral) for digit in (r"\1", r"\2")] if is_rough else [numeral]
    try:
        return tuple(map(cn2num, numerals))
    except (ValueError, IndexError):
        return ()
