"""Which claims are cited, found or uncited, and which quotes are taken."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import talklint
from samples import CITED_ENGLISH, ENGLISH, HANS, HANT, between, swap, write
from talklint import api
from talklint.formats.discussion.evidence.citing import cite
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.model.span import Edit
from talklint.text.source import Source

CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
IVOS_VIEW = "| Weekend incidents take longer to fix |"
IVOS_TURN = "Even a new column can lock a large table for hours."
POSITIONS = "Ivo says migrations must wait until Monday; Nell says migrations that only add a column are safe on Friday"
IVO, NELL, MARA = "I can accept Friday deploys", "work for me", "We are here to settle"


def evidence_of(text):
    return Evidence(api.parse(text=text))


def cited(text, quotes, lang="en"):
    edits, refusals = cite(evidence_of(text), quotes, lang)
    if refusals:
        raise refusals[0]
    return Source(text.encode()).edited(edits).decode()


def statuses(text):
    write(text, "talk.md")
    return {it["id"]: it["status"] for it in talklint("selfcheck", "talk.md", "--format", "json").json["claims"]}


def findings(text):
    write(text, "talk.md")
    return talklint("check", "talk.md", "--format", "json").json["findings"]


def refusal(text, quotes):
    with pytest.raises(api.Refused) as raised:
        cited(text, quotes)
    return str(raised.value)


def said_and_claimed(turn, view):
    return swap(ENGLISH, IVOS_TURN, turn, IVOS_VIEW, f"| {view} |")


@pytest.mark.parametrize(
    ("turn", "quote"),
    [
        ("A lock can't be **undone**, sadly.", "LOCK CAN’T BE UNDONE"),
        ("Read [the runbook](https://example.invalid/a) first.", "the runbook first"),
        ("Locks last\nfor hours.", "last for hours"),
        ("這張表會鎖住３小時！", "这张表，会锁住3小时"),
        ("Locks are slow. They are also rare. They hurt a lot.", "Locks are slow … hurt a lot"),
        ("Well... no, never.", "Well... no"),
        ("No.", "no"),
        ("应该等。", "应该等"),
    ],
)
def test_a_quote_may_differ_in_form(turn, quote):
    text = cited(said_and_claimed(turn, "He is wary"), {"view-1": [quote]})
    assert statuses(text)["view-1"] == "cited"


@pytest.mark.parametrize(
    ("turn", "quote", "cause"),
    [
        ("I can't accept that.", "I can't approve that", "nearest is from Ivo, on line 46: “I can't accept that.”"),
        ("Honestly we can't.", "Honestly we can", "nobody said"),
        ("It is unsafe at night.", "safe at night", "nobody said"),
        ("It takes 3.5 hours.", "It takes 35 hours", "nobody said"),
        ("It takes 3.5 hours.", "5 hours", "nobody said"),
        ("Locks are slow. They hurt a lot.", "hurt a lot … Locks are slow", "nobody said"),
        (IVOS_TURN, "The evening is … a large table", "nobody said"),
        (IVOS_TURN, "column", "too short"),
        (IVOS_TURN, "Even … column", "too short"),
        (IVOS_TURN, "……", "too short"),
        ("这张表会锁住。", "锁住", "too short"),
        (IVOS_TURN, "Big releases are harder", "what Nell said (line 26), not Ivo"),
    ],
)
def test_a_refusal_says_why(turn, quote, cause):
    assert cause in refusal(said_and_claimed(turn, "He is wary"), {"view-1": [quote]})


def test_a_refusal_names_the_nearest_sentence_even_if_no_word_is_shared():
    assert "nearest is from Ivo" in refusal(ENGLISH, {"view-1": ["purple elephants"]})


def test_a_quote_knows_its_place_in_the_turn():
    text = said_and_claimed("Locks are *slow*. They are rare. They hurt a lot.", "He is wary")
    [quote] = evidence_of(cited(text, {"view-1": ["locks are slow...hurt a lot"]})).by_id["view-1"].quotes
    assert (quote.speaker, quote.phase) == ("Ivo", "free")
    assert [text[start:end] for start, end in quote.spans] == ["Locks are *slow", "hurt a lot"]


@pytest.mark.parametrize(
    ("turn", "view", "status"),
    [
        (IVOS_TURN, "even a new column can **lock** a large table for hours", "found"),
        ("I think that locks last for hours.", "Locks last for hours", "found"),
        ("(sighs) Locks last for hours, sadly.", "Locks last for hours", "found"),
        ("「大表會鎖住很久。」", "大表会锁住很久", "found"),
        ("Locks are slow. They are rare. They hurt a lot.", "Locks are slow … they hurt a lot", "uncited"),
        ("我不认为周五能上线。", "周五能上线", "uncited"),
        (IVOS_TURN, "Even a new column can lock a small table for hours", "uncited"),
        (IVOS_TURN, "Even a new column cannot lock a large table for hours", "uncited"),
        ("Locks last for 3 hours.", "Locks last for 30 hours", "uncited"),
        ("Locks cause the outages here.", "Outages cause the locks here", "uncited"),
        ("It would be madness to ship on Friday night.", "Ship on Friday night", "uncited"),
        ("Wait for 3-5 months first.", "Wait for 35 months first", "uncited"),
        (IVOS_TURN, "Big releases are harder to roll back", "uncited"),
    ],
)
def test_a_claim_is_found_only_as_whole_clauses_of_its_holder(turn, view, status):
    assert statuses(said_and_claimed(turn, view))["view-1"] == status


@pytest.mark.parametrize(
    ("quotes", "status"),
    [([IVO], "uncited"), ([IVO, IVOS_TURN], "uncited"), ([IVO, NELL], "cited"), ([IVO, MARA], "cited")],
)
def test_a_consensus_needs_more_than_half_of_the_roster(quotes, status):
    assert statuses(cited(ENGLISH, {"consensus": quotes}))["consensus"] == status


def test_two_of_four_are_no_majority_and_a_host_off_the_roster_does_not_count():
    four = swap(ENGLISH, "\n\n**Host**", "\n- Piet\n\n**Host**", "### Round 1", "**Piet**: Count me in.\n\n### Round 1")
    assert statuses(cited(four, {"consensus": [IVO, NELL]}))["consensus"] == "uncited"
    assert statuses(cited(four, {"consensus": [IVO, NELL, "Count me in"]}))["consensus"] == "cited"
    two = between(ENGLISH, "- Mara", "- Ivo")
    assert statuses(cited(two, {"consensus": [IVO, MARA]}))["consensus"] == "uncited"
    assert statuses(cited(two, {"consensus": [IVO, NELL]}))["consensus"] == "cited"


def test_words_that_two_people_said_are_given_once_for_each():
    text = swap(ENGLISH, "\n## Conclusion", "\n**Ivo**: Agreed.\n\n**Nell**: Agreed.\n\n## Conclusion")
    assert statuses(cited(text, {"consensus": ["Agreed"]}))["consensus"] == "uncited"
    assert statuses(cited(text, {"consensus": ["Agreed", "Agreed"]}))["consensus"] == "cited"


def test_no_consensus_needs_no_quote():
    assert "consensus" not in statuses(swap(ENGLISH, CONSENSUS, "No consensus was reached."))


def test_each_holder_of_a_shared_side_needs_a_quote_and_a_side_of_nobody_takes_anyones():
    text = swap(ENGLISH, POSITIONS, "[Ivo and Mara think it is risky] [some see no harm]")
    assert "not Mara" in refusal(text, {"position-1-2": [IVOS_TURN]})
    text = cited(text, {"position-1-2": ["Nobody has measured"], "position-1-3": ["they lose no data"]})
    assert [statuses(text)[f"position-1-{side}"] for side in (1, 2, 3)] == ["uncited", "cited", "cited"]
    assert statuses(cited(text, {"position-1-1": [IVOS_TURN]}))["position-1-1"] == "cited"


def test_a_summary_quotes_the_encore():
    assert "outside the encore" in refusal(HANT, {"encore-1": ["空床確實浪費"]})
    assert statuses(HANT)["encore-1"] == "uncited"
    assert statuses(cited(HANT, {"encore-1": ["三点可以"]}, "zh-Hant"))["encore-1"] == "cited"


def test_a_summary_needs_a_quote_from_its_own_round():
    second = "### 安可第2輪\n\n**羅石**：三點可以，雨天照常登記。\n\n**小結**：下雨不影響。\n\n---\n"
    text = swap(HANT, "\n---\n", "\n" + second)
    assert statuses(cited(text, {"encore-2": ["下午三點開始登記"]}))["encore-2"] == "uncited"
    assert statuses(cited(text, {"encore-2": ["下午三點開始登記", "雨天照常登記"]}))["encore-2"] == "cited"
    assert statuses(cited(text, {"encore-2": ["三點可以"]}))["encore-2"] == "cited"


def test_there_is_one_finding_for_each_conclusion():
    [finding] = findings(HANT)
    assert (finding["rule"], finding["severity"]) == ("uncited-claim", "info")
    assert finding["message"].endswith("consensus, view-2, encore-1")
    twice = swap(ENGLISH, "\n---\n", "\n" + ENGLISH[ENGLISH.index("## Conclusion") : ENGLISH.index("---\n**Gen")])
    assert [it["rule"] for it in findings(twice)].count("uncited-claim") == 2
    assert statuses(twice)["conclusion-2-view-1"] == "found"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("No. Migrations must wait", "No. Migrations need not wait", "which Ivo never said"),
        ("Monday[^3]", "Monday[^4]", "which Nell said, not Ivo"),
        ("[^1]: Ivo", "[^1]: Nell", "which Ivo said, not Nell"),
        ("[^3]: Ivo", "[^3]: Nell", "names the wrong speaker"),
        ("“Migrations must wait until Monday”", "“wait”", "too short"),
    ],
)
def test_a_citation_that_no_longer_holds_is_an_error(old, new, cause):
    [finding] = findings(swap(CITED_ENGLISH, old, new))
    assert (finding["rule"], finding["severity"], cause in finding["message"]) == ("false-citation", "error", True)


def test_citing_twice_changes_nothing_and_leaves_a_users_footnote_its_label():
    text = swap(ENGLISH, IVOS_TURN, f"{IVOS_TURN}[^1]") + "\n[^1]: See the manual."
    once = cited(text, {"consensus": [IVO, NELL]})
    assert f"{CONSENSUS}[^2][^3]" in once
    assert once.endswith(f"manual.\n\n[^2]: Ivo, Round 2: “{IVO}”\n[^3]: Nell, Round 2: “{NELL}”\n")
    assert cited(once, {"consensus": [IVO, NELL]}) == once


@given(st.sampled_from([ENGLISH, HANS, HANT]), st.sampled_from(["en", "zh-Hans", "zh-Hant"]), st.data())
def test_citations_change_no_claim_and_come_out_again(text, lang, data):
    before = evidence_of(text)
    chosen = data.draw(st.lists(st.sampled_from(before.claims), min_size=1))
    turns = {claim.id: data.draw(st.sampled_from(before.source_of(claim))).turn for claim in chosen}
    marked = cited(text, {name: [turn.speech.text] for name, turn in turns.items()}, lang)
    after = evidence_of(marked)
    assert [claim.text for claim in after.claims] == [claim.text for claim in before.claims]
    assert all(len(after.by_id[name].citations) == 1 and not after.by_id[name].false_citations for name in turns)
    removals = [Edit(*span, "") for span in after.record.footnotes]
    assert Source(marked.encode()).edited(removals).decode().rstrip() == text.rstrip()


@pytest.mark.parametrize(
    ("turn", "view"),
    [
        ("The lock must last > 5 hours.", "The lock must last < 5 hours"),
        ("Errors change by +5% on Fridays.", "Errors change by -5% on Fridays"),
        ("An outage costs $50 a minute.", "An outage costs €50 a minute"),
    ],
)
def test_the_same_letters_are_not_enough_to_be_found(turn, view):
    assert statuses(said_and_claimed(turn, view))["view-1"] == "uncited"


@pytest.mark.parametrize(
    ("turn", "quote", "code"),
    [
        ("It takes 3-5 months.", "It takes 35 months", 1),
        ("Errors change by -5% then.", "change by +5% then", 1),
        ("需要三十五万元。", "五万元", 1),
        (r"Write \[a\](b) there.", "Write [a](b) there", 0),
        ("It takes 3-5 months.", "It takes 3–5 months", 0),
        ("It costs $1,200 a day.", "costs 1200 a day", 0),
        ("Locks are slow. They are rare. They hurt a lot.", "Locks are slow . . . hurt a lot", 0),
        ("Two steps.\n1. lock it\n2. copy it", "1. lock it\n2. copy it", 0),
    ],
)
def test_a_quote_keeps_its_numbers_and_signs(turn, quote, code):
    write(said_and_claimed(turn, "He is wary"), "talk.md")
    assert talklint("record", "cite", "talk.md", stdin=json.dumps({"view-1": [quote]})).code == code


@pytest.mark.parametrize(
    ("consensus", "status"),
    [
        ("No consensus was reached. Not everyone agreed to noon.", None),
        ("No consensus was reached on the hour, but everyone agreed to drop the tests.", "uncited"),
        ("No consensus was reached on the hour, but everyone\nagreed to drop the tests.", "uncited"),
        ("虽未达成共识，但大家一致同意取消测试。", "uncited"),
    ],
)
def test_an_agreement_beside_no_consensus_is_a_claim(consensus, status):
    assert statuses(swap(ENGLISH, CONSENSUS, consensus)).get("consensus") == status


@pytest.mark.parametrize(
    ("holder", "quotes", "status"),
    [
        ("Einstein", [IVO], "uncited"),
        ("Ivo, Nell", [IVO], "uncited"),
        ("Ivo, Nell", [IVO, NELL], "cited"),
        ("The others", [IVO], "cited"),
    ],
)
def test_a_row_is_not_proved_by_someone_elses_words(holder, quotes, status):
    write(swap(ENGLISH, f"| Ivo {IVOS_VIEW}", f"| {holder} | Noon is late enough | |\n| Ivo {IVOS_VIEW}"), "talk.md")
    talklint("record", "cite", "talk.md", stdin=json.dumps({"view-1": quotes}))
    assert talklint("selfcheck", "talk.md", "--format", "json").json["claims"][1]["status"] == status


@pytest.mark.parametrize(
    ("quote", "sentence"),
    [
        ("lock a large table", "Even a new column can lock a large table for hours."),
        ("large table … asked twice", "Even a new column can lock a large table for hours. Dr. Wu asked twice!"),
        ("asked twice", "Dr. Wu asked twice!"),
    ],
)
def test_a_quote_knows_its_whole_sentence(quote, sentence):
    text = swap(ENGLISH, IVOS_TURN, f"{IVOS_TURN} Dr. Wu **asked**\ntwice! So we wait.")
    assert next(evidence_of(text).everything.find(quote)).sentence == sentence


@pytest.mark.parametrize(
    ("quote", "sentence"),
    [("表会锁住", "他说表会锁住。"), ("要等周一", "所以要等周一。"), ("没有人值班", "「周末」没有人值班。")],
)
def test_a_sentence_keeps_no_quotation_mark_whose_partner_is_in_another(quote, sentence):
    text = swap(ENGLISH, IVOS_TURN, "他说「表会锁住。所以要等周一。」「周末」没有人值班。")
    assert next(evidence_of(text).everything.find(quote)).sentence == sentence


def test_a_quote_does_not_run_from_one_turn_into_the_next():
    text = swap(ENGLISH, "## Conclusion", "**Ivo**: Feed the zebras\n\n**Ivo**: before dusk.\n\n## Conclusion")
    found = evidence_of(text).everything.find
    assert [len([*found(it)]) for it in ("the zebras", "before dusk", "zebras before dusk")] == [1, 1, 0]


def test_the_nearest_sentence_is_found_late_in_a_long_record():
    turns = "".join(f"**Ivo**: We can wait for release {number}.\n\n" for number in range(200))
    text = swap(ENGLISH, "## Conclusion", f"{turns}**Ivo**: We can wait for the zebras.\n\n## Conclusion")
    assert refusal(text, {"view-1": ["We must wait for zebras"]}).endswith("“We can wait for the zebras.”")
