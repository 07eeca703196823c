"""Claude Code's transcripts, which show what an agent did through a shell."""

import glob
import json
import os
import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property

# "timestamp":"2026-03-24T09:00:00.000Z"
_TIMESTAMP = re.compile(rb'"timestamp": ?"([^"]+)"')
_HEAD_BYTES = 1 << 20


def _read(path: str, size: int = -1) -> bytes:
    with suppress(OSError, ValueError), open(path, "rb") as file:
        return file.read(size)
    return b""


class Transcript:
    """A transcript that is missing reads as an empty one."""

    def __init__(self, path: object, with_subagents: bool = False) -> None:
        self._paths = [os.path.expanduser(str(path or ""))]
        if path and with_subagents:
            folder = glob.escape(self._paths[0].removesuffix(".jsonl"))
            self._paths += glob.glob(os.path.join(folder, "subagents", "**", "*.jsonl"), recursive=True)

    @cached_property
    def _texts(self) -> list[bytes]:
        return [_read(path) for path in self._paths]

    def _contains(self, *spellings: bytes) -> bool:
        return any(spelling in text for text in self._texts for spelling in spellings)

    @cached_property
    def has_tool_calls(self) -> bool:
        return self._contains(b'"tool_use"')

    def names(self, path: str) -> bool:
        """Whether the last part of `path` appears, as it is or with JSON's escapes."""
        name = os.path.basename(path)
        return self._contains(os.fsencode(name), json.dumps(name).strip('"').encode())

    @property
    def started(self) -> float | None:
        with suppress(ValueError):
            if first := _TIMESTAMP.search(_read(self._paths[0], _HEAD_BYTES)):
                return datetime.fromisoformat(first[1].decode()).timestamp()
        return None
