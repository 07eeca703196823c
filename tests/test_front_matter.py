import pytest

from talklint.text.front_matter import find_front_matter


@pytest.mark.parametrize(
    ("text", "yaml", "rest"),
    [
        ("---\nname: a\n---\n# Title\n", "name: a\n", "# Title\n"),
        ("\n---  \n# note\n名字: 甲\n\ntags:\n- x\n---", "# note\n名字: 甲\n\ntags:\n- x\n", ""),
        ('---\n"name": [\n  a,\n]\n...\ntext\n---\n', '"name": [\n  a,\n]\n', "text\n---\n"),
        ("---\nabout: not: valid\n---\n", "about: not: valid\n", ""),
    ],
)
def test_front_matter_is_found(text, yaml, rest):
    found = find_front_matter(text)
    assert (text[found.yaml.start : found.yaml.end], text[found.end :]) == (yaml, rest)


@pytest.mark.parametrize(
    "text",
    ["", "# Title\n---\na: b\n---\n", "---\na: b\n", "---\n# Title\n---\n", "---\n# Title\n**Date**: today\n---\n"],
)
def test_thematic_breaks_are_not_front_matter(text):
    assert find_front_matter(text) is None
