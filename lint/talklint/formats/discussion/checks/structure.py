"""The wording and the place of what the schema reports. Its `x-rule` constraints decide that something is missing."""

from collections.abc import Callable
from typing import Any

from talklint.catalogue import Term
from talklint.engine.schema import Violation, dotted
from talklint.formats.discussion.data import locate
from talklint.formats.discussion.model import LAYERS, OTHER, PHASE_ORDER, Conclusion, Discussion, Phase
from talklint.model.finding import Problem
from talklint.model.span import Located, Span, first_line
from talklint.text.words import clip

_HEADER_FIELDS = ("date", "topic", "participants", "hosts")
_MOST_TITLES = 5


def worded(record: Discussion, violation: Violation) -> Problem | None:
    """None if what seems to be missing may be in text that the reader could not place."""
    parts: list[Located] = [phase for phase in record.phases if phase.kind == violation.rule_case]
    parts += (
        [Span(it.start, len(record.text)) for it in record.conclusions]
        if violation.path and violation.path[0] == "conclusions"
        else ()
    )
    parts += [Span(0, record.header.end)] if violation.path and violation.path[0] in _HEADER_FIELDS else ()
    if any(map(record.has_unplaced, parts)):
        return None
    return _WORDING.get((violation.rule, violation.rule_case), _in_general_words)(record, violation)


def _in_general_words(record: Discussion, violation: Violation) -> Problem:
    subject = dotted(violation.path)
    field = Term(f"field.{subject}") if subject in _HEADER_FIELDS else subject
    place = locate(record, violation.path) or first_line(record.text)
    return Problem(place, subject, case="" if violation.rule else violation.case, field=field, **violation.values)


def _phase_not_held(record: Discussion, violation: Violation) -> Problem:
    kind = violation.rule_case
    values: dict[str, Any] = {"phase": Term(f"phase.{kind}"), "kind": kind}
    if phase := next((phase for phase in record.phases if phase.kind == kind), None):
        case, seen = _what_it_has(phase)
        return Problem(phase.title, kind, case=case, seen=clip(" ".join(seen)), **values)
    titles = [clip(phase.title.text, 20) for phase in record.phases if phase.kind == OTHER and phase.title.text]
    case = "other-titles" if titles else ""
    return Problem(_where_it_belongs(record, kind), kind, case=case, seen=titles[:_MOST_TITLES], **values)


def _what_it_has(phase: Phase) -> tuple[str, list[str]]:
    """The case that describes a phase which was not held, and the texts to show."""
    spoken = [turn for turn in phase.turns if turn.spoken]
    if empty_words := [turn.speech.text for turn in spoken if not turn.by_host]:
        return "nothing-said", empty_words
    if spoken:
        return "host-only", []
    texts = [passage.text for passage in (*phase.notes, *(turn.speech for turn in phase.turns))]
    return "note" if any(texts) else "empty", texts


def _where_it_belongs(record: Discussion, kind: str) -> Located:
    """The title of what follows the missing phase."""
    later = PHASE_ORDER[PHASE_ORDER.index(kind) + 1 :]
    places: list[Located | None] = [phase.title for phase in record.phases if phase.kind in later]
    places += [*(conclusion.title for conclusion in record.conclusions), record.discussion_title, record.header.title]
    return next(filter(None, places), first_line(record.text))


def _no_conclusion(record: Discussion, violation: Violation) -> Problem:
    end = len(record.text.rstrip())
    return Problem(Span(record.text.rfind("\n", 0, end) + 1, end), "conclusion")


def _conclusion_of(record: Discussion, violation: Violation) -> Conclusion:
    index: int = violation.path[1]
    return record.conclusions[index]


def _no_layers(record: Discussion, violation: Violation) -> Problem:
    layers = [Term(f"layer.{kind}") for kind in LAYERS]
    return Problem(_conclusion_of(record, violation).title, "conclusion", case="missing-layer", layer=layers)


def _no_layer(record: Discussion, violation: Violation) -> Problem:
    conclusion = _conclusion_of(record, violation)
    kind = violation.path[2]
    layer = conclusion.layers.get(kind)
    case = "empty-layer" if layer else "missing-layer"
    return Problem((layer or conclusion).title, kind, case=case, layer=Term(f"layer.{kind}"))


def _blank_view(record: Discussion, violation: Violation) -> Problem:
    view = _conclusion_of(record, violation).views[violation.path[3]]
    return Problem(view, view.holder.name, case="blank-view")


def _incomplete_disagreement(record: Discussion, violation: Violation) -> Problem:
    topic = _conclusion_of(record, violation).disagreements[violation.path[3]].topic
    return Problem(topic, clip(topic.text), case=violation.rule_case)


def _no_summary(record: Discussion, violation: Violation) -> Problem:
    index = violation.path[1]
    return Problem(record.encores[index].title, str(index + 1))


# By the `x-rule` and `x-case` of a constraint
_WORDING: dict[tuple[str, str], Callable[[Discussion, Violation], Problem]] = {
    **{(rule, kind): _phase_not_held for rule in ("missing-phase", "missing-free-discussion") for kind in PHASE_ORDER},
    ("incomplete-conclusion", "no-conclusion"): _no_conclusion,
    ("incomplete-conclusion", "no-layers"): _no_layers,
    ("incomplete-conclusion", "no-layer"): _no_layer,
    ("incomplete-conclusion", "blank-view"): _blank_view,
    **{("incomplete-disagreement", case): _incomplete_disagreement for case in ("no-positions", "no-reason", "")},
    ("missing-encore-summary", "no-summary"): _no_summary,
}
