"""The hook's events and answers, as Claude Code, Gemini CLI and Codex each word them."""

import json
import os
import re
import sys
from typing import Any, NamedTuple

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


class Event(NamedTuple):
    name: str
    step: str | None
    session: str
    folder: str
    agent: str
    """The subagent's id. It is empty for the main agent."""
    call: str
    """What the two events of one tool call have in common."""
    files: list[str]
    """Those that a file tool has written."""
    in_background: bool
    running: list[str]
    """The type of each background task that has not ended."""
    message: str
    """The agent's last message."""
    takes_json: bool
    """Gemini CLI, whose events have a time, and Codex, whose events name a turn."""


class Answer(NamedTuple):
    to_agent: str = ""
    """At a stop, it keeps the agent working."""
    to_user: str = ""


def read_event(data: dict[str, Any]) -> Event:
    name, tool = str(data.get("hook_event_name")), data.get("tool_name")
    given, reply = (it if isinstance(it := data.get(key), dict) else {} for key in ("tool_input", "tool_response"))
    folder = os.path.realpath(data["cwd"] if os.path.isdir(data.get("cwd") or "") else os.curdir)
    files = _PATCHED_FILE.findall(given.get("command", "")) if tool == "apply_patch" else [given.get("file_path")]
    has_written = tool != "Read" and name != "PostToolUseFailure"
    # Claude Code's own helpers, such as the one that suggests prompts, have an empty type and change nothing.
    is_helper = name == "SubagentStop" and data.get("agent_type") == ""
    return Event(
        name,
        None if is_helper else _STEPS.get(name),
        str(data.get("session_id")),
        folder,
        data.get("agent_id") or "",
        data.get("tool_use_id") or json.dumps([tool, given], sort_keys=True),
        [os.path.join(folder, it) for it in files if it and isinstance(it, str) and has_written],
        any(map(given.get, ("run_in_background", "is_background"))) or "backgroundTaskId" in reply,
        [task.get("type") for task in data.get("background_tasks") or () if task.get("status") not in _FINISHED],
        data.get("last_assistant_message") or data.get("prompt_response") or "",
        # Exit 2 replaces a tool's result in Gemini CLI, and PowerShell turns it into 1.
        "timestamp" in data or "turn_id" in data,
    )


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
