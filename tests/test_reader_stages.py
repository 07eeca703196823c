"""The record reader's stages after the blocks, each by itself, and what it once misread."""

import gc

import pytest

from samples import ENGLISH, HANS, between, parse, rules, swap
from talklint.formats.discussion.reader.document import read_record
from talklint.formats.discussion.reader.header import read_header
from talklint.formats.discussion.reader.labels import read_lines, undecorated
from talklint.formats.discussion.reader.people import settle_speakers
from talklint.formats.discussion.reader.roles import read_roles
from talklint.formats.discussion.reader.sections import cut_sections
from talklint.formats.discussion.reader.skips import Skips
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.structure import is_structure
from talklint.text.vocabulary import vocabulary

HEADER = "# Mengdie Discussion Record\n\nTopic: Bikes\nParticipants: Ada Byron, Ben Okri\nHost: Cy\n\n## Discussion\n"


def lines_of(text):
    source = RecordSource(text, vocabulary())
    return source, read_lines(source.folded, source.blocks, source.vocabulary)


def roles_of(body):
    source, lines = lines_of(HEADER + body)
    header, lines = read_header(source, lines)
    speakers, habits = settle_speakers(source, header, lines)
    return read_roles(source, speakers, habits, Skips(source, speakers.names), lines)[1:]


def test_comments_are_blank_and_left_out_of_a_passage():
    source, lines = lines_of("<!-- a\n\n# b\n--> one <!-- c -->two `<!--`\n```\n<!-- d -->\n```")
    assert [line.style for line in lines] == ["text", "literal"]
    assert source.passage(lines[0].body, lines[0].end).text == "one two `<!--`"
    assert len(source.comments) == 2


@pytest.mark.parametrize(
    ("text", "style", "words", "notes", "rest"),
    [
        ("Ada: yes", "plain", "ada", (), "yes"),
        ("- 🎤 **Ada** (host): yes", "bold", "ada", ("host",), "yes"),
        ("**Ada:** yes: really", "bold", "ada", (), "yes: really"),
        ("**【Ada】** 我说：好", "bracket", "ada", (), "我说：好"),
        ("[20:15] <b>Ada:</b> yes", "plain", "ada", (), "yes"),
        ("#### Ada", "heading", "ada", (), ""),
        ("「Ada」：yes", "enclosed", "ada", (), "yes"),
        ("Ada", "bare", "ada", (), ""),
        ("Is that so? Then: no", "text", "", (), "Is that so? Then: no"),
        ("\\ Ada: yes", "literal", "", (), "\\ Ada: yes"),
    ],
)
def test_a_label_is_taken_out_of_its_decoration(text, style, words, notes, rest):
    (line,) = lines_of(text)[1]
    assert (line.style, *undecorated(line.label), text[line.rest :]) == (style, words, notes, rest)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("### 💬 4. On to the free discussion", "free"),
        ("**Part 2: Round 1**", "round-1"),
        ("Round 2", "round-2"),
        ("### Encore 2", "encore-round"),
        ("**I said so in the first round**", ""),
        ("Round 2 was long", ""),
    ],
)
def test_the_part_that_a_label_names(text, part):
    assert lines_of(text)[1][0].part == part


def test_the_header_ends_where_the_body_starts():
    header, body = read_header(*lines_of(HEADER + "Topic: not this one"))
    assert ([it.name for it in header.participants], header.hosts) == (["Ada Byron", "Ben Okri"], ("Cy",))
    assert (header.fields["topic"].text, body[0].part) == ("Bikes", "discussion")


def test_each_line_has_a_role():
    title, turn, skip, detail, row, text = roles_of(
        "### Round 1\nByron: yes\nBen skips this round\n- Why unresolved: cost\n| a | b |\nWell, then."
    )
    assert (title.title, turn.speaker.name, skip.skips[0].name) == ("round-1", "Ada Byron", "Ben Okri")
    assert detail.detail == "reason"
    assert not any((*row[1:], *text[1:]))


@pytest.mark.parametrize(
    ("body", "kinds"),
    [
        ("### Round 1\n#### Ada\nyes\n#### Costs\n### Round 2", ["round-1", "round-2"]),
        ("### Round 1\nAda: so\n**Conclusion**: yes\nBen: no", ["round-1"]),
        (
            "## Conclusion\n**Consensus**\nyes\n## Action items\n## Encore",
            ["conclusion", "consensus", "notes", "encore"],
        ),
    ],
)
def test_a_title_opens_a_section_only_in_its_place(body, kinds):
    assert [section.kind for section in cut_sections(roles_of(body))[1:]] == kinds


@pytest.mark.parametrize("line", ["### x", "**x**: y", "ada: y", "Host: y", "```", "| a |", "---", "    x", ">"])
def test_a_line_that_a_writer_must_escape(line):
    assert is_structure(line, ["ada"], vocabulary())


@pytest.mark.parametrize("line", ["", "Plain words.", "cost: high", "- a list", "#4521", "a | b | c"])
def test_a_line_that_a_writer_may_leave(line):
    assert not is_structure(line, ["ada"], vocabulary())


def test_reading_leaves_nothing_for_the_cycle_collector():
    read_record(HANS, vocabulary())
    gc.collect()
    read_record(HANS, vocabulary())
    assert gc.collect() == 0


def speakers(text):
    return [[turn["speaker"] for turn in phase["turns"]] for phase in parse(text)["phases"]]


@pytest.mark.parametrize("fence", ["> ```", "- ```", "```text"])
def test_two_turns_that_each_quote_an_unclosed_fence(fence):
    text = swap(HANS, "成本太高。\n", f"成本太高。\n{fence}\n", "就叫停。\n\n###", f"就叫停。\n{fence}\n\n###")
    assert (speakers(text), rules(text)) == (speakers(HANS), [])


def test_a_wrapped_line_that_starts_with_a_hash():
    text = swap(HANS, "成本太高。\n", "成本太高。见工单\n#4521 的记录。\n")
    assert parse(text)["phases"][0]["turns"][1]["text"].endswith("\n#4521 的记录。")
    assert speakers(text) == speakers(HANS)


def test_an_indented_example_is_no_phase():
    example = "Like so:\n\n    ### Free discussion\n\n    **Ivo**: We should wait.\n\n    **Nell**: We should ship.\n\n"
    assert "missing-free-discussion" in rules(between(ENGLISH, "### Free discussion", "## Conclusion", example))


def test_prose_with_two_bars_is_no_table():
    text = between(HANS, "【多元观点阵列】", "【保留", "排班写作 周五 | 周六 | 周日 三栏。\n\n")
    (conclusion,) = parse(text)["conclusions"]
    assert conclusion["consensus"].endswith("三栏。")
    assert "views" not in conclusion


@pytest.mark.parametrize("note", ["本场主持人", "本場主持人", "兼任主持"])
def test_a_host_marked_on_the_roster_in_either_script(note):
    assert parse(swap(HANS, "**主持人**：沈岚\n", "", "- 书店店主", f"- 书店店主，{note}"))["hosts"] == ["沈岚"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("就叫停。\n\n【多元", "就叫停。\n\n> 注：法务已看过。\n\n【多元"),
        ("没有数据", "没有数据\n   - 负责人：顾明"),
        ("| 分歧点 |", "| 分歧点 | 来源 |"),
    ],
)
def test_a_remark_is_no_part_of_a_claim(old, new):
    assert parse(swap(HANS, old, new))["conclusions"] == parse(HANS)["conclusions"]
