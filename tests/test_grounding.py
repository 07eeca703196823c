"""Claims of a conclusion, held against what was said."""

import pytest

from samples import CITED_ENGLISH, ENGLISH, HANS, between, lint, parse, swap
from talklint.formats.discussion.evidence.overlap import Terms

CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
POSITIONS = "Ivo says migrations must wait until Monday; Nell says migrations that only add a column are safe on Friday"


def messages(text):
    return [(finding.rule, finding.message) for finding in lint(text).findings]


def fired(text):
    return [rule for rule, _ in messages(text)]


def test_a_view_that_is_someone_elses_names_them_and_their_line():
    text = swap(ENGLISH, "| Weekend incidents take longer to fix", "| Customers wait longer for big releases")
    message = "“Customers wait longer for big releases” is credited to Ivo, but the words are Nell's (line 26)"
    assert messages(text) == [("ungrounded-view", message)]


def test_the_roster_is_not_speech():
    description = "keeps bees, restores clocks and sails"
    text = swap(
        ENGLISH, "reliability engineer", description, "| Weekend incidents take longer to fix", f"| {description}"
    )
    [(rule, message)] = messages(text)
    assert (rule, "roster" in message) == ("ungrounded-view", True)


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (CONSENSUS, "The company buys a second office and hires consultants.", ["ungrounded-consensus"]),
        (CONSENSUS, "No consensus was reached.", []),
        ("| Weekend incidents take longer to fix", "| Outages drag on while staff enjoy their time off", []),
        (POSITIONS, "Ivo says migrations must wait until Monday", ["manufactured-disagreement"]),
        (POSITIONS, "Ivo says migrations must wait until Monday; the others reject that", []),
        (POSITIONS, "Ivo and Nell both think migrations are risky", ["manufactured-disagreement"]),
        ("| Weekend incidents", '| He said "ship it and pray"; weekend incidents', ["invented-quote"]),
        ("| Weekend incidents", '| He said "The evening is ... danger"; weekend incidents', []),
        ("| Weekend incidents", '| A "hard stop": weekend incidents', []),
    ],
)
def test_one_invention_gives_one_finding(old, new, rules):
    assert fired(swap(ENGLISH, old, new)) == rules


def test_a_disagreement_that_nobody_discussed_is_not_also_two_invented_views():
    invented = "Ivo says the office needs standing desks; Nell says cheaper chairs suit everybody"
    text = swap(ENGLISH, POSITIONS, invented, "1. Database migrations on Friday", "1. Office furniture")
    assert fired(text) == ["manufactured-disagreement"]


def test_shared_words_never_accuse_a_cited_claim():
    text = swap(
        CITED_ENGLISH,
        *(CONSENSUS, "The company buys a second office and hires consultants."),
        *("| Weekend incidents take longer to fix", "| Customers wait longer for big releases[^3]"),
        *("says migrations must wait until Monday", "says the office needs standing desks"),
        *("says migrations that only add a column are safe on Friday", "says cheaper chairs suit everybody"),
        *("1. Database migrations on Friday", "1. Office furniture"),
    )
    assert fired(text) == []


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ('Nell just told us that "customers adore broken software".', ["invented-quote"]),
        ('You said "customers adore broken software".', ["invented-quote"]),
        ('Nell said "six weekend incidents last quarter".', ["invented-quote"]),
        ('Nell said "big releases are harder to roll back".', []),
        ('Nell said "big releases are hard to roll back".', []),
        ('Nell once wrote "customers adore broken software".', []),
        ('Nell would say "customers adore broken software".', []),
        ('My first boss said "customers adore broken software".', []),
    ],
)
def test_a_turn_that_quotes_another_speaker(words, rules):
    assert fired(swap(ENGLISH, "Even a new column", f"{words} Even a new column")) == rules


@pytest.mark.parametrize(
    ("words", "rules"),
    [("唐果刚才说「书店干脆改卖咖啡」。", ["invented-quote"]), ("唐果刚才说「订单都流到了网上」。", [])],
)
def test_a_chinese_turn_that_quotes_another_speaker(words, rules):
    assert fired(swap(HANS, "**顾明**：夜场活动", f"**顾明**：{words}夜场活动")) == rules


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
        ("夜场的活动必须收二十元门票", ["manufactured-disagreement"]),
        ("夜场活动确必须收二十元门票", ["manufactured-disagreement"]),
        ("夜场活动不必须收二十元门票", []),
        ("夜场活动必须收十元门票", []),
        ("日场活动必须收二十元门票", []),
    ],
)
def test_one_word_can_be_the_whole_dispute(other, rules):
    text = between(HANS, "顾明认为应该收", "\n   - 为何", f"顾明认为夜场活动必须收二十元门票；唐果认为{other}")
    assert [rule for rule in fired(text) if rule != "ungrounded-view"] == rules


def test_the_turns_are_not_searched_again_for_each_of_very_many_disagreements(monkeypatch):
    searches = []
    search = Terms.has_share_in
    monkeypatch.setattr(Terms, "has_share_in", lambda *given: searches.append(given) or search(*given))

    def searches_with(count):
        item = "1. Parking permits\n   - Positions: Ivo says bicycles deserve shelter; Nell says garages cost less\n"
        searches.clear()
        assert "manufactured-disagreement" in fired(swap(ENGLISH, "1. Database", item * count + "1. Database"))
        return len(searches)

    assert searches_with(600) == searches_with(300)


def test_a_consensus_may_answer_in_the_words_of_the_topic():
    text = swap(ENGLISH, CONSENSUS, "The company buys a second office and hires consultants.")
    assert messages(swap(text, "on Fridays?", "on Fridays, or should the company buy an office?")) == []
