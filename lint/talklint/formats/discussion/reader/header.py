"""A record's title, date, topic, roster and host."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from talklint.formats.discussion.model import CONSENSUS, OPENING, REQUIRED_PHASES, Header
from talklint.formats.discussion.reader.dates import iso_date
from talklint.formats.discussion.reader.labels import (
    BARE,
    BOLD,
    BRACKET,
    BREAK,
    CLEAR_LABELS,
    DELIMITER,
    HEADING,
    TABLE,
    Line,
    is_wrapped_in_bold,
    undecorated,
)
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.roster import marked_hosts, read_hosts, read_roster
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.titles import CONCLUDING, DISCUSSION, FOOTER, bare_title
from talklint.model.span import Passage, Span
from talklint.text.titles import first_heading, title_suffix
from talklint.text.vocabulary import Vocabulary

_REQUIRED_FIELDS = ("date", "topic", "host", "participants")
_FIELDS = (*_REQUIRED_FIELDS, "status", "continues")
_LATEST_HEADER_LINE = 30
_NO_VALUE = Passage(0, 0, "", "")


class _Field(NamedTuple):
    """A field's own line, its value on that line, and the lines below it. Any other heading has no `name`."""

    name: str
    line: Line
    value: Passage
    below: list[Line]


def read_header(source: RecordSource, lines: Sequence[Line]) -> tuple[Header, Sequence[Line]]:
    """The header, and the lines of the body."""
    title, topic_in_title = _title(source, lines)
    above = lines[: bisect_right(lines, title.start, key=lambda line: line.start)] if title else []
    fields_above = _fields(source, above[:-1])
    found, body = _fields_and_body(source, lines[len(above) :], has_front_matter=len(fields_above) > 1)
    chosen = _chosen(source, [*found, *fields_above])
    values = {name: _value(source, field) for name, field in chosen.items()}
    if topic_in_title:
        values.setdefault("topic", topic_in_title)
    roster, host = chosen.get("participants"), chosen.get("host")
    date, status = values.get("date", _NO_VALUE), values.get("status", _NO_VALUE)
    people = read_roster(source, roster.line, roster.value, roster.below) if roster else ()
    below = lines[len(above) : len(lines) - len(body)]
    header = Header(
        end=below[-1].end if below else (title or _NO_VALUE).end,
        title=title,
        fields=values,
        lines={name: Span(field.line.start, field.line.end) for name, field in chosen.items()},
        date=iso_date(date.folded) or date.text,
        participants=people,
        hosts=read_hosts(source, values["host"], host.below, people) if host else marked_hosts(source, people),
        in_progress=source.vocabulary.has("in-progress", status.folded),
    )
    return header, _after_recap(source, body)


def _title(source: RecordSource, lines: Sequence[Line]) -> tuple[Passage | None, Passage | None]:
    """The title, and the topic if that follows it after a colon."""
    span = first_heading(source.text)
    if span is None:
        return None, None
    title = source.passage(*span)
    words = source.vocabulary.words
    suffix = title_suffix(title.folded, words["record-title"], words["before-topic"])
    if suffix is None:
        line = next((line for line in lines if line.end >= title.start), None)
        return None if line and _starts_body(line, source.vocabulary) else title, None
    has_topic = title.folded.startswith(":", suffix)
    return title, source.field(title.start + suffix + 1, title.end) if has_topic else None


@lru_cache(maxsize=1024)
def _field_named(label: str, vocabulary: Vocabulary) -> str:
    """`Date of meeting` and `Participant list` name fields. A sentence with such a word in it does not."""
    bare = bare_title(undecorated(label.partition("(")[0] or label).words)
    found = vocabulary.find(bare, *_FIELDS)
    if found is None or bare.startswith(vocabulary.words[FOOTER]) or pattern("count-label").search(bare):
        return ""
    name, start, end = found
    others = bare[:start] + bare[end:]
    is_bilingual = others.strip(" /|·") in vocabulary.sets[name]
    return name if is_bilingual or len(others) <= (12 if bare.isascii() else 4) else ""


def _starts_body(line: Line, vocabulary: Vocabulary) -> bool:
    if line.part not in (DISCUSSION, *REQUIRED_PHASES, *CONCLUDING) or line.level == 1 or not line.alone:
        return False
    return (line.style == HEADING and line.part != DISCUSSION) or not _field_named(line.label, vocabulary)


def _fields_and_body(
    source: RecordSource, lines: Sequence[Line], has_front_matter: bool
) -> tuple[list[_Field], Sequence[Line]]:
    end = _body_start(source, lines, 0)
    fields = _fields(source, lines[:end])
    if not fields and not has_front_matter:
        end = _body_start(source, lines, _first_late_field(source, lines))
        fields = _fields(source, lines[:end])
    # Titles of no known kind after the last field may be the first phases.
    last_field = max((field.line.start for field in fields if field.name), default=0)
    unknown = next((field.line for field in fields if field.line.start > last_field), None)
    return fields, lines[lines.index(unknown) if unknown else end :]


def _body_start(source: RecordSource, lines: Sequence[Line], first: int) -> int:
    return next((at for at in range(first, len(lines)) if _starts_body(lines[at], source.vocabulary)), len(lines))


def _first_late_field(source: RecordSource, lines: Sequence[Line]) -> int:
    """A subtitle or a table of contents above the fields may look like the body."""
    named = [field for field in _fields(source, lines[:_LATEST_HEADER_LINE]) if field.name]
    return lines.index(named[0].line) if len({field.name for field in named}) > 1 else 0


def _fields(source: RecordSource, lines: Sequence[Line]) -> list[_Field]:
    fields: list[_Field] = []
    rows = {line.start: cells for line, cells in source.table(lines)}
    heads = {above.start for above, line in pairwise(lines) if line.style == DELIMITER}
    for line in lines:
        cells = rows.get(line.start, [])
        is_roster = line.start in heads and _are_roster_columns(source, cells)
        field = _Field("participants", line, _NO_VALUE, [line]) if is_roster else _field_at(source, line, cells)
        if fields and (field is None or _is_in_roster(source, field, fields[-1])):
            fields[-1].below.append(line)
        elif field and (fields or field.name):
            fields.append(field)
    return fields


def _are_roster_columns(source: RecordSource, cells: Sequence[Passage]) -> bool:
    """`| Participant | Skill |` starts the roster, even with no label above it."""
    titles = [cell.folded for cell in cells]
    if source.column(titles, "holder-column") != 0:
        return False
    return len(titles) > 2 or source.column(titles, "skill-column") is not None


def _field_at(source: RecordSource, line: Line, cells: Sequence[Passage]) -> _Field | None:
    vocabulary = source.vocabulary
    if len(cells) > 1:
        name = _field_named(cells[0].folded, vocabulary)
        return _Field(name, line, cells[1], []) if name else None
    name = _field_named(line.label, vocabulary) if line.style in (*CLEAR_LABELS, BARE) else ""
    if name and (line.style != BARE or line.label in vocabulary.sets[name]):
        left_open = is_wrapped_in_bold(line.label, source.folded[line.rest : line.end])
        return _Field(name, line, source.field(line.rest, line.end - 2 * left_open), [])
    return _Field("", line, _NO_VALUE, []) if line.style == HEADING else None


def _is_in_roster(source: RecordSource, field: _Field, last: _Field) -> bool:
    """Below the roster's label, `- Ada (host): …`, a table's rows and lower headings are people."""
    line, roster = field.line, last.line
    if last.name != "participants" or last.value.text:
        return False
    if not field.name:
        return line.level > roster.level > 0
    if not line.marker or line.label.strip("* ") in source.vocabulary.sets[field.name]:
        return line.style in TABLE
    return line.marker != roster.marker or line.indent > roster.indent


def _chosen(source: RecordSource, fields: Sequence[_Field]) -> dict[str, _Field]:
    """The first field of each name. Of `Time: 8 pm` and `Date: …`, it is the one that holds a date."""
    chosen: dict[str, _Field] = {}
    for field in fields:
        if field.name:
            chosen.setdefault(field.name, field)
    dates = [field for field in fields if field.name == "date"]
    if len(dates) > 1:
        chosen["date"] = next((it for it in dates if iso_date(_value(source, it).folded)), dates[0])
    for field in list(chosen.values()):
        chosen |= {part.name: part for part in _sharing_a_line(source, field, chosen)}
    return chosen


def _sharing_a_line(source: RecordSource, field: _Field, known: Collection[str]) -> Iterator[_Field]:
    """The fields of `**Date**: … | **Host**: …`, where a required one is not `known` yet."""
    missing = [name for name in _REQUIRED_FIELDS if name not in known]
    if not missing or ":" not in field.value.folded:
        return
    names = "|".join(f"(?P<{name}>{source.vocabulary.either(name)})" for name in missing)
    next_label = re.compile(rf"(?:[|·;,] ?| )\*{{0,2}}(?:{names})\*{{0,2}}:\*{{0,2}}")
    name, start = field.name, field.value.start
    for label in next_label.finditer(source.folded, start, field.value.end):
        yield _Field(name, field.line, source.field(*source.trim(start, label.start(), " |·;,")), [])
        name, start = str(label.lastgroup), label.end()
    yield _Field(name, field.line, source.field(start, field.value.end), field.below)


def _value(source: RecordSource, field: _Field) -> Passage:
    """The value on the field's line or, as in a `## Topic` section, on the next."""
    below = next((line for line in field.below if line.style not in (BREAK, *TABLE)), None)
    if field.value.text or below is None or (below.style == BOLD and below.rest < below.end):
        return field.value
    return source.field(below.body, below.end)


def _after_recap(source: RecordSource, body: Sequence[Line]) -> Sequence[Line]:
    """Leave out the conclusion of an earlier discussion, where that is recalled above this one."""
    titles = (at for at, line in enumerate(body) if line.part in REQUIRED_PHASES and line.alone and not line.marker)
    above = body[: next(titles, -1) + 1]
    recap = next((it for it in above if it.part in CONCLUDING and it.style in (HEADING, BOLD, BRACKET)), None)
    return body if recap is None else _from_opening(source, body, above.index(recap), len(above))


def _from_opening(source: RecordSource, body: Sequence[Line], recap: int, stop: int) -> Sequence[Line]:
    """A conclusion above the opening may also be this discussion's own, put first."""
    start = next((at for at in range(recap, stop) if body[at].part in (DISCUSSION, OPENING) and body[at].alone), 0)
    concludes_again = any(line.part == CONSENSUS for line in body[start:])
    is_earlier = concludes_again or source.vocabulary.has("last-time", source.folded[: body[recap].end])
    return body[start:] if is_earlier else body
