"""Changing a saved record: in place, once, and without losing what people wrote in it."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import FIXTURES, commit, git, talklint
from samples import CITED_ENGLISH, CITED_HANS, ENGLISH, between, parse, swap

RECORD = "talk.md"
OLD = parse(CITED_ENGLISH)["conclusions"][0]
NEW_VIEW = OLD["views"][0] | {"view": "Outages drag on at weekends", "evidence": ["incidents take longer to fix"]}
NEW = OLD | {
    "consensus": "Deploy on Friday mornings only, once the rollback is tested.",
    "views": [OLD["views"][1], NEW_VIEW],
    "disagreements": [OLD["disagreements"][0] | {"reason": "the locks are unmeasured"}],
}
CONSENSUS = "Friday deploys are allowed until noon, with a tested rollback."
REASON = "nobody has measured how long the locks last"
LAST_CELL = "safe on Friday |"
# By name, the changes to the sample that add the words KEPT
IN_THE_CONCLUSION = {
    "title": ("## Conclusion", "## Conclusion (KEPT)"),
    "layer's title": ("### Consensus", "### Consensus (KEPT)"),
    "under the title": ("## Conclusion\n", "## Conclusion\n\nKEPT at the all-hands.\n"),
    "quote under the consensus": (CONSENSUS, f"{CONSENSUS}\n\n> Note: KEPT"),
    "paragraph under the consensus": (CONSENSUS, f"{CONSENSUS}\n\nKEPT by legal."),
    "line under the consensus": (CONSENSUS, f"{CONSENSUS}\nKEPT by legal."),
    "paragraph above the consensus": (CONSENSUS, f"KEPT by legal.\n\n{CONSENSUS}"),
    "fence under the consensus": (CONSENSUS, f"{CONSENSUS}\n\n```\nmake\n\nKEPT\n```"),
    "remark after the consensus": (CONSENSUS, f"{CONSENSUS} *(KEPT by legal)*"),
    "remark after a topic": ("migrations on Friday\n", "migrations on Friday (KEPT)\n"),
    "remark on the positions": ("- Positions:", "- Positions (KEPT):"),
    "cell with no column": (LAST_CELL, f"{LAST_CELL} KEPT |"),
    "comment in the consensus": ("allowed until", "allowed <!-- KEPT --> until"),
    "comment after the consensus": (CONSENSUS, f"{CONSENSUS} <!-- KEPT\nfor now -->"),
    "comment in a cell": ("longer to fix |", "longer to fix <!-- KEPT --> |"),
    "comment in a position": ("Ivo says migrations", "Ivo says <!-- KEPT --> migrations"),
    "remark on a holder": ("| Ivo |", "| Ivo (KEPT) |"),
    "last column": (
        "Disagreement |\n|---|",
        "Disagreement | Source |\n|---|---|",
        LAST_CELL,
        f"{LAST_CELL} KEPT INC-42 |",
    ),
    "first column": (
        "| Participant",
        "| Id | Participant",
        "|---|\n",
        "|---|---|\n",
        "| Ivo",
        "| KEPT | Ivo",
        "| Nell",
        "| | Nell",
    ),
    "column title": ("Core view", "Core view (KEPT)"),
    "row of remarks": (LAST_CELL, f"{LAST_CELL}\n| Note | KEPT | |"),
    "under the table": (LAST_CELL, f"{LAST_CELL}\n\nKEPT, in speaking order."),
    "heading above the list": ("1. Database", "#### Note\n\nKEPT.\n\n1. Database"),
    "bullet after the reason": (REASON, f"{REASON}\n   - Owner: KEPT for 12 weeks"),
    "line under the reason": (REASON, f"{REASON}\n     as KEPT by Ivo"),
    "bullet under the reason": (REASON, f"{REASON}\n     - KEPT"),
    "bullet before the positions": ("   - Positions", "   - Owner: KEPT\n   - Positions"),
    "task for a holder": ("   - Why", "   - Ivo will time the locks KEPT\n   - Why"),
    "bullet in the reason's place": (f"Why unresolved: {REASON}", "Owner: KEPT"),
    "item that is no disagreement": (REASON, f"{REASON}\n\n2. KEPT for next week"),
    "tasks under the list": (REASON, f"{REASON}\n\n2. KEPT tasks\n   - Ivo: time it KEPT\n   - Nell: log it KEPT"),
    "section under the list": (REASON, f"{REASON}\n\n#### KEPT\n\nKEPT by the host."),
    "under the list": (REASON, f"{REASON}\n\nKEPT by the host."),
    "footnote": ("longer to fix |", "longer to fix[^KEPT] |", REASON, f"{REASON}\n\n[^KEPT]: The incident log."),
    "status": ("**Host**: Mara", "**Host**: Mara\n**Status**: in progress, KEPT for legal"),
    "comment on the status": ("**Host**: Mara", "**Host**: Mara\n**Status**: draft <!-- KEPT -->"),
}
ELSEWHERE = {
    "front matter": ("# Mengdie", "---\ntags: [KEPT]\n---\n# Mengdie"),
    "record's title": ("Discussion Record", "Discussion Record (KEPT)"),
    "date": ("**Date**: 2026-03-24", "**Date**: 2026-03-24 (KEPT)"),
    "header line": ("**Participants**", "**Room**: KEPT\n**Participants**"),
    "host": ("**Host**: Mara", "**Host**: Mara (KEPT)"),
    "section before the talk": ("## Discussion\n", "## Background\n\nKEPT.\n\n## Discussion\n"),
    "phase's title": ("### Round 1", "### Round 1: KEPT"),
    "note in a phase": ("### Round 2\n", "### Round 2\n\n(KEPT after lunch.)\n"),
    "stage direction": ("**Ivo**: No.", "**Ivo** (KEPT): No."),
    "comment in a turn": ("the real danger.", "the real danger. <!-- KEPT -->"),
    "section at the end": (REASON, f"{REASON}\n\n## Action items\n\n- [ ] KEPT"),
    "line in the footer": ("**Generated at**", "**Repository**: KEPT\n**Generated at**"),
    "below the footer": ("16:00\n", "16:00\n\n## Action items\n\nKEPT\n"),
}


def write(text):
    Path(RECORD).write_bytes(text.encode())
    return text


def conclude(conclusion):
    result = talklint("record", "conclude", RECORD, stdin=json.dumps(conclusion))
    assert result.code == 0, result.err
    return Path(RECORD).read_text("utf-8")


def rewritten(text):
    data = talklint("parse", "-", stdin=text).out
    result = talklint("record", "write", RECORD, "--force", stdin=data)
    assert result.code == 0, result.err
    return Path(RECORD).read_text("utf-8")


def run(command, data, *options):
    return talklint("record", command, RECORD, *options, stdin=json.dumps(data))


def saved():
    return Path(RECORD).read_bytes().decode()


@pytest.mark.parametrize("changes", IN_THE_CONCLUSION.values(), ids=IN_THE_CONCLUSION)
def test_a_remark_is_kept_or_printed(changes):
    before = write(swap(ENGLISH, *changes))
    result = run("conclude", NEW)
    if result.code:
        assert ("KEPT" in result.err, saved()) == (True, before)
    else:
        assert (saved() + result.err).count("KEPT") == before.count("KEPT")
        assert parse(saved())["conclusions"] == [NEW]


@pytest.mark.parametrize(
    "name",
    [
        *("title", "under the title", "quote under the consensus", "comment in a cell", "remark on a holder"),
        *("last column", "first column", "heading above the list", "bullet after the reason", "under the table"),
    ],
)
def test_a_remark_that_is_no_part_of_a_claim_stays(name):
    write(swap(ENGLISH, *IN_THE_CONCLUSION[name]))
    after = conclude(NEW)
    assert "KEPT" in after
    assert conclude(NEW) == after


NATURAL = sorted((FIXTURES / "judgement" / "natural").glob("2026-*.md"))


@pytest.mark.parametrize("path", NATURAL[::3], ids=lambda path: path.stem)
def test_the_same_conclusion_changes_nothing(path):
    before = write(path.read_text("utf-8"))
    Path("talklint.toml").write_text('select = ["schema-violation"]')
    result = talklint("record", "conclude", RECORD, stdin=talklint("record", "show", RECORD, "--yaml").out)
    assert (result.code, saved()) == (0, before), result.err


def test_only_the_changed_words_are_replaced_and_they_are_printed():
    before = write(swap(CITED_ENGLISH, REASON, f"{REASON}. Legal agreed.").replace("\n", "\r\n"))
    assert run("conclude", OLD, "--format", "json").json["replaced"] == [f"{REASON}. Legal agreed."]
    assert saved() == swap(before, ". Legal agreed.", "")
    assert "nothing was changed" in run("conclude", OLD).err


def test_a_position_without_a_verb_is_set_off_from_the_name():
    write(CITED_ENGLISH)
    changed = json.loads(swap(json.dumps(OLD), "says migrations must wait until Monday", "Migrations can wait"))
    assert "Positions: Ivo: Migrations can wait[^" in conclude(changed)


def test_a_claim_keeps_its_quotes_until_others_are_given():
    write(CITED_ENGLISH)
    assert conclude(parse(ENGLISH)["conclusions"][0]) == CITED_ENGLISH
    changed = OLD | {"views": [OLD["views"][0] | {"evidence": ["We had six weekend incidents"]}, OLD["views"][1]]}
    assert parse(conclude(changed))["conclusions"] == [changed]


@pytest.mark.parametrize("name", ["bullet after the reason", "last column", "comment in a cell"])
def test_an_item_that_holds_a_remark_is_not_deleted(name):
    before = write(swap(ENGLISH, *IN_THE_CONCLUSION[name]))
    result = run("conclude", NEW | {"views": [], "disagreements": []})
    assert (result.code, "KEPT" in result.err, saved()) == (1, True, before)


@pytest.mark.parametrize("label", ["Why no agreement:", "**The reason that it stays open:**"])
def test_the_label_of_a_reason_is_no_remark(label):
    write(swap(CITED_ENGLISH, "Why unresolved:", label))
    assert parse(saved())["conclusions"] == [OLD]
    assert REASON not in conclude(OLD | {"views": [], "disagreements": []})


def test_disagreements_are_added_moved_and_deleted_with_their_remarks():
    write(swap(CITED_ENGLISH, *IN_THE_CONCLUSION["bullet after the reason"]))
    first = OLD["disagreements"][0]
    after = conclude(OLD | {"disagreements": [first | {"topic": "Locks", "reason": "nobody timed them"}, first]})
    assert after.index("1. Locks") < after.index("2. Database migrations") < after.index("KEPT")
    assert "Locks" not in conclude(OLD)
    assert (parse(saved())["conclusions"], saved().count("KEPT")) == ([OLD], 1)


def test_the_first_conclusion_keeps_the_words_on_the_status_line():
    write(swap(between(ENGLISH, "## Conclusion", None), *IN_THE_CONCLUSION["status"]))
    assert "**Status**: concluded, KEPT for legal\n" in conclude(NEW)


@given(
    st.integers(0, ENGLISH.count("\n")), st.sampled_from(["<!-- KEPT -->", "> KEPT", "KEPT.", "  - KEPT", "\nKEPT\n"])
)
def test_a_line_added_anywhere_is_kept_or_printed(number, note):
    lines = ENGLISH.split("\n")
    text = write("\n".join((*lines[:number], note, *lines[number:])))
    assert "KEPT" in run("conclude", NEW).err + saved()
    write(text)
    talklint("record", "write", RECORD, "--force", stdin=talklint("parse", "-", stdin=text).out)
    assert "KEPT" in saved()


WRITABLE = IN_THE_CONCLUSION | ELSEWHERE


@pytest.mark.parametrize("changes", WRITABLE.values(), ids=WRITABLE)
def test_parse_and_write_lose_nothing(changes):
    Path("talklint.toml").write_text('select = ["schema-violation"]')
    before = swap(ENGLISH, *changes)
    after = rewritten(before)
    assert after.count("KEPT") == before.count("KEPT")


def test_a_follow_up_keeps_its_label():
    after = rewritten(swap(ENGLISH, "**Mara**: Nobody has", "**Mara** (follow-up): Nobody has"))
    assert "**Mara** (follow-up): Nobody has" in after


def test_a_title_that_does_not_name_its_part_follows_the_usual_one():
    data = parse(ENGLISH) | {"title": "Shed talk"}
    data["phases"][1]["title"] = "Round 2, almost"
    assert talklint("record", "write", RECORD, stdin=json.dumps(data)).code == 0
    after = parse(Path(RECORD).read_text("utf-8"))
    assert after["title"] == "Mengdie Discussion Record (Shed talk)"
    assert after["phases"][1]["title"] == "Round 1 (Round 2, almost)"
    assert talklint("check", "--format", "json").json["files"] == 1


@pytest.mark.parametrize("text", [CITED_ENGLISH, CITED_HANS], ids=["en", "zh"])
def test_a_record_without_notes_prints_none(text):
    written = rewritten(text)
    for saved in (written, written.replace("\n", " \n"), written.replace("---\n", "---\n\n")):
        assert "notes" not in talklint("parse", "-", stdin=saved).json


def test_a_note_cannot_add_a_turn_or_lose_its_text():
    notes = [
        {"text": "**Nell**: KEPT and forged."},
        {"text": "### Round 2\n\n**Ivo**: KEPT too."},
    ]
    assert talklint("record", "write", RECORD, stdin=json.dumps(parse(ENGLISH) | {"notes": notes})).code == 0
    after = Path(RECORD).read_text("utf-8")
    assert (after.count("KEPT"), parse(after)["phases"]) == (2, parse(ENGLISH)["phases"])


DRAFT = between(ENGLISH, "### Round 1", None).replace("**Host**: Mara", "**Host**: Mara\n**Status**: in progress")
TURNS = [
    {"speaker": "Ivo", "text": "Four incidents came from Friday evening deploys."},
    {"speaker": "Nell", "skip": True},
    {"speaker": "host", "text": "Ivo, would a morning deploy have failed too?"},
]


SKIPS = [{"speaker": "Ivo", "skip": True}, {"speaker": "Nell", "skip": True}]


@pytest.mark.parametrize("options", [(), ("--phase", "round-1")])
@pytest.mark.parametrize("skips", [SKIPS, SKIPS[:1]], ids=["list", "single"])
def test_skips_given_again_add_nothing(skips, options):
    write(DRAFT)
    assert run("say", skips, "--from", "-", *options).code == 0
    once = saved()
    assert (run("say", skips, "--from", "-", *options).code, saved()) == (0, once)


def test_someone_who_is_called_next_may_skip_again():
    write(DRAFT)
    talk = [TURNS[0] | {"speaker": "Nell"}, TURNS[2], {"speaker": "Nell", "text": "It would have."}, SKIPS[0]]
    assert run("say", talk, "--from", "-", "--phase", "round-1").code == 0
    assert "Ivo skips round 2" in run("say", SKIPS[:1], "--from", "-").out


@pytest.mark.parametrize("turns", [TURNS, TURNS[:1]], ids=["list", "single"])
def test_turns_given_again_add_nothing(turns):
    write(DRAFT)
    assert run("say", turns, "--from", "-").code == 0
    once = saved()
    result = run("say", turns, "--from", "-", "--format", "json")
    assert (result.code, result.json["added"], saved()) == (0, [], once)
    assert once.count("Four incidents came") == 1


def test_a_turn_may_come_again_after_another():
    write(DRAFT)
    for turn in (TURNS[2], TURNS[0], TURNS[2]):
        assert run("say", [turn], "--from", "-", "--force").code == 0
    assert saved().count("a morning deploy have failed") == 2


def test_quotes_given_again_add_nothing():
    write(ENGLISH)
    quotes = {"view-1": ["we had six weekend incidents"], "consensus": OLD["consensus_evidence"]}
    assert run("cite", quotes).code == 0
    once = saved()
    assert (run("cite", quotes).code, saved()) == (0, once)


TURN = "**Ivo**: We had six weekend incidents last quarter."


@pytest.mark.parametrize(
    ("after", "count"),
    [
        (swap(ENGLISH, "We had six", "We had ten"), 1),
        (swap(ENGLISH, TURN, TURN.replace("Ivo", "Nell")), 1),
        (between(ENGLISH, TURN, "**Nell**"), 1),
        (swap(ENGLISH, "We had six weekend", "We had\n_six_  weekend").replace("\n", "\r\n"), 0),
        (swap(ENGLISH, TURN, f"**Mara**: Ivo, what do the logs say?\n\n{TURN}"), 0),
        (CITED_ENGLISH, 0),
        (None, 0),
    ],
    ids=["reworded", "another speaker", "removed", "formatted", "added", "cited", "deleted"],
)
def test_rewriting_a_turn_of_a_concluded_record_is_a_warning(after, count):
    git("init")
    write(ENGLISH)
    commit()
    write(after) if after else Path(RECORD).unlink()
    assert talklint("check", "--since", "HEAD", "--format", "json").rules.count("rewritten-turn") == count


def test_a_draft_may_be_rewritten():
    git("init")
    write(DRAFT)
    commit()
    write(swap(DRAFT, "**Ivo**: ", "**Ivo**: Well. "))
    assert "rewritten-turn" not in talklint("check", "--since", "HEAD", "--format", "json").rules
