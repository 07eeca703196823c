"""Telling others of a write: a broadcast, and a commit. If either fails, the write stays."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.git import git
from talklint.text.words import clip

_BROADCAST_SECONDS = 60


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return clip((done.stderr or done.stdout).decode(errors="replace"), 300) or f"exit {done.returncode}"


def broadcast(config: Config, values: Mapping[str, str]) -> str | None:
    """Run the configured command, with no shell. Return a warning if it fails."""

    def filled(argument: str) -> str:
        text = re.sub(r"\{(actor|persona|body|meta)\}", lambda field: values[field[1]], argument)
        # A body must not be taken for an option.
        return f" {text}" if text.startswith("-") and not argument.startswith("-") else text

    command = [filled(argument) for argument in config.data["broadcast"]]
    if command[0].lower().endswith((".bat", ".cmd")):
        return say("ding.broadcast-batch", config.lang)
    try:
        folder = os.path.dirname(config.path or "") or None
        done = subprocess.run(
            command, cwd=folder, input=b"", capture_output=True, timeout=_BROADCAST_SECONDS, check=False
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return say("ding.broadcast-failed", config.lang, problem=error)
    return say("ding.broadcast-failed", config.lang, problem=_complaint(done)) if done.returncode else None


def commit(paths: Sequence[str], subject: str, lang: str) -> str | None:
    """Commit these files alone, whatever else is staged. Return a warning if that fails."""
    files = [os.path.realpath(path) for path in paths]
    for command in (["add"], ["commit", "--quiet", "--message", f"[persona-ding] {subject}"]):
        done = git(os.path.dirname(files[0]), "--literal-pathspecs", *command, "--", *files)
        if done.returncode:
            return say("ding.commit-failed", lang, problem=_complaint(done))
    return None
