"""Adding to the talk: turns and skip notes, each at the end of its phase, and encore rounds."""

from collections.abc import Sequence
from itertools import islice

from talklint.engine.config import Config
from talklint.engine.format import Data
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.model import CLOSING, FREE, PHASE_ORDER, Discussion, Mention, Turn
from talklint.formats.discussion.progress import Schedule
from talklint.formats.discussion.writer.people import People
from talklint.formats.discussion.writer.record_text import RecordText, end_of_talk, insertion
from talklint.formats.discussion.writer.review import Attempt, Entry, without_evidence
from talklint.model.errors import Refused, TalklintError, UsageError
from talklint.model.span import Located, Passage
from talklint.text.fold import fold
from talklint.text.speech import is_speech
from talklint.text.words import clip, has_words
from talklint.writing.gate import storable


def _speech(text: str, config: Config) -> str:
    """`text` as it will be stored, if it says anything."""
    if not is_speech(fold(stored := storable(text)), config.vocabulary):
        raise Refused("record.no-speech")
    return stored


class _Planner:
    """Gives each item its phase, as if those before it were saved.

    An item has a `speaker`, a `text` or `skip`, and a `phase` that may be None.
    """

    def __init__(self, record: Discussion, config: Config) -> None:
        self._phases, self._config = record.phases, config
        self._people = People(record.names, record.header.hosts, config.vocabulary)
        self._schedule = Schedule(record, config)
        self._is_closing = record.draft and any(phase.kind == CLOSING for phase in record.phases[-1:])

    def is_retry(self, items: Sequence[Data]) -> bool:
        """Whether the record has the whole list already. One turn, or skips alone, may come again later on."""
        first, are_skips = items[0], not any("text" in item for item in items)
        if (
            are_skips
            and len(items) == 1
            and not first["phase"]
            and self._people.find(first["speaker"]) == self._schedule.next_step().speaker
        ):
            # Whoever skips one round last may be the first to be called in the next.
            return False
        return all(self._is_saved(item, are_skips or len(items) == 1) for item in items)

    def _is_saved(self, item: Data, must_be_last: bool) -> bool:
        name = self._people.find(item["speaker"])
        phases = [it for it in self._phases if not item["phase"] or it.kind == self._kind(item["phase"])]
        turns = [turn for phase in phases for turn in phase.turns]
        if "text" in item:
            said = (turn.speech.text for turn in (turns[-1:] if must_be_last else turns) if turn.speaker.name == name)
            return storable(item["text"]) in said
        after = turns[-1].end if turns and must_be_last and not item["phase"] else 0
        return any(skip.name == name and skip.start >= after for phase in phases for skip in phase.skips)

    def place(self, item: Data) -> Entry:
        if bool(item.get("skip")) == ("text" in item):
            raise UsageError("record.text-or-skip")
        name, hosts = self._people.named(item["speaker"]), self._people.hosts
        if item.get("skip"):
            if self._schedule.attendance.accounted_for(name, phase := self._phase(item["phase"], name, None)):
                raise Refused("record.already-heard", name=name, phase=phase)
            self._schedule.attendance.skips[phase].add(name)
            return Entry(name, phase, None)
        text = _speech(item["text"], self._config)
        words = Passage(0, 0, text, fold(text))
        turn = Turn(0, 0, Mention(0, 0, name, True), words, by_host=name in hosts, spoken=True, follow_up=False)
        phase = self._phase(item["phase"], name, turn)
        self._schedule.add_turn(phase, turn)
        self._is_closing |= phase == CLOSING
        return Entry(name, phase, {"speaker": name, "text": text, "host": list(hosts) == [name]})

    def _phase(self, given: str | None, name: str, turn: Turn | None) -> str:
        if given:
            return self._kind(given)
        phase = self._schedule.phase_for(name, turn)
        return CLOSING if phase == FREE and self._is_closing else phase

    def _kind(self, phase: str) -> str:
        found = self._config.vocabulary.find(fold(phase).replace("-", " "), *PHASE_ORDER)
        if found is None and phase not in PHASE_ORDER:
            raise UsageError("record.unknown-phase", name=clip(phase), phases=PHASE_ORDER)
        return found[0] if found else phase


def _entries(items: Sequence[Data], record: Discussion, config: Config) -> list[Entry]:
    planner = _Planner(record, config)
    entries = []
    for number, item in enumerate([] if planner.is_retry(items) else items, 1):
        try:
            entries.append(planner.place(item))
        except TalklintError as error:
            if len(items) == 1:
                raise
            raise type(error)("record.in-list", number=number, problem=error.message(config.lang)) from error
    return entries


def add_turns(items: Sequence[Data], record: Discussion, text: RecordText) -> Attempt:
    """Put each turn or skip note at the end of its phase, which is begun if need be."""
    entries, meant = _entries(items, record, text.config), without_evidence(record_data(record))
    ends = {phase.kind: phase.end for phase in record.phases}
    edits, phases = [], meant["phases"]
    for kind in sorted({entry.phase for entry in entries}, key=PHASE_ORDER.index):
        added = [entry for entry in entries if entry.phase == kind]
        paragraphs = [text.turn(it.turn) if it.turn else text.word("skip", name=it.speaker) for it in added]
        if kind in ends:
            edits.append(insertion(record, ends[kind], *paragraphs))
        else:
            at = end_of_talk(record, _rank(kind, [it.kind for it in record.phases]))
            edits.append(insertion(record, at, f"{_heading_marks(record)} {text.word(kind)}", *paragraphs))
            phases.insert(_rank(kind, [it["kind"] for it in phases]), {"kind": kind, "turns": [], "skips": []})
        data = next(it for it in reversed(phases) if it["kind"] == kind)
        data["turns"] += [entry.turn for entry in added if entry.turn]
        # A turn too may say that someone skips the round, so the skips can't be foretold.
        del data["skips"]
    return Attempt(edits, meant, report={"entries": entries})


def _rank(kind: str, kinds: Sequence[str]) -> int:
    """Where a new phase goes among phases of these kinds."""
    later = PHASE_ORDER[PHASE_ORDER.index(kind) + 1 :]
    return next((index for index, it in enumerate(kinds) if it in later), len(kinds))


def _heading_marks(record: Discussion) -> str:
    """Those of the record's first phase, if that has a heading."""
    marks = "".join(record.text[it.start : it.title.start] for it in record.phases[:1]).strip()
    return marks if set(marks) == {"#"} else "###"


def add_encore(given: Data, record: Discussion, text: RecordText) -> Attempt:
    """Add a round after the last. Of one that the record has already, only the quotes are added."""
    people = People(record.names, record.header.hosts, text.config.vocabulary)
    turns = [
        turn | {"speaker": people.named(turn["speaker"]), "text": _speech(turn["text"], text.config)}
        for turn in given["turns"]
    ]
    encore = people.completed("encores", given | {"turns": turns, "summary": _speech(given["summary"], text.config)})
    meant = without_evidence(record_data(record))
    rounds = without_evidence([*meant["encores"], encore], "host", "follow_up", "silent", "skips")
    index = rounds.index(rounds[-1])
    if index < len(record.encores):
        meant["encores"][index]["summary_evidence"] = encore["summary_evidence"]
        return Attempt([], meant, report={"round": index + 1})
    if index >= (most := text.config.rules["long-encore"].options["max-rounds"]):
        raise Refused("record.encore-over", count=most)
    meant["encores"].append(encore)
    # The round goes below the last one, or else below the encore's title and an invitation right under it.
    parts: list[Located] = [record.conclusions[-1], *record.encores]
    if title := record.encore_title:
        below = (it for it in record.notes if it.start > title.end and not has_words(record.text[title.end : it.start]))
        parts += [title, *islice(below, 1)]
    end = max(part.end for part in parts)
    written = text.encore(encore, index, opens=end == parts[0].end)
    return Attempt([insertion(record, end, written)], meant, report={"round": index + 1})
