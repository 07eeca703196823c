"""A discussion in a handful of commands: lists of turns, evidence, ending early, and finding a record again."""

import json
import re
from pathlib import Path
from textwrap import dedent

import pytest

from conftest import ROOT, talklint
from samples import CITED_ENGLISH, CITED_HANS, CITED_HANT, ENGLISH, between, parse, swap, without_footnotes
from talklint import api
from talklint.engine.linter import Linter

RECORD = "talk.md"
CONCLUSION = parse(CITED_ENGLISH)["conclusions"][0]
DRAFT = swap(between(ENGLISH, "## Conclusion", None), "**Host**: Mara", "**Host**: Mara\n**Status**: in progress")


def write(text):
    Path(RECORD).write_bytes(text.encode())


def text_of(path=RECORD):
    return Path(path).read_text("utf-8")


def record(command, data, *more, path=RECORD):
    stdin = data if isinstance(data, str) else json.dumps(data)
    return talklint("record", command, path, "--from", "-", *more, stdin=stdin)


def new(*more, topic="Share a shed?"):
    return talklint("record", "new", "--topic", topic, *more).out.splitlines()[0]


def turns(*lines):
    return [dict(zip(("speaker", "text"), line.split(": ", 1), strict=True)) for line in lines]


def phases(result):
    return [entry["phase"] for entry in result.json["added"]]


@pytest.mark.parametrize("text", [CITED_ENGLISH, CITED_HANS, CITED_HANT], ids=["en", "hans", "hant"])
def test_a_discussion_takes_six_commands(text):
    data = parse(text)
    people = [word for person in data["participants"] for word in ("-p", person["name"])]
    path = new(*people, "--host", data["hosts"][0], topic=data["topic"])
    for phase in data["phases"][:4]:
        said = [{"speaker": turn["speaker"], "text": turn["text"]} for turn in phase["turns"]]
        said += [{"speaker": name, "skip": True} for name in phase["skips"]]
        assert record("say", said, "--phase", phase["kind"], path=path).code == 0
    result = record("conclude", data["conclusions"][0], path=path)
    assert (result.code, "[^" in result.out) == (0, False)
    assert talklint("selfcheck", path).code == 0
    assert parse(text_of(path))["conclusions"] == data["conclusions"][:1]


def test_the_examples_of_the_skill_pass_as_they_stand():
    skill = (ROOT / "lint/talklint/setup/templates/SKILL.md").read_text("utf-8")
    round_1, conclusion, encore = map(dedent, re.findall(r"(?ms)^ +```yaml\n(.*?)^ +```$", skill))
    path = new("-p", "Ada", "-p", "Ben", "--host", "Mengdie")
    record("say", turns("Ada: Sharing is cheap.", "Ben: Sharing is careless."), path=path)
    assert record("say", round_1, "--phase", "round-1", path=path).code == 0
    later = ["Ada: The book settles it.", "Ben: Books get ignored.", "host: Ben, by whom?", "Ben: By the newcomers."]
    record("say", turns(*later, "Ada: Then we teach the newcomers."), path=path)
    assert record("conclude", conclusion, path=path).code == 0
    assert record("encore", encore, path=path).out == "Ben keeps the book.\n"
    assert talklint("selfcheck", path).code == 0


def test_a_list_is_placed_as_its_turns_would_be_one_by_one():
    said = turns("Ann: Yes.", "Bo: No.", "Ann: It is cheap.", "Bo: It is slow.", "host: Bo, how slow?", "Bo: Very.")
    said += [{"speaker": "Ann", "skip": True}, *turns("Bo: Too slow.", "host: For whom?", "Bo: Me.", "Ann: Not me.")]
    at_once, singly = (new("-p", "Ann", "-p", "Bo", "--host", "Mengdie") for _ in range(2))
    result = record("say", said, "--format", "json", path=at_once)
    assert phases(result) == [*["opening"] * 2, *["round-1"] * 4, *["round-2"] * 4, "free"]
    for turn in said:
        last = record("say", [turn], "--format", "json", path=singly)
    assert (text_of(at_once), result.json["next"]) == (text_of(singly), last.json["next"])


def test_every_write_says_which_phase_it_went_to():
    path = new("-p", "Ann", "-p", "Bo", "--host", "Mengdie")
    assert "Ann: the opening" in talklint("record", "say", path, "--speaker", "Ann", "--text", "Yes.").out
    assert "Bo skips the opening" in talklint("record", "skip", path, "--speaker", "Bo").out
    listed = record("say", "- speaker: Bo\n  text: Late.\n  phase: free\n- {speaker: Ann, skip: true}", path=path)
    assert "Bo: the free discussion\n  Ann skips the free discussion" in listed.out


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (["Ada", "Ben", "Cy", "Ada"], ["opening", "opening", "opening", "round-1"]),
        (["Cy", "Ada", "Ben", "Cy"], ["opening", "opening", "opening", "round-1"]),
        (["Ada", "Ben", "Ada", "Cy"], ["opening", "opening", "round-1", "round-1"]),
        (["Ada", "Ben", "Ada", "Ben", "Cy?", "Ben", "Cy", "Ada"], [*["opening"] * 2, *["round-1"] * 5, "round-2"]),
    ],
)
def test_a_host_on_the_roster_has_their_say_in_each_phase(order, expected):
    path = new("-p", "Ada", "-p", "Ben", "-p", "Cy", "--host", "Cy")
    placed = []
    for number, name in enumerate(order):
        text = "Why is that?" if name.endswith("?") else f"My point is number {number}."
        options = ("--speaker", name.rstrip("?"), "--text", text, "--format", "json")
        placed += phases(talklint("record", "say", path, *options))
    assert placed == expected


@pytest.mark.parametrize(
    ("last", "code", "cause"),
    [
        ({"speaker": "Zed", "text": "Hello."}, 1, "Turn 2: Zed is not in this discussion"),
        ({"speaker": "Ivo"}, 2, "Turn 2: give either"),
        ({"speaker": "Ivo", "text": "Hello.", "skip": True}, 2, "Turn 2: give either"),
        ({"speaker": "Ivo", "text": "TODO"}, 1, "Turn 2: a turn"),
        ({"speaker": "Ivo", "txt": "Hello."}, 2, "did you mean `text`"),
        ({"speaker": "Mara", "text": "Both sides have a point."}, 1, "mud-mixing"),
    ],
)
def test_a_list_is_saved_whole_or_not_at_all(last, code, cause):
    write(DRAFT)
    result = record("say", [*turns("Nell: Locks are short."), last])
    assert (result.code, cause in result.err, text_of()) == (code, True, DRAFT)


def test_a_long_list_reads_the_record_twice(monkeypatch):
    write(DRAFT)
    readings, parse_once = [], Linter.parse
    monkeypatch.setattr(Linter, "parse", lambda *arguments: readings.append(1) or parse_once(*arguments))
    said = turns(*(f"{name}: Lock {number} is short." for number in range(150) for name in ("Ivo", "Nell")))
    assert len(api.Records().say_all(RECORD, said).entries) == 300
    assert len(readings) == 2


@pytest.mark.parametrize(
    ("yaml", "cause"),
    [
        ("- speaker: Ivo\n  text: My rule: never on Friday", "-:2: neither JSON nor YAML"),
        ('- speaker: Ivo\n  text: "Never" is my rule', "starts with a quotation mark"),
        ("- {speaker: Ivo, text: Never, not once}", "would not keep “not once}”"),
        ("- {speaker: Ivo, text: Never, ever}", "would not keep “ever}”"),
        ("- speaker: Ivo\n  text: See incident #42 for why", "-:2: YAML would not keep “#42 for why”"),
    ],
)
def test_bad_yaml_names_the_cause_and_the_remedy(yaml, cause):
    write(DRAFT)
    result = record("say", yaml)
    assert (result.code, cause in result.err, "on the next line" in result.err) == (2, True, True)


def test_yaml_may_have_comments_and_hashes():
    write(DRAFT)
    assert record("say", "#first\n- speaker: Ivo\n  # again\n  text: |\n    See #42: it says why.").code == 0
    assert "See #42: it says why." in text_of()


def test_a_refused_conclusion_says_all_that_the_next_try_needs():
    write(DRAFT)
    ivo, nell = CONCLUSION["views"]
    views = [
        ivo | {"view": "Outages drag on at weekends", "evidence": ["Big releases are harder to roll back"]},
        nell | {"view": "Waiting swells the next release", "evidence": []},
    ]
    result = record("conclude", CONCLUSION | {"views": views, "consensus_evidence": ["noon suits everyone"]})
    assert (result.code, result.out, text_of()) == (1, "", DRAFT)
    for part in ("is what Nell said", "nobody said “noon suits everyone”", "view-2", "A freeze piles three days"):
        assert part in result.err


def test_concluding_again_leaves_no_orphan_footnotes():
    write(CITED_ENGLISH)
    for conclusion in (CONCLUSION, CONCLUSION | {"disagreements": [], "views": []}, CONCLUSION):
        assert record("conclude", conclusion).code == 0
        marks = re.findall(r"(?<!\n)\[\^\d+\]", text_of())
        assert sorted(marks) == sorted(re.findall(r"(?m)^\[\^\d+\]", text_of()))
    before = text_of()
    assert (record("conclude", CONCLUSION).code, text_of()) == (0, before)


def test_a_footnote_mark_in_new_words_stays_text():
    write(CITED_ENGLISH)
    assert record("say", turns("Ivo: As the manual says[^1], locks are slow."), "--phase", "free").code == 0
    assert parse(text_of())["conclusions"] == [CONCLUSION]


def test_cite_adds_footnotes_once_and_nothing_else():
    write(text := "\ufeff" + ENGLISH.replace("\n", "\r\n"))
    quotes = {"view-1": ["weekend incidents take longer to fix"]}
    assert "Still without a quote: consensus" in record("cite", quotes).out
    once = Path(RECORD).read_bytes().decode()
    assert without_footnotes(once.replace("\r\n", "\n")) == text.replace("\r\n", "\n")
    assert once.count("\n") == once.count("\r\n") > text.count("\n")
    assert (record("cite", quotes).code, Path(RECORD).read_bytes().decode()) == (0, once)


def test_cite_explains_every_bad_quote_and_adds_none():
    write(ENGLISH)
    quotes = {
        "view-1": ["weekend incidents take longer", "Big releases are harder to roll back", "freeze"],
        "view-2": ["A freeze piles three weeks of changes"],
        "view-9": ["anything at all"],
    }
    result = record("cite", quotes)
    assert (result.code, text_of()) == (1, ENGLISH)
    for part in ("is what Nell said", "too short", "piles three days", "view-9: no claim has this id"):
        assert part in result.err


def test_an_encore_summary_needs_evidence_from_its_own_turns():
    write(CITED_ENGLISH)
    round_ = {"turns": turns("Ivo: I will measure the locks."), "summary": "Ivo takes on the timing."}
    assert "need a quote" in record("encore", round_).err
    assert "outside the encore" in record("encore", round_ | {"summary_evidence": ["lock a large table"]}).err
    assert record("encore", round_ | {"summary_evidence": ["measure the locks"]}).out == "Ivo takes on the timing.\n"
    assert talklint("selfcheck", RECORD).code == 0


@pytest.mark.parametrize("text", [CITED_ENGLISH, CITED_HANS, CITED_HANT], ids=["en", "hans", "hant"])
def test_write_keeps_the_quotes_and_what_is_shown_has_no_marks(text):
    assert record("write", parse(text)).code == 0
    assert talklint("selfcheck", RECORD).code == 0
    assert all(parse(text_of())[key] == parse(text)[key] for key in ("conclusions", "encores"))
    for command in (("show", RECORD), ("resume", RECORD), ("new", "--continue", RECORD)):
        shown = talklint("record", *command).out
        assert ("|" in shown, "[^" in shown) == (True, False)


@pytest.mark.parametrize(("topic", "mark"), [("Share a shed?", "ended early"), ("要不要合用工具房？", "讨论未完成")])
def test_a_discussion_that_the_user_stopped_is_marked(topic, mark):
    path = new("-p", "Ada", "-p", "Ben", "-p", "Cy", "--host", "Mengdie", topic=topic)
    record("say", turns("Ada: Buy one mower for all.", "Ben: One mower for all will do."), path=path)
    conclusion = {
        "consensus": "Buy one mower.",
        "consensus_evidence": ["Buy one mower", "will do"],
        "disagreements": [],
    }
    assert record("conclude", conclusion, path=path).code == 1
    assert record("conclude", conclusion | {"consensus": "Both sides have a point."}, "--early", path=path).code == 1
    assert mark in record("conclude", conclusion, "--early", path=path).out.splitlines()[0]
    assert f"{mark}\n" in text_of(path)
    findings = talklint("check", path, "--format", "json").json["findings"]
    assert [it["rule"] for it in findings if it["severity"] != "info"] == ["ended-early"]
    assert record("write", parse(text_of(path))).code == 0
    assert f"{mark}\n" in text_of()


def test_someone_who_passed_before_the_user_stopped_is_not_silent():
    path = new("-p", "Ada", "-p", "Ben", "-p", "Cy", "--host", "Mengdie")
    said = [*turns("Ada: Buy one mower.", "Ben: Buy one mower, a cheap one."), {"speaker": "Cy", "skip": True}]
    record("say", [*said, *turns("Ada: Twelve are too many.")], path=path)
    conclusion = {"consensus": "Share it.", "consensus_evidence": ["Buy one mower"] * 2, "disagreements": []}
    assert record("conclude", conclusion, "--early", path=path).code == 0


def test_finishing_later_removes_the_mark():
    write(DRAFT)
    assert record("conclude", CONCLUSION, "--early").code == 0
    assert record("conclude", CONCLUSION).code == 0
    assert "Status" not in text_of()


def test_any_record_is_listed_resumed_and_continued(passing):
    draft = new("-p", "Ivo", "-p", "Nell")
    Path("output/discussions/2020-01-01-broken.md").write_bytes(b"\xff")
    listed = talklint("record", "list", "--format", "json").json
    assert [it["state"] for it in listed] == ["draft", "concluded", "concluded", "concluded", "unreadable"]
    assert (listed[0]["path"], listed[1]["date"]) == (draft, "2026-03-24")
    assert "concluded   Should we deploy on Fridays?" in talklint("record", "list").out
    name = "2026-03-24-friday-deploys.md"
    assert f"--continue output/discussions/{name}" in talklint("record", "resume", name).out
    for arguments, earlier in ((["--continue"], Path(draft).name), (["--continue", listed[1]["path"]], name)):
        assert parse(text_of(talklint("record", "new", *arguments).out.splitlines()[0]))["continues"] == earlier


def test_someone_known_only_by_a_nickname_can_speak_again():
    write(CITED_HANS.replace("**顾明**", "**明算盘**"))
    assert record("say", turns("顾明: 电费也要算进去。"), "--phase", "free").code == 0
    assert "**明算盘**：电费也要算进去。" in text_of()
    assert talklint("selfcheck", RECORD).code == 0


@pytest.mark.parametrize("footer", ["*Generated by the Mengdie skill, 2026-04-02 21:05*", "Thank you all for coming."])
def test_an_encore_leaves_the_footer_out_of_its_summary(footer):
    write(between(ENGLISH, "---\n**Generated", None, f"---\n{footer}\n"))
    encore = {"turns": turns("Ivo: I will take the pager."), "summary": "Ivo is on call."}
    assert record("encore", encore | {"summary_evidence": ["take the pager"]}).code == 0
    assert parse(text_of())["encores"][-1]["summary"] == "Ivo is on call."
    assert text_of().count(footer) == 1


@pytest.mark.parametrize("view", ["Outages drag on", 'No: "#a", [^x] | {a, b}', "周末\u202e故障 😀"])
def test_a_saved_conclusion_can_be_edited_and_saved_again(view):
    write(CITED_ENGLISH)
    meant = CONCLUSION | {"views": [CONCLUSION["views"][0] | {"view": f"{view} zebra"}, *CONCLUSION["views"][1:]]}
    meant["views"][0]["evidence"] = ["I can accept Friday deploys"]
    assert record("conclude", meant, "--force").code == 0
    before = parse(text_of())["conclusions"][0]
    shown = talklint("record", "show", RECORD, "--yaml").out
    assert record("conclude", shown.replace("zebra", "giraffe")).code == 0
    assert parse(text_of())["conclusions"][0] == json.loads(json.dumps(before).replace("zebra", "giraffe"))


def test_concluding_again_keeps_bold_topics():
    topic = CONCLUSION["disagreements"][0]["topic"]
    write(re.sub(rf"(?m)^1\. .*{re.escape(topic)}.*", f"1. **{topic}**", CITED_ENGLISH))
    assert record("conclude", CONCLUSION).code == 0
    assert f"1. **{topic}**\n" in text_of()


def test_footnote_like_text_in_a_position_is_written_once():
    write(CITED_ENGLISH)
    conclusion = json.loads(json.dumps(CONCLUSION))
    conclusion["disagreements"][0]["positions"][0] |= {"position": "wait[^a] a bit", "evidence": ["wait until Monday"]}
    assert [record("conclude", conclusion).code for _ in range(2)] == [0, 0]
    assert text_of().count("wait[^a] a bit") == 1


def test_the_worksheet_says_how_to_correct_each_claim():
    write(ENGLISH + "\n## Encore\n\n**Ivo**: I will take the pager.\n\n**Summary**: Nell is on call.\n")
    sheet = talklint("selfcheck", RECORD).out
    assert "`talklint record show talk.md --yaml`" in sheet
    assert "correct it in the file: encore-1\n" in sheet


def test_the_self_check_does_not_tick_what_an_early_end_waived():
    text = swap(CITED_ENGLISH, "**Host**: Mara", "**Host**: Mara\n**Status**: ended early")
    text = between(text, "[^4]: ", None, "[^4]: Nell, Round 2: “work for me”\n")
    write(between(text, "### Free discussion", "## Conclusion"))
    check = talklint("selfcheck", RECORD, "--format", "json").json
    assert {it["item"]: it["state"] for it in check["checklist"]}["free"] == "waived"
    assert check["conclusion"].startswith("(The discussion ended early.)")
    assert "[-] the free discussion is held (not required" in talklint("selfcheck", RECORD).out


def test_the_users_own_footnote_goes_with_the_conclusion():
    write(swap(CITED_ENGLISH, "| vs Nell", "| vs Nell[^log]") + "[^log]: See the outage log.\n")
    shown = talklint("record", "show", RECORD).out
    assert re.findall(r"\[\^\w+\]", shown) == ["[^log]", "[^log]"]
    assert shown.endswith("\n\n[^log]: See the outage log.\n")


def test_an_amended_conclusion_is_shown_whole_for_editing():
    encore = "## Encore\n\n**Ivo**: Eleven is safer.\n\n**Summary**: Ivo is wary.\n\n"
    write(swap(CITED_ENGLISH, "---\n**Generated", f"{encore}### Updated consensus\n\nStop early.\n\n---\n**Generated"))
    shown = talklint("record", "show", RECORD, "--yaml", "--format", "json").json
    assert shown == {"consensus": "Stop early."} | {key: CONCLUSION[key] for key in ("views", "disagreements")}
