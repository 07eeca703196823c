"""An agent's hooks, and the skill that teaches it the commands."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from talklint.setup.files import Note, template, update
from talklint.setup.origin import Origin, path_advice

Handler = dict[str, Any]
# talklint hook; "C:/tools/talklint.exe" hook --config ci.toml
_RUNS_OUR_HOOK = re.compile(r"""\btalklint(?:\.exe)?["']? +hook\b""", re.IGNORECASE)
# A command with no quote, variable or operator, which therefore needs no shell: talklint hook --config ci.toml
_PLAIN_WORDS = re.compile(r"[\w./:-]+(?: +[\w./:=-]+)*")
_FIRST_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# The SHA-256 of each earlier release's SKILL.md. A file that has one of these was not edited, and may be replaced.
_RELEASED_SKILLS = (
    "841a3137471f0d050e7c16986692b07e75fc94d71dfd5620ebbe01c83b37bacb",
    "6f208ed0571f46dcc2fd376069a8df258d60b97d4fb4bd94b6d8df468eab0ee6",
    "4927e8f980279b01fa0ff6ed266b9ec5b9e6a9deb03c77995fc286fbfd41fc2f",
)
_RELEASED_MATCHER = "Write|Edit|MultiEdit"


class Agent(NamedTuple):
    name: str
    settings: str
    skills: str

    def set_up(self, top: str, origin: Origin | None) -> Iterator[Note]:
        yield (hooks := update(os.path.join(top, self.settings), self._with_hooks))
        yield update(os.path.join(top, self.skills, "talklint", "SKILL.md"), _skill)
        yield Note(f"approve-{self.name}")
        yield Note("reviewer", hooks.path)
        yield from path_advice()

    def _with_hooks(self, text: str) -> str:
        settings = json.loads(text.strip() or "{}")
        before = json.dumps(settings)
        try:
            self._add_hooks(settings.setdefault("hooks", {}))
        except (AttributeError, TypeError) as error:
            raise ValueError("`hooks` must give each event a list of groups") from error
        if json.dumps(settings) == before:
            return text
        indent = _FIRST_INDENT.search(text)
        return json.dumps(settings, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n"

    def _add_hooks(self, hooks: dict[str, list[Any]]) -> None:
        """Register every event. A new one gets the command that the others have, which may pin a configuration."""
        usual = {event: groups[0] for event, groups in json.loads(template(f"{self.name}.json"))["hooks"].items()}
        new_handler = usual["SessionStart"]["hooks"][0]
        ours = [handler for event in usual for handler in _our_handlers(hooks.setdefault(event, []))]
        for handler in ours:
            self._upgrade(handler, new_handler)
        handler = {key: ours[0][key] for key in new_handler if key in ours[0]} if ours else new_handler
        for event, group in usual.items():
            for old in hooks[event]:
                if old.get("matcher") == _RELEASED_MATCHER and (moved := _our_handlers([old])):
                    # The user's own hooks in that group keep their matcher.
                    old["hooks"] = [it for it in old["hooks"] if it not in moved]
                    hooks[event] = [
                        *(it for it in hooks[event] if it is not old or it["hooks"]),
                        group | {"hooks": moved},
                    ]
            if not _our_handlers(hooks[event]):
                hooks[event].append(group | {"hooks": [handler]})

    def _upgrade(self, handler: Handler, usual: Handler) -> None:
        """With `args`, Claude Code runs no shell, which on Windows would turn exit 2 into 1. The others drop `args`."""
        handler.setdefault("timeout", usual["timeout"])
        if "args" in usual and "args" not in handler and _PLAIN_WORDS.fullmatch(handler["command"]):
            handler["command"], *handler["args"] = handler["command"].split()
        if "args" not in usual:
            handler["command"] = " ".join((handler["command"], *handler.pop("args", ())))
        if "--reviewer" in json.dumps(handler):
            return
        if "args" in handler:
            handler["args"] += ["--reviewer", self.name]
        else:
            handler["command"] = _RUNS_OUR_HOOK.sub(rf"\g<0> --reviewer {self.name}", handler["command"])


def _our_handlers(groups: list[Any]) -> list[Handler]:
    handlers = (handler for group in groups for handler in group.get("hooks", ()))
    return [it for it in handlers if _RUNS_OUR_HOOK.search(" ".join((it.get("command", ""), *it.get("args", ()))))]


def _skill(text: str) -> str | None:
    skill = template("SKILL.md")
    return skill if text in ("", skill) or hashlib.sha256(text.encode()).hexdigest() in _RELEASED_SKILLS else None


AGENTS = (
    Agent("claude", ".claude/settings.json", ".claude/skills"),
    Agent("gemini", ".gemini/settings.json", ".agents/skills"),
    Agent("codex", ".codex/hooks.json", ".agents/skills"),
)
