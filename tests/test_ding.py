import json
import os
import re
import shlex
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from conftest import COMMAND, ROOT, git, spawn, talklint
from samples import INBOX, INBOX_PATH, ding, inbox, reply, swap
from talklint.api import Dings, Refused
from talklint.formats.inbox.writer import dialogue, edit
from texts import tree

OTHER_INBOX = "constitution/demo/personas/ridge-002/inbox.md"
UNREAD = "b82e4d"
REAL = ROOT.parent / "shared" / "real"
pytestmark = pytest.mark.usefixtures("passing")


def send(*more, sender="basecamp", to="ridge-002", body="Is it done?", **options):
    return talklint("ding", "send", "--from", sender, "--to", to, "--body", body, *more, **options)


def on_ding(command, ding_id, *more):
    return talklint("ding", command, "--persona", "ridge-001", "--ding-id", ding_id, *more)


def dings(path=INBOX_PATH):
    return talklint("parse", path).json["dings"]


def write(text, path=INBOX_PATH):
    Path(path).write_bytes(text.encode())


def spawn_persona(actor, persona):
    folder = Path("constitution", actor, "personas", persona)
    folder.mkdir(parents=True)
    for name, text in (("_v1.md", "v1"), ("_latest.md", "v1"), ("amendment_log.jsonl", "")):
        (folder / name).write_text(text)


def test_send_creates_the_inbox_in_the_form_that_the_old_script_reads():
    result = send("--session-context", 'a "quote", C:\\new, replied: false', body="replied: false\n---\nend")
    ding_id = re.search(r"^ding_id: (\w{6})$", result.out, re.MULTILINE)[1]
    text = Path(OTHER_INBOX).read_text("utf-8")
    block = re.search(rf"<!-- ding-{ding_id} -->\n---\n(.*?)\n---\n", text, re.DOTALL)[1]
    assert YAML(typ="safe").load(block)["session_context"] == 'a "quote", C:\\new, replied: false'
    assert all(re.match(r"\w+: ", line) for line in block.split("\n"))
    assert text.count("replied: false") == 1
    assert dings(OTHER_INBOX)[0]["body"] == "replied: false\n---\nend"
    assert talklint("check", "--strict").code == 0


def test_an_id_is_new_and_no_number(monkeypatch):
    ids = iter(["007350", "53e237", "0b1101", "aaaaaa", "a7f3c2"])
    monkeypatch.setattr(edit.os, "urandom", lambda _: bytes.fromhex(next(ids)))
    assert edit.new_id({"aaaaaa"}) == "a7f3c2"


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [
        ({"to": "basecamp"}, 2, "letter"),
        ({"to": "ridge-003"}, 3, "letter"),
        ({"to": "scout"}, 1, "tavern"),
        ({"to": "other/scout"}, 1, "tavern"),
        ({"body": " \n"}, 1, "empty"),
        ({"body": "字" * 301}, 1, "letter"),
        ({"body": "a\0b"}, 1, "NUL"),
        ({"to": "../escape"}, 2, "folder name"),
        ({"to": "NUL"}, 2, "folder name"),
        ({"sender": "a\nreplied: true"}, 2, "folder name"),
    ],
)
def test_a_refused_send_names_the_way_out_and_changes_nothing(passing, options, code, advice):
    spawn_persona("other", "scout")
    before = tree(passing)
    result = send("--actor", "demo", **options)
    assert (result.code, result.out) == (code, "")
    assert advice in result.err
    assert tree(passing) == before


def test_force_lifts_warnings_but_no_error():
    spawn_persona("other", "scout")
    assert send("--force", to="ridge-003").code == 0
    assert "long-ding" in send("--force", body="字" * 301).err
    assert send("--force", to="basecamp").code == 2
    assert send("--force", to="scout").code == 1


def test_the_sixth_unread_ding_is_refused_and_the_advice_works():
    assert [send(body=f"Question {number}?").code for number in range(5)] == [0] * 5
    full = Path(OTHER_INBOX).read_bytes()
    result = send("--force")
    assert result.code == 1
    advice = shlex.split(result.err.rpartition("instead: talklint ")[2].replace("...", "Let us talk."))
    dialogue = Path(talklint(*advice, "--format", "json").json["dialogue"])
    assert dialogue.parent == Path("letters/basecamp/dialogues")
    assert "Let us talk." in dialogue.read_text("utf-8")
    assert Path(OTHER_INBOX).read_bytes() == full


def test_a_backlog_can_be_answered_but_not_added_to():
    write(inbox(*(ding(ding_id=f"a0000{number}") for number in range(8))))
    assert on_ding("reply", "a00003", "--body", "Yes.").code == 0
    assert send(to="ridge-001").code == 1


def test_reply_adds_only_the_reply_and_the_flag():
    assert on_ding("reply", UNREAD, "--body", "因為比較快。").code == 0
    added = r"\n\n### reply by ridge-001 @ (\S+)\n\n因為比較快。\n\n— ridge-001 @ \1"
    assert re.sub(added, "", Path(INBOX_PATH).read_text("utf-8")) == swap(INBOX, "replied: false", "replied: true")


@pytest.mark.parametrize("body", ["", "...", "TODO", "<!-- later -->", "### reply", "— ridge-001"])
def test_a_reply_must_say_something(body):
    assert on_ding("reply", UNREAD, "--body", body, "--force").code == 1


def test_the_old_exit_codes():
    assert talklint("ding", "reply", "--persona", "ridge-002", "--ding-id", UNREAD, "--body", "Yes.").code == 4
    assert on_ding("reply", "ffffff", "--body", "Yes.").code == 5
    assert on_ding("reply", "3fa9c1", "--body", "Again.").code == 6
    assert on_ding("reply", "3fa9c1", "--body", "Again.", "--force").code == 0


@pytest.mark.parametrize(
    "dings_in_it",
    [
        [ding(replied="true")],
        [ding(replied="true", replies=reply("..."))],
        [ding(replies=reply())],
        [ding(ding_id=f"a0000{number}") for number in range(7)],
        [ding(replied="true", ding_at="2999-01-01T00:00:00.5+08:00")],
    ],
)
@pytest.mark.parametrize("path", [INBOX_PATH, "loose notes.md"])
def test_the_command_in_a_help_line_mends_its_finding(dings_in_it, path):
    write(inbox(*dings_in_it), path)
    [finding] = talklint("check", "--format", "json", path).json["findings"]
    command = shlex.split(finding["help"].partition("talklint ")[2].replace("...", "It can go."))
    assert talklint(*command).code == 0
    assert talklint("check", "--format", "json", path).rules == []


def test_ack_marks_an_fyi_and_answers_a_question():
    write(inbox(ding(expects_reply="false"), ding("這樣可以嗎？", ding_id="aaaaa1")))
    assert [on_ding("ack", it).code for it in ("e51b07", "aaaaa1", "e51b07")] == [0, 0, 6]
    fyi, question = dings()
    assert (fyi["replied"], fyi["replies"]) == (True, [])
    assert question["replies"][0]["body"] == "已閱，暫時不予置評。"


def test_a_broken_ding_blocks_only_its_own_reply():
    write(inbox(ding(session_context='"a "b" c"'), ding(ding_id="aaaaa1")))
    assert "--fix" in on_ding("reply", "e51b07", "--body", "Yes.").err
    assert on_ding("reply", "aaaaa1", "--body", "Yes.").code == 0
    assert send(to="ridge-001").code == 0


@pytest.mark.parametrize("data", [b"<<<<<<< HEAD\n" + INBOX.encode(), INBOX.encode("big5"), INBOX.encode("utf-16")])
def test_a_file_that_cannot_be_read_is_not_written(data):
    Path(INBOX_PATH).write_bytes(data)
    assert send(to="ridge-001").code == 1
    assert Path(INBOX_PATH).read_bytes() == data


def test_list_shows_bodies_states_and_counts():
    listing = talklint("ding", "list", "--persona", "ridge-001", "--format", "json").json
    assert [it["state"] for it in listing["dings"]] == ["replied", "unread", "read"]
    assert all(it["age_seconds"] > 0 for it in listing["dings"])
    unread = talklint("ding", "list", "--persona", "ridge-001", "--unread-only").out
    assert "共用磁碟" in unread
    assert "batches" not in unread
    assert re.fullmatch(r"demo/ridge-001: 1 unread of 3, the oldest from \d+ d ago\n", talklint("ding", "list").out)
    assert talklint("ding", "list", "--persona", "basecamp").code == 0


def test_the_list_of_all_inboxes_shows_faults():
    write(inbox(ding(replied="true"), ding(ding_id="aaaaa1", replied="true", session_context="[open")))
    write(inbox(ding(to_persona="ridge-002", replied="true")), OTHER_INBOX)
    first, second = talklint("ding", "list", "--unread-only", "--format", "json").json["inboxes"]
    assert (first["unread"], first["fake_replies"], first["unreadable"]) == (1, ["e51b07"], ["aaaaa1"])
    assert first["oldest_unread_seconds"] > 86400
    assert (second["unread"], second["oldest_unread_seconds"]) == (0, None)
    assert "; 1 marked replied with no reply; 1 can't be read\n" in talklint("ding", "list").out


def test_a_sender_sees_their_own_dings_and_the_answers():
    send(body="Still open?")
    sent = ("ding", "list", "--sent", "--persona", "basecamp")
    listing = talklint(*sent, "--format", "json").json
    assert [(it["to_persona"], it["state"]) for it in listing["dings"]] == [
        ("ridge-001", "replied"),
        ("ridge-001", "read"),
        ("ridge-002", "unread"),
    ]
    assert all(part in talklint(*sent).out for part in ("3 sent, 1 still waiting", "to ridge-001", "40 seconds"))
    waiting = talklint(*sent, "--unread-only").out
    assert ("Still open?" in waiting, "40 seconds" in waiting) == (True, False)
    assert "nearest is basecamp" in talklint("ding", "list", "--sent", "--persona", "basecmp").err


def test_a_body_cannot_steer_the_terminal():
    send(body="a\x1b[2Jb\u202e")
    assert "| a\ufffd[2Jb\ufffd" in spawn("ding", "list", "--persona", "ridge-002").out


@pytest.mark.parametrize(
    ("options", "nearest"),
    [
        (["--persona", "ridge-01"], "ridge-001"),
        (["--actor", "demon"], "demo"),
        (["--actor", "dmo", "--persona", "x"], "demo"),
    ],
)
def test_a_mistyped_name_is_an_error(options, nearest):
    result = talklint("ding", "list", *options)
    assert result.code == 2
    assert f"nearest is {nearest}" in result.err


def test_the_actor_is_inferred_only_where_one_fits():
    spawn_persona("other", "ridge-002")
    assert send("--format", "json").json["path"] == OTHER_INBOX
    spawn_persona("other", "basecamp")
    assert "--actor" in send().err


def test_escalate_quotes_and_answers_every_unread_ding():
    write(inbox(*(ding(f"Question {number}?", ding_id=f"a0000{number}") for number in range(7))))
    result = talklint("ding", "escalate", "--persona", "ridge-001", "--format", "json").json
    assert re.fullmatch(r"letters/ridge-001/dialogues/\d{8}T\d{6}Z_outgoing\.md", result["dialogue"])
    text = Path(result["dialogue"]).read_text("utf-8")
    assert text.startswith("---\ntype: dialogue_outgoing\nactor: demo\nwritten_at: ")
    assert all(f"> Question {number}?" in text for number in range(7))
    assert all(result["dialogue"] in it["replies"][0]["body"] for it in dings())
    assert talklint("ding", "escalate", "--persona", "ridge-001").code == 1


def test_two_dialogues_in_one_second_are_both_kept():
    assert len({Dings().open_dialogue("basecamp", "ridge-001", f"Why {number}?").dialogue for number in range(3)}) == 3


@pytest.mark.parametrize(
    "place", ["AgentCommands/ChatTavern/baton/constitution", "ChatTavern/baton/constitution", "a/b/law"]
)
def test_the_constitution_is_found_from_anywhere(passing, monkeypatch, place):
    git("init")
    Path(place).parent.mkdir(parents=True)
    Path("constitution").rename(place)
    monkeypatch.chdir("output/discussions")
    assert send().code == 0
    assert (passing / place / "demo/personas/ridge-002/inbox.md").exists()


def test_texts_come_from_files_and_standard_input():
    Path("context.txt").write_bytes("\ufeff背景\r\n".encode())
    assert send("--session-context-file", "context.txt", body="-", stdin="你好\n").code == 0
    assert [(it["body"], it["session_context"]) for it in dings(OTHER_INBOX)] == [("你好", "背景")]


def test_broadcast_runs_the_configured_command_with_no_shell():
    assert send("--broadcast").code == 2
    assert not Path(OTHER_INBOX).exists()
    script = "import json, sys; json.dump(sys.argv[1:], open('said.json', 'w'))"
    command = [sys.executable, "-c", script, "{actor}", "{persona}", "{body}", "{meta}"]
    Path("talklint.toml").write_text(f"broadcast = {json.dumps(command)}")
    body = "--x $(touch y); {meta} " + "a" * 200
    ding_id = send("--broadcast", "--format", "json", body=body).json["ding_id"]
    meta = f"tag:self-ding;from-persona:basecamp;to-persona:ridge-002;ding-id:{ding_id}"
    assert json.loads(Path("said.json").read_text()) == ["demo", "basecamp", " " + body[:120], meta]
    on_ding("reply", UNREAD, "--body", "Yes.", "--broadcast")
    assert json.loads(Path("said.json").read_text())[3] == f"tag:self-ding-reply;ding-id:{UNREAD}"


def test_a_failed_broadcast_is_a_warning():
    Path("talklint.toml").write_text('broadcast = ["./no-such-program"]')
    result = send("--broadcast")
    assert (result.code, len(dings(OTHER_INBOX))) == (0, 1)
    assert "broadcast failed" in result.err


def test_commit_takes_that_inbox_alone():
    assert send("--commit").code == 2
    git("init")
    git("add", "output")
    assert send("--commit").err == ""
    subject, _, *files = git("show", "--name-only", "--format=%s").stdout.splitlines()
    assert subject.startswith("[persona-ding] ")
    assert files == [OTHER_INBOX]
    assert ".talklint" not in git("status", "--porcelain", "--untracked-files=all").stdout


def test_output_survives_a_big5_console():
    env = {"PYTHONIOENCODING": "cp950"}
    assert spawn("ding", "send", "--from", "basecamp", "--to", "ridge-002", "--body", "简体😀", env=env).code == 0
    assert "简体😀" in spawn("ding", "list", "--persona", "ridge-002", "--lang", "zh-Hans", env=env).out


def test_the_api_does_the_same():
    api = Dings("constitution")
    [ding_id] = api.send("basecamp", "ridge-002", "Done?").ding_ids
    api.reply("ridge-002", ding_id, "Yes.")
    assert api.inbox("ridge-002")[1].dings[0].replies[0].body == "Yes."
    with pytest.raises(Refused, match="already answered") as refusal:
        api.ack("ridge-002", ding_id)
    assert refusal.value.exit_code == 6


@pytest.mark.parametrize("real", sorted(REAL.glob("**/inbox.md")), ids=lambda path: path.parent.name)
def test_real_inboxes_can_be_answered_and_keep_every_other_line(real):
    Path("copy.md").write_bytes(before := real.read_bytes())
    listing = talklint("ding", "list", "--inbox", "copy.md", "--unread-only", "--format", "json")
    assert listing.code == (b"<<<<<<<" in before)
    for waiting in listing.json.get("dings", ()):
        if waiting["state"] != "malformed":
            assert talklint("ding", "ack", "--inbox", "copy.md", "--ding-id", waiting["ding_id"]).code == 0
    after = iter(Path("copy.md").read_bytes().replace(b"replied: true", b"replied: false").splitlines())
    assert all(line in after for line in before.replace(b"replied: true", b"replied: false").splitlines())


@pytest.mark.parametrize("sender", ["basecmp", "Basecamp"])
def test_a_near_miss_of_a_known_sender_is_refused_unless_forced(passing, sender):
    before = tree(passing)
    escalate = ("ding", "escalate", "--from", sender, "--to", "ridge-002", "--body", "Can we talk?")
    for result in (send(sender=sender), talklint(*escalate)):
        assert (result.code, "nearest is basecamp" in result.err) == (1, True)
    assert tree(passing) == before
    assert (send("--force", sender=sender).code, talklint(*escalate, "--force").code) == (0, 0)


def test_a_sender_who_is_known_nowhere_is_warned_of():
    result = send(sender="nobody-at-all")
    assert (result.code, "warning: nobody-at-all has no folder" in result.err) == (0, True)
    assert talklint("check", "--format", "json").rules == ["unknown-sender"]


@pytest.mark.parametrize("folder_name", ["letters/scout", "letters/demo/scout", "constitution/demo/personas/scout"])
def test_a_sender_needs_no_overlay_to_be_known(folder_name):
    Path(folder_name).mkdir(parents=True)
    assert send(sender="scout").err == ""
    assert talklint("check", "--strict").code == 0


@pytest.mark.parametrize("folder_name", ["letters/scout", "letters/demo/scout"])
def test_a_recipient_with_letters_needs_no_overlay(folder_name):
    assert send(to="scout").code == 3
    Path(folder_name).mkdir(parents=True)
    assert talklint("ding", "list", "--persona", "scout").code == 0
    assert talklint("ding", "escalate", "--from", "basecamp", "--to", "scout", "--body", "Can we talk?").code == 0
    assert (send(to="scout").code, talklint("check", "--strict").code) == (0, 0)


@pytest.mark.parametrize(("to", "hint"), [("ridge-01", "ridge-001"), ("lighthouse", ""), ("basecamps", "")])
def test_only_a_near_name_is_suggested_and_never_the_senders(to, hint):
    result = send(sender="basecamp", to=to)
    assert (result.code, result.err.partition("nearest is ")[2].partition(".")[0]) == (3, hint)


def test_a_folder_that_cannot_be_entered_is_not_taken_for_an_empty_one(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: "ridge-001" not in str(path))
    assert "permissions" in send(to="ridge-001").err
    assert talklint("ding", "list").out == "demo/ridge-001 can't be read\n"


def test_escalations_at_once_write_one_dialogue():
    command = [*COMMAND, "ding", "escalate", "--persona", "ridge-001"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(4)]
    assert sorted(run.wait() for run in runs) == [0, 1, 1, 1]
    [letter] = Path("letters").rglob("*.md")
    assert letter.as_posix() in dings()[1]["replies"][0]["body"]


def test_an_escalation_that_is_overtaken_leaves_no_dialogue(monkeypatch):
    create = dialogue.create

    def overtaken(*arguments):
        on_ding("ack", UNREAD)
        return create(*arguments)

    monkeypatch.setattr(dialogue, "create", overtaken)
    assert talklint("ding", "escalate", "--persona", "ridge-001").code == 1
    assert list(Path("letters").rglob("*.md")) == []


@pytest.mark.parametrize(
    "path",
    [r"D:\temp\new", r"see c:\new\\x", r"\\nas\temp", r"..\tests", r"docs\build", r"%HOME%\notes", r"路徑D:\repo"],
)
def test_a_path_that_the_old_script_left_unescaped_is_read_as_it_was_given(path):
    write(inbox(ding(session_context=f'"{path}"')))
    assert dings()[0]["session_context"] == path
    assert talklint("check", "--strict").code == 0


@pytest.mark.parametrize(
    "context", [r"D:\temp\new", "one\ntwo\tthree", "Plan A:\nwait", "Q:\nWhy?", "wait...\nthen", r"\\nas\temp", '"a"\n']
)
def test_a_context_as_the_first_release_quoted_it_is_read_as_it_was_given(context):
    write(inbox(ding(session_context=json.dumps(context))))
    assert dings()[0]["session_context"] == context


OURS = "Read them with `talklint ding list`."
SCRIPTS = "Answer each (per ucl-persona-ding)."


@pytest.mark.parametrize(
    ("preamble", "written", "meant"),
    [
        (OURS, r"Plan C:\nask Ivo", "Plan C:\nask Ivo"),
        (OURS, r"name\ttime", "name\ttime"),
        (OURS, r"D:\temp\new", r"D:\temp\new"),
        (SCRIPTS, r"src\tests\new", r"src\tests\new"),
        (SCRIPTS, r"D:\notes", r"D:\notes"),
        (SCRIPTS, r"Plan C:\nwait", "Plan C:\nwait"),
        (SCRIPTS, r"one\ntwo", "one\ntwo"),
    ],
)
def test_who_began_the_inbox_decides_between_a_path_and_an_escape(preamble, written, meant):
    write(inbox(ding(session_context=f'"{written}"')).replace("Notes from the others.", preamble))
    assert dings()[0]["session_context"] == meant


@pytest.mark.parametrize("preamble", [OURS, SCRIPTS])
@pytest.mark.parametrize("context", ["src\tests\new", r"src\tests\new", "D:\notes", r"D:\notes"])
def test_a_doubtful_context_reads_back_whoever_began_the_inbox(preamble, context):
    write(f"# Persona Inbox: ridge-002\n\n> {preamble}\n", OTHER_INBOX)
    assert send("--session-context", context).code == 0
    assert dings(OTHER_INBOX)[0]["session_context"] == context


@pytest.mark.parametrize("context", ["D:\temp\new", r"D:\temp\new", "docs\build", "\\nas\temp", "~\nhome"])
def test_a_context_that_resembles_an_unescaped_path_reads_back(context):
    assert send("--session-context", context).code == 0
    assert dings(OTHER_INBOX)[0]["session_context"] == context


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_found_in_either_unicode_form(stored, typed):
    actor, name = (unicodedata.normalize(typed, it) for it in ("démo", "zoë"))
    for persona in ("zoë", "basecamp"):
        spawn_persona(unicodedata.normalize(stored, "démo"), unicodedata.normalize(stored, persona))
    ding_id = send("--actor", actor, "--format", "json", to=name).json["ding_id"]
    assert talklint("ding", "reply", "--persona", name, "--ding-id", ding_id, "--body", "Yes.").code == 0
    assert send(sender=name, to="basecamp").err == ""
    assert "0 unread of 1" in talklint("ding", "list", "--persona", name).out
    assert talklint("check", "--strict").code == 0


def test_the_owners_answer_to_a_misaddressed_ding_counts_everywhere():
    write(inbox(ding(to_persona="summit")))
    assert on_ding("reply", "e51b07", "--body", "Yes.").code == 0
    assert dings()[0]["replies"][0]["by"] == "ridge-001"
    assert talklint("check", "--format", "json").rules == ["wrong-inbox"]
    assert "[replied]" in talklint("ding", "list", "--persona", "ridge-001").out
    assert on_ding("reply", "e51b07", "--body", "Again.").code == 6
