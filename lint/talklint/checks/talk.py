"""A record in its surroundings, with what several checks need to know about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property

from talklint.catalogue import Rule
from talklint.formats.vocabulary import Vocabulary
from talklint.judgement.constructions import Match
from talklint.judgement.evidence import Evidence
from talklint.judgement.mud import HINT, blessings
from talklint.judgement.progress import Attendance
from talklint.model.discussion import Conclusion, Disagreement, Discussion, Turn
from talklint.model.span import Located
from talklint.workspace.neighbours import Workspace


class Talk:
    def __init__(
        self, record: Discussion, path: str, vocabulary: Vocabulary, workspace: Workspace, rules: Mapping[str, Rule]
    ) -> None:
        self.record = record
        self.path = path
        self.vocabulary = vocabulary
        self.workspace = workspace
        self.rules = rules
        self.attendance = Attendance(record, vocabulary)
        self.turns: list[Turn] = [turn for phase in (*record.phases, *record.encores) for turn in phase.turns]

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
