"""The Python API, and what only a whole process shows."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from conftest import COMMAND, spawn, talklint
from samples import FAILING_RECORD, HANS, INBOX, many, swap
from talklint import api


def test_the_api_gives_what_the_command_gives(failing):
    report = api.check_paths([Path(".")])
    assert [it.to_data() for it in report.findings] == talklint("check", "--format", "json").json["findings"]
    assert not report.passed()
    assert (
        api.check_text(FAILING_RECORD, settings=api.Settings(select=("mud-mixing",))).findings[0].rule == "mud-mixing"
    )
    assert api.to_data(api.parse(text=HANS)) == talklint("parse", "-", stdin=HANS).json


def test_errors_are_exceptions_with_a_message():
    with pytest.raises(api.UsageError, match=r"nope\.md does not exist"):
        api.check_paths("nope.md")
    with pytest.raises(api.Refused) as refusal:
        api.parse(text="# Other notes")
    assert refusal.value.findings[0].rule == "unknown-format"


def test_a_title_tells_two_people_of_one_surname_apart():
    text = swap(HANS.replace("唐果", "顾果"), "| 顾明 |", "| 顾老师 |", "（gu-ming-perspective）- ", "- 退休教师，")
    assert api.parse(text=text).conclusions[0].views[0].holder.name == "顾明"


@pytest.mark.parametrize("command", ["check", "selfcheck"])
def test_a_command_is_the_same_with_and_without_options(command):
    many(2)
    assert spawn(command, "1.md") == spawn(command, "--lang", "en", "1.md")
    assert spawn(command, "nope.md") == spawn(command, "--lang", "en", "nope.md")


@pytest.mark.parametrize(("text", "unused"), [(HANS, {"ruamel"}), (INBOX, {"opencc"})])
def test_a_check_of_one_file_imports_only_what_it_uses(text, unused):
    Path("one.md").write_text(text, "utf-8")
    lines = spawn("check", "one.md", env={"PYTHONPROFILEIMPORTTIME": "1"}).err.splitlines()
    imported = {line.rpartition("| ")[2].strip().partition(".")[0] for line in lines}
    assert "talklint" in imported
    assert not imported & {"jsonschema", "pygls", "filelock", "rignore", "multiprocessing", "subprocess", *unused}


@pytest.mark.parametrize("options", [[], ["--format", "json"]])
def test_a_closed_pipe_ends_it_quietly(options):
    many(200)
    with subprocess.Popen([*COMMAND, "check", *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_ctrl_c_ends_it_cleanly():
    import pty

    many(3000)
    terminal, end = pty.openpty()
    with subprocess.Popen([*COMMAND, "check"], stdout=subprocess.PIPE, stderr=end, start_new_session=True) as process:
        shown = os.read(terminal, 100)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    os.write(end, b"END")
    while b"END" not in shown:
        shown += os.read(terminal, 1000)
    assert b"/3000" in shown
    assert b"Traceback" not in shown
    for descriptor in (terminal, end):
        os.close(descriptor)
