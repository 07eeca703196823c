"""The discussion format, as the engine uses it."""

from collections.abc import Iterable, Sequence
from typing import Any

from talklint.engine.format import Data, Handler, Item
from talklint.engine.schema import Violation
from talklint.formats.discussion import parts
from talklint.formats.discussion.checks import (
    attendance,
    conclusion,
    figures,
    filing,
    grounding,
    history,
    length,
    phases,
    placeholders,
    wording,
)
from talklint.formats.discussion.checks.structure import worded
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.data import locate, record_data
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.reader import read_record
from talklint.formats.discussion.silence import with_silence_marked
from talklint.model.finding import Problem
from talklint.model.span import Located
from talklint.text.vocabulary import Vocabulary


class RecordHandler(Handler[Discussion, RecordContext]):
    context = RecordContext
    check_modules = (
        attendance,
        conclusion,
        figures,
        filing,
        grounding,
        history,
        length,
        phases,
        placeholders,
        wording,
    )

    def read(self, text: str, path: str, vocabulary: Vocabulary) -> Discussion:
        return with_silence_marked(read_record(text, vocabulary), vocabulary)

    def to_data(self, document: Discussion) -> Data:
        return record_data(document)

    def to_full_data(self, document: Discussion) -> Data:
        # Only `parse` needs the notes, so `check` does not load them.
        from talklint.formats.discussion.remarks import notes_data

        return record_data(document) | notes_data(document)

    def schema(self, document: Discussion) -> str:
        return "discussion"

    def locate(self, document: Discussion, path: Sequence[Any]) -> Located | None:
        return locate(document, path)

    def problem(self, context: RecordContext, violation: Violation) -> Problem | None:
        return worded(context.record, violation)

    def has_shape(self, document: Discussion, path: str) -> bool:
        return bool(document.phases) and any(len(each.layers) > 1 for each in document.conclusions)

    def is_same(self, earlier: Discussion, later: Discussion) -> bool:
        return earlier.header.date == later.header.date or earlier.topic == later.topic

    def is_draft(self, document: Discussion) -> bool:
        return document.draft

    def items(self, document: Discussion) -> list[Item]:
        return parts.items(document)

    def passages(self, document: Discussion, scope: str) -> Iterable[Located]:
        return parts.passages(document, scope)


HANDLER = RecordHandler()
