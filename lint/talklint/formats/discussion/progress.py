"""Who has been heard in which phase, and what comes next."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from talklint.formats.discussion.model import FREE, OPENING, REQUIRED_PHASES, ROUNDS, Discussion, Phase, Turn
from talklint.text.fold import fold
from talklint.text.speech import MARKS
from talklint.text.vocabulary import Vocabulary

SPEAK = "speak"
ASK = "ask"
ANSWER = "answer"
CONCLUDE = "conclude"
_LONGEST_EXCUSE = 100
_MOST_NAMED = 12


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
        words = turn.speech.folded
        if not self._vocabulary.has("nothing-to-add", words[:_LONGEST_EXCUSE]):
            return False
        for person in self.record.header.participants[:_MOST_NAMED]:
            words = words.replace(fold(person.name), "")
        return self._vocabulary.is_made_of(words.strip(MARKS), "nothing-to-add", "around-nothing", "silence")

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
                count += self._questions_in(turn)
        for part in phase.follow_ups[:1]:
            later = [turn for turn in phase.turns if turn.start >= part.start and turn.spoken]
            asked = sum(self._questions_in(turn) for turn in later if turn.by_host)
            count += max(asked, min(len(phase.follow_ups), len(later)))
        return count

    def _questions_in(self, turn: Turn) -> int:
        """One for each paragraph that asks something."""
        speech = turn.speech.folded
        if not turn.spoken:
            return 0
        if "?" in speech:
            return sum("?" in paragraph for paragraph in speech.split("\n")) if "\n" in speech else 1
        return int(turn.follow_up or self._vocabulary.has("request", speech))

    def next_step(self, min_turns: int) -> Step:
        """What the protocol calls for now, from the latest phase that has begun."""
        record = self.record
        begun = [phase for phase in record.phases if phase.turns or phase.skips]
        reached = max((REQUIRED_PHASES.index(it.kind) for it in begun if it.kind in REQUIRED_PHASES), default=0)
        guests = [person.name for person in record.guests]
        host = record.header.hosts[0] if record.header.hosts else ""
        for kind in ROUNDS[reached:]:
            if waiting := [name for name in guests if not self.accounted_for(name, kind)]:
                return Step(SPEAK, kind, waiting[0])
            if kind != OPENING and not self.follow_ups[kind]:
                return Step(ASK, kind, host)
            last = next((it.turns[-1] for it in reversed(begun) if it.kind == kind and it.turns), None)
            if last and last.by_host and kind != OPENING and self._questions_in(last):
                return Step(ANSWER, kind, next((name for name in guests if name in last.speech.text), ""))
        short = [name for name in guests if self.total[name] < min_turns]
        if FREE not in self.held or short:
            return Step(SPEAK, FREE, min(short or guests, key=self.total.__getitem__, default=""))
        return Step(CONCLUDE, FREE)
