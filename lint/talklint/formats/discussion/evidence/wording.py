"""The word lists of rules/discussion/wording/evidence.toml, as patterns for folded text."""

import re
from functools import cache

from talklint.catalogue import data_file
from talklint.text.figures import mentioned_figures
from talklint.text.words import alternatives


@cache
def any_word(list_name: str) -> re.Pattern[str]:
    """A pattern for any entry of a list. An English one must be a whole word."""
    words = data_file("discussion/wording/evidence")[list_name]
    english = alternatives(word for word in words if word.isascii())
    chinese = alternatives(word for word in words if not word.isascii())
    return re.compile(rf"(?<![a-z'])(?:{english})(?![a-z'])|{chinese}")


def has_word(list_name: str, folded: str) -> bool:
    return any_word(list_name).search(folded) is not None


def ends_with_word(list_name: str, folded: str) -> bool:
    return any(any_word(list_name).fullmatch(folded, start) for start in range(len(folded)))


def changes_meaning(folded: str) -> bool:
    """Whether a sentence could say something else without these words: a negation, a condition or a figure."""
    return has_word("negation", folded) or has_word("qualifier", folded) or any(mentioned_figures(folded))
