import json
import os
from pathlib import Path

import pytest

from conftest import git, spawn, talklint
from samples import CITED_ENGLISH, ENGLISH, FAILING_INBOX, FAILING_RECORD, INBOX_PATH, between, swap

RECORD = "output/discussions/2026-03-24-friday-deploys.md"
DRAFT = swap(between(ENGLISH, "### Round 2", None), "**Host**", "**Status**: in progress\n**Host**")
pytestmark = pytest.mark.usefixtures("passing")


def event(name, **fields):
    return json.dumps({"session_id": "s1", "cwd": os.getcwd(), "hook_event_name": name, **fields})


def hook(name, **fields):
    return talklint("hook", stdin=event(name, **fields))


def wrote(path, text, **fields):
    Path(path).write_bytes(text.encode())
    return hook("PostToolUse", tool_name="Write", tool_input={"file_path": os.path.abspath(path)}, **fields)


def transcript(path, *commands):
    """Write a transcript in which the agent runs these commands."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join(json.dumps({"type": "tool_use", "input": {"command": it}}) for it in commands))
    return os.path.abspath(path)


def test_findings_go_back_to_the_agent_after_a_write():
    result = wrote(INBOX_PATH, FAILING_INBOX)
    assert (result.code, result.out) == (2, "")
    assert "fake-reply" in result.err
    assert "talklint ding reply" in result.err


@pytest.mark.parametrize(
    ("path", "text"), [(RECORD, ENGLISH), (RECORD, DRAFT), ("notes.md", "# 各有道理"), ("a.py", "")]
)
def test_clean_and_other_files_are_met_with_silence(path, text):
    assert wrote(path, text) == (0, "", "")


def test_stop_is_blocked_once_by_a_failing_record_of_this_run():
    wrote(RECORD, FAILING_RECORD)
    result = spawn("hook", stdin=event("Stop").encode())
    assert result.code == 2
    assert talklint("selfcheck", RECORD).out in result.err
    assert hook("Stop", stop_hook_active=True).code == 0
    assert hook("Stop", session_id="another").code == 0
    wrote(RECORD, CITED_ENGLISH)
    assert hook("Stop").code == 0


def test_a_change_through_the_shell_counts_and_an_old_fault_does_not():
    Path(RECORD).write_text(FAILING_RECORD, "utf-8")
    os.utime(RECORD, (1e9, 1e9))
    hook("SessionStart")
    assert hook("Stop").code == 0
    Path(RECORD).touch()
    assert hook("Stop").code == 2


def test_what_a_checkout_or_another_agent_changed_does_not_block():
    hook("SessionStart")
    Path(RECORD).write_text(FAILING_RECORD, "utf-8")
    Path("transcript").write_text('{"type": "tool_use", "input": {"command": "ls"}}')
    assert hook("Stop", transcript_path="transcript").code == 0
    git("init")
    git("add", ".")
    git("commit", "-m", "pulled")
    assert hook("Stop").code == 0


def test_without_session_start_the_transcript_tells_when_the_run_began():
    Path(RECORD).write_text(FAILING_RECORD, "utf-8")
    Path("transcript").write_text(f'{{"timestamp":"2020-01-01T00:00:00.000Z"}}\n{{"type":"tool_use","x":"{RECORD}"}}')
    assert hook("Stop", transcript_path="transcript").code == 2


def test_a_draft_blocks_unless_it_waits_for_the_user():
    wrote(RECORD, between(DRAFT, "### Opening", None))
    assert hook("Stop").code == 0
    wrote(RECORD, DRAFT)
    assert "Ivo speaks in round 2" in hook("Stop").err
    assert hook("Stop", last_assistant_message="要换主持人吗？").code == 0


def test_session_start_shows_the_configured_personas_unread_dings():
    assert hook("SessionStart") == (0, "", "")
    Path("talklint.toml").write_text('persona = "ridge-001"')
    result = hook("SessionStart")
    assert result.code == 0
    assert "共用磁碟" in result.out
    assert "batches" not in result.out


def test_a_fault_of_the_set_up_never_blocks():
    assert [spawn("hook", stdin=text).code for text in (b"", b"[]", b"\xff", b"{}")] == [1, 1, 1, 0]
    Path("talklint.toml").write_text("strikt = true")
    result = wrote(RECORD, FAILING_RECORD)
    assert (result.code, "strict" in result.err) == (1, True)


def test_committing_a_failing_record_does_not_get_it_past():
    git("init")
    hook("SessionStart")
    Path(RECORD).write_text(FAILING_RECORD, "utf-8")
    git("add", ".")
    git("commit", "-m", "done")
    Path("transcript").write_text(f'{{"type": "tool_use", "input": {{"command": "talklint record say {RECORD}"}}}}')
    assert hook("Stop", transcript_path="transcript").code == 2


@pytest.fixture
def worktree(repository, folder, monkeypatch):
    """A worktree that is made after the session has begun in the main checkout."""
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(folder))
    hook("SessionStart")
    git("worktree", "add", ".claude/worktrees/calm-otter")
    return folder / ".claude/worktrees/calm-otter"


def test_a_record_in_a_worktree_entered_later_blocks(worktree):
    assert hook("Stop", cwd=str(worktree)).code == 0
    (worktree / RECORD).write_text(FAILING_RECORD, "utf-8")
    assert hook("Stop", cwd=str(worktree / "output")).code == 2


def test_a_worktree_counts_once_left_only_if_the_agent_was_there(worktree):
    (worktree / RECORD).write_text(FAILING_RECORD, "utf-8")
    assert hook("Stop", transcript_path=transcript("run.jsonl", f"cat {RECORD}")).code == 0
    assert hook("Stop", transcript_path=transcript("run.jsonl", f"cd {worktree}", f"vi {RECORD}")).code == 2


def test_what_a_subagent_changed_through_a_shell_blocks_it_and_the_main_agent():
    hook("SessionStart")
    Path(RECORD).write_text(FAILING_RECORD, "utf-8")
    main = {"transcript_path": transcript("run.jsonl", "ls")}
    assert hook("Stop", **main).code == 0
    writer = transcript("run/subagents/agent-a.jsonl", f"vi {RECORD}")
    other = transcript("run/subagents/agent-b.jsonl", "ls")
    assert hook("Stop", **main).code == 2
    assert hook("SubagentStop", agent_id="a", agent_transcript_path=writer, **main).code == 2
    assert hook("SubagentStop", agent_id="b", agent_transcript_path=other, **main).code == 0


def test_a_subagent_answers_only_for_its_own_writes():
    wrote(RECORD, FAILING_RECORD, agent_id="a")
    assert [hook("SubagentStop", agent_id=agent).code for agent in "ab"] == [2, 0]
    assert hook("Stop").code == 2


def test_a_subagent_may_add_a_turn_to_the_main_agents_draft():
    wrote(RECORD, DRAFT, agent_id="a")
    assert hook("SubagentStop", agent_id="a", transcript_path=transcript("run.jsonl", "ls")).code == 2
    assert hook("SubagentStop", agent_id="a", transcript_path=transcript("run.jsonl", f"vi {RECORD}")).code == 0


@pytest.mark.parametrize(
    ("name", "tasks", "code"),
    [
        ("Stop", [], 2),
        ("Stop", [{"type": "subagent", "status": "running"}], 0),
        ("Stop", [{"type": "shell", "status": "completed"}], 2),
        ("SubagentStop", [{"type": "shell", "status": "running"}], 0),
        ("SubagentStop", [{"type": "subagent", "status": "running", "id": "a"}], 2),
    ],
)
def test_an_agent_that_waits_for_background_tasks_is_not_blocked(name, tasks, code):
    wrote(RECORD, FAILING_RECORD, agent_id="a")
    assert hook(name, agent_id="a", background_tasks=tasks).code == code


def test_a_record_saved_as_text_is_checked_after_a_write():
    assert "mud-mixing" in wrote(RECORD.replace(".md", ".txt"), FAILING_RECORD).err


def test_a_constitutions_log_is_checked_after_a_write():
    result = wrote("constitution/demo/core/amendment_log.jsonl", "{oops\n")
    assert (result.code, "amendment_log.jsonl:1" in result.err) == (2, True)
    assert wrote("events.jsonl", "{oops\n") == (0, "", "")


def test_session_start_shows_an_open_dialogue(monkeypatch):
    monkeypatch.setenv("TALKLINT_PERSONA", "ridge-002")
    talklint("ding", "escalate", "--from", "basecamp", "--to", "ridge-002", "--body", "Who owns the importer?")
    assert "ding respond" in hook("SessionStart").out


def test_an_edit_to_an_old_version_goes_back_to_the_agent(repository):
    path = "constitution/demo/core/_v1.md"
    text = Path(path).read_text("utf-8")
    assert wrote(path, text).code == 0
    result = wrote(path, text + "\nOne more line.\n")
    assert (result.code, "rewritten-version" in result.err) == (2, True)
