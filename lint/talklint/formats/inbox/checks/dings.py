"""Checks on whom a ding is from and to, and on whether it is short and answered once."""

from collections.abc import Iterator

from talklint.formats.inbox.checks import InboxContext
from talklint.formats.inbox.model import Ding, moment, same_name
from talklint.formats.inbox.places import today
from talklint.formats.inbox.replies import pointer_in
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Edit
from talklint.text.words import clip


def self_addressed_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if ding.sender and same_name(ding.sender, ding.recipient):
            yield Problem(ding.field("from_persona"), ding.id, persona=ding.sender)


def wrong_inbox(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if context.status.owner and ding.recipient and not same_name(ding.recipient, context.status.owner):
            yield Problem(ding.field("to_persona"), ding.id, recipient=ding.recipient, owner=context.status.owner)


def cross_actor_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real:
        for ding in context.dings:
            if other := actor.other_actor(ding.sender):
                yield Problem(ding.field("from_persona"), ding.id, sender=ding.sender, actor=other, own=actor.name)


def unknown_sender(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real:
        for ding in context.dings:
            if ding.sender and not actor.knows(ding.sender):
                close = actor.near_misses(ding.sender, context.status.owner)
                case = "near-miss" if close else ""
                yield Problem(ding.field("from_persona"), ding.id, case=case, sender=clip(ding.sender), nearest=close)


def unspawned_persona(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if (actor := context.actor) and actor.is_real and not actor.is_spawned(context.status.owner):
        yield Problem(context.title, context.status.owner)


def ding_as_letter(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if actor := context.actor:
        needed = rule.options["min-inboxes"] - 1
        for ding in context.dings:
            others = actor.other_recipients(ding, context.status.owner, needed, context.vocabulary)
            if ding.body and len(others) >= needed:
                yield Problem(ding.body_span, ding.id, sender=ding.sender, others=others)


def fake_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in (status.ding for status in context.statuses if status.state == "fake-reply"):
        fix = Edit(*ding.value("replied"), "false")
        recipient = ding.recipient or context.status.owner
        yield Problem(ding.field("replied"), ding.id, fix=fix, recipient=recipient, options=context.options_for(ding))


def unmarked_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in (status.ding for status in context.statuses if status.answers and status.ding.unread):
        place, options, reply = ding.field("replied"), context.options_for(ding), ding.replies[0]
        # A reply that was appended to the file, below the last ding's closing `---`, may answer any ding that waits.
        is_appended = ding is context.dings[-1] and "\n---" in context.document.text[ding.body_span.end : reply.start]
        if is_appended and not reply.about and (others := [it.ding.id for it in context.statuses if it.lacks_answer]):
            yield Problem(place, ding.id, case="appended", others=others, options=options)
        else:
            yield Problem(place, ding.id, fix=Edit(*ding.value("replied"), "true"), options=options)


def missing_dialogue(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for status in context.statuses:
        if status.dialogue_is_gone:
            ding, answer = status.ding, status.answers[-1]
            yield Problem(answer.body_span, ding.id, dialogue=pointer_in(answer), options=context.options_for(ding))


def unread_backlog(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    unread = [ding for ding in context.dings if ding.unread]
    limit = rule.options["max-unread"]
    if len(unread) > limit:
        place = unread[limit].field("replied")
        yield Problem(place, count=len(unread), owner=context.status.owner, options=context.options)


def unanswered_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in (it for it in context.dings if it.unread and it.owes_reply):
        days = (today() - sent.date()).days if (sent := moment(ding.at)) else 0
        if days > rule.options["max-days"]:
            yield Problem(ding.field("ding_at"), ding.id, days=days, options=context.options_for(ding))


def duplicate_ding_id(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    first: dict[str, Ding] = {}
    for ding in context.dings:
        if (ding_id := ding.text_of("ding_id").lower()) and first.setdefault(ding_id, ding) is not ding:
            yield Problem(ding.field("ding_id"), ding.id)


def long_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        length = len("".join(ding.body.split()))
        if length > rule.options["max-characters"]:
            yield Problem(ding.body_span, ding.id, count=length)


def ding_as_dialogue(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-replies"]
    for ding, replies, answers, *_ in context.statuses:
        # A nudge before the answer is not counted, and nor is a pointer to a dialogue.
        from_answer = replies[replies.index(answers[0]) :] if answers else replies
        counted = [reply for reply in from_answer if not pointer_in(reply)]
        if len(counted) > limit:
            yield Problem(counted[limit].heading or counted[limit], ding.id, count=len(counted))
