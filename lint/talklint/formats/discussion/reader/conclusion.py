"""The three layers of a conclusion."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, LAYERS, VIEWS, Conclusion, Layer, View
from talklint.formats.discussion.reader.disagreements import DisagreementReader
from talklint.formats.discussion.reader.labels import BRACKET, BREAK, ENCLOSED, TABLE, TEXT, Line
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.roles import Role
from talklint.formats.discussion.reader.sections import NOTES, Section
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.formats.discussion.reader.titles import CONCLUDING, CONCLUSION
from talklint.model.span import Passage, Span
from talklint.text.speech import MARKS
from talklint.text.vocabulary import Vocabulary

_OPENING_LENGTH = 400
_FIRST_CLAUSE = re.compile(r"[^,;:。.!(\n—]*")


def group_conclusions(sections: Sequence[Section]) -> list[list[Section]]:
    """The sections of each conclusion. A title or a layer that comes again starts a revised one."""
    groups: list[list[Section]] = []
    taken: set[str] | None = None
    for section in sections:
        if section.kind in CONCLUDING:
            if taken is None or section.kind in taken:
                groups.append([])
                taken = set()
            groups[-1].append(section)
            taken |= {section.kind, CONCLUSION} if section.kind in LAYERS else set()
        elif section.kind != NOTES:
            taken = None
    return groups


def read_conclusion(
    source: RecordSource, speakers: Speakers, sections: Sequence[Section]
) -> tuple[Conclusion, list[Passage]]:
    """The conclusion, and the notes that someone wrote among its layers."""
    titles, contents = _titles_and_contents(sections)
    reader = DisagreementReader(source, speakers)
    contents[CONSENSUS], remark = _split_off_remark(source.vocabulary, contents[CONSENSUS])
    contents[DISAGREEMENTS], afterword = reader.split_off_afterword(contents[DISAGREEMENTS])
    said = {kind: source.paragraphs(_lines(contents[kind]), title.end) for kind, title in titles.items()}
    no_disagreement = DISAGREEMENTS in said and _says_no_disagreement(source.vocabulary, said[DISAGREEMENTS])
    disagreements, remarks = reader.read([] if no_disagreement else contents[DISAGREEMENTS])
    title = titles[sections[0].kind]
    conclusion = Conclusion(
        start=title.start,
        end=max(said[kind].end if said[kind].folded else titles[kind].end for kind in titles),
        title=title,
        layers={kind: Layer(titles[kind], said[kind]) for kind in titles if kind in LAYERS},
        views=tuple(_views(source, speakers, contents[VIEWS])),
        disagreements=tuple(disagreements),
        no_consensus=CONSENSUS in said and _says_no_consensus(source.vocabulary, said[CONSENSUS]),
        no_disagreement=no_disagreement,
    )
    return conclusion, [source.paragraphs(_lines(roles)) for roles in filter(None, (remark, afterword, *remarks))]


def _lines(roles: Sequence[Role]) -> list[Line]:
    return [role.line for role in roles]


def _titles_and_contents(sections: Sequence[Section]) -> tuple[dict[str, Span], dict[str, list[Role]]]:
    titles: dict[str, Span] = {}
    contents: dict[str, list[Role]] = {kind: [] for kind in CONCLUDING}
    for kind, title, roles in sections:
        span, contents[kind] = _title_and_content(title.line, roles)
        titles.setdefault(kind, span)
    # The protocol's own example gives the table of views no title.
    roles = contents[CONSENSUS]
    at = next((index for index, role in enumerate(roles) if role.line.style in TABLE), None)
    if at is not None and VIEWS not in titles:
        titles[VIEWS] = Span(roles[at].line.start, roles[at].line.end)
        contents[CONSENSUS], contents[VIEWS] = roles[:at], roles[at:]
    return titles, contents


def _title_and_content(title: Line, below: list[Role]) -> tuple[Span, list[Role]]:
    """What follows the label on a title's line is content, unless it is a subtitle with content below it."""
    is_subtitle = title.alone and title.style not in (BRACKET, ENCLOSED) and below
    if title.rest == title.end or is_subtitle or title.part == CONCLUSION:
        return Span(title.start, title.end), below
    at = title.rest
    rest = Line(at, at, title.end, 0, "", 0, title.text[at - title.body :], TEXT, "", at, at)
    return Span(title.start, title.label_end), [Role(rest), *below]


def _split_off_remark(vocabulary: Vocabulary, roles: list[Role]) -> tuple[list[Role], list[Role]]:
    """`> Note: approved by legal`, below the consensus, is not a part of it."""
    for index, role in enumerate(roles):
        if role.line.indent > roles[0].line.indent and role.line.words in vocabulary.sets["remark"]:
            return roles[:index], roles[index:]
    return roles, []


def _says_none(vocabulary: Vocabulary, opening: str) -> bool:
    clause = _FIRST_CLAUSE.match(opening)
    return clause is not None and clause[0].strip(MARKS) in vocabulary.sets["none"]


def _says_no_disagreement(vocabulary: Vocabulary, content: Passage) -> bool:
    if content.folded.startswith(("1.", "1、", "1)")) and "\n" in content.folded:
        return False
    opening = content.folded[:_OPENING_LENGTH].strip(MARKS)
    if _says_none(vocabulary, opening.removeprefix("1.").strip()):
        return True
    return "\n" not in opening and not opening[:1].isdigit() and bool(pattern("no-disagreement").search(opening))


def _says_no_consensus(vocabulary: Vocabulary, content: Passage) -> bool:
    opening = content.folded[:_OPENING_LENGTH].strip(MARKS)
    return _says_none(vocabulary, opening) or vocabulary.denies_consensus(opening.partition("。")[0].partition(". ")[0])


def _views(source: RecordSource, speakers: Speakers, roles: Sequence[Role]) -> Iterator[View]:
    rows = source.table(_lines(roles))
    if not rows:
        yield from _listed_views(source, speakers, roles)
        return
    first_row = rows[0][1]
    has_titles = any(cell.folded in source.vocabulary.sets["holder-column"] for cell in first_row)
    has_titles = has_titles or not speakers.meant_by(first_row[0].folded)
    titles = [cell.folded if has_titles else "" for cell in first_row]
    holder, view, dissent = _columns(source, titles)
    for line, cells in rows[has_titles:]:
        cells = [*cells, *[Passage(line.end, line.end, "", "")] * 2]
        # A `|` that was not escaped makes more cells than there are titles.
        if not any(titles[dissent + 1 :]) and any(cell.text for cell in cells[dissent + 1 :]):
            cells[dissent] = source.field(*source.trim(cells[dissent].start, line.end, " |"))
        yield View(line.start, line.end, speakers.mention(cells[holder]), cells[view], cells[dissent])


def _columns(source: RecordSource, titles: Sequence[str]) -> tuple[int, int, int]:
    """The columns of the holder, the view and the dissent. With unknown titles, they come in that order."""
    holder = next((at for at, title in enumerate(titles) if title in source.vocabulary.sets["holder-column"]), 0)
    view = source.column(titles, "view-column", holder + 1) or holder + 1
    return holder, view, source.column(titles, "dissent-column", view + 1) or view + 1


def _listed_views(source: RecordSource, speakers: Speakers, roles: Sequence[Role]) -> Iterator[View]:
    """`- Ada: her view`, in place of a table."""
    starts = [index for index, role in enumerate(roles) if role.speaker]
    for index, stop in zip(starts, [*starts[1:], len(roles)], strict=False):
        line = roles[index].line
        last = next(role.line for role in reversed(roles[index:stop]) if role.line.style != BREAK)
        view = source.passage(line.rest, last.end)
        holder = speakers.mention(source.passage(line.body, line.body + len(line.label) + 2 * (line.style == BRACKET)))
        yield View(line.start, max(view.end, line.end), holder, view, Passage(view.end, view.end, "", ""))
