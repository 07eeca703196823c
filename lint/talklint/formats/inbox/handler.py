"""The inbox format, as the engine uses it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from talklint.catalogue import Term
from talklint.engine.format import Data, Handler, Item
from talklint.engine.schema import Violation, dotted
from talklint.formats.inbox.checks import InboxContext, dings, hand_edits, history
from talklint.formats.inbox.model import Ding, Inbox, inbox_data
from talklint.formats.inbox.places import is_dialogue
from talklint.formats.inbox.reader import read_inbox
from talklint.formats.tree import INBOX_FILE
from talklint.model.finding import Problem
from talklint.model.span import Located
from talklint.text.vocabulary import Vocabulary


def _ding_problem(ding: Ding, key: str, violation: Violation) -> Problem | None:
    """The schema finds the fault. This gives it a place, and a fix where there is one."""
    if fault := ding.fault:
        # Its id, which may be only a guess, is not reported as well.
        values: dict[str, Any] = {"detail": fault.values.get("detail", ""), "sender": ding.sender or "?"}
        return Problem(fault, ding.id, case=fault.case, fix=fault.fix, **values) if violation.rule else None
    if violation.rule_case == "no-marker":
        return hand_edits.marker_problem(ding)
    if violation.rule_case == "no-signature":
        return hand_edits.ding_signature_problem(ding)
    place = (ding.signature or ding.first_line) if key == "body" else ding.field(key.removesuffix(":"))
    field = Term("ding.field").filled(id=ding.id, name=key.removesuffix(":"))
    return Problem(place, f"{ding.id}.{key}", case=violation.case, field=field, **violation.values)


class InboxHandler(Handler[Inbox, InboxContext]):
    context = InboxContext
    check_modules = (dings, hand_edits, history)

    def read(self, text: str, path: str, vocabulary: Vocabulary) -> Inbox:
        return Inbox(text, is_dialogue=True) if is_dialogue(path) else read_inbox(text, vocabulary)

    def may_be_empty(self, path: str) -> bool:
        return is_dialogue(path)

    def to_data(self, document: Inbox) -> Data:
        return inbox_data(document)

    def schema(self, document: Inbox) -> str:
        return "inbox"

    def locate(self, document: Inbox, path: Sequence[Any]) -> Located | None:
        """`problem` places what is wrong with a ding."""
        return document.title

    def problem(self, context: InboxContext, violation: Violation) -> Problem | None:
        match violation.path:
            case ("dings", int(index), str(key), *_):
                return _ding_problem(context.document.dings[index], key, violation)
        subject = dotted(violation.path)
        field = Term("field.persona") if subject == "persona" else subject
        return Problem(context.title, subject, case=violation.case, field=field, **violation.values)

    def has_shape(self, document: Inbox, path: str) -> bool:
        is_inbox_file = os.path.basename(path).lower() == INBOX_FILE
        return any(ding.marker or is_inbox_file for ding in document.dings if ding.fields)

    def is_same(self, earlier: Inbox, later: Inbox) -> bool:
        return earlier.is_dialogue == later.is_dialogue

    def items(self, document: Inbox) -> list[Item]:
        # A comment between a ding's marker and its block is still before that ding.
        return [Item(ding.start, ding.end, ding.block.start) for ding in document.dings]

    def passages(self, document: Inbox, scope: str) -> Iterable[Located]:
        readable = [ding for ding in document.dings if ding.fault is None]
        if scope == "reply":
            return [reply.body_span for ding in readable for reply in ding.replies]
        return [ding.body_span for ding in readable if scope == "ding"]


HANDLER = InboxHandler()
