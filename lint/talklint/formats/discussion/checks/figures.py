"""The check that each figure in a conclusion was given by someone."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import combinations, islice
from math import isclose

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import REQUIRED_PHASES, Discussion
from talklint.formats.discussion.parts import summing_up
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, Passage, gaps
from talklint.text.figures import AMOUNT, PERIOD, SHARE, Figure, figures, mentioned_figures
from talklint.text.numerals import WORDS
from talklint.text.words import clip

# By what factor a figure may be off: four weeks are a month, a third is 33%, and 48万 is about 50万.
_ROUNDING = {PERIOD: 1.075, SHARE: 1.02, AMOUNT: 1.05}
# Of a conclusion's figures, only this many are tried against every other, so that the work stays linear.
_MOST_TRIED = 10
# In characters
_NEAR = 20
_ROUND_WHOLES = (10, 100, 1000)
# In minutes: a month and a year
_RATE_PERIODS = (43200, 518400)
# Many sums can be made of a few figures, so one that is worked out must be almost exact.
_SUM_TOLERANCE = 0.01
# The marks in **3**个月
_EMPHASIS = re.compile(r"[*_`]+")

Quantity = tuple[str, float]


def invented_figure(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    # The figure may have been given in a phase that was left out, and that is reported.
    if not (record.ended_early or context.attendance.held.issuperset(REQUIRED_PHASES)):
        return
    views = [context.plain(passage) for passage in _statements(record)]
    stated = {view.span(it.start, it.end): (view, it) for view in views for it in figures(view.folded)}
    spellings = {view.folded[figure.start : figure.end] for view, figure in stated.values()}
    missing = _never_given({figure.quantity for _, figure in stated.values()}, _other_paragraphs(record, spellings))
    worked_out = list(_worked_out(record)) if missing else []
    missing = {quantity for quantity in missing if not _is_among(quantity, worked_out)}
    for place, (view, figure) in stated.items():
        if figure.quantity in missing:
            yield Problem(place, clip(view.text[figure.start : figure.end]))


def _statements(record: Discussion) -> list[Passage]:
    """What the conclusions and summaries state. A note beside a claim, such as a ticket's number, states nothing."""
    passages = [encore.summary for encore in record.encores]
    for conclusion in record.conclusions:
        passages += [conclusion.consensus, *(cell for view in conclusion.views for cell in (view.view, view.dissent))]
        for item in conclusion.disagreements:
            passages += [item.topic, *(position.claim for position in item.positions), item.reason]
    return [passage for passage in passages if passage]


def _never_given(stated: set[Quantity], paragraphs: Iterator[str]) -> set[Quantity]:
    """The search stops as soon as all are found."""
    shares = [value / 100 for kind, value in sorted(stated) if kind == SHARE][:_MOST_TRIED]
    missing = sorted(stated)
    given = (quantity for paragraph in paragraphs for quantity in _given(paragraph, shares))
    while missing and (quantity := next(given, None)):
        kind, value = quantity
        rounding = _ROUNDING[kind]
        del missing[bisect_left(missing, (kind, value / rounding)) : bisect_right(missing, (kind, value * rounding))]
    return set(missing)


def _other_paragraphs(record: Discussion, spellings: set[str]) -> Iterator[str]:
    """The paragraphs that are no summing-up or footnote. Those with one of the figures' `spellings` come first."""
    left_out: list[Located] = [*summing_up(record), *record.footnotes]
    rest = gaps(0, len(record.folded), sorted(left_out, key=lambda part: part.start))
    paragraphs = _EMPHASIS.sub("", "\n".join(record.folded[start:end] for start, end in rest)).split("\n\n")
    for spelling in sorted(spellings)[:_MOST_TRIED]:
        yield next((paragraph for paragraph in paragraphs if spelling in paragraph), "")
    yield from paragraphs


def _given(folded: str, shares: list[float]) -> Iterator[Quantity]:
    """The figures in a text, and what plainly follows from them and from the conclusion's `shares`."""
    previous = Figure(0, 0, SHARE, 0, False)
    for figure in mentioned_figures(folded):
        yield figure.quantity
        yield from _in_other_units(folded, figure)
        if figure.kind == SHARE:
            # Whoever says that 30% fail has said that 70% don't.
            yield SHARE, 100 - figure.value
        elif figure.stated:
            # Half of 60万 is 30万.
            yield from ((figure.kind, figure.value * share) for share in shares)
        is_pair = figure.kind == previous.kind and figure.start - previous.end <= _NEAR
        if is_pair and figure.kind == SHARE:
            # From 18% to 12% is six points.
            yield SHARE, abs(figure.value - previous.value)
        elif is_pair and figure.kind == AMOUNT:
            # "One ship in a hundred", "six of the nine". The smallest numbers stand side by side too often to count.
            part, whole = sorted((figure.value, previous.value))
            yield from [(SHARE, 100 * part / whole)] if whole in _ROUND_WHOLES or part > 2 else []
        previous = figure


def _worked_out(record: Discussion) -> Iterator[Quantity]:
    """What one step of arithmetic makes of two amounts that were given."""
    given = [it for paragraph in _other_paragraphs(record, set()) for it in mentioned_figures(paragraph) if it.value]
    # 六百 has no unit, but is too large for a tally.
    amounts = dict.fromkeys(it.value for it in given if it.kind == AMOUNT and (it.stated or it.value % 100 == 0))
    for small, large in combinations(sorted(islice(amounts, _MOST_TRIED)), 2):
        yield from ((AMOUNT, large + small), (AMOUNT, large - small), (SHARE, 100 * small / large))
        # At $500 a month, $2,000 is four months.
        yield from ((PERIOD, large / small * unit) for unit in _RATE_PERIODS)


def _is_among(quantity: Quantity, others: list[Quantity]) -> bool:
    return any(kind == quantity[0] and isclose(value, quantity[1], rel_tol=_SUM_TOLERANCE) for kind, value in others)


def _in_other_units(folded: str, figure: Figure) -> Iterator[Quantity]:
    for unit in WORDS["conversions"]:
        if folded.endswith(tuple(unit["words"]), figure.start, figure.end):
            yield from ((figure.kind, figure.value * factor) for factor in unit["factors"])
