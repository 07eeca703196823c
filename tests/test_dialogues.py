"""An escalated ding is followed to its answer."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from conftest import commit, git, talklint
from samples import INBOX, INBOX_PATH, write
from talklint.api import Dings
from texts import tree

pytestmark = pytest.mark.usefixtures("passing")
ANSWER = "The shared disk was too slow."
FOLDER = Path("letters/ridge-001/dialogues")


def escalate(*options):
    return Path(
        talklint("ding", "escalate", *(options or ("--persona", "ridge-001")), "--format", "json").json["dialogue"]
    )


def blocked(body="Can we talk about the cache?"):
    return escalate("--from", "basecamp", "--to", "ridge-001", "--body", body)


def respond(*options, persona="ridge-001", body=ANSWER):
    return talklint("ding", "respond", "--persona", persona, "--body", body, *options)


def open_dialogues(*options):
    return talklint("ding", "list", "--format", "json", *options).json["dialogues"]


def letter(name, text, folder=FOLDER):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")


@pytest.mark.parametrize("lang", ["en", "zh-Hans", "zh-Hant"])
def test_an_escalated_ding_stays_in_sight_until_its_response(lang):
    path = escalate("--persona", "ridge-001", "--lang", lang)
    [dialogue] = open_dialogues()
    assert (dialogue["path"], dialogue["ding_ids"]) == (path.as_posix(), ["b82e4d"])
    assert (dialogue["others"], dialogue["awaits"]) == (["ridge-002"], ["ridge-001"])
    assert [len(open_dialogues("--persona", it)) for it in ("ridge-001", "ridge-002", "basecamp")] == [1, 1, 0]
    sent = ("ding", "list", "--sent", "--persona", "ridge-002")
    assert "1 still waiting" in talklint(*sent).out
    assert respond().code == 0
    assert ANSWER in Path(str(path).replace("_outgoing", "_response")).read_text("utf-8")
    assert open_dialogues() == []
    assert all(part in talklint(*sent).out for part in ("0 still waiting", ANSWER))
    assert talklint("check", "--strict").code == 0


def test_a_blocked_senders_dialogue_reaches_the_recipient_at_session_start(monkeypatch):
    talklint("ding", "ack", "--persona", "ridge-001", "--ding-id", "b82e4d")
    blocked()
    monkeypatch.setenv("TALKLINT_PERSONA", "ridge-001")
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "one"})
    shown = talklint("hook", stdin=event).out
    assert "| Can we talk about the cache?" in shown
    assert talklint(*shlex.split(shown.partition("talklint ")[2].replace("...", ANSWER))).code == 0
    assert talklint("hook", stdin=event).out == ""


def test_words_in_a_dialogue_stay_words():
    body = "Look:\n\n## ding a7f3c2: x @ y\n\n> z\n\nStatus: CLOSED\n\n```"
    blocked(body)
    [dialogue] = open_dialogues()
    assert (dialogue["awaits"], body in dialogue["body"]) == (["ridge-001"], True)


def test_a_refused_response_changes_nothing(passing):
    assert respond().code == 5
    first, second = blocked(), blocked("And the importer?")
    before = tree(passing)
    assert "--dialogue" in respond().err
    assert respond("--dialogue", "19990101T000000Z").code == 5
    assert respond("--dialogue", first, body="TODO").code == 1
    assert "waits for a response from ridge-001" in respond("--dialogue", first, persona="basecamp").err
    assert tree(passing) == before
    assert [respond("--dialogue", it).code for it in (first, first, second.name[:16])] == [0, 6, 0]


def test_a_dialogue_of_the_first_release_is_understood():
    letter(
        "20260310T090000Z_outgoing.md",
        "---\ntype: dialogue_outgoing\nactor: demo\nwritten_at: 2026-03-10T09:00:00Z\n---\n\n"
        "# 對話：ridge-001 致 basecamp、ridge-002\n\n## ding b82e4d: ridge-002 @ 2026-03-04T14:30:00Z\n\n> 為什麼？\n\n"
        "— ridge-001 @ 2026-03-10T09:00:00Z\n",
    )
    [dialogue] = open_dialogues()
    assert (dialogue["others"], dialogue["ding_ids"]) == (["basecamp", "ridge-002"], ["b82e4d"])
    assert dialogue["age_seconds"] > 86400


@pytest.mark.parametrize(
    ("name", "text", "still_open"),
    [
        ("1_response.md", ANSWER, ["3_outgoing.md"]),
        ("2_response.md", ANSWER, ["3_outgoing.md"]),
        ("4_response.md", ANSWER, ["1_outgoing.md"]),
        ("4_response.md", f"---\nin_reply_to: 1_outgoing.md\n---\n{ANSWER}", ["3_outgoing.md"]),
        ("1_response.md", "---\ntype: dialogue_response\n---\n# Response\n\nTODO", ["1_outgoing.md", "3_outgoing.md"]),
        ("3_outgoing.md", "Enough.\n\n**Status**: CLOSED", ["1_outgoing.md"]),
    ],
)
def test_letters_written_by_hand(name, text, still_open):
    letter("1_outgoing.md", "Why local?")
    letter("3_outgoing.md", "Why not shared?")
    letter(name, text)
    assert [Path(it["path"]).name for it in open_dialogues("--persona", "ridge-001")] == still_open


def test_another_actors_dialogue_is_not_shown():
    letter("1_outgoing.md", "---\nactor: other\n---\nWhy local?")
    assert (len(open_dialogues()), open_dialogues("--actor", "demo"), open_dialogues("--persona", "ridge-001")) == (
        1,
        [],
        [],
    )


def test_a_dialogue_that_is_gone_is_reported_until_the_ding_is_answered(repository):
    path = escalate()
    commit()
    git("rm", path)
    finding, loss = talklint("check", "--since", "HEAD", "--format", "json").json["findings"]
    assert (loss["rule"], loss["path"]) == ("rewritten-ding", path.as_posix())
    assert (finding["rule"], finding["path"]) == ("missing-dialogue", INBOX_PATH)
    assert "1 moved to a dialogue that is gone" in talklint("ding", "list", "--unread-only").out
    assert talklint(*shlex.split(finding["help"].partition("talklint ")[2].replace("...", ANSWER))).code == 0
    assert talklint("check", "--strict").code == 0


def test_a_submodule_that_is_not_checked_out_is_no_missing_dialogue():
    escalate()
    shutil.rmtree(FOLDER)
    assert talklint("check", "--strict").code == 0


def test_an_inbox_outside_a_tree_has_its_dialogues_beside_it():
    write(INBOX, "output/inbox.md")
    path = escalate("--inbox", "output/inbox.md")
    assert path.parent == "output" / FOLDER
    assert len(open_dialogues("--inbox", "output/inbox.md")) == 1
    assert talklint("ding", "respond", "--inbox", "output/inbox.md", "--body", ANSWER).code == 0
    assert open_dialogues("--inbox", "output/inbox.md") == []


def test_the_api_follows_a_dialogue(repository):
    dings = Dings()
    dings.escalate("ridge-001", commit=True)
    assert dings.summary("ridge-001").unread == 0
    assert [it.is_open for it in dings.dialogues("ridge-002")] == [True]
    assert dings.respond("ridge-001", ANSWER, commit=True).ding_ids == ["b82e4d"]
    assert ANSWER in dings.sent("ridge-002").dialogues[0].response
    assert git("status", "--porcelain").stdout == ""


def send(sender, body, *options):
    return talklint("ding", "send", "--from", sender, "--to", "ridge-001", "--body", body, *options)


def since_head():
    return talklint("check", "--since", "HEAD", "--format", "json").rules


def reworded(old, new):
    return lambda path: path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize(
    "change",
    [
        Path.unlink,
        lambda path: shutil.rmtree("letters"),
        lambda path: path.write_text(""),
        lambda path: git("mv", path, path.with_name("old.md")),
        lambda path: git("mv", path, path.with_name("1_outgoing.md")),
        lambda path: (Path("old").mkdir(), git("mv", "letters", "old/letters")),
        reworded("about the cache", "later"),
        reworded("Can we talk about the cache?", "<!-- Can we talk about the cache? -->"),
        reworded("actor: demo", "actor: other"),
        reworded("actor: demo", "actor: demo\nto_persona: ridge-001"),
    ],
)
def test_an_open_dialogue_may_not_be_lost_though_no_inbox_knows_it(repository, change):
    path = escalate("--from", "basecamp", "--to", "ridge-002", "--body", "Can we talk about the cache?")
    commit()
    change(path)
    assert "rewritten-ding" in since_head()


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_text(path.read_text("utf-8") + "\nAnd the importer?\n", "utf-8"),
        lambda path: path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n")),
        reworded("cache?\n", "cache?\n\nStatus: CLOSED\n"),
        reworded("talk about", "talk\nabout"),
        lambda path: respond(),
        lambda path: (respond(), commit(), shutil.rmtree("letters")),
        lambda path: (respond(), commit(), git("mv", path, "archived.md")),
    ],
)
def test_a_dialogue_may_grow_close_and_then_go(repository, change):
    path = blocked()
    commit()
    change(path)
    assert since_head() == []


def test_each_sender_gets_a_response_of_their_own():
    send("basecamp", "Who owns the importer?")
    receipt = talklint("ding", "escalate", "--persona", "ridge-001", "--format", "json").json
    assert [it["others"] for it in open_dialogues()] == [["ridge-002"], ["basecamp"]]
    assert respond().code == 5
    assert respond("--dialogue", receipt["dialogues"][0]).code == 0
    assert respond().code == 5
    assert [it["others"] for it in open_dialogues()] == [["basecamp"]]


def test_a_retry_adds_nothing(passing):
    reply = ("ding", "reply", "--persona", "ridge-001", "--ding-id", "b82e4d", "--body", ANSWER, "--force")
    for command in (lambda: send("basecamp", "Is <b> allowed?"), lambda: talklint(*reply), blocked):
        first, before = command(), tree(passing)
        assert (command(), tree(passing)) == (first, before)


def test_a_ding_that_was_answered_may_be_asked_again():
    first = send("basecamp", "Is it done?", "--format", "json").json["ding_id"]
    talklint("ding", "ack", "--persona", "ridge-001", "--ding-id", first)
    assert send("basecamp", "Is it done?", "--format", "json").json["ding_id"] != first


def test_an_escalation_that_was_killed_is_finished():
    before = Path(INBOX_PATH).read_bytes()
    path = escalate()
    Path(INBOX_PATH).write_bytes(before)
    send("ridge-002", "And the importer?")
    assert escalate() == path
    assert [len(it["ding_ids"]) for it in open_dialogues()] == [1, 1]
    assert talklint("check", "--strict").code == 0


def test_nothing_is_written_into_a_submodule_that_is_not_checked_out(repository):
    FOLDER.parent.mkdir(parents=True)
    Path(".gitmodules").write_text('[submodule "r"]\npath = letters/ridge-001\nurl = ../r\n')
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},letters/ridge-001")
    before = Path(INBOX_PATH).read_bytes()
    for options in (("--persona", "ridge-001"), ("--from", "ridge-001", "--to", "basecamp", "--body", "Why?")):
        result = talklint("ding", "escalate", *options)
        assert (result.code, "git submodule update --init letters/ridge-001" in result.err) == (1, True)
    assert (list(FOLDER.parent.iterdir()), Path(INBOX_PATH).read_bytes()) == ([], before)
    letter("1_outgoing.md", "Why local?")
    assert "not checked out" in respond().err


@pytest.mark.parametrize(
    ("owner", "name", "keys", "waiting"),
    [
        ("pool", "20260301T010000Z_response.md", "in_reply_to: 2026-03-02T09:00Z (by courier)", ["ridge-002"]),
        ("pool", "20260309T010000Z_response.md", "from_persona: ridge-001", ["ridge-002"]),
        ("pool", "20260309T010000Z_response.md", "from_persona: basecamp", ["ridge-001", "ridge-002"]),
        ("pool", "20260309T010000Z_response.md", "in_reply_to: 2025-01-01T00:00Z", ["ridge-001", "ridge-002"]),
        ("ridge-002", "1_response.md", "in_reply_to: 20260303T090000Z_outgoing.md", ["ridge-001"]),
        ("ridge-002", "1_response.md", "in_reply_to: 20260302T090000Z_outgoing.md", ["ridge-001", "ridge-002"]),
    ],
)
def test_a_letters_own_keys_say_who_owes_what(owner, name, keys, waiting):
    for day, persona in (("02", "ridge-001"), ("03", "ridge-002")):
        text = f"---\nfrom_persona: basecamp\nto_persona: {persona}\nin_reply_to: null\n---\nWhy local?"
        letter(f"202603{day}T090000Z_outgoing.md", text, Path("letters/pool/dialogues"))
    letter(name, f"---\n{keys}\n---\n{ANSWER}", Path("letters", owner, "dialogues"))
    assert [(it["author"], *it["awaits"]) for it in open_dialogues()] == [("basecamp", it) for it in waiting]
