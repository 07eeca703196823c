"""From a record's text to its typed document."""

from collections.abc import Sequence
from functools import partial

from talklint.formats.discussion.footnotes import read_with_citations
from talklint.formats.discussion.model import ENCORE, LAYERS, REQUIRED_PHASES, Discussion
from talklint.formats.discussion.names import Names
from talklint.formats.discussion.reader.cast import Cast
from talklint.formats.discussion.reader.conclusion import read_conclusions
from talklint.formats.discussion.reader.header import read_header
from talklint.formats.discussion.reader.page import Page
from talklint.formats.discussion.reader.phases import read_phases
from talklint.formats.discussion.reader.sections import NOTES, Section, cut_sections
from talklint.formats.discussion.reader.titles import CONCLUSION, DISCUSSION, FOOTER, mark_enclosed_titles
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

_UNSPOKEN = (CONCLUSION, NOTES, FOOTER)


def read_record(text: str, vocabulary: Vocabulary) -> Discussion:
    return read_with_citations(text, vocabulary, partial(_read, text, vocabulary))


def _read(text: str, vocabulary: Vocabulary, hidden: Sequence[Span]) -> Discussion:
    page = Page(text, fold(text), vocabulary, hidden)
    header, names, body = read_header(page)
    cast = Cast(page, names, header.hosts)
    sections = cut_sections(page, cast, body)
    if (start := _untitled_from(sections)) is not None and mark_enclosed_titles(page, start):
        header, names, body = read_header(page)
        cast = Cast(page, names, header.hosts)
        sections = cut_sections(page, cast, body)
    phases, encores, invitations = read_phases(page, cast, sections)
    return Discussion(
        text=text,
        folded=page.folded,
        header=header,
        discussion_title=_first_title(sections, DISCUSSION),
        phases=tuple(phases),
        conclusions=tuple(read_conclusions(page, cast, sections)),
        encores=tuple(encores),
        encore_title=_first_title(sections, ENCORE),
        notes=(*(page.block(it.lines) for it in sections if it.lines and it.kind in _UNSPOKEN), *invitations),
        comments=tuple(page.comments),
        fences=tuple(page.fences),
        names=Names(header.participants, vocabulary, header.hosts),
        unplaced=tuple(turn.speaker for phase in phases for turn in phase.turns if not turn.speaker.known),
    )


def _untitled_from(sections: list[Section]) -> int | None:
    """Where no usual title was found for the phases, or for a conclusion's layers. Only there may odd ones count."""
    kinds = {section.kind for section in sections}
    if kinds.isdisjoint(REQUIRED_PHASES):
        return 0
    conclusion = _first_title(sections, CONCLUSION) if kinds.isdisjoint(LAYERS) else None
    return conclusion.end if conclusion else None


def _first_title(sections: list[Section], kind: str) -> Span | None:
    for section in sections:
        if section.kind == kind and section.title:
            return Span(section.title.start, section.title.end)
    return None
