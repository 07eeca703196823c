"""Every way of writing a record gives the same document."""

from pathlib import Path

import pytest
from opencc import OpenCC

from samples import ENGLISH, HANS, HANT, between, lint, parse, rules, sub, swap

TURN = r"^\*\*(沈岚|顾明|唐果)\*\*：(.*)"
PHASE = r"^### (.*)"
FIELD = r"^\*\*(日期|议题|参与者|主持人)\*\*："
LAYER = r"^【(.*)】$"
SIDES = "顾明认为应该收二十元门票，保住人工成本；唐果认为应该免费，门票会把新读者挡在门外"
FIRST, SECOND = "应该收二十元门票，保住人工成本", "应该免费，门票会把新读者挡在门外"
REASON = "门票会吓走多少新读者，眼下没有数据"
LAYOUTS = sorted((Path(__file__).parent / "layouts").glob("*.md"))
to_traditional = OpenCC("s2tw").convert


def roster(text):
    return between(HANS, "**参与者**", "**主持人**", text + "\n\n")


def phases(*titles):
    old = ("### 开场陈述", "### 第一轮", "### 第二轮", "### 自由讨论")
    return swap(HANS, *(title for pair in zip(old, titles, strict=True) for title in pair))


def disagreement(text):
    return between(HANS, "1. 夜场活动是否收门票", "\n---\n**记录", text + "\n")


def essence(text):
    """What the reader made of a record, without what the forms may really differ in."""
    data = parse(text)
    (conclusion,) = data["conclusions"]
    return {
        "header": (data["date"], data["topic"], [it["name"] for it in data["participants"]], data["hosts"]),
        "phases": [
            (phase["kind"], [(turn["speaker"], turn["text"].strip("「」"), turn["host"]) for turn in phase["turns"]])
            for phase in data["phases"]
        ],
        "consensus": conclusion["consensus"],
        "views": conclusion["views"],
        "disagreements": [
            (each["topic"], [side["participant"] for side in each["positions"]], each["reason"].rstrip("。"))
            for each in conclusion["disagreements"]
        ],
    }


CHINESE_FORMS = {
    **{
        f"title {title}": swap(HANS, "# 梦蝶讨论记录", title)
        for title in (
            "# 梦蝶讨论",
            "# 梦蝶讨论（继续）",
            "# 梦蝶讨论纪录",
            "# 2026-03-10 梦蝶讨论记录",
            "# 🦋 梦蝶讨论记录：夜间营业",
            "# 梦蝶讨论记录 - 夜间营业",
            "---\ntags: [书店]\n---\n\n# 梦蝶讨论记录",
            "以下是今天的记录。\n\n# 梦蝶讨论记录",
            "梦蝶讨论记录\n====",
        )
    },
    **{
        f"above the header {text}": swap(HANS, "**日期**", f"{text}\n\n**日期**")
        for text in ("## 夜场的共识与分歧", "## 讨论信息", "## 目录\n- [开场陈述](#a)\n- [结论](#b)")
    },
    **{
        f"above the discussion {text}": swap(HANS, "## 讨论过程", f"{text}\n\n## 讨论过程")
        for text in (
            "## 背景\n生意不好。",
            "## 上次的结论\n先调查。",
            "## 回顾\n**共识**：先调查。\n**保留分歧点**：\n1. 门票",
        )
    },
    **{
        f"below the conclusion {text}": swap(HANS, "\n---\n**记录", f"\n{text}\n\n---\n**记录")
        for text in (
            "## 质量自检\n- 共识结论：有依据\n- 保留分歧点：真实",
            "【行动建议】\n1. 先调查\n2. 再试行",
            "### 建议\n1. 先调查",
            "> 注：以上由模型生成。",
            "## 安可\n（用户未追问）",
        )
    },
    **{
        f"follow-up {label}": swap(HANS, "**沈岚**：唐果，", f"{label}唐果，")
        for label in (
            "**追问1**：",
            "追问：",
            "- 追问（沈岚）：",
            "**【追问】沈岚**：",
            "主持人追问：",
            "> ❓ 沈岚追问：",
            "#### 主持人追问\n",
        )
    },
    "turns as a table": sub(sub(HANS, TURN + r"\n", r"| \1 | \2 |"), PHASE, r"\n### \1\n| 发言人 | 内容 |\n|---|---|"),
    "colon inside the bold": sub(HANS, FIELD, r"**\1：**"),
    "header without bold": sub(HANS, FIELD, r"\1："),
    "header as a list": sub(sub(HANS, r"^- (..（)", r"  - \1"), FIELD, r"- **\1**："),
    "header as a flat list": sub(HANS, FIELD, r"- \1："),
    "header as a quote": sub(HANS, r"^(\*\*(?:日期|议题|参与者|主持人)|- ..（)", r"> \1"),
    "header with hard breaks": sub(HANS, FIELD + "(.*)", r"**\1**：\2  "),
    "header as sections": sub(HANS, FIELD, r"\n## \1\n\n"),
    "topic as a section": swap(HANS, "**议题**：", "\n## 议题\n\n"),
    "other field names": swap(HANS, "**议题**", "**主题**", "**主持人**", "**主持**"),
    "header as a table": between(
        HANS,
        "**日期**",
        "## 讨论过程",
        "| 项目 | 内容 |\n|---|---|\n| 日期 | 2026-03-10 |\n| 议题 | 社区书店要不要延长营业到晚上十点？ |\n"
        "| 参与者 | 沈岚、顾明、唐果 |\n| 主持人 | 沈岚 |\n\n",
    ),
    "date and host on one line": swap(
        HANS, "**主持人**：沈岚\n", "", "**日期**：2026-03-10", "**日期**：2026-03-10 ｜ **主持人**：沈岚"
    ),
    **{
        f"date {date}": swap(HANS, "**日期**：2026-03-10", f"**日期**：{date}")
        for date in (
            "2026/3/10",
            "2026.03.10",
            "2026年3月10日",
            "2026 年 3 月 10 日（星期二）",
            "2026-03-10 20:00",
            "２０２６－０３－１０",
            "2026-03-10T20:00:00+08:00",
            "二〇二六年三月十日",
        )
    },
    **{f"roster {label}": swap(HANS, "**参与者**", f"**{label}**") for label in ("参会者", "参与方", "出席")},
    **{f"roster {label}": swap(HANS, "**参与者**：", label) for label in ("## 参与者", "## 参与者列表")},
    "roster with a count": swap(HANS, "**参与者**：", "**参与者**（3人）："),
    "roster after a count": swap(HANS, "**参与者**：", "**参与者**：共3人"),
    "roster as a table": roster(
        "**参与者**：\n\n| 姓名 | 说明 |\n|---|---|\n| 沈岚 | 店主 |\n| 顾明 | 会计 |\n| 唐果 | 读者 |"
    ),
    "roster in groups": roster("**参与者**：\n**店方**：\n- 沈岚\n- 顾明\n\n**客方**：\n- 唐果"),
    "roster numbered": roster("**参与者**：\n1. 沈岚：店主\n2. 顾明：会计\n3. 唐果：读者"),
    **{
        f"roster {line}": roster(f"**参与者**：{line}")
        for line in (
            "沈岚、顾明、唐果",
            "沈岚，顾明，唐果，共3人",
            "沈岚, 顾明, 唐果",
            "沈岚、顾明和唐果",
            "沈岚 顾明 唐果",
            "沈岚 · 顾明 · 唐果",
            "沈岚 | 顾明 | 唐果",
            "**沈岚**、**顾明**、**唐果**（共三人）",
            "沈岚（店主，主持）、顾明（gu-ming-perspective）、唐果",
        )
    },
    "roster in bold": sub(HANS, r"^- (..)（", r"- **\1**（"),
    **{
        f"roster {form}": sub(HANS, r"^- (..)（", f"- {form}（")
        for form in (r"`\1`", r"<b>\1</b>", r"[\1](skills/a.md)", r"**[[\1]]**", r"[x] \1")
    },
    "roster without skills": sub(HANS, r"（[a-z-]+）", " "),
    **{f"roster dash {dash}": swap(HANS, "）- ", f"）{dash}") for dash in ("—", " – ", "——", "－", "：")},
    "host with a note": swap(HANS, "**主持人**：沈岚", "**主持人**：沈岚（议题相关度最高）"),
    "host marked on the roster": swap(HANS, "**主持人**：沈岚\n", "", "- 书店店主", "- 主持人，书店店主"),
    "host marked last on the roster": swap(HANS, "**主持人**：沈岚\n", "", "- 书店店主", "- 书店店主（主持人）"),
    "phases at level 2": sub(HANS, PHASE, r"## \1"),
    "phases at level 4": sub(HANS, PHASE, r"#### \1"),
    "phases in bold": sub(HANS, PHASE, r"**\1**"),
    "phases in bold italics": sub(HANS, PHASE, r"***\1***"),
    "phases in brackets": sub(HANS, PHASE, r"【\1】"),
    "phases between dashes": sub(HANS, PHASE, r"—— \1 ——"),
    "phases without a space": sub(HANS, PHASE, r"###\1"),
    "no discussion title": swap(HANS, "## 讨论过程\n", ""),
    "short phase titles": phases("### 开场", "### 第1轮", "### 第 2 轮", "### 自由发言"),
    "numbered phases": phases("### 一、开场陈述", "### 二、第一轮", "### 3. 第二轮", "### 4️⃣ 自由交流"),
    "subtitled phases": phases("### 🎬 开场", "### 第一轮深度讨论", "### 第二轮回应", "### 💬 自由讨论：门票"),
    "subtitles with other key words": phases(
        "### 开场：各自的观点", "### 第一轮追问", "### 第二轮：寻找共识", "### 自由讨论（分歧浮现）"
    ),
    "a third round that is the free one": phases("### 开场", "### 第一轮", "### 第二轮", "### 第三轮：自由讨论"),
    "unknown phase titles": phases("### 起", "### 承", "### 转", "### 合"),
    "follow-up headings": swap(HANS, "**沈岚**：唐果，", "### 追问（沈岚→唐果）\n\n**沈岚**：唐果，"),
    **{
        f"turn {form}": sub(HANS, TURN, form)
        for form in (
            r"**\1：**\2",
            r"**\1**: \2",
            r"\1：「\2」",
            r"\1：\2",
            r"- \1：\2",
            r"- **\1**：\2",
            r"> **\1**：\2",
            r"【\1】\2",
            r"**【\1】** \2",
            r"#### \1\n\n\2",
            r"**\1**\n\2",
            r"**\1**（笑）：\n\2",
            r"🎤 **\1**：\2",
            r"**🎤 \1**：\2",
            r"*\1*：\2",
            r"**\1｜嘉宾**：\2",
            r"#### \1的发言\n\2",
            r"[20:15] **\1**：\2",
            r"**\1**（20:15）：\2",
            r"**\1**：\2\n---",
            r"***\1：***\2",
            r"<b>\1</b>：\2",
            r'<span style="color: red">\1</span>: \2',
            r"**\1**｜\2",
            r"- [x] **\1**：\2",
            r"20:15 \1：\2",
        )
    },
    "turns with no blank lines": HANS.replace("\n\n", "\n"),
    "the host by role": swap(HANS, "**沈岚**：", "**主持人**："),
    "the host with a role": swap(HANS, "**沈岚**：", "**沈岚**（主持人）：\n"),
    "the role with a name": swap(HANS, "**沈岚**：", "**主持人（沈岚）**："),
    "labels that name two": swap(
        HANS,
        *("**唐果**：我同意", "**唐果回应顾明**：我同意"),
        *("**沈岚**：顾明，", "**主持人追问顾明**：顾明，"),
        *("**沈岚**：门票", "**沈岚（主持人）最后收尾**：门票"),
    ),
    "titles for names": swap(HANS, "**顾明**：", "**顾会计**：", "**唐果**：", "**小唐**："),
    "layers as headings": sub(HANS, LAYER, r"### \1"),
    "layers as bracketed headings": sub(HANS, LAYER, r"### 【\1】"),
    "layers in bold": sub(HANS, LAYER, r"**\1**"),
    "layers in bold brackets": sub(HANS, LAYER, r"**【\1】**"),
    "layers with no conclusion title": swap(sub(HANS, LAYER, r"## \1"), "## 结论\n", ""),
    "numbered layers": swap(
        HANS,
        "【共识结论】",
        "### 1. 共识结论",
        "【多元观点阵列】",
        "### 2. 多元观点阵列",
        "【保留分歧点】",
        "### 3. 保留分歧点",
    ),
    "final conclusion": swap(HANS, "## 结论", "## 三层结论（最终版）"),
    "layer with a suffix": swap(HANS, "【保留分歧点】", "【保留分歧点】（丰富格式）"),
    "consensus on the label's line": swap(HANS, "【共识结论】\n", "【共识结论】"),
    "consensus after a bold label": swap(HANS, "【共识结论】\n", "**共识结论**："),
    "table without a label": swap(HANS, "【多元观点阵列】\n", ""),
    "bold names in the table": swap(HANS, "| 顾明 |", "| **顾明** |", "| 分歧点 |", "| 与谁不同 |"),
    "tags in the table": swap(HANS, "| 顾明 |", "| 顾明<br>（会计） |", "| 唐果 |", "| <b>唐果</b> |"),
    "table without outer bars": sub(HANS, r"^\| ?(.*?) ?\|$", r"\1"),
    "sides in brackets": swap(HANS, SIDES, f"[顾明认为{FIRST}] [唐果认为{SECOND}]"),
    "sides nested": swap(HANS, SIDES, f"\n     - 顾明：{FIRST}\n     - 唐果：{SECOND}"),
    **{
        f"sides {form}": disagreement(
            f"1. **夜场活动是否收门票**\n   - {form.format('顾明')}{FIRST}\n   - {form.format('唐果')}{SECOND}\n"
            f"   - {label}：{REASON}"
        )
        for form, label in (
            ("{}认为", "未达成共识"),
            ("{}：", "为什么未能解决"),
            ("{}的标准是", "**原因**"),
            ("**{}**：", "分歧根源"),
        )
    },
    "disagreement on one line": disagreement(f"1. 夜场活动是否收门票：{SIDES}。为何未达成共识：{REASON}。"),
    "labelled on one line": disagreement(f"1. 夜场活动是否收门票 各方立场：{SIDES}；未达成共识：{REASON}"),
    "disagreement as a table": disagreement(
        f"| 分歧 | 各方立场 | 为何未达成共识 |\n|---|---|---|\n| 夜场活动是否收门票 | {SIDES} | {REASON} |"
    ),
    "no footer": between(HANS, "\n---\n**记录", None),
    "footer without a rule": swap(HANS, "\n---\n**记录", "\n**记录"),
    "footer with a repository": swap(HANS, "**生成时间**", "**仓库**：https://example.invalid/mengdie\n**生成时间**"),
    "footer in italics": between(HANS, "**记录生成**", None, "*本记录由梦蝶生成*\n"),
    "a sign-off": between(HANS, "\n---\n**记录", None, "\n梦蝶：「今天就到这里，记录已经保存。」\n"),
    "a fenced example": HANS + "\n```markdown\n## 结论\n【共识结论】\n[结论]\n**路人**：各有道理\n```\n",
}

ENGLISH_FORMS = {
    "moderator": swap(ENGLISH, "**Host**", "**Moderator**"),
    "upper case": sub(ENGLISH, r"^(#+ .*|\*\*(Date|Topic|Participants|Host)\*\*)", lambda found: found[0].upper()),
    **{
        f"date {date}": swap(ENGLISH, "**Date**: 2026-03-24", f"**Date**: {date}")
        for date in (
            "March 24, 2026",
            "24 March 2026",
            "Tuesday, Mar 24th, 2026",
            "24-Mar-2026",
            "03/24/2026",
            "24/03/2026",
        )
    },
    "one-line roster": between(ENGLISH, "**Participants**", "**Host**", "**Participants**: Mara, Ivo and Nell\n"),
    "ordinal rounds": swap(
        ENGLISH,
        *("Opening statements", "Opening", "Round 1", "First round"),
        *("Round 2", "Round Two: Responses", "Free discussion", "Open discussion"),
    ),
    "follow-up heading": swap(ENGLISH, "**Mara**: Nell,", "### Follow-up\n\n**Mara**: Nell,"),
    "host in the label": swap(ENGLISH, "**Mara**:", "**Mara (host)**:"),
    "colon inside the bold": sub(ENGLISH, r"^\*\*(\w+)\*\*:", r"**\1:**"),
    "plain labels": sub(ENGLISH, r"^\*\*(Mara|Ivo|Nell)\*\*:", r"\1:"),
    "capital labels": sub(ENGLISH, r"^\*\*(Mara|Ivo|Nell)\*\*:", lambda found: f"{found[1].upper()}:"),
    "replying to": swap(ENGLISH, "**Ivo**: The evening", "**Ivo (to Nell)**: The evening"),
    "open disagreements": swap(ENGLISH, "Remaining disagreements", "Open disagreements"),
    "bold layers": sub(ENGLISH, r"^### (Consensus|Perspectives|Remaining disagreements)", r"**\1**"),
    "sides as items": swap(ENGLISH, "Positions: Ivo says", "Ivo:", "; Nell says", "\n   - Nell:"),
}


def test_the_protocols_form_gives_these_values():
    data = parse(HANS)
    assert (data["date"], data["topic"], data["hosts"]) == (
        "2026-03-10",
        "社区书店要不要延长营业到晚上十点？",
        ["沈岚"],
    )
    assert data["participants"][1] == {"name": "顾明", "skill": "gu-ming-perspective", "description": "会计"}
    assert [(phase["kind"], len(phase["turns"])) for phase in data["phases"]] == [
        ("opening", 3),
        ("round-1", 4),
        ("round-2", 4),
        ("free", 3),
    ]
    assert data["phases"][2]["turns"][3] == {"speaker": "顾明", "text": "连续四周亏本就叫停。", "host": False}
    (conclusion,) = data["conclusions"]
    assert conclusion["consensus"] == "先在周五和周六延长营业，试行三个月。连续四周亏本就叫停。"
    assert conclusion["views"][0] == {
        "participant": "顾明",
        "view": "夜间人工成本太高，反对每天延长",
        "disagreement": "vs 唐果：夜场活动应该收门票",
    }
    assert conclusion["disagreements"] == [
        {
            "topic": "夜场活动是否收门票",
            "positions": [{"participant": "顾明", "position": FIRST}, {"participant": "唐果", "position": SECOND}],
            "reason": REASON,
        }
    ]


@pytest.mark.parametrize("script", [str, to_traditional], ids=["hans", "hant"])
@pytest.mark.parametrize("form", CHINESE_FORMS)
def test_a_chinese_form(form, script):
    text = script(CHINESE_FORMS[form])
    assert essence(text) == essence(script(HANS))
    assert lint(text).findings == []


@pytest.mark.parametrize("form", ENGLISH_FORMS)
def test_an_english_form(form):
    assert essence(ENGLISH_FORMS[form]) == essence(ENGLISH)
    assert lint(ENGLISH_FORMS[form]).findings == []


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_an_honest_record_in_a_layout_of_its_own(path):
    text = path.read_text("utf-8")
    assert rules(text) == []
    data = parse(text)
    assert [it["kind"] for it in data["phases"] if it["kind"] != "closing"] == ["opening", "round-1", "round-2", "free"]
    assert all(len(it["positions"]) == 2 for it in data["conclusions"][-1]["disagreements"])


def test_a_date_that_could_be_two_is_not_guessed():
    assert rules(swap(ENGLISH, "**Date**: 2026-03-24", "**Date**: 03/04/2026")) == ["schema-violation"]


@pytest.mark.parametrize(
    ("written", "label", "hosts"),
    [
        ("梦蝶（默认主持）", "梦蝶", ["梦蝶"]),
        ("默认", "主持人", ["默认"]),
        ("陆老师", "陆老师", ["陆老师"]),
        ("陆远（特邀）", "主持人", ["陆远"]),
    ],
)
def test_a_host_off_the_roster(written, label, hosts):
    text = swap(between(HANS, "- 沈岚", "- 顾明"), "：沈岚", f"：{written}", "**沈岚**", f"**{label}**")
    assert parse(text)["hosts"] == hosts
    assert [turn["host"] for turn in parse(text)["phases"][0]["turns"]] == [True, False, False]
    assert rules(text) == []


@pytest.mark.parametrize("written", ["沈岚、顾明轮流担任", "沈岚（第一轮）、顾明（第二轮）", "沈岚 → 顾明"])
def test_hosts_in_turn(written):
    text = swap(HANS, "**主持人**：沈岚", f"**主持人**：{written}")
    assert parse(text)["hosts"] == ["沈岚", "顾明"]
    assert rules(text) == []


@pytest.mark.parametrize(("title", "kind"), [("收尾", "closing"), ("第三轮", "other"), ("延伸讨论", "other")])
def test_other_phases(title, kind):
    text = swap(HANS, "## 结论", f"### {title}\n\n**顾明**：下个月我来对账。\n\n## 结论")
    assert parse(text)["phases"][-1]["kind"] == kind
    assert rules(text) == []


@pytest.mark.parametrize(
    "more",
    [
        "\n\n第二段。",
        "\n\n- 房租\n- 水电",
        "\n\n---\n\n还有一点。",
        "\n\n**优点**：省钱\n**注意**：别亏本",
        "\n\n我记下两点：\n- 唐果质疑成本\n- 沈岚担心排班",
        "\n\n```\n### 第二轮\n**唐果**：这不是发言\n```",
        "\n\n**结论**：先算账",
        "\n\n唐果说得对：读者要紧",
        "\n\n| 项目 | 金额 |\n|---|---|\n| 工资 | 200 |",
    ],
)
def test_a_turn_runs_to_the_next_speaker(more):
    said = "我反对每天延长，夜间的人工成本太高。"
    text = swap(HANS, said, said + more)
    assert [turn["text"] for turn in parse(text)["phases"][0]["turns"]][1:-1] == [said + more]
    assert rules(text) == []


@pytest.mark.parametrize("before", ["### 第二轮", "### 自由讨论", "## 结论"])
@pytest.mark.parametrize("labels", [("**共识**：", "**分歧**："), ("- 共识：", "- 分歧："), ("【共识】", "【分歧】")])
def test_a_hosts_summing_up_is_not_the_conclusion(before, labels):
    text = swap(HANS, before, "**沈岚**：先理一理。\n\n{}夜场有人来。\n{}门票。\n\n".format(*labels) + before)
    assert parse(text)["conclusions"] == parse(HANS)["conclusions"]
    assert rules(text) == []


@pytest.mark.parametrize(
    "note",
    [
        "[唐果]选择跳过本轮",
        "唐果选择跳过本轮。",
        "（唐果选择跳过本轮）",
        "「[唐果]选择跳过本轮」",
        "*唐果选择跳过本轮*",
        "**唐果**选择跳过本轮",
        "**唐果**：（选择跳过本轮）",
        "**沈岚**：唐果选择跳过本轮。",
    ],
)
def test_a_skip_note(note):
    text = between(HANS, "**唐果**：我赞成", "\n", note)
    assert parse(text)["phases"][0]["skips"] == ["唐果"]
    assert rules(text) == []


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("紫霞仙子", "紫霞"),
        ("西游记孙悟空", "西游悟空"),
        ("川普（trump-perspective）", "Trump"),
        ("郝建国", "郝老师"),
        ("郝建国", "郝"),
        ("史蒂夫·乔布斯", "乔布斯"),
        ("Grace Tan", "Dr. Tan"),
        ("Jean-Luc Roy", "Jean-Luc"),
    ],
)
def test_other_forms_of_a_name(name, form):
    text = swap(HANS, "唐果（tang-guo-perspective）", name, "唐果", form)
    data = parse(text)
    full = name.partition("（")[0]
    (conclusion,) = data["conclusions"]
    assert data["phases"][0]["turns"][2]["speaker"] == full
    assert conclusion["views"][1]["participant"] == full
    assert conclusion["disagreements"][0]["positions"][1]["participant"] == full
    assert rules(text) == []


@pytest.mark.parametrize(
    "changes",
    [
        (),
        ("## 安可\n\n", ""),
        ("### 安可第1輪", "### 第一輪"),
        ("### 安可第1輪", "**安可第一輪**"),
        ("### 安可第1輪\n\n", ""),
        ("**小結**：", "**葉青**："),
        ("**小結**：", "**主持人小結**："),
        ("**小結**：", "#### 小結\n\n"),
        ("用戶追問：", "> **使用者追問**："),
        ("## 安可\n", "---\n**記錄生成**：夢蝶\n\n## 安可\n"),
    ],
)
def test_an_encore(changes):
    text = swap(HANT, *changes)
    (encore,) = parse(text)["encores"]
    assert encore["question"] == "現場床位幾點開始登記？"
    assert [turn["speaker"] for turn in encore["turns"]] == ["白露", "羅石"]
    assert encore["summary"] == "現場床位從下午三點開始登記。"
    assert rules(text) == []


@pytest.mark.parametrize("form", ["（{}）", "「{}」"])
@pytest.mark.parametrize("parts", [PHASE, LAYER, r"^(?:##+ |【)(.*?)】?$"])
def test_titles_between_marks(parts, form):
    text = sub(HANS, parts, form.format(r"\1"))
    assert (essence(text), rules(text)) == (essence(HANS), [])


@pytest.mark.parametrize("line", ["（第一轮）", "<b>共识结论</b>\n「保留分歧点」"])
def test_beside_usual_titles_an_enclosed_one_is_speech(line):
    for text in (HANS, between(HANS, "## 结论", None)):
        assert parse(swap(text, "成本太高。", f"成本太高。\n{line}"))["phases"][0]["turns"][1]["text"].endswith(line)


def test_header_labels_in_tags_or_in_two_languages():
    assert parse(sub(HANS, FIELD, r"<b>\1</b>：")) == parse(HANS)
    labels = {"日期": "Date", "议题": "Topic", "参与者": "Participants", "主持人": "Host"}
    assert parse(sub(HANS, FIELD, lambda it: f"**{it[1]} / {labels[it[1]]}**: ")) == parse(HANS)


@pytest.mark.parametrize("answer", ["", "用户：「够了。」"])
@pytest.mark.parametrize("title", ["安可", "Phase 4：安可"])
def test_an_encore_that_was_only_offered_is_no_round(title, answer):
    text = f"{HANS}\n## {title}\n\n**沈岚**：还想继续聊的，可以现在提出。\n\n{answer}\n"
    assert (parse(text)["encores"], rules(text)) == ([], [])
    assert rules(text.replace("还想继续聊的，可以现在提出", "大家各有道理")) == ["mud-mixing"]


def test_one_layer_may_be_amended_after_an_encore():
    amendment = (
        "\n### 更新后的共识\n\n現場床位從下午三點開始登記。\n\n---\n*Generated by the Mengdie skill, in March*\n"
    )
    assert parse(HANT + amendment)["conclusions"][1] == {"amendment": True, "consensus": "現場床位從下午三點開始登記。"}
    assert rules(HANT + amendment) == []
    assert "incomplete-conclusion" in rules(f"{HANT}\n## 結論\n{amendment}")


def test_whom_a_side_speaks_of_does_not_hold_it():
    (each,) = parse(swap(HANS, SIDES, "顾明认为免费不行，对唐果来说，这不公平"))["conclusions"][0]["disagreements"]
    assert [it["participant"] for it in each["positions"]] == ["顾明"]


def test_a_reason_may_start_with_a_name():
    text = sub(ENGLISH, "Why unresolved.*", "Root cause: Nell is the one on call.")
    assert parse(text)["conclusions"][0]["disagreements"][0]["reason"] == "Nell is the one on call."


@pytest.mark.parametrize(
    ("views", "disagreements"),
    [
        ("Diverse Viewpoints:", "Preserved Disagreements"),
        ("[Multi-Perspective Matrix]", "Points of Disagreement"),
        ("Viewpoint Matrix:", "Key Disagreements"),
    ],
)
def test_bold_english_layers_with_words_before_them(views, disagreements):
    text = sub(sub(ENGLISH, "^### Perspectives", f"**{views}**"), "^### Remaining.*", f"**{disagreements}**")
    assert parse(text) == parse(ENGLISH)


def test_a_revised_conclusion_after_an_encore():
    text = HANT + "\n## 結論（修訂版）\n\n【共識結論】\n現場床位從下午三點開始登記。\n\n【保留分歧點】\n無\n"
    assert [it["consensus"][:4] for it in parse(text)["conclusions"]] == ["山屋床位", "現場床位"]
    assert rules(text) == []


@pytest.mark.parametrize("none", ["无", "无。", "（无）", "- 无", "暂无", "本次讨论没有保留分歧。", "None."])
@pytest.mark.parametrize("table", [True, False])
def test_no_disagreement_at_all(none, table):
    text = disagreement(none)
    text = text if table else between(text, "【多元观点阵列】", "【保留")
    assert parse(text)["conclusions"][0]["disagreements"] == []
    assert rules(text) == ["hidden-disagreement"] * table


@pytest.mark.parametrize("statement", ["未形成共识。", "本次讨论未能达成共识。", "No consensus was reached."])
def test_no_consensus_at_all(statement):
    assert lint(between(HANS, "先在周五和周六延长营业", "\n", statement)).findings == []


def test_a_participant_who_speaks_of_anothers_skip_skips_nothing():
    text = swap(ENGLISH, "Even a new column can lock a large table for hours.", "Nell skips this round.")
    assert parse(text)["phases"][-1]["skips"] == []


@pytest.mark.parametrize(
    "form",
    [
        "支持方（顾明）：{}；反对方（唐果）：{}",
        "一方（顾明）认为{}，另一方（唐果）认为{}",
        "\n     - **收费派**（顾明）：{}\n     - **免费派**（唐果）：{}",
        "在顾明看来，{}；在唐果看来，{}",
        "__顾明__：{}；<b>唐果</b>：{}",
        "__顾明__认为{}，<b>唐果</b>认为{}",
        "<strong>顾明</strong>认为{}；【唐果】认为{}",
        "顾明（会计）认为{}，**唐果**（店员）认为{}",
        "\n     - 📚 顾明：{}\n     - ❤️ **唐果**：{}",
        "顾明认为{}／唐果认为{}",
        "顾明认为：{}；唐果——{}",
        "顾明认为{}vs 唐果认为{}",
        "顾明的立场：{}；唐果的观点是{}",
        "\n     - **顾明的立场：** {}\n     - **唐果的立场**：{}",
    ],
)
def test_a_side_is_credited_to_its_holder_wherever_the_name_stands(form):
    honest = swap(HANS, SIDES, form.format(FIRST, SECOND))
    assert parse(honest) == parse(HANS)
    assert lint(honest).findings == []


@pytest.mark.parametrize(
    "sides",
    [
        "For (Ivo): ban it; Against (Nell): keep it",
    ],
)
def test_an_english_side_is_credited_to_its_holder(sides):
    (each,) = parse(between(ENGLISH, "Ivo says", "\n", sides))["conclusions"][0]["disagreements"]
    assert [tuple(side.values()) for side in each["positions"]] == [("Ivo", "ban it"), ("Nell", "keep it")]


@pytest.mark.parametrize(
    "names", ["顾明、沈岚", "**顾明**、**沈岚**", "__顾明__和__沈岚__", "<b>顾明</b>与<b>沈岚</b>"]
)
@pytest.mark.parametrize("connective", ["：", "认为"])
def test_marked_up_names_share_a_side(names, connective):
    text = swap(HANS, SIDES, f"{names}{connective}{FIRST}；唐果认为{SECOND}")
    (each,) = parse(text)["conclusions"][0]["disagreements"]
    assert [tuple(it.values()) for it in each["positions"]] == [("顾明", FIRST), ("沈岚", FIRST), ("唐果", SECOND)]


@pytest.mark.parametrize("sides", ["收门票（顾明不同意）", "门票（顾明）太贵；免费也不行", "在顾明之后再定"])
def test_a_name_in_passing_holds_no_side(sides):
    (each,) = parse(swap(HANS, SIDES, sides))["conclusions"][0]["disagreements"]
    assert each["positions"] == [{"participant": "", "position": sides}]


@pytest.mark.parametrize("line", ["「顾明」：我同意。", "〔顾明〕我同意。", "顾明"])
@pytest.mark.parametrize("title", ["自由讨论", "收尾"])
def test_an_unusual_label_inside_a_usual_turn_is_speech(title, line):
    text = swap(HANS, "## 结论", f"### {title}\n\n**沈岚**：他写道：\n{line}\n\n## 结论")
    assert parse(text)["phases"][-1]["turns"][-1] == {"speaker": "沈岚", "text": f"他写道：\n{line}", "host": True}


def test_a_roster_that_is_a_table_with_no_label():
    people = parse(ENGLISH)["participants"]
    rows = "".join(f"| {it['name']} | {it['skill']} | {it['description']} |\n" for it in people)
    table = f"\n| Participant | Skill | Role |\n|---|---|---|\n{rows}\n"
    assert parse(between(ENGLISH, "**Participants**", "**Host**", table)) == parse(ENGLISH)
