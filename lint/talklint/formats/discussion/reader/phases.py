"""The phases of the discussion and the rounds of the encore."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from talklint.formats.discussion.model import CLOSING, ENCORE, OTHER, PHASE_ORDER, REQUIRED_PHASES, Phase, Turn
from talklint.formats.discussion.reader.roles import UNKNOWN
from talklint.formats.discussion.reader.sections import Section
from talklint.formats.discussion.reader.titles import DISCUSSION, ENCORE_ROUND, ENCORES, FOLLOW_UP
from talklint.formats.discussion.reader.turns import TurnReader
from talklint.model.span import Passage, Span
from talklint.text.speech import is_speech
from talklint.text.vocabulary import Vocabulary

_TITLED = (*PHASE_ORDER, OTHER)
DISCUSSED = (*_TITLED, UNKNOWN, DISCUSSION, FOLLOW_UP)
_NEXT_KIND = dict(pairwise(PHASE_ORDER)) | {CLOSING: CLOSING}


def read_phases(reader: TurnReader, sections: Sequence[Section]) -> list[Phase]:
    phases = _placed([_joined(*group) for group in _grouped(reader, sections)], reader.source.vocabulary)
    return [_with_one_host(phase, reader.speakers.hosts) for phase in phases]


def read_encores(reader: TurnReader, sections: Sequence[Section]) -> tuple[list[Phase], list[Passage]]:
    """The encore's rounds, and what stands under the encore's title and is no round."""
    rounds, invitations = [], []
    for section in sections:
        if section.kind in ENCORES:
            phase = reader.read(section, ENCORE)
            if section.kind == ENCORE_ROUND or _is_round(phase):
                rounds.append(_with_one_host(_with_summary(phase, reader.source.vocabulary), reader.speakers.hosts))
            elif section.roles:
                invitations.append(reader.source.paragraphs(section.lines))
    return rounds, invitations


def _grouped(reader: TurnReader, sections: Sequence[Section]) -> list[list[Phase]]:
    """Each phase, with the follow-ups that stand below it under headings of their own."""
    groups: list[list[Phase]] = []
    for section in sections:
        if section.kind in _TITLED:
            groups.append([reader.read(section, section.kind)])
        elif section.kind == FOLLOW_UP and groups:
            groups[-1].append(reader.read(section, UNKNOWN))
        elif section.kind in DISCUSSED and section.roles:
            phase = reader.read(section, UNKNOWN)
            groups += [[phase]] if phase.turns or phase.skips else []
    return groups


def _joined(phase: Phase, *follow_ups: Phase) -> Phase:
    if not follow_ups:
        return phase
    parts = (phase, *follow_ups)
    return phase._replace(
        end=parts[-1].end,
        turns=tuple(turn for part in parts for turn in part.turns),
        skips=tuple(skip for part in parts for skip in part.skips),
        notes=tuple(note for part in parts for note in part.notes),
        follow_ups=tuple(Span(part.start, part.end) for part in follow_ups),
    )


def _placed(phases: Sequence[Phase], vocabulary: Vocabulary) -> Iterator[Phase]:
    """Take a phase with an unknown title for a missing one, if it stands in its place and people talk in it."""
    missing = set(REQUIRED_PHASES) - {phase.kind for phase in phases}
    expected = PHASE_ORDER[0]
    for phase in phases:
        if phase.kind == UNKNOWN:
            speakers = {turn.speaker.name for turn in phase.turns if _speaks(turn, vocabulary) and not turn.by_host}
            phase = phase._replace(kind=expected if expected in missing and len(speakers) > 1 else OTHER)
        expected = _NEXT_KIND.get(phase.kind, expected)
        yield phase


def _speaks(turn: Turn, vocabulary: Vocabulary) -> bool:
    return turn.spoken and is_speech(turn.speech.folded, vocabulary)


def _is_round(encore: Phase) -> bool:
    """The host's invitation is no round, and nor is a user's "no, thanks" after it."""
    asked = encore.question.start if encore.question else encore.end
    return encore.summary is not None or any(not turn.by_host or turn.start > asked for turn in encore.turns)


def _with_summary(encore: Phase, vocabulary: Vocabulary) -> Phase:
    """A round's last turn is its summary, if it is the host's and others spoke before it."""
    turns = encore.turns
    if encore.summary is None and len(turns) > 1 and turns[-1].by_host and _speaks(turns[-1], vocabulary):
        return encore._replace(turns=turns[:-1], summary=turns[-1].speech)
    return encore


def _with_one_host(phase: Phase, hosts: Sequence[str]) -> Phase:
    """Of several who host in turn, the one who asks most in a phase hosts it, or else the first to speak."""
    if len(hosts) < 2:
        return phase
    questions: Counter[str] = Counter()
    for turn in phase.turns:
        if turn.by_host:
            # A label that says so outweighs a question mark.
            questions[turn.speaker.name] += 10 if turn.follow_up else turn.speech.folded.rstrip('」”"').endswith("?")
    guests = set(hosts) - {max(questions, key=questions.__getitem__, default=None)}
    turns = (turn._replace(by_host=False) if turn.speaker.name in guests else turn for turn in phase.turns)
    return phase._replace(turns=tuple(turns))
