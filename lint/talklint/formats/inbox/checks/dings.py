"""Checks on whether dings are short, and answered once."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from talklint.formats.inbox.block import set_replied
from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.model import Ding, moment
from talklint.formats.inbox.replies import pointer_in
from talklint.model.finding import Problem
from talklint.model.rule import Rule

_MOST_NAMED_DINGS = 5


def fake_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in (exchange.ding for exchange in context.exchanges if exchange.is_fake):
        yield Problem(
            context.field(ding, "replied"),
            ding.id,
            fix=set_replied(context.inbox, ding, False),
            recipient=ding.recipient or context.owner,
            options=context.options_for(ding),
        )


def unmarked_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding, _, answers in context.exchanges:
        if not (answers and ding.unread):
            continue
        place, options = context.field(ding, "replied"), context.options_for(ding)
        if others := _other_possible_dings(context, ding):
            yield Problem(place, ding.id, case="appended", others=others[:_MOST_NAMED_DINGS], options=options)
        else:
            yield Problem(place, ding.id, fix=set_replied(context.inbox, ding, True), options=options)


def _other_possible_dings(context: InboxContext, ding: Ding) -> list[str]:
    """A reply that was appended to the file, below the last ding's closing `---`, may answer any ding that waits."""
    reply = ding.replies[0]
    between = context.inbox.text[(ding.signature or ding.body_span).end : reply.start]
    if ding is not context.dings[-1] or reply.about or "\n---" not in between:
        return []
    return [exchange.ding.id for exchange in context.exchanges if exchange.lacks_answer]


def missing_dialogue(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for exchange in context.exchanges:
        if exchange.pointer and context.letters.is_gone(exchange.pointer):
            ding, place = exchange.ding, exchange.answers[-1].body_span
            yield Problem(place, ding.id, dialogue=exchange.pointer, options=context.options_for(ding))


def unread_backlog(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    unread = [ding for ding in context.dings if ding.unread]
    limit = rule.options["max-unread"]
    if len(unread) > limit:
        place = context.field(unread[limit], "replied")
        yield Problem(place, count=len(unread), owner=context.owner, options=context.options)


def unanswered_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    now = datetime.now(UTC)
    for ding in context.dings:
        waited = now - (moment(ding.at) or now)
        if ding.unread and ding.owes_reply and waited / timedelta(days=1) > rule.options["max-days"]:
            yield Problem(context.field(ding, "ding_at"), ding.id, days=waited.days, options=context.options_for(ding))


def duplicate_ding_id(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    seen = set()
    for ding in context.dings:
        ding_id = ding.text_of("ding_id").lower()
        if ding_id and ding_id in seen:
            yield Problem(context.field(ding, "ding_id"), ding.id)
        seen.add(ding_id)


def long_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        length = len("".join(ding.body.split()))
        if length > rule.options["max-characters"]:
            yield Problem(ding.body_span, ding.id, count=length)


def ding_as_dialogue(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-replies"]
    for ding, replies, answers in context.exchanges:
        # A nudge before the answer is not counted, and nor is a pointer to a dialogue.
        from_answer = replies[replies.index(answers[0]) :] if answers else replies
        counted = [reply for reply in from_answer if not pointer_in(reply)]
        if len(counted) > limit:
            yield Problem(counted[limit].heading or counted[limit], ding.id, count=len(counted))
