"""Every rule's bad and good example, put into a copy of the sample repository that passes.

An example is a table, [bad] or [good], of fixtures/rules/<rule>.toml. Keys above the tables hold for both.

    text, note      what users see
    file            the file to edit and check
    start           what that file holds at first, if the sample repository lacks it
    replaces        the text whose place the example takes; without it, the example is appended
    below, until    look for `replaces` only after this text; replace everything up to this text
    before, after   unseen lines around the example
    also            further replacements in the file
    cut             drop everything from this text on
    files, config   other files to write, and the text of talklint.toml
    encoding        how the file is saved
    cited           keep the sample's citations; without it they are removed, and `uncited-claim` is off
    since           check with --since, against the sample as it was
"""

import re
import tomllib
from pathlib import Path

import pytest

from conftest import FIXTURES, ROOT, git, talklint
from samples import NO_CITATIONS, without_footnotes
from talklint.catalogue import data_files, traditional
from talklint.engine.schema import validator
from talklint.model.rule import built_in_rules

RULES = built_in_rules()
FIXABLE = [name for name, rule in RULES.items() if rule.data.get("fixable")]


def edited(text, example):
    pieces = [example[key] for key in ("before", "text", "after") if example.get(key)]
    snippet = "".join(piece if piece.endswith("\n") else piece + "\n" for piece in pieces[:-1]) + "".join(pieces[-1:])
    if "replaces" in example:
        start = text.index(example["replaces"], text.index(example.get("below", "")))
        end = text.index(example["until"], start) if "until" in example else start + len(example["replaces"])
        text = text[:start] + snippet + text[end:]
    else:
        text += snippet
    for old, new in example.get("also", {}).items():
        assert old in text
        text = text.replace(old, new, 1)
    return text[: text.index(example["cut"])] if "cut" in example else text


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def stage(rule, kind):
    """Put an example in place, and return the command that checks it."""
    examples = tomllib.loads((FIXTURES / "rules" / f"{rule}.toml").read_text("utf-8"))
    example = examples | examples[kind]
    assert example.get("text") or example.get("note")
    path = Path(example["file"])
    if "start" in example:
        write(path, example["start"])
    text = path.read_text("utf-8") if path.exists() else ""
    if not example.get("cited") and "[^1]" in text:
        text = without_footnotes(text)
        write(path, text)
    write("talklint.toml", example.get("config", ""))
    if example.get("since"):
        for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            git(*command)
    write(path, edited(text, example), example.get("encoding", "utf-8"))
    for name, content in example.get("files", {}).items():
        write(name, content)
    since = ["--since", "HEAD"] if example.get("since") else []
    return ["check", path, "--format", "json", *since, *([] if example.get("cited") else NO_CITATIONS)]


def test_every_rule_has_its_examples():
    assert {path.stem for path in (FIXTURES / "rules").glob("*.toml")} == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_the_bad_example_gives_that_rule_and_no_other(passing, rule):
    command = stage(rule, "bad")
    result = talklint(*command)
    assert result.rules == [rule]
    (finding,) = result.json["findings"]
    assert result.code == (finding["severity"] == "error")
    assert finding["fixable"] == (rule in FIXABLE)
    (chinese,) = talklint(*command, "--lang", "zh-Hans").json["findings"]
    assert chinese["message"] != finding["message"]
    for wording in (finding["message"], finding["help"], chinese["message"], chinese["help"]):
        assert wording
        assert not re.search(r"\{[a-z_-]+\}", wording)


@pytest.mark.parametrize("rule", RULES)
def test_the_good_example_gives_nothing(passing, rule):
    result = talklint(*stage(rule, "good"))
    assert (result.rules, result.code) == ([], 0)


@pytest.mark.parametrize("rule", FIXABLE)
def test_fix_mends_the_bad_example_once(passing, rule):
    command = stage(rule, "bad")
    talklint(*command, "--fix")
    mended = command[1].read_bytes()
    assert talklint(*command).rules == []
    talklint(*command, "--fix")
    assert command[1].read_bytes() == mended


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_file_is_valid_and_in_both_languages(rule):
    validator("rule").validate(rule.data)
    wordings = [rule.data[part] for part in ("summary", "reason", "message", "help")]
    wordings += [wording for case in rule.data.get("cases", {}).values() for wording in case.values()]
    for wording in wordings:
        assert set(wording) == {"en", "zh"}
        assert all(wording.values())


def test_every_other_message_is_in_both_languages():
    for group in data_files("messages").values():
        assert [name for name, wording in group.items() if set(wording) != {"en", "zh"}] == []


@pytest.mark.parametrize(
    ("simplified", "expected"),
    [
        ("添加回复", "添加回覆"),
        ("请确认以上参数", "請確認以上參數"),
        ("最多只能改", "最多只能改"),
        ("恢复收件箱", "恢復收件匣"),
    ],
)
def test_traditional_messages_use_the_words_of_taiwan(simplified, expected):
    assert traditional(simplified) == expected


def test_the_page_of_rules_is_current():
    """To renew it: talklint rules --format markdown > docs/rules.md"""
    assert (ROOT / "docs" / "rules.md").read_text("utf-8") == talklint("rules", "--format", "markdown").out


def test_explain_shows_the_options_and_both_examples():
    page = talklint("explain", "long-consensus").out
    assert "max-sentences = 2" in page
    assert page.index("Bad:") < page.index("They stop at noon.") < page.index("Good:")


def test_the_passing_sample_passes(passing):
    result = talklint("check", "--strict", "--format", "json")
    assert (result.code, result.rules, result.json["files"]) == (0, [], 17)


def test_the_failing_sample_shows_the_five_faults(failing):
    result = talklint("check", "--format", "json")
    assert result.code == 1
    assert sorted(result.rules) == [
        "fake-reply",
        "missing-free-discussion",
        "mud-mixing",
        "silent-participant",
        "unread-backlog",
    ]
