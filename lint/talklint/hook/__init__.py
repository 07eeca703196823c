"""`talklint hook`: answers to an agent's hook events. Only the code for the event at hand is imported."""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module

from talklint.catalogue import say
from talklint.engine.paths import upward
from talklint.hook.clients import AFTER_TOOL, BEFORE_TOOL, Answer, Event, read_event, send
from talklint.hook.journal import Journal
from talklint.model.errors import TalklintError

_SETUP_FAULT = 1
_AGENTS = ("claude", "gemini", "codex")
# Claude Code keeps an answer of over 10,000 characters from the model, and leaves it a file to read.
_MOST_CHARACTERS = 9000


def fitted(reports: list[str], lang: str) -> str:
    """As much of the reports as the agent is sure to be shown. No one of them crowds out the next."""
    whole = "\n\n".join(reports)
    if len(whole) <= _MOST_CHARACTERS:
        return whole
    *first, last = reports
    start = "\n\n".join((*(it[: _MOST_CHARACTERS // 2] for it in first), last))[:_MOST_CHARACTERS]
    return f"{start}…\n\n{say('hook.cut', lang)}"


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
        journal.begin_call()
        return Answer()
    if config:
        # The agent may have left the folder in which the session began, and that may be below the hooks' own.
        places = [os.path.join(folder, config) for folder in upward(journal.start_folder)]
        config = os.path.normpath(next(filter(os.path.isfile, places), places[0]))
    # `init` writes the agent's name into a file that everyone shares, so each user's own choice outranks it.
    reviewer = None if reviewer in _AGENTS and os.environ.get("TALKLINT_REVIEWER") else reviewer
    from talklint.engine.config import Settings

    os.chdir(event.folder)
    respond = import_module(f"{__name__}.{event.step}").respond
    answer: Answer = respond(event, journal, Settings(config=config, lang=lang, reviewer=reviewer))
    return answer


def run_hook(config: str | None, lang: str | None, reviewer: str | None) -> int:
    """Answer the event on standard input, and return the exit code."""
    try:
        event = read_event(json.loads(sys.stdin.buffer.read()))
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
