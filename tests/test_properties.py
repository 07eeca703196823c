"""What holds for any text."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from samples import ENGLISH, FAILING_INBOX, FAILING_RECORD, HANS, HANT, INBOX, lint, parse
from talklint.api import to_data
from talklint.engine import schema
from talklint.formats.discussion import DISCUSSION
from talklint.formats.inbox import INBOX as INBOX_KIND
from talklint.text.escape import escape, escape_field, tidy, unescape, unescape_field
from talklint.text.fold import fold

RECORDS = (HANS, HANT, ENGLISH, FAILING_RECORD)
INBOXES = (INBOX, FAILING_INBOX)
MARKS = [
    "\n",
    "---",
    "```",
    "### ",
    "- ",
    "1. ",
    "**",
    "：",
    "|",
    "【",
    "】",
    "[",
    "]",
    "（",
    "「",
    "<!--",
    "-->",
    "\\",
    " ",
]
MARKS += ["<br>", "replied: false", "İ", "😀", "\u200b", "<!-- talklint-ignore long-turn: why -->", "TODO", "也许"]
scraps = st.lists(st.sampled_from(MARKS) | st.text(st.characters(codec="utf-8"), max_size=3), max_size=6).map("".join)
WIDE = str.maketrans(",:;?!()", "，：；？！（）")
NARROW = {wide: narrow for narrow, wide in WIDE.items()}
SCRIPTS = [OpenCC(name).convert for name in ("s2t", "s2tw", "s2hk", "t2s")]


@st.composite
def rearranged(draw, samples):
    """A sample with some lines dropped, moved or repeated."""
    lines = draw(st.sampled_from(samples)).split("\n")
    for _ in range(draw(st.integers(0, 6))):
        source, target = (draw(st.integers(0, len(lines) - 1)) for _ in range(2))
        lines[target : target + draw(st.integers(0, 3))] = lines[source : source + draw(st.integers(0, 2))]
    return "\n".join(lines)


@st.composite
def damaged(draw, samples):
    text = draw(rearranged(samples))
    for _ in range(draw(st.integers(0, 6))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(scraps) + text[at + draw(st.integers(0, 20)) :]
    return text


def spans(value):
    if isinstance(value, tuple) and hasattr(value, "start"):
        yield value
    if isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from spans(item)


def places(text, kind):
    return [finding[1:7] for finding in lint(text, kind=kind).findings]


@pytest.mark.parametrize(("kind", "samples"), [(DISCUSSION, RECORDS), (INBOX_KIND, INBOXES)], ids=["record", "inbox"])
class TestEachReader:
    @given(data=st.data())
    def test_nothing_crashes_and_every_span_lies_inside_the_file(self, kind, samples, data):
        outcome = lint(data.draw(damaged(samples) | scraps), kind=kind)
        if outcome.parsed is None:
            assert len(outcome.findings) == 1
            return
        json.dumps(to_data(outcome.parsed.document))
        text = outcome.parsed.source.text
        assert [span for span in spans(outcome.parsed.document) if not 0 <= span.start <= span.end <= len(text)] == []
        lines = text.split("\n")
        for finding in outcome.findings:
            assert 1 <= finding.column <= len(lines[finding.line - 1]) + 1
            assert 1 <= finding.end_column <= len(lines[finding.end_line - 1]) + 1

    @given(data=st.data(), end=st.sampled_from(["\n", "\r\n", "\r"]), bom=st.sampled_from(["", "\ufeff"]))
    def test_line_ends_and_a_bom_change_no_finding(self, kind, samples, data, end, bom):
        text = data.draw(rearranged(samples))
        assert places(bom + text.rstrip("\n").replace("\n", end), kind) == places(text, kind)

    @given(data=st.data(), script=st.sampled_from(SCRIPTS))
    def test_the_script_changes_no_finding(self, kind, samples, data, script):
        text = data.draw(rearranged(samples))
        assert places(script(text), kind) == places(text, kind)


@given(
    rearranged(RECORDS),
    st.sampled_from([WIDE, NARROW, WIDE | str.maketrans("0123456789 |", "０１２３４５６７８９　｜")]),
)
def test_the_width_of_punctuation_changes_no_finding(text, width):
    assert places(text.translate(width), DISCUSSION) == places(text, DISCUSSION)


@given(st.text(st.characters(codec="utf-8")) | scraps)
def test_folding_keeps_the_length(text):
    assert len(fold(text)) == len(text)


@given(scraps, st.booleans())
def test_an_escape_is_undone(text, is_structure):
    assert unescape(escape(text, lambda line: is_structure)) == tidy(text)
    assert unescape_field(unescape(escape_field(text))) == tidy(text)


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


CONFIG = {
    "lang": "en",
    "select": ["long-turn"],
    "rules": {"long-turn": {"level": "error", "max-sentences": 3}, "few-turns": "off"},
    "custom-rules": {"mine": {"message": {"en": "no"}, "scope": ["host"], "phrases": ["x"]}},
    "labels": {"free": ["围炉"]},
}
ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    1.0,
    "",
    " ",
    "x",
    [],
    [""],
    {},
    {"x": 1},
    "a7f3c2\n",
    "2026-02-30",
    "2026-03-10\n",
]
ODD_VALUES += ["2026-03-06t09:00:00z", "2026-03-06T25:00:00Z", "2026-03-06T09:00:00Z\n", "free", "off"]


@pytest.mark.parametrize("name", ["inbox", "discussion", "config"])
@given(data=st.data())
def test_the_quick_validator_and_jsonschema_give_one_verdict(name, data):
    document = copy.deepcopy(CONFIG) if name == "config" else parse(INBOX if name == "inbox" else HANT)
    node, key = data.draw(st.sampled_from(list(slots(document))))
    if data.draw(st.booleans()):
        node[key] = data.draw(st.sampled_from(ODD_VALUES))
    else:
        del node[key]
    valid = schema.validator(name).is_valid(document)
    assert schema.is_valid(name, document) == valid
    assert bool(schema.violations(name, document)) != valid
