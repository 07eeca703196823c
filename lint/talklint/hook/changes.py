"""Which records an agent has changed.

The journal has what its file tools wrote. What it changed through a shell is found by the time of the change.
"""

import os
from collections.abc import Iterator

from talklint.engine.config import Configs
from talklint.engine.git import output
from talklint.engine.listing import list_files
from talklint.engine.paths import repository_folders, repository_top, upward
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION
from talklint.hook import Event
from talklint.hook.journal import Entry, Journal
from talklint.hook.transcript import Transcript

# File times come from a coarser clock than time.time().
_CLOCK_TICK = 0.02


def records_of_session(event: Event, configs: Configs) -> list[str]:
    """The records that the main agent or any subagent has changed."""
    entries = Journal(event).entries()
    transcript = Transcript(event.get("transcript_path"), with_subagents=True)
    return _changed_records(entries, transcript, _start(entries, transcript), configs)


def records_of_subagent(event: Event, configs: Configs) -> list[str]:
    """Claude Code's own helpers, such as the one that suggests prompts, have an empty type and change nothing."""
    if event.get("agent_type") == "":
        return []
    entries = Journal(event).entries()
    transcript = Transcript(event.get("agent_transcript_path"))
    start = (transcript.started or _start(entries, transcript)) if transcript.has_tool_calls else None
    own = [entry for entry in entries if entry.agent == event.get("agent_id")]
    return _changed_records(own, transcript, start, configs)


def _start(entries: list[Entry], transcript: Transcript) -> float | None:
    if entries and entries[0].path is None:
        return entries[0].time
    return transcript.started or (entries[0].time if entries else None)


def _changed_records(entries: list[Entry], transcript: Transcript, start: float | None, configs: Configs) -> list[str]:
    def is_record(path: str) -> bool:
        return os.path.isfile(path) and claimed_as(FORMATS, path, configs) == DISCUSSION

    records = {entry.path for entry in entries if entry.path and is_record(entry.path)}
    if start is not None:
        saved = {path for top in _checkouts(transcript) for path in _saved_since(top, start)} - records
        records |= {path for path in saved if is_record(path) and _is_own_work(path, transcript, start)}
    return sorted({os.path.realpath(path) for path in records})


def _checkouts(transcript: Transcript) -> set[str]:
    """The project, the checkout that the agent is in now, and each worktree that its transcript names."""
    project = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or os.curdir)
    if not repository_top(project):
        return {project}
    here = repository_folders(os.curdir)[-1]
    lines = (output(project, "worktree", "list", "--porcelain") or "").split("\n")
    worktrees = {os.path.realpath(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")}
    # The name of a checkout around the project is in every path, and so says nothing.
    visited = {top for top in worktrees.difference(upward(project)) if transcript.names(top)} | (worktrees & {here})
    return {top for top in (project, *visited) if os.path.isdir(top)}


def _saved_since(top: str, start: float) -> Iterator[str]:
    def is_recent(path: str) -> bool:
        return os.path.isfile(path) and os.path.getmtime(path) >= start - _CLOCK_TICK

    return map(os.path.abspath, list_files(FORMATS, top).select(is_recent))


def _is_own_work(path: str, transcript: Transcript, start: float) -> bool:
    """Whether this agent made the change, and neither another agent in the same folder nor a git checkout."""
    if transcript.has_tool_calls and not transcript.names(path):
        return False
    folder, name = os.path.split(path)
    if not repository_top(folder):
        return True
    if output(folder, "--literal-pathspecs", "status", "--porcelain", "--ignored", "--", name) != "":
        return True
    committed_at = output(folder, "--literal-pathspecs", "log", "-1", "--format=%at", "--", name)
    return transcript.has_tool_calls and int(committed_at or 0) >= int(start)
