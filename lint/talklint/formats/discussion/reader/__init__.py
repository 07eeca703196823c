"""The record reader: lines, then sections, then the header, the talk and the conclusions."""

from talklint.formats.discussion.footnotes import read_with_citations
from talklint.formats.discussion.model import ENCORE, Discussion
from talklint.formats.discussion.reader.conclusion import group_conclusions, read_conclusion, unknown_layer_titles
from talklint.formats.discussion.reader.header import read_header, unlabelled_fields
from talklint.formats.discussion.reader.lines import RecordSource
from talklint.formats.discussion.reader.sections import CONCLUSION, DISCUSSION, FOOTER, NOTES, TALK, cut_sections
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.formats.discussion.reader.talk import TalkReader
from talklint.model.span import Span
from talklint.text.vocabulary import Vocabulary


def read_record(text: str, vocabulary: Vocabulary) -> Discussion:
    return read_with_citations(text, vocabulary, lambda hidden: _read(RecordSource(text, vocabulary, hidden)))


def _read(source: RecordSource) -> Discussion:
    head, *sections = cut_sections(source)
    header = read_header(source, head.lines)
    talk = [section for section in sections if section.kind in TALK]
    speakers = Speakers(source, header, talk)
    reader = TalkReader(source, speakers)
    phases = tuple(reader.phases(talk))
    encores = [(section, reader.encore(section)) for section in sections if section.kind == ENCORE]
    groups = group_conclusions(sections)
    conclusions = [read_conclusion(source, speakers, group) for group in groups]
    unknown = unknown_layer_titles(conclusions[0][0], groups[0]) if groups else ()

    unspoken = [it for it in sections if it.kind in (CONCLUSION, NOTES, FOOTER)] + [
        it for it, held in encores if not held
    ]
    notes = [source.whole(it.lines) for it in unspoken if it.lines] + [it for _, notes in conclusions for it in notes]
    titles = {section.kind: Span(section.title.start, section.title.end) for section in reversed(sections)}
    return Discussion(
        text=source.text,
        folded=source.folded,
        header=header,
        discussion_title=titles.get(DISCUSSION),
        phases=phases,
        conclusions=tuple(conclusion for conclusion, _ in conclusions),
        encores=tuple(held for _, held in encores if held),
        encore_title=titles.get(ENCORE),
        notes=tuple(sorted(note for note in notes if note.text)),
        comments=tuple(source.comments),
        fences=tuple(source.fences),
        names=speakers.names,
        unplaced=(
            *unlabelled_fields(source, head.lines, header, speakers.unknown),
            *reader.unplaced,
            *source.broken_tables,
            *unknown,
        ),
    )
