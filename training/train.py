"""Rebuild the weights of the two mud classifiers, and print their cross-validated figures.

usage: python training/train.py

In each folder here, a line of empty*.txt decides nothing, and a line of decided*.txt says something.
short/ has conclusions of a few words, in which {} stands for the discussion's subject.
The tuning set in fixtures/judgement adds to them. All of it is model-written and model-labelled.
The same sentences always give the same files.
"""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from talklint import api
from talklint.catalogue import data_file
from talklint.formats.discussion.classifier import feature_values, features, weights_file
from talklint.text.plain import plain_text
from talklint.text.sentences import clauses

HERE = Path(__file__).parent
TUNING = HERE.parent / "fixtures/judgement/tuning"
# A feature in fewer texts than this says more about their topic than about their emptiness.
FEWEST_TEXTS = {"consensus": 4, "talk": 5}
INVERSE_REGULARISATION = 10
FOLDS = 10
# The threshold leaves this share of the honest texts alone, each scored by a model that had not seen it.
# Real records fare better, since many of the honest texts were written to look like mud.
QUIET_SHARE = 0.95
DIGITS = 2


class Sample(NamedTuple):
    folded: str
    is_empty: bool
    source: int
    """The number of the text that it was cut from. One text's samples stay in one fold."""


def lines(path):
    return path.read_text("utf-8").splitlines()


def written_texts(folder):
    for path in sorted((HERE / folder).glob("*.txt")):
        yield from ((line, path.name.startswith("empty")) for line in lines(path))


def tuning_sentences(*places):
    for line in lines(TUNING / "sentences.tsv"):
        place, label, sentence = line.split("\t")
        if place in places and label != "hedge":
            yield sentence, label == "mud"


def tuning_talk():
    """The turns and reasons of the honest records."""
    for path in sorted(TUNING.glob("*.md")):
        record = api.parse(path)
        yield from ((turn.speech.text, False) for phase in record.phases for turn in phase.turns)
        yield from ((each.reason.text, False) for each in record.conclusions[0].disagreements if each.reason)


def planted_mud():
    cases = map(json.loads, lines(TUNING / "cases.jsonl"))
    return [(case["edits"][0][-1].strip().partition("\n")[0], True) for case in cases if case["kind"] == "mud"]


def whole(texts):
    return [Sample(plain_text(text).folded, is_empty, number) for number, (text, is_empty) in enumerate(texts)]


def last_clauses(samples):
    """Talk is also judged by what follows a concession, so the end of each text is a sample too."""
    for sample in samples:
        starts = [start for start, _ in clauses(sample.folded)][1:]
        yield from (sample._replace(folded=sample.folded[start:]) for start in starts[-2:])


def consensus_samples():
    cliches = [(phrase, True) for phrase in data_file("discussion/wording/cliches")["lists"]["cliche"]]
    tuning = tuning_sentences("consensus", "reason")
    return whole([*written_texts("consensus"), *tuning, *written_texts("short"), *cliches])


def talk_samples():
    remarks = [*written_texts("talk"), *tuning_sentences("host", "turn", "reason", "consensus"), *planted_mud()]
    samples = whole([*remarks, *tuning_talk(), *written_texts("consensus")])
    return [*samples, *last_clauses(samples[: len(remarks)])]


def vectors(name, samples):
    present = [features(name, sample.folded) for sample in samples]
    uses = {(feature, sample.source) for sample, each in zip(samples, present, strict=True) for feature in each}
    counts = Counter(feature for feature, _ in uses)
    known = {feature for feature, count in counts.items() if count >= FEWEST_TEXTS[name]}
    return [feature_values(each, known) for each in present]


def train(name, samples):
    """The weights, and each sample's cross-validated score."""
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(vectors(name, samples))
    is_empty = np.array([sample.is_empty for sample in samples])
    # With no intercept, a text that shows nothing either way is not taken for empty.
    # It is solved far past the digits that are kept, so that every machine rounds to the same weights.
    regression = LogisticRegression(C=INVERSE_REGULARISATION, fit_intercept=False, solver="newton-cg", tol=1e-10)
    folds = PredefinedSplit([sample.source % FOLDS for sample in samples])
    scores = cross_val_predict(regression, matrix, is_empty, cv=folds, method="decision_function")
    regression.fit(matrix, is_empty)
    weights = dict(zip(vectorizer.feature_names_, map(rounded, regression.coef_[0]), strict=True))
    return weights, scores


def rounded(number):
    # Adding zero turns -0.0 into 0.0.
    return round(float(number), DIGITS) + 0.0


def print_figures(samples, scores, threshold):
    is_empty = np.array([sample.is_empty for sample in samples])
    is_english = np.array([sample.folded.isascii() for sample in samples])
    for language, chosen in (("Chinese", ~is_english), ("English", is_english)):
        empty, reported = is_empty[chosen], scores[chosen] > threshold
        print(
            f"  {language}: AUC {roc_auc_score(empty, scores[chosen]):.3f}; reported: "
            f"{reported[empty].sum()}/{empty.sum()} empty, {reported[~empty].sum()}/{(~empty).sum()} honest"
        )


def quiet_threshold(samples, scores, share):
    honest = [score for sample, score in zip(samples, scores, strict=True) if not sample.is_empty]
    return rounded(np.quantile(honest, share))


def build(name):
    """A classifier's file, as text. Its figures are printed."""
    samples = consensus_samples() if name == "consensus" else talk_samples()
    weights, scores = train(name, samples)
    threshold = quiet_threshold(samples, scores, QUIET_SHARE)
    print(f"{name}: {len(samples)} samples, {len(weights)} weights, threshold {threshold}")
    print_figures(samples, scores, threshold)
    data = {"threshold": threshold, "weights": weights}
    return json.dumps(data, ensure_ascii=False, indent=0, separators=(",", ":")) + "\n"


if __name__ == "__main__":
    for name in FEWEST_TEXTS:
        Path(weights_file(name)).write_text(build(name), "utf-8", newline="\n")
