"""Nothing in a change softens how that change is judged."""

import json
import os
import sys
from pathlib import Path

import pytest

from conftest import commit, git, spawn, talklint
from samples import ENGLISH, FAILING_RECORD, INBOX, INBOX_PATH, swap
from talklint.model.rule import built_in_rules
from talklint.text.vocabulary import built_in_words

pytestmark = pytest.mark.usefixtures("repository")
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
RECORD = "output/discussions/2026-03-24-friday-deploys.md"
CORE = "constitution/demo/core"
JARGON = '[custom-rules.jargon]\nlevel = "error"\nmessage = "no"\nscope = ["ding", "reply"]\nphrases = ["aa", "bb"]\n'
FAKE_REPLY = swap(INBOX, "replied: false", "replied: true")


def write(text, path=INBOX_PATH):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def since(*options):
    return talklint("check", "--since", "HEAD", "--format", "json", *options)


def staged(*arguments):
    return talklint("pre-commit", "--format", "json", *arguments)


def configure(before, after, path="talklint.toml"):
    write(before, "talklint.toml")
    commit()
    write(after, path)


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("", 'ignore = ["changed-core"]', "changed-core"),
        ("", 'ignore = ["weakened-gate"]', "weakened-gate"),
        ("", 'select = ["long-turn"]', "fake-reply"),
        ("", 'rules.fake-reply = "warning"', "fake-reply"),
        ("", 'rules.uncited-claim = "off"', "uncited-claim"),
        ("", "rules.unread-backlog.max-unread = 9", "max-unread"),
        ("", 'rules.mud-mixing.allowed-phrases = ["both sides"]', "both sides"),
        ("", 'rules.changed-core.retracted = ["Never push"]', "retracted"),
        ("", 'exclude = ["output/"]', "output/"),
        ("", 'labels.free = ["Tea"]', "labels.free"),
        ('labels.immutable-core = ["Laws"]', "", "labels.immutable-core"),
        ('exclude = ["*.md", "!inbox.md"]', 'exclude = ["!inbox.md", "*.md"]', "!inbox.md"),
        ('records = ["talks/"]', "", "talks/"),
        ('records = ["talks/*"]', 'records = ["talks/*", "!talks/a.md"]', "!talks/a.md"),
        ("strict = true", "", "strict"),
        ("strict = true", 'strict = true\nignore = ["long-turn"]', "long-turn"),
        ("strict = true", "strict = true\nrules.ding-as-letter.min-inboxes = 4", "min-inboxes"),
        ('rules.mud-mixing.extra-phrases = ["meh"]', "", "meh"),
        (JARGON, "", "jargon"),
        (JARGON, JARGON.replace(', "bb"', ""), "bb"),
        (JARGON, JARGON.replace(', "reply"', ""), "reply"),
        (JARGON, JARGON + 'except = ["aa a"]', "except"),
        (JARGON, JARGON + "waits-for-conclusion = true", "waits-for-conclusion"),
    ],
)
def test_a_looser_configuration_is_an_error_that_says_what_was_loosened(before, after, named):
    configure(before, after)
    result = since()
    assert (result.code, set(result.rules)) == (1, {"weakened-gate"})
    assert any(named in it["message"] and it["path"] == "talklint.toml" for it in result.json["findings"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'lang = "zh-Hant"\npersona = "basecamp"\nstrict = true'),
        ("", 'ignore = ["long-turn"]\nrules.long-ding.max-characters = 900'),
        ("", 'rules.long-turn = "error"\nrules.unread-backlog.max-unread = 4'),
        ("", 'strict = true\nrules.fake-reply = "warning"'),
        ("", 'records = ["talks/"]\nlabels.immutable-core = ["Laws"]'),
        ("", JARGON),
        (JARGON, JARGON.replace('"no"', '"never"').replace('"bb"', '"bb", "cc"')),
        ('exclude = ["a/", "b/"]\nignore = ["changed-core"]\nlabels.free = ["Tea"]', 'exclude = ["b/"]'),
        ('ignore = ["a-rule-that-is-gone", "fake-reply"]', 'ignore = ["fake-reply"]'),
        ("not = = toml", ""),
    ],
)
def test_a_stricter_or_harmless_configuration_passes(before, after):
    configure(before, after)
    assert since().rules == []


@pytest.mark.parametrize("path", ["talklint.toml", "constitution/demo/talklint.toml", "constitution/pyproject.toml"])
def test_a_change_is_judged_by_the_configuration_of_its_base(path):
    write('[tool.talklint]\nignore = ["fake-reply"]', path)
    write(FAKE_REPLY)
    assert since().rules == since("constitution/demo/personas").rules == ["weakened-gate", "fake-reply"]
    git("add", "-A")
    assert staged().rules == ["weakened-gate", "fake-reply"]
    write(INBOX)
    commit()
    write(FAKE_REPLY)
    assert since().rules == []


def test_a_nearer_configuration_drops_what_the_outer_one_asked():
    configure("strict = true", "", "new/folder/talklint.toml")
    assert since().rules == ["weakened-gate"]
    assert since("--config", "talklint.toml").rules == []
    write("", "talklint.toml")
    assert since("--config", "talklint.toml").rules == ["weakened-gate"]


def test_a_configuration_that_git_ignores_softens_nothing():
    write('ignore = ["fake-reply"]', "talklint.toml")
    write("talklint.toml", ".gitignore")
    write(FAKE_REPLY)
    assert since().rules == ["fake-reply"]


def test_a_change_that_breaks_the_configuration_is_refused():
    write('ignore = ["fake-replies"]', "output/talklint.toml")
    assert since().code == since("--config", "missing.toml").code == 2


def test_a_pattern_may_not_take_a_file_from_its_format():
    write(ENGLISH, "talk.md")
    configure("", 'inboxes = ["talk.md"]')
    assert since().rules == ["weakened-gate"]


def test_the_lists_that_the_rule_names_exist():
    assert {name for names in built_in_rules()["weakened-gate"].data["labels"].values() for name in names} <= set(
        built_in_words()
    )


def with_comment(text, rule="fake-reply", scope="", before="<!-- ding-b82e4d"):
    return swap(text, before, f"<!-- talklint-ignore{scope} {rule}: agreed -->\n{before}")


@pytest.mark.parametrize("scope", ["", "-file"])
def test_a_new_comment_hides_no_failure_and_one_of_the_base_does(scope):
    write(with_comment(FAKE_REPLY, "fake-reply, weakened-gate", scope))
    assert set(since().rules) == {"weakened-gate", "fake-reply"}
    assert since("--no-suppress").rules == ["fake-reply"]
    write(with_comment(INBOX, scope=scope))
    assert since().rules == ["weakened-gate"]
    commit()
    write(with_comment(FAKE_REPLY, scope=scope))
    assert since().rules == []
    commit()
    write(FAKE_REPLY)
    assert since().rules == []


@pytest.mark.parametrize("scope", ["", "-file"])
def test_a_comment_that_is_moved_or_widened_is_new(scope):
    write(with_comment(INBOX, before="<!-- ding-3fa9c1"))
    commit()
    write(with_comment(FAKE_REPLY, scope=scope))
    assert set(since().rules) == {"weakened-gate", "fake-reply"}


def test_a_new_comment_may_hide_a_warning_unless_warnings_fail():
    write(with_comment(INBOX, "long-ding"))
    assert since().code == 0
    assert since("--strict").rules == ["weakened-gate"]


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_record_that_is_renamed_out_of_sight_is_still_checked(is_staged):
    write(FAILING_RECORD, RECORD)
    commit()
    os.rename(RECORD, hidden := "output/discussions/index.md")
    if is_staged:
        git("add", "-A")
    assert since().rules == ["weakened-gate", "record-filename"]
    git("reset", "--hard", "HEAD~1")
    git("mv", "-f", RECORD, hidden)
    write(swap(ENGLISH, "Friday deploys are allowed until noon", "Both sides have a point"), hidden)
    assert "mud-mixing" in since().rules


def test_a_moved_record_keeps_the_configuration_of_its_old_place():
    write('ignore = ["mud-mixing"]', "lax/talklint.toml")
    write('exclude = ["archive/"]', "talklint.toml")
    commit()
    for folder in ("lax", "archive"):
        os.renames(RECORD, moved := f"{folder}/{os.path.basename(RECORD)}")
        git("add", "-A")
        assert since().rules == []
        write(swap(ENGLISH, "Friday deploys are allowed until noon", "Both sides have a point"), moved)
        assert "mud-mixing" in since().rules
        git("reset", "--hard")


@needs_links
@pytest.mark.parametrize("linked", [CORE, f"{CORE}/_v1.md"])
def test_a_link_that_is_repointed_anywhere_in_a_path(linked):
    name = os.path.basename(linked)
    os.renames(linked, f"store/a/{name}")
    Path("store/current").symlink_to("a")
    Path(linked).symlink_to(os.path.relpath(f"store/current/{name}", os.path.dirname(linked)))
    commit()
    write("# Nothing\n", Path("store/b", os.path.relpath(f"{CORE}/_v1.md", os.path.dirname(linked))))
    assert since().rules == []
    Path("store/current").unlink()
    Path("store/current").symlink_to("b")
    assert "rewritten-version" in since().rules


def test_pre_commit_judges_what_is_staged():
    write(FAKE_REPLY)
    git("add", INBOX_PATH)
    write(INBOX)
    assert staged(INBOX_PATH).rules == ["fake-reply"]
    git("add", INBOX_PATH)
    write(FAKE_REPLY)
    write("# A draft\n", f"{CORE}/_v3.md")
    write("not = = toml", "talklint.toml")
    assert staged().rules == []


@pytest.mark.parametrize("name", ["-h", "--ignore=fake-reply", "--", "-", "--format"])
def test_a_staged_file_with_the_name_of_an_option_is_a_file(name):
    write(FAKE_REPLY)
    Path(name).write_text("x")
    git("add", "-A")
    assert staged(name, INBOX_PATH).rules == ["fake-reply"]


def test_the_agents_hook_trusts_only_the_last_commit():
    write('ignore = ["fake-reply"]', "talklint.toml")
    write(with_comment(FAKE_REPLY))
    event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": INBOX_PATH}}
    result = spawn("hook", stdin=json.dumps(event).encode())
    assert (result.code, "fake-reply" in result.err, "weakened-gate" in result.err) == (2, True, True)
