import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import CITED_ENGLISH, rules, swap
from talklint.text.figures import figures, mentioned_figures
from talklint.text.fold import fold


def quantities(text):
    return [(figure.quantity.kind, round(figure.quantity.value, 2)) for figure in figures(fold(text))]


@pytest.mark.parametrize(
    "spellings",
    [
        ["三个月", "3个月", "３ 個月", "一个季度", "a quarter of a year", "three months", "a 3-month trial", "90 days"],
        ["三成", "30%", "百分之三十", "百分之30", "30 per cent", "thirty percent", "三折", "十分之三"],
        ["五成", "50%", "二分之一"],
        ["三分之二", "two thirds of it", "two-thirds"],
        ["25%", "四分之一", "两成半", "两成五"],
        ["十天", "ten days", "ten\ndays"],
        ["半年", "六个月", "half a year", "six months", "两个季度"],
        ["一年半", "18个月", "for a year and a half", "1.5 years", "one and a half years"],
        ["一个半月", "45天", "forty-five days"],
        ["两周", "兩個星期", "14天", "two weeks", "a couple of weeks"],
        ["半小时", "30分钟", "半个钟头", "half an hour", "30min"],
        ["八万", "8万", "8萬元", "80,000", "$80k", "eighty thousand pounds", "80000块"],
        ["一万五", "1.5万", "15,000 dollars", "一萬五千元"],
        ["五元", "5块", "$5", "five dollars", "£5 a month"],
        ["一百零五公里", "105 km", "one hundred and five kilometres"],
        ["一米八", "1.8米", "一點八公尺", "1.8 metres"],
        ["十元", "十元三个", "十元三位", "十元三十人"],
        ["三点五倍", "3.5倍", "3.5 times"],
        ["两百万", "$2 million", "two million", "200万"],
        ["五十万", "half a million", "half a million pounds", "$500k"],
        ["42.195 km", "四十二点一九五公里"],
        ["1200元", "twelve hundred pounds", "一千二"],
    ],
    ids=lambda spellings: ascii(spellings[0]),
)
def test_spellings_of_one_figure(spellings):
    [wanted] = quantities(spellings[0])
    assert {it: quantities(it) for it in spellings} == {it: [wanted] for it in spellings}


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("三到六个月", "三个月，六个月"),
        ("3-6 months", "3 months, 6 months"),
        ("两三周", "两周，三周"),
        ("10到20万", "10万，20万"),
        ("三四十元", "30元，40元"),
    ],
)
def test_a_range_gives_both_ends(text, ends):
    [figure] = figures(fold(text))
    assert sorted(figure.readings) == quantities(ends)


@pytest.mark.parametrize(
    "text",
    [
        "三人都同意，四位嘉宾，12名员工，all four participants, 12 people",
        "第三周，第12条，第一年，the 21st, round 12, #4521",
        "一成不变，十分重要，千万不要，万一出事，一律，三思，百姓，总有一天，三天两头，三十六计，一块儿",
        "2026年3月5日，三月，2026-03-24，10:30，晚上十一点，11 pm, in 2025",
        "两个方案，三点建议，two options, no one, one day, a third party, a second look",
        "对折扣的看法，这一成果，唯一成本",
        "half done, the other half, a quarter, 一半，几十年，五十步笑百步，其余六成",
        "每周，明年，下一季，同一天，next year, weekly, p99, v12, see [^12]",
    ],
)
def test_what_states_no_figure(text):
    assert quantities(text) == []


def test_a_figure_has_its_place():
    text = "先试 三个多月，再投入$2.5 million。"
    assert [text[it.start : it.end] for it in figures(fold(text))] == ["三个多月", "$2.5 million"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"零一两三十百万亿点半个月年成到-.,0195 ", "分之", "one ", "hundred ", "and ", "a "])))
def test_any_run_of_numerals_is_read(pieces):
    text = "".join(pieces)
    assert all(0 <= it.start < it.end <= len(text) for it in mentioned_figures(text))


def test_a_half_goes_with_the_unit_after_it():
    assert quantities("迟到超过半小时") == quantities("30分钟")


def test_a_footnote_mark_hides_no_figure_after_it():
    assert rules(swap(CITED_ENGLISH, "rollback.[^1]", "rollback.[^1] The budget is $73,000.")) == ["invented-figure"]
