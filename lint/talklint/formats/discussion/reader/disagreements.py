"""The third layer: each disagreement's topic, positions and reason."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from talklint.formats.discussion.model import Disagreement
from talklint.formats.discussion.reader.cast import Cast, name_in
from talklint.formats.discussion.reader.page import BOLD, BRACKET, HEADING, ROW, RULE, TEXT, Line, Page
from talklint.formats.discussion.reader.positions import PositionReader
from talklint.formats.discussion.reader.titles import part_named, stands_alone
from talklint.model.span import Span
from talklint.text.speech import has_words
from talklint.text.vocabulary import Vocabulary

POSITIONS = "positions"
REASON = "reason"
_TOPIC_END = re.compile(r":|\?(?![^:]*:)")
_NUMBERED_TOPIC = re.compile(
    r"\W*(?:(?:分歧|争议|争点)点? ?[\d一二三四五六七八九十]|disagreement \d|[一二三四五六七八九十]、|\(\d\)|\d+[.、)])"
)


def read_disagreements(page: Page, cast: Cast, lines: Sequence[Line]) -> Iterator[Disagreement]:
    reader = PositionReader(page, cast)
    lines = [line for line in lines if line.style != RULE]
    if lines and lines[-1].style == ROW:
        yield from _from_table(page, reader, lines)
        return
    items: list[list[Line]] = []
    for line in _after_introduction(page, lines):
        if not items or _starts_item(page, reader, line, items[0][0]):
            items.append([])
        items[-1].append(line)
    for item in items:
        yield _disagreement(page, reader, item)


@lru_cache(maxsize=1024)
def _detail_named(label: str, vocabulary: Vocabulary) -> str:
    words = name_in(label)
    if words in vocabulary.sets[POSITIONS]:
        return POSITIONS
    return REASON if len(words) <= (32 if words.isascii() else 12) and vocabulary.has(REASON, words) else ""


def _shape(page: Page, line: Line) -> str:
    if line.style == HEADING:
        return HEADING
    if line.bullet:
        return "number" if line.bullet[0].isdigit() else "bullet"
    if _NUMBERED_TOPIC.match(page.unfenced, line.body, line.end):
        return "number"
    return BOLD if line.style == BOLD and stands_alone(page, line) else "prose"


def _after_introduction(page: Page, lines: list[Line]) -> list[Line]:
    if len(lines) > 1 and _shape(page, lines[0]) == "prose" and _shape(page, lines[1]) in (HEADING, "number", BOLD):
        return lines[1:]
    return lines


def afterword_at(page: Page, cast: Cast, lines: Sequence[Line]) -> int:
    """Where a sign-off starts among the layer's lines: prose after a rule, or apart from the list's last reason."""
    for index in range(1, len(lines) - 1):
        following = lines[index + 1]
        if lines[index].style == RULE and following.style == TEXT and _shape(page, following) == "prose":
            return index
    reader = PositionReader(page, cast)
    if lines and lines[0].bullet[:1].isdigit():
        for index, line in enumerate(lines):
            if _is_other_title(page, reader, line):
                return index
    count = len(lines)
    while count and page.folded[lines[count - 1].start] not in " \t" and _shape(page, lines[count - 1]) == "prose":
        count -= 1
    prose = next((line for line in lines[count:] if line.style != RULE), None)
    if count == 0 or prose is None:
        return len(lines)
    last = lines[count - 1]
    after_reason = _detail_named(last.label, page.vocabulary) == REASON and last.rest < last.end < prose.start - 1
    is_detail = _detail_named(prose.label, page.vocabulary) or reader.starts_with_side(prose.body, prose.end)
    return count if after_reason and not is_detail else len(lines)


def _is_other_title(page: Page, reader: PositionReader, line: Line) -> bool:
    """`【行动建议】` or `### Next steps`, below a numbered list of disagreements."""
    if line.style not in (HEADING, BOLD, BRACKET) or line.indent or line.bullet or not stands_alone(page, line):
        return False
    return not (
        _NUMBERED_TOPIC.match(page.folded, line.body, line.end)
        or part_named(page, line)
        or _detail_named(line.label, page.vocabulary)
        or reader.starts_with_side(line.body, line.end)
    )


def _starts_item(page: Page, reader: PositionReader, line: Line, first: Line) -> bool:
    if line.indent > first.indent + 1:
        return False
    shape = _shape(page, line)
    if shape == HEADING:
        return first.style != HEADING or line.level <= first.level
    if shape != "number" and (shape != _shape(page, first) or _detail_named(line.label, page.vocabulary)):
        return False
    if shape == "number" and _shape(page, first) == shape and bool(line.bullet) == bool(first.bullet):
        return True
    return not reader.starts_with_side(line.body, line.end)


@cache
def _inline_labels(vocabulary: Vocabulary) -> re.Pattern[str]:
    # 各方立场：…；为何未达成共识：…
    return re.compile(
        rf"(?:(?<=[。.;,)\]?!*:—])|(?<=\s))[ *]{{0,4}}(?:(?P<{POSITIONS}>{vocabulary.either(POSITIONS)})"
        rf"|(?P<{REASON}>[^\W\d]{{0,4}}(?:{vocabulary.either(REASON)})[^\n:。.,;]{{0,16}}))\**:\**"
        rf"|(?<=[。.;]) ?(?P<cause>[^。.;,\n]{{0,12}}(?:{vocabulary.either('unresolved')})[, ]{{0,2}}"
        rf"(?:{vocabulary.either('because')}))"
    )


def _split_inline(page: Page, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """The parts of a line that holds several details, each with its kind; the first has none."""
    kind = ""
    text = page.folded[start:end]
    if ":" in text or any(map(text.__contains__, page.vocabulary.words["unresolved"])):
        for label in _inline_labels(page.vocabulary).finditer(page.folded, start, end):
            yield kind, start, label.start()
            kind, start = POSITIONS if label[POSITIONS] else REASON, label.end()
    yield kind, start, end


def _disagreement(page: Page, reader: PositionReader, lines: Sequence[Line]) -> Disagreement:
    first, details = lines[0], lines[1:]
    parts = [("", first.body, first.end)] if details else list(_split_inline(page, first.body, first.end))
    kind = ""
    for line in details:
        named = _detail_named(line.label, page.vocabulary) if line.label else ""
        is_side = not named and reader.starts_with_side(line.body, line.end)
        if not named and not is_side and line.label and line.bullet + line.style != "plain":
            # An unknown label is over the positions if names follow it, and else over the reason.
            named = POSITIONS if reader.starts_with_side(line.rest, line.end) else REASON if line is details[-1] else ""
        start = line.rest if named else line.body
        kind = named or (kind if kind == REASON and (line.indent > details[0].indent or not is_side) else POSITIONS)
        if kind == REASON or reader.is_bracketed(start, line.end):
            parts.append((kind, start, line.end))
        else:
            parts += [(inline or kind, *span) for inline, *span in _split_inline(page, start, line.end)]  # type: ignore[misc]
    _, topic_start, topic_end = parts[0]
    positions = [position for kind, *span in parts[1:] if kind == POSITIONS for position in reader.read(*span)]
    reasons = [Span(*span) for kind, *span in parts[1:] if kind != POSITIONS]
    reason = None
    if reasons:
        begun = next((span for span in reasons if page.folded[span.start : span.end].strip()), reasons[-1])
        reason = page.field(begun.start, reasons[-1].end)
    if not positions and (mark := _TOPIC_END.search(page.folded, topic_start, topic_end)):
        # 「创造」的定义：甲认为…，乙认为…
        positions = [it for it in reader.read(mark.end(), topic_end) if it.holder and has_words(it.claim.folded)]
        topic_end = mark.start() + (mark[0] == "?") if positions else topic_end
    return Disagreement(first.start, lines[-1].end, page.field(topic_start, topic_end), tuple(positions), reason)


def _from_table(page: Page, reader: PositionReader, lines: Sequence[Line]) -> Iterator[Disagreement]:
    rows = page.table(lines)
    titles = [cell.folded for cell in rows[0][1]] if rows else []
    reasons = [at for at, title in enumerate(titles) if _detail_named(title, page.vocabulary) == REASON]
    first = int(len(titles) > 1 and titles[0] in ("#", "序号", "no", "no."))
    for line, cells in rows[1:]:
        sides = (cell for at, cell in enumerate(cells) if at > first and at not in reasons)
        positions = tuple(position for cell in sides for position in reader.read(cell.start, cell.end))
        yield Disagreement(line.start, line.end, cells[first], positions, cells[reasons[0]] if reasons else None)
