"""Which records an agent's run has changed.

Its file tools are noted as they write. What it changed through a shell is found by the time of the change.
"""

import json
import os
import re
import time
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any

from talklint.engine.config import Configs
from talklint.engine.git import output
from talklint.engine.listing import list_files
from talklint.engine.paths import repository_top
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION

_KEPT_SECONDS = 30 * 86400
_TRANSCRIPT_HEAD_BYTES = 1 << 20
# File times come from a coarser clock.
_CLOCK_TICK = 0.02


class Session:
    def __init__(self, event: dict[str, Any]) -> None:
        self._transcript = str(event.get("transcript_path") or "")
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
        self._folder = os.path.join(cache, "talklint", "sessions")
        self._notes = os.path.join(self._folder, re.sub(r"[^\w-]", "_", str(event.get("session_id")))[:100] + ".jsonl")

    def note(self, path: str | None) -> None:
        """Note a written file, or with None that the run has begun. Without notes, the transcript still tells."""
        with suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with open(self._notes, "a", encoding="ascii") as file:
                file.write(json.dumps([time.time(), path]) + "\n")
            for entry in os.scandir(self._folder) if path is None else ():
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(entry)

    def _noted(self) -> list[tuple[float, str | None]]:
        with suppress(OSError, ValueError), open(self._notes, encoding="ascii") as file:
            return [json.loads(line) for line in file]
        return []

    def _read_transcript(self, size: int = -1) -> bytes:
        with suppress(OSError, ValueError), open(os.path.expanduser(self._transcript), "rb") as file:
            return file.read(size)
        return b""

    def _began(self) -> float | None:
        with suppress(ValueError):
            if first := re.search(rb'"timestamp": ?"([^"]+)"', self._read_transcript(_TRANSCRIPT_HEAD_BYTES)):
                return datetime.fromisoformat(first[1].decode()).timestamp()
        return None

    @cached_property
    def _whole_transcript(self) -> bytes:
        return self._read_transcript()

    def _is_own_work(self, path: str, began: float) -> bool:
        """Not another agent's change in the same folder, and not one that a checkout brought."""

        name, said = os.path.basename(path), self._whole_transcript
        has_tools = b'"tool_use"' in said
        if has_tools and os.fsencode(name) not in said and json.dumps(name)[1:-1].encode() not in said:
            return False
        folder = os.path.dirname(path)
        status = ("--literal-pathspecs", "status", "--porcelain", "--ignored", "--", name)
        if not repository_top(folder) or output(folder, *status) != "":
            return True
        committed = output(folder, "--literal-pathspecs", "log", "-1", "--format=%at", "--", name)
        return has_tools and int(committed or 0) >= int(began)

    def changed_records(self, configs: Configs) -> list[str]:
        noted = self._noted()
        paths = {path for _, path in noted if path and os.path.isfile(path)}
        if (began := min((at for at, _ in noted), default=None)) is None or noted[0][1]:
            began = self._began() or began
        if began is not None:
            top = os.environ.get("CLAUDE_PROJECT_DIR") or os.curdir
            since = began - _CLOCK_TICK
            recent = list_files(FORMATS, top).select(lambda it: os.path.isfile(it) and os.path.getmtime(it) >= since)
            found = set(map(os.path.abspath, recent))
            paths |= {
                it
                for it in found - paths
                if claimed_as(FORMATS, it, configs) == DISCUSSION and self._is_own_work(it, began)
            }
        return sorted(path for path in paths if claimed_as(FORMATS, path, configs) == DISCUSSION)
