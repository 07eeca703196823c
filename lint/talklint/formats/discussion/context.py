"""A record in its surroundings, with what several checks need to know about it."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from talklint.engine.format import Context
from talklint.formats.discussion.evidence.support import Evidence
from talklint.formats.discussion.model import Conclusion, Disagreement, Discussion, Turn
from talklint.formats.discussion.mud.constructions import Match
from talklint.formats.discussion.mud.verdicts import HINT, blessings
from talklint.formats.discussion.progress import Attendance
from talklint.model.span import Located


class RecordContext(Context[Discussion]):
    @property
    def record(self) -> Discussion:
        return self.document

    @cached_property
    def attendance(self) -> Attendance:
        return Attendance(self.record, self.vocabulary)

    @cached_property
    def turns(self) -> list[Turn]:
        return [turn for phase in (*self.record.phases, *self.record.encores) for turn in phase.turns]

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.record)

    @cached_property
    def blessings(self) -> list[Match]:
        return sorted(set(blessings(self.record.folded)))

    def has_mud(self, place: Located) -> bool:
        """Mud answers to nothing that was said, and is not reported a second time for that."""
        first, last = (bisect_left(self.blessings, (at,)) for at in (place.start, place.end))
        return any(match.group != HINT for match in self.blessings[first:last])

    @staticmethod
    def disagreement_at(conclusion: Conclusion, offset: int) -> Disagreement | None:
        index = bisect_right(conclusion.disagreements, offset, key=lambda each: each.start) - 1
        return conclusion.disagreements[index] if index >= 0 and offset < conclusion.disagreements[index].end else None
