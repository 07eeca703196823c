"""A date as people write it."""

import re
import unicodedata
from datetime import date

from talklint.formats.discussion.reader.lines import pattern

_FORMS = ("year-first", "month-first", "day-first", "spelled-out")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# 23/04/2026, 04/23/2026
_YEAR_LAST = re.compile(r"(?<!\d)(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})")


def iso_date(folded: str) -> str | None:
    """None if there is no date, or if it could be two, as 03/04/2026 could."""
    try:
        parts = _year_month_day(folded)
        return date(*parts).isoformat() if parts else None
    except ValueError:
        return None


def _year_month_day(text: str) -> tuple[int, int, int] | None:
    for form in _FORMS:
        if found := pattern(form).search(text):
            return _number(found["year"]), _number(found["month"]), _number(found["day"])
    if found := _YEAR_LAST.search(text):
        month, day = sorted(map(int, found.group(1, 2)))
        return (int(found[3]), month, day) if day > 12 or day == month else None
    return None


def _number(written: str) -> int:
    """The value of digits, of a month's name, or of Chinese numerals."""
    if written.isdigit():
        return int(written)
    if written.isascii():
        return _MONTHS.index(written) + 1
    digits = [int(unicodedata.numeric(character, 0)) for character in written]
    if 10 not in digits:
        return int("".join(map(str, digits)))
    at = digits.index(10)
    return 10 * (sum(digits[:at]) or 1) + sum(digits[at + 1 :])
