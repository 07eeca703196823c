"""What changed in an inbox since an earlier commit."""

from collections.abc import Iterator

from talklint.catalogue import Rule
from talklint.checks import check
from talklint.checks.mailbox import Mailbox
from talklint.formats.data import first_line
from talklint.formats.replies import is_waiting, real_replies
from talklint.model.finding import Finding, Problem
from talklint.model.inbox import Ding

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


@check
def rewritten_ding(box: Mailbox, rule: Rule) -> Iterator[Problem]:
    if box.earlier is None:
        return
    mendable = _mendable(box.earlier.findings)
    by_id = {ding.id: ding for ding in reversed(box.inbox.dings)}
    # An id may have been mended, or used twice.
    by_content = {(ding.sender, ding.at, ding.body): ding for ding in reversed(box.inbox.dings)}
    bodies = {ding.body for ding in box.inbox.dings}
    for old in box.earlier.inbox.dings:
        if old.fault and not old.text_of("ding_id"):
            continue
        new = by_id.get(old.id)
        if new is None or new.body != old.body:
            new = by_content.get((old.sender, old.at, old.body), new)
        if new is None:
            is_mended = old.fault and old.body in bodies
            if is_waiting(old, box.vocabulary) and not is_mended and (old.id, "gone") not in mendable:
                yield Problem(box.inbox.title or first_line(box.inbox.text), old.id, case="gone", sender=old.sender)
        elif new.fault is None:
            for part in _changed_parts(box, old, new):
                if (old.id, part) not in mendable:
                    place = new.body_span if part == "body" else box.field(new, part)
                    yield Problem(place, old.id, case=part if part in ("body", "replies") else "", key=part)


def _changed_parts(box: Mailbox, old: Ding, new: Ding) -> Iterator[str]:
    if old.fault is None:
        yield from (key for key in _PEOPLE if old.fields.get(key) != new.fields.get(key))
    if old.flag("expects_reply") not in (None, new.flag("expects_reply")):
        yield "expects_reply"
    # Where the block has no bounds, nor has the body.
    if old.body.split() != new.body.split() and not (old.fault and old.fault.cause in ("unclosed", "loose-keys")):
        yield "body"
    kept = {(reply.by, *reply.body.split()) for reply in new.replies}
    if any((reply.by, *reply.body.split()) not in kept for reply in real_replies(old, box.vocabulary)):
        yield "replies"
