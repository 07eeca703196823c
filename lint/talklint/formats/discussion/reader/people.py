"""Settling, once for the whole record, who speaks under which name and how turns are labelled."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from talklint.formats.discussion.model import ROUNDS, VIEWS, Header
from talklint.formats.discussion.names import MOST_COMPARED, Names
from talklint.formats.discussion.reader.labels import CLEAR_LABELS, HEADING, PLAIN, ROW, Line, of_style, undecorated
from talklint.formats.discussion.reader.nicknames import Nicknames
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.formats.discussion.reader.titles import CONCLUDING, FOLLOW_UP, FOOTER

_NOT_TALK = (*CONCLUDING, FOOTER)


class Habits(NamedTuple):
    """How the record labels its turns, and whose they are."""

    styles: Collection[str]
    """The styles that a fair share of the turns have."""
    heard: Collection[str]
    """Who has a turn, other than one that is labelled as the host's."""
    unplaced: dict[tuple[str, str], int]
    """The style and words of each label that looks like a speaker's and names nobody, and in how many phases it is."""


class _Stretch(NamedTuple):
    """The lines below one title."""

    part: str
    lines: list[Line]


def settle_speakers(source: RecordSource, header: Header, body: Sequence[Line]) -> tuple[Speakers, Habits]:
    stretches = _stretches(body)
    talk = [of_style(lines, *CLEAR_LABELS) for part, lines in stretches if part not in _NOT_TALK]
    names = Names(header.participants, source.vocabulary, header.hosts)
    nicknames = Nicknames(source, names, list(chain.from_iterable(talk)))
    speakers = Speakers(source, names, header.hosts, nicknames.guess)
    habits = _habits(source, speakers, talk)
    if found := _nicknames_in_use(nicknames, speakers, habits, stretches):
        names = Names(header.participants, source.vocabulary, header.hosts, found)
        speakers = Speakers(source, names, header.hosts, nicknames.guess)
        habits = _habits(source, speakers, talk)
    return speakers, habits


def _habits(source: RecordSource, speakers: Speakers, talk: Sequence[Sequence[Line]]) -> Habits:
    turns = [(line.style, speaker) for lines in talk for line in lines if (speaker := speakers.of_line(line))]
    uses = [style for style, _ in turns]
    styles = [style for style in CLEAR_LABELS if uses.count(style) * 4 >= len(uses)]
    heard = {speaker.name for _, speaker in turns if not speaker.as_host}
    return Habits(styles, heard, _unplaced(source, speakers, talk, styles))


def _unplaced(
    source: RecordSource, speakers: Speakers, talk: Sequence[Sequence[Line]], styles: Collection[str]
) -> Counter[tuple[str, str]]:
    phases: list[tuple[str, str]] = []
    for lines in talk:
        unknown = [line for line in lines if line.style in styles and not speakers.named_by(line.label)]
        labels = (line for line in unknown if _could_be_name(source, speakers.names, line))
        phases += dict.fromkeys((line.style, line.words) for line in labels)
    return Counter(phases)


def _nicknames_in_use(
    nicknames: Nicknames, speakers: Speakers, habits: Habits, stretches: Sequence[_Stretch]
) -> dict[str, str]:
    phases = {words: count for (_, words), count in islice(habits.unplaced.items(), MOST_COMPARED)}
    found = {words: name for words in phases if (name := nicknames.guess(words))}
    heard = {*habits.heard, *found.values()}
    left = {words: phases[words] for words in phases if words not in found}
    found |= nicknames.of_the_unheard(left, heard)
    for forms in _roll_calls(stretches[:MOST_COMPARED], phases, speakers):
        people = {form: found.get(form) or speakers.names.find(form) for form in forms}
        found |= nicknames.by_elimination(people, heard.difference(speakers.hosts))
    return found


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


def _roll_calls(stretches: Sequence[_Stretch], unplaced: Collection[str], speakers: Speakers) -> Iterator[list[str]]:
    """The names in each place where everyone should appear: a round, or the table of views."""
    for part, lines in stretches:
        if part == VIEWS:
            yield [undecorated(row.text.strip("|").partition("|")[0]).words for row in of_style(lines, ROW)[1:]]
        elif part in ROUNDS and unplaced:
            known = [speaker.name for line in lines if (speaker := speakers.of_line(line))]
            yield known + [line.words for line in lines if line.words in unplaced]


def _could_be_name(source: RecordSource, names: Names, line: Line) -> bool:
    words = line.words
    vocabulary = source.vocabulary
    if not words or words[-1].isdigit() or "," in words or vocabulary.find(words, FOLLOW_UP, "summary", "user"):
        return False
    if not vocabulary.sets["aside"].isdisjoint((words, *words.split(), words[:2], words[-2:])):
        return False
    if words.isascii():
        return _is_capitalized_name(source.text[line.body : line.label_end], vocabulary.sets["name-particle"])
    if len(words) == 1:
        return names.resembles_any(words)
    return len(words) <= 6 and not (line.style == PLAIN and pattern("ends-a-clause").search(words))


def _is_capitalized_name(label: str, particles: Collection[str]) -> bool:
    initials = [word[0] for word in label.replace("*", "").partition("(")[0].split() if word not in particles]
    return len(initials) <= 3 and not any(map(str.islower, initials))
