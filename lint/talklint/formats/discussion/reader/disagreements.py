"""The third layer: each disagreement's topic, positions and reason."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from talklint.formats.discussion.model import Disagreement, Position
from talklint.formats.discussion.reader.labels import (
    BARE,
    BOLD,
    BRACKET,
    BREAK,
    CLEAR_LABELS,
    HEADING,
    LITERAL,
    PLAIN,
    TABLE,
    TEXT,
    Line,
    undecorated,
)
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.positions import PositionReader
from talklint.formats.discussion.reader.roles import POSITIONS, REASON, Role, disagreement_detail
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.model.span import Passage
from talklint.text.speech import has_words
from talklint.text.vocabulary import Vocabulary

# How a line is set out, besides HEADING and BOLD
_NUMBER = "number"
_BULLET = "bullet"
_PROSE = "prose"
_DETAILS = (POSITIONS, REASON)
# What ends a topic that has its sides on the same line
_TOPIC_END = re.compile(r":|\?(?![^:]*:)")
# The sides in parentheses that close a topic: `Tickets (Ada agrees; Ben objects)`
_CLOSING_PARENTHESES = re.compile(r"\(([^()]+)\)[ *。.]*$")


class _Part(NamedTuple):
    kind: str
    start: int
    end: int


class DisagreementReader:
    def __init__(self, source: RecordSource, speakers: Speakers) -> None:
        self._source = source
        self._positions = PositionReader(source, speakers)

    def read(self, roles: Sequence[Role]) -> tuple[list[Disagreement], list[list[Role]]]:
        """The disagreements, and the lines of each remark among them."""
        roles = [role for role in roles if role.line.style != BREAK]
        if roles and roles[-1].line.style in TABLE:
            return self._from_table([role.line for role in roles]), []
        disagreements, remarks = [], []
        for item in self._items(roles[self._first_item(roles) :]):
            end = self._item_end(item)
            disagreements.append(self._disagreement(item[0].line, item[1:end]))
            remarks.append(item[end:])
        return disagreements, remarks

    def _items(self, roles: Sequence[Role]) -> list[list[Role]]:
        items: list[list[Role]] = []
        for role in roles:
            if not items or self._starts_item(role, items[0][0].line):
                items.append([])
            items[-1].append(role)
        return items

    def split_off_afterword(self, roles: list[Role]) -> tuple[list[Role], list[Role]]:
        """The layer's own lines, and a sign-off or another topic below them."""
        first = self._first_item(roles)
        is_numbered = bool(roles) and roles[first].line.marker[:1].isdigit()
        for index in range(first + 1, len(roles)):
            above, role = roles[index - 1], roles[index]
            is_prose = role.line.style in (TEXT, BARE) and _layout(role.line) == _PROSE
            if is_prose and above.line.style == BREAK and index > 1:
                return roles[: index - 1], roles[index - 1 :]
            if is_numbered and self._is_other_title(role):
                return roles[:index], roles[index:]
        end = self._sign_off_start(roles)
        return roles[:end], roles[end:]

    def _is_side(self, role: Role) -> bool:
        return self._positions.starts_with_side(role.line.body, role.line.end)

    def _is_other_title(self, role: Role) -> bool:
        """`### Next steps`, below a numbered list of disagreements."""
        line = role.line
        if line.style not in (HEADING, BOLD, BRACKET) or not line.stands_apart:
            return False
        is_ours = line.part or role.detail in _DETAILS or pattern("numbered-topic").match(line.text)
        return not is_ours and not self._is_side(role)

    def _sign_off_start(self, roles: Sequence[Role]) -> int:
        """Where the closing prose starts, if a blank line parts it from the last reason."""
        start = len(roles)
        while start and self._is_outer_prose(roles[start - 1].line):
            start -= 1
        prose = next((role for role in roles[start:] if role.line.style != BREAK), None)
        if start == 0 or prose is None or prose.detail in _DETAILS or self._is_side(prose):
            return len(roles)
        return start if _is_below_reason(prose.line, roles[start - 1]) else len(roles)

    def _is_outer_prose(self, line: Line) -> bool:
        return self._source.folded[line.start] not in " \t" and _layout(line) == _PROSE

    def _first_item(self, roles: Sequence[Role]) -> int:
        """A line of prose may introduce the list, or a remark such as `#### Note` stand above it."""
        if roles and roles[0].line.words in self._source.vocabulary.sets["remark"]:
            return next((at for at in range(1, len(roles)) if _layout(roles[at].line) not in (_PROSE, _BULLET)), 0)
        is_introduction = len(roles) > 1 and _layout(roles[0].line) == _PROSE
        return int(is_introduction and _layout(roles[1].line) in (HEADING, _NUMBER, BOLD))

    def _starts_item(self, role: Role, first: Line) -> bool:
        line = role.line
        if line.indent > first.indent + 1:
            return False
        layout, is_alike = _layout(line), _layout(line) == _layout(first)
        if layout == HEADING:
            return first.style != HEADING or line.level <= first.level
        if layout != _NUMBER:
            return is_alike and role.detail not in _DETAILS and not self._is_side(role)
        return (is_alike and bool(line.marker) == bool(first.marker)) or not self._is_side(role)

    def _item_end(self, item: Sequence[Role]) -> int:
        """An item with another label beside the reason's, such as `- Owner: Ada`, starts a remark."""
        reason = next((role.line for role in item if role.detail == REASON), None)
        if reason is None or not reason.marker or reason.rest == reason.end:
            return len(item)
        for index, role in enumerate(item):
            line = role.line
            is_sibling = line.start > reason.start and (line.marker, line.indent) == (reason.marker, reason.indent)
            if is_sibling and self._has_other_label(role):
                return index
        return len(item)

    def _has_other_label(self, role: Role) -> bool:
        return role.line.style in (PLAIN, BOLD) and not role.detail and not self._is_side(role)

    def _detail(self, role: Role, is_last: bool) -> str:
        """An unknown label is over the positions if names follow it, and on an item's last line over the reason."""
        line = role.line
        if role.detail in _DETAILS:
            return role.detail
        if line.style not in CLEAR_LABELS or (line.style == PLAIN and not line.marker) or self._is_side(role):
            return ""
        return POSITIONS if self._positions.starts_with_side(line.rest, line.end) else REASON if is_last else ""

    def _parts(self, details: Sequence[Role]) -> Iterator[_Part]:
        """The text of the positions and of the reason. A line with no label goes on with what is above it."""
        kind = POSITIONS
        for role in details:
            line = role.line
            if named := self._detail(role, role is details[-1]):
                kind = named
            elif line.indent <= details[0].line.indent and self._is_side(role):
                kind = POSITIONS
            part = _Part(kind, line.rest if named else line.body, line.end)
            is_whole = kind == REASON or self._positions.is_bracketed(part.start, part.end)
            yield from [part] if is_whole else self._split(part)

    def _split(self, part: _Part) -> Iterator[_Part]:
        """Take apart a line that holds several details."""
        kind, start, end = part
        vocabulary, text = self._source.vocabulary, self._source.folded[start:end]
        if ":" in text or vocabulary.has("unresolved", text):
            for label in _inline_labels(vocabulary).finditer(self._source.folded, start, end):
                yield _Part(kind, start, label.start())
                kind, start = POSITIONS if label[POSITIONS] else REASON, label.end()
        yield _Part(kind, start, end)

    def _disagreement(self, first: Line, details: Sequence[Role]) -> Disagreement:
        source = self._source
        topic = _Part("", first.body, first.end)
        topic, *parts = [topic, *self._parts(details)] if details else self._split(topic)
        positions = [
            it for part in parts if part.kind == POSITIONS for it in self._positions.read(part.start, part.end)
        ]
        if not positions:
            topic, positions = self._sides_in_topic(topic)
        end = details[-1].line.end if details else first.end
        reason = self._reason([part for part in parts if part.kind == REASON])
        return Disagreement(first.start, end, source.field(topic.start, topic.end), tuple(positions), reason)

    def _reason(self, parts: Sequence[_Part]) -> Passage | None:
        if not parts:
            return None
        first = next((part for part in parts if self._source.folded[part.start : part.end].strip()), parts[-1])
        return self._source.field(first.start, parts[-1].end)

    def _sides_in_topic(self, topic: _Part) -> tuple[_Part, list[Position]]:
        """`Tickets: Ada holds that …; Ben holds that …`, or the same in parentheses."""
        folded = self._source.folded
        remark = _CLOSING_PARENTHESES.search(folded, topic.start + 1, topic.end)
        if remark and len(positions := self._named_sides(*remark.span(1))) > 1:
            return topic._replace(end=remark.start()), positions
        mark = _TOPIC_END.search(folded, topic.start, topic.end)
        if mark and (positions := self._named_sides(mark.end(), topic.end)):
            return topic._replace(end=mark.start() + (mark[0] == "?")), positions
        return topic, []

    def _named_sides(self, start: int, end: int) -> list[Position]:
        return [side for side in self._positions.read(start, end) if side.holder and has_words(side.claim.folded)]

    def _from_table(self, lines: Sequence[Line]) -> list[Disagreement]:
        vocabulary = self._source.vocabulary
        rows = self._source.table(lines)
        titles = [cell.folded for cell in rows[0][1]] if rows else []
        kinds = [disagreement_detail(undecorated(title).words, vocabulary) for title in titles]
        topic = int(len(titles) > 1 and titles[0] in vocabulary.sets["number-column"])
        return [self._from_row(line, cells[topic:], kinds[topic:]) for line, cells in rows[1:]]

    def _from_row(self, line: Line, cells: Sequence[Passage], kinds: Sequence[str]) -> Disagreement:
        """`kinds` tells which detail each cell holds. The first cell is the topic."""
        sides = (cell for cell, kind in zip(cells[1:], kinds[1:], strict=True) if kind != REASON)
        positions = tuple(position for cell in sides for position in self._positions.read(cell.start, cell.end))
        reason = cells[kinds.index(REASON)] if REASON in kinds else None
        return Disagreement(line.start, line.end, cells[0], positions, reason)


def _is_below_reason(line: Line, above: Role) -> bool:
    """Whether `above` is a whole reason, with a blank line between it and `line`."""
    return above.detail == REASON and above.line.rest < above.line.end < line.start - 1


def _layout(line: Line) -> str:
    if line.style == HEADING:
        return HEADING
    if line.marker:
        return _NUMBER if line.marker[0].isdigit() else _BULLET
    if line.style != LITERAL and pattern("numbered-topic").match(line.text):
        return _NUMBER
    return BOLD if line.style == BOLD and line.alone else _PROSE


@cache
def _inline_labels(vocabulary: Vocabulary) -> re.Pattern[str]:
    """The labels in `… Positions: …; Why unresolved: …`, and the start of `It is unresolved because …`."""
    return re.compile(
        rf"(?:(?<=[。.;,)\]?!*:—])|(?<=\s))[ *]{{0,4}}(?:(?P<{POSITIONS}>{vocabulary.either(POSITIONS)})"
        rf"|[^\W\d]{{0,4}}(?:{vocabulary.either(REASON)})[^\n:。.,;]{{0,16}})\**:\**"
        rf"|(?<=[。.;]) ?[^。.;,\n]{{0,12}}(?:{vocabulary.either('unresolved')})[, ]{{0,2}}"
        rf"(?:{vocabulary.either('because')})"
    )
