"""The roster and the host line."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.discussion.model import Participant
from talklint.formats.discussion.reader.names import Names
from talklint.formats.discussion.reader.page import HEADING, ROW, RULE, Line, Page
from talklint.model.errors import Unreadable
from talklint.model.span import Passage

MAX_PARTICIPANTS = 1000
# 名（skill）- 说明. A hyphen inside a Latin name, as in Jean-Luc, ends nothing.
_NAME_END = re.compile(r"\(|[:,—–―]| - |--|(?<![a-z0-9])-|-(?![a-z0-9])|(?<=\S)\*\*|$")
# A name in markup: [甲](甲.md), [[甲]], `甲`, <b>甲</b>
_MARKED_UP = re.compile(
    r"\[([^\[\]]{1,80})\]\([^()\s./#]*+[./#][^()\s]*+\)|\[\[([^\[\]]{1,80})\]\]|`([^`(]{1,80})`"
    r"|<\w++>([^<(]{1,80})</\w++>"
)
_PARENTHESES = re.compile(r"[ *]*\(([^()]*)\)")
_SKILL = re.compile(r"`?([a-z0-9][\w.-]*)`?(?:[,;] *(.*))?")
_SEPARATOR = re.compile(r"\**[ ]*(?:[:,—–―-]{1,2}|(?=\S))")
_LIST_ITEM = re.compile(r"(?:\([^()]{0,200}\)|[^、,;/→])+")
_LINE_BREAK = re.compile(r"<br ?/?>")
_HEAD_COUNT = re.compile(
    r"\(?(?:[共计等]{1,2} ?[\d一二两三四五六七八九十n]{1,3}|\d+) ?"
    r"(?:[人位名]|people|participants|in all|in total)\)?[。.]?$"
)
_NOTE_END = re.compile("[,;(，；（、]")
_AND = re.compile(r"(?:^| )(?:and|&|then) ")
# Both step over parentheses. 甲和乙, but not 郑和 or 布袋和尚; 甲 乙 丙, 甲 · 乙, Ann | Bob
_HAN_AND = r"\([^()]{0,200}\)|(?:(?<=[一-鿿*]{2})|(?<=\)))([和与及])(?!尚)(?=[一-鿿*]{2})"
_GAP = r"\([^()]{0,200}\)|( [·•] |\||(?<=[一-鿿)*]) +(?=[一-鿿*]))"
_TAKING_TURNS = re.compile(r"轮流.*|轮值.*|担任.*| in turn.*")


def _split_list(page: Page, value: Passage) -> Iterator[tuple[int, int]]:
    """The items of `甲、乙（说明）、丙，共3人`."""
    folded = value.folded
    if "<br" in folded:
        folded = _LINE_BREAK.sub(lambda found: "、" * len(found[0]), folded)
    if count := _HEAD_COUNT.search(folded, max(0, len(folded) - 20)):
        folded = folded[: count.start()]
    for item in _LIST_ITEM.finditer(folded):
        start = item.start()
        for conjunction in _AND.finditer(item[0].partition("(")[0]):
            yield value.start + start, value.start + item.start() + conjunction.start()
            start = item.start() + conjunction.end()
        yield page.trim(value.start + start, value.start + item.end(), " 。.[]\"'")


def _people_in(page: Page, value: Passage) -> list[tuple[int, int]]:
    """The items of a one-line roster. The last may be several, unless it is someone's label further down."""
    items = [(start, end) for start, end in _split_list(page, value) if start < end] if value.folded else []
    if not items:
        return []
    start, end = items[-1]
    last = page.folded[start:end]
    if (len(items) > 1 and not any(word in last for word in "和与及")) or page.folded.find(last, end) >= 0:
        return items
    items.pop()
    for gap in re.compile(_HAN_AND if items else f"{_HAN_AND}|{_GAP}").finditer(page.folded, start, end):
        if gap.lastindex:
            items.append((start, gap.start()))
            start = gap.end()
    return [*items, (start, end)]


def _name(folded: str, start: int, end: int) -> tuple[int, int, int]:
    """Where the name in a roster item starts and ends, and where the rest of the item starts."""
    if folded.startswith(("[x] ", "[ ] "), start, end):
        start += 4
    while start < end and not folded[start].isalnum():
        if marked := _MARKED_UP.match(folded, start, end):
            return *marked.span(marked.lastindex or 0), marked.end()
        if folded[start] in "[{":
            break
        start += 1
    name_end = _NAME_END.search(folded, start, end)
    at = name_end.start() if name_end else end
    return start, at, at


def _participant(page: Page, start: int, end: int) -> Participant | None:
    folded = page.folded
    name_start, name_end, at = _name(folded, start, end)
    name = page.passage(name_start, name_end, " *_】」")
    if not name.text:
        return None
    skill = ""
    notes = []
    while parentheses := _PARENTHESES.match(folded, at, end):
        at = parentheses.end()
        note = page.text[parentheses.start(1) : parentheses.end(1)].strip()
        slug = _SKILL.fullmatch(note)
        if slug and not skill and slug[1] not in page.vocabulary.sets["host"]:
            skill, note = slug[1], slug[2] or ""
        notes.append(note)
    separator = _SEPARATOR.match(folded, at, end)
    if separator:
        notes.append(page.field(separator.end(), end).text)
    return Participant(name.start, name.end, name.text, skill, "; ".join(filter(None, notes)))


def _from_table(page: Page, lines: Sequence[Line]) -> Iterator[Participant]:
    if not (rows := [cells for _, cells in page.table(lines)]):
        return
    titles = [cell.folded for cell in rows[0]]
    name_column, skill_column = (
        next((at for at, title in enumerate(titles) if page.vocabulary.has(kind, title)), None)
        for kind in ("holder-column", "skill-column")
    )
    for cells in rows[name_column is not None or skill_column is not None :]:
        name = cells[name_column or 0]
        if person := _participant(page, name.start, name.end):
            skill = _SKILL.fullmatch(cells[skill_column].text) if skill_column else None
            notes = [cell.text for at, cell in enumerate(cells) if at > (name_column or 0) and at != skill_column]
            yield person._replace(
                skill=skill[1] if skill else person.skill,
                description="; ".join(filter(None, (person.description, *notes))),
            )


def _listed(title: Line, inline: bool, below: Sequence[Line]) -> list[Line]:
    """The lines below the roster's label that are one person each."""
    lines = [line for line in below if line.style not in (RULE, ROW)]
    if title.bullet and (inline or any(line.indent > title.indent for line in lines)):
        lines = [line for line in lines if line.indent > title.indent]
    items = [line for line in lines if line.style == HEADING] or [line for line in lines if line.bullet]
    if not items:
        return [] if inline else lines
    # A list further down, under a label of its own, is about something else.
    others = (line for line in lines if line.label and not line.bullet and line.style != HEADING)
    stop = next((line.start for line in others if line.indent <= items[0].indent), items[-1].end)
    if items[0].style == HEADING:
        return items
    return [line for line in items if line.indent <= items[0].indent and line.start < stop]


def read_roster(page: Page, title: Line, value: Passage, below: Sequence[Line]) -> tuple[Participant, ...]:
    inline = _people_in(page, value)
    people = [] if inline else list(_from_table(page, below))
    if not people:
        lines = _listed(title, bool(inline), below)
        if len(lines) == 1 and not inline and not lines[0].label:
            spans = list(_split_list(page, page.field(lines[0].body, lines[0].end)))
            is_list = not lines[0].bullet or all(end - start < 9 for start, end in spans)
            spans = spans if is_list else [(lines[0].body, lines[0].end)]
        else:
            spans = [(line.body, line.end) for line in lines] or inline
        people = [person for span in spans[: MAX_PARTICIPANTS + 1] if (person := _participant(page, *span))]
    if len(people) > MAX_PARTICIPANTS:
        raise Unreadable("too-many-participants", MAX_PARTICIPANTS)
    return tuple(people)


def marked_hosts(page: Page, people: Sequence[Participant]) -> tuple[str, ...]:
    return tuple(person.name for person in people if _is_marked_as_host(page, person))


def _is_marked_as_host(page: Page, person: Participant) -> bool:
    """`主持人，店主`, `店主（主持人）`, `director; moderator`"""
    notes = (
        note.strip(" *_").removeprefix("本场").removeprefix("兼")
        for note in _NOTE_END.split(person.description.lower())
    )
    return any(note.startswith(page.vocabulary.words["host"]) for note in notes)


def host_names(page: Page, value: Passage, names: Names) -> tuple[str, ...]:
    """The hosts: by their roster names where they have one, else as written."""
    if exact := names.exact.get(value.folded):
        return (exact,)
    # 默认分配（甲）
    assigned = names.within(value.folded) if value.folded.startswith(page.vocabulary.words["default-host"]) else ()
    if len(assigned) == 1:
        return tuple(assigned)
    turns = _TAKING_TURNS.search(value.folded)
    # 第一轮由甲担任，第二轮由乙担任
    goes_on = turns and "轮" in value.folded and names.within(turns[0].partition("(")[0])
    written = value._replace(folded=value.folded[: turns.start()]) if turns and turns.start() and not goes_on else value
    hosts: dict[str, None] = {}
    for span in list(_split_list(page, written))[:MAX_PARTICIPANTS]:
        if host := _participant(page, *span):
            folded = page.folded[host.start : host.end]
            found = names.resolve(folded)
            hosts |= dict.fromkeys(found if len(found) == 1 else names.within(folded) or [host.name])
    on_roster = tuple(host for host in hosts if host in names.exact.values())
    return on_roster or tuple(hosts)[:1]
