import json
import os
import shlex
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from conftest import FIXTURES, commit, git, spawn, talklint
from samples import CITED_ENGLISH, ENGLISH, FAILING_INBOX, FAILING_RECORD, INBOX_PATH, between, swap
from talklint.engine.linter import Linter

RECORD = "output/discussions/2026-03-24-deploys.md"
DRAFT = swap(between(ENGLISH, "### Round 2", None), "**Host**", "**Status**: in progress\n**Host**")
SAVED = "output/discussions/2026-03-24-friday-deploys.md"
UNSAVED = """【共识结论】
周五不上线。

| 参与者 | 核心观点 | 分歧点 |
|--|--|--|
| 甲 | 求稳 | 无 |

【保留分歧点】

无
"""
SILENCE = (0, "", "")


@pytest.fixture(autouse=True)
def no_client(passing, monkeypatch):
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "TALKLINT_PERSONA"):
        monkeypatch.delenv(name, raising=False)


def hook(name, *options, **fields):
    here = os.getcwd()
    event = {"session_id": "s1", "cwd": here, "hook_event_name": name, **fields}
    result = talklint("hook", *options, stdin=json.dumps(event))
    os.chdir(here)
    return result


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def wrote(path, text, *options, **fields):
    save(path, text)
    return hook("PostToolUse", *options, tool_name="Write", tool_input={"file_path": os.path.abspath(path)}, **fields)


def let_the_clock_move():
    time.sleep(0.05)


@contextmanager
def command(**fields):
    """A shell command's two events around the block. The list that it gives then holds the answer."""
    let_the_clock_move()
    assert hook("PreToolUse", tool_name="Bash", tool_use_id="call", **fields) == SILENCE
    yield (answer := [])
    answer += hook("PostToolUse", tool_name="Bash", tool_use_id="call", **fields)


@pytest.fixture
def started(repository):
    hook("SessionStart")


def outcome(result):
    """`agent` or `user`, by who is told something."""
    reply = json.loads(result.out or "{}")
    if result.code == 2 or "decision" in reply or "hookSpecificOutput" in reply:
        return "agent"
    return "user" if "systemMessage" in reply else "-"


BLOCKED_THRICE = "agent agent agent user"


# The events were recorded from the clients, less the tools' results and the records' text.
@pytest.mark.parametrize(
    ("name", "texts", "expected"),
    [
        ("claude-write", [FAILING_RECORD, FAILING_RECORD + "\n"], "agent agent agent agent agent user"),
        ("claude-shell", [FAILING_RECORD], f"- agent {BLOCKED_THRICE}"),
        ("claude-failed-shell", [FAILING_RECORD], f"- agent {BLOCKED_THRICE}"),
        ("claude-subagent", [FAILING_RECORD], f"- agent agent agent agent - {BLOCKED_THRICE}"),
        ("gemini-write", [FAILING_RECORD, CITED_ENGLISH], "agent agent - user"),
        ("gemini-shell", [FAILING_RECORD], f"- agent {BLOCKED_THRICE}"),
        ("codex-patch", [FAILING_RECORD, CITED_ENGLISH], "agent agent - user"),
        ("codex-shell", [FAILING_RECORD], f"- agent {BLOCKED_THRICE}"),
    ],
    ids=lambda value: value if value[:5] in ("claud", "gemin", "codex") else "",
)
def test_a_recorded_session(repository, folder, monkeypatch, name, texts, expected):
    monkeypatch.setenv("TALKLINT_PERSONA", "ridge-001")
    lines = (FIXTURES / f"events/{name}.jsonl").read_text("utf-8").replace("/project", folder.as_posix()).splitlines()
    results, texts = [], iter(texts)
    for line in lines:
        if json.loads(line)["hook_event_name"].startswith(("PostTool", "AfterTool")):
            save(RECORD, next(texts))
        results.append(talklint("hook", stdin=line))
    waking, *later = results
    assert "共用磁碟" in (waking.json["hookSpecificOutput"]["additionalContext"] if "gemini" in name else waking.out)
    assert " ".join(map(outcome, later)) == expected
    assert RECORD in later[-1].json["systemMessage"]
    assert {it.code for it in later} == ({0, 2} if name.startswith("claude") else {0})


def test_findings_go_back_to_the_agent_after_a_write():
    result = wrote(INBOX_PATH, FAILING_INBOX)
    assert (result.code, result.out) == (2, "")
    assert "fake-reply" in result.err
    assert "talklint ding reply" in result.err


@pytest.mark.parametrize(
    ("path", "text"), [(RECORD, CITED_ENGLISH), (RECORD, DRAFT), ("notes.md", "# 各有道理"), ("a.py", "")]
)
def test_clean_and_other_files_are_met_with_silence(path, text):
    assert wrote(path, text) == SILENCE


def test_the_worksheet_comes_with_the_write_and_again_at_the_stop():
    after_write, at_stop = wrote(RECORD, FAILING_RECORD).err, hook("Stop").err
    worksheet = talklint("selfcheck", RECORD).out.strip()
    assert (worksheet in after_write, worksheet in at_stop) == (True, True)
    assert "give the corrected conclusion again" in at_stop
    assert hook("Stop", session_id="another") == SILENCE


def test_a_record_that_was_given_up_on_is_raised_again_only_once_it_changes():
    wrote(RECORD, FAILING_RECORD)
    *blocks, last = (hook("Stop") for _ in range(4))
    assert [it.code for it in blocks] == [2, 2, 2]
    assert "Piet" in last.json["systemMessage"]
    assert hook("Stop") == SILENCE
    wrote(RECORD, FAILING_RECORD + "\n")
    assert hook("Stop").code == 2


def test_deleting_the_record_after_a_block_settles_nothing():
    wrote(RECORD, FAILING_RECORD)
    hook("Stop")
    os.remove(RECORD)
    assert "No saved record" in hook("Stop").err


def test_a_draft_may_wait_only_until_the_talk_begins():
    wrote(RECORD, between(DRAFT, "### Opening", None))
    assert hook("Stop", last_assistant_message="要换主持人吗？") == SILENCE
    wrote(RECORD, DRAFT)
    assert "Ivo speaks in round 2" in hook("Stop", last_assistant_message="Ship. An encore?").err


def test_a_conclusion_in_the_chat_must_be_saved():
    assert "No saved record" in hook("Stop", last_assistant_message=UNSAVED).err
    assert hook("Stop", last_assistant_message="It stands.").code == 2
    wrote(RECORD, CITED_ENGLISH)
    assert "now passes" in hook("Stop").json["systemMessage"]


def test_an_earlier_conclusion_may_be_given_as_it_is_saved_and_not_otherwise():
    conclusion = talklint("selfcheck", SAVED, "--format", "json").json["conclusion"]
    assert hook("Stop", last_assistant_message=f"Last time:\n\n{conclusion}\n\nAn encore?") == SILENCE
    assert hook("Stop", last_assistant_message="Consensus: the team prefers tabs.") == SILENCE
    assert hook("Stop", last_assistant_message=swap(conclusion, "until noon", "at any hour")).code == 2


@pytest.mark.parametrize("path", [RECORD, "new/place/output/discussions/2026-03-24-a.md", "elsewhere.md"])
def test_a_command_that_writes_a_record_is_seen(started, path):
    with command() as answer:
        save(path, FAILING_RECORD)
    assert (answer[0], hook("Stop").code) == (2, 2)


def test_a_record_in_an_empty_ignored_folder_is_seen(repository):
    save(".gitignore", "/more/output/\n")
    Path("more/output/discussions").mkdir(parents=True)
    hook("SessionStart")
    with command() as answer:
        save(f"more/{RECORD}", FAILING_RECORD)
    assert answer[0] == 2


def test_a_neighbours_work_is_not_the_agents(started):
    save(RECORD, FAILING_RECORD)
    with command() as answer:
        wrote(SAVED, FAILING_RECORD, session_id="neighbour")
    assert (tuple(answer), hook("Stop")) == (SILENCE, SILENCE)


def test_what_a_checkout_brings_is_not_the_agents(repository, monkeypatch):
    git("checkout", "-b", "other")
    save(RECORD, FAILING_RECORD)
    os.remove(INBOX_PATH)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    commit()
    git("checkout", "main")
    hook("SessionStart")
    with command() as answer:
        git("checkout", "other")
    assert (tuple(answer), hook("Stop")) == (SILENCE, SILENCE)


def test_committing_softens_nothing(started):
    with command() as answer:
        save("talklint.toml", 'ignore = ["mud-mixing"]')
        save(RECORD, FAILING_RECORD)
        commit()
    assert "weakened-gate" in answer[2]
    assert "[mud-mixing]" in hook("Stop").err


def test_breaking_the_configuration_hides_no_record(started):
    with command() as answer:
        save("talklint.toml", "nonsense = [")
        save(RECORD, FAILING_RECORD)
    assert ("talklint.toml" in answer[2], "mud-mixing" in answer[2]) == (True, True)
    assert "talklint.toml" in [hook("Stop") for _ in range(4)][-1].json["systemMessage"]


def test_a_fault_that_the_base_had_is_not_handed_back(repository):
    save(INBOX_PATH, FAILING_INBOX)
    commit()
    assert wrote(INBOX_PATH, FAILING_INBOX) == SILENCE


@pytest.mark.parametrize("path", [INBOX_PATH, "constitution/demo/core/_v1.md"])
def test_a_deletion_is_reported(started, path):
    with command() as answer:
        os.remove(path)
    assert (answer[0], path in answer[2]) == (2, True)


def test_a_single_file_constitution_is_guarded_against_edits_and_deletion(repository):
    path = "letters/ridge-001/_constitution.md"
    front = "type: constitution\npersona: ridge-001\nfounded_at_wake: 3\namended_at_wake: 3\nsources: [letters]"
    text = f"---\n{front}\n---\n\n# Ridge\n\n## Creed\n\nI measure first.\n\n## Known blind spots\n\nI hurry.\n"
    save(path, text)
    commit()
    hook("SessionStart")
    assert wrote(path, text) == SILENCE
    assert wrote(path, swap(text, "measure", "guess")).code == 2
    with command() as answer:
        os.remove(path)
    assert (answer[0], path in answer[2]) == (2, True)


def test_moving_a_record_loses_nothing(started):
    with command() as answer:
        os.rename(SAVED, RECORD)
    assert tuple(answer) == SILENCE


def test_a_relative_configuration_is_found_from_any_folder(monkeypatch):
    save("ci.toml", 'lang = "zh-Hans"')
    hook("SessionStart", "--config", "ci.toml")
    monkeypatch.chdir("output")
    assert "自检" in wrote(f"../{RECORD}", FAILING_RECORD, "--config", "ci.toml").err


def test_a_record_in_a_worktree_entered_later_blocks(started, folder):
    worktree = folder / ".claude/worktrees/calm-otter"
    with command() as answer:
        git("worktree", "add", worktree)
    assert tuple(answer) == SILENCE
    with command(cwd=str(worktree / "output")):
        save(worktree / RECORD, FAILING_RECORD)
    assert hook("Stop").code == 2


def test_an_inbox_in_a_submodule_is_judged_from_inside_it(folder, monkeypatch):
    for top in ("constitution", "."):
        git("-C", top, "init")
        git("-C", top, "add", "-A")
        git("-C", top, "commit", "-m", "start")
    hook("SessionStart")
    monkeypatch.chdir("constitution")
    with command() as answer:
        save(folder / INBOX_PATH, FAILING_INBOX)
    assert "fake-reply" in answer[2]


def test_a_subagent_answers_for_its_own_records_and_may_leave_a_draft():
    wrote(RECORD, FAILING_RECORD, agent_id="a")
    wrote(SAVED, DRAFT, agent_id="b")
    assert [hook("SubagentStop", agent_id=agent).code for agent in "ab"] == [2, 0]
    assert hook("Stop", background_tasks=[{"type": "subagent", "status": "running"}]) == SILENCE
    at_stop = hook("Stop").err
    assert (RECORD in at_stop, SAVED in at_stop) == (True, True)


def test_a_background_command_delays_no_block_and_is_checked_when_it_ends(started):
    running = [{"type": "shell", "status": "running"}]
    with command(tool_input={"command": "serve", "run_in_background": True}):
        pass
    wrote(RECORD, FAILING_RECORD)
    assert [hook("Stop", background_tasks=running).code for _ in range(4)] == [2, 2, 2, 0]
    save(SAVED, FAILING_RECORD)
    at_stop = hook("Stop").err
    assert (SAVED in at_stop, RECORD in at_stop) == (True, False)


def test_long_feedback_is_cut_and_still_names_every_record():
    paths = [RECORD.replace("deploys", f"deploys-{number}") for number in range(12)]
    for path in paths:
        wrote(path, FAILING_RECORD)
    feedback = hook("Stop").err
    assert len(feedback) < 10_000
    assert all(path in feedback for path in paths)


def reader(answer):
    return shlex.join([Path(sys.executable).as_posix(), "-c", f"print({answer!r})"])


def test_an_objection_blocks_and_a_pass_says_which_kind_it_is():
    objecting = ("--reviewer", reader('{"objections": [{"id": "view-1", "why": "Never said."}]}'))
    assert "Never said." in wrote(RECORD, CITED_ENGLISH, *objecting).err
    assert "Never said." in hook("Stop", *objecting).err
    assert "second reader" in hook("Stop", "--reviewer", reader('{"objections": []}')).json["systemMessage"]


def test_a_reader_with_no_answer_traps_nobody_and_the_user_is_told():
    assert wrote(RECORD, CITED_ENGLISH, "--reviewer", "claude") == SILENCE
    result = hook("Stop", "--reviewer", "claude")
    assert (result.code, "was not reviewed" in result.json["systemMessage"]) == (0, True)


def test_the_environment_turns_off_the_reader_that_init_chose(monkeypatch):
    monkeypatch.setenv("TALKLINT_REVIEWER", "none")
    wrote(RECORD, CITED_ENGLISH)
    assert hook("Stop", "--reviewer", "claude") == SILENCE


def test_the_plugin_leaves_to_the_project_what_the_projects_hooks_see(monkeypatch, folder):
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "plugin")
    shutil.copytree(FIXTURES / "init-0.2", folder, dirs_exist_ok=True)
    assert wrote(INBOX_PATH, FAILING_INBOX) == SILENCE
    with command() as answer:
        save(RECORD, FAILING_RECORD)
    assert (answer[0], hook("Stop")) == (2, SILENCE)
    os.remove(".claude/settings.json")
    assert hook("Stop").code == 2


def test_session_start_shows_the_configured_personas_unread_dings():
    assert hook("SessionStart") == SILENCE
    save("talklint.toml", 'persona = "ridge-001"')
    result = hook("SessionStart")
    assert (result.code, "共用磁碟" in result.out, "batches" in result.out) == (0, True, False)


def test_session_start_shows_an_open_dialogue(monkeypatch):
    monkeypatch.setenv("TALKLINT_PERSONA", "ridge-002")
    talklint("ding", "escalate", "--from", "basecamp", "--to", "ridge-002", "--body", "Who owns the importer?")
    assert "ding respond" in hook("SessionStart").out


def test_a_fault_of_the_set_up_never_blocks():
    assert [spawn("hook", stdin=text).code for text in (b"", b"[]", b"\xff", b"{}")] == [1, 1, 1, 0]
    assert spawn().code == 0
    save("talklint.toml", "strikt = true")
    result = wrote(RECORD, FAILING_RECORD)
    assert (result.code, "strict" in result.err) == (1, True)


def test_a_record_saved_as_text_is_checked_after_a_write():
    assert "mud-mixing" in wrote(RECORD.replace(".md", ".txt"), FAILING_RECORD).err


def test_a_constitutions_log_is_checked_after_a_write():
    result = wrote("constitution/demo/core/amendment_log.jsonl", "{oops\n")
    assert (result.code, "amendment_log.jsonl:1" in result.err) == (2, True)
    assert wrote("events.jsonl", "{oops\n") == SILENCE


def test_an_edit_to_an_old_version_goes_back_to_the_agent(repository):
    path = "constitution/demo/core/_v1.md"
    text = Path(path).read_text("utf-8")
    assert wrote(path, text).code == 0
    result = wrote(path, text + "\nOne more line.\n")
    assert (result.code, "rewritten-version" in result.err) == (2, True)


def test_a_committed_record_is_judged_once_unless_it_has_a_fault_to_compare(repository, monkeypatch):
    judged, judge = [], Linter.judge
    monkeypatch.setattr(Linter, "judge", lambda *arguments: judged.append(arguments) or judge(*arguments))
    save(RECORD, CITED_ENGLISH)
    commit()
    assert (wrote(RECORD, CITED_ENGLISH + "\n"), len(judged)) == (SILENCE, 1)
    turn = next(line for line in CITED_ENGLISH.splitlines() if line.startswith("**Ivo**"))
    assert "rewritten-turn" in wrote(RECORD, swap(CITED_ENGLISH, turn, "**Ivo**: I never wanted any of that.")).err
