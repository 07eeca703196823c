"""What changed in an inbox since an earlier commit."""

from collections.abc import Iterator

from talklint.formats.inbox.context import InboxContext
from talklint.formats.inbox.model import Ding
from talklint.formats.inbox.replies import is_waiting, real_replies
from talklint.model.finding import Finding, Problem
from talklint.model.rule import Rule
from talklint.model.span import first_line

_PEOPLE = ("from_persona", "to_persona")
_MISADDRESSED = (*_PEOPLE, "gone")
# What may change in a ding that had a finding of each rule
_MENDS = {
    "long-ding": ("body",),
    "ding-as-letter": ("body", "gone"),
    "ding-as-dialogue": ("replies",),
    "wrong-inbox": _MISADDRESSED,
    "self-addressed-ding": _MISADDRESSED,
    "cross-actor-ding": _MISADDRESSED,
}


def _mendable(findings: list[Finding]) -> set[tuple[str, str]]:
    allowed = {(finding.subject, part) for finding in findings for part in _MENDS.get(finding.rule, ())}
    for finding in findings:
        if finding.rule == "schema-violation":
            ding_id, _, key = finding.subject.rpartition(".")
            # `yes` may be mended to `true`, but not to `false`.
            if key != "expects_reply":
                allowed |= {(ding_id, key), (ding_id, "gone" if key == "body" else key)}
    return allowed


def rewritten_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.earlier is None:
        return
    mendable = _mendable(context.earlier.findings)
    by_id = {ding.id: ding for ding in reversed(context.inbox.dings)}
    # An id may have been mended, or used twice.
    by_content = {(ding.sender, ding.at, ding.body): ding for ding in reversed(context.inbox.dings)}
    bodies = {ding.body for ding in context.inbox.dings}
    for old in context.earlier.document.dings:
        if old.fault and not old.text_of("ding_id"):
            continue
        new = by_id.get(old.id)
        if new is None or new.body != old.body:
            new = by_content.get((old.sender, old.at, old.body), new)
        if new is None:
            is_mended = old.fault and old.body in bodies
            if is_waiting(old, context.vocabulary) and not is_mended and (old.id, "gone") not in mendable:
                yield Problem(
                    context.inbox.title or first_line(context.inbox.text), old.id, case="gone", sender=old.sender
                )
        elif new.fault is None:
            for part in _changed_parts(context, old, new):
                if (old.id, part) not in mendable:
                    place = new.body_span if part == "body" else context.field(new, part)
                    yield Problem(place, old.id, case=part if part in ("body", "replies") else "", key=part)


def _changed_parts(context: InboxContext, old: Ding, new: Ding) -> Iterator[str]:
    if old.fault is None:
        yield from (key for key in _PEOPLE if old.fields.get(key) != new.fields.get(key))
    if old.flag("expects_reply") not in (None, new.flag("expects_reply")):
        yield "expects_reply"
    # Where the block has no bounds, nor has the body.
    if old.body.split() != new.body.split() and not (old.fault and old.fault.cause in ("unclosed", "loose-keys")):
        yield "body"
    kept = {(reply.by, *reply.body.split()) for reply in new.replies}
    if any((reply.by, *reply.body.split()) not in kept for reply in real_replies(old, context.vocabulary)):
        yield "replies"
