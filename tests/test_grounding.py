"""Claims of a conclusion, held against what was said."""

import pytest

from samples import ENGLISH, HANS, between, lint, parse, swap

CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
POSITIONS = "Ivo says migrations must wait until Monday; Nell says migrations that only add a column are safe on Friday"


def messages(text):
    return [(finding.rule, finding.message) for finding in lint(text).findings]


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
