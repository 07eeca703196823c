"""`hand-edited-ding`: a marker, a signature or a reply's heading that disagrees with the ding's block."""

import re
from collections.abc import Iterator

from talklint.formats.inbox.checks import InboxContext
from talklint.formats.inbox.lines import marker_line, signature_line
from talklint.formats.inbox.model import Ding, Message, Reply, moment, same_name
from talklint.formats.inbox.replies import is_misplaced, is_written_by
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Edit, Located

# An id that a marker can hold: a7f3c2. Any other is the schema's to report.
_ID = re.compile(r"[0-9a-fA-F]{6}")
# The protocol's own example numbers its markers: <!-- ding-001 -->
_ORDINAL = re.compile(r"\d{1,5}")


def hand_edited_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    """The schema finds a ding that has no marker or no signature at all."""
    for ding in context.dings:
        problems = [ding.marker and marker_problem(ding), ding.signature and ding_signature_problem(ding)]
        yield from filter(None, (*problems, *(_reply_problem(ding, reply) for reply in ding.replies)))


def marker_problem(ding: Ding) -> Problem | None:
    if not _ID.fullmatch(ding.id):
        return None
    if (marker := ding.marker) is None:
        fix = Edit(ding.start, ding.start, marker_line(ding.id) + "\n")
        return Problem(ding.field("ding_id"), ding.id, case="no-marker", fix=fix)
    if marker.name.lower() == ding.id.lower() or _ORDINAL.fullmatch(marker.name):
        return None
    return Problem(marker, ding.id, case="marker", fix=Edit(marker.start, marker.end, marker_line(ding.id)))


def ding_signature_problem(ding: Ding) -> Problem | None:
    if _is_signed(ding) or not (ding.sender and moment(ding.at)):
        return None
    return _signature_problem(ding, ding, ding.field("from_persona"), "signature")


def _reply_problem(ding: Ding, reply: Reply) -> Problem | None:
    if is_misplaced(reply, ding):
        return Problem(reply.heading or reply, ding.id, case="reply-misplaced", other=reply.about)
    if reply.heading is None:
        return Problem(reply, ding.id, case="reply-heading")
    if (sent := moment(ding.at)) and (moment(reply.at) or sent) < sent:
        return Problem(reply.heading, ding.id, case="reply-too-early")
    if _is_signed(reply):
        return None
    # The signature is restored from the heading, so the heading must hold a time and a bare name.
    has_more_than_name = is_written_by(reply, ding.recipient) and not same_name(reply.sender, ding.recipient)
    if has_more_than_name or not (reply.sender and moment(reply.at)):
        return Problem(reply.heading, ding.id, case="reply-heading")
    return _signature_problem(ding, reply, reply.heading, "reply-signature")


def _is_signed(message: Message) -> bool:
    return (line := message.signature) is not None and line.at == message.at and same_name(line.name, message.sender)


def _signature_problem(ding: Ding, message: Message, header: Located, case: str) -> Problem:
    line = signature_line(message.sender, message.at)
    if signature := message.signature:
        fix = Edit(signature.start, signature.end, line)
    else:
        fix, case = Edit(message.body_span.end, message.body_span.end, "\n\n" + line), f"no-{case}"
    return Problem(
        signature or header, ding.id, case=case, fix=fix if message.sender.isprintable() else None, expected=line
    )
