"""Keeping a discussion's record, from its start to its encore."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from talklint.engine.config import Config, Settings
from talklint.engine.format import Data
from talklint.engine.linter import Linter, Parsed
from talklint.engine.paths import shown
from talklint.engine.schema import require_valid
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.progress import Step
from talklint.formats.discussion.selfcheck import next_step
from talklint.formats.discussion.writer.archive import discussions_folder, new_paths, records_in
from talklint.formats.discussion.writer.casting import Skills
from talklint.formats.discussion.writer.edit import Attempt, RecordEdit, Saved
from talklint.formats.discussion.writer.people import People, whole_record
from talklint.formats.discussion.writer.quotes import encore_quotes, record_quotes, without_evidence
from talklint.formats.discussion.writer.record_text import Caution, RecordText
from talklint.formats.discussion.writer.review import Demands, Review, record_in
from talklint.formats.discussion.writer.status import CONCLUDED, ENDED_EARLY, state_of
from talklint.formats.discussion.writer.turns import Entry, TurnPlanner, speech
from talklint.model.errors import Refused, TalklintError, UsageError
from talklint.text.source import encode
from talklint.writing.gate import storable
from talklint.writing.language import language_for
from talklint.writing.save import create, rewrite

Plan = Callable[[RecordEdit], Callable[[Caution], Attempt]]
UNREADABLE = "unreadable"


class RecordSummary(NamedTuple):
    path: str
    date: str
    topic: str
    state: str
    """draft, concluded, ended-early or unreadable"""


class Records:
    """The records in `folder`, which is by default the project's `output/discussions`."""

    def __init__(self, folder: str | None = None, *, settings: Settings | None = None) -> None:
        self._folder = folder
        self._linter = Linter(FORMATS, settings)

    @property
    def folder(self) -> str:
        return self._folder or discussions_folder(self._linter.configs.for_folder(os.curdir))

    def _config(self, path: str) -> Config:
        return self._linter.configs.for_file(path)

    def summaries(self) -> Iterator[RecordSummary]:
        """Each record in the folder, the latest first."""
        for path in records_in(self.folder):
            parsed = self._linter.parse(path)
            if isinstance(parsed, Parsed) and isinstance(record := parsed.document, Discussion):
                yield RecordSummary(shown(path), record.header.date, record.topic, state_of(record))
            elif parsed and not path.endswith(".txt"):
                yield RecordSummary(shown(path), "", "", UNREADABLE)

    def read(self, path: str | None = None) -> Saved:
        """A record, by its path or its name in the folder. By default, the latest one."""
        if not path:
            latest = next(self.summaries(), None)
            if latest is None:
                raise Refused("record.none", path=shown(self.folder))
            path = latest.path
        elif not os.path.exists(path) and os.path.exists(in_folder := os.path.join(self.folder, path)):
            path = in_folder
        record = self._linter.read(path).document
        if not isinstance(record, Discussion):
            raise UsageError("record.not-a-record", path=shown(path))
        return Saved(shown(path), record)

    def next_step(self, saved: Saved) -> Step:
        return next_step(saved.record, self._config(saved.path))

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
        data: Data = {"topic": topic or earlier.get("topic", ""), "participants": earlier.get("participants", [])}
        hosts = earlier.get("hosts")
        if participants:
            data["participants"], hosts = [skills.participant(it, force) for it in participants], None
        if data["participants"]:
            data["hosts"] = [host] if host else hosts or [skills.host_for(data["topic"], data["participants"])]
        if after:
            data["continues"] = os.path.basename(after.path)
        return self._write(data, "record new", None, slug, force)

    def write(self, data: Any, path: str | None = None, *, force: bool = False, source: str = "data") -> Saved:
        """Write a whole record, in the shape that `parse` prints. Only `force` replaces a file."""
        return self._write(data, source, path, None, force)

    def _write(self, data: Any, source: str, path: str | None, slug: str | None, force: bool) -> Saved:
        config = self._config(path or os.path.join(self.folder, "record.md"))
        record, people = whole_record(data, source, config)
        notes = [text for note in data.get("notes", ()) if (text := storable(note["text"]))]
        lang = language_for(" ".join((record.get("title", ""), record["topic"], *people.everyone)), config)

        def attempt_with(caution: Caution) -> Attempt:
            text = RecordText(lang, people.everyone, config.vocabulary, caution)
            return Attempt(encode(text.record(record, notes)), record, record_quotes(record))

        def content(target: str) -> tuple[bytes, Saved]:
            return Review(self._linter, target, None, lang).accepted(attempt_with, Demands(force))

        if path and force:
            return rewrite(path, lambda _: content(path))
        return create([path] if path else new_paths(self.folder, record["date"], slug or record["topic"]), content)

    def _edit(self, path: str, plan: Plan, demands: Demands) -> Saved:
        def change(old: bytes | None) -> tuple[bytes, Saved]:
            before = self._linter.read(path, old, DISCUSSION)
            if not record_in(before).header.participants:
                raise Refused("record.not-a-record", path=shown(path))
            edit = RecordEdit(record_in(before), before.source, self._config(path).vocabulary)
            return Review(self._linter, path, before, edit.lang).accepted(plan(edit), demands)

        return rewrite(path, change)

    def say(self, path: str, speaker: str, text: str, phase: str | None = None, *, force: bool = False) -> Saved:
        """Add a turn to `phase`, or to the phase that the protocol has reached."""
        return self.say_all(path, [{"speaker": speaker, "text": text}], phase, force=force)

    def skip(self, path: str, speaker: str, phase: str | None = None, *, force: bool = False) -> Saved:
        """Note that a participant chose to skip a phase."""
        return self.say_all(path, [{"speaker": speaker, "skip": True}], phase, force=force)

    def say_all(
        self, path: str, turns: Any, phase: str | None = None, *, force: bool = False, source: str = "turns"
    ) -> Saved:
        """Add all of `turns` or none, and none on a retry. `phase` is for those that name no phase of their own."""
        config = self._config(path)
        require_valid("turns", turns, source, config.lang)
        entries: list[Entry] = []

        def plan(edit: RecordEdit) -> Callable[[Caution], Attempt]:
            planner = TurnPlanner(edit.record, config)
            entries.clear()
            for number, turn in enumerate([] if planner.is_retry(turns, phase) else turns, 1):
                try:
                    entries.append(planner.place({"phase": phase} | turn))
                except TalklintError as error:
                    if len(turns) == 1:
                        raise
                    raise type(error)("record.in-list", number=number, problem=error.message(config.lang)) from error
            return partial(edit.add, entries)

        return self._edit(path, plan, Demands(force))._replace(entries=entries)

    def conclude(
        self, path: str, conclusion: Any, *, early: bool = False, force: bool = False, source: str = "conclusion"
    ) -> Saved:
        """Save the three layers if the record then passes its self-check, which `force` does not lift.

        `early` marks the discussion as stopped by the user, and then asks nothing of its phases.
        """
        config = self._config(path)
        if isinstance(conclusion, dict):
            # All three layers are needed here, even to replace an amendment.
            conclusion = {key: value for key, value in conclusion.items() if key != "amendment"}
        require_valid("conclusion", conclusion, source, config.lang, whole=True)

        def plan(edit: RecordEdit) -> Callable[[Caution], Attempt]:
            people = People(edit.record.names, edit.record.header.hosts, config.vocabulary)
            return partial(edit.conclude, people.conclusion(conclusion), ENDED_EARLY if early else CONCLUDED)

        return self._edit(path, plan, Demands(force, cited=True, self_check=True))

    def cite(self, path: str, quotes: Any, *, source: str = "quotes") -> Saved:
        """Add footnotes for `quotes`, which maps a claim's id to its quotes, and change nothing else."""
        require_valid("quotes", quotes, source, self._config(path).lang)

        def plan(edit: RecordEdit) -> Callable[[Caution], Attempt]:
            if not edit.record.concluded:
                raise Refused("record.not-concluded", path=shown(path))
            return partial(edit.cite, {name: list(map(storable, texts)) for name, texts in quotes.items()})

        return self._edit(path, plan, Demands(force=True))

    def encore(self, path: str, encore: Any, *, force: bool = False, source: str = "encore") -> Saved:
        """Add one whole round: `turns`, `summary`, `summary_evidence`, and perhaps the user's `question`."""
        config = self._config(path)
        require_valid("encore", encore, source, config.lang)
        for text in (encore["summary"], *(turn["text"] for turn in encore["turns"])):
            speech(text, config.vocabulary)

        number = 0

        def plan(edit: RecordEdit) -> Callable[[Caution], Attempt]:
            nonlocal number
            if not edit.record.concluded:
                raise Refused("record.not-concluded", path=shown(path))
            people = People(edit.record.names, edit.record.header.hosts, config.vocabulary)
            turns = [turn | {"speaker": people.named(turn["speaker"])} for turn in encore["turns"]]
            given = people.encore(encore | {"turns": turns})
            *saved, new = without_evidence(
                [*record_data(edit.record)["encores"], given], "host", "follow_up", "silent", "skips"
            )
            number = [*saved, new].index(new) + 1
            if new in saved:
                return partial(edit.cite, encore_quotes(given, number - 1))
            if len(saved) >= (most := config.rules["long-encore"].options["max-rounds"]):
                raise Refused("record.encore-over", count=most)
            return partial(edit.encore, given)

        return self._edit(path, plan, Demands(force, cited=True))._replace(round=number)
