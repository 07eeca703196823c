"""Stage 5: a conclusion, with its consensus, its views and its disagreements."""

import re
from collections.abc import Iterator, Sequence

from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, LAYERS, VIEWS, Conclusion, Layer, Unplaced, View
from talklint.formats.discussion.reader.disagreements import DisagreementReader
from talklint.formats.discussion.reader.lines import ROW, Line, RecordSource, pattern
from talklint.formats.discussion.reader.sections import CONCLUDING, CONCLUSION, NOTES, Section
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.model.span import Passage, Span
from talklint.text.speech import MARKS

_CLAUSE_END = re.compile(r"[,;:。.!(—]|\n\n|\n *[-*\d]")


def group_conclusions(sections: Sequence[Section]) -> list[list[Section]]:
    """The sections of each conclusion. A title or a layer that comes again starts a revised one."""
    groups: list[list[Section]] = []
    taken = set(CONCLUDING)
    for section in sections:
        if section.kind in CONCLUDING:
            if section.kind in taken:
                groups.append([])
                taken = set()
            groups[-1].append(section)
            taken |= {section.kind, CONCLUSION} if section.kind in LAYERS else set()
        elif section.kind == NOTES and taken != set(CONCLUDING):
            groups[-1].append(section)
        elif section.kind != NOTES:
            taken = set(CONCLUDING)
    return groups


def read_conclusion(
    source: RecordSource, speakers: Speakers, sections: Sequence[Section]
) -> tuple[Conclusion, list[Passage]]:
    """The conclusion, and the notes that someone wrote among its layers."""
    titles = {it.kind: Span(it.title.start, it.title.end) for it in reversed(sections) if it.kind != NOTES}
    lines: dict[str, list[Line]] = {kind: [] for kind in LAYERS} | {it.kind: it.lines for it in sections}
    # The protocol's own example gives the table of views no title.
    row = next((line for line in lines[CONSENSUS] if line.style == ROW), None)
    if row and VIEWS not in titles:
        titles[VIEWS] = Span(row.start, row.end)
        lines[CONSENSUS], lines[VIEWS] = _cut(lines[CONSENSUS], row)
    remarks = (it for it in lines[CONSENSUS] if it.words in source.vocabulary.sets["remark"])
    remark = next((it for it in remarks if it.indent > lines[CONSENSUS][0].indent), None)
    lines[CONSENSUS], below_consensus = _cut(lines[CONSENSUS], remark)

    reader = DisagreementReader(source, speakers)
    lines[DISAGREEMENTS], afterword = _cut(lines[DISAGREEMENTS], reader.afterword(lines[DISAGREEMENTS]))
    said = {kind: source.whole(lines[kind], title.end) for kind, title in sorted(titles.items(), key=lambda it: it[1])}
    agreed = DISAGREEMENTS in said and _says_no_disagreement(source, said[DISAGREEMENTS].folded)
    disagreements, among = reader.read([] if agreed else lines[DISAGREEMENTS])
    title, end = titles[sections[0].kind], max(passage.end for passage in said.values())
    if VIEWS in said and any(said[VIEWS].start <= it.start < said[VIEWS].end for it in source.broken_tables):
        del said[VIEWS]
    conclusion = Conclusion(
        start=title.start,
        end=end,
        title=title,
        layers={kind: Layer(titles[kind], passage) for kind, passage in said.items() if kind in LAYERS},
        views=tuple(_views(source, speakers, lines[VIEWS] if VIEWS in said else [])),
        disagreements=tuple(disagreements),
        no_consensus=CONSENSUS in said and _says_no_consensus(source, said[CONSENSUS].folded),
        no_disagreement=agreed,
    )
    return conclusion, [source.whole(notes) for notes in (below_consensus, afterword, *among) if notes]


def unknown_layer_titles(conclusion: Conclusion, sections: Sequence[Section]) -> Iterator[Unplaced]:
    """Where a layer seems to be missing, a title that is marked like the other layers' may be its title."""
    marks = {(it.title.style, it.title.level) for it in sections if it.kind in LAYERS}
    others = (line for it in sections for line in ([it.title] if it.kind == NOTES else it.lines))
    if DISAGREEMENTS not in conclusion.layers or CONSENSUS not in conclusion.layers:
        yield from (
            Unplaced(it.body, it.end, "title") for it in others if it.rest == it.end and (it.style, it.level) in marks
        )


def _cut(lines: list[Line], at: Line | None) -> tuple[list[Line], list[Line]]:
    index = lines.index(at) if at else len(lines)
    return lines[:index], lines[index:]


def _says_none(source: RecordSource, text: str) -> bool:
    return _CLAUSE_END.split(text.strip(MARKS), maxsplit=1)[0].strip(MARKS) in source.vocabulary.sets["none"]


def _says_no_disagreement(source: RecordSource, text: str) -> bool:
    """`None`, or a sentence that says so. A list with details is of disagreements, whatever its first words."""
    has_details = pattern("list-item").search(text) is not None
    if text[:1].isdigit():
        return not has_details and _says_none(source, text.removeprefix("1."))
    return _says_none(source, text) or (
        not has_details and bool(pattern("no-disagreement").search(" ".join(text.split())))
    )


def _says_no_consensus(source: RecordSource, text: str) -> bool:
    first_sentence = " ".join(text.split()).strip(MARKS).partition("。")[0].partition(". ")[0]
    return _says_none(source, text) or source.vocabulary.denies_consensus(first_sentence)


def _views(source: RecordSource, speakers: Speakers, lines: Sequence[Line]) -> Iterator[View]:
    """The rows of the table. With unknown titles, its columns are the holder, the view and the dissent."""
    rows = source.table(lines)
    if not rows:
        yield from _listed_views(source, speakers, lines)
        return
    holder = next(
        (at for at, it in enumerate(rows[0][1]) if it.folded in source.vocabulary.sets["holder-column"]), None
    )
    titles = rows.pop(0)[1] if holder is not None or not speakers.of(rows[0][0]) else []
    holder = holder or 0
    view = source.column(titles, "view-column", holder + 1) or holder + 1
    dissent = source.column(titles, "dissent-column", view + 1) or view + 1
    for line, cells in rows:
        cells += [Passage(line.end, line.end, "", "")] * (dissent + 1 - len(cells))
        # A `|` that was not escaped makes more cells than there are titles.
        if not any(it.text for it in titles[dissent + 1 :]) and any(it.text for it in cells[dissent + 1 :]):
            cells[dissent] = source.field(cells[dissent].start, line.end, "|")
        yield View(line.start, line.end, speakers.mention(*cells[holder][:2]), cells[view], cells[dissent])


def _listed_views(source: RecordSource, speakers: Speakers, lines: Sequence[Line]) -> Iterator[View]:
    """`- Ada: her view`, in place of a table."""
    starts = [index for index, line in enumerate(lines) if speakers.of(line)]
    for index, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        line = lines[index]
        view = source.passage(line.rest, source.whole(lines[index:stop]).end)
        holder = speakers.mention(*source.trim(line.body, line.rest, ":"))
        yield View(line.start, max(view.end, line.end), holder, view, Passage(view.end, view.end, "", ""))
