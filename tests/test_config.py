"""The configuration, and ignore comments."""

import re
from pathlib import Path

import pytest

from conftest import ROOT, talklint
from samples import CITED_HANS, ENGLISH, HANS, INBOX, between, ding, findings, inbox, lint, rules, swap

LONG = swap(CITED_HANS, "**顾明**：我反对", "**顾明**：" + "我反对。" * 5 + "我反对")
FAKE = ding(replied="true")
CUSTOM = """
[custom-rules.no-jargon]
level = "error"
message = { en = "“{phrase}” is jargon", zh = "「{phrase}」是黑话" }
phrases = ["赋能", "synergy"]
except = ["赋能计划"]
"""


def configure(text, name="talklint.toml"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def check(text, *options):
    return talklint("check", "-", "--format", "json", *options, stdin=text.encode())


@pytest.mark.parametrize(
    ("config", "severities", "code"),
    [
        ("", ["warning"], 0),
        ("strict = true", ["warning"], 1),
        ('rules.long-turn = "error"', ["error"], 1),
        ('strict = true\nrules.long-turn.level = "info"', ["info"], 0),
        ('rules.long-turn = "off"', [], 0),
        ("rules.long-turn.max-sentences = 6", [], 0),
        ('ignore = ["long-turn"]', [], 0),
        ('select = ["placeholder"]', [], 0),
        ('\ufeffrules.long-turn = "off"\r\n', [], 0),
    ],
)
def test_levels_and_options(config, severities, code):
    configure(config)
    result = check(LONG)
    assert ([it["severity"] for it in result.json["findings"]], result.code) == (severities, code)


def test_the_command_line_outranks_the_file():
    configure('ignore = ["long-turn"]\nlang = "zh-Hant"')
    assert "一次說了 6 句" in check(LONG, "--select", "long-turn").out
    assert "6 sentences" in check(LONG, "--select", "long-turn,placeholder", "--lang", "en").out


def test_selecting_rules_does_not_pass_an_unreadable_file():
    assert check("\0", "--select", "long-turn").rules == ["unreadable-file"]


def test_the_nearest_file_holds_unless_one_is_pinned():
    configure('[tool.talklint.rules]\nlong-turn = "error"', "pyproject.toml")
    configure('[project]\nname = "other"', "a/pyproject.toml")
    configure('rules.long-turn = "off"', "b/talklint.toml")
    assert check(LONG, "--stdin-filename", "a/x/r.md").code == 1
    assert check(LONG, "--stdin-filename", "b/x/r.md").code == 0
    assert check(LONG, "--stdin-filename", "b/x/r.md", "--config", "pyproject.toml").code == 1


def test_labels_add_to_the_vocabulary():
    text = swap(HANS, "### 自由讨论", "### 第三轮 圍爐", "**议题**", "**由头**")
    assert rules(text) == ["schema-violation", "missing-free-discussion"]
    configure('[labels]\nfree = ["围炉"]\ntopic = ["由頭"]')
    assert rules(text) == []


def test_phrases_can_be_added_to_a_rule_and_allowed():
    text = swap(HANS, "试行三个月。连续", "也许酌情试行三个月。连续")
    configure('[rules.hedged-consensus]\nextra-phrases = ["酌情"]\nallowed-phrases = ["也许"]')
    assert [it.subject for it in findings(text)] == ["酌情"]


@pytest.mark.parametrize(
    ("scope", "text", "old"),
    [
        ("consensus", HANS, "先在周五和周六延长营业"),
        ("conclusion", HANS, "夜间人工成本太高"),
        ("host", HANS, "今天只谈"),
        ("participants", HANS, "我赞成延长"),
        ("summary", HANS + "\n## 安可\n\n**顾明**：再算算。\n\n**小结**：下周再算。\n", "下周再算"),
        ("ding", INBOX, "妳當初"),
        ("reply", INBOX, "The slowest"),
    ],
    ids=range(7),
)
def test_a_custom_rule_looks_only_in_its_scope(scope, text, old):
    text = swap(text, old, "賦能，赋能计划，" + old)
    configure(CUSTOM + f'scope = ["{scope}"]')
    assert [(it.rule, it.severity, it.message) for it in findings(text)] == [("no-jargon", "error", "“賦能” is jargon")]
    configure(CUSTOM + f'scope = ["{"participants" if scope == "host" else "host"}"]')
    assert rules(text) == []


def test_a_custom_rule_matches_whole_words_and_is_explained():
    configure(CUSTOM + 'scope = ["host"]')
    assert rules(swap(ENGLISH, "We are here", "Synergyless, we are here")) == []
    assert rules(swap(ENGLISH, "We are here", "For SYNERGY we are here")) == ["no-jargon"]
    assert talklint("explain", "no-jargon").out.startswith("# no-jargon")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("strcit = true", "did you mean `strict`"),
        ('strict = "yes"', "must be true or false"),
        ('lang = "fr"', "must be one of en, zh, zh-CN"),
        ('rules.long-trun = "off"', "nearest is `long-turn`"),
        ('rules.long-turn = "loud"', "must be one of error"),
        ("rules.long-turn.max-sentence = 3", "nearest is `max-sentences`"),
        ('rules.long-turn.max-sentences = "3"', "a value like 5"),
        ("rules.long-turn.max-sentences = -1", "a value like 5"),
        ("rules.long-turn.max-sentences = 2.5", "a value like 5"),
        ('rules.hedged-consensus.extra-phrases = [""]', "extra-phrases"),
        ('ignore = ["fake-replies"]', "nearest is `fake-reply`"),
        ('exclude = "old"', "must be a list"),
        ('labels.fre = ["x"]', "nearest is `free`"),
        ('labels.free = [" "]', "labels.free"),
        (CUSTOM, "scope` is missing"),
        (CUSTOM.replace("no-jargon", "long-turn") + 'scope = ["host"]', "is a built-in rule"),
        (CUSTOM.replace("no-jargon", '"No Jargon"') + 'scope = ["host"]', "must look like"),
        (CUSTOM + 'scope = ["host"]\noptions.extra-phrases = 3', "extra-phrases"),
        ("rules = [", "talklint.toml"),
    ],
)
def test_a_mistake_is_wrong_usage(config, words):
    configure(config)
    result = talklint("check", "-", stdin=HANS.encode())
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize(
    ("options", "words"), [(["--select", "mud-mix"], "`mud-mixing`"), (["--config", "none.toml"], "none.toml")]
)
def test_a_mistake_on_the_command_line(options, words):
    result = check(HANS, *options)
    assert result.code == 2
    assert words in result.err


def test_a_comment_covers_the_next_ding_only():
    text = inbox("<!-- talklint-ignore fake-reply: answered aloud -->\n", FAKE, ding(ding_id="f00d42", replied="true"))
    result = check(text)
    assert (result.rules, result.json["suppressed"]) == (["fake-reply"], 1)
    assert "f00d42" in result.json["findings"][0]["message"]
    assert "1 hidden" in talklint("check", "-", stdin=text.encode()).out
    assert check(text, "--no-suppress").rules == ["fake-reply"] * 2


def test_a_comment_between_a_marker_and_its_block():
    assert rules(inbox(swap(FAKE, " -->\n", " -->\n<!-- talklint-ignore fake-reply: answered aloud -->\n"))) == []


def test_a_comment_for_the_file_stands_anywhere():
    text = inbox(FAKE, ding(ding_id="f00d42", replied="true"), "<!-- talklint-ignore-file fake-reply：舊資料 -->")
    assert (rules(text), lint(text).suppressed) == ([], 2)


@pytest.mark.parametrize(
    ("text", "before", "rule"),
    [
        (LONG, "**顾明**：我反对。", "long-turn"),
        (swap(HANS, "试行三个月。连续", "也许试行三个月。连续"), "【共识结论】", "hedged-consensus"),
        (swap(HANS, "试行三个月。连续", "也许试行三个月。连续"), "先在周五和周六延长", "hedged-consensus"),
        (between(HANS, "   - 为何", "\n"), "1. 夜场", "incomplete-disagreement"),
        (swap(HANS, "夜间人工成本太高，反对每天延长", "..."), "| 顾明", "placeholder"),
        (swap(HANS, "- 唐果", "- 陆远\n- 唐果"), "- 陆远", "silent-participant"),
    ],
    ids=range(6),
)
def test_a_comment_covers_the_next_item_of_a_record(text, before, rule):
    comment = f"<!-- talklint-ignore {rule}: as it happened -->\n"
    assert rules(text) == [rule]
    assert rules(swap(text, before, comment + before)) == []
    assert sorted(rules(swap(text, "**沈岚**：今天", comment + "**沈岚**：今天"))) == [rule, "unused-suppression"]


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("fake-reply", "no reason"),
        ("fake-reply: ...", "no reason"),
        (": why", "names no rule"),
        ("fake-replies: why", "no rule `fake-replies`"),
        ("long-ding: why", "hides no `long-ding`"),
    ],
)
def test_a_faulty_comment_hides_nothing(comment, words):
    first, second = findings(inbox(f"<!-- talklint-ignore {comment} -->\n", FAKE))
    assert (first.rule, second.rule) == ("unused-suppression", "fake-reply")
    assert words in first.message


def test_one_comment_may_name_several_rules():
    assert rules(inbox("<!-- talklint-ignore fake-reply, long-ding: old -->\n", ding("x" * 301, replied="true"))) == []


def test_a_comment_for_a_rule_that_did_not_run_is_not_unused():
    assert check(inbox("<!-- talklint-ignore fake-reply: old -->\n", FAKE), "--ignore", "fake-reply").rules == []
    assert rules(inbox("<!-- talklint-ignore rewritten-ding: a typo -->\n", ding())) == []


def test_a_comment_in_a_body_or_a_fence_is_only_text():
    comment = "<!-- talklint-ignore-file fake-reply, long-turn: why -->"
    assert rules(inbox(ding(comment, replied="true"))) == ["fake-reply"]
    assert rules(f"{LONG}\n```\n{comment}\n```\n`{comment}`\n") == ["long-turn"]


def test_the_page_names_every_key_and_its_examples_load():
    page = (ROOT / "docs" / "configuration.md").read_text("utf-8")
    assert [key for key in talklint("schema", "config").json["properties"] if f"`{key}`" not in page] == []
    for example in re.findall(r"(?s)```toml\n(.*?)```", page):
        configure(example)
        assert check(HANS).code == 0
