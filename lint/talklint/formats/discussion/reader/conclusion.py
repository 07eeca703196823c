"""The three layers of a conclusion."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, LAYERS, VIEWS, Conclusion, Layer, View
from talklint.formats.discussion.reader.cast import Cast
from talklint.formats.discussion.reader.disagreements import read_disagreements
from talklint.formats.discussion.reader.page import BRACKET, HEADING, ROW, RULE, Line, Page
from talklint.formats.discussion.reader.sections import NOTES, Section
from talklint.formats.discussion.reader.titles import CONCLUSION, stands_alone
from talklint.model.span import Passage, Span
from talklint.text.speech import MARKS

_FIRST_CLAUSE = re.compile(r"[^,;:。.!(\n—]*")
_NO_DISAGREEMENT = (
    r"(?:无|没有|不存在|未见|未留|未出现|没留).{0,12}(?:分歧|争议|异议)|分歧.{0,6}(?:均已|已全部|都已|已经)"
    r"|\b(?:no|none|not any|nothing)\b.{0,30}(?:disagree|remain|unresolved|open|left|outstanding)"
)


def read_conclusions(page: Page, cast: Cast, sections: Sequence[Section]) -> list[Conclusion]:
    groups: list[list[Section]] = []
    is_open = False
    for section in sections:
        if section.kind == CONCLUSION or section.kind in LAYERS:
            taken = {part.kind for part in groups[-1]} if is_open else set()
            if not is_open or (taken - {CONCLUSION} if section.kind == CONCLUSION else section.kind in taken):
                groups.append([])
            groups[-1].append(section)
            is_open = True
        elif section.kind != NOTES:
            is_open = False
    return [_conclusion(page, cast, group) for group in groups]


def _content(page: Page, section: Section) -> list[Line]:
    """A layer's lines, the first of which may be the rest of its title's line."""
    title = section.title
    assert title is not None
    is_subtitle = title.style == HEADING and section.lines
    if (
        title.rest == title.end
        or is_subtitle
        or (title.style != HEADING and title.style != BRACKET and stands_alone(page, title) and section.lines)
    ):
        return section.lines
    rest = Line(title.rest, title.end, title.rest)
    return [rest, *section.lines]


def _conclusion(page: Page, cast: Cast, sections: Sequence[Section]) -> Conclusion:
    layers = {}
    contents: dict[str, list[Line]] = {}
    ends = []
    for section in sections:
        title = section.title
        assert title is not None
        lines = _content(page, section)
        ends.append(next((line.end for line in reversed(lines) if line.style != RULE), title.end))
        if section.kind in LAYERS:
            contents[section.kind] = lines
            span = Span(
                title.start,
                title.label_end if lines is not section.lines and title.rest < title.end else title.end,
            )
            layers[section.kind] = Layer(span, page.block(lines, None if lines else title.end))
    if VIEWS not in layers and CONSENSUS in layers:
        _split_off_table(page, layers, contents)
    no_disagreement = DISAGREEMENTS in layers and _says_none(page, layers[DISAGREEMENTS].content)
    first = sections[0].title
    assert first is not None
    return Conclusion(
        start=first.start,
        end=ends[-1],
        title=layers[sections[0].kind].title if sections[0].kind in layers else Span(first.start, first.end),
        layers=layers,
        views=tuple(_views(page, cast, contents.get(VIEWS, []))),
        disagreements=() if no_disagreement else tuple(read_disagreements(page, cast, contents.get(DISAGREEMENTS, []))),
        no_consensus=CONSENSUS in layers and _says_no_consensus(page, layers[CONSENSUS].content),
        no_disagreement=no_disagreement,
    )


def _split_off_table(page: Page, layers: dict[str, Layer], contents: dict[str, list[Line]]) -> None:
    """The protocol's own example gives the table no label."""
    lines = contents[CONSENSUS]
    at = next((index for index, line in enumerate(lines) if line.style == ROW), None)
    if at is not None:
        contents[VIEWS] = lines[at:]
        layers[VIEWS] = Layer(Span(lines[at].start, lines[at].end), page.block(lines[at:]))
        layers[CONSENSUS] = layers[CONSENSUS]._replace(content=page.block(lines[:at], None if at else lines[0].start))


def _says_none(page: Page, content: Passage) -> bool:
    text = content.folded[:400].strip(MARKS)
    if content.folded.startswith(("1.", "1、", "1)")) and "\n" in content.folded:
        return False
    clause = _FIRST_CLAUSE.match(text.removeprefix("1.").strip())
    if clause and clause[0].strip(MARKS) in page.vocabulary.sets["none"]:
        return True
    return "\n" not in text and not text[:1].isdigit() and bool(text) and re.search(_NO_DISAGREEMENT, text) is not None


def _says_no_consensus(page: Page, content: Passage) -> bool:
    text = content.folded[:400].strip(MARKS)
    clause = _FIRST_CLAUSE.match(text)
    if clause and clause[0].strip(MARKS) in page.vocabulary.sets["none"]:
        return True
    return page.vocabulary.denies_consensus(text.partition("。")[0].partition(". ")[0])


def _views(page: Page, cast: Cast, lines: Sequence[Line]) -> Iterator[View]:
    rows = page.table(lines)
    if not rows:
        yield from _listed_views(page, cast, lines)
        return
    titles = [cell.folded for cell in rows[0][1]]
    names = [at for at, title in enumerate(titles) if title in page.vocabulary.sets["holder-column"]]
    has_titles = names or not cast.mention(rows[0][1][0]).known
    holder = names[0] if names else 0
    columns = range(holder + 1, len(titles))
    view = next((at for at in columns if has_titles and page.vocabulary.has("view-column", titles[at])), holder + 1)
    for line, cells in rows[bool(has_titles) :]:
        said, dissent = cells[view : view + 2] if len(cells) > view + 1 else _padded(page, line, cells[view:])
        if len(cells) > view + 2 and any(cell.text for cell in cells[view + 2 :]):
            dissent = page.field(dissent.start, page.trim(dissent.start, line.end, " |")[1])
        yield View(line.start, line.end, cast.mention(cells[holder]), said, dissent)


def _padded(page: Page, line: Line, cells: list[Passage]) -> list[Passage]:
    return [*cells, *[page.passage(line.end, line.end)] * 2][:2]


def _listed_views(page: Page, cast: Cast, lines: Sequence[Line]) -> Iterator[View]:
    """`- 甲：观点`, in place of a table."""
    starts = [index for index, line in enumerate(lines) if cast.speaker(line)]
    for index, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = lines[index]
        view = page.block(lines[index:following], line.rest)
        holder = cast.mention(page.passage(line.body, line.body + len(line.label) + 2 * (line.style == BRACKET)))
        yield View(line.start, max(view.end, line.end), holder, view, page.passage(view.end, view.end))
