"""The wording and the place of what the schema reports. Its `x-rule` constraints decide that something is missing."""

from typing import Any

from talklint.catalogue import Term
from talklint.engine.schema import Violation, dotted
from talklint.formats.discussion.data import locate
from talklint.formats.discussion.model import LAYERS, OTHER, PHASE_ORDER, Discussion, Phase
from talklint.model.finding import Problem
from talklint.model.span import Located, Span, first_line
from talklint.text.words import clip

_HEADER_FIELDS = ("date", "topic", "participants", "hosts")
_MOST_TITLES = 5


def worded(record: Discussion, violation: Violation) -> Problem | None:
    """None if what seems to be missing may be in text that the reader could not place."""
    field = violation.path[0] if violation.path else ""
    parts: list[Located] = [
        *(phase for phase in record.phases if phase.kind == violation.rule_case),
        *(Span(it.start, len(record.text)) for it in record.conclusions if field == "conclusions"),
        *([Span(0, record.header.end)] if field in _HEADER_FIELDS else ()),
    ]
    return None if any(map(record.has_unplaced, parts)) else _problem(record, violation)


def _problem(record: Discussion, violation: Violation) -> Problem:
    """By the `x-rule` and `x-case` of the constraint, or else in general words."""
    place, subject = locate(record, violation.path) or first_line(record.text), dotted(violation.path)
    match violation.rule, violation.rule_case, violation.path:
        case "missing-phase" | "missing-free-discussion", kind, _ if kind in PHASE_ORDER:
            return _phase_not_held(record, kind)
        case _, "no-conclusion", _:
            end = len(record.text.rstrip())
            return Problem(Span(record.text.rfind("\n", 0, end) + 1, end), "conclusion")
        case _, "no-layers", _:
            return Problem(place, "conclusion", case="missing-layer", layer=[Term(f"layer.{it}") for it in LAYERS])
        case _, "no-layer", (_, index, kind, *_):
            layer = record.conclusions[index].layers.get(kind)
            case = "empty-layer" if layer else "missing-layer"
            return Problem(layer.title if layer else place, kind, case=case, layer=Term(f"layer.{kind}"))
        case _, "blank-view", (_, index, _, row, *_):
            return Problem(place, record.conclusions[index].views[row].holder.name, case="blank-view")
        case "incomplete-disagreement", case, (_, index, _, item, *_):
            topic = record.conclusions[index].disagreements[item].topic
            return Problem(topic, clip(topic.text), case=case)
        case _, "no-summary", (_, index, *_):
            return Problem(record.encores[index].title, str(index + 1))
    field = Term(f"field.{subject}") if subject in _HEADER_FIELDS else subject
    return Problem(place, subject, case="" if violation.rule else violation.case, field=field, **violation.values)


def _phase_not_held(record: Discussion, kind: str) -> Problem:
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
