"""Running the stages, and putting the document together."""

from collections.abc import Iterator, Sequence
from functools import partial

from talklint.formats.discussion.footnotes import read_with_citations
from talklint.formats.discussion.model import ENCORE, Discussion
from talklint.formats.discussion.reader.conclusion import group_conclusions, read_conclusion
from talklint.formats.discussion.reader.header import read_header
from talklint.formats.discussion.reader.labels import Line, read_lines
from talklint.formats.discussion.reader.people import settle_speakers
from talklint.formats.discussion.reader.phases import DISCUSSED, read_encores, read_phases
from talklint.formats.discussion.reader.roles import read_roles
from talklint.formats.discussion.reader.sections import NOTES, Section, cut_sections
from talklint.formats.discussion.reader.skips import Skips
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.titles import CONCLUSION, DISCUSSION, FOOTER
from talklint.formats.discussion.reader.turns import TurnReader
from talklint.model.span import Span
from talklint.text.vocabulary import Vocabulary

_UNSPOKEN = (CONCLUSION, NOTES, FOOTER)


def read_record(text: str, vocabulary: Vocabulary) -> Discussion:
    return read_with_citations(text, vocabulary, partial(_read, text, vocabulary))


def _read(text: str, vocabulary: Vocabulary, hidden: Sequence[Span]) -> Discussion:
    source = RecordSource(text, vocabulary, hidden)
    lines = read_lines(source.folded, source.blocks, vocabulary)
    header, body = read_header(source, lines)
    speakers, habits = settle_speakers(source, header, body)
    skips = Skips(source, speakers.names)
    sections = cut_sections(read_roles(source, speakers, habits, skips, body))

    turns = TurnReader(source, speakers, habits, skips)
    encores, invitations = read_encores(turns, sections)
    notes = [source.paragraphs(section.lines) for section in sections if section.roles and section.kind in _UNSPOKEN]
    conclusions = []
    for group in group_conclusions(sections):
        conclusion, remarks = read_conclusion(source, speakers, group)
        conclusions.append(conclusion)
        notes += remarks
    return Discussion(
        text=text,
        folded=source.folded,
        header=header,
        discussion_title=_first_title(sections, DISCUSSION),
        phases=tuple(read_phases(turns, sections)),
        conclusions=tuple(conclusions),
        encores=tuple(encores),
        encore_title=_first_title(sections, ENCORE),
        notes=tuple(sorted([*notes, *invitations])),
        comments=tuple(source.comments),
        fences=tuple(source.fences),
        names=speakers.names,
        unplaced=tuple(speakers.stranger(line.body, line.label_end) for line in _unplaced(sections)),
    )


def _unplaced(sections: Sequence[Section]) -> Iterator[Line]:
    roles = (role for section in sections if section.kind in DISCUSSED for role in section.roles)
    return (role.line for role in roles if role.is_unplaced or role.is_stranger)


def _first_title(sections: Sequence[Section], kind: str) -> Span | None:
    lines = (section.title.line for section in sections if section.kind == kind)
    return next((Span(line.start, line.end) for line in lines), None)
