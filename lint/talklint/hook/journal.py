"""What the hook remembers between the events of one session: when it began, and who wrote which file."""

import json
import os
import re
import time
from contextlib import suppress
from typing import NamedTuple

from talklint.hook import Event

_KEPT_SECONDS = 30 * 24 * 60 * 60


class Entry(NamedTuple):
    time: float
    path: str | None
    """None marks the start of the session."""
    agent: str | None = None
    """The subagent that wrote the file, or None for the main agent."""


class Journal:
    """A file in the user's cache. If it can't be kept, the transcript still tells what the agent did."""

    def __init__(self, event: Event) -> None:
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
        name = re.sub(r"[^\w-]", "_", str(event.get("session_id")))[:100]
        self._folder = os.path.join(cache, "talklint", "sessions")
        self._path = os.path.join(self._folder, f"{name}.jsonl")
        self._agent = event.get("agent_id")

    def add_start(self) -> None:
        """Note that the session has begun, and delete old sessions' journals."""
        self._add(Entry(time.time(), None))
        with suppress(OSError), os.scandir(self._folder) as journals:
            for journal in journals:
                if journal.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(journal)

    def add_file(self, path: str) -> None:
        self._add(Entry(time.time(), os.path.abspath(path), self._agent))

    def _add(self, entry: Entry) -> None:
        with suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with open(self._path, "a", encoding="ascii") as file:
                file.write(json.dumps(entry) + "\n")

    def entries(self) -> list[Entry]:
        entries = []
        with suppress(OSError), open(self._path, "rb") as file:
            for line in file:
                # A hook that was killed may have left half a line.
                with suppress(ValueError, TypeError):
                    entries.append(Entry(*json.loads(line)))
        return entries
