"""Which language talklint speaks."""

import os
import subprocess
from contextlib import suppress

import pytest

from conftest import COMMAND, spawn, talklint


def on_a_terminal(*arguments, locale):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=os.environ | {"LC_ALL": locale}):
        os.close(theirs)
        printed = b""
        with suppress(OSError):
            while more := os.read(ours, 4096):
                printed += more
    os.close(ours)
    return printed.decode()


@pytest.mark.parametrize(("short", "full"), [("zh", "zh-Hans"), ("zh-CN", "zh-Hans"), ("zh-TW", "zh-Hant")])
def test_a_short_name_means_its_script(failing, short, full):
    said = talklint("check", "--lang", short).out
    assert said == talklint("check", "--lang", full).out == talklint("--lang", short, "check").out
    assert said != talklint("check").out
    (failing / "talklint.toml").write_text(f'lang = "{short}"')
    assert talklint("check").out == said


def test_with_no_command_it_prints_its_help():
    result = talklint()
    assert (result.code, result.out) == (0, talklint("--help").out)


@pytest.mark.parametrize(
    ("locale", "lang"), [("zh_TW.UTF-8", "zh-Hant"), ("zh_HK", "zh-Hant"), ("zh_CN.UTF-8", "zh-Hans"), ("de_DE", "en")]
)
def test_a_terminal_follows_the_locale(locale, lang):
    assert on_a_terminal("check", locale=locale).strip() == talklint("check", "--lang", lang).err.strip()


def test_a_pipe_and_a_named_language_do_not_follow_the_locale(folder):
    english = talklint("check").err.strip()
    assert spawn("check", env={"LC_ALL": "zh_TW.UTF-8"}).err.strip() == english
    (folder / "talklint.toml").write_text('lang = "en"')
    assert on_a_terminal("check", locale="zh_TW.UTF-8").strip() == english


def test_findings_follow_the_locale_and_written_files_do_not(failing):
    assert "缺少自由討論" in on_a_terminal("check", locale="zh_TW.UTF-8")
    on_a_terminal("check", "--also", "json", "found.json", locale="zh_TW.UTF-8")
    on_a_terminal("report", "--output", "page.html", locale="zh_TW.UTF-8")
    on_a_terminal("ding", "send", "--from", "ridge-001", "--to", "basecamp", "--body", "Ready?", locale="zh_TW.UTF-8")
    for name in ("found.json", "page.html"):
        assert "the free discussion is missing" in (failing / name).read_text("utf-8")
    assert "Persona Inbox: basecamp" in (failing / "constitution/demo/personas/basecamp/inbox.md").read_text("utf-8")
