"""The check that each figure in a conclusion was given by someone."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import REQUIRED_PHASES, Discussion
from talklint.formats.discussion.parts import statements, summing_up
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, gaps
from talklint.text.figures import AMOUNT, PERIOD, SHARE, Figure, figures, mentioned_figures
from talklint.text.words import clip

# By what factor a figure may be off: four weeks are a month, a third is 33%, and 48万 is about 50万.
_ROUNDING = 1.075
# Many sums can be made of a few figures, so one that is worked out must be almost exact.
_WORKED_OUT_ROUNDING = 1.01
# In characters
_SAME_PHRASE = 20
# In minutes: a month and a year
_RATE_PERIODS = (43200, 518400)
# The marks in **3**个月
_EMPHASIS = re.compile(r"[*_`]")


def invented_figure(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    # The figure may have been given in a phase that was left out, and that is reported.
    if not (record.ended_early or context.attendance.held.issuperset(REQUIRED_PHASES)):
        return
    views = (context.plain(passage) for passage, _ in statements(record))
    stated = [(view, figure) for view in views for figure in figures(view.folded)]
    given = list(mentioned_figures(_other_text(record))) if stated else []
    quantities = sorted(quantity for figure in given for quantity in figure.readings)
    unsaid = [(view, figure) for view, figure in stated if not _is_among(figure, quantities, _ROUNDING)]
    worked_out = sorted(_worked_out([figure for figure in given if figure.quantity.value])) if unsaid else []
    for view, figure in unsaid:
        if not _is_among(figure, worked_out, _WORKED_OUT_ROUNDING):
            yield Problem(view.span(figure.start, figure.end), clip(view.text[figure.start : figure.end]))


def _other_text(record: Discussion) -> str:
    """The folded text that is no summing-up or footnote."""
    left_out: list[Located] = [*summing_up(record), *record.footnotes]
    rest = gaps(0, len(record.folded), sorted(left_out, key=lambda part: part.start))
    return " ".join(_EMPHASIS.sub("", "|".join(record.folded[start:end] for start, end in rest)).split())


def _worked_out(given: list[Figure]) -> Iterator[tuple[str, float]]:
    """What one step of arithmetic makes of a figure, or of two that were given close together."""
    shares = [figure.quantity.value for figure in given if figure.quantity.kind == SHARE]
    # Whoever says that 30% fail has said that 70% don't. From 18% to 12% is six points.
    yield from ((SHARE, 100 - share) for share in shares)
    yield from ((SHARE, abs(first - second)) for first, second in pairwise(shares))
    numbers = [figure for figure in given if figure.quantity.kind == AMOUNT]
    for first, second in pairwise(numbers):
        small, large = sorted((first.quantity.value, second.quantity.value))
        # "Six of the nine", and twelve places at $90. One and two stand beside other numbers too often to count.
        if second.start - first.end <= _SAME_PHRASE and (small > 2 or large % 10 == 0):
            yield from ((SHARE, 100 * small / large), (AMOUNT, small * large))
    amounts = list(dict.fromkeys(figure.quantity.value for figure in numbers if figure.is_measure))
    yield from ((AMOUNT, amount / 2) for amount in amounts)
    for small, large in map(sorted, chain(pairwise(amounts), zip(amounts, amounts[2:], strict=False))):
        yield from ((AMOUNT, large + small), (AMOUNT, large - small))
        yield from ((SHARE, 100 * small / large), (SHARE, 100 * (large - small) / small))
        # At $500 a month, $2,000 is four months.
        yield from ((PERIOD, large / small * unit) for unit in _RATE_PERIODS)


def _is_among(figure: Figure, others: Sequence[tuple[str, float]], rounding: float) -> bool:
    """Whether any reading of a figure is near one of the sorted `others`."""
    return any(
        bisect_left(others, (kind, value / rounding)) < bisect_right(others, (kind, value * rounding))
        for kind, value in figure.readings
    )
