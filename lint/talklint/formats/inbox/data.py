"""An inbox as the plain data that its schema defines."""

from collections.abc import Sequence
from typing import Any

from talklint.engine.format import Data
from talklint.formats.inbox.block import field_span
from talklint.formats.inbox.model import Ding, Inbox
from talklint.model.span import Located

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


def locate(inbox: Inbox, path: Sequence[Any]) -> Located | None:
    match path:
        case ["dings", int(index), "body"]:
            return inbox.dings[index].signature or field_span(inbox, inbox.dings[index], "")
        case ["dings", int(index), *keys]:
            return field_span(inbox, inbox.dings[index], keys[0].removesuffix(":") if keys else "")
    return inbox.title
