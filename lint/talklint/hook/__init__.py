"""`talklint hook`, for Claude Code. There, exit 2 hands standard error to the agent, and exit 1 only to the user."""

import json
import os
import sys
from typing import Any

from talklint.model.errors import TalklintError

_MARKDOWN = (".md", ".markdown")


def _written(event: dict[str, Any]) -> str:
    tool_input = event.get("tool_input")
    path = tool_input.get("file_path") if isinstance(tool_input, dict) else None
    is_write = event.get("tool_name") != "Read"
    return path if is_write and isinstance(path, str) and path.lower().endswith(_MARKDOWN) else ""


def _respond(event: dict[str, Any], config: str | None, lang: str | None) -> int:
    name = event.get("hook_event_name")
    # This runs after every write, and nearly all of them are of other files.
    if name not in ("SessionStart", "Stop", "SubagentStop") and not (name == "PostToolUse" and _written(event)):
        return 0
    if isinstance(folder := event.get("cwd"), str) and os.path.isdir(folder):
        os.chdir(folder)
    from talklint.engine.config import Settings
    from talklint.hook import events

    settings = Settings(config=config, lang=lang)
    if name == "PostToolUse":
        return events.after_write(event, _written(event), settings)
    return events.session_start(event, settings) if name == "SessionStart" else events.stop(event, settings)


def run_hook(config: str | None = None, lang: str | None = None) -> int:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        print("talklint: hook takes a hook event as a JSON object on standard input", file=sys.stderr)
        return 1
    try:
        return _respond(event, config and os.path.abspath(config), lang)
    except TalklintError as error:
        print(f"talklint: {error.message(lang or 'en')}", file=sys.stderr)
        return 1
