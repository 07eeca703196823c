"""The three layers of a conclusion."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, LAYERS, VIEWS, Conclusion, Layer, View
from talklint.formats.discussion.reader.disagreements import DisagreementReader
from talklint.formats.discussion.reader.labels import BRACKET, BREAK, ENCLOSED, TABLE, TEXT, Line, undecorated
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
    titles: dict[str, Span] = {}
    contents: dict[str, list[Role]] = {}
    for kind, title, roles in sections:
        assert title is not None
        span, contents[kind] = _title_and_content(title.line, roles)
        titles.setdefault(kind, span)
    _split_off_table(titles, contents)
    reader = DisagreementReader(source, speakers)
    notes = []
    if CONSENSUS in contents:
        contents[CONSENSUS], remarks = _split_off_remark(source.vocabulary, contents[CONSENSUS])
        notes.append(remarks)
    if DISAGREEMENTS in contents:
        contents[DISAGREEMENTS], remarks = reader.split_off_afterword(contents[DISAGREEMENTS])
        notes.append(remarks)
    layers = {
        kind: Layer(titles[kind], source.paragraphs([role.line for role in roles], titles[kind].end))
        for kind, roles in contents.items()
        if kind in LAYERS
    }
    no_disagreement = DISAGREEMENTS in layers and _says_no_disagreement(
        source.vocabulary, layers[DISAGREEMENTS].content
    )
    disagreements, remarks_in_items = reader.read([] if no_disagreement else contents.get(DISAGREEMENTS, []))
    ends = [role.line.end for roles in contents.values() for role in roles if role.line.style != BREAK]
    title_span = titles[sections[0].kind]
    conclusion = Conclusion(
        start=title_span.start,
        end=max(*ends, *(span.end for span in titles.values()), 0),
        title=title_span,
        layers=layers,
        views=tuple(_views(source, speakers, contents.get(VIEWS, []))),
        disagreements=tuple(disagreements),
        no_consensus=CONSENSUS in layers and _says_no_consensus(source.vocabulary, layers[CONSENSUS].content),
        no_disagreement=no_disagreement,
    )
    return conclusion, [source.paragraphs([it.line for it in roles]) for roles in (*notes, *remarks_in_items) if roles]


def _title_and_content(title: Line, below: list[Role]) -> tuple[Span, list[Role]]:
    """What follows the label on a title's line is content, unless it is a subtitle with content below it."""
    is_subtitle = title.alone and title.style not in (BRACKET, ENCLOSED) and below
    if title.rest == title.end or is_subtitle or title.part == CONCLUSION:
        return Span(title.start, title.end), below
    at = title.rest
    rest = Line(at, at, title.end, 0, "", 0, title.text[at - title.body :], TEXT, "", at, at)
    return Span(title.start, title.label_end), [Role(rest), *below]


def _split_off_table(titles: dict[str, Span], contents: dict[str, list[Role]]) -> None:
    """The protocol's own example gives the table of views no title."""
    roles = contents.get(CONSENSUS, []) if VIEWS not in contents else []
    at = next((index for index, role in enumerate(roles) if role.line.style in TABLE), None)
    if at is not None:
        titles[VIEWS] = Span(roles[at].line.start, roles[at].line.end)
        contents[CONSENSUS], contents[VIEWS] = roles[:at], roles[at:]


def _split_off_remark(vocabulary: Vocabulary, roles: list[Role]) -> tuple[list[Role], list[Role]]:
    """`> Note: approved by legal`, below the consensus, is not a part of it."""
    for index, role in enumerate(roles):
        if role.line.indent > roles[0].line.indent and undecorated(role.line.label).words in vocabulary.sets["remark"]:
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
    rows = source.table([role.line for role in roles])
    if not rows:
        yield from _listed_views(source, speakers, roles)
        return
    first_row = rows[0][1]
    has_titles = any(cell.folded in source.vocabulary.sets["holder-column"] for cell in first_row)
    has_titles = has_titles or not speakers.mention(first_row[0]).known
    titles = [cell.folded if has_titles else "" for cell in first_row]
    holder, view, dissent = _columns(source.vocabulary, titles)
    for line, cells in rows[has_titles:]:
        cells = [*cells, *[Passage(line.end, line.end, "", "")] * 2]
        # A `|` that was not escaped makes more cells than there are titles.
        if not any(titles[dissent + 1 :]) and any(cell.text for cell in cells[dissent + 1 :]):
            cells[dissent] = source.field(*source.trim(cells[dissent].start, line.end, " |"))
        yield View(line.start, line.end, speakers.mention(cells[holder]), cells[view], cells[dissent])


def _columns(vocabulary: Vocabulary, titles: Sequence[str]) -> tuple[int, int, int]:
    """The columns of the holder, the view and the dissent. With unknown titles, they come in that order."""

    def first_after(column: int, words: str) -> int:
        return next((at for at in range(column + 1, len(titles)) if vocabulary.has(words, titles[at])), column + 1)

    holder = next((at for at, title in enumerate(titles) if title in vocabulary.sets["holder-column"]), 0)
    view = first_after(holder, "view-column")
    return holder, view, first_after(view, "dissent-column")


def _listed_views(source: RecordSource, speakers: Speakers, roles: Sequence[Role]) -> Iterator[View]:
    """`- Ada: her view`, in place of a table."""
    starts = [index for index, role in enumerate(roles) if role.speaker]
    for index, stop in zip(starts, [*starts[1:], len(roles)], strict=False):
        line = roles[index].line
        last = next(role.line for role in reversed(roles[index:stop]) if role.line.style != BREAK)
        view = source.passage(line.rest, last.end)
        holder = speakers.mention(source.passage(line.body, line.body + len(line.label) + 2 * (line.style == BRACKET)))
        yield View(line.start, max(view.end, line.end), holder, view, Passage(view.end, view.end, "", ""))
