"""An inbox as the plain data that its schema defines."""

from talklint.engine.format import Data
from talklint.formats.inbox.model import Ding, Inbox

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
        "marker": ding.marker.name if ding.marker else None,
        "signed": ding.signature is not None,
    }


def inbox_data(inbox: Inbox) -> Data:
    persona = {"persona": inbox.persona} if inbox.title else {}
    return {
        "kind": "dialogue" if inbox.is_dialogue else "inbox",
        **persona,
        "dings": [ding_data(ding) for ding in inbox.dings],
    }
