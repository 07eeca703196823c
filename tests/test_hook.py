import json
import os
from pathlib import Path

import pytest

from conftest import git, spawn, talklint
from samples import ENGLISH, FAILING_INBOX, FAILING_RECORD, INBOX_PATH, between, swap

RECORD = "output/discussions/2026-03-24-friday-deploys.md"
DRAFT = swap(between(ENGLISH, "### Round 2", None), "**Host**", "**Status**: in progress\n**Host**")
pytestmark = pytest.mark.usefixtures("passing")


def event(name, **fields):
    return json.dumps({"session_id": "s1", "cwd": os.getcwd(), "hook_event_name": name, **fields})


def hook(name, **fields):
    return talklint("hook", stdin=event(name, **fields))


def wrote(path, text):
    Path(path).write_bytes(text.encode())
    return hook("PostToolUse", tool_name="Write", tool_input={"file_path": os.path.abspath(path)})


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
    assert "[ ] no mud-mixing" in result.err
    assert hook("Stop", stop_hook_active=True).code == 0
    assert hook("Stop", session_id="another").code == 0
    wrote(RECORD, ENGLISH)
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
