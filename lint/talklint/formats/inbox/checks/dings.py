"""Checks on a ding's form and on its replies."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from talklint.formats.inbox.block import set_replied
from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.lines import marker_line, signature_line
from talklint.formats.inbox.model import Ding, Reply, Signature
from talklint.formats.inbox.replies import is_from_recipient, is_misplaced, moment, owes_reply
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Edit, Located, Span
from talklint.text.fold import same
from talklint.text.words import shell_word

_ID = r"[0-9a-fA-F]{6}"


def fake_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding, answered in context.answered:
        if not answered and ding.fields.get("replied") is True and owes_reply(ding):
            yield Problem(
                context.field(ding, "replied"),
                ding.id,
                fix=set_replied(context.inbox, ding, False),
                recipient=ding.recipient or context.owner,
                options=f"{context.options} --ding-id {shell_word(ding.id)}",
            )


def unmarked_reply(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding, answered in context.answered:
        if answered and ding.unread:
            others = _also_meant(context, ding)
            yield Problem(
                context.field(ding, "replied"),
                ding.id,
                case="appended" if others else "",
                fix=None if others else set_replied(context.inbox, ding, True),
                others=others[:5],
                options=f"{context.options} --ding-id {shell_word(ding.id)}",
            )


def _also_meant(context: InboxContext, ding: Ding) -> list[str]:
    """The other dings that a reply may answer, if it was appended to the file, below the last ding's closing rule."""
    first = ding.replies[0]
    sent = (ding.signature or ding.body_span).end
    if ding is not context.dings[-1] or first.about or "\n---" not in context.inbox.text[sent : first.start]:
        return []
    return [other.id for other, answered in context.answered if not answered and owes_reply(other)]


def unread_backlog(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    unread = [ding for ding in context.dings if ding.unread]
    limit = rule.options["max-unread"]
    if len(unread) > limit:
        yield Problem(
            context.field(unread[limit], "replied"), count=len(unread), owner=context.owner, options=context.options
        )


def unanswered_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    now = datetime.now(UTC)
    for ding in context.dings:
        waiting = ding.unread and owes_reply(ding)
        if waiting and (sent := moment(ding.at)) and (now - sent).total_seconds() > rule.options["max-days"] * 86400:
            options = f"{context.options} --ding-id {shell_word(ding.id)}"
            yield Problem(context.field(ding, "ding_at"), ding.id, days=(now - sent).days, options=options)


def malformed_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.inbox.dings:
        if fault := ding.fault:
            yield Problem(fault, ding.id, case=fault.cause, fix=fault.repair, detail=fault.detail)


def duplicate_ding_id(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    seen = set()
    for ding in context.dings:
        if ding_id := ding.text_of("ding_id").lower():
            if ding_id in seen:
                yield Problem(context.field(ding, "ding_id"), ding.id)
            seen.add(ding_id)


def long_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-characters"]
    for ding in context.dings:
        if len(ding.body) > limit and (length := len("".join(ding.body.split()))) > limit:
            yield Problem(ding.body_span, ding.id, count=length)


def ding_as_dialogue(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    limit = rule.options["max-replies"]
    for ding, replies in context.replied_to:
        if len(replies) > limit:
            # A nudge does not use up the recipient's one answer.
            replies = replies[next((at for at, it in enumerate(replies) if is_from_recipient(it, ding)), 0) :]
        if len(replies) > limit:
            yield Problem(replies[limit].heading or replies[limit], ding.id, count=len(replies))


def hand_edited_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    for ding in context.dings:
        if ding.marker is None or ding.marker.id != ding.fields.get("ding_id"):
            yield from _marker_problems(context, ding)
        if not _is_signed_by(ding.signature, ding.sender, ding.at) and ding.sender and moment(ding.at):
            yield _signature_problem(ding, ding, ding.sender, context.field(ding, "from_persona"), "signature")
        for reply in ding.replies:
            if is_misplaced(reply, ding):
                yield Problem(reply.heading or reply, ding.id, case="reply-misplaced", other=reply.about)
            elif reply.heading is None or not _is_signed_by(reply.signature, reply.by, reply.at):
                yield _reply_problem(ding, reply)
            if (replied := moment(reply.at)) and (sent := moment(ding.at)) and replied < sent:
                yield Problem(reply.heading or reply, ding.id, case="reply-too-early")


def _reply_problem(ding: Ding, reply: Reply) -> Problem:
    """Only a heading in the right form may overrule the signature."""
    says_more = is_from_recipient(reply, ding) and not same(reply.by, ding.recipient)
    if reply.heading is None or not reply.by or not moment(reply.at) or says_more:
        return Problem(reply.heading or reply, ding.id, case="reply-heading")
    return _signature_problem(ding, reply, reply.by, reply.heading, "reply-signature")


def _marker_problems(context: InboxContext, ding: Ding) -> Iterator[Problem]:
    ding_id = ding.text_of("ding_id")
    # A bad id is the schema's to report.
    if not re.fullmatch(_ID, ding_id):
        return
    if ding.marker is None:
        fix = Edit(ding.start, ding.start, marker_line(ding_id) + "\n")
        yield Problem(context.field(ding, "ding_id"), ding_id, case="no-marker", fix=fix)
    elif ding.marker.id.lower() != ding_id.lower() and not (ding.marker.id.isdigit() and len(ding.marker.id) < 6):
        yield Problem(
            ding.marker,
            ding_id,
            case="marker",
            fix=Edit(ding.marker.start, ding.marker.end, marker_line(ding_id)),
        )


def _is_signed_by(signature: Signature | None, persona: str, at: str) -> bool:
    return signature is not None and signature.at == at and same(signature.persona, persona)


def _signature_problem(ding: Ding, message: Ding | Reply, persona: str, header: Span, case: str) -> Problem:
    line = signature_line(persona, message.at)
    place: Located
    if signature := message.signature:
        place, fix = signature, Edit(signature.start, signature.end, line)
    else:
        place, fix = header, Edit(message.body_span.end, message.body_span.end, "\n\n" + line)
        case = f"no-{case}"
    return Problem(place, ding.id, case=case, fix=fix if persona.isprintable() else None, expected=line)
