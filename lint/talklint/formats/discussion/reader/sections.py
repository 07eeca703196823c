"""Stage 2: the lines cut into sections at their titles. A title is known by its key word and its place."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from talklint.formats.discussion.model import (
    CLOSING,
    CONSENSUS,
    ENCORE,
    LAYERS,
    OPENING,
    OTHER,
    PHASE_ORDER,
    REQUIRED_PHASES,
)
from talklint.formats.discussion.reader.lines import (
    BOLD,
    BRACKET,
    BREAK,
    HEADING,
    LABELLED,
    PLAIN,
    SHORT_LINE,
    TEXT,
    Line,
    RecordSource,
    pattern,
    undecorated,
)
from talklint.text.vocabulary import Vocabulary

# The kinds of section, besides the phases, the layers and the encore
HEADER, DISCUSSION, FOLLOW_UP, CONCLUSION, FOOTER = "header", "discussion", "follow-up", "conclusion", "footer"
UNKNOWN = "unknown"  # in the discussion, under a title with no key word
NOTES = "notes"  # the same, after the discussion
TALK = (DISCUSSION, *PHASE_ORDER, OTHER, FOLLOW_UP, UNKNOWN)
CONCLUDING = (CONCLUSION, *LAYERS)
FIELDS = ("date", "topic", "host", "participants", "status", "continues")


class Section(NamedTuple):
    kind: str
    title: Line
    lines: list[Line]


def cut_sections(source: RecordSource) -> list[Section]:
    """The header, and then the other sections in order."""
    lines, titles = source.lines, _titles(source)
    upcoming = [kind for kind in reversed(titles) if kind not in ("", UNKNOWN)]
    start = _body_start(source, titles)
    sections = [Section(HEADER, Line(0, 0, 0, 0, BREAK), [])]
    seen: set[str] = set()
    phase = sections[0].title
    for index, (line, title) in enumerate(zip(lines, titles, strict=True)):
        if title and title != UNKNOWN:
            upcoming.pop()
        current = sections[-1]
        if index <= start or not title:
            kind = title if index == start else ""
        elif title == FOOTER:
            is_last = upcoming[-1:] in ([], [FOOTER]) and lines[-1].style != TEXT and len(lines) - index < 4
            kind = title if lines[index - 1].style == BREAK or current.kind not in (*TALK, ENCORE) or is_last else ""
        elif current.kind not in (*TALK, ENCORE):
            kind = _after_talk(line, title, current, seen)
        elif title in CONCLUDING:
            kind = title if _opens_conclusion(line, title, phase, upcoming[:-4:-1]) else ""
        else:
            kind = _in_encore(line, title, current) if current.kind == ENCORE else _in_talk(line, title, phase, seen)
        if kind:
            sections.append(_opened(source, kind, line))
            seen.add(kind)
            phase = line if kind in REQUIRED_PHASES else phase
        else:
            current.lines.append(line)
    return sections


@lru_cache(maxsize=4096)
def key_word(words: str, vocabulary: Vocabulary) -> tuple[str, bool, bool]:
    """The kind of section that a title names, whether the key word leads it, and whether that is all of it."""
    words = pattern("spaced-ordinal").sub(lambda it: it[1] + it[2], pattern("numbering").sub("", words, 1))
    if words.startswith(vocabulary.words[FOOTER]):
        return FOOTER, True, True
    found = vocabulary.find(words, *CONCLUDING, ENCORE, *PHASE_ORDER, FOLLOW_UP)
    kind, start, end = found or vocabulary.find(words, OTHER, DISCUSSION) or ("", 0, 0)
    is_early = start <= 3 or words.startswith(vocabulary.words["before-title"])
    return kind, is_early and pattern("subtitle").match(words, end) is not None, end - start == len(words)


def _titles(source: RecordSource) -> list[str]:
    """For each line, the kind of section that it would open. A plain title gives way to a marked one of its kind."""
    pairs = [(line, _title(source, line)) for line in source.lines]
    marked = {title for line, title in pairs if line.style == HEADING and title in REQUIRED_PHASES}
    return ["" if title in marked and line.style != HEADING else title for line, title in pairs]


def _title(source: RecordSource, line: Line) -> str:
    """The less a line looks like a title, the more of it its key word must be."""
    content, vocabulary = source.content(line), source.vocabulary
    is_alone = line.rest == line.end or (content.endswith("**") and content.count("**") == 2)
    if line.style == HEADING or (line.style == BOLD and is_alone):
        kind, leads, _ = key_word(undecorated(content)[0], vocabulary)
        return kind if kind and (leads or line.style == HEADING) else UNKNOWN
    if line.style == TEXT:
        if content.lstrip("*_").startswith(vocabulary.words[FOOTER]):
            return FOOTER if content[0] in "*_" or line is source.lines[-1] else ""
        is_short = len(content) < 2 * SHORT_LINE and content[-1:] not in '。.?!”"'
        kind, _, is_whole = key_word(undecorated(content.strip("()"))[0] if is_short else "", vocabulary)
        return kind if is_whole else ""
    kind, leads, is_whole = key_word(line.words, vocabulary) if line.style in LABELLED else ("", False, False)
    # Only the conclusion's titles are followed by a colon and a sentence.
    has_sentence = ":" in content[: line.rest - line.body] and line.end - line.rest > 12
    if kind not in (*CONCLUDING, FOOTER) and (has_sentence or (not is_alone and (kind == FOLLOW_UP or not is_whole))):
        return ""
    return kind if (is_whole if line.style == PLAIN else leads) else ""


@lru_cache(maxsize=1024)
def field_named(words: str, vocabulary: Vocabulary) -> str:
    """`Date of meeting` and `日期 / Date` name a field of the header. A sentence with such a word in it does not."""
    words = pattern("numbering").sub("", words, 1)
    name, start, end = vocabulary.find(words, *FIELDS) or ("", 0, 0)
    if not name or words.startswith(vocabulary.words[FOOTER]) or words.endswith(("人数", "count")):
        return ""
    others = (words[:start] + words[end:]).strip(" /|·")
    return name if others in vocabulary.sets[name] or len(others) <= (12 if words.isascii() else 4) else ""


def _body_start(source: RecordSource, titles: Sequence[str]) -> int:
    """The header ends at the first title of the discussion that is below the record's title and its first field."""
    lines, vocabulary = source.lines, source.vocabulary
    heading = next(
        (at for at, it in enumerate(lines) if it.level and (it.level == 1 or vocabulary.has("record-title", it.words))),
        -1,
    )
    fields = (at for at, it in enumerate(lines) if field_named(it.words, vocabulary) in ("date", "participants"))
    first = max(heading if titles[heading : heading + 1] != [OPENING] else -1, next(fields, -1)) + 1
    known = [at for at in range(first, len(lines)) if titles[at] and not _is_bullet(lines[at])]
    known = [at for at in known if titles[at] in REQUIRED_PHASES or not field_named(lines[at].words, vocabulary)]
    talk = next((at for at in known if titles[at] in (DISCUSSION, *REQUIRED_PHASES)), len(lines))
    # A conclusion above the talk is an earlier discussion's, recalled, unless it is the only one.
    concluding = [at for at in known if titles[at] in CONCLUDING]
    if (
        concluding
        and concluding[-1] < talk
        and not vocabulary.has("last-time", source.folded[: lines[concluding[0]].end])
    ):
        talk = concluding[0]
    if talk < len(lines) and titles[talk] in (DISCUSSION, OPENING):
        return talk
    # The opening may have a title with no key word.
    return next((at for at in known if at < talk and lines[at].level and titles[at] == UNKNOWN), talk)


def _is_bullet(line: Line) -> bool:
    return bool(line.marker) and not line.marker[0].isdigit()


def _opened(source: RecordSource, kind: str, title: Line) -> Section:
    """What follows a title's label on its line is the section's first line, unless it is a subtitle."""
    label = source.folded[title.body : title.rest]
    is_subtitle = (kind not in LAYERS and (":" in label or title.style == HEADING)) or (":" in label and title.level)
    if is_subtitle or title.rest in (title.body, title.end) or label.count("**") % 2:
        return Section(kind, title, [])
    first = source.line(title.rest, title.end)
    return Section(kind, title._replace(end=source.trim(title.body, title.rest)[1]), [first])


def _in_talk(line: Line, title: str, phase: Line, seen: set[str]) -> str:
    """`phase` is the title of the last required phase. An optional one has a heading, or a title like that."""
    if _is_bullet(line) or (line.style != HEADING and title in seen - {FOLLOW_UP, UNKNOWN}):
        return ""
    if title in (*REQUIRED_PHASES, FOLLOW_UP):
        return title if line.style in LABELLED or title != FOLLOW_UP else ""
    if 0 < phase.level < line.level:
        return ""
    if title == ENCORE or line.style in (HEADING, phase.style) or (title == DISCUSSION and not seen):
        return UNKNOWN if title == DISCUSSION else title
    return ""


def _opens_conclusion(line: Line, title: str, phase: Line, following: Sequence[str]) -> bool:
    """A speaker too may say `**Consensus**:`, so look at the titles that follow."""
    if line.style == HEADING and title == CONCLUSION and not 0 < phase.level < line.level:
        return True
    layers = list(takewhile(lambda it: it in LAYERS and it != title, following))
    if title == CONCLUSION:
        return (line.rest == line.end or line.style in (HEADING, TEXT)) and bool(layers)
    goes_on = any(it in (*PHASE_ORDER, CONCLUSION, title) for it in following[len(layers) :][:1])
    return len(layers) > 1 or (not goes_on and (bool(layers) or line.style in (HEADING, BRACKET)))


def _in_encore(line: Line, title: str, current: Section) -> str:
    """Each round of an encore is a section. A heading above the encore's own ends it."""
    if title in (ENCORE, *REQUIRED_PHASES, OTHER) and not line.marker:
        return ENCORE
    return NOTES if line.style == HEADING and title != CLOSING and line.level <= min(2, current.title.level) else ""


def _after_talk(line: Line, title: str, current: Section, seen: set[str]) -> str:
    if title in LAYERS:
        return title if title != current.kind and _is_layer_title(line, title, current) else ""
    if line.marker or line.indent:
        return ""
    if title == ENCORE or (line.style == HEADING and title in set(REQUIRED_PHASES) - seen):
        return title
    if line.style != HEADING:
        return title if title == CONCLUSION and line.rest == line.end and current.kind != CONSENSUS else ""
    if current.kind in LAYERS and line.level > (current.title.level or 2):
        return ""
    return {CONCLUSION: CONCLUSION, FOLLOW_UP: ENCORE}.get(title, NOTES)


def _is_layer_title(line: Line, title: str, current: Section) -> bool:
    """Inside a layer, `- Views:` is a detail. So a title is marked as the last one is, or names a later layer."""
    above = current.title
    if current.kind not in LAYERS:
        return not (current.kind == NOTES and line.marker)
    if line.style == BRACKET or 0 < line.level <= (above.level or 6):
        return True
    is_later = LAYERS.index(title) > LAYERS.index(current.kind) and not line.marker
    is_alike = (line.style, line.marker[-1:]) == (above.style, above.marker[-1:])
    return line.indent <= above.indent and (is_alike or is_later)
