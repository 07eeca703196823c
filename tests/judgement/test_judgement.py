from pathlib import Path

import pytest
from score import mud_in, score

from conftest import FIXTURES, ROOT, talklint
from samples import ENGLISH, HANS, between, lint, parse, swap

TARGETS = {"structure": 1.0, "mud": 0.9, "invention": 0.8, "innocent": 0.95, "honest": 0.9}
CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
POSITIONS = "Ivo says migrations must wait until Monday; Nell says migrations that only add a column are safe on Friday"


def messages(text):
    return [(finding.rule, finding.message) for finding in lint(text).findings]


@pytest.mark.parametrize("folder", [FIXTURES / "judgement/tuning", ROOT.parent / "shared/cases"], ids=str)
def test_the_labelled_cases_meet_their_targets(folder):
    if not folder.exists():
        pytest.skip("not part of the project")
    shares = {group: right / total for group, (right, total) in score(folder).items()}
    assert {group: share for group, share in shares.items() if share < TARGETS[group]} == {}


def test_single_sentences_keep_their_figures():
    shares = {
        group: right / total for group, (right, total) in score(FIXTURES / "judgement/tuning/sentences.tsv").items()
    }
    assert shares["clean"] > 0.98
    assert shares["mud"] > 0.88


@pytest.mark.parametrize(
    ("place", "text", "is_mud"),
    [
        ("consensus", "几位说的都没错。", True),
        ("consensus", "怎麼選都可以。", True),
        ("consensus", "两案都有道理，但先做排水。", True),
        ("consensus", "Here both\nsides have a point.", True),
        ("consensus", "哪种付款方式都可以，但必须当天开票。", False),
        ("consensus", "这个办法对大家都好。", False),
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
        ("host", "诸位说的都有理。先吃饭，改日再议。", True),
        ("reason", "品牌和产品是一体两面。", False),
        ("host", "「大家各有道理，今天就到这里。」", True),
        ("host", "不能用「各有道理」收场。", False),
        ("host", "各有道理，但我定第二案。", False),
        ("host", "各有道理，但时间到了。", True),
        ("host", "各有道理。老周，钱从哪里来？", False),
        ("turn", "两者都有道理，但核心还是内容本身。", False),
        ("turn", "你说的都有道理。", False),
        ("turn", "Ann is right, and Bo is right too.", True),
    ],
)
def test_use_is_told_from_mention_denial_and_concession(place, text, is_mud):
    assert bool(mud_in(place, text)) == is_mud


def test_phrases_can_be_added_and_allowed():
    Path("talklint.toml").write_text(
        '[rules.mud-mixing]\nextra-phrases = ["随缘吧"]\nallowed-phrases = ["各有千秋"]', "utf-8"
    )
    for words, rules in (("隨緣吧。", ["mud-mixing"]), ("各有千秋。", [])):
        assert (
            talklint(
                "check", "-", "--format", "json", stdin=swap(HANS, "连续四周亏本就叫停。\n\n【", words + "\n\n【")
            ).rules
            == rules
        )


def test_a_view_that_is_someone_elses_names_them_and_their_line():
    text = swap(ENGLISH, "| Weekend incidents take longer to fix", "| Customers wait longer for big releases")
    assert messages(text) == [
        ("ungrounded-view", "“Customers wait longer for big releases” is Nell's view (line 26), not Ivo's")
    ]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (
            CONSENSUS,
            CONSENSUS + " The company buys a second office, hires consultants and doubles marketing.",
            ["ungrounded-consensus"],
        ),
        (CONSENSUS, "No consensus was reached.", []),
        (POSITIONS, "Ivo says migrations must wait until Monday", ["manufactured-disagreement"]),
        (POSITIONS, "Ivo says migrations must wait until Monday; the others reject that", []),
        ("| Weekend incidents", '| He said "ship it and pray"; weekend incidents', ["invented-quote"]),
        ("| Weekend incidents", '| He said "The evening is ... danger"; weekend incidents', []),
        ("| Weekend incidents", '| A "hard stop": weekend incidents', []),
    ],
)
def test_one_invention_gives_one_finding(old, new, rules):
    assert [rule for rule, _ in messages(swap(ENGLISH, old, new))] == rules


def test_a_disagreement_that_nobody_discussed_is_not_also_two_invented_views():
    invented = "Ivo says the office needs standing desks; Nell says cheaper chairs suit everybody"
    text = swap(ENGLISH, POSITIONS, invented, "1. Database migrations on Friday", "1. Office furniture")
    assert messages(text) == [("manufactured-disagreement", "nobody discussed “Office furniture”")]


def test_a_very_long_speech_gives_the_same_verdicts():
    text = swap(HANS, "| 夜间人工成本太高，反对每天延长", "| 应该引进咖啡品牌，转型餐饮加盟")
    padded = swap(text, "夜间的人工成本太高。", "夜间的人工成本太高" + "，太高" * 10_000 + "。")
    assert [it for it in messages(padded) if it[0] != "dominant-speaker"] == messages(text) != []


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


@pytest.mark.parametrize(
    "text", ["See above.", "N/A", "Everyone agreed.", "略", "（见上）", "详见上文讨论。", "已达成共识。"]
)
def test_a_consensus_must_say_what_was_agreed(text):
    assert [rule for rule, _ in messages(swap(ENGLISH, CONSENSUS, text))] == ["placeholder"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("   - Why unresolved", "   - Zed: fire the whole support department in Brazil\n   - Why unresolved"),
        ("| Nell | A freeze", "| Zed | Fire the whole support department in Brazil | - |\n| Nell | A freeze"),
        ("vs Nell: migrations must wait until Monday", "vs Nell: outsource everything to cheap consultants in Brazil"),
    ],
)
def test_what_nobody_said_is_found_whoever_is_credited(old, new):
    assert "ungrounded-view" in [rule for rule, _ in messages(swap(ENGLISH, old, new))]


@pytest.mark.parametrize(
    "item",
    [
        f"Migrations on Friday: {POSITIONS}. Unresolved because nobody has measured the locks.",
        f"Migrations on Friday? {POSITIONS}. It is still open, since nobody has measured the locks.",
        "Migrations\n  - *Ivo:* migrations must wait\n  - *Nell:* migrations are safe\n  - *Why:* different habits",
    ],
)
def test_an_honest_disagreement_in_other_forms(item):
    text = between(ENGLISH, "Database migrations on Friday\n", "\n\n---", item)
    assert messages(text) == []
    [disagreement] = parse(text)["conclusions"][0]["disagreements"]
    assert [it["participant"] for it in disagreement["positions"]] == ["Ivo", "Nell"]
    assert "*" not in str(disagreement)


@pytest.mark.parametrize(
    ("reason", "rules"), [("成本与客流的排序不同", []), ("两人性情不同", ["manufactured-disagreement"])]
)
def test_sides_that_share_words_agree_only_under_a_stock_reason(reason, rules):
    sides = f"顾明认为应该收门票；唐果认为门票会挡住新读者\n   - 为何未达成共识：{reason}"
    assert [rule for rule, _ in messages(between(HANS, "顾明认为应该收", "\n\n---", sides))] == rules
