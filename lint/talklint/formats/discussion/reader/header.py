"""A record's title, date, topic, roster and host."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from talklint.formats.discussion.model import LAYERS, REQUIRED_PHASES, Header
from talklint.formats.discussion.reader.dates import iso_date
from talklint.formats.discussion.reader.names import Names
from talklint.formats.discussion.reader.page import BOLD, HEADING, ROW, RULE, SPACE, TAG, TEXT, Line, Page, bare_title
from talklint.formats.discussion.reader.roster import host_names, marked_hosts, read_roster
from talklint.formats.discussion.reader.titles import CONCLUSION, DISCUSSION, FOOTER, part_named, stands_alone
from talklint.model.span import Passage, Span
from talklint.text.titles import first_heading, title_suffix
from talklint.text.vocabulary import Vocabulary

FIELDS = ("date", "topic", "host", "participants", "status", "continues")
_REQUIRED_FIELDS = FIELDS[:4]
_LATEST_HEADER = 30


class _Entry(NamedTuple):
    """A field's own line, its value on that line, and the lines below it."""

    name: str
    line: Line
    value: Passage
    below: list[Line]


@lru_cache(maxsize=1024)
def _field_named(label: str, vocabulary: Vocabulary) -> str:
    bare = bare_title(TAG.sub("", label) if "<" in label else label).partition("(")[0].strip()
    found = vocabulary.find(bare, *FIELDS)
    if found is None or bare.startswith(vocabulary.words[FOOTER]) or bare.endswith(("人数", "count")):
        return ""
    name, start, end = found
    # 讨论日期, 与会嘉宾, "Participant list", 日期 / Date; but not a sentence that has such a word in it.
    rest = bare[:start] + bare[end:]
    is_bilingual = rest.strip(" /|·") in vocabulary.sets[name]
    return name if is_bilingual or len(rest) <= (12 if bare.isascii() else 4) else ""


def _title(page: Page) -> tuple[Passage | None, Passage | None]:
    """The title, and its suffix."""
    span = first_heading(page.text)
    if span is None:
        return None, None
    title = page.passage(*span, SPACE)
    suffix = title_suffix(title.folded, page.vocabulary.words["record-title"])
    if suffix is None:
        return (None if _is_body_title(page, _line_at(page, title.start)) else title), None
    after_colon = title.folded[suffix:].startswith(":")
    return title, page.field(title.start + suffix + 1, title.end) if after_colon else None


def _line_at(page: Page, offset: int) -> Line | None:
    return next((line for line in page.lines if line.end >= offset), None)


def _is_body_title(page: Page, line: Line | None) -> bool:
    if line is None or (line.label and _field_named(line.label, page.vocabulary) and line.style != HEADING):
        return False
    named = part_named(page, line)
    if named == DISCUSSION:
        return line.level != 1 and stands_alone(page, line) and not _field_named(line.label, page.vocabulary)
    return named in (*REQUIRED_PHASES, CONCLUSION, *LAYERS) and line.level != 1 and stands_alone(page, line)


def _entries(page: Page, lines: Sequence[Line]) -> list[_Entry]:
    entries: list[_Entry] = []
    rows = dict(page.table(lines))
    for line in lines:
        in_roster = bool(entries) and entries[-1].name == "participants" and not entries[-1].value.text
        name, value = "", None
        if line.label:
            name = _field_named(line.label, page.vocabulary)
        elif line.style == TEXT and line.end - line.body < 16:
            name = next((it for it in FIELDS if page.unfenced[line.body : line.end] in page.vocabulary.sets[it]), "")
            value = page.field(line.end, line.end)
        elif len(cells := rows.get(line, [])) > 1 and not in_roster:
            name, value = _field_named(cells[0].folded, page.vocabulary), cells[1]
        if name and in_roster and line.bullet and line.label.strip("* ") not in page.vocabulary.sets[name]:
            # `- 王五（主持人）：…` and `- 角色A：…` are people.
            name = name if line.bullet == entries[-1].line.bullet and line.indent <= entries[-1].line.indent else ""
        if name:
            entries.append(_Entry(name, line, value or page.value(line), []))
        elif line.style == HEADING and entries and not (in_roster and line.level > entries[-1].line.level > 0):
            entries.append(_Entry("", line, page.value(line), []))
        elif entries:
            entries[-1].below.append(line)
    return entries


def _value(page: Page, entry: _Entry) -> Passage:
    """The value on the field's line or, as in a `## 议题` section, on the next."""
    below = [] if entry.value.text else [line for line in entry.below if line.style not in (RULE, ROW)]
    if not below or (below[0].style == BOLD and below[0].rest < below[0].end):
        return entry.value
    return page.field(below[0].body, below[0].end)


def _sharing_a_line(page: Page, entry: _Entry, missing: Sequence[str]) -> list[_Entry]:
    """The fields of `**日期**：… ｜ **主持人**：…`."""
    labels = "|".join(f"(?P<{name}>{page.vocabulary.either(name)})" for name in missing)
    later = re.compile(rf"(?:[|·;,] ?| )\*{{0,2}}(?:{labels})\*{{0,2}}:\*{{0,2}}")
    parts = []
    name, start = entry.name, entry.line.rest
    for label in later.finditer(page.folded, start, entry.line.end):
        parts.append(_Entry(name, entry.line, page.field(*page.trim(start, label.start(), " |·;,")), []))
        name, start = str(label.lastgroup), label.end()
    return [*parts, _Entry(name, entry.line, page.field(start, entry.line.end), entry.below)] if parts else []


def _body_start(page: Page, lines: Sequence[Line], first: int) -> int:
    return next((at for at in range(first, len(lines)) if _is_body_title(page, lines[at])), len(lines))


def _first_field(page: Page, lines: Sequence[Line]) -> int:
    """Where the fields start, if a subtitle or a table of contents above them looked like the body."""
    entries = [entry for entry in _entries(page, lines[:_LATEST_HEADER]) if entry.name]
    return lines.index(entries[0].line) if len({entry.name for entry in entries}) > 1 else 0


def read_header(page: Page) -> tuple[Header, Names, Sequence[Line]]:
    """The header, its roster's names, and the lines after it."""
    title, title_topic = _title(page)
    above = bisect_right(page.lines, title.start, key=attrgetter("start")) if title else 0
    after_title = page.lines[above:]
    front_matter = _entries(page, page.lines[: above - 1]) if above > 1 else []
    count = _body_start(page, after_title, 0)
    entries = _entries(page, after_title[:count])
    if not entries and len(front_matter) < 2 and (first := _first_field(page, after_title)):
        count = _body_start(page, after_title, first)
        entries = _entries(page, after_title[first:count])
    # Titles of no known kind after the last field may be the first phases.
    unknown = None
    while entries and not entries[-1].name:
        unknown = entries.pop().line
    count = after_title.index(unknown) if unknown else count

    chosen: dict[str, _Entry] = {}
    for entry in (*entries, *front_matter):
        earlier = chosen.get(entry.name)
        if earlier is None or (
            entry.name == "date" and not iso_date(_value(page, earlier).folded) and iso_date(entry.value.folded)
        ):
            chosen[entry.name] = entry
    for entry in list(chosen.values()):
        if (
            entry.name
            and ":" in entry.value.folded
            and (missing := [it for it in _REQUIRED_FIELDS if it not in chosen])
        ):
            chosen |= {part.name: part for part in _sharing_a_line(page, entry, missing)}
    fields = {name: _value(page, entry) for name, entry in chosen.items() if name}
    if title_topic and "topic" not in fields:
        fields["topic"] = title_topic
    roster = chosen.get("participants")
    people = read_roster(page, roster.line, roster.value, roster.below) if roster else ()
    names = Names(people, page.vocabulary)
    written_date = fields.get("date")
    status = fields.get("status")
    header = Header(
        end=after_title[count - 1].end if count else title.end if title else 0,
        title=title,
        fields=fields,
        lines={name: Span(entry.line.start, entry.line.end) for name, entry in chosen.items()},
        date=(iso_date(written_date.folded) or written_date.text) if written_date else "",
        participants=people,
        hosts=host_names(page, fields["host"], names) if "host" in fields else marked_hosts(page, people),
        in_progress=status is not None and page.vocabulary.has("in-progress", status.folded),
    )
    return header, names, after_title[count:]
