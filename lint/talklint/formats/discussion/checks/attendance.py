"""Checks on who spoke, and how often."""

from collections.abc import Iterable, Iterator

from talklint.catalogue import Term
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import REQUIRED_PHASES, ROUNDS, Participant
from talklint.model.finding import WARNING, Problem
from talklint.model.rule import Rule
from talklint.text.fold import fold
from talklint.text.speech import is_placeholder
from talklint.text.words import clip, has_words


def silent_participant(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    excused = context.attendance.heard.union(it.name for it in context.record.unplaced)
    for person in context.record.header.participants:
        # The user may have stopped the discussion before this person's turn came.
        is_waiting = context.record.ended_early and _skipped(context, person.name, _finished_rounds(context))
        if not (person.name in excused or is_waiting or is_placeholder(fold(person.name), context.vocabulary)):
            yield _why_unheard(context, person)


def _skipped(context: RecordContext, name: str, kinds: Iterable[str]) -> bool:
    return all(name in context.attendance.skips[kind] for kind in kinds)


def _is_placed(context: RecordContext, *kinds: str) -> bool:
    """Whether every turn in phases of these kinds is known to be someone's. If not, nobody's turns can be counted."""
    phases = [phase for phase in context.record.phases if phase.kind in kinds]
    is_known = all(turn.speaker.known for phase in phases for turn in phase.turns)
    return is_known and not any(map(context.record.has_unplaced, phases))


def _why_unheard(context: RecordContext, person: Participant) -> Problem:
    name = person.name
    if _skipped(context, name, ROUNDS) and name in _invited(context):
        return Problem(person, name, case="declined", at_most=WARNING)
    if seen := [turn.speech.text for turn in context.attendance.turns_by[name] if turn.speech.text]:
        return Problem(person, name, case="says-nothing", seen=clip(" ".join(dict.fromkeys(seen))))
    labels = [turn.speaker for turn in context.turns if not turn.speaker.known]
    if tie := next((label for label in labels if len(label.candidates) > 1 and name in label.candidates), None):
        return Problem(person, name, case="ambiguous", at_most=WARNING, label=tie.name, people=tie.candidates)
    if labels:
        likeliest = next((label for label in labels if name in label.candidates), labels[0])
        return Problem(likeliest, name, case="unplaced", at_most=WARNING, label=clip(likeliest.name))
    return Problem(person, name)


def _invited(context: RecordContext) -> list[str]:
    """Those whom the host names in a question, a request or a follow-up heading."""
    record, said = context.record, (turn.speech.folded for turn in context.turns if turn.by_host)
    asked = [it for it in said if "?" in it or context.vocabulary.find(it, "request", "please")]
    asked += [record.folded[start:end].partition("\n")[0] for it in record.phases for start, end in it.follow_ups]
    return record.names.all_in("\n".join(asked))


def _finished_rounds(context: RecordContext) -> list[str]:
    """Those of the opening and the rounds that were held, less the one in which the user stopped the discussion."""
    held = [kind for kind in REQUIRED_PHASES if kind in context.attendance.held]
    return [kind for kind in (held[:-1] if context.record.ended_early else held) if kind in ROUNDS]


def _heard_guests(context: RecordContext) -> list[Participant]:
    heard = context.attendance.heard.difference(context.record.header.hosts)
    return [person for person in context.record.header.participants if person.name in heard]


def missed_round(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for kind in (kind for kind in _finished_rounds(context) if _is_placed(context, kind)):
        title = next(phase.title for phase in context.record.phases if phase.kind == kind)
        for name in (person.name for person in _heard_guests(context)):
            if not context.attendance.accounted_for(name, kind):
                yield Problem(title, f"{name} {kind}", name=name, phase=Term(f"phase.{kind}"), kind=kind)


def few_turns(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if context.record.ended_early or not _is_placed(context, *REQUIRED_PHASES):
        return
    attendance = context.attendance
    # A missing phase is reported once, not again for everyone who lost a turn with it.
    needed = rule.options["min-turns"] - len(set(REQUIRED_PHASES) - attendance.held)
    for person in _heard_guests(context):
        turns = attendance.total[person.name]
        if turns < needed:
            case = "empty-turns" if len(attendance.turns_by[person.name]) >= needed else ""
            yield Problem(person, person.name, case=case, count=needed - turns, turns=turns)


def few_follow_ups(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record, attendance = context.record, context.attendance
    header = record.header
    silent = {person.name for person in header.participants} - attendance.heard
    # A silent host, or none, is reported as that.
    if silent.issuperset(header.hosts) or not _is_placed(context, *REQUIRED_PHASES):
        return
    answered = sum(follow_up.answered for follow_up in attendance.questions)
    needed = rule.options["min-follow-ups"]
    if answered + len(set(ROUNDS[1:]).difference(_finished_rounds(context))) < needed:
        unanswered = [follow_up.place for follow_up in attendance.questions if not follow_up.answered]
        place = unanswered[0] if unanswered else header.lines.get("host") or record.phases[0].title
        yield Problem(place, case="unanswered" if unanswered else "", count=needed - answered, asked=answered)


def unplaced_text(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    """Each cause is reported once, at its first place."""
    for place in {it.cause: it for it in reversed(context.record.unplaced)}.values():
        yield Problem(place, place.name or place.cause, case=place.cause)


def unknown_speaker(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if not context.record.header.participants:
        return
    mentions = [turn.speaker for turn in context.turns]
    for conclusion in context.record.conclusions:
        mentions += [view.holder for view in conclusion.views]
        mentions += [side.holder for item in conclusion.disagreements for side in item.positions if side.holder]
    first_of_each = {mention.name: mention for mention in reversed(mentions) if not mention.known}
    for name, mention in first_of_each.items():
        if has_words(name) and not is_placeholder(f"[{fold(name)}]", context.vocabulary):
            case = "ambiguous" if len(mention.candidates) > 1 else ""
            yield Problem(mention, clip(name), case=case, nearest=mention.candidates)
