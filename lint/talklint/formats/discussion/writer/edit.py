"""Editing one record: where each part goes, and what the record must then say."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from talklint.engine.format import Data
from talklint.formats.discussion.data import layers_in_force, record_data
from talklint.formats.discussion.model import LAYERS, PHASE_ORDER, Discussion
from talklint.formats.discussion.writer.quotes import Quotes, conclusion_quotes, encore_quotes
from talklint.formats.discussion.writer.record_text import Caution, RecordText, line_end
from talklint.formats.discussion.writer.revision import Revision
from talklint.formats.discussion.writer.status import ENDED_EARLY, state_of, status_edits
from talklint.formats.discussion.writer.turns import Entry
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.text.fold import fold
from talklint.text.source import Source
from talklint.text.speech import has_words
from talklint.text.vocabulary import Vocabulary
from talklint.writing.language import script_of

_LABEL_LENGTH = 6


class Attempt(NamedTuple):
    """A record's new text, without the footnotes for `quotes`, and the data that it must give."""

    data: bytes
    meant: Data
    quotes: Mapping[str, Sequence[str]] = {}
    replaced: Sequence[str] = ()


class Saved(NamedTuple):
    """A record as it was read back, and what the write did."""

    path: str
    record: Discussion
    findings: Sequence[Finding] = ()
    """Those that it added."""
    entries: Sequence[Entry] = ()
    """Where each new turn or skip note went."""
    replaced: Sequence[str] = ()
    """The text that a new conclusion took the place of."""
    changed: bool = True
    """False if the record already held all that was given."""
    round: int = 0
    """The number of the encore round that was given."""


def language_of(record: Discussion) -> str:
    """The language of the record's own labels, which may not be that of the people in it."""
    header = record.header
    labels = [record.text[line.start : line.start + _LABEL_LENGTH] for line in header.lines.values()]
    titles = [phase.title.text for phase in record.phases[: len(PHASE_ORDER)]]
    return script_of(" ".join((header.title.text if header.title else "", *labels, *titles)))


class RecordEdit:
    """Each public method makes one attempt at a change, with the given `caution`."""

    def __init__(self, record: Discussion, source: Source, vocabulary: Vocabulary) -> None:
        self.record = record
        self._source = source
        self._vocabulary = vocabulary
        self.lang = language_of(record)

    def _text(self, caution: Caution) -> RecordText:
        return RecordText(self.lang, list(self.record.names.exact.values()), self._vocabulary, caution)

    def _insertion(self, after: int, *paragraphs: str) -> Edit:
        at = line_end(self.record.text, after)
        return Edit(at, at, "".join(f"\n\n{paragraph}" for paragraph in paragraphs))

    def _as_labelled(self, turn: Data) -> Data:
        """Someone known only by a nickname keeps it, since a turn under their own name would make it a stranger's."""
        return turn | {"speaker": self._nicknames.get(turn["speaker"], turn["speaker"])}

    @cached_property
    def _nicknames(self) -> dict[str, str]:
        record = self.record
        labelled = " ".join(record.text[turn.start : turn.speech.start] for it in record.phases for turn in it.turns)
        folded = fold(labelled)
        starts = {form: folded.find(form) for form in record.names.nicknames}
        return {record.names.nicknames[form]: labelled[at : at + len(form)] for form, at in starts.items() if at >= 0}

    def _end_of_talk(self, phases: int) -> int:
        """Where the first so many phases end."""
        record = self.record
        return record.phases[phases - 1].end if phases else (record.discussion_title or record.header).end

    def add(self, entries: Sequence[Entry], caution: Caution) -> Attempt:
        """Put each turn or skip note at the end of its phase, which is begun if need be."""
        phases, text, meant = self.record.phases, self._text(caution), record_data(self.record)
        existing = {phase.kind: (phase, data) for phase, data in zip(phases, meant["phases"], strict=True)}
        edits, begun = [], 0
        for kind in PHASE_ORDER:
            added = [entry for entry in entries if entry.phase == kind]
            if not added:
                continue
            paragraphs = [
                text.turn(self._as_labelled(it.turn)) if it.turn else text.word("skip", name=it.speaker) for it in added
            ]
            if kind in existing:
                phase, data = existing[kind]
                edits.append(self._insertion(phase.end, *paragraphs))
            else:
                index, data = self._phases_before(kind), {"kind": kind, "turns": [], "skips": []}
                title = f"{self._heading_marks()} {text.word(kind)}"
                edits.append(self._insertion(self._end_of_talk(index), title, *paragraphs))
                meant["phases"].insert(index + begun, data)
                begun += 1
            data["turns"] += [entry.turn for entry in added if entry.turn]
            # A turn too may say that someone skips the round, so the skips can't be foretold.
            del data["skips"]
        return Attempt(self._source.edited(edits), meant)

    def _phases_before(self, kind: str) -> int:
        phases, later = self.record.phases, PHASE_ORDER[PHASE_ORDER.index(kind) + 1 :]
        return next((index for index, phase in enumerate(phases) if phase.kind in later), len(phases))

    def _heading_marks(self) -> str:
        """Those of the record's first phase, if that has a heading."""
        marks = "".join(self.record.text[it.start : it.title.start] for it in self.record.phases[:1]).strip()
        return marks if set(marks) == {"#"} else "###"

    def conclude(self, conclusion: Data, state: str, caution: Caution) -> Attempt:
        """Add the conclusion, or change the claims in force to those that it has."""
        record, meant, text = self.record, record_data(self.record), self._text(caution)
        revision = Revision(record, text)
        quotes: Quotes = {}
        if record.conclusions:
            meant["conclusions"] = meant["conclusions"] or [{} for _ in record.conclusions]
            owners = dict.fromkeys(LAYERS, len(record.conclusions) - 1) | layers_in_force(record)
            for kind, index in owners.items():
                revision.layer(record.conclusions[index], kind, conclusion)
                meant["conclusions"][index][kind] = conclusion[kind]
                own = {key: value for key, value in conclusion.items() if key in (kind, f"{kind}_evidence")}
                quotes |= {
                    name: its for name, its in conclusion_quotes(own, index).items() if its or name not in quotes
                }
            edits = revision.edits()
        else:
            end = self._end_of_talk(len(record.phases))
            footer = [] if record.text[end:].strip() else [text.footer()]
            edits = [self._insertion(end, text.conclusion(conclusion), *footer)]
            meant["conclusions"], quotes = [conclusion], conclusion_quotes(conclusion, 0)
        if edits or state != state_of(record):
            edits += status_edits(record, state, text, self._vocabulary)
            meant.pop("ended_early", None)
            meant |= {"draft": False, "ended_early": True} if state == ENDED_EARLY else {"draft": False}
        return Attempt(self._source.edited(edits), meant, quotes, revision.replaced)

    def encore(self, encore: Data, caution: Caution) -> Attempt:
        record, meant = self.record, record_data(self.record)
        ends = [record.conclusions[-1].end, *(it.end for it in record.encores[-1:])]
        if title := record.encore_title:
            # An invitation under the title stays above the first round.
            below = sorted(note for note in record.notes if note.start > title.end)[:1]
            ends += [title.end, *(it.end for it in below if not has_words(record.text[title.end : it.start]))]
        index = len(record.encores)
        labelled = encore | {"turns": [self._as_labelled(turn) for turn in encore["turns"]]}
        text = self._text(caution).encore(labelled, index, opens=max(ends) == ends[0])
        meant["encores"].append(encore)
        return Attempt(self._source.edited([self._insertion(max(ends), text)]), meant, encore_quotes(encore, index))

    def cite(self, quotes: dict[str, list[str]], caution: Caution) -> Attempt:
        return Attempt(self._source.edited(()), record_data(self.record), quotes)
