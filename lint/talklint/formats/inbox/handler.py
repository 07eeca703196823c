"""The inbox format, as the engine uses it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from talklint.catalogue import Term
from talklint.engine.format import Data, Handler, Item
from talklint.engine.schema import Violation, dotted
from talklint.formats.inbox.checks import addresses, dings, history
from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.data import inbox_data, locate
from talklint.formats.inbox.model import Inbox
from talklint.formats.inbox.reader import read_inbox
from talklint.formats.tree import INBOX_FILE
from talklint.model.finding import Problem
from talklint.model.span import Located, first_line
from talklint.text.vocabulary import Vocabulary


class InboxHandler(Handler[Inbox, InboxContext]):
    context = InboxContext
    check_modules = (addresses, dings, history)

    def read(self, text: str, path: str, vocabulary: Vocabulary) -> Inbox:
        return read_inbox(text, vocabulary)

    def to_data(self, document: Inbox) -> Data:
        return inbox_data(document)

    def schema(self, document: Inbox) -> str:
        return "inbox"

    def locate(self, document: Inbox, path: Sequence[Any]) -> Located | None:
        return locate(document, path)

    def problem(self, context: InboxContext, violation: Violation) -> Problem | None:
        inbox, path = context.document, violation.path
        subject = dotted(path)
        field: str = Term("field.persona") if path == ("persona",) else subject
        if len(path) > 2:
            ding = inbox.dings[path[1]]
            if ding.fault:
                return None
            subject = f"{ding.id}.{path[2]}"
            field = f"ding {ding.id}: `{path[2].removesuffix(':')}`"
        place = locate(inbox, path) or first_line(inbox.text)
        return Problem(place, subject, case=violation.case, field=field, **violation.values)

    def has_shape(self, document: Inbox, path: str) -> bool:
        is_inbox_file = os.path.basename(path).lower() == INBOX_FILE
        return any(ding.marker or is_inbox_file for ding in document.dings if ding.fields)

    def items(self, document: Inbox) -> list[Item]:
        # A comment between a ding's marker and its block is still before that ding.
        return [Item(ding.start, ding.end, ding.block.start) for ding in document.dings]

    def passages(self, document: Inbox, scope: str) -> Iterable[Located]:
        readable = [ding for ding in document.dings if ding.fault is None]
        if scope == "reply":
            return [reply.body_span for ding in readable for reply in ding.replies]
        return [ding.body_span for ding in readable if scope == "ding"]


HANDLER = InboxHandler()
