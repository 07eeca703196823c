"""Who has been heard in which phase, and what comes next."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from talklint.formats.discussion.model import FREE, OPENING, REQUIRED_PHASES, ROUNDS, Discussion, Phase, Turn
from talklint.text.speech import say_nothing
from talklint.text.vocabulary import Vocabulary

SPEAK = "speak"
ASK = "ask"
ANSWER = "answer"
CONCLUDE = "conclude"


class Step(NamedTuple):
    action: str
    phase: str
    speaker: str = ""


class Attendance:
    def __init__(self, record: Discussion, vocabulary: Vocabulary) -> None:
        self.record = record
        self._vocabulary = vocabulary
        self.turns: dict[str, dict[str, int]] = defaultdict(dict)
        """By kind of phase, how often each person spoke. The encore comes too late to count."""
        self.skips: dict[str, set[str]] = defaultdict(set)
        self.doubtful: dict[str, set[str]] = defaultdict(set)
        """Those who may be behind a mistyped or ambiguous label."""
        self.held: set[str] = set()
        """The phases in which someone besides the host spoke."""
        self.total: dict[str, int] = defaultdict(int)
        for phase in record.phases:
            kind = phase.kind
            turns = self.turns[kind]
            for turn in phase.turns:
                if not turn.spoken:
                    continue
                _, _, name, known, candidates = turn.speaker
                if known:
                    turns[name] = turns.get(name, 0) + 1
                    self.total[name] += 1
                else:
                    self.doubtful[kind].update(candidates)
                if not turn.by_host and kind not in self.held and not (kind == FREE and self._adds_nothing(turn)):
                    self.held.add(kind)
            for skip in phase.skips:
                self.skips[kind].add(skip.name)
        self.heard = {
            *self.total,
            *(turn.speaker.name for it in record.encores for turn in it.turns if turn.spoken),
        }

    def _adds_nothing(self, turn: Turn) -> bool:
        """`没有补充。`, `See above.`, or the rest of `- 甲、乙进行了充分交流`"""
        return say_nothing([turn.speech.folded], self._vocabulary, self.record.names.exact)

    def accounted_for(self, name: str, kind: str) -> bool:
        return name in self.turns[kind] or name in self.skips[kind] or name in self.doubtful[kind]

    @cached_property
    def follow_ups(self) -> dict[str, int]:
        """By kind of phase, the host's follow-up questions."""
        asked: dict[str, int] = defaultdict(int)
        for phase in self.record.phases:
            asked[phase.kind] += self._follow_ups_in(phase)
        return asked

    def _follow_ups_in(self, phase: Phase) -> int:
        headed_from = phase.follow_ups[0].start if phase.follow_ups else phase.end + 1
        count = 0
        # What the host asks before anyone has spoken follows up on nothing.
        begun = phase.kind != OPENING
        for turn in phase.turns:
            if not turn.by_host:
                begun = True
            elif begun and turn.start < headed_from:
                count += self.questions_in(turn)
        for part in phase.follow_ups[:1]:
            later = [turn for turn in phase.turns if turn.start >= part.start and turn.spoken]
            asked = sum(self.questions_in(turn) for turn in later if turn.by_host)
            count += max(asked, min(len(phase.follow_ups), len(later)))
        return count

    def questions_in(self, turn: Turn) -> int:
        """One for each paragraph that asks something."""
        speech = turn.speech.folded
        if not turn.spoken:
            return 0
        if "?" in speech:
            return sum("?" in paragraph for paragraph in speech.split("\n")) if "\n" in speech else 1
        return int(turn.follow_up or self._vocabulary.has("request", speech))

    def next_step(self, min_turns: int) -> Step:
        return Schedule(self, min_turns).next_step()


class Schedule:
    """How far the protocol has got. A writer adds its turns one by one, without reading the record again."""

    def __init__(self, attendance: Attendance, min_turns: int) -> None:
        record = attendance.record
        self._attendance = attendance
        self._min_turns = min_turns
        self._guests = [person.name for person in record.guests]
        self._hosts = record.header.hosts
        self._roster = {person.name for person in record.header.participants}
        self._begun = {phase.kind for phase in record.phases if phase.turns or phase.skips}
        self._asked = {kind for kind, count in attendance.follow_ups.items() if count}
        self._held = set(attendance.held)
        self._total = Counter(attendance.total)
        self._added: set[tuple[str, str]] = set()
        self._stated: set[tuple[str, str]] = set()
        self._last_turns: dict[str, Turn] = {}
        for phase in record.phases:
            for turn in phase.turns:
                self._note(phase.kind, turn)

    def _note(self, kind: str, turn: Turn) -> None:
        self._last_turns[kind] = turn
        if not self._is_question(turn):
            self._stated.add((kind, turn.speaker.name))

    def _is_question(self, turn: Turn) -> bool:
        return turn.by_host and self._attendance.questions_in(turn) > 0

    def add_skip(self, kind: str, name: str) -> None:
        self._begun.add(kind)
        self._added.add((kind, name))

    def add_turn(self, kind: str, turn: Turn) -> None:
        self._begun.add(kind)
        self._added.add((kind, turn.speaker.name))
        self._total[turn.speaker.name] += 1
        self._note(kind, turn)
        if self._is_question(turn):
            self._asked.add(kind)
        elif not turn.by_host:
            self._held.add(kind)

    def has_heard(self, name: str, kind: str) -> bool:
        return (kind, name) in self._added or self._attendance.accounted_for(name, kind)

    def _latest_phase(self) -> str:
        return next((kind for kind in reversed(REQUIRED_PHASES) if kind in self._begun), OPENING)

    def phase_for(self, name: str, turn: Turn | None = None) -> str:
        """The phase for a person's next turn or, without one, for their skip note.

        The protocol doesn't wait for a host who is also a participant. So until someone begins the next phase,
        such a host may still have their say in the last one.
        """
        latest = self._latest_phase()
        if name in self._roster and name not in self._guests and (latest, name) not in self._stated:
            is_statement = turn is not None and not self._is_question(turn)
            if is_statement or not self.has_heard(name, latest):
                return latest
        return self.next_step().phase

    def next_step(self) -> Step:
        """What the protocol calls for now, from the latest phase that has begun."""
        for kind in ROUNDS[REQUIRED_PHASES.index(self._latest_phase()) :]:
            if step := self._step_in(kind):
                return step
        short = [name for name in self._guests if self._total[name] < self._min_turns]
        if FREE not in self._held or short:
            return Step(SPEAK, FREE, min(short or self._guests, key=self._total.__getitem__, default=""))
        return Step(CONCLUDE, FREE)

    def _step_in(self, kind: str) -> Step | None:
        if waiting := [name for name in self._guests if not self.has_heard(name, kind)]:
            return Step(SPEAK, kind, waiting[0])
        if kind == OPENING:
            return None
        if kind not in self._asked:
            return Step(ASK, kind, self._hosts[0] if self._hosts else "")
        last = self._last_turns.get(kind)
        if last and self._is_question(last):
            return Step(ANSWER, kind, next((name for name in self._guests if name in last.speech.text), ""))
        return None
