"""Stage 3: the header, with its title, date, topic, roster and hosts."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date

from talklint.formats.discussion.model import Header, Participant, Unplaced
from talklint.formats.discussion.names import Names, notes_on
from talklint.formats.discussion.reader.lines import (
    BOLD,
    BREAK,
    DELIMITER,
    HEADING,
    ROW,
    TEXT,
    Line,
    RecordSource,
    pattern,
)
from talklint.formats.discussion.reader.sections import FIELDS, Section, field_named
from talklint.model.errors import Unreadable
from talklint.model.span import Passage, Span, gaps
from talklint.text.fold import fold
from talklint.text.titles import first_heading, title_suffix
from talklint.text.vocabulary import find_words

MAX_PARTICIPANTS = 1000
_NO_VALUE = Passage(0, 0, "", "")
# A label inside a line: the `**Host**:` of `**Date**: 2026-03-24 | **Host**: Ada`
_INNER_LABEL = re.compile(r"(?:(\*\* *)|(?<=[\s|·;,。?]))([^\W\d]{2,12}+)(?:\*{0,2}:|(?(1)\*\*\s|$^))")
# The name of `**Ada** (ada-perspective) - accountant`, also in a link or a tag. A hyphen may be a part of it.
_NAME = re.compile(
    r"""(?: [^\w\[{<] | _ )*+
    (?: \[([^\[\]]++)\]\([^()\s./\#]*+[./\#][^()\s]*+\) | \[\[([^\[\]]++)\]\] | <\w++>([^<(]++)</\w++>
      | ( (?: [^(:,—–―|「*`\s-] | [ \t](?!-) | (?<![一-鿿])\n | (?<=[^\W_])-(?=[^\W_]) | \*(?!\*) )*+ ) `? )""",
    re.VERBOSE,
)
# A nickname in a name: "Deacon" Miles
_NICKNAME = re.compile(r""""[^"]+"|“[^“”]+”|「[^「」]+」|(?<!\w)'[^']+'""")
_PARENTHESES = re.compile(r"[\s*]*+\(([^()]*)\)")
# ada-perspective, with any note after it
_SKILL = re.compile(r"`?([a-z0-9][\w.-]*)`?(?:[,，;；] *(.*))?")
# What stands before the description
_SEPARATOR = re.compile(r"\**\s*(?:[:,—–―|-]{1,2}|(?=\S))")
_DATE_FORMS = ("year-first", "month-first", "day-first", "spelled-out")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def read_header(source: RecordSource, lines: Sequence[Line]) -> Header:
    title, topic_in_title = _title(source, lines)
    fields = _fields(source, [it for it in lines if not (title and it.start <= title.start < it.end)])
    values = {name: _value(source, field) for name, field in fields.items()}
    if topic_in_title:
        values.setdefault("topic", topic_in_title)
    is_broken = any(table.start < lines[-1].end for table in source.broken_tables if lines)
    people = _roster(source, fields["participants"]) if "participants" in fields and not is_broken else ()
    if len(people) > MAX_PARTICIPANTS:
        raise Unreadable("too-many-participants", MAX_PARTICIPANTS)
    day, status = values.get("date", _NO_VALUE), values.get("status", _NO_VALUE)
    return Header(
        end=lines[-1].end if lines else 0,
        title=title,
        fields=values,
        lines={name: Span(field.title.start, field.title.end) for name, field in fields.items()},
        date=iso_date(day.folded) or day.text,
        participants=people,
        hosts=_hosts(source, fields["host"], people) if "host" in fields else _marked_hosts(source, people),
        in_progress=source.vocabulary.has("in-progress", status.folded),
    )


def unlabelled_fields(
    source: RecordSource, lines: Sequence[Line], header: Header, speakers: Collection[str]
) -> Iterator[Unplaced]:
    """Where a field is missing, the header may have it under no known label: a date, or the `speakers` listed."""
    values = [*header.fields.values(), *filter(None, [header.title])]
    others = [line for line in lines if not any(it.start < line.end and line.start < it.end for it in values)]
    listing = [
        it for it in others if "participants" not in header.fields and any(find_words(source.content(it), speakers))
    ]
    dated = [it for it in others if "date" not in header.fields and iso_date(source.content(it))]
    for cause, found in (("roster", listing), ("date", dated)):
        yield from (Unplaced(line.body, line.end, cause) for line in found[:1])


def _title(source: RecordSource, lines: Sequence[Line]) -> tuple[Passage | None, Passage | None]:
    """The title, and the topic if that follows it after a colon or a bar."""
    span = first_heading(source.text)
    if span is None or not lines or span[0] > lines[-1].end:
        return None, None
    title, words = source.passage(*span), source.vocabulary.words
    suffix = title_suffix(title.folded, words["record-title"], words["before-topic"])
    suffix = title.folded.find(":") if suffix is None else suffix
    has_topic = suffix > 0 and title.folded.startswith((":", "|"), suffix)
    return title, source.field(title.start + suffix + 1, title.end) if has_topic else None


def _fields(source: RecordSource, lines: Sequence[Line]) -> dict[str, Section]:
    """The first field of each name, with the lines below it."""
    vocabulary = source.vocabulary
    fields = [Section("", Line(0, 0, 0, 0, BREAK), [])]
    for line in _one_field_each(source, lines):
        last, content = fields[-1], source.content(line)
        if line.style == TEXT and any(content in vocabulary.sets[name] for name in FIELDS):
            line = line._replace(words=content, rest=line.end)
        name = field_named(line.words, vocabulary)
        if line.style == ROW and last.kind != "participants" and _heads_roster(source, line):
            fields.append(Section("participants", line._replace(rest=line.end), [line]))
        elif (name or line.style == HEADING) and not _is_on_roster(
            line, last, line.words in vocabulary.sets.get(name, ())
        ):
            fields.append(Section(name, line, []))
        else:
            last.lines.append(line)
    # Of `Time: 8 pm` and `Date: …`, the date is the one that holds a date.
    fields.sort(key=lambda it: it.kind == "date" and not iso_date(_value(source, it).folded))
    return {field.kind: field for field in reversed(fields) if field.kind}


def _one_field_each(source: RecordSource, lines: Sequence[Line]) -> Iterator[Line]:
    """A formatter joins the header's lines. So a field that has no line of its own may start inside another's."""
    vocabulary = source.vocabulary
    missing = set(FIELDS).difference(field_named(line.words, vocabulary) for line in lines)
    for line in lines:
        labels = _INNER_LABEL.finditer(source.folded, line.body + 3, line.end)
        # Plain words with a colon may be part of the value, unless they are the field's very name.
        named = ((it, field_named(it[2], vocabulary)) for it in labels)
        starts = [it.start() for it, name in named if name in missing and (it[1] or it[2] in vocabulary.sets[name])]
        yield from source.split(line, starts)


def _heads_roster(source: RecordSource, row: Line) -> bool:
    """`| Participant | Skill |` starts the roster, even with no label above it."""
    return row.words in source.vocabulary.sets["holder-column"] and not any(
        pattern("between-people").search(it.folded) for it in source.table([row])[0][1][1:2]
    )


def _is_on_roster(line: Line, last: Section, is_key_word: bool) -> bool:
    """Below the roster's label, a table's rows, lower headings and `- Host Ada: …` are people."""
    roster = last.title
    if last.kind != "participants" or roster.rest < roster.end:
        return False
    is_item = line.marker and (line.marker != roster.marker or line.indent > roster.indent)
    return line.style == ROW or line.level > roster.level > 0 or bool(is_item and not is_key_word)


def _value(source: RecordSource, field: Section) -> Passage:
    """The value on the field's line or, as in a `## Topic` section, below it."""
    line, start = field.title, field.title.rest
    below = next((it for it in field.lines if it.style not in (BREAK, ROW, DELIMITER)), None)
    if start == line.end and below and below.style != BOLD:
        line, start = below, below.body
    # The bold of `**Topic: x**` and the bar that closes a row are no part of the value.
    marks = "|" * (line.style == ROW) + "*" * (source.folded[line.body : start].count("**") % 2)
    return source.field(start, line.end, marks)


def _roster(source: RecordSource, field: Section) -> tuple[Participant, ...]:
    """The people on the label's own line, or in the table or the list below it."""
    label, lines = field.title, [line for line in field.lines if line.style not in (BREAK, DELIMITER)]
    inline = _people_in(source, _value(source, field)) if label.rest < label.end else []
    if not inline and (rows := source.table(lines)):
        return tuple(_from_table(source, [cells for _, cells in rows]))
    items = [it for it in lines if it.marker and (it.indent > label.indent or not (label.marker and inline))]
    outer = [it for it in lines if it.level] or [it for it in items if it.indent <= items[0].indent]
    if not outer and (inline or len(lines) == 1):
        return tuple(inline or _people_in(source, _value(source, field)))
    # A list further down, under a label of its own, is about something else, unless the first has a label too.
    stop = next((it.start for it in lines if it.words and not it.marker and not it.level), len(source.text))
    outer = [it for it in outer if it.start < stop] or outer or lines
    return tuple(filter(None, (_participant(source, line.body, line.end) for line in outer)))


def _people_in(source: RecordSource, value: Passage) -> list[Participant]:
    """The people of `Ada, Ben (a note) and Cy, 3 in all`."""
    masked = _PARENTHESES.sub(lambda note: "(" * len(note[0]), pattern("head-count").sub("", value.folded))
    # Where 、 parts the names, a comma starts a remark.
    masked = masked.replace(",", "(") if "、" in masked else masked
    cuts = list(pattern("between-people").finditer(masked)) or list(pattern("gap-between-people").finditer(masked))
    spans = gaps(
        value.start, value.start + len(masked), (Span(value.start + it.start(), value.start + it.end()) for it in cuts)
    )
    return list(filter(None, (_participant(source, *source.trim(*span, "。.[]")) for span in spans)))


def _from_table(source: RecordSource, rows: Sequence[Sequence[Passage]]) -> Iterator[Participant]:
    name_at, skill_at = source.column(rows[0], "holder-column"), source.column(rows[0], "skill-column")
    for cells in rows if name_at is None and skill_at is None else rows[1:]:
        if person := _participant(source, cells[name_at or 0].start, cells[name_at or 0].end):
            skill = _SKILL.fullmatch(cells[skill_at].text) if skill_at else None
            notes = [person.description, *(it.text for at, it in enumerate(cells) if (name_at or 0) < at != skill_at)]
            yield person._replace(skill=skill[1] if skill else person.skill, description="; ".join(filter(None, notes)))


def _participant(source: RecordSource, start: int, end: int) -> Participant | None:
    """`Ada (ada-perspective) - description`"""
    found = _NAME.match(source.folded, start, end)
    name = source.field(*found.span(found.lastindex or 0), "*_】」\"”'") if found else _NO_VALUE
    if not (found and name.text):
        return None
    # Quotation marks around a whole name are no part of it. Those around its first or last word are.
    for first, last in (it.span() for it in _NICKNAME.finditer(source.folded, start, end)):
        if name.start < first < name.end < last or first < name.start < last < name.end:
            name = source.field(min(first, name.start), max(last, name.end))
    at, skill, notes = found.end(), "", []
    while parentheses := _PARENTHESES.match(source.folded, at, end):
        at, note = parentheses.end(), source.field(*parentheses.span(1)).text
        slug = _SKILL.fullmatch(note)
        if slug and not skill and slug[1] not in source.vocabulary.sets["host"]:
            skill, note = slug[1], slug[2] or ""
        notes.append(note)
    if separator := _SEPARATOR.match(source.folded, at, end):
        notes.append(source.field(separator.end(), end).text)
    return Participant(name.start, name.end, name.text, skill, "; ".join(filter(None, notes)))


def _hosts(source: RecordSource, field: Section, people: Sequence[Participant]) -> tuple[str, ...]:
    """The hosts by their roster names, or else the first one as it is written."""
    names, value = Names(people, source.vocabulary), _value(source, field)
    if value.folded in names.exact or value.folded in source.vocabulary.sets["orchestrator"]:
        return (names.exact.get(value.folded, value.text),)
    # `Default (Ada)`, `Ada, then Ben in turn`, `Round 1: Ada`, and a list of such items below the label
    listed = " ".join((value.folded, *(source.content(line) for line in field.lines if line.marker)))
    if pattern("names-hosts").search(value.folded) and (named := names.all_in(listed)):
        return tuple(named)
    written = [host.name for host in _people_in(source, value)]
    on_roster = [name for host in written if (name := names.find(pattern("after-host").sub("", fold(host))))]
    return tuple(dict.fromkeys(on_roster)) or tuple(written[:1])


def _marked_hosts(source: RecordSource, people: Sequence[Participant]) -> tuple[str, ...]:
    """Those whom the roster calls the host: `owner (host)`, `director; moderator`."""
    notes = ((it.name, pattern("before-host").sub("", note)) for it in people for note in notes_on(it))
    return tuple(dict.fromkeys(name for name, note in notes if note.startswith(source.vocabulary.words["host"])))


def iso_date(folded: str) -> str | None:
    """None if there is no date, or if it could be two, as 03/04/2026 could."""
    with suppress(ValueError):
        for form in _DATE_FORMS:
            if found := pattern(form).search(folded):
                return date(*map(_number, found.group("year", "month", "day"))).isoformat()
        if found := pattern("year-last").search(folded):
            month, day = sorted(map(int, found.group(1, 2)))
            return date(int(found[3]), month, day).isoformat() if day > 12 or day == month else None
    return None


def _number(written: str) -> int:
    """The value of digits, of a month's name, or of Chinese numerals."""
    if written.isascii() and written.isalpha():
        return _MONTHS.index(written) + 1
    digits = [int(unicodedata.numeric(character, 0)) for character in written]
    if 10 not in digits:
        return int("".join(map(str, digits)))
    at = digits.index(10)
    return 10 * (sum(digits[:at]) or 1) + sum(digits[at + 1 :])
