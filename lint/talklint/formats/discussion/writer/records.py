"""Keeping a discussion's record, from its start to its encore."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from talklint.engine.config import Config, Settings
from talklint.engine.discovery import Target
from talklint.engine.format import Data
from talklint.engine.linter import Linter, Parsed
from talklint.engine.memo import WatchedWorkspace, memoized
from talklint.engine.paths import shown
from talklint.engine.schema import require_valid
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.places import nearest_discussions, new_paths, records_in
from talklint.formats.discussion.progress import Step
from talklint.formats.discussion.selfcheck import next_step
from talklint.formats.discussion.writer.casting import Skills
from talklint.formats.discussion.writer.people import whole_record
from talklint.formats.discussion.writer.record_text import RecordText, labels_of, language_of, ways_to_write
from talklint.formats.discussion.writer.review import Attempt, Saved, reviewed, without_evidence
from talklint.formats.discussion.writer.revision import CONCLUDED, ENDED_EARLY, conclude, state_of
from talklint.formats.discussion.writer.turns import add_encore, add_turns
from talklint.model.errors import Refused, UsageError
from talklint.model.span import Edit
from talklint.writing.gate import storable
from talklint.writing.language import language_for
from talklint.writing.save import create, rewrite


class RecordSummary(NamedTuple):
    path: str
    date: str
    topic: str
    state: str
    """draft, concluded, ended-early or unreadable"""


def _summary(linter: Linter, path: str) -> RecordSummary | None:
    parsed = linter.parse(path)
    if isinstance(parsed, Parsed) and isinstance(record := parsed.document, Discussion):
        return RecordSummary(shown(path), record.header.date, record.topic, state_of(record))
    return RecordSummary(shown(path), "", "", "unreadable") if parsed and not path.endswith(".txt") else None


class Records:
    """The records in `folder`, which is by default the project's `output/discussions`."""

    def __init__(self, folder: str | None = None, *, settings: Settings | None = None) -> None:
        self._folder = folder
        self._linter = Linter(FORMATS, settings)

    @property
    def folder(self) -> str:
        return self._folder or self._linter.configs.for_folder(os.curdir).folder("discussions") or nearest_discussions()

    def _config(self, path: str) -> Config:
        return self._linter.configs.for_file(path)

    def summaries(self) -> Iterator[RecordSummary]:
        """Each record in the folder, the latest first."""
        disk, targets = WatchedWorkspace(), [Target(path, True, DISCUSSION) for path in records_in(self.folder)]
        linter = Linter(FORMATS, self._linter.settings._replace(since=None), disk)
        summarize = partial(disk.noted, lambda target: _summary(linter, target.path))
        return (RecordSummary(*it) for it in memoized(linter, "summary", targets, partial(map, summarize)) if it)

    def read(self, path: str | None = None) -> Saved:
        """A record, by its path or its name in the folder. By default, the latest one."""
        if not (path := path or next((it for it in records_in(self.folder) if _summary(self._linter, it)), None)):
            raise Refused("record.none", path=shown(self.folder))
        if not os.path.exists(path) and os.path.exists(in_folder := os.path.join(self.folder, path)):
            path = in_folder
        if not isinstance(record := self._linter.read(path).document, Discussion):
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
        people = [skills.participant(it, force) for it in participants] or earlier.get("participants", [])
        data: Data = {"topic": topic or earlier.get("topic", ""), "participants": people}
        if people:
            hosts = [host] if host else None if participants else earlier.get("hosts")
            data["hosts"] = hosts or [skills.host_for(data["topic"], people)]
        if after:
            data["continues"] = os.path.basename(after.path)
        return self.write(data, force=force, source="record new", slug=slug)

    def write(
        self, data: Any, path: str | None = None, *, force: bool = False, source: str = "data", slug: str | None = None
    ) -> Saved:
        """Write a whole record, in the shape that `parse` prints. Only `force` replaces a file."""
        config = self._config(path or os.path.join(self.folder, "record.md"))
        record = whole_record(data, source, config)
        everyone = [*(person["name"] for person in record["participants"]), *record["hosts"]]
        lang = language_for(" ".join((record.get("title", ""), record["topic"], *everyone)), config)

        def content(target: str) -> tuple[bytes, Saved]:
            texts = ways_to_write(lang, {name: name for name in everyone}, config)
            attempts = (Attempt([Edit(0, 0, text.record(record))], record) for text in texts)
            return reviewed(self._linter, target, None, attempts, force)

        if path and force:
            return rewrite(path, lambda _: content(path))
        return create([path] if path else new_paths(self.folder, record["date"], slug or record["topic"]), content)

    def _edit(
        self, path: str, change: Callable[[Discussion, RecordText], Attempt], concluded: bool = False, **demands: bool
    ) -> Saved:
        """Make a change to a record, which may have to be `concluded`. `demands` are for `reviewed`."""

        def content(old: bytes | None) -> tuple[bytes, Saved]:
            before = self._linter.read(path, old, DISCUSSION)
            record = cast(Discussion, before.document)
            if not record.header.participants:
                raise Refused("record.not-a-record", path=shown(path))
            if concluded and not record.concluded:
                raise Refused("record.not-concluded", path=shown(path))
            texts = ways_to_write(language_of(record), labels_of(record), self._config(path))
            return reviewed(self._linter, path, before, (change(record, it) for it in texts), **demands)

        return rewrite(path, content)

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
        require_valid("turns", turns, source, self._config(path).lang)
        return self._edit(path, partial(add_turns, [{"phase": phase} | turn for turn in turns]), force=force)

    def conclude(
        self, path: str, conclusion: Any, *, early: bool = False, force: bool = False, source: str = "conclusion"
    ) -> Saved:
        """Save the three layers if the record then passes its self-check, which `force` does not lift.

        `early` marks the discussion as stopped by the user, and then asks nothing of its phases.
        """
        if isinstance(conclusion, dict):
            # All three layers are needed here, even to replace an amendment.
            conclusion = {key: value for key, value in conclusion.items() if key != "amendment"}
        require_valid("conclusion", conclusion, source, self._config(path).lang, whole=True)
        change = partial(conclude, conclusion, ENDED_EARLY if early else CONCLUDED)
        return self._edit(path, change, force=force, needs_quotes=True, needs_self_check=True)

    def cite(self, path: str, quotes: Any, *, source: str = "quotes") -> Saved:
        """Add footnotes for `quotes`, which maps a claim's id to its quotes, and change nothing else."""
        require_valid("quotes", quotes, source, self._config(path).lang)
        stored = {name: list(map(storable, texts)) for name, texts in quotes.items()}
        return self._edit(
            path,
            lambda record, _: Attempt([], without_evidence(record_data(record)), stored),
            concluded=True,
            force=True,
        )

    def encore(self, path: str, encore: Any, *, force: bool = False, source: str = "encore") -> Saved:
        """Add one whole round: `turns`, `summary`, `summary_evidence`, and perhaps the user's `question`."""
        require_valid("encore", encore, source, self._config(path).lang)
        return self._edit(path, partial(add_encore, encore), concluded=True, force=force, needs_quotes=True)
