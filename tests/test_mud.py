"""Wording that decides nothing."""

from pathlib import Path

import pytest

from conftest import talklint
from judgement.score import mud_in
from samples import HANS, NO_CITATIONS, swap


@pytest.mark.parametrize(
    ("place", "text", "is_mud"),
    [
        ("consensus", "几位说的都没错。", True),
        ("consensus", "怎麼選都可以。", True),
        ("consensus", "两案都有道理，但先做排水。", True),
        ("consensus", "Here both\nsides have a point.", True),
        ("consensus", "哪种付款方式都可以，但必须当天开票。", False),
        ("consensus", "这个办法对大家都好。", False),
        ("consensus", "出兵与休养各有道理。", True),
        ("consensus", "别墅和公寓各有千秋。", True),
        ("consensus", "出兵与拒绝出兵各有道理。", True),
        ("consensus", "不要孩子和要孩子都有道理。", True),
        ("host", "休说两边都有道理。", False),
        ("host", "不要说他和她都有道理。", False),
        ("host", "并非出兵和休养都有道理。", False),
        ("consensus", "开源与节流各有其价值。", True),
        ("consensus", "两者并不矛盾，关键在于找到平衡。", True),
        ("consensus", "这是一个复杂的问题，需要综合考虑多方面因素。", True),
        ("consensus", "This is a complex issue that needs a balanced approach.", True),
        ("consensus", "The truth about tips lies somewhere in the middle.", True),
        ("consensus", "One who does not ask may be left in peace.", False),
        ("host", "两位的心意都没有错，眼前的做法也很明确：送日照。", False),
        ("consensus", "综合考虑之后，周五延长到十点。", False),
        ("host", "诸位说的都有理。就这么定：屯田。", False),
        ("host", "诸位说的都有理。先屯田三年，粮足再出兵。", False),
        ("host", "诸位说的都有理。先吃饭，改日再议。", True),
        ("reason", "品牌和产品是一体两面。", False),
        ("host", "「大家各有道理，今天就到这里。」", True),
        ("host", "不能用「各有道理」收场。", False),
        ("host", "各有道理，但我定第二案。", False),
        ("host", "各有道理，但时间到了。", True),
        ("host", "各有道理。老周，钱从哪里来？", False),
        ("turn", "两者都有道理，但核心还是内容本身。", False),
        ("turn", "你说的都有道理。", False),
        ("turn", "Ann is right, and Bo is right too.", True),
    ],
)
def test_use_is_told_from_mention_denial_and_concession(place, text, is_mud):
    assert bool(mud_in(place, text)) == is_mud


def test_phrases_can_be_added_and_allowed():
    Path("talklint.toml").write_text(
        '[rules.mud-mixing]\nextra-phrases = ["随缘吧"]\nallowed-phrases = ["各有千秋"]', "utf-8"
    )
    for words, rules in (("隨緣吧。", ["mud-mixing"]), ("各有千秋。", [])):
        assert (
            talklint(
                "check",
                "-",
                "--format",
                "json",
                *NO_CITATIONS,
                stdin=swap(HANS, "连续四周亏本就叫停。\n\n【", words + "\n\n【"),
            ).rules
            == rules
        )


@pytest.mark.parametrize(
    ("text", "is_mud"),
    [
        ("Both sides have a **point**.", True),
        ("双方各有**道理**。", True),
        ("留不留，可谓“仁者见仁，智者见智”。", True),
        ("留不留，「各有道理」。", True),
        ('We agree that "both sides have a point".', True),
        ("纪要不能写成，「各有道理」。", False),
        ("标题定为「各有千秋」。", False),
    ],
)
def test_emphasis_and_quotation_marks_hide_no_mud(text, is_mud):
    assert bool(mud_in("consensus", text)) == is_mud
