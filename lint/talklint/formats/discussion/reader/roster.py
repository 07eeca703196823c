"""The roster and the host line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from talklint.formats.discussion.model import Participant
from talklint.formats.discussion.names import Names, notes_on
from talklint.formats.discussion.reader.labels import BREAK, CLEAR_LABELS, HEADING, TABLE, Line, not_of_style, of_style
from talklint.formats.discussion.reader.patterns import past, pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.model.errors import Unreadable
from talklint.model.span import Passage, Span, gaps
from talklint.text.fold import is_han

MAX_PARTICIPANTS = 1000
_LONGEST_HOST_LINE = 400
_FURTHEST_MENTION = 20_000
# A name in markup: [Ada](ada.md), [[Ada]], `Ada`, <b>Ada</b>
_MARKED_UP = re.compile(
    r"\[([^\[\]]{1,80})\]\([^()\s./#]*+[./#][^()\s]*+\)|\[\[([^\[\]]{1,80})\]\]|`([^`(]{1,80})`"
    r"|<\w++>([^<(]{1,80})</\w++>"
)
# What ends the name of `Ada (skill) - description`. A hyphen between two letters may be a part of it.
_NAME_END = re.compile(r"[(:,—–―|]|(?<=\w)「| -|-(?![^\W_])|(?<![^\W_])-|(?<=\S)\*\*|$")
_PARENTHESES = re.compile(r"[ *]*\(([^()]*)\)")
# ada-perspective, with any note after it
_SKILL = re.compile(r"`?([a-z0-9][\w.-]*)`?(?:[,;] *(.*))?")
# What stands before the description
_SEPARATOR = re.compile(r"\**[ ]*(?:[:,—–―|-]{1,2}|(?=\S))")
# One item of `Ada (a, b), Ben`
_LIST_ITEM = re.compile(r"(?:\([^()]{0,200}\)|[^、,;/→])+")
_LINE_BREAK = re.compile(r"<br ?/?>")
# Ada · Ben, Ada | Ben, and a space between Chinese names
_GAP = re.compile(r" [·•] |\||(?<=[^\x00-(+-\x7f]) +(?=[^\x00-)+-\x7f])")


def read_roster(source: RecordSource, label: Line, value: Passage, below: Sequence[Line]) -> tuple[Participant, ...]:
    """The people on the label's own line, or in the table or list below it."""
    inline = _one_line_roster(source, value)
    people = [] if inline else list(_from_table(source, below))
    if not people:
        spans = _listed(source, _roster_lines(label, below, bool(inline)), bool(inline)) or inline
        people = [person for span in spans[: MAX_PARTICIPANTS + 1] if (person := _participant(source, *span))]
    if len(people) > MAX_PARTICIPANTS:
        raise Unreadable("too-many-participants", MAX_PARTICIPANTS)
    return tuple(people)


def marked_hosts(source: RecordSource, people: Sequence[Participant]) -> tuple[str, ...]:
    """Those whom the roster calls the host: `owner (host)`, `director; moderator`."""
    words = source.vocabulary.words["host"]
    return tuple(
        person.name
        for person in people
        if any(note.startswith(words, past("before-host", note)) for note in notes_on(person))
    )


def read_hosts(
    source: RecordSource, value: Passage, below: Sequence[Line], people: Sequence[Participant]
) -> tuple[str, ...]:
    """The hosts by their roster names, or else the first one as it is written."""
    names = Names(people, source.vocabulary)
    if value.folded in names.exact or value.folded in source.vocabulary.sets["orchestrator"]:
        return (names.exact.get(value.folded, value.text),)
    text = value.folded[:_LONGEST_HOST_LINE]
    # `Default (Ada)`, `Ada, then Ben in turn`, `Round 1: Ada`, and a list of such items below the label
    if text.startswith(source.vocabulary.words["default-host"]) or pattern("names-hosts").search(text):
        listed = [line.text for line in takewhile(lambda line: line.marker, below)]
        if named := names.all_in(" ".join((text, *listed))[:_LONGEST_HOST_LINE]):
            return tuple(named)
    verb = pattern("after-host").search(text, 1)
    return _listed_hosts(source, value._replace(folded=text[: verb.start()]) if verb else value, names)


def _listed_hosts(source: RecordSource, value: Passage, names: Names) -> tuple[str, ...]:
    items = islice(_items(source, value), MAX_PARTICIPANTS)
    written = [host for item in items if (host := _participant(source, *item))]
    on_roster = [name for host in written for name in _hosts_meant(names, source.folded[host.start : host.end])]
    return tuple(dict.fromkeys(on_roster)) or tuple(host.name for host in written[:1])


def _hosts_meant(names: Names, written: str) -> list[str]:
    if name := names.find(written):
        return [name]
    return [name for full, name in names.exact.items() if len(full) > 1 and full in written]


def _items(source: RecordSource, value: Passage) -> Iterator[tuple[int, int]]:
    """The items of `Ada, Ben (a note) and Cy, 3 in all`."""
    folded = _LINE_BREAK.sub(lambda found: "、" * len(found[0]), value.folded)
    count = pattern("head-count").search(folded, max(0, len(folded) - 20))
    for item in _LIST_ITEM.finditer(folded[: count.start()] if count else folded):
        whole = Span(value.start + item.start(), value.start + item.end())
        yield from (source.trim(*part, " 。.[]\"'") for part in _split(source, whole, pattern("spaced-conjunction")))


def _split(source: RecordSource, item: Span, separator: re.Pattern[str]) -> list[Span]:
    """The parts of `item` between the separators that stand outside parentheses."""
    masked = re.sub(r"(?<=\()[^()]{1,200}(?=\))", lambda note: "_" * len(note[0]), source.folded[item.start : item.end])
    found = (Span(item.start + it.start(), item.start + it.end()) for it in separator.finditer(masked))
    return list(gaps(item.start, item.end, found))


def _one_line_roster(source: RecordSource, value: Passage) -> list[Span]:
    """Its last item may be several people, unless that is someone's label further down."""
    items = [Span(start, end) for start, end in _items(source, value) if start < end] if value.folded else []
    if not items or source.folded.find(source.folded[items[-1].start : items[-1].end], items[-1].end) >= 0:
        return items
    if len(items) == 1:
        items = _split(source, items[0], _GAP)
    return [*items[:-1], *_split(source, items[-1], pattern("unspaced-conjunction"))]


def _roster_lines(label: Line, below: Sequence[Line], has_value: bool) -> list[Line]:
    """The lines below the roster's label that are one person each."""
    lines = not_of_style(below, BREAK, *TABLE)
    nested = [line for line in lines if line.indent > label.indent]
    if label.marker and (has_value or nested):
        lines = nested
    return of_style(lines, HEADING) or _first_list(lines) or ([] if has_value else lines)


def _first_list(lines: Sequence[Line]) -> list[Line]:
    """The outer items. A list further down, under a label of its own, is about something else."""
    items = [line for line in lines if line.marker]
    outer = [line for line in lines if items and line.indent <= items[0].indent]
    # If the first list has a label too, the labels only sort the people into groups.
    if outer and not _is_list_label(outer[0]):
        outer = list(takewhile(lambda line: not _is_list_label(line), outer))
    return [line for line in outer if line.marker]


def _is_list_label(line: Line) -> bool:
    return line.style in CLEAR_LABELS and not line.marker


def _listed(source: RecordSource, lines: Sequence[Line], has_value: bool) -> list[Span]:
    """A line for each person, unless a single line lists them all."""
    if len(lines) == 1 and not has_value and lines[0].style not in CLEAR_LABELS:
        items = [Span(*item) for item in _items(source, source.field(lines[0].body, lines[0].end))]
        if not lines[0].marker or all(item.end - item.start < 9 for item in items):
            return items
    return [Span(line.body, line.end) for line in lines]


def _from_table(source: RecordSource, lines: Sequence[Line]) -> Iterator[Participant]:
    rows = [cells for _, cells in source.table(lines)]
    titles = [cell.folded for cell in rows[0]] if rows else []
    name_at, skill_at = source.column(titles, "holder-column"), source.column(titles, "skill-column")
    for cells in rows if name_at is None and skill_at is None else rows[1:]:
        if person := _from_row(source, cells, name_at or 0, skill_at):
            yield person


def _from_row(source: RecordSource, cells: Sequence[Passage], name_at: int, skill_at: int | None) -> Participant | None:
    person = _participant(source, cells[name_at].start, cells[name_at].end)
    if person is None:
        return None
    skill = _SKILL.fullmatch(cells[skill_at].text) if skill_at else None
    notes = [person.description, *(cell.text for at, cell in enumerate(cells) if at > name_at and at != skill_at)]
    return person._replace(skill=skill[1] if skill else person.skill, description="; ".join(filter(None, notes)))


def _participant(source: RecordSource, start: int, end: int) -> Participant | None:
    """`Ada (ada-perspective) - description`"""
    name_start, name_end, at = _name(source.folded, start, end)
    name = source.passage(name_start, name_end, " *_】」")
    if not name.text:
        return None
    skill = ""
    notes = []
    while parentheses := _PARENTHESES.match(source.folded, at, end):
        at = parentheses.end()
        note = source.text[parentheses.start(1) : parentheses.end(1)].strip()
        slug = _SKILL.fullmatch(note)
        if slug and not skill and slug[1] not in source.vocabulary.sets["host"]:
            skill, note = slug[1], slug[2] or ""
        notes.append(note)
    if separator := _SEPARATOR.match(source.folded, at, end):
        notes.append(source.field(separator.end(), end).text)
    return Participant(name.start, name.end, name.text, skill, "; ".join(filter(None, notes)))


def _name(folded: str, start: int, end: int) -> tuple[int, int, int]:
    """Where the name in a roster item starts and ends, and where the rest of the item starts."""
    while start < end and not folded[start].isalnum():
        if marked := _MARKED_UP.match(folded, start, end):
            return *marked.span(marked.lastindex or 0), marked.end()
        if folded[start] in "[{":
            break
        start += 1
    found = _NAME_END.search(folded, start, end)
    at = _before_description(folded, start, found.start() if found else end, end)
    return start, at, at


def _before_description(folded: str, start: int, name_end: int, end: int) -> int:
    """In Chinese a bare hyphen joins the parts of a name, or else starts the description.

    It joins them if a skill or a description still follows, if there is a second one, or if the words stay together
    further down.
    """
    name = folded[start:name_end].rstrip()
    head, _, tail = name.partition("-")
    if not tail or not is_han(head[-1:]) or "-" in tail or folded[name_end:end].lstrip(" *")[:1] in tuple("(:-—–"):
        return name_end
    return name_end if folded.find(name, end, end + _FURTHEST_MENTION) >= 0 else start + len(head)
