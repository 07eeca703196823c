"""What `check` and `parse` print."""

import json

import pytest
from jsonschema import Draft202012Validator

from conftest import ROOT, spawn, talklint
from samples import CITED_HANS, ENGLISH, FAILING_RECORD, HANS, HANT, INBOX, INBOX_PATH, swap
from talklint.engine.schema import names
from talklint.model.finding import Finding, Report
from talklint.reporters.github import job_summary

SHARED = ROOT.parent / "shared"
HEDGED = swap(CITED_HANS, "先在周五和周六延长营业，", "🎉先在Friday延长营业，也许")


def test_text_has_carets_under_the_very_characters():
    assert talklint("check", "-", stdin=HEDGED.encode()).out.splitlines()[:5] == [
        "warning[hedged-consensus]: “也许” hedges the consensus",
        "  --> <stdin>:53:15",
        "   |",
        "53 | 🎉先在Friday延长营业，也许试行三个月。连续四周亏本就叫停。[^1][^2][^3][^4]",
        "   | " + " " * 22 + "^^^^",
    ]


def test_json_counts_columns_in_code_points():
    (finding,) = talklint("check", "-", "--format", "json", stdin=HEDGED.encode()).json["findings"]
    assert finding.pop("help")
    assert finding == {
        "path": "<stdin>",
        "line": 53,
        "column": 15,
        "end_line": 53,
        "end_column": 17,
        "rule": "hedged-consensus",
        "severity": "warning",
        "message": "“也许” hedges the consensus",
        "fixable": False,
    }


def test_concise_has_a_line_for_each_finding_in_order(failing):
    assert talklint("check", "constitution", "--format", "concise").out.splitlines() == [
        f"{INBOX_PATH}:14:1: error[fake-reply] ding 3fa9c1 is marked replied, but ridge-001 wrote no reply",
        f"{INBOX_PATH}:110:1: error[unread-backlog] ridge-001 has 6 unread dings; at most 5 may wait",
        "Found 2 errors in 7 files. 1 fixable with --fix.",
    ]


def test_a_warning_fails_only_under_strict():
    assert [talklint("check", "-", *flag, stdin=HEDGED.encode()).code for flag in ([], ["--strict"])] == [0, 1]


def test_a_long_line_is_shown_around_the_finding():
    lines = talklint("check", "-", stdin=swap(HEDGED, "🎉", "试行，" * 200).encode()).out.splitlines()
    assert "也许" in lines[3]
    assert len(lines[3]) < 140


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in talklint("check", "-", stdin=swap(HEDGED, "🎉", "\x1b]0;x\x07").encode()).out


def test_standard_input_takes_the_place_of_the_named_file(passing):
    result = talklint("check", "--stdin-filename", INBOX_PATH, "--format", "json", stdin=b"")
    assert [(it["path"], it["rule"]) for it in result.json["findings"]] == [(INBOX_PATH, "unreadable-file")]


def test_streams_are_utf8_on_any_code_page():
    env = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "LC_ALL": "C"}
    result = spawn("check", "-", "--lang", "zh-Hant", stdin=HEDGED.encode(), env=env)
    assert (result.code, result.err) == (0, "")
    assert "「也许」讓共識變得含糊" in result.out


@pytest.mark.parametrize("name", names())
def test_a_printed_schema_is_one(name):
    Draft202012Validator.check_schema(talklint("schema", name).json)


@pytest.mark.parametrize(
    ("text", "valid"),
    [(HANS, True), (HANT, True), (ENGLISH, True), (INBOX, True), (FAILING_RECORD, False)],
    ids=range(5),
)
def test_another_tool_gives_the_same_verdict_on_what_parse_prints(text, valid):
    data = talklint("parse", "-", stdin=text.encode()).json
    assert Draft202012Validator(talklint("schema", data["kind"]).json).is_valid(data) == valid


@pytest.mark.skipif(not (SHARED / "real").is_dir(), reason="needs ../shared")
def test_files_that_others_wrote():
    for name, expected in json.loads((SHARED / "real" / "expected.json").read_text("utf-8")).items():
        fired = set(talklint("check", SHARED / "real" / name, "--format", "json").rules)
        must = {entry.partition("@")[0] for entry in expected["must"]}
        assert must <= fired <= must | set(expected["may"]), name


def test_parse_says_why_it_cannot():
    result = talklint("parse", "-", stdin=b"\xff")
    assert (result.code, result.out) == (1, "")
    assert "not UTF-8" in result.err


def test_the_fingerprint_that_github_computes_is_left_to_it(failing):
    results = talklint("check", "--format", "sarif").json["runs"][0]["results"]
    assert {key for result in results for key in result["partialFingerprints"]} == {"talklintSubject/v1"}


def test_one_run_writes_several_formats(failing):
    result = spawn("check", "--also", "sarif", "a.sarif", "--also", "markdown", "a.txt")
    assert result == talklint("check")
    for output, name in (("sarif", "a.sarif"), ("markdown", "a.txt")):
        assert (failing / name).read_text("utf-8") == talklint("check", "--format", output).out


def test_a_job_summary_of_long_findings_fits_what_github_takes():
    finding = Finding("a.md", 1, 1, 1, 2, "mud-mixing", "error", "好" * 1000, "Mend it.")
    summary = job_summary(Report(1, [finding] * 400), "en")
    shown = summary.count("Mend it.")
    assert len(summary.encode()) < 1 << 20
    assert (shown > 100, str(400 - shown) in summary.splitlines()[-1]) == (True, True)
