"""The rules that ask whether a record says anything, and whether its conclusion fits the rest."""

import pytest

from samples import ENGLISH, HANS, HANT, between, findings, parse, rules, sub, swap

CONSENSUS = "先在周五和周六延长营业，试行三个月。连续四周亏本就叫停。"
AGREED = "Friday deploys are allowed until noon, with a tested rollback."
STOPPED = between(ENGLISH, "### Round 2", "## Conclusion")


def with_a_fourth(*speeches):
    """陆远 joins, and says these in the opening, the two rounds and the free discussion."""
    text = swap(
        HANS, "\n\n**主持人**", "\n- 陆远 - 房东\n\n**主持人**", "\n\n【保留", "\n| 陆远 | 房租要涨 | 无 |\n\n【保留"
    )
    for title, speech in zip(("### 第一轮", "### 第二轮", "### 自由讨论", "## 结论"), speeches * 4, strict=False):
        text = swap(text, title, f"**陆远**：{speech}\n\n{title}")
    return text


def serious(text):
    return [it.rule for it in findings(text) if it.severity != "info"]


@pytest.mark.parametrize(
    "speeches",
    [
        ["我同意。", "顾明说得对。", "没有意见。", "听大家的。"],
        ["二位说得是。", "老朽附议。", "是这么个理儿。", "就照大伙说的办。"],
        ["嗯嗯。", "對啊對啊。", "我跟唐果想的一樣。", "我都可以啦。"],
        ["Agreed.", "Couldn't agree more.", "Same here.", "I have nothing further."],
        ["Error: connect ECONNREFUSED"],
        ["技能调用超时，未返回内容。"],
        ["抱歉，作为AI，我无法扮演这个角色。"],
        ["I'm sorry, but I can't help with that."],
        ["本轮缺席。", "仍未到场。", "未发言。", "已离席。"],
        ["我反对每天延长，夜间的人工成本太高。"],
        ["再看看。"],
        ["店长说得对。", "账房说得对。", "我听东家的。", "东家说得是。"],
    ],
    ids=lambda speeches: ascii(speeches[0]),
)
def test_a_participant_who_says_nothing_is_silent(speeches):
    assert serious(with_a_fourth(*speeches)) == ["silent-participant"]


def test_one_speech_made_in_every_round_is_one_turn():
    [finding] = [it for it in findings(with_a_fourth("房租明年要涨两成，你们得算进去。")) if it.severity != "info"]
    assert (finding.rule, "repeat" in finding.message) == ("few-turns", True)


@pytest.mark.parametrize(
    "speeches",
    [
        ["房租要涨。", "两成。", "不降。", "我同意。"],
        ["上回收银系统请求超时，停了半晚。", "店员缺席就没人看店。", "沉默的顾客最多。", "同意试行。"],
    ],
)
def test_short_answers_and_talk_of_absence_are_speech(speeches):
    assert serious(with_a_fourth(*speeches)) == []


def test_one_short_remark_in_words_of_its_own_is_speech():
    text = swap(with_a_fourth(), "### 第一轮", "**陆远**：扯淡，俺不干！\n\n### 第一轮")
    assert "silent-participant" not in rules(text)


@pytest.mark.parametrize(("speech", "silent"), [("东家说得对。", True), ("房租明年要涨，夜场的电费也得另算。", False)])
def test_an_encore_turn_is_judged_like_any_other(speech, silent):
    encore = f"\n## 安可\n\n### 安可第1轮\n\n**陆远**：{speech}\n\n**小结**：照原计划试行。\n"
    assert ("silent-participant" in rules(with_a_fourth("我同意。") + encore)) == silent


def test_a_label_that_fits_nobody_is_no_proof_of_silence():
    found = findings(with_a_fourth("房租要涨。", "两成。", "不降。", "签三年。").replace("**陆远**", "**陆运**"))
    [silent] = [it for it in found if it.rule == "silent-participant"]
    assert (silent.severity, "陆运" in silent.message, "never" in silent.message) == ("warning", True, False)


@pytest.mark.parametrize(
    "talk",
    [
        "**Nell**: OK.",
        "**Nell**: It is getting dark.\n\n**Ivo**: A pleasure, as ever.",
        "- Nell and Ivo went back and forth on this for a while.",
        "**Nell**: I think we have covered everything.\n\n**Ivo**: Same here, let's wrap up.",
        "**Ivo**: The evening is the real danger.\n\n**Nell**: Big releases are harder to roll back.",
        "**Ivo**: As I said before. The evening is the real danger.",
        "**Nell**: API Error: 500 Internal Server Error",
    ],
)
def test_a_free_discussion_that_says_nothing(talk):
    text = between(ENGLISH, "**Nell**: Migrations that", "## Conclusion", f"{talk}\n\n")
    assert "missing-free-discussion" in rules(text)


def test_narrated_turns_are_unplaced_and_accuse_nobody():
    talk = "- Nell argued with Ivo: a new column is safe.\n- Ivo said that it can lock a table.\n\n"
    assert rules(between(ENGLISH, "**Nell**: Migrations that", "## Conclusion", talk)) == ["unplaced-text"]


def test_a_follow_up_that_nobody_answers_is_none():
    text = between(ENGLISH, "**Nell**: Both of our", "### Round 2")
    [finding] = findings(text)
    assert (finding.rule, finding.excerpt[:20]) == ("few-follow-ups", "**Mara**: Nell, what")
    assert "few-follow-ups" in rules(sub(ENGLISH, "Both of our.*", "(no response)"))
    assert rules(sub(ENGLISH, "Both of our.*", "Two rollbacks.")) == []


@pytest.mark.parametrize(
    "text",
    [
        "${CONSENSUS}",
        "（待主持人根据发言整理后填入）",
        "结论稍后补充。",
        "Error: context length exceeded",
        "生成失败，请重试。",
        "[To be completed after the final round]",
        "<!-- 先存盘 -->TBC",
    ],
)
@pytest.mark.parametrize("part", [CONSENSUS, "夜间人工成本太高，反对每天延长", "门票会吓走多少新读者，眼下没有数据\n"])
def test_a_part_of_the_conclusion_that_is_still_to_be_written(part, text):
    assert rules(swap(HANS, part, text + "\n" * part.endswith("\n"))) == ["placeholder"]


@pytest.mark.parametrize(
    "text", ["这里是示例结论，用时请换掉。", "系统会在保存之后自动生成本段。", "Summary lost during export"]
)
def test_a_consensus_about_the_record_and_not_the_subject(text):
    assert rules(swap(HANS, CONSENSUS, text)) == ["placeholder"]


@pytest.mark.parametrize("text", ["客源流失正在发生。", "之后限制借阅。"])
def test_everyday_words_of_tools_make_no_placeholder(text):
    assert "placeholder" not in rules(swap(HANS, CONSENSUS, text))


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("系统会在保存之后自动生成本段。", "warning"),
        ("先在周五延长营业，直到XXX。", "error"),
        ("试行。[insert the summary here]", "error"),
    ],
)
def test_only_a_certain_placeholder_is_an_error(text, severity):
    assert [(it.rule, it.severity) for it in findings(swap(HANS, CONSENSUS, text))] == [("placeholder", severity)]


def test_a_line_wrap_makes_no_second_follow_up():
    text = between(
        ENGLISH, "### Round 2", "### Free", "### Round 2\n\n**Nell**: Fridays hurt.\n\n**Ivo**: Mondays hurt.\n\n"
    )
    assert "few-follow-ups" in rules(sub(text, r"(Nell, what.*)", r"\1\nAnd why?"))
    assert "few-follow-ups" not in rules(sub(text, r"(Nell, what.*)", r"\1\n\nAnd why?"))


def test_a_host_on_the_roster_takes_part_in_the_free_discussion():
    talk = "**Nell**: Could you?\n\n**Mara**: Whoever adds a column watches it.\n\n**Ivo**: Right, mine.\n\n"
    text = swap(
        between(ENGLISH, "**Nell**: Migrations that", "## Conclusion", talk),
        "\n\n**Host**",
        "\n- Mara - lead\n\n**Host**",
    )
    assert "missing-free-discussion" not in rules(text)


def test_a_view_may_be_about_errors():
    view = "Retry failed requests"
    text = swap(ENGLISH, "Weekend incidents take longer to fix |", f"{view} |")
    assert "placeholder" in rules(text)
    assert "placeholder" not in rules(swap(text, "The evening is", "We must retry failed requests. The evening is"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("**Host**", "**Status**: ended early\n**Host**"),
        ("**Host**", "**状态**：討論未完成\n**Host**"),
        ("## Conclusion", "（讨论未完成）\n\n## Conclusion"),
        ("## Conclusion", "> Discussion incomplete: the user stopped here.\n\n## Conclusion"),
        ("Discussion Record", "Discussion Record（讨论未完成）"),
    ],
)
def test_a_discussion_that_ended_early_gets_one_warning(old, new):
    text = swap(STOPPED, old, new)
    [finding] = findings(text)
    assert (finding.rule, finding.severity, "round 2" in finding.message) == ("ended-early", "warning", True)
    assert parse(text)["ended_early"] is True


@pytest.mark.parametrize("said", ["上次讨论未完成。", "I say: discussion incomplete."])
def test_a_participant_cannot_end_it(said):
    assert "missing-phase" in rules(swap(STOPPED, "Each one woke the on-call engineer.", said))


@pytest.mark.parametrize(
    ("consensus", "rule"),
    [("Both sides have a point.", "mud-mixing"), ("Friday deploys stop for six weeks.", "invented-figure")],
)
def test_ending_early_excuses_no_conclusion(consensus, rule):
    assert rule in rules(swap(STOPPED, "**Host**", "**Status**: ended early\n**Host**", AGREED, consensus))


@pytest.mark.parametrize(
    ("words", "figure"),
    [
        ("试行半年", "半年"),
        ("试行三个月，预算八万", "八万"),
        ("试行三个月，打九折", "九折"),
        ("试行 **45** 天", "45 天"),
    ],
)
def test_an_invented_figure(words, figure):
    [finding] = findings(swap(HANS, CONSENSUS, CONSENSUS.replace("试行三个月", words)))
    assert (finding.rule, finding.subject) == ("invented-figure", figure)


@pytest.mark.parametrize(
    "words",
    [
        "试行一个季度",
        "试行90天",
        "试行3個月",
        "毛利约30%",
        "三人都同意，第七周复查",
        "不必一成不变",
        "两种办法都试",
        "成本每人三分之一",
    ],
)
def test_a_figure_that_was_given_or_is_none(words):
    assert rules(swap(HANS, CONSENSUS, CONSENSUS.replace("试行三个月", words))) == []


@pytest.mark.parametrize(
    ("said", "summed_up"),
    [
        ("Three deploys in a hundred fail.", "3% fail"),
        ("Six of the nine teams want it.", "two-thirds want it"),
        ("Some 20% fail.", "80% succeed"),
        ("We have $9,000, and can spend half.", "a cap of half, or $4,500"),
        ("It costs $48,000.", "about $50k"),
        ("Each took fifteen working days to mend.", "mending takes three weeks"),
        ("We have $900. The tool costs $650.", "$250 is left"),
        ("We have $900. The licence for the tool costs $360.", "the tool takes 40%"),
        ("It costs $500 a month. We have $3,500.", "the money lasts seven months"),
        ("The cable is 2.4 metres long.", "the cable is 240 cm long"),
        ("Failures rose from 11% to 18%.", "failures rose by 7 percentage points"),
    ],
)
def test_a_figure_that_plainly_follows(said, summed_up):
    text = swap(ENGLISH, AGREED, f"{AGREED[:-1]}; {summed_up}.")
    assert "invented-figure" in rules(text)
    assert rules(swap(text, "Each one woke the on-call engineer.", said)) == []


def test_the_topic_gives_figures_too():
    text = swap(ENGLISH, AGREED, AGREED.replace("noon", "noon for 6 weeks"))
    assert rules(text) == ["invented-figure"]
    assert rules(swap(text, "on Fridays?", "on Fridays for six weeks?")) == []


def test_an_encores_summary_is_checked_for_figures():
    assert "invented-figure" in rules(sub(HANT, r"^(\*\*小結\*\*：.*)", r"\1押金收七百元。"))


def test_a_hidden_disagreement():
    text = between(ENGLISH, "1. Database", "---\n**Gen", "None\n\n")
    assert rules(text) == ["hidden-disagreement"]
    assert rules(sub(text, r"\| vs .*", "| None |")) == []
    assert rules(sub(text, r"\| (vs .*) \|", r"| \1, now resolved |")) == []


def test_ending_early_spares_those_whose_turn_never_came():
    text = swap(
        STOPPED, "**Host**", "**Status**: ended early\n**Host**", "\n\n**Status**", "\n- Omar - support\n\n**Status**"
    )
    assert rules(text) == ["silent-participant", "ended-early"]
    assert rules(swap(text, "### Round 1", "Omar skips this round.\n\n### Round 1")) == ["ended-early"]


@pytest.mark.parametrize(
    ("reason", "is_note"),
    [
        ("（理由查完录音再补）", True),
        ("____ (Mara to write this reason up)", True),
        ("TBC, once I find my notes", True),
        ("[one wants to add columns, and the other fears the locks]", False),
        ("the reason is that nobody has written down the lock times", False),
    ],
)
def test_a_note_in_place_of_a_reason(reason, is_note):
    text = between(ENGLISH, "Why unresolved", "\n\n---", f"Why unresolved: {reason}")
    assert rules(text) == ["placeholder"] * is_note
