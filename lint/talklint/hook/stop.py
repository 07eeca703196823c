"""Stop and SubagentStop: keep the agent working while a record that it changed fails the self-check."""

import os

from talklint.catalogue import say
from talklint.engine.config import Settings
from talklint.engine.linter import Linter
from talklint.formats import FORMATS
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.selfcheck import self_check
from talklint.formats.discussion.worksheet import self_check_lines
from talklint.hook import Event
from talklint.hook.changes import records_of_session, records_of_subagent
from talklint.hook.journal import Journal
from talklint.hook.transcript import Transcript
from talklint.model.errors import Refused
from talklint.reporters.terminal import one_line

_FINISHED = ("completed", "failed", "killed")


def respond(event: Event, settings: Settings) -> list[str]:
    configs = Linter(FORMATS, settings).configs
    if _is_subagent(event):
        records = records_of_subagent(event, configs)
        # The main agent answers for them too, when it stops.
        for path in records:
            Journal(event).add_file(path)
    else:
        records = records_of_session(event, configs)
    if event.get("stop_hook_active") or _waits_for_tasks(event):
        return []
    lines = [line for path in records for line in _objections(path, event, settings)]
    return [say("hook.blocked", configs.for_folder(os.curdir).lang), "", *lines] if lines else []


def _is_subagent(event: Event) -> bool:
    return event.get("hook_event_name") == "SubagentStop"


def _waits_for_tasks(event: Event) -> bool:
    """Whether work in the background will wake the agent again.

    A subagent is given its parent's tasks. The subagents among them are itself and its siblings.
    """
    tasks = event.get("background_tasks")
    return isinstance(tasks, list) and any(
        task.get("status") not in _FINISHED and not (_is_subagent(event) and task.get("type") == "subagent")
        for task in tasks
        if isinstance(task, dict)
    )


def _objections(path: str, event: Event, settings: Settings) -> list[str]:
    try:
        check = self_check(path, settings)
    except Refused as refusal:
        return [one_line(finding) for finding in refusal.findings]
    if check.passed or (check.record.draft and _may_stay_a_draft(path, check.record, event)):
        return []
    return [*self_check_lines(check), ""]


def _may_stay_a_draft(path: str, record: Discussion, event: Event) -> bool:
    """A draft may wait for the user to confirm the parameters or to answer a question.

    A subagent may add a turn to a discussion that the main agent is holding.
    """
    has_begun = any(not turn.by_host for phase in record.phases for turn in phase.turns)
    last_words = str(event.get("last_assistant_message") or "").rstrip(' \n*」”"')
    if not has_begun or last_words.endswith(("?", "？")):
        return True
    return _is_subagent(event) and Transcript(event.get("transcript_path")).names(path)
