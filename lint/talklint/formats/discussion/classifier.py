"""Linear classifiers for text that decides nothing. training/train.py makes their weights.

A feature is a run of one to three tokens. A token is a Chinese character, a mark, or the start of an English word.
"""

import json
import re
from collections.abc import Mapping, Set
from functools import cache
from math import fsum, sqrt
from typing import NamedTuple

from talklint.catalogue import data_path
from talklint.model.span import Span
from talklint.text.sentences import clauses

# "won't", "2026", "衡" or ",". Quotation marks and brackets are a writer's habit, and are left out.
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[\w,;:。.!?、]")
# "balance" and "balancing" are both "balan".
_STEM_LENGTH = 5
_LONGEST_RUN = 3
# The feature that stands for all those with no weight of their own: mostly the words of a topic
_UNKNOWN = "<unknown>"
# It occurs many times in a text, so each time counts for little.
_UNKNOWN_VALUE = 0.1


class Classifier(NamedTuple):
    """Its methods take folded plain text."""

    threshold: float
    weights: Mapping[str, float]

    def seems_empty(self, folded: str) -> bool:
        """Whether a text is more likely empty than not. That is too weak to report by itself."""
        return self._log_odds(folded) > 0

    def is_empty(self, folded: str) -> bool:
        """Whether a text is empty by a margin that honest text seldom reaches."""
        return self._log_odds(folded) > self.threshold

    def emptiest_clause(self, folded: str) -> Span:
        return max(clauses(folded), key=lambda it: self._log_odds(folded[it.start : it.end]), default=Span(0, 0))

    def _log_odds(self, folded: str) -> float:
        values = feature_values(features(folded), self.weights.keys())
        return fsum(self.weights[feature] * value for feature, value in values.items())


def weights_file(name: str) -> str:
    return data_path("rules", "discussion", "wording", f"weights-{name}.json")


@cache
def classifier(name: str) -> Classifier:
    """`consensus` is for what a discussion concludes, and `talk` for a turn, a view or a reason."""
    with open(weights_file(name), "rb") as file:
        return Classifier(**json.load(file))


def features(folded: str) -> set[str]:
    stems = [token[:_STEM_LENGTH] for token in _TOKEN.findall(folded)]
    lengths = range(1, _LONGEST_RUN + 1)
    return {" ".join(stems[at : at + length]) for length in lengths for at in range(len(stems) - length + 1)}


def feature_values(present: Set[str], known: Set[str]) -> dict[str, float]:
    """A text's features as a vector, scaled so that a long text weighs little more than a short one."""
    scale = 1 / sqrt(len(present) or 1)
    values = dict.fromkeys(known & present, scale)
    return values | {_UNKNOWN: (len(present) - len(values)) * _UNKNOWN_VALUE * scale}
