"""A record in its surroundings, with what several checks need to know about it."""

from functools import cached_property

from talklint.engine.format import Context
from talklint.formats.discussion.evidence.proof import Evidence, evidence_of
from talklint.formats.discussion.model import Discussion, Turn
from talklint.formats.discussion.mud import Wording, read_wording
from talklint.formats.discussion.parts import turns
from talklint.formats.discussion.progress import Attendance


class RecordContext(Context[Discussion]):
    @property
    def record(self) -> Discussion:
        return self.document

    @cached_property
    def attendance(self) -> Attendance:
        return Attendance(self.record, self.vocabulary)

    @cached_property
    def turns(self) -> list[Turn]:
        return turns(self.record)

    @cached_property
    def evidence(self) -> Evidence:
        return evidence_of(self.record, self.plain)

    @cached_property
    def wording(self) -> list[Wording]:
        return read_wording(self.record, self.plain)
