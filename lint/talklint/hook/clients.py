"""The hook's events and answers, as Claude Code, Gemini CLI and Codex each word them."""

import json
import os
import re
import sys
from typing import Any, NamedTuple

from talklint.catalogue import say
from talklint.engine.cache import key_of
from talklint.text.terminal import printable

START, BEFORE_TOOL, AFTER_TOOL, STOP = "start", "before_tool", "after_tool", "stop"
_STEPS = {
    "SessionStart": START,
    **dict.fromkeys(("PreToolUse", "BeforeTool"), BEFORE_TOOL),
    **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "AfterTool"), AFTER_TOOL),
    **dict.fromkeys(("Stop", "SubagentStop", "AfterAgent"), STOP),
}
# *** Add File: notes.md
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", re.MULTILINE)
_FINISHED = ("completed", "failed", "killed")
_BLOCK = 2
# Claude Code keeps an answer of over 10,000 characters from the model, and leaves it a file to read.
_MOST_CHARACTERS = 9000


class Event:
    def __init__(self, data: dict[str, Any]) -> None:
        self.name, tool = str(data.get("hook_event_name")), data.get("tool_name")
        given, reply = (it if isinstance(it := data.get(key), dict) else {} for key in ("tool_input", "tool_response"))
        # Claude Code's own helpers, such as the one that suggests prompts, have an empty type and change nothing.
        self.step = None if self.name == "SubagentStop" and data.get("agent_type") == "" else _STEPS.get(self.name)
        self.session = str(data.get("session_id"))
        self.folder: str = os.path.realpath(data["cwd"] if os.path.isdir(data.get("cwd") or "") else os.curdir)
        self.agent: str = data.get("agent_id") or ""
        """The subagent's id. It is empty for the main agent."""
        self.call = key_of(data.get("tool_use_id") or json.dumps([tool, given], sort_keys=True))
        """What the two events of one tool call have in common."""
        named = _PATCHED_FILE.findall(given.get("command", "")) if tool == "apply_patch" else [given.get("file_path")]
        has_written = tool != "Read" and self.name != "PostToolUseFailure"
        self.files = [os.path.join(self.folder, it) for it in named if it and isinstance(it, str) and has_written]
        """Those that a file tool has written."""
        self.in_background = any(map(given.get, ("run_in_background", "is_background"))) or "backgroundTaskId" in reply
        self.running = [
            it.get("type") for it in data.get("background_tasks") or () if it.get("status") not in _FINISHED
        ]
        """The type of each background task that has not ended."""
        self.message: str = data.get("last_assistant_message") or data.get("prompt_response") or ""
        """The agent's last message."""
        # Exit 2 replaces a tool's result in Gemini CLI, and PowerShell turns it into 1.
        self.takes_json = "timestamp" in data or "turn_id" in data
        """Gemini CLI, whose events have a time, and Codex, whose events name a turn."""


class Answer(NamedTuple):
    to_agent: str = ""
    """At a stop, it keeps the agent working."""
    to_user: str = ""


def fitted(reports: list[str], lang: str) -> str:
    """As much of the reports as the agent is sure to be shown. No one of them crowds out the next."""
    whole = "\n\n".join(reports)
    if len(whole) <= _MOST_CHARACTERS:
        return whole
    *first, last = reports
    start = "\n\n".join((*(it[: _MOST_CHARACTERS // 2] for it in first), last))[:_MOST_CHARACTERS]
    return f"{start}…\n\n{say('hook.cut', lang)}"


def send(answer: Answer, event: Event) -> int:
    """Print the answer as the event's client takes it, and return the exit code."""
    to_agent, to_user = (printable(text, keep="\n\t") for text in answer)
    reply: dict[str, Any] = {"systemMessage": to_user} if to_user else {}
    if to_agent and not event.takes_json:
        print(to_agent, file=sys.stdout if event.step == START else sys.stderr)
        return 0 if event.step == START else _BLOCK
    if to_agent and event.step == STOP:
        reply |= {"decision": "deny" if event.name == "AfterAgent" else "block", "reason": to_agent}
    elif to_agent:
        reply["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": to_agent}
    if reply:
        # PowerShell, in which two of the clients run a hook on Windows, would garble anything but ASCII.
        print(json.dumps(reply, ensure_ascii=os.name == "nt"))
    return 0
