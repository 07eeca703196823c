"""The user's cache."""

import os
import stat
from pathlib import Path

import pytest

from talklint.engine import cache
from talklint.engine.cache import cache_folder, recall, remember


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
