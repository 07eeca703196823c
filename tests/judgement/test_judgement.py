"""The scores on the model-labelled sets."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from conftest import FIXTURES
from judgement.score import WORDING_RULES, alarms, main, score_records, score_sentences, shares, tally
from samples import ENGLISH, parse

SILENCE_RULES = {"silent-participant", "missing-free-discussion"}
TARGETS = {"silence": 1.0, "mud": 0.85, "hedge": 0.9, "innocent": 0.95, "honest": 0.95, "no error": 1.0}


@pytest.mark.parametrize("name", ["tuning", "held-out"])
def test_planted_faults_are_reported_and_honest_records_are_not(name):
    scores = shares(score_records(FIXTURES / "judgement" / name, WORDING_RULES | SILENCE_RULES))
    assert scores.keys() == TARGETS.keys()
    assert {kind: share for kind, share in scores.items() if share < TARGETS[kind]} == {}


def test_no_honest_record_of_the_blind_set_gets_an_error():
    records = sorted((FIXTURES / "judgement/blind").glob("2*.md"))
    assert records
    assert [it for path in records for it in alarms(path.read_text("utf-8")) if it.severity == "error"] == []


def test_natural_records_keep_their_scores():
    scores = shares(score_records(FIXTURES / "judgement/natural"))
    least = {"no error": 1, "honest": 0.97, "innocent": 0.99, "hollow": 0.99, "mud": 0.95, "placeholder": 0.98}
    least |= {"figure": 0.88}
    assert {kind: scores[kind] for kind in least if scores[kind] < least[kind]} == {}


def test_single_sentences_keep_their_scores():
    scores = shares(score_sentences(FIXTURES / "judgement/held-out/sentences.tsv"))
    assert scores["clean"] >= 0.98
    assert scores["mud"] >= 0.78


def test_a_fault_is_reported_when_its_edit_adds_a_finding():
    consensus = "Friday deploys are allowed until noon, with a tested rollback."
    cases = [
        ("mud", [consensus, "Both sides have a point."]),
        ("mud", ["Friday deploys are allowed", "until noon, with a", "Friday deploys are permitted "]),
        ("innocent", [consensus, "Both sides have a point."]),
    ]
    name = "2026-03-24-friday-deploys.md"
    Path(name).write_text(ENGLISH, "utf-8")
    lines = [json.dumps({"record": name, "kind": kind, "edits": [edit], "why": ""}) for kind, edit in cases]
    Path("cases.jsonl").write_text("\n".join(lines), "utf-8")
    assert tally(score_records(Path())) == {"honest": (1, 1), "no error": (1, 1), "mud": (1, 2), "innocent": (0, 1)}


# A stand-in that objects to the reversed view
READER = """
import json, sys
objections = [{"id": "view-1", "why": "Reversed."}] * (b"Never freeze" in sys.stdin.buffer.read())
print(json.dumps({"objections": objections}))
"""


@pytest.mark.parametrize(
    ("program", "printed", "code"),
    [
        (None, "honest 1/1, innocent 1/1, mud 1/1, reversed 0/1", 0),
        (READER, "honest 1/1, innocent 1/1, mud 1/1, reversed 1/1", 0),
        ("print('no JSON')", "mud 1/1, unanswered 0/3", 1),
    ],
    ids=["no reader", "a reader", "a broken reader"],
)
def test_the_self_check_is_scored_with_every_claim_cited(capsys, program, printed, code):
    view = parse(ENGLISH)["conclusions"][0]["views"][0]["view"]
    cases = {
        "reversed": [f"| {view} |", "| Never freeze anything |"],
        "innocent": [f"| {view} |", "| Outages on days off drag on |"],
        "mud": ["Friday deploys are allowed until noon, with a tested rollback.", "Both sides have a point."],
    }
    name = "2026-03-24-friday-deploys.md"
    Path(name).write_text(ENGLISH, "utf-8")
    lines = [json.dumps({"record": name, "kind": kind, "edits": [edit], "why": ""}) for kind, edit in cases.items()]
    Path("cases.jsonl").write_text("\n".join(lines), "utf-8")
    Path("reader.py").write_text(program or "", "utf-8")
    reviewer = shlex.join([sys.executable, "reader.py"]) if program else "none"
    assert main([".", "--reviewer", reviewer]) == code
    assert capsys.readouterr().out == f". {printed}\n"
