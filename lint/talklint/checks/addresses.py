"""Checks on whom a ding is from and to."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from talklint.catalogue import Rule
from talklint.checks import check
from talklint.checks.mailbox import Mailbox
from talklint.formats.data import first_line
from talklint.model.finding import Problem
from talklint.text.fold import same
from talklint.text.source import encode


@check
def self_addressed_ding(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    is_same = cache(same)
    for ding in box.dings:
        if ding.sender and is_same(ding.sender, ding.recipient):
            yield Problem(box.field(ding, "from_persona"), ding.id, persona=ding.sender)


@check
def wrong_inbox(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    for ding in box.dings:
        if box.owner and ding.recipient and not same(ding.recipient, box.owner):
            yield Problem(box.field(ding, "to_persona"), ding.id, recipient=ding.recipient, owner=box.owner)


@check
def cross_actor_ding(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    if box.place is None or not box.in_constitution:
        return
    root, own, _ = box.place
    other_actor = cache(lambda sender: box.workspace.other_actor(root, own, sender))
    for ding in box.dings:
        if actor := other_actor(ding.sender):
            yield Problem(box.field(ding, "from_persona"), ding.id, sender=ding.sender, actor=actor, own=own)


@check
def unspawned_persona(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    if box.place and not box.workspace.is_spawned(box.place) and box.in_constitution:
        yield Problem(box.inbox.title or first_line(box.inbox.text), box.owner)


@check
def ding_as_letter(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    if box.place is None:
        return
    least = rule.options["min-inboxes"] - 1
    for ding in box.dings:
        start = encode(box.inbox.text[ding.body_span.start : ding.body_span.end].partition("\n")[0])
        recipients = box.workspace.other_recipients(box.place, ding, start, box.vocabulary, least)
        others = list(islice(recipients, least))
        if ding.body and len(others) >= least:
            yield Problem(ding.body_span, ding.id, sender=ding.sender, others=others)
