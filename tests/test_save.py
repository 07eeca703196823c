"""Nothing acknowledged is lost: under other writers, a kill, a full disk or a read-only folder."""

import builtins
import errno
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from conftest import COMMAND, talklint
from samples import INBOX, INBOX_PATH
from talklint.api import parse
from talklint.text import sharing
from texts import tree

SEND = ("ding", "send", "--from", "basecamp", "--to", "ridge-001", "--body", "Still there?")
pytestmark = pytest.mark.usefixtures("passing")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")

WORKER = """
import sys
from talklint.api import Dings
for number in range(25):
    [ding_id] = Dings().send("basecamp", "ridge-002", f"ask {sys.argv[1]} {number}").ding_ids
    Dings().reply("ridge-002", ding_id, f"answer {sys.argv[1]} {number}")
"""
KILLED = """
import os, sys
from talklint.api import Dings
real = getattr(os, sys.argv[1])
setattr(os, sys.argv[1], lambda *arguments: (sys.argv[2] == "after" and real(*arguments), os._exit(9)))
Dings().send("basecamp", "ridge-001", "Killed?")
"""


def test_eight_processes_lose_nothing():
    Path("talklint.toml").write_text("rules.unread-backlog.max-unread = 8")
    workers = [subprocess.Popen([sys.executable, "-c", WORKER, str(number)]) for number in range(8)]
    assert [worker.wait() for worker in workers] == [0] * 8
    dings = parse("constitution/demo/personas/ridge-002/inbox.md").dings
    assert sorted((ding.body, *(reply.body for reply in ding.replies)) for ding in dings) == sorted(
        (f"ask {worker} {number}", f"answer {worker} {number}") for worker in range(8) for number in range(25)
    )


@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("when", ["before", "after"])
def test_a_killed_writer_leaves_a_whole_file_and_no_lock(call, when):
    assert subprocess.run([sys.executable, "-c", KILLED, call, when]).returncode == 9
    saved = (call, when) == ("replace", "after")
    assert (Path(INBOX_PATH).read_text("utf-8") == INBOX) != saved
    assert talklint(*SEND).code == 0
    assert len(parse(INBOX_PATH).dings) == 4 + saved


@pytest.mark.parametrize(("failures", "code"), [(2, 0), (3, 1)])
@pytest.mark.parametrize(("call", "cause"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES)])
def test_a_failed_save_is_tried_three_times(monkeypatch, failures, code, call, cause):
    real, left = getattr(os, call), [failures]

    def failing(*arguments):
        left[0] -= 1
        if left[0] >= 0:
            raise OSError(cause, os.strerror(cause))
        return real(*arguments)

    monkeypatch.setattr(sharing, "DENIAL_MAY_PASS", False)
    monkeypatch.setattr(os, call, failing)
    result = talklint(*SEND)
    assert result.code == code
    assert (os.strerror(cause) in result.err, "ding_id" in result.out) == (code == 1, code == 0)
    assert (Path(INBOX_PATH).read_text("utf-8") == INBOX) == (code == 1)
    assert not list(Path().rglob("*.new"))


def test_a_folder_that_takes_no_file_is_a_clear_refusal():
    Path(INBOX_PATH).with_name(".talklint").write_text("in the way")
    result = talklint(*SEND)
    assert result.code == 1
    assert "was not saved" in result.err
    assert Path(INBOX_PATH).read_text("utf-8") == INBOX


def test_a_failed_escalation_leaves_no_dialogue():
    Path(INBOX_PATH).with_name(".talklint").write_text("in the way")
    assert talklint("ding", "escalate", "--persona", "ridge-001").code == 1
    assert not list(Path().rglob("*_outgoing.md"))


@posix
def test_a_link_and_the_mode_stay():
    target = Path(INBOX_PATH).rename("elsewhere.md").resolve()
    target.chmod(0o640)
    Path(INBOX_PATH).symlink_to(target)
    assert talklint(*SEND).code == 0
    assert Path(INBOX_PATH).is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert "Still there?" in target.read_text("utf-8")


def with_closed_pipe(*arguments, streams=("stdout",)):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        return subprocess.run([*COMMAND, *arguments], **{"stderr": subprocess.PIPE} | dict.fromkeys(streams, pipe))


@pytest.mark.parametrize(
    "command",
    [
        SEND,
        (*SEND, "--format", "json"),
        ("ding", "ack", "--persona", "ridge-001", "--ding-id", "b82e4d"),
        ("record", "new", "--topic", "Lunch", "-p", "Mara Quill", "-p", "Ivo Brandt"),
        ("init", "claude"),
    ],
)
def test_a_saved_write_succeeds_though_its_receipt_cannot_be_printed(command, folder):
    before = tree(folder)
    done = with_closed_pipe(*command)
    assert (done.returncode, b"saved, but" in done.stderr) == (0, True)
    assert tree(folder) != before


def test_with_nowhere_to_print_only_a_saved_write_succeeds():
    assert with_closed_pipe(*SEND, streams=("stdout", "stderr")).returncode == 0
    listing = with_closed_pipe("ding", "list")
    assert (listing.returncode, listing.stderr) == (1, b"")


@pytest.mark.parametrize(("module", "call"), [(builtins, "open"), (os, "replace")])
def test_a_file_that_windows_denies_for_a_while_is_waited_for(monkeypatch, module, call):
    real, denials = getattr(module, call), iter(range(20))

    def denying(path, *arguments, **options):
        if "inbox.md" in str(path) and "xb" not in arguments and next(denials, None) is not None:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr(sharing, "DENIAL_MAY_PASS", True)
    monkeypatch.setattr(module, call, denying)
    assert talklint(*SEND).code == 0
    assert next(denials, None) is None


def test_a_reader_that_holds_the_file_only_delays_a_write():
    with open(INBOX_PATH, "rb"):
        writer = subprocess.Popen([*COMMAND, *SEND])
        with suppress(subprocess.TimeoutExpired):
            writer.wait(5)
    assert writer.wait() == 0
