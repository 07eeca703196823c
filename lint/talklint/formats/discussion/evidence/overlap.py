"""How much of a topic's wording a text has, for choosing who takes part."""

import re
from functools import cache
from itertools import pairwise

from talklint.catalogue import data_file

# rollback, 2026
_LATIN_WORD = re.compile(r"[a-z]{3,}|\d{2,}")
# 回滚方案
_CHINESE_RUN = re.compile(r"[^\x00-\x7f\W]+")
# "deploys" and "deployed" start alike.
_PREFIX_LENGTH = 5


@cache
def _common() -> frozenset[str]:
    lists = data_file("discussion/wording/evidence")
    return frozenset((*lists["common-characters"], *lists["common-words"].split()))


class Terms:
    """What a folded text is about: the starts of its English words, its Chinese characters, and pairs of those."""

    def __init__(self, folded: str) -> None:
        common = _common()
        words = {word.removesuffix("s")[:_PREFIX_LENGTH] for word in _LATIN_WORD.findall(folded) if word not in common}
        runs = _CHINESE_RUN.findall(folded)
        characters = set("".join(runs)) - common
        pairs = {
            one + other for run in runs for one, other in pairwise(run) if one in characters or other in characters
        }
        self.terms = words | characters | pairs

    def share_in(self, folded: str) -> float:
        """From 0 to 1, how many of the terms `folded` has."""
        return sum(map(folded.__contains__, self.terms)) / (len(self.terms) or 1)
