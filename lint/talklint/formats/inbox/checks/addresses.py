"""Checks on whom a ding is from and to."""

from collections.abc import Iterator

from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.names import same_name
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip


def self_addressed_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if ding.sender and same_name(ding.sender, ding.recipient):
            yield Problem(ding.field("from_persona"), ding.id, persona=ding.sender)


def wrong_inbox(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if context.owner and ding.recipient and not same_name(ding.recipient, context.owner):
            yield Problem(ding.field("to_persona"), ding.id, recipient=ding.recipient, owner=context.owner)


def cross_actor_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real:
        for ding in context.dings:
            if other := actor.other_actor(ding.sender):
                yield Problem(ding.field("from_persona"), ding.id, sender=ding.sender, actor=other, own=actor.name)


def unknown_sender(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real:
        for ding in context.dings:
            if ding.sender and not actor.knows(ding.sender):
                close = actor.near_misses(ding.sender, context.owner)
                case = "near-miss" if close else ""
                yield Problem(ding.field("from_persona"), ding.id, case=case, sender=clip(ding.sender), nearest=close)


def unspawned_persona(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real and not actor.has_overlay(context.owner):
        yield Problem(context.title, context.owner)


def ding_as_letter(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if actor := context.actor:
        needed = rule.options["min-inboxes"] - 1
        for ding in context.dings:
            others = actor.other_recipients(ding, context.owner, needed, context.vocabulary)
            if ding.body and len(others) >= needed:
                yield Problem(ding.body_span, ding.id, sender=ding.sender, others=others)
