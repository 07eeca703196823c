"""A record in its surroundings, with what several checks need to know about it."""

from talklint.formats.vocabulary import Vocabulary
from talklint.judgement.progress import Attendance
from talklint.model.discussion import Discussion, Turn
from talklint.workspace.neighbours import Workspace


class Talk:
    def __init__(self, record: Discussion, path: str, vocabulary: Vocabulary, workspace: Workspace) -> None:
        self.record = record
        self.path = path
        self.vocabulary = vocabulary
        self.workspace = workspace
        self.attendance = Attendance(record, vocabulary)
        self.turns: list[Turn] = [turn for phase in (*record.phases, *record.encores) for turn in phase.turns]
