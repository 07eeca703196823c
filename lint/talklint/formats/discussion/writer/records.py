"""Keeping a discussion's record, from its start to its encore."""

import os
from collections.abc import Sequence
from typing import Any

from talklint.engine.config import Settings
from talklint.engine.format import Data
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.engine.schema import require_valid
from talklint.formats import FORMATS
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.model import CLOSING, FREE, PHASE_ORDER, Discussion
from talklint.formats.discussion.progress import Attendance, Step
from talklint.formats.discussion.selfcheck import next_step
from talklint.formats.discussion.writer.archive import discussions_folder, latest_record, record_paths
from talklint.formats.discussion.writer.casting import Skills
from talklint.formats.discussion.writer.edit import RecordEdit, Saved, edit_record, vetted
from talklint.formats.discussion.writer.record_input import whole_record
from talklint.formats.discussion.writer.record_text import RecordText
from talklint.model.errors import Refused, UsageError
from talklint.text.fold import fold
from talklint.text.source import encode
from talklint.text.speech import is_speech
from talklint.text.words import nearest
from talklint.writing.gate import storable
from talklint.writing.language import language_for
from talklint.writing.save import create, rewrite


class Records:
    """The records in `folder`, which is by default the project's `output/discussions`."""

    def __init__(self, folder: str | None = None, *, settings: Settings | None = None) -> None:
        self._folder = folder
        self._linter = Linter(FORMATS, settings)

    @property
    def folder(self) -> str:

        return self._folder or discussions_folder(self._linter.configs.for_folder(os.curdir))

    def read(self, path: str | None = None) -> Saved:
        """A record, or the latest one."""

        path = path or latest_record(self.folder)
        record = self._linter.read(path).document
        if not isinstance(record, Discussion):
            raise UsageError("record.not-a-record", path=shown(path))
        return Saved(shown(path), record, [])

    def next_step(self, saved: Saved) -> Step:
        return next_step(saved.record, self._linter.configs.for_file(saved.path))

    def new(
        self,
        topic: str | None = None,
        participants: Sequence[str] = (),
        host: str | None = None,
        *,
        after: Saved | None = None,
        slug: str | None = None,
        force: bool = False,
    ) -> Saved:
        """Start a draft. One that takes up the record `after` has its topic, people and host unless given."""

        skills = Skills(self.folder)
        earlier = record_data(after.record) if after else {}
        topic = topic or earlier.get("topic", "")
        people = [skills.participant(it, force) for it in participants] or earlier.get("participants", [])
        data: Data = {"topic": topic, "participants": people}
        if host or people:
            kept = [] if participants else earlier.get("hosts")
            data["hosts"] = [host] if host else kept or [skills.host_for(topic or "", people)]
        if after:
            data["continues"] = os.path.basename(after.path)
        return self._write(data, "record new", None, slug, force, replace=False)

    def write(self, data: Any, path: str | None = None, *, force: bool = False, source: str = "data") -> Saved:
        """A whole record, in the shape that `parse` prints. Only `force` replaces a file."""
        if path is not None and os.path.lexists(path) and not force:
            raise Refused("save.exists", path=shown(path))
        return self._write(data, source, path, None, force, replace=force)

    def _write(self, data: Any, source: str, path: str | None, slug: str | None, force: bool, replace: bool) -> Saved:

        linter = self._linter
        inside = path or os.path.join(self.folder, "record.md")
        config = linter.configs.for_file(inside)
        record, people = whole_record(data, source, config.vocabulary, config.lang)
        names = [fold(person["name"]) for person in record["participants"]]
        if len(set(names)) < len(names):
            raise UsageError("record.same-name")
        words = " ".join((data.get("title", ""), record["topic"], *people.everyone))
        lang = language_for(words, config)

        def attempt(wary: bool) -> tuple[bytes, Data]:
            return encode(RecordText(lang, people.everyone, config.vocabulary, wary).record(record)), record

        def content(target: str) -> tuple[bytes, Saved]:
            return vetted(linter, target, None, attempt, force, concludes=bool(record["conclusions"]))

        paths = iter([path]) if path else record_paths(self.folder, record["date"], slug or record["topic"])
        if replace:
            target = next(paths)
            return rewrite(target, lambda _: content(target))
        return create(paths, content)

    def _phase(self, path: str, record: Discussion, phase: str | None) -> str:
        if phase is None:
            step = next_step(record, self._linter.configs.for_file(path))
            is_closing = step.phase == FREE and record.draft and any(it.kind == CLOSING for it in record.phases[-1:])
            return CLOSING if is_closing else step.phase
        if phase in PHASE_ORDER:
            return phase
        if found := self._linter.configs.for_file(path).vocabulary.find(fold(phase).replace("-", " "), *PHASE_ORDER):
            return found[0]
        raise UsageError("record.unknown-phase", name=phase, nearest=nearest(phase, PHASE_ORDER), phases=PHASE_ORDER)

    def _existing(self, path: str) -> str:
        if not os.path.exists(path):
            raise UsageError("check.no-such-path", path=path)
        return path

    def _require_speech(self, path: str, text: str) -> None:
        if not is_speech(fold(storable(text)), self._linter.configs.for_file(path).vocabulary):
            raise Refused("record.no-speech")

    def say(self, path: str, speaker: str, text: str, phase: str | None = None, *, force: bool = False) -> Saved:
        """Add a turn to `phase`, or to the phase that the protocol has reached."""
        self._require_speech(path, text)

        def plan(edit: RecordEdit) -> None:
            turn = edit.people.turn({"speaker": edit.people.named(speaker), "text": text})
            turn["host"] = edit.people.hosts == [turn["speaker"]]
            edit.say(self._phase(path, edit.record, phase), turn)

        return edit_record(self._linter, self._existing(path), plan, force)

    def skip(self, path: str, speaker: str, phase: str | None = None, *, force: bool = False) -> Saved:
        """Note that a participant chose to skip a phase."""

        def plan(edit: RecordEdit) -> None:
            name, kind = edit.people.named(speaker), self._phase(path, edit.record, phase)
            attendance = Attendance(edit.record, self._linter.configs.for_file(path).vocabulary)
            if name in attendance.turns[kind] or name in attendance.skips[kind]:
                raise Refused("record.already-heard", name=name, phase=kind)
            edit.skip(kind, name)

        return edit_record(self._linter, self._existing(path), plan, force)

    def conclude(self, path: str, conclusion: Any, *, force: bool = False, source: str = "conclusion") -> Saved:
        """Save the three layers if the record then passes its self-check, which `force` does not lift."""
        require_valid("conclusion", conclusion, source, self._linter.configs.for_file(path).lang, whole=True)

        def plan(edit: RecordEdit) -> None:
            edit.conclude(edit.people.conclusion(conclusion))

        return edit_record(self._linter, self._existing(path), plan, force, concludes=True)

    def encore(self, path: str, encore: Any, *, force: bool = False, source: str = "encore") -> Saved:
        """Add one whole round: `turns`, `summary`, and perhaps the user's `question`."""
        config = self._linter.configs.for_file(path)
        frame = {"topic": "-", "participants": [{"name": "-"}] * 2, "hosts": ["-"], "date": "2000-01-01"}
        require_valid("discussion", frame | {"encores": [encore]}, source, config.lang)
        for text in (encore["summary"], *(turn["text"] for turn in encore["turns"] or [{"text": ""}])):
            self._require_speech(path, text)

        def plan(edit: RecordEdit) -> None:
            if not edit.record.concluded:
                raise Refused("record.not-concluded", path=shown(path))
            if len(edit.record.encores) >= (most := config.rules["long-encore"].options["max-rounds"]):
                raise Refused("record.encore-over", count=most)
            turns = [{**turn, "speaker": edit.people.named(turn["speaker"])} for turn in encore["turns"]]
            edit.encore(edit.people.encore({**encore, "turns": turns}))

        return edit_record(self._linter, self._existing(path), plan, force)
