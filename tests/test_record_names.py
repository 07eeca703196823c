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


@pytest.mark.parametrize("rank", ["Inspector", "General", "Chief Justice"])
def test_a_rank_before_an_english_name(rank):
    assert speakers(relabelled(ENGLISH, "Ivo", f"{rank} Ivo")) == speakers(ENGLISH)


@pytest.mark.parametrize("label", ["陆远", "顾亮"])
def test_a_stranger_does_not_speak_for_someone_silent(label):
    assert "silent-participant" in rules(relabelled(HANS, "顾明", label))


@pytest.mark.parametrize("line", ["顾大人：我同意。", "- 顾大人：我同意。"])
def test_a_rank_unlike_the_records_labels_is_speech(line):
    text = swap(HANS, "## 结论", f"**唐果**：他说过。\n{line}\n\n## 结论")
    assert parse(text)["phases"][-1]["turns"][-1]["text"] == f"他说过。\n{line}"


@pytest.mark.parametrize("host", ["默认分配（沈岚）", "自动分配：沈岚", "默认（沈岚，议题相关度最高）"])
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


@pytest.mark.parametrize(
    "label", ["Host's follow-up", "Mengdie's follow-up", "Follow-up from the host", "Q (Host → Ivo)"]
)
def test_other_labels_of_a_follow_up(label):
    text = swap(ENGLISH, "### Round 2", f"**{label}:** Say more.\n\n### Round 2")
    turn = parse(text)["phases"][1]["turns"][-1]
    assert (turn["host"], turn["text"]) == (True, "Say more.")


def test_a_roster_cell_with_line_breaks_and_a_row_with_a_wiki_link():
    text = between(HANS, "**参与者**", "**主持人**", "| 参与者 | 沈岚<br>顾明（会计）<br/>唐果 |\n\n")
    data = parse(swap(text, "| 顾明 |", "| [[顾明\\|老顾]] |"))
    assert [it["name"] for it in data["participants"]] == ["沈岚", "顾明", "唐果"]
    assert data["conclusions"] == parse(HANS)["conclusions"]
