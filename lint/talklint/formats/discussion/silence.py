"""The last stage of reading: which turns add nothing, and whether the user ended the discussion early."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from talklint.formats.discussion.model import FREE, Discussion, Phase, Turn
from talklint.model.span import Span
from talklint.text.markdown import covering
from talklint.text.sentences import clauses
from talklint.text.speech import (
    ASIDE,
    REPEAT,
    is_brief,
    is_repeat,
    is_speech,
    say_nothing,
    sentence_set,
    silence,
    without_names,
    without_stage_directions,
)
from talklint.text.vocabulary import Vocabulary, find_words
from talklint.text.words import has_words


def with_silence_marked(record: Discussion, vocabulary: Vocabulary) -> Discussion:
    earlier: set[str] = set()
    phases = []
    for phase in record.phases:
        marked = phase._replace(turns=tuple(_marked(phase.turns, earlier, record, vocabulary)))
        phases.append(marked._replace(silent=_is_silent(marked, record, vocabulary)))
    encores = [it._replace(turns=tuple(_marked(it.turns, earlier, record, vocabulary))) for it in record.encores]
    return record._replace(phases=tuple(phases), encores=tuple(encores), ended_early=_early_mark(record, vocabulary))


def _marked(turns: Iterable[Turn], earlier: set[str], record: Discussion, vocabulary: Vocabulary) -> Iterator[Turn]:
    """The turns, each with its kind of silence. Their sentences are added to `earlier`."""
    # Under one label, `甲、乙：`, several people share a speech.
    for speech, sharing in groupby(turns, key=lambda turn: turn.speech):
        own = sentence_set(speech.folded, vocabulary)
        repeats = is_repeat(own, earlier, vocabulary)
        earlier |= own
        for turn in sharing:
            kind = "" if turn.by_host else _kind_of_silence(turn, record, vocabulary) or (REPEAT if repeats else "")
            # The reader leaves `spoken` true for every turn but a skip.
            spoken = turn.spoken and (not (kind or turn.by_host) or is_speech(turn.speech.folded, vocabulary))
            yield turn._replace(silence=kind, spoken=spoken) if kind or not spoken else turn


def _kind_of_silence(turn: Turn, record: Discussion, vocabulary: Vocabulary) -> str:
    """`- Nell and Ivo argued about migrations` tells that people talked, and not what they said."""
    said, has_label = turn.speech.folded, record.folded[turn.speaker.end : turn.speech.start].strip(" ")
    is_report = not has_label and vocabulary.has("conferring", said) and is_brief(said)
    is_narration = is_report and len(list(clauses(said))) == 1 and record.names.all_in(said)
    return ASIDE if is_narration else silence(said, vocabulary, record.names.exact)


def are_silent(turns: Iterable[Turn], record: Discussion, vocabulary: Vocabulary) -> bool:
    """Whether these turns together say next to nothing."""
    spoken = [turn for turn in turns if turn.spoken and turn.silence != REPEAT]
    if all(turn.silence for turn in spoken):
        return True
    if not all(is_brief(turn.speech.folded) for turn in spoken):
        return False
    speeches = (without_names(without_stage_directions(turn.speech.folded), record.names.exact) for turn in spoken)
    return say_nothing(speeches, vocabulary, record.folded)


def _is_silent(phase: Phase, record: Discussion, vocabulary: Vocabulary) -> bool:
    """A round may be brief, but the free discussion must have substance."""
    turns = [turn for turn in phase.turns if not turn.by_host]
    if not turns or phase.kind != FREE:
        return bool(turns) and not any(turn.spoken for turn in turns)
    # A host who is also a participant takes part, unless the others only agree.
    roster = {person.name for person in record.header.participants}
    on_roster = [turn for turn in phase.turns if not turn.by_host or turn.speaker.name in roster]
    return all(turn.silence for turn in turns) or all(are_silent(it, record, vocabulary) for it in (turns, on_roster))


def _early_mark(record: Discussion, vocabulary: Vocabulary) -> Span | None:
    status = record.header.fields.get("status")
    if status and vocabulary.find(status.folded, "ended-early", "ended-early-note"):
        return record.header.lines["status"]
    marks = list(find_words(record.folded, vocabulary.words["ended-early-note"]))
    lines = (line for name, line in record.header.lines.items() if name in ("topic", "continues"))
    guests = (Span(turn.start, turn.end) for phase in record.phases for turn in phase.turns if not turn.by_host)
    others = sorted((*lines, *guests)) if marks else []
    return next((mark for mark in marks if _is_note(record, mark.start, others)), None)


def _is_note(record: Discussion, start: int, others: Sequence[Span]) -> bool:
    """Whether the words there begin a clause, and are not an example, a participant's or about an earlier record."""
    before = record.folded[record.folded.rfind("\n", 0, start) + 1 : start].rstrip(" ")
    is_excluded = has_words(before[-1:]) or covering(record.fences, start)
    return not (is_excluded or (has_words(before) and covering(others, start)))
