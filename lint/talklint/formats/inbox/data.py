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
    # A key in the block must not pass for one of these, so it keeps its colon and the schema rejects it.
    fields = {f"{key}:" if key in _NOT_FROM_THE_BLOCK else key: value for key, value in ding.fields.items()}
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


def locate_key(inbox: Inbox, ding: Ding, key: str) -> Located:
    if key == "body":
        return ding.signature or field_span(inbox, ding, "")
    return field_span(inbox, ding, key.removesuffix(":"))


def locate(inbox: Inbox, path: Sequence[Any]) -> Located | None:
    match path:
        case ["dings", int(index), *keys]:
            return locate_key(inbox, inbox.dings[index], keys[0] if keys else "")
    return inbox.title
