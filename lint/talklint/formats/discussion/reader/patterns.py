"""The reader's patterns that hold words. They are data, and each is compiled when it is first needed."""

import re
from functools import cache
from typing import Any

from talklint.catalogue import data_file


def wording(name: str) -> Any:
    return data_file("discussion/wording/reader")[name]


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(wording(name))


def past(name: str, text: str, start: int = 0) -> int:
    """Where the pattern ends if it matches at `start`, and otherwise `start`."""
    found = pattern(name).match(text, start)
    return found.end() if found else start
