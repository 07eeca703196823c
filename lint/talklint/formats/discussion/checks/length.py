"""Checks on how much is said."""

from collections.abc import Iterator
from itertools import zip_longest

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import ROUND_1, Turn
from talklint.formats.discussion.parts import by_speaker
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.speech import count_sentences
from talklint.text.words import clip, count_words


def long_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for turn, following in zip_longest(context.turns, context.turns[1:]):
        sentences = 0 if turn.by_host else count_sentences(turn.speech.folded, context.vocabulary)
        if sentences > rule.options["max-sentences"] and not _cuts_short(context, following):
            name = turn.speaker.name
            yield Problem(turn.speech, f"{name} {clip(turn.speech.folded)}", name=name, sentences=sentences)


def _cuts_short(context: RecordContext, turn: Turn | None) -> bool:
    return turn is not None and turn.by_host and context.vocabulary.has("cut-short", turn.speech.folded)


def short_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    turns = [turn for phase in context.record.phases if phase.kind == ROUND_1 for turn in phase.turns]
    said = by_speaker(turn for turn in turns if turn.spoken and turn.speaker.known and not turn.by_host)
    # With no host named, the host's short questions can't be told from a participant's turn.
    for name, own in said.items() if context.record.header.hosts else ():
        sentences = sum(count_sentences(turn.speech.folded, context.vocabulary) for turn in own)
        if sentences < rule.options["min-sentences"]:
            yield Problem(own[0].speech, name, sentences=sentences)


def dominant_speaker(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    guests = {person.name: person for person in context.record.guests}
    said = by_speaker(turn for phase in context.record.phases for turn in phase.turns if not turn.by_host)
    words = {name: count_words(" ".join(it.speech.folded for it in said[name])) for name in said if name in guests}
    # Where the others are silent, that is the fault.
    if len(words) >= rule.options["min-participants"] and (total := sum(words.values())):
        name = max(words, key=words.__getitem__)
        if (percent := 100 * words[name] / total) > rule.options["max-percent"]:
            yield Problem(guests[name], name, percent=round(percent))


def long_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for consensus in filter(None, (conclusion.consensus for conclusion in context.record.conclusions)):
        sentences = count_sentences(consensus.folded, context.vocabulary)
        if sentences > rule.options["max-sentences"]:
            yield Problem(consensus, count=sentences)
