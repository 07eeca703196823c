"""Checks on whom a ding is from and to."""

from collections.abc import Iterator
from itertools import islice

from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.names import same_name
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip


def self_addressed_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if ding.sender and same_name(ding.sender, ding.recipient):
            yield Problem(context.field(ding, "from_persona"), ding.id, persona=ding.sender)


def wrong_inbox(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if context.owner and ding.recipient and not same_name(ding.recipient, context.owner):
            yield Problem(context.field(ding, "to_persona"), ding.id, recipient=ding.recipient, owner=context.owner)


def cross_actor_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if not (place := context.tree_place):
        return
    for ding in context.dings:
        if actor := context.neighbours.other_actor(place.root, place.actor, ding.sender):
            yield Problem(
                context.field(ding, "from_persona"), ding.id, sender=ding.sender, actor=actor, own=place.actor
            )


def unknown_sender(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if not (place := context.tree_place):
        return
    for ding in context.dings:
        if ding.sender and not context.neighbours.is_known(place.root, place.actor, ding.sender):
            close = context.neighbours.near_misses(place, ding.sender)
            field = context.field(ding, "from_persona")
            yield Problem(field, ding.id, case="near-miss" if close else "", sender=clip(ding.sender), nearest=close)


def unspawned_persona(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.tree_place and not context.neighbours.has_overlay(context.tree_place):
        yield Problem(context.title, context.owner)


def ding_as_letter(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.place is None:
        return
    needed = rule.options["min-inboxes"] - 1
    for ding in context.dings:
        places = context.neighbours.possible_recipients(context.place, context.inbox.written(ding))
        others = list(islice(context.neighbours.recipients(places, ding, context.vocabulary), needed))
        if ding.body and len(others) >= needed:
            yield Problem(ding.body_span, ding.id, sender=ding.sender, others=others)
