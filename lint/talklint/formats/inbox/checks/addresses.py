"""Checks on whom a ding is from and to."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from talklint.formats.inbox.context import InboxContext
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import first_line
from talklint.text.fold import same
from talklint.text.source import encode


def self_addressed_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    is_same = cache(same)
    for ding in context.dings:
        if ding.sender and is_same(ding.sender, ding.recipient):
            yield Problem(context.field(ding, "from_persona"), ding.id, persona=ding.sender)


def wrong_inbox(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if context.owner and ding.recipient and not same(ding.recipient, context.owner):
            yield Problem(context.field(ding, "to_persona"), ding.id, recipient=ding.recipient, owner=context.owner)


def cross_actor_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.place is None or not context.in_constitution:
        return
    root, own, _ = context.place
    other_actor = cache(lambda sender: context.neighbours.other_actor(root, own, sender))
    for ding in context.dings:
        if actor := other_actor(ding.sender):
            yield Problem(context.field(ding, "from_persona"), ding.id, sender=ding.sender, actor=actor, own=own)


def unspawned_persona(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.place and not context.neighbours.is_spawned(context.place) and context.in_constitution:
        yield Problem(context.inbox.title or first_line(context.inbox.text), context.owner)


def ding_as_letter(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.place is None:
        return
    least = rule.options["min-inboxes"] - 1
    for ding in context.dings:
        start = encode(context.inbox.text[ding.body_span.start : ding.body_span.end].partition("\n")[0])
        recipients = context.neighbours.other_recipients(context.place, ding, start, context.vocabulary, least)
        others = list(islice(recipients, least))
        if ding.body and len(others) >= least:
            yield Problem(ding.body_span, ding.id, sender=ding.sender, others=others)
