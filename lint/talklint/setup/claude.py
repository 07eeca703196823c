"""Claude Code's hooks, and the skill that teaches an agent the commands."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from typing import Any

from talklint.setup.files import Note, template, update
from talklint.setup.origin import Origin, path_advice

Handler = dict[str, Any]
# Each event, and what its group of hooks has besides the hooks
_EVENTS = {"PostToolUse": {"matcher": "Write|Edit|MultiEdit"}, "Stop": {}, "SubagentStop": {}, "SessionStart": {}}
# With `args`, Claude Code runs no shell. PowerShell would turn exit 2, which blocks, into exit 1.
_HANDLER = {"type": "command", "command": "talklint", "args": ["hook"]}
# talklint hook; "C:/tools/talklint.exe" hook --config ci.toml
_RUNS_OUR_HOOK = re.compile(r"""\btalklint(?:\.exe)?["']? +hook\b""", re.IGNORECASE)
# A command with no quote, variable or operator, which therefore needs no shell: talklint hook --config ci.toml
_PLAIN_WORDS = re.compile(r"[\w./:-]+(?: +[\w./:=-]+)*")
_FIRST_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# The SHA-256 of each earlier release's SKILL.md. A file that has one of these was not edited, and may be replaced.
_RELEASED_SKILLS = ("841a3137471f0d050e7c16986692b07e75fc94d71dfd5620ebbe01c83b37bacb",)


def _our_handlers(groups: list[Any]) -> list[Handler]:
    handlers = (handler for group in groups for handler in group.get("hooks", ()))
    return [it for it in handlers if _RUNS_OUR_HOOK.search(" ".join((it.get("command", ""), *it.get("args", ()))))]


def _add_hooks(hooks: dict[str, list[Any]]) -> None:
    """Register every event. A new one gets the command that the others have, which may pin a configuration."""
    ours = [handler for event in _EVENTS for handler in _our_handlers(hooks.setdefault(event, []))]
    for handler in ours:
        if "args" not in handler and _PLAIN_WORDS.fullmatch(handler["command"]):
            handler["command"], *handler["args"] = handler["command"].split()
    usual = {key: ours[0][key] for key in _HANDLER if key in ours[0]} if ours else _HANDLER
    for event, group in _EVENTS.items():
        if not _our_handlers(hooks[event]):
            hooks[event].append({**group, "hooks": [usual]})


def _with_hooks(text: str) -> str:
    settings = json.loads(text.strip() or "{}")
    before = json.dumps(settings)
    try:
        _add_hooks(settings.setdefault("hooks", {}))
    except (AttributeError, TypeError) as error:
        raise ValueError("`hooks` must give each event a list of groups") from error
    if json.dumps(settings) == before:
        return text
    indent = _FIRST_INDENT.search(text)
    return json.dumps(settings, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n"


def _skill(text: str) -> str | None:
    skill = template("SKILL.md")
    return skill if text in ("", skill) or hashlib.sha256(text.encode()).hexdigest() in _RELEASED_SKILLS else None


def set_up(top: str, origin: Origin | None) -> Iterator[Note]:
    yield update(os.path.join(top, ".claude", "settings.json"), _with_hooks)
    yield update(os.path.join(top, ".claude", "skills", "talklint", "SKILL.md"), _skill)
    yield from path_advice()
