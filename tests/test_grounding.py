"""Claims of a conclusion, held against what was said."""

import pytest

from conftest import commit, talklint
from samples import ENGLISH, HANS, HANT, between, lint, parse, sub, swap, write

CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
POSITIONS = "Ivo says migrations must wait until Monday; Nell says migrations that only add a column are safe on Friday"


def messages(text):
    return [(finding.rule, finding.message) for finding in lint(text).findings]


def fired(text):
    return [rule for rule, _ in messages(text)]


@pytest.mark.parametrize(
    ("positions", "rules"),
    [
        ("Ivo says migrations must wait until Monday", ["manufactured-disagreement"]),
        ("Ivo says migrations must wait; Nell says migrations must **wait**.", ["manufactured-disagreement"]),
        ("Ivo says migrations must wait until Monday; the others reject that", []),
        ("Ivo says migrations must wait until Monday; the\n     rest reject that", []),
        ("Ivo and Nell both think migrations are risky, for different tables", []),
        ("Ivo says the office needs standing desks; Nell says cheaper chairs suit everybody", []),
    ],
)
def test_a_disagreement_needs_two_sides_that_differ(positions, rules):
    assert fired(swap(ENGLISH, POSITIONS, positions)) == rules


@pytest.mark.parametrize(
    ("words", "invented"),
    [
        ('He said "ship it and pray"', True),
        ('As Ivo put it, "ship it and pray"', True),
        ("In his own words: “ship it and pray”", True),
        ("正如他所说：「上线全靠运气」", True),
        ('He said "The evening is ... danger"', False),
        ('He said "The evening is the real danger, so go home"', False),
        ('He said "The evening [of Friday] is the real danger"', False),
        ('A "hard stop before the whole team goes home for the weekend"', False),
        ('His first boss said "ship it and pray"', False),
        ('Ivo wants a banner that says "ship it and pray"', False),
        ("他主张先问「回滚测过没有」", False),
    ],
)
def test_a_quote_is_invented_when_it_is_given_as_a_speakers_and_none_of_it_was_said(words, invented):
    text = swap(ENGLISH, "| Weekend incidents", f"| {words}; weekend incidents")
    assert fired(text) == ["invented-quote"] * invented


@pytest.mark.parametrize(
    ("words", "invented"),
    [
        ('Nell just told us that "customers adore broken software".', True),
        ('Nell just said "big releases are hard to undo".', False),
        ('Nell once said "customers adore broken software".', False),
        ('My boss just said "customers adore broken software".', False),
    ],
)
def test_a_turn_that_quotes_another_speaker(words, invented):
    assert fired(swap(ENGLISH, "Even a new column", f"{words} Even a new column")) == ["invented-quote"] * invented


@pytest.mark.parametrize(
    ("words", "rules"),
    [("唐果刚才说「干脆改卖咖啡」。", ["invented-quote"]), ("唐果刚才说「订单都流到了网上」。", [])],
)
def test_a_chinese_turn_that_quotes_another_speaker(words, rules):
    assert fired(swap(HANS, "**顾明**：夜场活动", f"**顾明**：{words}夜场活动")) == rules


def test_a_hosts_summary_in_quotation_marks_is_no_quote():
    assert "invented-quote" not in fired(
        sub(HANT, r"^(\*\*小結\*\*：).*", r"\1「先照新的辦法試一季，之後再看要不要調整。」")
    )


def test_the_last_of_very_many_quotes_is_checked():
    true = 'He said "the evening is the real danger". ' * 300
    assert "invented-quote" in fired(swap(ENGLISH, "| Weekend incidents", f'| {true}He said "ship it and pray". So'))


@pytest.mark.parametrize(
    ("listed", "rules"), [("None", ["hidden-disagreement"]), ("None. Ivo gave way at the end.", [])]
)
def test_a_list_that_explains_itself_hides_nothing(listed, rules):
    assert fired(between(ENGLISH, "1. Database", "---\n**Gen", f"{listed}\n\n")) == rules


@pytest.mark.parametrize(
    "setting", ['ungrounded-view = "off"', 'disputed-consensus = "error"', "invented-quote = { min-support = 0.5 }"]
)
def test_a_configuration_that_names_what_is_gone_is_refused(setting):
    write(f"[rules]\n{setting}\n", "talklint.toml")
    write(ENGLISH, "talk.md")
    result = talklint("check", "talk.md")
    assert (result.code, setting.split()[0] in result.err) == (2, True)


@pytest.mark.parametrize(
    "text", ["See above.", "N/A", "Everyone agreed.", "略", "（见上）", "详见上文讨论。", "已达成共识。"]
)
def test_a_consensus_must_say_what_was_agreed(text):
    assert [rule for rule, _ in messages(swap(ENGLISH, CONSENSUS, text))] == ["placeholder"]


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
    ("other", "rules"),
    [
        ("夜场活动必须收二十元门票。", ["manufactured-disagreement"]),
        ("夜场活动不必须收二十元门票", []),
        ("夜场活动必须收十元门票", []),
        ("日场活动必须收二十元门票", []),
    ],
)
def test_one_word_can_be_the_whole_dispute(other, rules):
    text = between(HANS, "顾明认为应该收", "\n   - 为何", f"顾明认为夜场活动必须收二十元门票；唐果认为{other}")
    assert fired(text) == rules


@pytest.mark.parametrize(
    ("after", "rules"),
    [
        ("Even a _new_\ncolumn", []),
        ("Even a ~~new~~ column", ["rewritten-turn"]),
        ("No new column", ["rewritten-turn"]),
    ],
)
def test_a_concluded_turn_may_be_reformatted_but_not_rewritten(repository, after, rules):
    write(ENGLISH, "talk.md")
    commit()
    write(swap(ENGLISH, "Even a new column", after), "talk.md")
    found = talklint("check", "--since", "HEAD", "--format", "json").json["findings"]
    assert [it["rule"] for it in found] == rules
