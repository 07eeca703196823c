"""Editing one record: where each part goes, and what the result must get past."""

from collections.abc import Callable
from typing import Any, NamedTuple

from talklint.engine.format import Data
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.model import PHASE_ORDER, Discussion
from talklint.formats.discussion.selfcheck import self_check
from talklint.formats.discussion.writer.layers import has_notes, layer_edits
from talklint.formats.discussion.writer.record_input import People
from talklint.formats.discussion.writer.record_text import RecordText
from talklint.model.errors import Refused
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.text.speech import has_words
from talklint.text.vocabulary import Vocabulary
from talklint.writing.gate import admit, differences, linted
from talklint.writing.language import script_of
from talklint.writing.save import rewrite


class Saved(NamedTuple):
    """A record as it was read back, and the findings that the write added."""

    path: str
    record: Discussion
    findings: list[Finding]


class RecordEdit:
    """The edits to a record, and the data that it must give after them."""

    def __init__(self, record: Discussion, vocabulary: Vocabulary, wary: bool) -> None:
        header = record.header
        self.record = record
        self.people = People(header.participants, header.hosts, vocabulary)
        self.meant = record_data(record)
        self.edits: list[Edit] = []
        labels = [record.text[line.start : line.start + 6] for line in header.lines.values()]
        titles = [phase.title.text for phase in record.phases[:4]]
        lang = script_of(" ".join((header.title.text if header.title else "", *labels, *titles)))
        self._text = RecordText(lang, self.people.everyone, vocabulary, wary)

    def _insert(self, at: int, text: str) -> None:
        line_end = self.record.text.find("\n", at)
        at = len(self.record.text) if line_end < 0 else line_end
        self.edits.append(Edit(at, at, f"\n\n{text}"))

    def _end_of_talk(self, phases: int) -> int:
        record = self.record
        return record.phases[phases - 1].end if phases else (record.discussion_title or record.header).end

    def _add_to_phase(self, kind: str, text: str) -> Data:
        """Put `text` at the end of a phase, which is begun if need be. Return the phase's data."""
        phases = self.record.phases
        index = next((at for at in reversed(range(len(phases))) if phases[at].kind == kind), None)
        if index is None:
            later = PHASE_ORDER[PHASE_ORDER.index(kind) + 1 :]
            index = next((at for at, phase in enumerate(phases) if phase.kind in later), len(phases))
            marks = self.record.text[phases[0].start : phases[0].title.start].strip() if phases else ""
            title = self._text.phase_title(kind, marks=marks if set(marks) == {"#"} else "###")
            self._insert(self._end_of_talk(index), f"{title}\n\n{text}")
            self.meant["phases"].insert(index, {"kind": kind, "turns": [], "skips": []})
        else:
            self._insert(phases[index].end, text)
        phase: Data = self.meant["phases"][index]
        return phase

    def say(self, kind: str, turn: Data) -> None:
        phase = self._add_to_phase(kind, self._text.turn(turn))
        phase["turns"].append(turn)
        # A turn may say that someone skips the round.
        del phase["skips"]

    def skip(self, kind: str, name: str) -> None:
        self._add_to_phase(kind, self._text.skip(name))["skips"].append(name)

    def conclude(self, conclusion: Data) -> None:
        record = self.record
        text = self._text.conclusion(conclusion)
        if not record.conclusions:
            end = self._end_of_talk(len(record.phases))
            is_last = not record.text[end:].strip()
            self._insert(end, f"{text}\n\n{self._text.footer()}" if is_last else text)
        elif has_notes(record, old := record.conclusions[-1]):
            self.edits += layer_edits(record, old, self._text.layers(conclusion))
        else:
            self.edits.append(Edit(old.start, old.end, text))
        if record.header.in_progress:
            status = record.header.lines["status"]
            self.edits.append(Edit(max(status.start - 1, 0), max(status.end, record.header.fields["status"].end), ""))
        self.meant["draft"] = False
        self.meant["conclusions"][-1:] = [conclusion]

    def encore(self, encore: Data) -> None:
        record = self.record
        ends = [record.conclusions[-1].end, *(it.end for it in record.encores[-1:])]
        if title := record.encore_title:
            # An invitation under the title stays above the first round.
            below = sorted(it for it in record.notes if it.start > title.end)[:1]
            ends += [title.end, *(it.end for it in below if not has_words(record.text[title.end : it.start]))]
        self._insert(max(ends), self._text.encore(encore, len(record.encores) + 1, opens=max(ends) == ends[0]))
        self.meant["encores"].append(encore)


def _essence(value: Any) -> Any:
    """The data without what the reader derives. A table with no rows is the same as none."""
    if isinstance(value, dict):
        return {
            key: _essence(item)
            for key, item in value.items()
            if key not in ("title", "host") and (key != "views" or item)
        }
    return [_essence(item) for item in value] if isinstance(value, list) else value


Attempt = Callable[[bool], tuple[bytes, Data]]


def vetted(
    linter: Linter, path: str, old: bytes | None, attempt: Attempt, force: bool, concludes: bool
) -> tuple[bytes, Saved]:
    """The first of the plain and the wary `attempt` that reads back as it was meant, if the rules admit it."""
    for wary in (False, True):
        new, meant = attempt(wary)
        after = linted(linter, path, DISCUSSION, new)
        if not isinstance(after.document, Discussion):
            raise Refused("save.adds-error", findings=after.findings)
        field = next(differences(_essence(meant), _essence(record_data(after.document))), None)
        if field is None:
            break
    else:
        raise Refused("save.unstorable" if old else "save.unstorable-input", field=field, path=shown(path))
    if concludes and (failures := self_check(path, linter.settings, new).failures):
        raise Refused(
            "record.fails-selfcheck" if old else "record.input-fails-selfcheck", findings=failures, path=shown(path)
        )
    return new, Saved(shown(path), after.document, admit(linter, path, DISCUSSION, old, after, force))


def edit_record(
    linter: Linter, path: str, plan: Callable[[RecordEdit], None], force: bool, concludes: bool = False
) -> Saved:
    def change(old: bytes | None) -> tuple[bytes, Saved]:
        _, source, record = linter.read(path, old or b"", DISCUSSION)
        assert isinstance(record, Discussion)
        if not record.header.participants:
            raise Refused("record.not-a-record", path=shown(path))

        def attempt(wary: bool) -> tuple[bytes, Data]:
            edit = RecordEdit(record, linter.configs.for_file(path).vocabulary, wary)
            plan(edit)
            return source.edited(edit.edits), edit.meant

        return vetted(linter, path, old, attempt, force, concludes)

    return rewrite(path, change)
