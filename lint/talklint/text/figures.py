"""Finding the amounts, shares and periods in folded text. 三个月, 3个月 and "a quarter" are one figure."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from talklint.text.lexicon import Lexicon
from talklint.text.numerals import NUMERAL, NUMERAL_WORDS, WORDS, either, values

AMOUNT = "amount"
SHARE = "share"
PERIOD = "period"
# A summariser may count a few things unaided: "two options", 三个方面.
_LARGEST_TALLY = 10
_YEARS = range(1600, 2101)
_LONGEST_IDIOM = 20

_UNITS = Lexicon(
    {word: (kind, unit["size"]) for kind, units in WORDS["units"].items() for unit in units for word in unit["words"]}
)
_MULTIPLIERS = Lexicon[float](WORDS["multipliers"])
_PADDING, _HALF, _RANGE, _NOT_AN_AMOUNT, _CLASSIFIERS, _FRACTION, _TENTHS = (
    Lexicon(dict.fromkeys(WORDS[name]))
    for name in ("padding", "and-a-half", "range", "not-an-amount", "classifiers", "fraction", "tenths")
)
_PHRASES = {
    phrase: (kind, value, group == "stated")
    for group, kinds in WORDS["phrases"].items()
    for kind, phrases in kinds.items()
    for phrase, value in phrases.items()
}
_NUMBER_WORDS = WORDS["numbers"] | dict.fromkeys(WORDS["implying-one"], 1)
_FIRST_WORDS = [*_PHRASES, *_NUMBER_WORDS]
_INITIALS = "".join(sorted({word[0] for word in (*_FIRST_WORDS, *NUMERAL_WORDS)}))
# What a figure starts with: a word such as 半价 or "half a", or a numeral. The 99 of "p99" is none.
_START = re.compile(
    rf"(?=[\d{_INITIALS}])(?<![a-z\d_](?=[a-z\d]))(?:(?P<word>{either(_FIRST_WORDS)})|(?P<numeral>{NUMERAL}))"
)
# The rest of a time, a date or a rank: 10:30, 2026-03-24, 21st
_NO_QUANTITY = re.compile(r"(?::\d+)+|(?:[-/.]\d+){2,}|(?<=\d)(?:st|nd|rd|th)\b")


class Figure(NamedTuple):
    start: int
    end: int
    kind: str
    value: float
    """In minutes for a period, and in per cent for a share."""
    stated: bool
    """False where it is only implied (每周), or is a rank, a date, a count of people, a tally or part of an idiom."""

    @property
    def quantity(self) -> tuple[str, float]:
        """Equal for two ways of writing one figure."""
        return self.kind, round(self.value, 2)


class _Cursor:
    """Reads on from a number, word by word."""

    def __init__(self, text: str, at: int) -> None:
        self.text = text
        self.at = at

    def take(self, lexicon: Lexicon[Any]) -> str:
        """Move past the next word, if it is in `lexicon`. A space or a hyphen may come before it."""
        start = self.at
        word = lexicon.word_at(self.text, start)
        if not word and self.text.startswith((" ", "\n", "-"), start):
            start += 1
            word = lexicon.word_at(self.text, start)
        if word:
            self.at = start + len(word)
        return word

    def take_numbers(self) -> tuple[float, ...]:
        found = _START.match(self.text, self.at + self.text.startswith(" ", self.at))
        if not (found and found["numeral"]):
            return ()
        self.at = found.end()
        return values(found["numeral"])

    def take_unit(self) -> tuple[str, float]:
        """The unit, if there is one, and the part of it that 一个半月, 一年半 or 一米二 adds to the number."""
        start = self.at
        if self.take(_PADDING):
            self.take(_PADDING)
        half = self.take(_HALF)
        if (unit := self.take(_UNITS)) and not self._starts_next_figure(unit):
            return unit, 0.5 if half or self.take(_HALF) else self._take_tenths(unit)
        self.at = start
        return "", 0

    def _starts_next_figure(self, unit: str) -> bool:
        """The unit of `one in three` is no unit in `twelve in three months`."""
        return unit.rpartition(" ")[2] in NUMERAL_WORDS and bool(_Cursor(self.text, self.at).take(_UNITS))

    def _take_tenths(self, unit: str) -> float:
        """The 五 of 三块五, but not that of 十元五个, which counts something else."""
        digit = _TENTHS.word_at(self.text, self.at)
        is_longer_number = self.text.startswith(tuple(WORDS["chinese-powers"]), self.at + 1)
        if not digit or is_longer_number or _UNITS.meanings[unit][0] == PERIOD:
            return 0
        if any(it.word_at(self.text, self.at + 1) for it in (_UNITS, _CLASSIFIERS, _NOT_AN_AMOUNT)):
            return 0
        self.at += 1
        return values(digit)[0] / 10


def figures(folded: str) -> list[Figure]:
    """The figures that a text states."""
    return [figure for figure in mentioned_figures(folded) if figure.stated]


def mentioned_figures(folded: str) -> Iterator[Figure]:
    """Every number, stated or not. Any of them may be what a later summary refers to."""
    at = 0
    while start := _START.search(folded, at):
        found = _from_word(folded, start) if start["word"] else _from_numeral(folded, start)
        at = max([start.end(), *(figure.end for figure in found)])
        for figure in found:
            yield figure._replace(stated=False) if figure.stated and _measures_nothing(folded, figure) else figure


def _from_word(text: str, start: re.Match[str]) -> list[Figure]:
    word = start["word"]
    cursor = _Cursor(text, start.end())
    unit, part = cursor.take_unit() if word in _NUMBER_WORDS else ("", 0)
    if unit:
        kind, size = _UNITS.meanings[unit]
        # Unlike "for a month", "$5 a month" states no period.
        is_rate = word in WORDS["articles"] and kind == PERIOD and not _opens_period(text, start.start())
        stated = word in WORDS["numbers"] and not is_rate
        return [Figure(start.start(), cursor.at, kind, (_NUMBER_WORDS[word] + part) * size, stated)]
    if word not in _NUMBER_WORDS and word[-1] in _NUMBER_WORDS and cursor.take_unit()[0]:
        # The 半 of 超过半小时 goes with the unit after it, and makes no 过半.
        rest = _START.match(text, start.end() - 1)
        return _from_word(text, rest) if rest and rest["word"] else []
    phrase = word if word in _PHRASES else word.split()[0]
    return [Figure(start.start(), start.start() + len(phrase), *_PHRASES[phrase])] if phrase in _PHRASES else []


def _opens_period(text: str, at: int) -> bool:
    return at == 0 or text.endswith(tuple(f"{word} " for word in WORDS["before-period"]), 0, at)


def _from_numeral(text: str, start: re.Match[str]) -> list[Figure]:
    numbers = values(start["numeral"])
    if rest := _NO_QUANTITY.match(text, start.end()):
        return [Figure(start.start(), rest.end(), AMOUNT, number, False) for number in numbers]
    cursor = _Cursor(text, start.end())
    if cursor.take(_FRACTION):
        shares = [100 * part / whole for part in cursor.take_numbers() for whole in numbers if whole]
        return [Figure(start.start(), cursor.at, SHARE, share, True) for share in shares]
    # The unit of 三到六个月 holds for both ends.
    upper_end = cursor.take_numbers() if cursor.take(_RANGE) else ()
    cursor.at = cursor.at if upper_end else start.end()
    multiplier = _MULTIPLIERS.meanings.get(cursor.take(_MULTIPLIERS), 1)
    return _measured([number * multiplier for number in (*numbers, *upper_end)], start, cursor)


def _measured(numbers: list[float], start: re.Match[str], cursor: _Cursor) -> list[Figure]:
    """The figures that `numbers` make with the unit at the cursor, or with none."""
    number_end = cursor.at
    unit, part = cursor.take_unit()
    if not unit:
        stated = _is_amount(max(numbers, default=0), start, _Cursor(cursor.text, number_end))
        return [Figure(start.start(), number_end, AMOUNT, number, stated) for number in numbers]
    kind, size = _UNITS.meanings[unit]
    beside = (cursor.text[start.start() - 1 : start.start()], cursor.text[number_end : cursor.at].strip())
    is_date = kind == PERIOD and (WORDS["month-name"] in beside or any(number in _YEARS for number in numbers))
    found = [Figure(start.start(), cursor.at, kind, (number + part) * size, not is_date) for number in numbers]
    return found + [Figure(start.start(), cursor.at, AMOUNT, number, False) for number in numbers if is_date]


def _is_amount(number: float, start: re.Match[str], cursor: _Cursor) -> bool:
    """Whether a number with no unit is an amount all the same: $5, 8万 or 300家, but not 12人 or 千万不要."""
    if cursor.text.endswith(tuple(WORDS["currency-signs"]), 0, start.start()):
        return True
    if number <= _LARGEST_TALLY or number in _YEARS:
        return False
    numeral = start["numeral"]
    is_counted = bool(cursor.take(_CLASSIFIERS))
    if cursor.take(_NOT_AN_AMOUNT):
        return False
    powers = WORDS["chinese-powers"]
    is_round_sum = numeral[0] not in powers[1:] and any(power in numeral for power in powers[2:])
    return numeral.isascii() or is_counted or is_round_sum


def _measures_nothing(text: str, figure: Figure) -> bool:
    """Whether the figure is a rank (下一季), a count of people (每人三分之一) or part of an idiom (一成不变)."""
    if text.endswith(tuple(WORDS["ordinal"]), 0, figure.start):
        return True
    if figure.kind == PERIOD and text.startswith(tuple(WORDS["pointing"]), max(0, figure.start - 1)):
        return True
    if text.startswith(tuple(WORDS["start-like-a-unit"]), figure.end - 1):
        return True
    per_head = tuple(WORDS["per-head"])
    if figure.kind == SHARE and (text.endswith(per_head, 0, figure.start) or text.startswith(per_head, figure.end)):
        return True
    written = text[figure.start : figure.end]
    around = text[max(0, figure.start - _LONGEST_IDIOM) : figure.end + _LONGEST_IDIOM]
    return any(written in idiom for idiom in WORDS["idioms"] if idiom in around)
