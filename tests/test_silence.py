import pytest

from talklint.text.fold import fold
from talklint.text.speech import say_nothing, sentence_set, silence
from talklint.text.vocabulary import vocabulary

KINDS = {
    "blank": ["", "……", "「」", " - "],
    "aside": ["（挠挠头）", "*sips her tea*", "[looks at the door]", "[略微涨价]"],
    "placeholder": [
        *("TODO", "WIP", "TBD - ask Ivo first", "TODO(ivo): count the crates", "${CONSENSUS}", "{{ view }}", "$BODY"),
        *(
            "稍后回复",
            "稍後補上",
            "（内容整理中）",
            "此处待补",
            "待主持人总结后填写",
            "[结论]",
            "[object Object]",
            "null",
        ),
        *("Will reply later.", "I'll get back to you soon", "(to be filled in by the host)", "Your reply goes here"),
        *("Lorem ipsum dolor sit amet", "Summary to follow.", "<core_view>", "<用一句话概括>"),
    ],
    "error": [
        *("Error: socket hang up", "API Error: 529 overloaded_error", "KeyError: 'speech'", "503 Service Unavailable"),
        *('{"type":"error","error":{"type":"rate_limit"}}', "Traceback (most recent call last):\n  File x"),
        *("The request timed out after 60 seconds.", "[Request interrupted by user]", "Rate limit exceeded"),
        "bash: deploy: command not found",
        *("调用 luo-shi-perspective 失败，请重试。", "請求超時", "（模型无响应）", "技能加载失败：文件不存在"),
    ],
    "absence": ["did not speak.", "（本轮未发言）", "沒有表態", "因时间关系略过", "Absent.", "was not present"],
    "pointer": ["同上", "详见上文。", "See above."],
    "assent": [
        *("OK.", "I agree with Ivo.", "Nothing to add from me.", "Well said, Ivo. Ivo's point is a good one."),
        *(
            "好的。",
            "我也同意顾明的看法。",
            "沒意見，聽大家的。",
            "（点头）说得对。",
            "收到，稍后回复。",
            "已阅",
            "ack received",
        ),
        *("Got your reply, thanks.", "Yes."),
    ],
    "": [
        *("No.", "我反对。", "不同意。", "I don't agree.", "同意涨价。", "太贵了。", "Yes, 42.", "Tuesday.", "Done."),
        *("沉默是金。", "Silence is consent.", "Skip the tests.", "略贵。", "无聊。", "缺席的人不该有投票权。"),
        *("It timed out.", "Our request timed out.", "请求超时就重试。", "Timeouts hide slow queries."),
        *(
            "The request timed out while the disk filled up.",
            "Error: that is all our log said.",
            "That's a placeholder.",
        ),
        *("Will reply once the import finishes.", "$5", "代码里全是 TODO。"),
    ],
}


@pytest.mark.parametrize(("text", "kind"), [(text, kind) for kind, texts in KINDS.items() for text in texts])
def test_kinds_of_silence(text, kind):
    assert silence(fold(text), vocabulary(), names=["ivo", "顾明"]) == kind


@pytest.mark.parametrize(
    ("earlier", "text", "kind"),
    [
        ("Hello. Did the import finish?", "> Did the import finish?", "repeat"),
        ("快取為什麼放在本機？", "好的。快取为什么放在本机？", "repeat"),
        ("Did the import finish?", "Did the import finish? Not before noon.", ""),
        ("周五可以上线？", "周五可以上线。", ""),
        ("Deploy on Friday or Monday?", "Deploy on Friday", ""),
        ("我反对。", "我反对。", ""),
    ],
)
def test_a_repeat(earlier, text, kind):
    assert silence(fold(text), vocabulary(), earlier=sentence_set(fold(earlier), vocabulary())) == kind


@pytest.mark.parametrize(
    ("texts", "nothing"),
    [
        (["说得对。", "我没什么要补充的。", "大夫怎么说就怎么办吧。"], True),
        (["Spot on.", "I agree with all of that.", "Nothing more from me."], True),
        (["走一步看一步。"] * 5, True),
        (["时候不早啦。", "回去歇着吧。"], True),
        (["同意涨价。"], False),
        (["不。"], False),
        (["I agree.", "Yes.", "Only after the audit, and never on a Friday."], False),
    ],
)
def test_speeches_taken_together(texts, nothing):
    whole = fold(" ".join(["该不该涨价？Deploys on Friday, and the audit", *texts]))
    assert say_nothing(map(fold, texts), vocabulary(), whole) == nothing
