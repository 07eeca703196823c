"""Finding the amounts, shares and periods in folded text. 三个月, 3个月 and "90 days" are one figure."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.text.words import alternatives

AMOUNT = "amount"
SHARE = "share"
PERIOD = "period"
# A summariser may count a few things unaided: "two options", 三个方面.
_LARGEST_TALLY = 10
# In characters. A longer run of numerals is no number that anyone means, and is slow to convert.
_LONGEST_NUMERAL = 100
_SMALLEST_ROUND_SUM = 1000


class Quantity(NamedTuple):
    kind: str
    value: float
    """In the base unit of its kind, such as minutes or per cent."""


class Figure(NamedTuple):
    start: int
    end: int
    readings: tuple[Quantity, ...]
    """All that it may mean. A range has two, and so has "three quarters"."""
    is_measure: bool
    """False for a tally, and for words that have other uses too, such as "half" and 一天."""

    @property
    def quantity(self) -> Quantity:
        """The likeliest reading."""
        return self.readings[0]


_WORDS = data_file("discussion/wording/figures")
_IMPLIED = {word: Quantity(kind, value) for kind, words in _WORDS["implied"].items() for word, value in words.items()}
_NO_FIGURE = "|".join(_WORDS["no-figures"]).replace(
    "<n>", r"(?:[\d零〇{chinese-digits}{chinese-powers}]++)".format_map(_WORDS)
)


def _either(words: Iterable[str]) -> str:
    """A regular expression for the longest of `words`, where it is not the start of a longer English word."""
    return f"(?:{alternatives(words)})(?!(?<=[a-z])[a-z])"


@cache
def _units() -> dict[str, list[Quantity]]:
    units: dict[str, list[Quantity]] = {}
    for kind, sizes in _WORDS["units"].items():
        for unit in sizes:
            for word in unit["words"]:
                units.setdefault(word, []).append(Quantity(kind, unit["size"]))
    return units


@cache
def _figure() -> re.Pattern[str]:
    digits, powers, half = _WORDS["chinese-digits"], _WORDS["chinese-powers"], _either(_WORDS["and-a-half"])
    # 1,200.5; 三点五; 二十五万; twenty-five; one hundred and five
    numeral = rf"""(?: \d+ (?:,\d{{3}})* (?:\.\d+)?
        | [零{digits}{powers}]++ (?:点[零{digits}]++(?!十))?
        | (?:{_either(_WORDS["english-numerals"])}[\s-]?)+ (?<![\s-]) )"""
    first_words = (*_WORDS["numbers"], *_WORDS["english-numerals"], *_IMPLIED)
    initials = "".join({word[0] for word in first_words})
    return re.compile(
        rf"""(?=[\d$£€¥零{digits}{powers}{initials}]) (?<![a-z\d_](?=[a-z\d]))  # The 99 of "p99" is none.
        (?: \d+ (?::\d+ | [-/.]\d+[-/.]\d+)+  # A time or a date is passed over.
        | (?P<currency>[$£€¥])?
            (?: (?P<whole>[\d{digits}{powers}]++)分之 | (?P<low>(?>{numeral})) \s?{_either(_WORDS["range"])}\s? )?
            (?P<number>{numeral} | {_either(_WORDS["numbers"])})
            (?: \s?(?P<multiplier>{_either(_WORDS["multipliers"])}) )?
            (?: (?:\s?{_either(_WORDS["padding"])})*? \s?(?P<half>{half})?
                [\s-]?(?P<unit>{_either(_units())})
                (?: \s?(?P<half_after>{half}) | (?P<tenths>[{digits}])(?![{powers}个]|{_either(_units())}) )? )?
            (?(unit) | (?(multiplier) | (?<!\ba)(?<!\ban)(?<!half)(?<!半) ))  # "A" or "half" alone is no number.
        | (?P<implied>{_either(_IMPLIED)}) )""",
        re.VERBOSE,
    )


def figures(folded: str) -> list[Figure]:
    """The figures that a text surely states: no ranks, dates, counts of people or sayings."""
    if not any(figure.is_measure for figure in mentioned_figures(folded)):
        return []
    rest = re.sub(_NO_FIGURE, lambda found: "|" * len(found[0]), folded)
    return [figure for figure in mentioned_figures(rest) if figure.is_measure]


def mentioned_figures(folded: str) -> Iterator[Figure]:
    """Every number. Any of them may be what a later summary refers to."""
    for found in _figure().finditer(folded):
        if found["implied"]:
            yield Figure(*found.span(), (_IMPLIED[found["implied"]],), False)
        elif readings := _readings(found):
            yield Figure(*found.span(), readings, _is_measure(found, readings[0]))


def _readings(found: re.Match[str]) -> tuple[Quantity, ...]:
    numbers = [value for name in ("number", "low") if found[name] for value in _values(found[name])]
    if found["whole"]:
        wholes = filter(None, _values(found["whole"]))
        return tuple(Quantity(SHARE, 100 * part / whole) for whole in wholes for part in numbers)
    if found["half"] or found["half_after"]:
        numbers = [number + 0.5 for number in numbers]
    elif found["tenths"]:
        # The 五 of 三块五 may also start the next word.
        numbers = [number + _values(found["tenths"])[0] / 10 for number in numbers] + numbers
    multiplier = _WORDS["multipliers"].get(found["multiplier"], 1)
    units = _units().get(found["unit"], [Quantity(AMOUNT, 1)])
    return tuple(Quantity(kind, number * multiplier * size) for kind, size in units for number in numbers)


def _is_measure(found: re.Match[str], reading: Quantity) -> bool:
    if found["unit"] and not found["multiplier"]:
        return found[0].removesuffix(found["unit"]).strip(" -") not in _WORDS["one"]
    # A small Chinese numeral is often part of a word, unless it counts something: 五十步, but 五十家.
    is_counted = found.string.startswith(tuple(_WORDS["classifiers"]), found.end())
    is_number = found["number"].isascii() or is_counted or reading.value >= _SMALLEST_ROUND_SUM
    return bool(found["currency"] or found["whole"]) or (is_number and reading.value > _LARGEST_TALLY)


@lru_cache(maxsize=1024)
def _values(numeral: str) -> tuple[float, ...]:
    """One number, two for a rough one such as 三四十, or none if it is ill-formed."""
    if numeral in _WORDS["numbers"]:
        return (_WORDS["numbers"][numeral],)
    if len(numeral) > _LONGEST_NUMERAL:
        return ()
    with suppress(ValueError):
        return (float(numeral.replace(",", "")),)
    if numeral.isascii():
        from number_parser import parse_number

        return tuple(filter(None, [parse_number(numeral, "en")]))
    from pycnnum import cn2num

    # Two digits in a row are a choice, except after the decimal point.
    choice = "([{0}])([{0}])".format(_WORDS["chinese-digits"])
    numerals = [numeral] if "点" in numeral else [re.sub(choice, digit, numeral) for digit in (r"\1", r"\2")]
    with suppress(ValueError, IndexError):
        return tuple(map(cn2num, dict.fromkeys(numerals)))
    return ()
