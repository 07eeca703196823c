"""A record as the plain data that its schema defines and `talklint parse` prints."""

from collections.abc import Sequence
from typing import Any

from talklint.engine.format import Data
from talklint.formats.discussion.footnotes import citations_of, cited_positions
from talklint.formats.discussion.model import (
    LAYERS,
    VIEWS,
    Citation,
    Conclusion,
    Disagreement,
    Discussion,
    Phase,
)
from talklint.model.span import Located, Passage


def _given(**values: object) -> Data:
    """An optional key is left out where it has no value."""
    return {key: value for key, value in values.items() if value is not None}


def _text(passage: Passage | None) -> str | None:
    return passage.text if passage else None


def _quotes(citations: Sequence[Citation]) -> list[str] | None:
    return [citation.quote for citation in citations] or None


def _is_amendment(record: Discussion, conclusion: Conclusion) -> bool:
    """`### Updated consensus` after an encore, with no title of its own, leaves the other layers as they stood."""
    if not record.encores or len(conclusion.layers) == len(LAYERS):
        return False
    is_untitled = any(layer.title == conclusion.title for layer in conclusion.layers.values())
    return is_untitled and record.conclusions[0].start < record.encores[0].start < conclusion.start


def _disagreement_data(record: Discussion, disagreement: Disagreement) -> Data:
    positions = [
        _given(participant=side.holder.name if side.holder else "", position=side.claim.text, evidence=_quotes(cited))
        for side, cited in cited_positions(record, disagreement)
    ]
    return {"topic": disagreement.topic.text, "positions": positions, "reason": _text(disagreement.reason) or ""}


def conclusion_data(record: Discussion, conclusion: Conclusion) -> Data:
    views = [
        _given(
            participant=view.holder.name,
            view=view.view.text,
            disagreement=view.dissent.text,
            evidence=_quotes(citations_of(record, view.view)),
        )
        for view in conclusion.views
    ]
    disagreements = [_disagreement_data(record, each) for each in conclusion.disagreements]
    return _given(
        amendment=_is_amendment(record, conclusion) or None,
        consensus=_text(conclusion.consensus),
        consensus_evidence=_quotes(citations_of(record, conclusion.consensus)),
        views=views if VIEWS in conclusion.layers else None,
        disagreements=disagreements if disagreements or conclusion.no_disagreement else None,
    )


def layers_in_force(record: Discussion) -> dict[str, int]:
    """The index of the conclusion that holds each layer: the last, or one before an amendment that left it alone."""
    owners: dict[str, int] = {}
    for index, conclusion in enumerate(record.conclusions):
        owners = (owners if _is_amendment(record, conclusion) else {}) | dict.fromkeys(conclusion.layers, index)
    return owners


def _turns_data(phase: Phase) -> Data:
    turns = [
        _given(speaker=turn.speaker.name, text=turn.speech.text, host=turn.by_host, follow_up=turn.follow_up or None)
        for turn in phase.turns
    ]
    return _given(turns=turns, skips=list(dict.fromkeys(it.name for it in phase.skips)), silent=phase.silent or None)


def record_data(record: Discussion) -> Data:
    header = record.header
    people = [{"name": it.name, "skill": it.skill, "description": it.description} for it in header.participants]
    encores = [
        _given(
            question=_text(encore.question) or "",
            **_turns_data(encore),
            summary=_text(encore.summary) or "",
            summary_evidence=_quotes(citations_of(record, encore.summary)),
        )
        for encore in record.encores
    ]
    return _given(
        kind="discussion",
        title=_text(header.title),
        date=header.date if "date" in header.fields else None,
        topic=_text(header.fields.get("topic")),
        continues=_text(header.fields.get("continues")),
        participants=people if "participants" in header.fields else None,
        hosts=list(header.hosts) or None,
        draft=record.draft,
        ended_early=bool(record.ended_early) or None,
        phases=[{"kind": phase.kind, "title": phase.title.text, **_turns_data(phase)} for phase in record.phases],
        conclusions=[] if record.draft else [conclusion_data(record, each) for each in record.conclusions],
        encores=encores,
    )


def locate(record: Discussion, path: Sequence[Any]) -> Located | None:
    header = record.header
    match path:
        case ["participants", int(index), *_]:
            return header.participants[index]
        case ["conclusions", int(index), "views", int(row), *_]:
            return record.conclusions[index].views[row]
        case ["conclusions", int(index), "disagreements", int(item), *_]:
            return record.conclusions[index].disagreements[item]
        case ["conclusions", int(index), *_]:
            return record.conclusions[index].title
        case [str(name), *_] if (key := name.removesuffix("s") if name == "hosts" else name) in header.lines:
            return header.lines[key]
    return header.title
