"""`talklint hook`: answers to an agent's hook events. Only the code for the event at hand is imported."""

import json
import os
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import cast

from talklint.engine.paths import upward
from talklint.hook.clients import AFTER_TOOL, BEFORE_TOOL, START, Answer, Event, send
from talklint.hook.journal import Journal
from talklint.model.errors import TalklintError

_SETUP_FAULT = 1
_AGENTS = ("claude", "gemini", "codex")


def _project_answers(event: Event) -> bool:
    """Whether this is the plugin's hook, and the project's own hook is given the same event."""
    if "CLAUDE_PLUGIN_ROOT" not in os.environ:
        return False
    path = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR", ""), ".claude", "settings.json")
    with suppress(OSError, ValueError, KeyError, TypeError), open(path, "rb") as file:
        hooks = json.load(file)["hooks"]
        # Settings without PreToolUse see no shell command.
        names = [event.name, "PreToolUse"] if event.step == AFTER_TOOL and not event.files else [event.name]
        return all("talklint" in json.dumps(hooks[name]) for name in names)
    return False


def _respond(event: Event, config: str | None, lang: str | None, reviewer: str | None) -> Answer:
    journal = Journal(event)
    if event.step == BEFORE_TOOL:
        journal.note("calls", event.call, time.time())
        return Answer()
    if config:
        # The agent may have left the folder in which the session began, and that may be below the hooks' own.
        places = [os.path.join(folder, config) for folder in upward(journal.start_folder)]
        config = os.path.normpath(next(filter(os.path.isfile, places), places[0]))
    # `init` writes the agent's name into a file that everyone shares, so each user's own choice outranks it.
    reviewer = None if reviewer in _AGENTS and os.environ.get("TALKLINT_REVIEWER") else reviewer
    from talklint.engine.config import Configs, Settings

    os.chdir(event.folder)
    settings = Settings(config=config, lang=lang, reviewer=reviewer)
    if event.step != START:
        return cast(Answer, import_module(f"{__name__}.{event.step}").respond(event, journal, settings))
    from talklint.formats.inbox.listing import waking_lines
    from talklint.hook.changes import watched_files

    journal.delete_old_ones()
    # A file that a command deletes is missed unless it was listed before.
    watched_files(journal)
    persona = os.environ.get("TALKLINT_PERSONA") or Configs(settings).for_folder(os.curdir).data.get("persona")
    return Answer("\n".join(waking_lines(persona, settings)) if persona else "")


def run_hook(config: str | None, lang: str | None, reviewer: str | None) -> int:
    """Answer the event on standard input, and return the exit code."""
    try:
        event = Event(json.loads(sys.stdin.buffer.read()))
    except (ValueError, TypeError, AttributeError, RecursionError):
        print("talklint: hook takes a hook event as a JSON object on standard input", file=sys.stderr)
        return _SETUP_FAULT
    if event.step is None or _project_answers(event):
        return 0
    try:
        return send(_respond(event, config, lang, reviewer), event)
    except TalklintError as error:
        print(f"talklint: {error.message(lang or 'en')}", file=sys.stderr)
        return _SETUP_FAULT
