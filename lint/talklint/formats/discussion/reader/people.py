"""Settling, once for the whole record, who speaks under which name and how turns are labelled."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from talklint.formats.discussion.model import ROUNDS, VIEWS, Header
from talklint.formats.discussion.names import MOST_COMPARED, Names
from talklint.formats.discussion.reader.labels import CLEAR_LABELS, DELIMITER, HEADING, PLAIN, ROW, Line, undecorated
from talklint.formats.discussion.reader.nicknames import Nicknames
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.formats.discussion.reader.titles import CONCLUDING, FOLLOW_UP, FOOTER

_NOT_TALK = (*CONCLUDING, FOOTER)


class Habits(NamedTuple):
    """How the record labels its turns."""

    styles: Collection[str]
    """The styles that a fair share of the turns have."""
    unplaced: dict[tuple[str, str], int]
    """The style and words of each label that looks like a speaker's and names nobody, and in how many phases it is."""


class _Stretch(NamedTuple):
    """The lines below one title."""

    part: str
    lines: list[Line]


def settle_speakers(source: RecordSource, header: Header, body: Sequence[Line]) -> tuple[Speakers, Habits]:
    stretches = _stretches(body)
    talk = [[it for it in lines if it.style in CLEAR_LABELS] for part, lines in stretches if part not in _NOT_TALK]
    labelled = [line for lines in talk for line in lines]
    names = Names(header.participants, source.vocabulary, header.hosts)
    nicknames = Nicknames(source, names, labelled)
    speakers = Speakers(source, names, header.hosts, nicknames.guess)
    turns = [(line.style, speaker) for line in labelled if (speaker := speakers.of_line(line))]
    uses = Counter(style for style, _ in turns)
    styles = [style for style in CLEAR_LABELS if uses[style] * 4 >= len(turns)]
    unplaced = Counter(key for lines in talk for key in _unplaced(source, speakers, lines, styles))

    phases = {words: count for (_, words), count in islice(unplaced.items(), MOST_COMPARED)}
    found = {words: name for words in phases if (name := nicknames.guess(words))}
    heard = {speaker.name for _, speaker in turns if not speaker.as_host} | set(found.values())
    found |= nicknames.of_the_unheard({words: phases[words] for words in phases if words not in found}, heard)
    for forms in islice(_roll_calls(stretches, phases, speakers), MOST_COMPARED):
        people = {form: found.get(form) or names.find(form) for form in forms}
        missing = heard.difference(people.values(), header.hosts)
        found |= nicknames.by_elimination([form for form, name in people.items() if not name], missing)
    if found:
        names = Names(header.participants, source.vocabulary, header.hosts, found)
        speakers = Speakers(source, names, header.hosts, nicknames.guess)
    return speakers, Habits(styles, {key: count for key, count in unplaced.items() if key[1] not in found})


def _stretches(body: Sequence[Line]) -> list[_Stretch]:
    """A rough cut at each heading and title, which is all that is known before the speakers are."""
    stretches = [_Stretch("", [])]
    for line in body:
        if line.part == FOOTER or (line.alone and line.part not in ("", FOLLOW_UP)):
            stretches.append(_Stretch(line.part, []))
        elif line.style == HEADING:
            stretches.append(_Stretch(stretches[-1].part if stretches[-1].part in _NOT_TALK else "", [line]))
        else:
            stretches[-1].lines.append(line)
    return stretches


def _unplaced(
    source: RecordSource, speakers: Speakers, lines: Sequence[Line], styles: Collection[str]
) -> dict[tuple[str, str], None]:
    unknown = (line for line in lines if line.style in styles and not speakers.named_by(line.label))
    return {(line.style, undecorated(line.label).words): None for line in unknown if _could_be_name(source, line)}


def _roll_calls(stretches: Sequence[_Stretch], unplaced: Collection[str], speakers: Speakers) -> Iterator[list[str]]:
    """The names in each place where everyone should appear: a round, and the table of views."""
    for part, lines in stretches:
        if part in ROUNDS and unplaced:
            known = [speaker.name for line in lines if (speaker := speakers.of_line(line))]
            yield known + [words for line in lines if (words := undecorated(line.label).words) in unplaced]
        elif part == VIEWS and any(line.style == DELIMITER for line in lines):
            rows = [line.text for line in lines if line.style == ROW]
            yield [undecorated(row.strip("|").partition("|")[0][:200]).words for row in rows[1:]]


def _could_be_name(source: RecordSource, line: Line) -> bool:
    words = undecorated(line.label).words
    vocabulary = source.vocabulary
    asides = vocabulary.sets["aside"]
    if not words or words[-1].isdigit() or "," in words or vocabulary.find(words, FOLLOW_UP, "summary", "user"):
        return False
    if words.isascii():
        written = source.text[line.body : line.label_end].replace("*", "").partition("(")[0].split()
        written = [word for word in written if word not in vocabulary.sets["name-particle"]]
        is_capitalised = not any(word[0].islower() for word in written)
        return is_capitalised and len(written) <= 3 and asides.isdisjoint((words, *words.split()))
    is_clause = line.style == PLAIN and pattern("ends-a-clause").search(words)
    return 2 <= len(words) <= 6 and asides.isdisjoint((words, words[:2], words[-2:])) and not is_clause
