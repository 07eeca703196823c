"""A file that can't be read gives one finding that names the cause, and the others are still checked."""

import os
from pathlib import Path

import pytest

from conftest import spawn, talklint
from samples import ENGLISH, HANS, INBOX, between, ding, inbox, lint, rules, swap, write
from talklint.text.source import MAX_FILE_BYTES

BAD = Path("output/discussions/2026-03-10-bad.md")
CONFLICT = "<<<<<<< HEAD\n**顾明**：要收。\n=======\n**顾明**：不收。\n>>>>>>> other\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
not_root = pytest.mark.skipif(os.name != "posix" or os.getuid() == 0, reason="needs permissions that apply")


def only_finding(*paths):
    result = talklint("check", *paths, "--format", "json")
    (finding,) = result.json["findings"]
    assert (result.code, result.json["files"]) == (1, len(paths) or 18)
    return finding


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (HANS.encode()[:4], "cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8"),
        (b"\0" * 100, "binary"),
        (HANS.encode("gbk"), "not UTF-8"),
        (HANS.encode("utf-16"), "not UTF-8"),
        (b"x" * (MAX_FILE_BYTES + 1), "limit of 8 MiB"),
        (swap(HANS, "- 唐果", "- 某人\n" * 1000 + "- 唐果").encode(), "limit of 1000"),
    ],
    ids=range(9),
)
def test_unreadable_content(passing, data, words):
    BAD.write_bytes(data)
    finding = only_finding()
    assert (finding["rule"], finding["path"]) == ("unreadable-file", BAD.as_posix())
    assert words in finding["message"]


def test_a_bad_byte_is_reported_at_its_line():
    for line_end in (b"\n", b"\r\n", b"\r"):
        (finding,) = lint(line_end.join([b"# Persona Inbox: a", b"", b"caf\xe9 x"])).findings
        assert (finding.line, finding.help) == (3, "save the file as UTF-8")


@posix
@pytest.mark.parametrize("target", [BAD.name, "nowhere.md"])
def test_a_link_that_leads_nowhere(passing, target):
    BAD.symlink_to(target)
    assert "can't be opened" in only_finding()["message"]
    assert "can't be opened" in only_finding(BAD)["message"]


@posix
def test_a_folder_that_links_to_itself_is_checked_once(passing):
    (BAD.parent / "again").symlink_to(".")
    assert talklint("check", "--format", "json").json["files"] == 17


@posix
def test_a_pipe_is_not_waited_for(passing):
    os.mkfifo(BAD)
    assert "not a regular file" in only_finding()["message"]


@not_root
def test_a_file_without_permission(passing):
    BAD.touch(0)
    assert "Permission denied" in only_finding()["message"]


@not_root
def test_a_folder_without_permission(passing):
    Path("locked").mkdir(0)
    try:
        finding = only_finding()
    finally:
        Path("locked").chmod(0o700)
    assert (finding["path"], finding["rule"]) == ("locked", "unreadable-file")
    assert "Permission denied" in finding["message"]


def test_a_conflict_is_all_that_is_reported():
    assert rules(between(HANS, "### 自由讨论", None, CONFLICT)) == ["merge-conflict"]


def test_what_only_looks_like_a_conflict():
    assert rules(f"{HANS}\n```\n{CONFLICT}```\n\n附注\n=======\n") == []


def test_a_truncated_record_does_not_pass():
    for end in range(1, HANS.index("为何未达成共识"), 13):
        assert rules(HANS[:end], str(BAD)), end


def test_a_ding_that_is_cut_off_does_not_pass():
    start = INBOX.index("<!-- ding-c07d5e")
    for end in range(start + len("<!-- ding-"), INBOX.rindex("Z")):
        assert rules(INBOX[:end]), INBOX[start:end]


def in_a_turn(text):
    return swap(HANS, "### 第二轮", f"{text}\n### 第二轮")


MANY_KEYS = {f"k{number}": "x" for number in range(7000)}
# Each takes about a second. Work that grows with the square of the size would take many minutes.
STALLS = {
    "titles after the header": (swap(HANS, "## 讨论过程", "## 附注\n文字\n" * 20_000 + "## 讨论过程"), set()),
    "keys in a block": (inbox(ding(**MANY_KEYS), ding(ding_id="aaaaa1", **MANY_KEYS)), {"schema-violation"}),
    "marks in a name": (swap(HANS, "| 顾明 |", f"| 顾明{')' * 300_000}x |"), {"unknown-speaker"}),
    "stars in a side": (swap(HANS, "各方立场：", f"各方立场：收（{'*' * 300_000}x；"), set()),
    "fences that never close": (in_a_turn("```x\n" * 50_000), set()),
    "quotes with no blank line": (in_a_turn("> 甲\n乙\n" * 25_000), set()),
}


@pytest.mark.parametrize("case", STALLS)
def test_what_once_stalled_a_reader(case):
    text, expected = STALLS[case]
    write(text, "sample.md")
    result = spawn("check", "sample.md", "--format", "json", timeout=60)
    assert {it["rule"] for it in result.json["findings"] if it["severity"] != "info"} == expected


@pytest.mark.parametrize(
    ("path", "words"), [("missing.md", "does not exist"), (".", "no inbox, discussion record or constitution")]
)
def test_nothing_to_check_is_wrong_usage(path, words):
    result = talklint("check", path)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_very_long_name_can_be_the_nearest_to_a_stranger():
    name = "Ivo" + "nne" * 15
    text = swap(ENGLISH, "- Ivo (", f"- {name} (", "| Ivo |", f"| {name[::-1]} |")
    assert "unknown-speaker" in talklint("check", "-", "--format", "json", stdin=text).rules
