"""`talklint hook`: answers to Claude Code's hook events.

Claude Code gives the agent standard error on exit 2, and standard output at SessionStart. Exit 1 reaches only the user.
"""

import json
import os
import sys
from importlib import import_module
from typing import Any

from talklint.engine.config import Settings
from talklint.engine.paths import repository_top
from talklint.model.errors import TalklintError
from talklint.text.terminal import printable

Event = dict[str, Any]
# Each event, and the module whose `respond` gives the lines for the agent
_RESPONDERS = {"PostToolUse": "after_write", "Stop": "stop", "SubagentStop": "stop", "SessionStart": "start"}
_SETUP_FAULT = 1
_BLOCK = 2


def _read_event() -> Event | None:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        return None
    return event if isinstance(event, dict) else None


def _respond(event: Event, settings: Settings) -> int:
    name = str(event.get("hook_event_name"))
    if name not in _RESPONDERS:
        return 0
    if os.path.isdir(folder := str(event.get("cwd"))):
        os.chdir(folder)
    # What the agent has done to the configuration since the last commit softens nothing.
    settings = settings._replace(since="HEAD" if repository_top(os.curdir) else None)
    lines = import_module(f"{__name__}.{_RESPONDERS[name]}").respond(event, settings)
    if not lines:
        return 0
    blocks = name != "SessionStart"
    print(printable("\n".join(lines), keep="\n\t"), file=sys.stderr if blocks else sys.stdout)
    return _BLOCK if blocks else 0


def run_hook(config: str | None, lang: str | None) -> int:
    """Answer the event on standard input, and return the exit code."""
    if (event := _read_event()) is None:
        print("talklint: hook takes a hook event as a JSON object on standard input", file=sys.stderr)
        return _SETUP_FAULT
    try:
        return _respond(event, Settings(config=config and os.path.abspath(config), lang=lang))
    except TalklintError as error:
        print(f"talklint: {error.message(lang or 'en')}", file=sys.stderr)
        return _SETUP_FAULT
