"""Documents as the plain data that the schemas define and `talklint parse` prints."""

from collections.abc import Sequence
from typing import Any

from talklint.model.discussion import DISAGREEMENTS, VIEWS, Conclusion, Discussion, Phase
from talklint.model.inbox import Ding, Inbox
from talklint.model.span import Located, Span

Data = dict[str, Any]
_NOT_FROM_THE_BLOCK = frozenset(("body", "replies", "marker", "signed", "malformed"))


def ding_data(ding: Ding) -> Data:
    if ding.fault:
        return {"ding_id": ding.id, "malformed": ding.fault.cause}
    fields = ding.fields
    if not _NOT_FROM_THE_BLOCK.isdisjoint(fields):
        fields = {f"{key}:" if key in _NOT_FROM_THE_BLOCK else key: value for key, value in fields.items()}
    return {
        **fields,
        "body": ding.body,
        "replies": [{"by": reply.by, "at": reply.at, "body": reply.body} for reply in ding.replies],
        "marker": ding.marker.id if ding.marker else None,
        "signed": ding.signature is not None,
    }


def inbox_data(inbox: Inbox) -> Data:
    data: Data = {
        "kind": "inbox",
        "persona": inbox.persona,
        "dings": [ding_data(ding) for ding in inbox.dings],
    }
    if inbox.title is None:
        del data["persona"]
    return data


def conclusion_data(conclusion: Conclusion) -> Data:
    data: Data = {}
    if conclusion.consensus:
        data["consensus"] = conclusion.consensus.text
    if VIEWS in conclusion.layers:
        data[VIEWS] = [
            {"participant": view.holder.name, "view": view.view.text, "disagreement": view.dissent.text}
            for view in conclusion.views
        ]
    if conclusion.disagreements or conclusion.no_disagreement:
        data[DISAGREEMENTS] = [
            {
                "topic": disagreement.topic.text,
                "positions": [
                    {
                        "participant": position.holder.name if position.holder else "",
                        "position": position.claim.text,
                    }
                    for position in disagreement.positions
                ],
                "reason": disagreement.reason.text if disagreement.reason else "",
            }
            for disagreement in conclusion.disagreements
        ]
    return data


def _turns_data(phase: Phase) -> Data:
    return {
        "turns": [
            {"speaker": turn.speaker.name, "text": turn.speech.text, "host": turn.by_host} for turn in phase.turns
        ],
        "skips": list(dict.fromkeys(skip.name for skip in phase.skips)),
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
    data["phases"] = [{"kind": phase.kind, "title": phase.title.text, **_turns_data(phase)} for phase in record.phases]
    data["conclusions"] = [] if record.draft else [conclusion_data(each) for each in record.conclusions]
    data["encores"] = [
        {
            "question": encore.question.text if encore.question else "",
            **_turns_data(encore),
            "summary": encore.summary.text if encore.summary else "",
        }
        for encore in record.encores
    ]
    return data


def document_data(document: Inbox | Discussion) -> Data:
    return inbox_data(document) if isinstance(document, Inbox) else record_data(document)


def first_line(text: str) -> Span:
    start = len(text) - len(text.lstrip())
    end = text.find("\n", start)
    return Span(start, len(text) if end < 0 else end)


def locate(document: Inbox | Discussion, path: Sequence[Any]) -> Located:
    """The place in the file of the value at `path` in the document's data."""
    place = _locate_in_inbox(document, path) if isinstance(document, Inbox) else _locate_in_record(document, path)
    return place or first_line(document.text)


def _locate_in_inbox(inbox: Inbox, path: Sequence[Any]) -> Located | None:
    from talklint.formats.ding_block import field_span

    match path:
        case ["dings", int(index), "body"]:
            return inbox.dings[index].signature or field_span(inbox, inbox.dings[index], "")
        case ["dings", int(index), *keys]:
            return field_span(inbox, inbox.dings[index], keys[0].removesuffix(":") if keys else "")
    return inbox.title


def _locate_in_record(record: Discussion, path: Sequence[Any]) -> Located | None:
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
