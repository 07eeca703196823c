"""Who has been heard in which phase, and what comes next."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, groupby, pairwise
from typing import Literal, NamedTuple

from talklint.engine.config import Config
from talklint.formats.discussion.model import FREE, OPENING, REQUIRED_PHASES, ROUNDS, Discussion, Phase, Turn
from talklint.formats.discussion.parts import by_speaker
from talklint.formats.discussion.silence import are_silent
from talklint.model.span import Located
from talklint.text.markdown import covering
from talklint.text.vocabulary import Vocabulary

# A blank line, or the start of a list item. A line wrap means nothing.
_NEXT_BLOCK = re.compile(r"\n[\s>]*(?:\n|[-*+] |\d+[.、)])")


class Step(NamedTuple):
    action: Literal["speak", "ask", "answer", "conclude"]
    phase: str
    speaker: str = ""


class FollowUp(NamedTuple):
    place: Located
    phase: str
    answered: bool


class Attendance:
    """Who spoke in which kind of phase. Turns in an encore come too late to count for a round."""

    def __init__(self, record: Discussion, vocabulary: Vocabulary) -> None:
        self.record = record
        self._vocabulary = vocabulary
        self.turns: dict[str, Counter[str]] = defaultdict(Counter)
        """By kind of phase, how often each person spoke."""
        self.skips: dict[str, set[str]] = defaultdict(set)
        self.doubtful: dict[str, set[str]] = defaultdict(set)
        """By kind of phase, those who may be behind a mistyped or ambiguous label."""
        self.held = {it.kind for it in record.phases if not (it.silent or all(turn.by_host for turn in it.turns))}
        """The kinds of phase in which someone besides the host said something."""
        self.total: Counter[str] = Counter()
        """How many of each person's turns add something."""
        self.turns_by = by_speaker(turn for phase in record.phases for turn in phase.turns)
        for phase in record.phases:
            self.skips[phase.kind].update(skip.name for skip in phase.skips)
            for turn in phase.turns:
                self.add_turn(phase.kind, turn)

    def add_turn(self, kind: str, turn: Turn) -> None:
        name = turn.speaker.name
        if turn.spoken and turn.speaker.known:
            self.turns[kind][name] += 1
            self.total[name] += not turn.silence
        elif turn.spoken:
            self.doubtful[kind].update(turn.speaker.candidates)

    @cached_property
    def heard_before_encore(self) -> set[str]:
        return {name for name, turns in self.turns_by.items() if not self._are_silent(name, turns)}

    def _are_silent(self, name: str, turns: list[Turn]) -> bool:
        # A host's job may need no more than "Please go on."
        if name in self.record.header.hosts:
            return not any(turn.spoken for turn in turns)
        # One short remark in words of its own is still speech.
        if len(turns) == 1:
            return bool(turns[0].silence) or not turns[0].spoken
        return are_silent(turns, self.record, self._vocabulary)

    @cached_property
    def heard(self) -> set[str]:
        """Those who say something."""
        late = by_speaker(turn for encore in self.record.encores for turn in encore.turns)
        heard_late = (name for name, turns in late.items() if not self._are_silent(name, self.turns_by[name] + turns))
        return self.heard_before_encore.union(heard_late)

    def accounted_for(self, name: str, kind: str) -> bool:
        return name in self.turns[kind] or name in self.skips[kind] or name in self.doubtful[kind]

    @cached_property
    def questions(self) -> list[FollowUp]:
        """The host's follow-up questions."""
        return [it for phase in self.record.phases for it in (*self._asked_in(phase), *self._implied_in(phase))]

    def _asked_in(self, phase: Phase) -> Iterator[FollowUp]:
        # What the host asks before anyone has spoken follows up on nothing.
        turns = dropwhile(lambda turn: turn.by_host, phase.turns) if phase.kind == OPENING else phase.turns
        runs = [list(run) for _, run in groupby(turns, key=lambda turn: turn.speaker.name)]
        for run, reply in pairwise([*runs, []]):
            answered = any(turn.spoken for turn in reply)
            for turn in (turn for turn in run if turn.by_host):
                yield from [FollowUp(turn.speech, phase.kind, answered)] * self.questions_in(turn)

    def _implied_in(self, phase: Phase) -> Iterator[FollowUp]:
        """Under a follow-up heading, the question may be narrated and only the answer be a turn."""
        turns_under = defaultdict(list)
        for turn in phase.turns if phase.follow_ups else ():
            turns_under[covering(phase.follow_ups, turn.start)].append(turn)
        for part in phase.follow_ups:
            if not any(turn.by_host and self.questions_in(turn) for turn in turns_under[part]):
                yield FollowUp(part, phase.kind, any(turn.spoken for turn in turns_under[part]))

    def questions_in(self, turn: Turn) -> int:
        """One for each paragraph or list item that asks something."""
        questions = sum("?" in block for block in _NEXT_BLOCK.split(turn.speech.folded))
        return turn.spoken and (questions or turn.follow_up or self._vocabulary.has("request", turn.speech.folded))


class Schedule:
    """How far the protocol has got. A writer adds its turns one by one, and they are counted in the attendance."""

    def __init__(self, record: Discussion, config: Config) -> None:
        self.attendance = Attendance(record, config.vocabulary)
        self._min_turns: int = config.rules["few-turns"].options["min-turns"]
        self._guests = [person.name for person in record.guests]
        self._asked = {follow_up.phase for follow_up in self.attendance.questions}
        turns = [(phase.kind, turn) for phase in record.phases for turn in phase.turns]
        self._stated = {(kind, turn.speaker.name) for kind, turn in turns if not self._is_question(turn)}
        self._last_turns = dict(turns)

    def _is_question(self, turn: Turn) -> bool:
        return turn.by_host and self.attendance.questions_in(turn) > 0

    def add_turn(self, kind: str, turn: Turn) -> None:
        self.attendance.add_turn(kind, turn)
        self._last_turns[kind] = turn
        if self._is_question(turn):
            self._asked.add(kind)
        else:
            self._stated.add((kind, turn.speaker.name))
        if not turn.by_host:
            self.attendance.held.add(kind)

    def _latest_phase(self) -> str:
        begun = (it for it in reversed(REQUIRED_PHASES) if it in self._last_turns or self.attendance.skips[it])
        return next(begun, OPENING)

    def phase_for(self, name: str, turn: Turn | None = None) -> str:
        """The phase for a person's next turn or, without one, for their skip note.

        The protocol doesn't wait for a host who is also a participant. So until someone begins the next phase,
        such a host may still have their say in the last one.
        """
        latest = self._latest_phase()
        on_roster = [person.name for person in self.attendance.record.header.participants]
        if name in on_roster and name not in self._guests and (latest, name) not in self._stated:
            is_statement = turn is not None and not self._is_question(turn)
            if is_statement or not self.attendance.accounted_for(name, latest):
                return latest
        return self.next_step().phase

    def next_step(self) -> Step:
        """What the protocol calls for now, from the latest phase that has begun."""
        for kind in ROUNDS[REQUIRED_PHASES.index(self._latest_phase()) :]:
            if step := self._step_in(kind):
                return step
        total = self.attendance.total
        short = [name for name in self._guests if total[name] < self._min_turns]
        if FREE not in self.attendance.held or short:
            return Step("speak", FREE, min(short or self._guests, key=total.__getitem__, default=""))
        return Step("conclude", FREE)

    def _step_in(self, kind: str) -> Step | None:
        if waiting := [name for name in self._guests if not self.attendance.accounted_for(name, kind)]:
            return Step("speak", kind, waiting[0])
        if kind == OPENING:
            return None
        if kind not in self._asked:
            return Step("ask", kind, next(iter(self.attendance.record.header.hosts), ""))
        last = self._last_turns.get(kind)
        if last and self._is_question(last):
            return Step("answer", kind, next((name for name in self._guests if name in last.speech.text), ""))
        return None
