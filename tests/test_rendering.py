import pytest

from talklint.text.rendering import renders_alike


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("* one *two*\n* three", "- one _two_\n\n- three"),
        ("1. one\n2. two", "1. one\n1. two"),
        ("先看測試再改程式", "先看測試\n再改程式"),
        ("**好。**所以", r"\*\*好。\*\*所以"),
        ("a_b & c", r"a\_b &amp; c"),
        ("See https://a.example", "See <https://a.example>"),
        ("[a](文件.md 'b')", '[a](%E6%96%87%E4%BB%B6.md "b")'),
        ("    ls", "```sh\nls\n```"),
        ("|a|b|\n|-|-|\n|1|2|", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("[a]: /x\n\nSee [a].", "See [a].\n\n[a]: /x"),
    ],
)
def test_a_formatter_changes_nothing(before, after):
    assert renders_alike(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("now here", "nowhere"),
        ("1.5 days", "15 days"),
        ("2*3", "23"),
        ("keep it", "~~keep it~~"),
        ("keep it", "<!-- keep it -->"),
        ("keep it", "> keep it"),
        ("[a](/x)", "[a](/y)"),
        ("[a]\n\n[a]: /x", "[a]\n\n[a]: /y"),
    ],
)
def test_a_change_of_meaning_counts(before, after):
    assert not renders_alike(before, after)
