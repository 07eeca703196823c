"""Linear classifiers for text that decides nothing. training/train.py makes their weights.

A token is a Chinese character, a mark, or the start of an English word. Each run of one to three tokens is a feature.
In a consensus, so is each list of rules/discussion/wording/cliches.toml that it has words of.
"""

import json
import re
from collections.abc import Mapping, Set
from functools import cache
from itertools import chain
from math import fsum, sqrt
from typing import NamedTuple

from talklint.catalogue import data_file, data_path
from talklint.model.span import Span
from talklint.text.sentences import clauses
from talklint.text.speech import MARKS
from talklint.text.vocabulary import find_words

_CLICHES = data_file("discussion/wording/cliches")
# "won't", "2026", "衡", "," or "{}". Quotation marks and brackets are a writer's habit, and are left out.
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[\w,;:。.!?、]|\{\}")
# "balance" and "balancing" are both "balan".
_STEM_LENGTH = 5
_LONGEST_RUN = 3
# The stem of an English word, or each two Chinese characters in a row
_TERM = re.compile(rf"(?=(\b[a-z]{{1,{_STEM_LENGTH}}}|[^\W\x00-\x7f]{{2}}))")
# Stems that were overwritten, each with the rest of its word
_HIDDEN_WORDS = re.compile(r"\0[a-z]*(?: ?\0[a-z]*)*")
# The feature that stands for all those with no weight of their own: mostly the words of a topic
_UNKNOWN = "<unknown>"
# It occurs many times in a text, so each time counts for little.
_UNKNOWN_VALUE = 0.1


class Classifier(NamedTuple):
    """Its methods take folded plain text."""

    name: str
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
        values = feature_values(features(self.name, folded), self.weights.keys())
        return fsum(self.weights[feature] * value for feature, value in values.items())


def weights_file(name: str) -> str:
    return data_path("rules", "discussion", "wording", f"weights-{name}.json")


@cache
def classifier(name: str) -> Classifier:
    """`consensus` is for what a discussion concludes, and `talk` for a turn, a view or a reason."""
    with open(weights_file(name), "rb") as file:
        return Classifier(name, **json.load(file))


def features(name: str, folded: str) -> set[str]:
    """What the classifier of this name sees in a text."""
    if name == "talk":
        return _runs(folded)
    # A cliché that ends a text is its verdict. An earlier one may be a concession.
    ending = max((match.end() for match in re.finditer(_CLICHES["break"], folded.rstrip(MARKS))), default=0)
    found = [(kind, it.start) for kind, words in _CLICHES["lists"].items() for it in find_words(folded, words)]
    found += [("cliche", match.start()) for match in re.finditer(_CLICHES["formulas"], folded)]
    places = {f"<{kind}{place}>" for kind, at in found for place in ("", " last" if at >= ending else " earlier")}
    # In a short text, a last full stop would weigh as much as a word.
    return places | _runs(folded.rstrip("。. \n"))


def _runs(folded: str) -> set[str]:
    stems = [token[:_STEM_LENGTH] for token in _TOKEN.findall(folded)]
    runs = (zip(*(stems[at:] for at in range(length)), strict=False) for length in range(1, _LONGEST_RUN + 1))
    return set(map(" ".join, chain(*runs)))


def is_cliche(folded: str) -> bool:
    """Whether a consensus is empty and has a set phrase."""
    return "<cliche>" in features("consensus", folded) and classifier("consensus").is_empty(folded)


def without_subject(folded: str, topic: str) -> str:
    """A text with `{}` for each run of its topic's words. To name the subject is not to say something about it."""
    named = set(_TERM.findall(re.sub(_CLICHES["question"], " ", topic)))
    hidden = {at for term in _TERM.finditer(folded) if term[1] in named for at in range(*term.span(1))}
    return _HIDDEN_WORDS.sub("{}", "".join("\0" if at in hidden else it for at, it in enumerate(folded)))


def feature_values(present: Set[str], known: Set[str]) -> dict[str, float]:
    """A text's features as a vector, scaled so that a long text weighs little more than a short one."""
    scale = 1 / sqrt(len(present) or 1)
    values = dict.fromkeys(known & present, scale)
    return values | {_UNKNOWN: (len(present) - len(values)) * _UNKNOWN_VALUE * scale}
