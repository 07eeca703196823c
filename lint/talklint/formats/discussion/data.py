"""A record as the plain data that its schema defines and `talklint parse` prints."""

from collections.abc import Sequence
from typing import Any

from talklint.engine.format import Data
from talklint.formats.discussion.footnotes import citations_of, cited_positions
from talklint.formats.discussion.model import (
    DISAGREEMENTS,
    LAYERS,
    VIEWS,
    Citation,
    Conclusion,
    Disagreement,
    Discussion,
    Phase,
)
from talklint.model.span import Located


def _evidence(key: str, citations: Sequence[Citation]) -> Data:
    return {key: [citation.quote for citation in citations]} if citations else {}


def _flag(key: str, is_true: object) -> Data:
    return {key: True} if is_true else {}


def _is_amendment(record: Discussion, conclusion: Conclusion) -> bool:
    """`### Updated consensus` after an encore, with no title of its own, leaves the other layers as they stood."""
    if not record.encores or len(conclusion.layers) == len(LAYERS):
        return False
    is_untitled = any(layer.title == conclusion.title for layer in conclusion.layers.values())
    return is_untitled and record.conclusions[0].start < record.encores[0].start < conclusion.start


def _disagreement_data(record: Discussion, disagreement: Disagreement) -> Data:
    positions = [
        {
            "participant": position.holder.name if position.holder else "",
            "position": position.claim.text,
            **_evidence("evidence", citations),
        }
        for position, citations in cited_positions(record, disagreement)
    ]
    reason = disagreement.reason.text if disagreement.reason else ""
    return {"topic": disagreement.topic.text, "positions": positions, "reason": reason}


def conclusion_data(record: Discussion, conclusion: Conclusion) -> Data:
    data = _flag("amendment", _is_amendment(record, conclusion))
    if conclusion.consensus:
        data["consensus"] = conclusion.consensus.text
        data |= _evidence("consensus_evidence", citations_of(record, conclusion.consensus))
    if VIEWS in conclusion.layers:
        data[VIEWS] = [
            {
                "participant": view.holder.name,
                "view": view.view.text,
                "disagreement": view.dissent.text,
                **_evidence("evidence", citations_of(record, view.view)),
            }
            for view in conclusion.views
        ]
    if conclusion.disagreements or conclusion.no_disagreement:
        data[DISAGREEMENTS] = [_disagreement_data(record, each) for each in conclusion.disagreements]
    return data


def layers_in_force(record: Discussion) -> dict[str, int]:
    """The index of the conclusion that holds each layer: the last, or one before an amendment that left it alone."""
    owners: dict[str, int] = {}
    for index, conclusion in enumerate(record.conclusions):
        owners = (owners if _is_amendment(record, conclusion) else {}) | dict.fromkeys(conclusion.layers, index)
    return owners


def _turns_data(phase: Phase) -> Data:
    return {
        "turns": [
            {"speaker": turn.speaker.name, "text": turn.speech.text, "host": turn.by_host}
            | _flag("follow_up", turn.follow_up)
            for turn in phase.turns
        ],
        "skips": list(dict.fromkeys(skip.name for skip in phase.skips)),
        **_flag("silent", phase.silent),
    }


def record_data(record: Discussion) -> Data:
    header = record.header
    data: Data = {"kind": "discussion"}
    if header.title:
        data["title"] = header.title.text
    if "date" in header.fields:
        data["date"] = header.date
    data |= {name: header.fields[name].text for name in ("topic", "continues") if name in header.fields}
    if "participants" in header.fields:
        data["participants"] = [
            {"name": person.name, "skill": person.skill, "description": person.description}
            for person in header.participants
        ]
    if header.hosts:
        data["hosts"] = list(header.hosts)
    data["draft"] = record.draft
    data |= _flag("ended_early", record.ended_early)
    data["phases"] = [{"kind": phase.kind, "title": phase.title.text, **_turns_data(phase)} for phase in record.phases]
    data["conclusions"] = [] if record.draft else [conclusion_data(record, each) for each in record.conclusions]
    data["encores"] = [
        {
            "question": encore.question.text if encore.question else "",
            **_turns_data(encore),
            "summary": encore.summary.text if encore.summary else "",
            **_evidence("summary_evidence", citations_of(record, encore.summary)),
        }
        for encore in record.encores
    ]
    return data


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
