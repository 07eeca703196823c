"""A date as people write it."""

import re
from datetime import date
from functools import lru_cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DIGITS = "〇一二三四五六七八九"
# 2026-04-23, 2026年4月23日
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})(?!\d)")
# April 23rd, 2026
_MONTH_FIRST = r"([a-z]{3})[a-z]*\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})"
# 23 April 2026, 23-Apr-2026
_DAY_FIRST = r"(\d{1,2})(?:st|nd|rd|th)?[ -](?:of )?([a-z]{3})[a-z]*\.?,?[ -](\d{4})"
# 23/04/2026, 04/23/2026
_YEAR_LAST = r"(?<!\d)(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})"
# 二〇二六年四月二十三日
_SPELLED_OUT = rf"([{_DIGITS}]{{4}})年([{_DIGITS}十]{{1,2}})月([{_DIGITS}十]{{1,3}})"


# A date is read from the header, and again by the checks on a file's name.
@lru_cache(maxsize=128)
def iso_date(folded: str) -> str | None:
    """None if there is no date, or if it could be two, as 03/04/2026 could."""
    try:
        parts = _year_month_day(folded[:100])
        return date(*parts).isoformat() if parts else None
    except ValueError:
        return None


def _year_month_day(text: str) -> tuple[int, ...] | None:
    if found := _YEAR_FIRST.search(text):
        return tuple(map(int, found.groups()))
    if found := re.search(_MONTH_FIRST, text):
        return int(found[3]), _MONTHS.index(found[1]) + 1, int(found[2])
    if found := re.search(_DAY_FIRST, text):
        return int(found[3]), _MONTHS.index(found[2]) + 1, int(found[1])
    if found := re.search(_YEAR_LAST, text):
        month, day = sorted(map(int, found.group(1, 2)))
        return (int(found[3]), month, day) if day > len(_MONTHS) or day == month else None
    if found := re.search(_SPELLED_OUT, text.replace("零", "〇").replace("○", "〇")):
        return tuple(map(_number, found.groups()))
    return None


def _number(han: str) -> int:
    tens, ten, units = han.translate(str.maketrans(_DIGITS, "0123456789")).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)
