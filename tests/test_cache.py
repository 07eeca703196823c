"""The user's cache."""

import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import FIXTURES, spawn, talklint
from samples import FAILING_RECORD, INBOX_PATH
from talklint.engine import cache
from talklint.engine.cache import cache_folder, recall, remember
from talklint.engine.linter import Linter


def database():
    return Path(cache_folder(), "memo.sqlite")


def test_values_come_back_by_their_keys():
    remember({"a": ["甲", 1], "b": None})
    assert recall(["a", "b", "c"]) == {"a": ["甲", 1], "b": None}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX rights")
def test_only_its_owner_can_read_it():
    remember({"a": 1})
    assert [stat.S_IMODE(it.stat().st_mode) for it in (database().parent, database())] == [0o700, 0o600]


def test_a_damaged_value_is_not_recalled_and_a_damaged_file_starts_afresh():
    remember({"a": "passed"})
    database().write_bytes(database().read_bytes().replace(b"passed", b"failed"))
    assert recall(["a"]) == {}
    database().write_bytes(b"no database" * 100)
    assert recall(["a"]) == {}
    remember({"a": 1})
    assert recall(["a"]) == {"a": 1}


def test_it_forgets_the_oldest_values_once_it_is_full(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 100_000)
    for number in range(100):
        remember({str(number): "x" * 10_000})
    assert (list(recall(["0", "99"])), database().stat().st_size < 150_000) == (["99"], True)


RECORD = "output/discussions/2026-03-24-friday-deploys.md"
PERSONAS = "constitution/demo/personas"


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def replace_in(path, old, new):
    """The file keeps its times, which must not be what the cache goes by."""
    status = os.stat(path)
    save(path, Path(path).read_text("utf-8").replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def damage(offset):
    if database().is_file() and (data := bytearray(database().read_bytes())):
        for at in range(offset, len(data), 997):
            data[at] ^= 0x21
        database().write_bytes(data)


def block_the_cache():
    shutil.rmtree(cache_folder(), ignore_errors=True)
    save(cache_folder(), "a file, where the folder should be")


STEPS = {
    "edit a record": lambda: replace_in(RECORD, "until noon, with", "until 17:00, with"),
    "spoil a record": lambda: save(RECORD, FAILING_RECORD),
    "copy a record": lambda: shutil.copy(RECORD, "output/discussions/copy.md"),
    "fake a reply": lambda: replace_in(INBOX_PATH, "replied: false", "replied: true"),
    "remove a persona": lambda: shutil.rmtree(f"{PERSONAS}/basecamp", ignore_errors=True),
    "remove an overlay": lambda: Path(f"{PERSONAS}/ridge-001/_v1.md").unlink(missing_ok=True),
    "edit an old version": lambda: replace_in("constitution/demo/core/_v1.md", "Never push", "Always push"),
    "remove the skills": lambda: [shutil.rmtree(it) for it in Path(".claude/skills").glob("*-*")],
    "add a skill": lambda: save(".claude/skills/new-perspective/SKILL.md", "# New"),
    "configure": lambda: save("talklint.toml", 'lang = "zh"\nrules.long-turn.max-sentences = 1'),
    "configure nearer": lambda: save("output/talklint.toml", 'ignore = ["mud-mixing"]'),
    "wait a month": lambda: os.environ.update(SOURCE_DATE_EPOCH=str(int(os.environ["SOURCE_DATE_EPOCH"]) + 2_600_000)),
    "damage the cache's values": lambda: damage(8400),
    "damage the cache's head": lambda: damage(18),
    "empty the cache": lambda: database().is_file() and database().write_bytes(b""),
    "block the cache": block_the_cache,
}
COMMANDS = [("check",), ("check", RECORD, INBOX_PATH, "--no-suppress"), ("check", "--lang", "zh"), ("record", "list")]


def test_the_cache_changes_no_result(tmp_path_factory, monkeypatch):
    @settings(max_examples=settings().max_examples // 2)
    @given(st.lists(st.sampled_from(list(STEPS)), max_size=5), st.sampled_from(COMMANDS))
    def compare(steps, command):
        monkeypatch.chdir(shutil.copytree(FIXTURES / "passing", tmp_path_factory.mktemp("run") / "project"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(Path.cwd().with_name("cache")))
        monkeypatch.setenv("SOURCE_DATE_EPOCH", "1772841600")
        talklint(*command)
        for step in steps:
            STEPS[step]()
            assert talklint(*command) == talklint(*command) == talklint(*command, "--no-cache")

    compare()


def test_only_what_a_change_affects_is_checked_again(passing, monkeypatch):
    talklint("check")
    judged, judge = [], Linter.judge
    monkeypatch.setattr(Linter, "judge", lambda self, path, *rest: judged.append(path) or judge(self, path, *rest))
    STEPS["edit a record"]()
    talklint("check")
    assert [Path(path) for path in judged] == [Path(RECORD)]
    STEPS["fake a reply"]()
    talklint("check")
    assert [Path(path) for path in judged[1:]] == [Path(INBOX_PATH)]


def test_a_remembered_finding_can_be_fixed(passing):
    save(RECORD, Path(RECORD).read_text("utf-8") + "\n<!-- talklint-ignore-file long-turn: none is -->\n")
    assert talklint("check", "--format", "json").rules == ["unused-suppression"]
    assert talklint("check", "--fix", "--format", "json").json["fixed"] == 1


def test_runs_share_it_and_no_cache_keeps_nothing(failing):
    files = sorted(Path().rglob("*"))
    expected = spawn("check", "--no-cache")
    assert not os.path.exists(cache_folder())
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: spawn("check"), range(6))) == {expected}
    assert (database().exists(), sorted(Path().rglob("*"))) == (True, files)
