"""The edges of the rules on a record's structure. One fault gives one finding."""

import shutil
from pathlib import Path

import pytest

from samples import ENGLISH, HANS, HANT, between, findings, lint, rules, sub, swap
from talklint.text.fold import fold
from talklint.text.speech import count_sentences
from talklint.text.vocabulary import vocabulary

CONSENSUS = "先在周五和周六延长营业，试行三个月。连续四周亏本就叫停。"
OPENING = "我反对每天延长，夜间的人工成本太高。"
WITH_A_FOURTH = swap(HANS, "\n\n**主持人**", "\n- 陆远 - 房东\n\n**主持人**")
DRAFT = swap(HANS, "**主持人**", "**状态**：进行中\n**主持人**")


def in_each_round(text, line):
    return sub(text, r"^### (第一轮|第二轮|自由讨论)", line + r"\n\n\g<0>")


def free(content):
    return between(HANS, "### 自由讨论", "## 结论", content + "\n\n")


@pytest.mark.parametrize(
    "line",
    [
        "",
        "**沈岚**：陆远，你怎么看？",
        "**陆远**：……",
        "**陆远**：（沉默）",
        "**陆远**：*点头*",
        "**陆远**：「……」（低头喝茶）",
        "**陆远**：",
        "**陆远**：（未发言）",
        "[陆远]选择跳过本轮",
        "（陆远在一旁听着）",
        "<!-- **陆远**：我同意。 -->",
        "**沈岚**：我记一下。\n\n| 人 | 看法 |\n|---|---|\n| 陆远 | 房租要涨 |",
        "**陆远的观点**：房租要涨",
        "```\n**陆远**：我同意。\n```",
    ],
)
def test_silence_is_one_error_at_the_roster_line(line):
    text = swap(in_each_round(WITH_A_FOURTH, line), "\n\n【保留", "\n| 陆远 | 房租明年还要再涨 | 无 |\n\n【保留")
    assert [(it.rule, it.severity, it.line, it.column) for it in lint(text).findings] == [
        ("silent-participant", "error", 9, 3)
    ]


def test_silence_is_a_warning_where_the_host_asked_and_every_skip_is_noted():
    text = in_each_round(WITH_A_FOURTH, "**沈岚**：陆远，你怎么看？\n\n[陆远]选择跳过本轮")
    assert [(it.rule, it.severity) for it in findings(text)] == [("silent-participant", "warning")]
    assert [it.severity for it in findings(text.replace("[陆远]选择跳过本轮", "", 1))] == ["error"]


def test_a_host_who_never_speaks_is_one_fault():
    assert rules(sub(HANS, r"^\*\*沈岚\*\*：.*", "")) == ["silent-participant"]


def test_a_name_that_fits_two_is_credited_to_neither():
    text = swap(HANS, "顾明", "七龙珠孙悟空", "唐果", "西游记孙悟空", "**西游记孙悟空**", "**悟空**")
    silent, unknown = findings(text)
    assert (silent.rule, silent.subject, unknown.rule) == ("silent-participant", "西游记孙悟空", "unknown-speaker")
    assert all("could mean any of" in finding.message for finding in (silent, unknown))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is missing"),
        ("### 自由讨论", "is empty"),
        ("### 自由讨论\n[详细讨论内容]", "详细讨论内容"),
        ("### 自由讨论\n（时间关系，本环节跳过）", "本环节跳过"),
        ("### 自由讨论（略）", "is empty"),
        ("### 自由讨论\n**沈岚**：没有补充就收尾。", "only the host"),
        ("### 自由讨论\n**顾明**：……\n**唐果**：（摇头）", "nobody speaks"),
        ("### 自由讨论\n- 顾明未发言\n- 唐果选择跳过本轮", "nobody speaks"),
        ("### 收尾\n**顾明**：就这样。\n**唐果**：好的。", "is missing"),
        ("```\n### 自由讨论\n**顾明**：门票要收。\n```", "is missing"),
        ("### 第三轮\n**顾明**：门票要收。\n**唐果**：不能收。", "第三轮"),
    ],
)
def test_no_free_discussion(content, words):
    (finding,) = findings(free(content))
    assert finding.rule == "missing-free-discussion"
    assert words in finding.message


@pytest.mark.parametrize(("start", "end"), [("开场陈述", "第一轮"), ("第一轮", "第二轮"), ("第二轮", "自由讨论")])
def test_a_missing_phase_is_not_also_missed_rounds_or_few_turns(start, end):
    assert rules(between(HANS, f"### {start}", f"### {end}")) == ["missing-phase"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (between(HANS, "## 结论", None), "without a conclusion"),
        (between(HANS, "【共识结论】", None), "lacks the consensus, the table"),
        (between(HANS, "【共识结论】", "【多元"), "lacks the consensus"),
        (swap(HANS, CONSENSUS, ""), "nothing is given for the consensus"),
        (between(HANS, "【多元", "【保留"), "lacks the table"),
        (between(HANS, "| 顾明", "\n【保留"), "nothing is given for the table"),
        (between(HANS, "【保留", "---\n**记录"), "lacks the remaining"),
        (between(HANS, "1. 夜场", "---\n**记录"), "nothing is given for the remaining"),
        (between(HANS, "| 唐果", "\n"), "唐果 spoke but has no row"),
        (swap(between(HANS, "1. 夜场", None, "无"), CONSENSUS, "未形成共识。"), "no consensus and no disagreement"),
    ],
    ids=range(10),
)
def test_an_incomplete_conclusion(text, words):
    (finding,) = findings(text)
    assert finding.rule == "incomplete-conclusion"
    assert words in finding.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CONSENSUS, "[结论]"),
        (CONSENSUS, "TODO"),
        (CONSENSUS, "..."),
        (CONSENSUS, "（待补充）"),
        (CONSENSUS, "试行三个月，止损线（待补充）。"),
        (CONSENSUS, "试行三个月。TODO: 补上止损线"),
        (OPENING, "我同意[角色A]的看法。"),
        (OPENING, "我同意{{name}}的看法。"),
        ("夜间人工成本太高，反对每天延长", "..."),
        ("门票会吓走多少新读者，眼下没有数据\n", "[根本分歧所在]\n"),
        ("**日期**：2026-03-10", "**日期**：[日期]"),
        ("- 会计", "- [角色说明]"),
        ("2026-03-10 21:30", "[时间戳]"),
        ("\n\n【保留", "\n| ... | ... | ... |\n\n【保留"),
    ],
)
def test_a_placeholder(old, new):
    assert set(rules(swap(HANS, old, new))) == {"placeholder"}


@pytest.mark.parametrize(
    "said",
    [
        "我的 TODO 清单太长了。",
        "数据还有待补充，但我反对。",
        "模板里的 `{{name}}` 没换。",
        "别留下「[结论]」这种字。",
        "见[结论](#结论)。",
        "这个……我反对。",
        "待办（TODO）太多了。",
        "代码里全是 TODO: fix 这样的注释。",
    ],
)
def test_talk_of_placeholders_is_none(said):
    assert rules(swap(HANS, OPENING, said)) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("一句。两句！三句？", 3),
        ("真的吗？！我不信。。。", 2),
        ("嗯？（他站起来。又坐下。）哈哈！我反对。", 1),
        ("涨了3.5倍，见 example.com 的表", 1),
        ("Dr. Wu said so, e.g. on Monday. The U.S. team agreed.", 2),
        ("Hmm. Oh! I object.", 1),
        ("他说：「不行。」我同意。", 2),
        ("1. 房租\n2. 水电", 1),
        ("Well... I object.", 1),
    ],
)
def test_counting_sentences(text, count):
    assert count_sentences(fold(text), vocabulary()) == count


def test_a_long_turn():
    assert rules(swap(HANS, OPENING, "我反对。" * 5)) == []
    assert rules(swap(HANS, OPENING, "我反对。" * 6)) == ["long-turn"]
    assert rules(swap(HANS, OPENING, "我反对。" * 6 + "\n\n**沈岚**：先说到这，听听其他人的。")) == []
    assert rules(swap(HANS, "今天只谈一件事，", "请坐。" * 8)) == []
    assert rules(swap(HANT, "三點可以，", "可以。" * 6)) == ["long-turn"]


def test_a_short_round_1_counts_all_of_someones_turns():
    assert rules(swap(HANS, "他们赶到时店已经关门。", "")) == []
    assert [it.severity for it in findings(swap(HANS, "书的毛利只有三成。", ""))] == ["info"]


def test_the_host_needs_no_turn_in_a_round():
    assert rules(between(HANS, "**沈岚**：今天", "\n")) == []


def test_what_the_host_asks_before_anyone_spoke_is_no_follow_up():
    text = swap(HANS, "顾明，试行到什么地步就该叫停？", "好。", "书店要不要开到晚上十点。", "要不要开到十点？")
    assert rules(text) == ["few-follow-ups"]
    assert rules(swap(text, "**沈岚**：好。", "**沈岚**：顾明，请举个例子。")) == []


def test_two_participants_cannot_have_a_dominant_one():
    assert rules(swap(HANS, OPENING, "成本" * 500)) == []


@pytest.mark.parametrize(("start", "words"), [("   - 各方立场", "no positions"), ("   - 为何", "why it is unresolved")])
def test_an_incomplete_disagreement(start, words):
    (finding,) = findings(sub(HANS, f"^{start}.*\n", ""))
    assert finding.rule == "incomplete-disagreement"
    assert words in finding.message


def test_every_conclusion_is_checked():
    assert rules(HANS + "\n## 结论\n\n【共识结论】\n[结论]\n\n【保留分歧点】\n无\n") == [
        "duplicate-conclusion",
        "placeholder",
    ]


def test_one_phase_out_of_place_is_one_finding():
    phase = HANS[HANS.index("### 自由讨论") : HANS.index("## 结论")]
    assert rules(swap(HANS, phase, "", "### 开场陈述", phase + "### 开场陈述")) == ["phase-order"]
    assert rules(swap(HANS, phase, "") + "\n" + phase) == ["phase-order"]


def test_a_conclusion_above_the_discussion_is_one_finding():
    conclusion = HANS[HANS.index("## 结论") : HANS.index("---\n**记录")]
    assert rules(swap(HANS, conclusion, "", "## 讨论过程", conclusion + "## 讨论过程")) == ["phase-order"]


def test_a_stranger_is_a_speaker_only_in_more_than_one_phase():
    line = "**路人甲**：我也想买书。"
    assert rules(swap(HANS, "### 第一轮", line + "\n\n### 第一轮")) == []
    assert rules(in_each_round(HANS, line)) == ["unknown-speaker"]
    assert rules(in_each_round(HANS, "**注意**：别亏本")) == []


@pytest.mark.parametrize("old", ["**Nell**: I want", "| Nell |"])
def test_a_slip_in_a_name_is_one_finding_with_the_nearest(old):
    (finding,) = findings(swap(ENGLISH, old, old.replace("Nell", "Nelll")))
    assert finding.rule == "unknown-speaker"
    assert "is Nell;" in finding.help


@pytest.mark.parametrize(
    ("path", "reported"),
    [
        ("discussions/2026-03-10-书店.md", False),
        ("discussions/late-opening.md", True),
        ("discussions/2026-03-10.md", True),
        ("discussions/2026-13-10-shop.md", True),
        ("discussions/2026-03-11-shop.md", True),
        ("notes/late-opening.md", False),
    ],
)
def test_the_file_name(path, reported):
    assert rules(HANS, path) == ["record-filename"] * reported


def test_only_the_projects_skills_count(passing):
    text = swap(HANS, "gu-ming-perspective", "gu-min-perspective")
    (finding,) = findings(text)
    assert (finding.rule, "gu-ming-perspective" in finding.help) == ("unknown-skill", True)
    assert rules(swap(ENGLISH, "ivo-brandt-perspective", "brandt-perspective")) == []
    shutil.move(".claude", Path.home())
    assert rules(text, str(Path.home() / "sample.md")) == []


@pytest.mark.parametrize("start", ["**日期**", "**议题**", "**主持人**"])
def test_a_missing_header_field_is_one_violation(start):
    assert rules(between(HANS, start, "\n")) == ["schema-violation"]


def test_a_missing_roster_is_one_violation():
    assert rules(between(HANS, "**参与者**", "**主持人**")) == ["schema-violation"]


@pytest.mark.parametrize("end", ["## 讨论过程", "### 第一轮", "**沈岚**：唐果", "## 结论", "【共识结论】"])
def test_a_draft_waits_for_its_conclusion(end):
    assert rules(between(DRAFT, end, None)) == ["unfinished-record"]


def test_what_a_draft_has_is_checked_at_once():
    text = swap(between(DRAFT, "### 第一轮", None), OPENING, "我反对。" * 6)
    assert rules(text) == ["unfinished-record", "long-turn"]


def test_a_status_does_not_excuse_a_concluded_record():
    assert rules(between(DRAFT, "### 自由讨论", "## 结论")) == ["missing-free-discussion"]


@pytest.mark.parametrize("note", ["Skipped due to time.", "Same as above.", "无"])
def test_a_note_under_a_speakers_label_is_no_free_discussion(note):
    text = between(ENGLISH, "**Nell**: Migrations that", "## Conclusion", f"**Nell**: {note}\n\n")
    assert "missing-free-discussion" in rules(text)


@pytest.mark.parametrize(
    ("talk", "held"),
    [
        ("**沈岚**：还有补充吗？\n\n**顾明**：没有了。\n\n**唐果**：我也没什么要补充的。", False),
        ("**顾明**：见上文。\n\n**唐果**：同第二轮。", False),
        ("**顾明**：Nothing to add.\n\n**唐果**：No further comments.", False),
        ("**顾明**：没有补充。\n\n**唐果**：我补充一点，门票不能收。", True),
        ("**沈岚**：你会让步吗？\n\n**顾明**：不。", True),
    ],
)
def test_nothing_to_add_is_no_free_discussion(talk, held):
    found = [it.message for it in findings(free(f"### 自由讨论\n\n{talk}")) if it.rule == "missing-free-discussion"]
    assert [message.startswith("nothing is discussed") for message in found] == [True] * (not held)


@pytest.mark.parametrize(("reason", "rule"), [("略", "placeholder"), ("未达成共识。", "incomplete-disagreement")])
def test_a_stand_in_is_no_reason(reason, rule):
    assert rules(sub(HANS, "(为何未达成共识：).*", rf"\1{reason}")) == [rule]


def test_a_dash_is_no_view():
    assert rules(sub(HANS, r"^\| 顾明 \|[^|]*", "| 顾明 | — ")) == ["incomplete-conclusion"]


@pytest.mark.parametrize("question", ["顾明，这有证据吗", "请说说你打算怎么办。", "I must press you for evidence."])
def test_a_follow_up_needs_no_question_mark(question):
    text = sub(HANS, r"^(\*\*沈岚\*\*.*?：).*？.*", rf"\1{question}")
    assert "few-follow-ups" not in rules(text)
    assert "few-follow-ups" in rules(text.replace(question, "好的。"))
