"""Linear classifiers for text that decides nothing. training/train.py makes their weights.

A feature is a run of one to three tokens. A token is a Chinese character, a mark, or the start of an English word.
"""

import json
import re
from collections.abc import Iterator, Mapping, Set
from functools import cache
from itertools import chain
from math import fsum, sqrt
from typing import NamedTuple

from talklint.catalogue import data_path
from talklint.model.span import Span
from talklint.text.fold import is_han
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
# A token stands out if it weighs this share of the heaviest.
_NOTABLE_SHARE = 0.4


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

    def emptiest_words(self, folded: str) -> Span:
        """The words of a text that weigh most toward empty: the heavy part of its heaviest clause."""
        loads = {clause: self._token_loads(folded[clause.start : clause.end]) for clause in clauses(folded)}
        heaviest = max(loads, key=lambda clause: sum(loads[clause]), default=None)
        return _notable_words(folded, heaviest, loads[heaviest]) if heaviest else Span(0, len(folded))

    def _log_odds(self, folded: str) -> float:
        values = feature_values(features(folded), self.weights.keys())
        return fsum(self.weights[feature] * value for feature, value in values.items())

    def _token_loads(self, folded: str) -> list[float]:
        """For each token, the weight of the features that it is part of."""
        loads = [0.0 for _ in _TOKEN.finditer(folded)]
        for length, runs in enumerate(_runs(folded), 1):
            for first, run in enumerate(runs):
                for index in range(first, first + length):
                    loads[index] += self.weights.get(run, 0)
        return loads


def _notable_words(folded: str, clause: Span, loads: list[float]) -> Span:
    """A clause from its first heavy word to its last. Chinese stays whole, since its words have no edges to cut at."""
    least = max(loads, default=0) * _NOTABLE_SHARE
    notable = [token for token, load in zip(_TOKEN.finditer(folded, *clause), loads, strict=True) if load >= least]
    is_chinese = any(map(is_han, folded[clause.start : clause.end]))
    return clause if is_chinese or not notable else Span(notable[0].start(), notable[-1].end())


def weights_file(name: str) -> str:
    return data_path("rules", "discussion", "wording", f"weights-{name}.json")


@cache
def classifier(name: str) -> Classifier:
    """`consensus` is for what a discussion concludes, and `talk` for a turn, a view or a reason."""
    with open(weights_file(name), "rb") as file:
        return Classifier(**json.load(file))


def features(folded: str) -> set[str]:
    return set(chain.from_iterable(_runs(folded)))


def feature_values(present: Set[str], known: Set[str]) -> dict[str, float]:
    """A text's features as a vector, scaled so that a long text weighs little more than a short one."""
    scale = 1 / sqrt(len(present) or 1)
    values = dict.fromkeys(known & present, scale)
    return values | {_UNKNOWN: (len(present) - len(values)) * _UNKNOWN_VALUE * scale}


def _runs(folded: str) -> Iterator[list[str]]:
    """The runs of one token, then those of two, and so on, each in the order of the text."""
    stems = [token[:_STEM_LENGTH] for token in _TOKEN.findall(folded)]
    runs = stems
    yield runs
    for length in range(1, _LONGEST_RUN):
        runs = [f"{run} {stem}" for run, stem in zip(runs, stems[length:], strict=False)]
        yield runs
