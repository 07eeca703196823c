"""Giving each new turn and skip note its phase."""

from collections.abc import Sequence
from typing import NamedTuple

from talklint.engine.config import Config
from talklint.engine.format import Data
from talklint.formats.discussion.model import CLOSING, FREE, PHASE_ORDER, Discussion, Mention, Turn
from talklint.formats.discussion.progress import Attendance, Schedule
from talklint.formats.discussion.writer.people import People
from talklint.model.errors import Refused, UsageError
from talklint.model.span import Passage
from talklint.text.fold import fold
from talklint.text.speech import is_speech
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip
from talklint.writing.gate import storable


class Entry(NamedTuple):
    """A turn in its phase or, with no `turn`, a skip note."""

    speaker: str
    phase: str
    turn: Data | None


def speech(text: str, vocabulary: Vocabulary) -> str:
    """`text` as it will be stored, if it says anything."""
    stored = storable(text)
    if not is_speech(fold(stored), vocabulary):
        raise Refused("record.no-speech")
    return stored


class TurnPlanner:
    """Places entries one after another, each as if those before it were saved."""

    def __init__(self, record: Discussion, config: Config) -> None:
        self._phases = record.phases
        self._vocabulary = config.vocabulary
        self._people = People(record.names, record.header.hosts, config.vocabulary)
        self._schedule = Schedule(Attendance(record, config.vocabulary), config.rules["few-turns"].options["min-turns"])
        self._is_closing = record.draft and any(phase.kind == CLOSING for phase in record.phases[-1:])

    def is_retry(self, items: Sequence[Data], phase: str | None) -> bool:
        """Whether the record has the whole list already. A single turn may be said again, but not straight away."""
        return any("text" in item for item in items) and all(
            self._is_saved(item, item.get("phase", phase), len(items) == 1) for item in items
        )

    def _is_saved(self, item: Data, phase: str | None, as_last: bool) -> bool:
        name = self._people.find(item["speaker"])
        phases = [it for it in self._phases if phase is None or it.kind == self._kind(phase)]
        if "text" not in item:
            return any(skip.name == name for it in phases for skip in it.skips)
        turns = [(turn.speaker.name, turn.speech.text) for it in phases for turn in it.turns]
        return (name, storable(item["text"])) in (turns[-1:] if as_last else turns)

    def place(self, item: Data) -> Entry:
        """`item` has a `speaker`, a `text` or `skip`, and perhaps a `phase`."""
        if bool(item.get("skip")) == ("text" in item):
            raise UsageError("record.text-or-skip")
        name = self._people.named(item["speaker"])
        if item.get("skip"):
            return self._skip(name, self._phase(item.get("phase"), name, None))
        text, hosts = speech(item["text"], self._vocabulary), self._people.hosts
        words = Passage(0, 0, text, fold(text))
        turn = Turn(0, 0, Mention(0, 0, name, True), words, by_host=name in hosts, spoken=True, follow_up=False)
        phase = self._phase(item.get("phase"), name, turn)
        self._schedule.add_turn(phase, turn)
        self._is_closing |= phase == CLOSING
        return Entry(name, phase, {"speaker": name, "text": text, "host": hosts == [name]})

    def _skip(self, name: str, phase: str) -> Entry:
        if self._schedule.has_heard(name, phase):
            raise Refused("record.already-heard", name=name, phase=phase)
        self._schedule.add_skip(phase, name)
        return Entry(name, phase, None)

    def _phase(self, given: str | None, name: str, turn: Turn | None) -> str:
        if given is None:
            phase = self._schedule.phase_for(name, turn)
            return CLOSING if phase == FREE and self._is_closing else phase
        if kind := self._kind(given):
            return kind
        raise UsageError("record.unknown-phase", name=clip(given), phases=PHASE_ORDER)

    def _kind(self, phase: str) -> str | None:
        found = self._vocabulary.find(fold(phase).replace("-", " "), *PHASE_ORDER)
        return phase if phase in PHASE_ORDER else found[0] if found else None
