"""Checks on who spoke, how often and how long."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from talklint.catalogue import Term
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.evidence.claims import attributed_claims
from talklint.formats.discussion.model import REQUIRED_PHASES, ROUND_1, ROUNDS, Participant, Turn
from talklint.model.finding import WARNING, Problem
from talklint.model.rule import Rule
from talklint.text.fold import fold
from talklint.text.speech import count_sentences, count_words, is_placeholder
from talklint.text.words import clip, earliest


def silent_participant(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if not (unheard := [it for it in context.record.header.participants if it.name not in context.attendance.heard]):
        return
    unsure = (turn.speaker for turn in reversed(context.turns) if len(turn.speaker.candidates) > 1)
    ties = {name: label for label in {it.name: it for it in unsure}.values() for name in label.candidates}
    for person in unheard:
        if is_placeholder(fold(person.name), context.vocabulary):
            continue
        if _declined_when_asked(context, person):
            yield Problem(person, person.name, case="declined", at_most=WARNING)
        elif label := ties.get(person.name):
            yield Problem(person, person.name, case="ambiguous", label=label.name, people=label.candidates)
        else:
            yield Problem(person, person.name)


def _declined_when_asked(context: RecordContext, person: Participant) -> bool:
    attendance = context.attendance
    if not all(person.name in attendance.skips[kind] for kind in ROUNDS):
        return False
    name = fold(person.name)
    forms = [name, *name.split(), *([name[-2:], name[:2]] if not name.isascii() else [])]
    forms += [name[0] + title for title in context.vocabulary.words["honorific"] if not name.isascii()]
    for turn in context.turns:
        if turn.by_host:
            said = context.record.folded[turn.start : turn.end]
            asks = "?" in said or "请" in said or "please" in said or context.vocabulary.has("request", said)
            if asks and earliest(said, forms):
                return True
    return any(
        earliest(context.record.folded[it.start : it.start + 40], forms)
        for phase in context.record.phases
        for it in phase.follow_ups
    )


def missed_round(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    attendance = context.attendance
    titles = {phase.kind: phase.title for phase in reversed(context.record.phases)}
    for person in context.record.header.participants:
        if person.name in attendance.heard and person.name not in context.record.header.hosts:
            for kind in ROUNDS:
                if kind in attendance.held and not attendance.accounted_for(person.name, kind):
                    yield Problem(
                        titles[kind],
                        f"{person.name} {kind}",
                        name=person.name,
                        phase=Term(f"phase.{kind}"),
                        kind=kind,
                    )


def few_turns(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    attendance = context.attendance
    # A missing phase is reported once, not again for everyone who lost a turn with it.
    needed = rule.options["min-turns"] - len(set(REQUIRED_PHASES) - attendance.held)
    for person in context.record.header.participants:
        turns = attendance.total[person.name]
        doubtful = sum(person.name in names for names in attendance.doubtful.values())
        if (
            person.name in attendance.heard
            and turns + doubtful < needed
            and person.name not in context.record.header.hosts
        ):
            yield Problem(person, person.name, count=needed - turns, turns=turns)


def dominant_speaker(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    guests = {person.name: person for person in context.record.guests}
    if len(guests) < rule.options["min-participants"]:
        return
    speeches = defaultdict(list)
    for phase in context.record.phases:
        for turn in phase.turns:
            if not turn.by_host and (name := turn.speaker.name) in guests:
                speeches[name].append(turn.speech.folded)
    words = {name: count_words(" ".join(said)) for name, said in speeches.items()}
    # Where the others are silent, that is the fault.
    if len(words) >= rule.options["min-participants"] and (total := sum(words.values())):
        name = max(words, key=words.__getitem__)
        if words[name] * 100 > rule.options["max-percent"] * total:
            yield Problem(guests[name], name, percent=round(words[name] * 100 / total))


def few_follow_ups(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    asked = sum(context.attendance.follow_ups.values())
    needed = rule.options["min-follow-ups"]
    rounds_missing = len(set(ROUNDS[1:]) - context.attendance.held)
    header = context.record.header
    silent = {person.name for person in header.participants} - context.attendance.heard
    if asked + rounds_missing < needed and header.hosts and not silent.issuperset(header.hosts):
        place = header.lines.get("host") or context.record.discussion_title or context.record.phases[0].title
        yield Problem(place, count=needed - asked, asked=asked)


def long_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-sentences"]
    turns: list[Turn | None] = [*context.turns, None]
    for turn, following in pairwise(turns):
        if turn is None or turn.by_host:
            continue
        sentences = count_sentences(turn.speech.folded, context.vocabulary)
        if sentences > limit and not (
            following and following.by_host and context.vocabulary.has("cut-short", following.speech.folded)
        ):
            yield Problem(
                turn.speech,
                f"{turn.speaker.name} {clip(turn.speech.folded)}",
                name=turn.speaker.name,
                sentences=sentences,
            )


def short_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    turns = defaultdict(list)
    for phase in context.record.phases:
        # With no host named, the host's short questions can't be told from a participant's turn.
        if phase.kind == ROUND_1 and context.record.header.hosts:
            for turn in phase.turns:
                if turn.spoken and turn.speaker.known and not turn.by_host:
                    turns[turn.speaker.name].append(turn)
    least = rule.options["min-sentences"]
    for name, own in turns.items():
        sentences = 0
        for turn in own:
            if sentences < least:
                sentences += count_sentences(turn.speech.folded, context.vocabulary)
        if sentences < least:
            yield Problem(own[0].speech, name, sentences=sentences)


def unknown_speaker(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    if not context.record.header.participants:
        return
    mentions = [turn.speaker for turn in context.turns]
    mentions += [holder for conclusion in context.record.conclusions for holder, _ in attributed_claims(conclusion)]
    first_of_each = {mention.name: mention for mention in reversed(mentions) if not mention.known}
    for name, mention in first_of_each.items():
        if (
            any(map(str.isalnum, name))
            and not is_placeholder(f"[{fold(name)}]", context.vocabulary)
            and not is_placeholder(fold(name), context.vocabulary)
        ):
            case = "ambiguous" if len(mention.candidates) > 1 else ""
            yield Problem(mention, clip(name), case=case, nearest=mention.candidates)
