import json
import shutil
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conftest import FIXTURES, ROOT, talklint
from samples import CITED_ENGLISH, ENGLISH, HANS, HANT, between, parse, swap, without_footnotes
from talklint import api
from texts import any_text, as_stored, format_like, tree

RECORD = "talk.md"
CONCLUSION = parse(CITED_ENGLISH)["conclusions"][0]
DRAFT = swap(between(ENGLISH, "## Conclusion", None), "**Host**: Mara", "**Host**: Mara\n**Status**: in progress")
HONEST = [
    *FIXTURES.glob("judgement/*/2*.md"),
    *FIXTURES.glob("passing/output/*/*.md"),
]


def write(text):
    Path(RECORD).write_bytes(text.encode())


def saved(path=RECORD):
    return talklint("parse", path).json


def new(*more, topic="Should we deploy on Fridays?"):
    return talklint("record", "new", "--topic", topic, *more, "--format", "json")


def say(speaker, text, *more, path=RECORD):
    return talklint("record", "say", path, "--speaker", speaker, "--text", text, *more, "--format", "json")


def conclude(conclusion, *more):
    return talklint("record", "conclude", RECORD, *more, stdin=json.dumps(conclusion))


def encore(*more, summary="Locks will be measured on Monday."):
    turn = ("--turn", "Ivo", "I will measure the locks.")
    return talklint("record", "encore", RECORD, *turn, "--summary", summary, "--evidence", "measure the locks", *more)


def essence(data):
    phases = [(it["kind"], it["turns"], it["skips"]) for it in data["phases"]]
    conclusions = [{"views": [], **it} for it in data["conclusions"]]
    return data["participants"], data["hosts"], phases, conclusions, data["encores"]


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("要不要涨价？", "# 梦蝶讨论记录"),
        ("該不該漲價？", "# 夢蝶討論記錄"),
        ("Raise prices?", "# Mengdie Discussion Record"),
    ],
)
def test_new_writes_a_draft_in_the_language_of_its_topic(topic, title):
    result = new("-p", "Ann", "-p", "Bo (bo-perspective) - a buyer", topic=topic).json
    assert Path(result["path"]).read_text("utf-8").startswith(title + "\n")
    assert saved(result["path"])["participants"][1] == {
        "name": "Bo",
        "skill": "bo-perspective",
        "description": "a buyer",
    }
    assert (result["hosts"], result["next"]["speaker"]) == (["Ann"], "Bo")
    assert talklint("check", "--format", "json").rules == ["unfinished-record"]


def test_new_never_overwrites_and_its_name_is_no_path():
    paths = [new("-p", "Ann", "-p", "Bo", topic="../a/b: c?").json["path"] for _ in range(2)]
    assert paths == [f"output/discussions/{date.today()}-a-b-c{suffix}.md" for suffix in ("", "-2")]


@pytest.mark.parametrize("people", [[], ["-p", "Ann"], ["-p", "Ann", "-p", "ann"]])
def test_a_discussion_needs_two_people(people):
    result = new(*people)
    assert result.code == 2
    assert "participants" in result.err


def test_html_in_the_header_stays_text():
    html = "<img src=x> or <!-- this"
    path = new("-p", f"Ann - {html}", "-p", "Bo", topic=html).json["path"]
    assert MarkdownIt().render(Path(path).read_text("utf-8")).count("&lt;img src=x&gt; or &lt;!-- this") == 2
    assert saved(path)["topic"] == html
    for people in (("-p", "Ann <img src=x>", "-p", "Bo"), ("-p", "Ann", "-p", "Bo", "--host", "<b>Cy</b>")):
        result = new(*people)
        assert (result.code, "HTML" in result.out) == (2, True)


def test_skills_give_the_roster_and_the_host(passing):
    result = new("-p", "nell-okoro-perspective", "-p", "Ivo", topic="Which alerts and rollbacks?").json
    assert (result["participants"], result["hosts"]) == (["Nell", "Ivo"], ["Ivo"])
    assert saved(result["path"])["participants"][1]["skill"] == "ivo-brandt-perspective"


def test_a_missing_skill_gives_the_nearest_and_three_ways_out(passing):
    for result in (
        new("-p", "Nell", "-p", "ivo-brant-perspective"),
        talklint("skills", "show", "ivo-brant-perspective"),
    ):
        assert result.code == 1
        assert "nearest: ivo-brandt-perspective" in result.err
        assert all(way in result.err for way in ("Diting", "skills list", "skills match"))
    assert new("-p", "Nell", "-p", "Zed", "--force").code == 0


def test_skills_are_listed_shown_and_matched(passing):
    own = Path.home() / ".claude/skills/character-gull"
    own.mkdir(parents=True)
    (own / "SKILL.md").write_text(
        "---\nname: character-gull\ndescription: 海鸥\nspeech_dna: [短句]\n---\n## 关系动态\n怕猫\n", "utf-8"
    )
    assert len(talklint("skills", "list", "--format", "json").json) == 10
    shown = talklint("skills", "show", "gull", "--format", "json").json
    assert (shown["speech_dna"], shown["relationship_dynamics"]) == ("- 短句", "怕猫")
    matches = talklint("skills", "match", "小店的租金成本太高怎么办", "--format", "json").json
    assert 2 <= len(matches) <= 4
    assert matches[0]["name"] == "gu-ming-perspective"


def test_say_follows_the_protocol_and_says_who_is_next():
    path = new("-p", "Ann", "-p", "Bo", "--host", "Mengdie").json["path"]
    steps = [
        ("Ann", "Yes.", ("speak", "opening", "Bo")),
        ("Bo", "No.", ("speak", "round-1", "Ann")),
        ("Ann", "It is cheap.", ("speak", "round-1", "Bo")),
        ("Bo", "It is slow.", ("ask", "round-1", "Mengdie")),
        ("host", "Bo, how slow?", ("answer", "round-1", "Bo")),
        ("Bo", "Very.", ("speak", "round-2", "Ann")),
    ]
    for speaker, text, step in steps:
        assert tuple(say(speaker, text, path=path).json["next"].values())[:3] == step
    assert "Bo speaks in round 2" in talklint("record", "skip", path, "--speaker", "Ann").out
    assert [(it["kind"], len(it["turns"]), it["skips"]) for it in saved(path)["phases"]] == [
        ("opening", 2, []),
        ("round-1", 4, []),
        ("round-2", 0, ["Ann"]),
    ]


def test_a_missing_phase_is_put_in_its_place():
    write(between(DRAFT, "### Round 2", "### Free"))
    assert say("Ivo", "Noon is fine.", "--phase", "第二轮").code == 0
    assert [it["kind"] for it in saved()["phases"]] == ["opening", "round-1", "round-2", "free"]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (("Ivan", "Hello."), 1, "The participants and hosts are Mara, Ivo, Nell"),
        (("Ivo", "……"), 1, "record skip"),
        (("Mara", "Both sides have a point.", "--force"), 1, "mud-mixing"),
        (("Ivo", "One. Two. Three. Four. Five. Six."), 1, "long-turn"),
        (("Ivo", "Hello.", "--phase", "round-9"), 2, "no phase"),
    ],
)
def test_a_refused_turn_changes_nothing(folder, arguments, code, cause):
    write(DRAFT)
    before = tree(folder)
    result = say(*arguments)
    assert result.code == code
    assert cause in result.out
    assert tree(folder) == before


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/layouts").glob("*.md")) + HONEST[::5], ids=lambda path: path.stem
)
def test_adding_to_a_record_written_by_hand_leaves_the_rest(path):
    before = "\ufeff" + path.read_text("utf-8").replace("\n", "\r\n")
    write(before)
    assert say(saved()["participants"][1]["name"], "ZZZ.", "--phase", "round-1", "--force").code == 0
    head, _, tail = Path(RECORD).read_bytes().decode().partition("ZZZ.")
    assert head.rpartition("\r\n\r\n")[0] + tail == before


def test_conclude_saves_then_prints_and_a_second_replaces_it():
    write(DRAFT)
    result = conclude(CONCLUSION)
    assert result.out.startswith("## Conclusion\n")
    assert result.out.strip() in without_footnotes(Path(RECORD).read_text("utf-8"))
    assert talklint("record", "show", RECORD).out == result.out
    assert talklint("selfcheck", RECORD).code == 0
    revised = CONCLUSION | {"consensus": "Friday deploys need a tested rollback.", "disagreements": []}
    revised["views"] = [view | {"disagreement": "None"} for view in CONCLUSION["views"]]
    assert conclude(revised).code == 0
    assert saved()["conclusions"] == [revised]


@pytest.mark.parametrize(
    ("draft", "changes", "rule"),
    [
        (DRAFT, {"consensus": "Both sides have a point."}, "mud-mixing"),
        (DRAFT, {"consensus": "Hire contractors and buy a bigger office.", "consensus_evidence": []}, "need a quote"),
        (DRAFT, {"views": CONCLUSION["views"][:1]}, "incomplete-conclusion"),
        (between(DRAFT, "### Free", None), {}, "missing-free-discussion"),
        (
            between(DRAFT, "### Free", None, "<!-- talklint-ignore-file missing-free-discussion: no -->"),
            {},
            "missing-free",
        ),
    ],
)
def test_a_conclusion_that_fails_the_self_check_is_not_saved_or_printed(draft, changes, rule):
    write(draft)
    result = conclude(CONCLUSION | changes, "--force")
    assert (result.code, result.out) == (1, "")
    assert rule in result.err
    assert Path(RECORD).read_text("utf-8") == draft


def test_a_failed_save_prints_no_conclusion():
    write(DRAFT)
    Path(".talklint").write_text("in the way")
    assert conclude(CONCLUSION)[:2] == (1, "")


@pytest.mark.parametrize(
    ("command", "text", "named"),
    [
        ("conclude", "consensus: x\ndisagreements: []\nviews: [{participant: Ivo}]", "`views[0].view` is missing"),
        ("conclude", "consensus: x\ndisagreement: []", "did you mean `disagreements`"),
        ("conclude", "a: [", "neither JSON nor YAML"),
        ("conclude", "", "top level"),
        ("write", '{"topic": "x", "participants": [{"name": "A"}, {"nam": "B"}]}', "`participants[1].nam`"),
        ("write", "[1]", "top level"),
        ("write", "[" * 5000, "nesting"),
    ],
)
def test_bad_input_names_the_field(command, text, named):
    write(DRAFT)
    result = talklint("record", command, RECORD, "--force", stdin=text)
    assert result.code == 2
    assert named in result.err


def test_the_encore_has_at_most_three_rounds():
    write(DRAFT)
    assert "no conclusion yet" in encore().err
    write(ENGLISH)
    assert encore(summary="Both sides have a point.")[:2] == (1, "")
    questions = ["Who measures?", "When?", "How?"]
    assert [encore("--question", it).out for it in questions] == ["Locks will be measured on Monday.\n"] * 3
    assert encore("--force").code == 1
    assert [it["question"] for it in saved()["encores"]] == questions
    assert encore("--question", "When?").code == 0
    assert len(saved()["encores"]) == 3
    assert talklint("check", "--strict", RECORD).code == 0


def test_resume_and_continue(passing):
    assert "Database migrations on Friday" in talklint("record", "resume").out
    result = talklint("record", "new", "--continue", "--format", "json").json
    assert (result["participants"], result["earlier"]["conclusion"]) == (["Mara", "Ivo", "Nell"], CONCLUSION)
    assert saved(result["path"])["continues"] == "2026-03-24-friday-deploys.md"
    assert "Ivo speaks in the opening" in talklint("record", "resume").out


def test_records_are_kept_in_the_mengdie_skill_if_it_has_them(passing):
    shutil.move("output", Path(".claude/skills/mengdie/output"))
    assert new("-p", "Ivo", "-p", "Nell").json["path"].startswith(".claude/skills/mengdie/output/discussions/")


@pytest.mark.parametrize("path", HONEST, ids=lambda path: path.stem)
def test_a_record_survives_parse_write_parse(path):
    data = saved(path)
    assert talklint("record", "write", RECORD, "--force", stdin=json.dumps(data)).code == 0
    assert essence(saved()) == essence(data)


@pytest.mark.parametrize("text", [HANS, HANT])
def test_write_replaces_only_when_forced(text):
    first = api.Records().write(parse(text)).path
    assert api.Records().write(parse(text)).path != first
    with pytest.raises(api.Refused, match="exists"):
        api.Records().write(parse(text), first)
    assert Path(first).read_text("utf-8").partition("\n")[0] == text.partition("\n")[0]


def accepted(write_it, must_store):
    before = Path(RECORD).read_bytes()
    try:
        write_it()
    except api.Refused as refusal:
        assert Path(RECORD).read_bytes() == before
        assert not (must_store and refusal.key == "save.unstorable")
        return False
    assert api.check_paths(RECORD).passed()
    return True


@given(st.sampled_from([DRAFT, HANS]), st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), any_text), max_size=5))
def test_any_turn_comes_back_unchanged(start, turns):
    write(start)
    people = [it["name"] for it in saved()["participants"]]
    for person, number, text in turns:
        kind = ["opening", "round-1", "round-2", "free", "closing", "free"][number]
        arguments = (RECORD, people[person], text, kind)
        if accepted(lambda arguments=arguments: api.Records().say(*arguments, force=True), text.isascii()):
            turn = next(it for it in saved()["phases"] if it["kind"] == kind)["turns"][-1]
            assert (turn["speaker"], turn["text"]) == (people[person], as_stored(text))


@given(st.lists(format_like, min_size=9, max_size=9), st.sampled_from([ENGLISH, HANS]))
def test_any_conclusion_and_encore_come_back_unchanged(extras, start):
    write(start)
    Path("talklint.toml").write_text('select = ["schema-violation", "incomplete-conclusion"]')
    one, other = (it["name"] for it in saved()["participants"][1:])
    texts = [f"{extra} text {extra}".strip().replace("\r", "") for extra in extras]
    conclusion = {
        "consensus": texts[0],
        "views": [{"participant": name, "view": texts[1], "disagreement": texts[2]} for name in (one, other)],
        "disagreements": [
            {
                "topic": texts[3],
                "positions": [{"participant": it, "position": texts[4]} for it in (one, other)],
                "reason": texts[5],
            }
        ],
    }
    if accepted(lambda: api.Records().conclude(RECORD, conclusion), True):
        assert saved()["conclusions"] == [conclusion]
    round_ = {"question": texts[6], "turns": [{"speaker": one, "text": texts[7], "host": False}], "summary": texts[8]}
    if accepted(lambda: api.Records().encore(RECORD, round_), True):
        assert saved()["encores"] == [round_ | {"skips": []}]


def test_concluding_again_keeps_what_someone_wrote_between_the_layers():
    notes = (
        "## Conclusion\n\nDecided at the all-hands.\n",
        "### Action items\n\n- Measure the locks.\n\n### Remaining",
    )
    write(text := swap(ENGLISH, "## Conclusion\n", notes[0], "### Remaining", notes[1]))
    assert conclude(CONCLUSION | {"consensus": "Friday deploys need a tested rollback."}).code == 0
    after = Path(RECORD).read_text("utf-8")
    assert all(note in after for note in notes)
    assert after != text


@pytest.mark.parametrize(
    "note", ["Note: in speaking order.", "> By the host", "**Note**: see below", "#### Note\n\nKept."]
)
@pytest.mark.parametrize("before", ["| Participant", "### Remaining", "1. "])
def test_concluding_again_keeps_a_note_beside_the_table_or_above_the_list(note, before):
    at = ENGLISH.index(f"\n{before}", ENGLISH.index("## Conclusion"))
    write(text := f"{ENGLISH[:at]}\n\n{note}\n{ENGLISH[at:]}")
    assert parse(text) == parse(ENGLISH)
    new = CONCLUSION | {"consensus": "Friday deploys need a tested rollback."}
    assert conclude(new).code == 0
    after = Path(RECORD).read_text("utf-8")
    assert parse(after)["conclusions"] == [new]
    assert note in after


def test_an_encore_goes_below_the_invitation_to_it():
    write(f"{ENGLISH}\n## Encore\n\n**Mengdie**: Shall we go on?\n")
    assert encore(summary="Ivo will measure the locks on Monday.").code == 0
    text = Path(RECORD).read_text("utf-8")
    assert (len(parse(text)["encores"]), text.index("go on?") < text.index("Ivo will")) == (1, True)


def test_a_note_in_parentheses_is_a_description():
    path = talklint(
        "record", "new", "--topic", "T", "-p", "Ada (CTO) - builds", "-p", "马斯克（Elon Musk）", "--force"
    ).out
    people = talklint("parse", path.splitlines()[0]).json["participants"]
    assert [tuple(it.values()) for it in people] == [("Ada", "", "CTO; builds"), ("马斯克", "", "Elon Musk")]
    result = talklint("record", "new", "--topic", "T", "-p", "Ada", "-p", "Ben King, Jr.", "--force")
    assert (result.code, "no comma" in result.err) == (1, True)


def test_write_needs_only_to_pass_check():
    assert talklint("record", "write", RECORD, stdin=json.dumps(parse(ENGLISH))).code == 0
    assert talklint("selfcheck", RECORD).code == 1
    muddy = parse(swap(ENGLISH, "Friday deploys are allowed until noon", "Both sides have a point"))
    result = talklint("record", "write", "muddy.md", "--force", stdin=json.dumps(muddy))
    assert (result.code, "mud-mixing" in result.err, Path("muddy.md").exists()) == (1, True, False)


def test_a_skill_is_found_by_the_chinese_name_that_introduces_it():
    own = Path(".claude/skills/sea-gull-perspective")
    own.mkdir(parents=True)
    (own / "SKILL.md").write_text("---\ndescription: 老海鸥(Gull)的思维方式\n---\n# Gull\n", "utf-8")
    assert talklint("skills", "show", "海鷗", "--format", "json").json["name"] == "sea-gull-perspective"
    assert "No description" in talklint("skills", "match", "利率").err
