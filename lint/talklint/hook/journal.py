"""What the hook remembers between the events of one session."""

import json
import os
import re
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

from talklint.engine.cache import cache_folder
from talklint.engine.paths import repository_folders, repository_top
from talklint.hook.clients import Event

_KEPT_SECONDS = 30 * 24 * 60 * 60


class Journal:
    """Values by kind and key, in the user's cache. Hooks run side by side, so the file is only ever added to."""

    def __init__(self, event: Event) -> None:
        self.agent = event.agent
        self._folder = os.path.join(cache_folder(), "sessions")
        self.name = re.sub(r"[^\w-]", "_", event.session)[:100]
        self._path = os.path.join(self._folder, f"{self.name}.log")
        self._values: dict[str, dict[str, Any]] = defaultdict(dict)
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            for line in file:
                # A hook that was killed may have left half a line.
                with suppress(ValueError):
                    kind, key, value = json.loads(line)
                    self._values[kind][key] = value
        if not self.all("start"):
            self.note("start", "folder", os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or event.folder))
        self.start_folder: str = self.all("start")["folder"]
        self.project = repository_top(self.start_folder) or self.start_folder
        self.tops = {self.project, self.top_of(event.folder) or event.folder}
        """Where a command may have written: the project, and the checkout or the folder that the agent is in."""
        for top in self.tops:
            self.base_of(top)

    def all(self, kind: str) -> dict[str, Any]:
        return {key: value for key, value in self._values[kind].items() if value is not None}

    def note(self, kind: str, key: str, value: object) -> None:
        """None forgets the key."""
        if self._values[kind].get(key) != value:
            self._values[kind][key] = value
            with open(self._path, "a", encoding="ascii") as file:
                file.write("\n" + json.dumps([kind, key, value]))

    def take(self, kind: str, key: str) -> Any:
        """The value, or None. It is then forgotten."""
        value = self._values[kind].get(key)
        self.note(kind, key, None)
        return value

    def top_of(self, folder: str) -> str | None:
        """The project if `folder` is in it, or else the other checkout that it is in."""
        folders = repository_folders(folder)
        return self.project if self.project in folders else repository_top(folders[-1])

    def base_of(self, top: str) -> str | None:
        """The commit that the checkout was at when the session first met it. The agent's own commits don't move it."""
        if top not in self.all("bases") and repository_top(top):
            from talklint.engine.git import fork_point

            self.note("bases", top, fork_point(top, "HEAD"))
        return self.all("bases").get(top)

    def delete_old_ones(self) -> None:
        with suppress(OSError), os.scandir(self._folder) as journals:
            for journal in journals:
                if journal.path != self._path and journal.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(journal)
