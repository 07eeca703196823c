"""The phases of the discussion and the rounds of the encore."""

from collections import Counter
from collections.abc import Sequence

from talklint.formats.discussion.model import CLOSING, ENCORE, OTHER, REQUIRED_PHASES, Phase
from talklint.formats.discussion.reader.cast import Cast
from talklint.formats.discussion.reader.page import RULE, Page
from talklint.formats.discussion.reader.sections import ENCORE_ROUND, PHASES, UNKNOWN, Section
from talklint.formats.discussion.reader.titles import DISCUSSION, FOLLOW_UP
from talklint.formats.discussion.reader.turns import SUMMARY, USER, TurnReader
from talklint.model.span import Passage, Span

_WITH_TURNS = (*PHASES, DISCUSSION, FOLLOW_UP, ENCORE, ENCORE_ROUND)
_KIND_OF_PHASE = {ENCORE_ROUND: ENCORE, DISCUSSION: UNKNOWN, FOLLOW_UP: UNKNOWN}


def read_phases(page: Page, cast: Cast, sections: Sequence[Section]) -> tuple[list[Phase], list[Phase], list[Passage]]:
    """The phases, the encore's rounds, and what stands under the encore's title and is no round."""
    sections = [it for it in sections if it.kind in _WITH_TURNS and (it.lines or it.kind not in (UNKNOWN, DISCUSSION))]
    reader = TurnReader(page, cast, sections)
    groups: list[list[Phase]] = []
    encores, invitations = [], []
    for section in sections:
        phase = _phase(page, reader, section)
        if section.kind == ENCORE_ROUND or (section.kind == ENCORE and _is_round(phase)):
            encores.append(_with_summary(phase))
        elif section.kind == ENCORE:
            invitations += [page.block(section.lines)] if section.lines else []
        elif section.kind == FOLLOW_UP and groups:
            groups[-1].append(phase)
        elif section.kind in PHASES[:-1] or phase.turns or phase.skips:
            groups.append([phase])
    phases = _placed([_joined(group) for group in groups])
    if len(cast.hosts) > 1:
        phases, encores = ([_with_one_host(phase, cast) for phase in each] for each in (phases, encores))
    return phases, encores, invitations


def _is_round(encore: Phase) -> bool:
    """The host's invitation is none, and nor is a user's "no, thanks" after it."""
    asked = encore.question.start if encore.question else encore.end
    return encore.summary is not None or any(not turn.by_host or turn.start > asked for turn in encore.turns)


def _phase(page: Page, reader: TurnReader, section: Section) -> Phase:
    turns, skips, notes, asides = reader.read(section)
    title = section.title
    lines = [line for line in (title, *section.lines) if line and line.style != RULE]
    start, end = (lines[0].start, lines[-1].end) if lines else (0, 0)
    kind = _KIND_OF_PHASE.get(section.kind, section.kind)
    named = page.field(title.body, title.end) if title and section.kind != DISCUSSION else page.passage(start, start)
    return Phase(
        start,
        end,
        kind,
        named,
        tuple(turns),
        tuple(skips),
        (),
        tuple(notes),
        asides.get(USER),
        asides.get(SUMMARY),
    )


def _joined(group: Sequence[Phase]) -> Phase:
    """A phase with the follow-ups that have headings of their own."""
    if len(group) == 1:
        return group[0]
    return group[0]._replace(
        end=group[-1].end,
        turns=tuple(turn for part in group for turn in part.turns),
        skips=tuple(skip for part in group for skip in part.skips),
        notes=tuple(note for part in group for note in part.notes),
        follow_ups=tuple(Span(part.start, part.end) for part in group[1:]),
    )


def _placed(phases: list[Phase]) -> list[Phase]:
    """Take a phase with an unknown title for a missing one, if it stands in its place and people talk in it."""
    if all(phase.kind != UNKNOWN for phase in phases):
        return phases
    missing = set(REQUIRED_PHASES) - {phase.kind for phase in phases}
    expected = 0
    placed = []
    for phase in phases:
        kind = phase.kind
        if kind == UNKNOWN:
            speakers = {turn.speaker.name for turn in phase.turns if turn.spoken and not turn.by_host}
            fits = expected < len(REQUIRED_PHASES) and REQUIRED_PHASES[expected] in missing and len(speakers) > 1
            kind = REQUIRED_PHASES[expected] if fits else OTHER
        if kind in REQUIRED_PHASES:
            expected = REQUIRED_PHASES.index(kind) + 1
        elif kind == CLOSING:
            expected = len(REQUIRED_PHASES)
        placed.append(phase._replace(kind=kind))
    return placed


def _with_summary(encore: Phase) -> Phase:
    """A round's last turn is its summary, if it is the host's and others spoke before it."""
    turns = encore.turns
    if encore.summary is None and len(turns) > 1 and turns[-1].by_host and turns[-1].spoken:
        return encore._replace(turns=turns[:-1], summary=turns[-1].speech)
    return encore


def _with_one_host(phase: Phase, cast: Cast) -> Phase:
    """Of several who host in turn, the one who asks most in a phase hosts it, or else the first to speak."""
    questions: Counter[str] = Counter()
    for turn in phase.turns:
        if turn.by_host:
            questions[turn.speaker.name] += turn.follow_up or turn.speech.folded.rstrip('」”"').endswith("?")
    host = max(questions, key=questions.__getitem__, default=None)
    return phase._replace(
        turns=tuple(
            turn._replace(by_host=False) if turn.speaker.name in cast.hosts and turn.speaker.name != host else turn
            for turn in phase.turns
        )
    )
