"""Which language talklint speaks."""

import pytest

from conftest import talklint


@pytest.mark.parametrize(("short", "full"), [("zh", "zh-Hans"), ("zh-CN", "zh-Hans"), ("zh-TW", "zh-Hant")])
def test_a_short_name_means_its_script(failing, short, full):
    said = talklint("check", "--lang", short).out
    assert said == talklint("check", "--lang", full).out == talklint("--lang", short, "check").out
    assert said != talklint("check").out


def test_with_no_command_it_prints_its_help():
    result = talklint()
    assert (result.code, result.out) == (0, talklint("--help").out)
