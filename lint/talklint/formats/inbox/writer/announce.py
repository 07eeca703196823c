"""Telling others of a write: a broadcast, and a commit. If either fails, the write stays."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence

from talklint.catalogue import say
from talklint.engine.config import Config, Configs
from talklint.model.errors import UsageError
from talklint.text.words import clip
from talklint.writing.commit import commit as commit_files
from talklint.writing.commit import require_repository

_BROADCAST_SECONDS = 60
_BROADCAST_CHARACTERS = 120
# --body={body}
_FIELD = re.compile(r"\{(actor|persona|body|meta)\}")


class Announcer:
    """Make one before the write: it refuses a broadcast or a commit that can't be done at all."""

    def __init__(self, configs: Configs, path: str, broadcast: bool = False, commit: bool = False) -> None:
        nearest = configs.for_file(path)
        self._config = nearest if "broadcast" in nearest.data else configs.for_folder(os.curdir)
        self._broadcasts, self._commits = broadcast, commit
        if broadcast and "broadcast" not in self._config.data:
            raise UsageError("ding.no-broadcast")
        if commit:
            require_repository(path)

    def announce(self, paths: Sequence[str], subject: str, **values: str) -> list[str]:
        """`values` fill the broadcast command. Return a warning for each step that fails."""
        warnings = commit_files(paths, f"[persona-ding] {subject}", self._config.lang) if self._commits else []
        if self._broadcasts and (warning := _broadcast(self._config, values)):
            warnings.append(warning)
        return warnings


def _filled(argument: str, values: Mapping[str, str]) -> str:
    text = _FIELD.sub(lambda field: values[field[1]], argument)
    # A body must not be taken for an option.
    return f" {text}" if text.startswith("-") and not argument.startswith("-") else text


def _broadcast(config: Config, values: Mapping[str, str]) -> str | None:
    values = {**values, "body": values["body"][:_BROADCAST_CHARACTERS]}
    command = [_filled(argument, values) for argument in config.data["broadcast"]]
    if command[0].lower().endswith((".bat", ".cmd")):
        return say("ding.broadcast-batch", config.lang)
    try:
        folder = os.path.dirname(config.path or "") or None
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=_BROADCAST_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return say("ding.broadcast-failed", config.lang, problem=error)
    complaint = clip((done.stderr or done.stdout).decode(errors="replace"), 300) or f"exit {done.returncode}"
    return say("ding.broadcast-failed", config.lang, problem=complaint) if done.returncode else None
