"""What people write in a record by hand outlives `record conclude` and `parse | record write`."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import talklint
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


def claims(text):
    return json.loads(json.dumps(parse(text)["conclusions"]).replace("[^KEPT]", ""))


@pytest.mark.parametrize("changes", IN_THE_CONCLUSION.values(), ids=IN_THE_CONCLUSION)
def test_concluding_again_replaces_the_claims_and_keeps_the_rest(changes):
    before = write(swap(ENGLISH, *changes))
    after = conclude(NEW)
    assert (after.count("KEPT"), claims(after)) == (before.count("KEPT"), [NEW])
    assert conclude(NEW) == after


@pytest.mark.parametrize(
    "name",
    [
        *("title", "under the title", "quote under the consensus", "comment in a cell", "remark on a holder"),
        *("last column", "first column", "heading above the list", "bullet after the reason", "footnote"),
    ],
)
def test_a_note_that_is_read_as_no_claim_stays_in_its_place(name):
    write(swap(ENGLISH, *IN_THE_CONCLUSION[name]))
    assert "## Notes" not in conclude(NEW)


def test_a_note_whose_disagreement_is_gone_says_what_it_was_about():
    write(swap(ENGLISH, *IN_THE_CONCLUSION["bullet after the reason"]))
    result = talklint("record", "conclude", RECORD, stdin=json.dumps(NEW | {"views": [], "disagreements": []}))
    assert "under a heading of their own" in result.err
    assert "## Notes\n\nOn “Database migrations on Friday”:\n\n- Owner: KEPT" in Path(RECORD).read_text("utf-8")


def test_a_wrapped_claim_is_replaced_whole():
    write(swap(ENGLISH, "allowed until noon, with", "allowed until noon,\nwith", "because weekend", "because\nweekend"))
    assert "## Notes" not in conclude(NEW)


def test_the_first_conclusion_keeps_the_words_on_the_status_line():
    write(swap(between(ENGLISH, "## Conclusion", None), *IN_THE_CONCLUSION["status"]))
    assert "**Status**: concluded, KEPT for legal\n" in conclude(NEW)


@given(
    st.integers(0, ENGLISH.count("\n")), st.sampled_from(["<!-- KEPT -->", "> KEPT", "KEPT.", "  - KEPT", "\nKEPT\n"])
)
def test_a_line_added_anywhere_is_kept_or_the_write_is_refused(number, note):
    lines = ENGLISH.split("\n")
    text = write("\n".join((*lines[:number], note, *lines[number:])))
    talklint("record", "conclude", RECORD, stdin=json.dumps(NEW))
    assert "KEPT" in Path(RECORD).read_text("utf-8")
    talklint("record", "write", RECORD, "--force", stdin=talklint("parse", "-", stdin=text).out)
    assert "KEPT" in Path(RECORD).read_text("utf-8")


WRITABLE = IN_THE_CONCLUSION | ELSEWHERE


@pytest.mark.parametrize("changes", WRITABLE.values(), ids=WRITABLE)
def test_parse_and_write_lose_nothing(changes):
    Path("talklint.toml").write_text('select = ["schema-violation"]')
    before = swap(ENGLISH, *changes)
    after = rewritten(before)
    assert (after.count("KEPT"), "## Notes" in after) == (
        before.count("KEPT"),
        "Ivo says <!--" in before or "Positions (" in before,
    )


def test_a_title_that_does_not_name_its_part_follows_the_usual_one():
    data = parse(ENGLISH) | {"title": "Shed talk"}
    data["phases"][1]["title"] = "Round 2, almost"
    assert talklint("record", "write", RECORD, stdin=json.dumps(data)).code == 0
    after = parse(Path(RECORD).read_text("utf-8"))
    assert after["title"] == "Mengdie Discussion Record (Shed talk)"
    assert after["phases"][1]["title"] == "Round 1 (Round 2, almost)"
    assert talklint("check", "--format", "json").json["files"] == 1


def test_a_skip_note_keeps_its_place():
    before = swap(ENGLISH, "### Round 2\n", "### Round 2\n\n[Mara] skips this round\n")
    after = rewritten(before)
    assert (after.count("skips this round"), "### Round 2\n\n[Mara] skips this round\n\n**Ivo**" in after) == (1, True)


@pytest.mark.parametrize("text", [CITED_ENGLISH, CITED_HANS], ids=["en", "zh"])
def test_a_record_without_notes_prints_none(text):
    written = rewritten(text)
    for saved in (written, written.replace("\n", " \n"), written.replace("---\n", "---\n\n")):
        assert "notes" not in talklint("parse", "-", stdin=saved).json


def test_a_note_cannot_add_a_turn_or_lose_its_text():
    notes = [
        {"at": "phases[0].turns[1]", "place": "below", "text": "**Nell**: KEPT and forged."},
        {"at": "phases[9]", "place": "above", "text": "KEPT, though its phase is gone."},
    ]
    assert talklint("record", "write", RECORD, stdin=json.dumps(parse(ENGLISH) | {"notes": notes})).code == 0
    after = Path(RECORD).read_text("utf-8")
    assert (after.count("KEPT"), parse(after)["phases"]) == (2, parse(ENGLISH)["phases"])
