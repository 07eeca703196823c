import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from conftest import COMMAND, spawn, talklint
from samples import CITED_ENGLISH, CITED_HANS, ENGLISH, FAILING_RECORD, HANS, INBOX, between, swap
from talklint import api


def selfcheck(text, *more):
    Path("talk.md").write_bytes(text.encode())
    return talklint("selfcheck", "talk.md", *more)


def states(text):
    return {item["item"]: item["state"] for item in selfcheck(text, "--format", "json").json["checklist"]}


def test_a_clean_record_gets_its_conclusion_word_for_word():
    result = selfcheck(CITED_HANS)
    assert result.code == 0
    assert result.out.endswith(HANS[HANS.index("## 结论") : HANS.index("\n\n---\n**记录生成")] + "\n")
    assert api.selfcheck("talk.md").passed


def test_the_grid_and_what_a_claim_repeats():
    data = selfcheck(ENGLISH, "--format", "json").json
    assert data["grid"]["Nell"] == {"opening": 1, "round-1": 2, "round-2": 1, "free": 1}
    claim = next(it for it in data["claims"] if it["claim"] == "A freeze makes Monday releases bigger")
    assert claim["speaker"] == "Nell"
    assert ENGLISH.split("\n")[claim["said_at"] - 1].endswith(claim["said"])
    assert "Monday releases bigger" in claim["said"]


def test_a_failure_says_the_next_step_and_gives_no_conclusion():
    result = selfcheck(between(ENGLISH, "**Nell**: Friday deploys until", "**Mara**: Ivo"))
    assert result.code == 1
    assert "next: ask Nell in round 2" in result.out
    assert "## Conclusion" not in result.out


def test_ignore_comments_are_disregarded():
    comments = "".join(f"<!-- talklint-ignore-file {it}: x -->\n" for it in ("mud-mixing", "silent-participant"))
    failed = {item for item, state in states(comments + FAILING_RECORD).items() if state == "failed"}
    assert failed == {"heard", "free", "no-mud"}


def test_only_errors_and_the_checklist_fail_it():
    assert (
        selfcheck(
            swap(CITED_ENGLISH, "Even a new column", "No. No way. Never. Not once. Not ever. Even a new column")
        ).code
        == 0
    )
    assert "no other error" in selfcheck(swap(ENGLISH, "2026-03-24\n", "someday\n")).out


def test_a_draft_says_whose_turn_it_is_and_what_is_needed():
    draft = swap(
        between(ENGLISH, "**Nell**: Friday deploys until", None), "**Host**", "**Status**: in progress\n**Host**"
    )
    result = selfcheck(draft)
    assert result.code == 1
    assert result.out.endswith("Next: Nell speaks in round 2.\n")
    assert [states(draft)[it] for it in ("free", "follow-ups", "layers")] == ["failed", "failed", "waiting"]


def test_standard_input_passes_only_if_it_is_saved():
    piped = spawn("selfcheck", "-", stdin=CITED_HANS.encode())
    assert (piped.code, "not saved" in piped.out) == (1, True)
    selfcheck(CITED_HANS)
    assert spawn("selfcheck", "-", "--stdin-filename", "talk.md", stdin=CITED_HANS.encode()).code == 0
    with open("talk.md", "rb") as file:
        assert subprocess.run([*COMMAND, "selfcheck", "-"], stdin=file, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("text", "code", "cause"), [(INBOX, 2, "not a discussion"), ("", 1, "empty"), ("# Hi", 1, "not an inbox")]
)
def test_other_files_never_pass(text, code, cause):
    result = selfcheck(text)
    assert result.code == code
    assert cause in result.err


def test_a_pass_shows_each_claim_once_and_each_quote_as_its_whole_sentence():
    out = selfcheck(CITED_ENGLISH).out
    assert "Ivo:\n  consensus “I can accept Friday deploys until noon, with a tested rollback.”" in out
    assert "view-2 “I want Friday deploys, because a freeze makes Monday releases bigger.”" in out
    assert "does not quote" not in out
    with_host_quoted = api.Records().cite(
        "talk.md", {"consensus": [api.parse("talk.md").phases[0].turns[0].speech.text]}
    )
    Path("talk.md").write_text(swap(with_host_quoted.record.text, "[^1]", ""), "utf-8")
    assert "consensus does not quote Ivo" in talklint("selfcheck", "talk.md").out
    assert out.count("Friday deploys are allowed until noon") == 1
    assert "[^" not in out
    consensus = selfcheck(CITED_ENGLISH, "--format", "json").json["claims"][0]
    assert (consensus["id"], consensus["status"], consensus["not_assented"]) == ("consensus", "cited", ["Mara"])


def test_a_pass_shows_one_quote_of_a_speaker_for_each_claim_and_the_data_has_them_all():
    selfcheck(CITED_ENGLISH)
    api.Records().cite("talk.md", {"view-1": ["I can accept Friday deploys", "lock a large table"]})
    first, *_, last = talklint("selfcheck", "talk.md", "--format", "json").json["claims"][1]["quotes"]
    (line,) = (it for it in talklint("selfcheck", "talk.md").out.splitlines() if "view-1" in it)
    assert first["sentence"] in line
    assert last["sentence"] not in line
    assert last["text"] == "lock a large table"


def test_the_worksheet_has_each_turn_uncut_and_once_and_a_form_to_fill_in():
    long_turn = "Even a new column can lock a large table for hours" + ", and hours" * 100 + "."
    result = selfcheck(swap(ENGLISH, "Even a new column can lock a large table for hours.", long_turn))
    assert (result.code, result.out.count(long_turn)) == (1, 1)
    assert "position-1-1 (line 66) · Ivo · on “Database migrations on Friday”: says migrations must" in result.out
    form = result.out.partition("talklint record cite talk.md --from - <<'END'\n")[2].partition("\nEND\n")[0]
    blanks = {name: len(quotes) for name, quotes in YAML(typ="safe").load(form).items()}
    assert blanks == {"consensus": 2, "position-1-1": 1, "position-1-2": 1}


def test_the_api_has_the_claims_and_the_worksheet():
    printed = selfcheck(ENGLISH).out
    check = api.selfcheck("talk.md")
    assert api.worksheet(check) + "\n" == printed
    assert [claim.id for claim in check.uncited] == ["consensus", "position-1-1", "position-1-2"]
    saved = api.Records().cite("talk.md", {"position-1-1": ["must wait until Monday"]})
    [claim] = [claim for claim in api.claims(saved.record) if claim.status == "cited"]
    assert [saved.record.text[start:end] for start, end in claim.quotes[0].spans] == ["must wait until Monday"]


def test_the_worksheet_leaves_out_those_whom_no_claim_needs():
    text = swap(CITED_ENGLISH, "[^3];", ";")
    data = selfcheck(text, "--format", "json").json
    assert {turn["speaker"] for turn in data["turns"]} == {"Ivo"}
    assert data["command"] == "talklint record cite talk.md --from -"


def test_with_uncited_claim_off_it_passes_but_vouches_for_nothing():
    assert states(ENGLISH)["grounded"] == "failed"
    Path("talklint.toml").write_text('rules.uncited-claim = "off"', "utf-8")
    result = selfcheck(ENGLISH)
    assert (result.code, result.out.count("has no quote"), "record cite" in result.out) == (0, 3, False)
    assert (states(ENGLISH)["grounded"], states(CITED_ENGLISH)["grounded"]) == ("off", "passed")
