import pytest

from talklint.text.fold import fold
from talklint.text.sentences import clauses, sentences
from talklint.text.vocabulary import vocabulary


@pytest.mark.parametrize(
    "parts",
    [
        ["一句。", "两句！", "三句"],
        ["他说：「不行。」", "真的吗？！"],
        ["Dr. Wu said so, e.g. on Monday.", " The U.S. team paid 3.5 at example.com."],
        ['He said "no."', " It was **final.**", " Fine."],
        ["A wrapped\nline.", "\nThe next."],
        ["No full stop", "\n\nA new paragraph"],
        ["1. 房租\n12. 水电"],
    ],
)
def test_sentences(parts):
    text = "".join(parts)
    assert [text[start:end] for start, end in sentences(fold(text), vocabulary())] == [it.strip() for it in parts]


def test_clauses():
    text = "先付 1,200 元，10:30 再谈；or not."
    assert [text[start:end] for start, end in clauses(fold(text))] == ["先付 1,200 元", "10:30 再谈", "or not"]
