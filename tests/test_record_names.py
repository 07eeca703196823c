"""People under other names, and labels that say more than a name."""

import pytest

from samples import ENGLISH, HANS, between, lint, parse, rules, sub, swap


def speakers(text):
    return [turn["speaker"] for phase in parse(text)["phases"] for turn in phase["turns"]]


def relabelled(text, name, label, count=-1):
    assert f"**{name}**" in text
    return text.replace(f"**{name}**", f"**{label}**", count)


@pytest.mark.parametrize(
    ("roster", "label"),
    [
        ("- 顾明（孔方）", "孔方"),
        ("- 顾明 - 人称「算盘」", "算盘"),
        ("- 顾明 - 自号孔方居士", "孔方"),
        ("- 顾明", "明哥"),
        ("- 顾明", "顾大人"),
        ("- 顾明", "Goodman"),
    ],
)
def test_a_regular_speaker_under_another_name(roster, label):
    text = relabelled(between(HANS, "- 顾明", "\n", roster), "顾明", label)
    text = swap(text, "| 顾明 |", f"| {label} |", "顾明认为", f"{label}认为")
    assert (speakers(text), parse(text)["conclusions"]) == (speakers(HANS), parse(HANS)["conclusions"])
    assert lint(text).findings == []


@pytest.mark.parametrize("label", ["顾大人", "算盘", "顾明 ➜ 唐果", "顾明 ➡️ 唐果", "顾明 @唐果", "答（顾明）"])
def test_one_turn_under_another_label(label):
    text = between(HANS, "- 顾明", "\n", "- 顾明 - 会计，外号算盘")
    assert speakers(relabelled(text, "顾明", label, 1)) == speakers(HANS)


@pytest.mark.parametrize("rank", ["Inspector", "General", "Chief Justice", "Old"])
def test_a_rank_before_an_english_name(rank):
    assert speakers(relabelled(ENGLISH, "Ivo", f"{rank} Ivo")) == speakers(ENGLISH)


@pytest.mark.parametrize("label", ["陆远", "顾亮"])
def test_a_stranger_does_not_speak_for_someone_silent(label):
    assert "silent-participant" in rules(relabelled(HANS, "顾明", label))


@pytest.mark.parametrize("line", ["顾明说：我同意。", "顾明说得对：我同意。"])
def test_a_quotation_unlike_the_records_labels_is_speech(line):
    text = swap(HANS, "## 结论", f"**唐果**：他说过。\n{line}\n\n## 结论")
    assert parse(text)["phases"][-1]["turns"][-1]["text"] == f"他说过。\n{line}"


@pytest.mark.parametrize(
    "host", ["默认分配（沈岚）", "自动分配：沈岚", "用户指定：沈岚", "默认（沈岚，议题相关度最高）"]
)
def test_a_default_host_who_is_named(host):
    assert parse(sub(HANS, r"^(\*\*主持人\*\*：).*", rf"\1{host}")) == parse(HANS)


@pytest.mark.parametrize(
    ("line", "hosts"),
    [("第一轮由沈岚担任，第二轮起由顾明担任（轮流主持）", ["沈岚", "顾明"]), ("沈岚担任，顾明记录", ["沈岚"])],
)
def test_hosts_in_a_sentence(line, hosts):
    assert parse(between(HANS, "**主持人**", "\n", f"**主持人**：{line}"))["hosts"] == hosts


def test_a_host_off_the_roster_who_asks_again():
    text = swap(
        between(HANS, "**主持人**", "\n", "**主持人**：陆远"), "## 结论", "**陆远又问顾明**：为什么？\n\n## 结论"
    )
    assert parse(text)["phases"][-1]["turns"][-1] == {"speaker": "陆远", "text": "为什么？", "host": True}


def test_a_host_marked_in_bold_on_the_roster():
    text = between(between(HANS, "**主持人**", "\n"), "- 沈岚", "\n", "- 沈岚：店主，**兼主持人**")
    assert parse(text)["hosts"] == ["沈岚"]


def test_a_title_without_its_surname():
    text = HANS.replace("顾明", "顾会计")
    assert parse(swap(relabelled(text, "顾会计", "会计", 1), "顾会计认为", "会计认为")) == parse(text)


@pytest.mark.parametrize("label", ["Host's follow-up", "Mengdie's follow-up", "Follow-up from the host"])
def test_other_labels_of_a_follow_up(label):
    text = swap(ENGLISH, "### Round 2", f"**{label}:** Say more.\n\n### Round 2")
    turn = parse(text)["phases"][1]["turns"][-1]
    assert (turn["host"], turn["text"]) == (True, "Say more.")


def test_a_roster_cell_with_line_breaks_and_a_row_with_a_wiki_link():
    text = between(HANS, "**参与者**", "**主持人**", "| 参与者 | 沈岚<br>顾明（会计）<br/>唐果 |\n\n")
    data = parse(swap(text, "| 顾明 |", "| [[顾明\\|老顾]] |"))
    assert [it["name"] for it in data["participants"]] == ["沈岚", "顾明", "唐果"]
    assert data["conclusions"] == parse(HANS)["conclusions"]


def renamed(roster, label):
    """HANS with 顾明 under another name on the roster, and under `label` everywhere else."""
    return between(HANS, "- 顾明", "\n", "- ROSTER").replace("顾明", label).replace("ROSTER", roster)


@pytest.mark.parametrize(
    ("roster", "name", "label"),
    [
        ("维奥莱-勒-杜克（duc-perspective）- 建筑师", "维奥莱-勒-杜克", "维奥莱-勒-杜克"),
        ("维奥莱-勒-杜克", "维奥莱-勒-杜克", "杜克"),
        ("列维-斯特劳斯 - 学者", "列维-斯特劳斯", "斯特劳斯"),
        ("圣-埃克苏佩里", "圣-埃克苏佩里", "圣-埃克苏佩里"),
        ("Marie-Anne Paulze - chemist", "Marie-Anne Paulze", "Marie Anne"),
        ("Zoé-Émilie Roux", "Zoé-Émilie Roux", "Zoe-Emilie"),
        ("Ursula K. Le Guin", "Ursula K. Le Guin", "Le Guin"),
        ("Vincent van Gogh", "Vincent van Gogh", "van Gogh"),
        ("Gabriel García Márquez", "Gabriel García Márquez", "García Márquez"),
        ("Grace Murray Hopper", "Grace Murray Hopper", "Grace Hopper"),
        ("约翰・罗尔斯", "约翰・罗尔斯", "约翰·罗尔斯"),
        ("Elizabeth Bennet", "Elizabeth Bennet", "Lizzy"),
        ("王熙凤", "王熙凤", "凤辣子"),
        ("陆远「算盘」- 会计", "陆远", "陆远"),
        ("陆远｜会计", "陆远", "陆远"),
    ],
)
def test_a_name_of_several_parts(roster, name, label):
    text = renamed(roster, label)
    data = parse(text)
    (conclusion,) = data["conclusions"]
    assert speakers(text) == [name if it == "顾明" else it for it in speakers(HANS)]
    assert (
        conclusion["views"][0]["participant"] == conclusion["disagreements"][0]["positions"][0]["participant"] == name
    )
    assert rules(text) == []


@pytest.mark.parametrize("label", ["【沈岚·主持】", "沈岚｜主持人", "沈岚（主持追问）", "沈岚 - 主持", "主持·沈岚"])
def test_a_role_beside_the_name(label):
    text = relabelled(between(HANS, "**主持人**", "\n", "**主持人**：梦蝶"), "沈岚", label)
    turn = parse(text)["phases"][0]["turns"][0]
    assert (turn["speaker"], turn["host"]) == ("沈岚", True)


@pytest.mark.parametrize(
    "hosts", ["轮流担任（第一轮沈岚，第二轮顾会计）", "沈岚 and 顾明, in turn", "轮流\n- 第一轮：沈岚\n- 第二轮：顾明"]
)
def test_hosts_in_turn_who_ask(hosts):
    text = between(HANS, "**主持人**", "\n", f"**主持人**：{hosts}")
    text = swap(text, "**沈岚**：顾明，", "顾明（主持追问）：沈岚，", "**顾明**：连续", "**沈岚**：连续")
    data = parse(text)
    assert data["hosts"] == ["沈岚", "顾明"]
    assert [(turn["speaker"], turn["host"]) for turn in data["phases"][2]["turns"][-2:]] == [
        ("顾明", True),
        ("沈岚", False),
    ]
    assert "few-follow-ups" not in rules(text)


@pytest.mark.parametrize("word", ["與談人", "对谈嘉宾", "出场人物", "Discussants"])
def test_other_words_for_the_roster(word):
    assert parse(swap(HANS, "**参与者**", f"**{word}**")) == parse(HANS)


def test_the_document_resolves_names():
    names = lint(renamed("Ursula Le Guin", "Le Guin")).parsed.document.names
    assert [names.find(it) for it in ("LE GUIN", "沈老師", "曹操")] == ["Ursula Le Guin", "沈岚", None]
    assert names.all_in("先是小唐,再是ursula") == ["唐果", "Ursula Le Guin"]


def replaced(label):
    """HANS with 顾明's turns under `label`, and nobody calling him by name."""
    return swap(relabelled(HANS, "顾明", label), "顾明，试行", "试行")


@pytest.mark.parametrize(
    ("label", "evidence"),
    [
        ("顾主簿", ()),
        ("老掌柜", ()),
        ("账房公", ("- 会计", "- 账房出身")),
    ],
    ids=["surname and title", "a title alone", "the description"],
)
def test_a_speaker_whom_the_record_joins_to_someone_with_no_turns(label, evidence):
    text = swap(replaced(label), *evidence)
    assert speakers(text) == speakers(HANS)
    assert not {"silent-participant", "unknown-speaker"} & set(rules(text))


@pytest.mark.parametrize("label", ["陆远", "欧阳远", "陆先生", "顾远"])
def test_a_stranger_in_someones_place_gets_one_warning_at_the_label(label):
    text = replaced(label)
    (finding,) = lint(text).findings
    assert (finding.rule, finding.severity, finding.subject) == ("silent-participant", "warning", "顾明")
    assert text.splitlines()[finding.line - 1].startswith(f"**{label}**")


@pytest.mark.parametrize("note", ["（又名孔方）", " (aka 孔方)"])
def test_the_help_of_that_warning_mends_it(note):
    text = replaced("孔方")
    assert "(aka 孔方)" in next(it.help for it in lint(text).findings if it.rule == "silent-participant")
    assert speakers(swap(text, "- 顾明", f"- 顾明{note}")) == speakers(HANS)


def test_a_stranger_beside_the_participants_is_still_unknown():
    text = HANS.replace("**唐果**：我", "**陆远**：夜里没有公交。\n\n**唐果**：我")
    assert "unknown-speaker" in rules(text)


def test_sides_in_parentheses_after_the_topic():
    text = between(HANS, "1. ", "   - 为何", "1. 要不要涨价（沈岚赞成；顾明、唐果反对）\n   - 为何")
    disagreement = parse(text)["conclusions"][0]["disagreements"][0]
    assert disagreement["topic"] == "要不要涨价"
    sides = [(it["participant"], it["position"]) for it in disagreement["positions"]]
    assert sides == [("沈岚", "赞成"), ("顾明", "反对"), ("唐果", "反对")]


@pytest.mark.parametrize("brackets", ["〔〕", "「」"])
def test_sides_in_chinese_brackets(brackets):
    sides = "[沈岚、唐果认为要涨][顾明：不必]".translate(str.maketrans("[]", brackets))
    text = between(HANS, "各方立场", "\n", f"各方立场：{sides}")
    positions = parse(text)["conclusions"][0]["disagreements"][0]["positions"]
    assert [tuple(it.values()) for it in positions] == [("沈岚", "要涨"), ("唐果", "要涨"), ("顾明", "不必")]


@pytest.mark.parametrize("label", ["明", "顾子"])
def test_a_label_with_one_character_of_the_name(label):
    text = replaced(label)
    assert (speakers(text), rules(text)) == (speakers(HANS), [])


def test_a_label_that_only_takes_a_participants_place_is_a_warning():
    findings = lint(replaced("铁算盘")).findings
    assert ("silent-participant", "warning") in [(it.rule, it.severity) for it in findings]


def test_several_speakers_under_the_last_character_of_their_names():
    assert speakers(relabelled(replaced("明"), "唐果", "果")) == speakers(HANS)


@pytest.mark.parametrize(
    ("label", "is_turn"),
    [
        ("Host, pressing the point", True),
        ("Mengdie, following up", True),
        ("The host breaks in", True),
        ("Question from the host", True),
        ("Follow-up question", True),
        ("主持人接着问", True),
        ("梦蝶再次追问顾明", True),
        ("主持人的疑问", False),
        ("Host city", False),
        ("Host address", False),
    ],
)
def test_a_hosts_label_that_says_what_the_host_does(label, is_turn):
    text = swap(ENGLISH, "### Round 2", f"**{label}:** Say more.\n\n### Round 2")
    turn = parse(text)["phases"][1]["turns"][-1]
    assert (turn["text"] == "Say more.") == is_turn


def test_a_hosts_question_under_a_plain_label_among_bold_ones():
    assert parse(swap(HANS, "**沈岚**：顾明，", "主持人插问：顾明，")) == parse(HANS)


@pytest.mark.parametrize("manner", ["wearily", "leaning back"])
def test_a_manner_after_the_name(manner):
    assert speakers(relabelled(ENGLISH, "Ivo", f"Ivo, {manner}", 1)) == speakers(ENGLISH)


def test_a_name_is_not_read_past_the_end_of_its_span():
    names = lint(ENGLISH).parsed.document.names
    assert (names.leading("nell", 0, 4), names.leading("nell", 0, 0)) == ((("Nell",), 4), ((), 0))


def with_turn(label, text=ENGLISH):
    return swap(text, "## Conclusion", f"**Nell**: It is settled.\n\n{label} Zebras can wait?\n\n## Conclusion")


def said_by(text, words):
    return [turn["speaker"] for phase in parse(text)["phases"] for turn in phase["turns"] if words in turn["text"]]


@pytest.mark.parametrize(
    "label",
    [
        "**Ivo and Nell**:",
        "**Ivo & Nell (together):**",
        "**Ivo/Nell** —",
        "**Ivo、Nell**：",
        "**All**:",
        "**Ivo bangs the table**:",
        "**Zed follows up**:",
        "**太宗追問**：",
    ],
)
def test_speech_of_no_one_person_is_reported_and_credited_to_nobody(label):
    assert said_by(with_turn(label), "Zebras") == []
    assert rules(with_turn(label)) == ["unplaced-text"]


@pytest.mark.parametrize("label", ["**太宗追問**：", "**Second follow-up**:", "**再追问**："])
def test_a_follow_up_under_the_hosts_other_name(label):
    text = with_turn(label, between(ENGLISH, "**Host**", "\n", "**Host**: Mara（唐太宗）"))
    assert said_by(text, "Zebras") == ["Mara"]
    assert rules(text) == []


@pytest.mark.parametrize("label", ["**Costs and risks**:", "**About the follow-up**:"])
def test_any_other_label_is_part_of_the_turn(label):
    assert said_by(with_turn(label), "Zebras") == ["Nell"]


@pytest.mark.parametrize("roster", ["\n- Mara\n- {} (ivo) - on call\n- Nell", " Mara, {}, Nell"])
@pytest.mark.parametrize("written", ['"Deacon" Ivo', "“Deacon” Ivo", 'Ivo "Deacon"', 'Ivo "Deacon" Miles', '"Ivo"'])
def test_a_name_keeps_the_quotation_marks_of_its_nickname(roster, written):
    text = between(ENGLISH, "**Participants**", "**Host**", f"**Participants**:{roster.format(written)}\n\n")
    assert set(speakers(text)) == {"Mara", "Ivo" if written == '"Ivo"' else written, "Nell"}


@pytest.mark.parametrize(("known", "unknown"), [("**Participants**:", "## Around the table"), ("**Date**:", "Held on")])
def test_a_field_with_no_known_label_is_reported_once_and_accuses_nobody(known, unknown):
    assert rules(swap(ENGLISH, known, unknown)) == ["unplaced-text"]


def test_a_roster_that_is_not_there_is_an_error():
    assert "schema-violation" in rules(between(ENGLISH, "**Participants**", "**Host**"))


@pytest.mark.parametrize(
    ("last", "found"), [("No figures on lock times exist.", []), ("Others want a vote.", ["incomplete-disagreement"])]
)
def test_a_last_line_that_is_nobodys_side_is_the_reason(last, found):
    assert rules(sub(ENGLISH, r"- Why unresolved.*", f"- {last}")) == found
