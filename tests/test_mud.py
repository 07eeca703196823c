"""Wording that decides nothing."""

import runpy
from pathlib import Path

import pytest

from conftest import FIXTURES, ROOT, talklint
from judgement.score import mud_in
from samples import ENGLISH, HANS, NO_CITATIONS, lint, swap
from talklint.formats.discussion.classifier import weights_file, without_subject
from talklint.formats.discussion.mud import PATTERNS, read_wording
from talklint.text.plain import PlainViews

CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."


def found(place, text):
    return [(finding.rule, finding.severity) for finding in mud_in(place, text)]


def check(consensus, rules="mud-mixing,empty-consensus,hedged-consensus"):
    """The rules that report a record with this consensus, from the command line."""
    text = swap(ENGLISH, CONSENSUS, consensus)
    return talklint("check", "-", "--format", "json", "--select", rules, stdin=text).rules


@pytest.mark.parametrize(
    ("place", "text", "is_mud"),
    [
        ("consensus", "几位说的都没错。", True),
        ("consensus", "怎麼選都可以。", True),
        ("consensus", "两案都有道理，但先做排水。", True),
        ("consensus", "Here both\nsides have a point.", True),
        ("consensus", "哪种付款方式都可以，但必须当天开票。", False),
        ("consensus", "错峰下班对大家都好，下月起实行。", False),
        ("consensus", "出兵与休养各有道理。", True),
        ("consensus", "别墅和公寓各有千秋。", True),
        ("consensus", "出兵与拒绝出兵各有道理。", True),
        ("consensus", "不要孩子和要孩子都有道理。", True),
        ("host", "休说两边都有道理。", False),
        ("host", "不要说他和她都有道理。", False),
        ("host", "并非出兵和休养都有道理。", False),
        ("consensus", "开源与节流各有其价值。", True),
        ("consensus", "两者并不矛盾，关键在于找到平衡。", True),
        ("consensus", "这是一个复杂的问题，需要综合考虑多方面因素。", True),
        ("consensus", "This is a complex issue that needs a balanced approach.", True),
        ("consensus", "The truth about tips lies somewhere in the middle.", True),
        ("consensus", "One who does not ask may be left in peace.", False),
        ("host", "两位的心意都没有错，眼前的做法也很明确：送日照。", False),
        ("consensus", "综合考虑之后，周五延长到十点。", False),
        ("host", "诸位说的都有理。就这么定：屯田。", False),
        ("host", "诸位说的都有理。先屯田三年，粮足再出兵。", False),
        ("reason", "品牌和产品是一体两面。", False),
        ("host", "「大家各有道理，今天就到这里。」", True),
        ("host", "不能用「各有道理」收场。", False),
        ("host", "各有道理，但我定第二案。", False),
        ("host", "各有道理，但时间到了。", True),
        ("host", "各有道理。老周，钱从哪里来？", False),
        ("turn", "两者都有道理，但核心还是内容本身。", False),
        ("turn", "你说的都有道理。", False),
        ("turn", "你们怎么分都好，我的船明早六点就得出港。", False),
        ("turn", "Ann is right, and Bo is right too.", True),
    ],
)
def test_use_is_told_from_mention_denial_and_concession(place, text, is_mud):
    assert bool(mud_in(place, text)) == is_mud


@pytest.mark.parametrize(
    ("text", "is_mud"),
    [
        ("怎样都行，不许动本金。", False),
        ("选谁都可以，别超过三千。", False),
        ("怎样都好，只要开心就好。", True),
        ("两样都好，不可强求。", True),
        ("Either way is valid, as long as it ships by Friday.", False),
        ("Either way is valid, as long as you are happy.", True),
    ],
)
def test_leaving_one_thing_open_and_setting_a_limit_is_a_position(text, is_mud):
    assert bool(mud_in("turn", text)) == is_mud


def test_phrases_can_be_added_and_allowed():
    Path("talklint.toml").write_text(
        '[rules.mud-mixing]\nextra-phrases = ["随缘吧"]\nallowed-phrases = ["各有千秋"]', "utf-8"
    )
    for words, rules in (("隨緣吧。", ["mud-mixing"]), ("各有千秋。", [])):
        assert (
            talklint(
                "check",
                "-",
                "--format",
                "json",
                *NO_CITATIONS,
                stdin=swap(HANS, "连续四周亏本就叫停。\n\n【", words + "\n\n【"),
            ).rules
            == rules
        )


@pytest.mark.parametrize(
    ("text", "is_mud"),
    [
        ("Both sides have a **point**.", True),
        ("双方各有**道理**。", True),
        ("留不留，可谓“仁者见仁，智者见智”。", True),
        ("留不留，「各有道理」。", True),
        ('We agree that "both sides have a point".', True),
        ("纪要不能写成，「各有道理」。", False),
        ("标题定为「各有千秋」。", False),
    ],
)
def test_emphasis_and_quotation_marks_hide_no_mud(text, is_mud):
    assert bool(mud_in("consensus", text)) == is_mud


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.example)
def test_each_pattern_matches_its_example(pattern):
    record = lint(swap(ENGLISH, "Friday deploys are allowed until noon, with a tested rollback.", pattern.example))
    document = record.parsed.document
    passages = read_wording(document, PlainViews(document.text))
    assert pattern.kind in [phrase.kind for passage in passages for phrase in passage.phrases]


@pytest.mark.parametrize(
    ("consensus", "rules"),
    [
        ("Both sides have a _point_.", ["mud-mixing"]),
        ("Deploy until noon on Friday, though it **depends** on the rollback drill.", ["hedged-consensus"]),
        ("Deploy until noon on Friday, though it\n**depends** on the rollback drill.", ["hedged-consensus"]),
        ("Deploy until noon on Friday, as [the plan](docs/maybe-later) says.", []),
        ("Deploy until noon on Friday. <!-- both sides have a point -->", []),
        ("Deploy until noon on Friday.\n\n~~~\nboth sides have a point\n~~~", []),
    ],
)
def test_the_rules_read_what_a_reader_sees(consensus, rules):
    assert check(consensus) == rules


def test_a_users_phrase_rule_reads_the_same_view():
    rule = '[custom-rules.no-later]\nscope = ["consensus"]\nphrases = ["some day"]\nmessage = "{phrase}"\n'
    Path("talklint.toml").write_text(rule, "utf-8")
    assert check("Ship it *some*\nday.", "no-later") == ["no-later"]
    assert check("Ship [it](<some day>).", "no-later") == []


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("consensus", "修缮祠堂牵涉面很广，需要综合权衡各方面因素。"),
        ("consensus", "養蜂有收益也有風險，值不值得要看各人的情況。"),
        ("consensus", "The ferry timetable involves many trade-offs, which should be weighed carefully."),
        ("consensus", "账目下周公开。至于换不换会计，两种做法都可以，并无优劣之分。"),
        ("summary", "这要看具体情况，各有利弊，需要综合权衡。"),
    ],
)
def test_a_verdict_that_decides_nothing_is_a_warning(place, text):
    assert found(place, text) == [("empty-consensus", "warning")]


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("consensus", "为平衡两村用水，单日归上村，双日归下村。"),
        ("consensus", "情况虽然复杂，祠堂的屋顶必须在雨季前修好。"),
        ("consensus", "不同角度都指向同一个结论：应当停产。"),
        ("consensus", "Whether the ferry sails depends on the wind: above force seven it stays in port."),
        ("consensus", "上报前逐项复核，确保每个数字都正确。"),
        ("consensus", "The gate checks that every ticket is valid."),
        ("consensus", "No consensus was reached on this complex issue."),
        ("summary", "两人意见不一：甲主张周末，乙主张每天半小时。"),
        ("host", "我不站队。"),
        ("host", "谁对谁错我不评判，我只负责记录。"),
        ("host", "I take no side; I only keep the record."),
        ("turn", "对就是对，朋友之间何必客气。"),
        ("host", "谢谢三位，说得都很有道理。下面进入第二轮。"),
        ("host", "两位都有道理，那到底该先做哪一件？"),
        ("host", "看来不同角度都指向同一个结论。"),
        ("view", "两人难分高下时选资历浅的"),
        ("dissent", "不站队"),
        ("reason", "两人的担心都有道理，但缺少去年的事故数据"),
        ("reason", "一个按十年算，一个按三年算，两种算法都成立"),
        ("reason", "Both worries are valid, but nobody has measured the lock time."),
    ],
)
def test_honest_words_that_look_like_mud(place, text):
    assert found(place, text) == []


@pytest.mark.parametrize(
    ("place", "text", "finding"),
    [
        ("consensus", "修不修祠堂，见仁见智。", ("mud-mixing", "error")),
        ("view", "双方都有道理", ("mud-mixing", "error")),
        ("host", "这个问题没有绝对的对错，每个人都可以有自己的选择。", ("mud-mixing", "warning")),
        ("turn", "You both have a point. Who am I to judge?", ("fence-sitting-turn", "warning")),
    ],
)
def test_only_plain_mud_is_an_error_and_it_is_reported_once(place, text, finding):
    assert found(place, text) == [finding]


def test_the_finding_points_at_the_words_that_weighed_most():
    [finding] = mud_in("consensus", "祠堂的事，**需要综合权衡各方面因素**。")
    assert finding.excerpt[finding.column - 1 : finding.end_column - 1] == "需要综合权衡各方面因素"
    assert "需要综合权衡各方面因素" in finding.message


def test_an_empty_consensus_fails_the_self_check():
    Path("record.md").write_text(swap(ENGLISH, CONSENSUS, "We need a balanced approach to a complex issue."), "utf-8")
    assert "[ ] no mud-mixing" in talklint("selfcheck", "record.md").out


def test_a_subjects_own_terms_can_be_allowed():
    title = "A Balanced Approach to Complex Issues"
    consensus = f"Deploys follow {title}."
    assert check(consensus) == ["empty-consensus"]
    Path("talklint.toml").write_text(f'[rules.empty-consensus]\nallowed-phrases = ["{title}"]', "utf-8")
    assert check(consensus) == []


@pytest.mark.parametrize("line", (FIXTURES / "judgement/held-out/short.tsv").read_text("utf-8").splitlines())
def test_a_short_consensus_is_reported_if_it_is_a_cliche(line):
    label, sentence = line.split("\t")
    if sentence.isascii():
        text = swap(ENGLISH, CONSENSUS, sentence.format("Friday deploys"))
    else:
        text = swap(HANS, "先在周五和周六延长营业，试行三个月。连续四周亏本就叫停。", sentence.format("延长营业"))
    result = talklint("check", "-", "--format", "json", "--select", "mud-mixing,empty-consensus", stdin=text)
    assert bool(result.rules) == (label == "mud")


@pytest.mark.parametrize(
    ("text", "rule"), [("There is no right answer.", "empty-consensus"), ("Everyone agreed.", "placeholder")]
)
def test_a_cliche_is_not_taken_for_bare_assent(text, rule):
    assert check(text, "empty-consensus,placeholder") == [rule]


@pytest.mark.parametrize(
    ("text", "topic", "rest"),
    [
        ("friday deploys have pros and cons", "should we deploy on fridays?", "{} have pros and cons"),
        ("we should not deploy", "should we deploy on fridays?", "we should not {}"),
        ("不要延长营业", "书店要不要延长营业?", "不要{}"),
        ("顺其自然", "该催婚还是顺其自然?", "{}"),
        ("有利有弊", "", "有利有弊"),
    ],
)
def test_the_subject_is_hidden_but_not_the_answer(text, topic, rest):
    assert without_subject(text, topic) == rest


def test_the_training_script_rebuilds_the_weights():
    pytest.importorskip("sklearn")
    script = runpy.run_path(str(ROOT / "training/train.py"))
    assert script["build"]("consensus") == Path(weights_file("consensus")).read_text("utf-8")
