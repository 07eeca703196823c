"""`hand-edited-ding`: a marker, a signature or a reply's heading that disagrees with the ding's block."""

import re
from collections.abc import Iterator

from talklint.formats.inbox.checks import InboxContext
from talklint.formats.inbox.lines import marker_line, signature_line
from talklint.formats.inbox.model import Ding, Reply, moment, same_name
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
        problems = [_wrong_marker(ding), ding_signature_problem(ding) if ding.signature else None]
        for reply in ding.replies:
            problems += [_reply_problem(ding, reply), _reply_too_early(ding, reply)]
        yield from filter(None, problems)


def missing_marker(ding: Ding) -> Problem | None:
    if not _ID.fullmatch(ding.id):
        return None
    fix = Edit(ding.start, ding.start, marker_line(ding.id) + "\n")
    return Problem(ding.field("ding_id"), ding.id, case="no-marker", fix=fix)


def _wrong_marker(ding: Ding) -> Problem | None:
    marker = ding.marker
    if marker is None or marker.name.lower() == ding.id.lower():
        return None
    if _ORDINAL.fullmatch(marker.name) or not _ID.fullmatch(ding.id):
        return None
    return Problem(marker, ding.id, case="marker", fix=Edit(marker.start, marker.end, marker_line(ding.id)))


def ding_signature_problem(ding: Ding) -> Problem | None:
    if _is_signed(ding, ding.sender) or not (ding.sender and moment(ding.at)):
        return None
    return _signature_problem(ding, ding, ding.sender, ding.field("from_persona"), "signature")


def _reply_problem(ding: Ding, reply: Reply) -> Problem | None:
    if is_misplaced(reply, ding):
        return Problem(reply.heading or reply, ding.id, case="reply-misplaced", other=reply.about)
    if reply.heading is None:
        return Problem(reply, ding.id, case="reply-heading")
    if _is_signed(reply, reply.by):
        return None
    # The signature is restored from the heading, so the heading must hold a time and a bare name.
    has_more_than_name = is_written_by(reply, ding.recipient) and not same_name(reply.by, ding.recipient)
    if has_more_than_name or not (reply.by and moment(reply.at)):
        return Problem(reply.heading, ding.id, case="reply-heading")
    return _signature_problem(ding, reply, reply.by, reply.heading, "reply-signature")


def _reply_too_early(ding: Ding, reply: Reply) -> Problem | None:
    sent, replied = moment(ding.at), moment(reply.at)
    if sent and replied and replied < sent:
        return Problem(reply.heading or reply, ding.id, case="reply-too-early")
    return None


def _is_signed(message: Ding | Reply, persona: str) -> bool:
    signature = message.signature
    return signature is not None and signature.at == message.at and same_name(signature.name, persona)


def _signature_problem(ding: Ding, message: Ding | Reply, persona: str, header: Located, case: str) -> Problem:
    line = signature_line(persona, message.at)
    if signature := message.signature:
        fix = Edit(signature.start, signature.end, line)
    else:
        fix, case = Edit(message.body_span.end, message.body_span.end, "\n\n" + line), f"no-{case}"
    return Problem(signature or header, ding.id, case=case, fix=fix if persona.isprintable() else None, expected=line)
