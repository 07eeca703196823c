"""What changed in an inbox or a dialogue since an earlier commit."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from talklint.engine.format import Earlier
from talklint.engine.workspace import Workspace
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.checks import InboxContext
from talklint.formats.inbox.letters import CLOSED, Letters, read_dialogue
from talklint.formats.inbox.model import Ding, Inbox, Message
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.status import DingStatus
from talklint.model.finding import Finding, Problem
from talklint.model.rule import Rule, rule_reporting
from talklint.text.source import encode
from talklint.text.vocabulary import Vocabulary

# A ding with one of these faults has no clear end to its block, and so no clear start to its body.
_BODY_UNKNOWN = ("unclosed", "no-block", "loose-keys", "literal-newlines", "reformatted")


def rewritten_ding(context: InboxContext, rule: Rule) -> Iterator[Problem]:
    if context.earlier is None:
        return
    before = context.earlier.document
    if before.is_dialogue:
        yield from _rewritten_dialogue(context, context.earlier)
    allowed = set(_allowed_changes(context, context.earlier.findings))
    for old, new in _pairs(before, context.document):
        status = context.status.of(old)
        if new is None and (old.id, "gone") not in allowed and _is_lost(status, before, context.document):
            yield Problem(context.title, old.id, case="gone", sender=old.sender)
        elif new and new.fault is None:
            for part in (it for it in _changes(status, new) if (old.id, it) not in allowed):
                place = new.body_span if part == "body" else new.field(part)
                yield Problem(place, old.id, case=part if part in ("body", "replies") else "", key=part)


def _rewritten_dialogue(context: InboxContext, earlier: Earlier[Inbox]) -> Iterator[Problem]:
    old = read_dialogue(earlier.path, encode(earlier.document.text), context.vocabulary)
    new = (
        read_dialogue(context.path, encode(context.document.text), context.vocabulary)
        if context.document.is_dialogue
        else old._replace(body="")
    )
    asked, asks = (CLOSED.sub("", it.body).strip() for it in (old, new))
    if not asks or os.path.basename(old.path) != os.path.basename(new.path):
        case = "dialogue-gone"
    elif (old.actor, old.author, old.awaits) != (new.actor, new.author, new.awaits):
        case = "dialogue-people"
    elif not (f"{asks}\n".startswith(f"{asked}\n") or _renders_alike(asked, asks)):
        case = "dialogue-text"
    else:
        return
    if asked and old.path in earlier.workspace.index(_open_dialogues)(root_of(earlier.path), context.vocabulary):
        yield Problem(context.title, old.name, case=case)


def _open_dialogues(files: Workspace) -> Callable[[str, Vocabulary], set[str]]:
    """Gives the paths of the open dialogues beside a constitution folder, and reads them once."""
    return cache(lambda root, vocabulary: {it.path for it in Letters(root, files).dialogues(vocabulary) if it.is_open})


def _allowed_changes(context: InboxContext, earlier: list[Finding]) -> Iterator[tuple[str, str]]:
    """A ding's id with each part that may change, because that mends an earlier finding."""
    checks = INBOX.handler().checks
    # What a check still finds is not mended. Else any ding that stays too long could be reworded at will.
    still_found = cache(lambda name: {problem.subject for problem in checks[name](context, context.rules[name])})
    for finding in earlier:
        parts = context.rules[finding.rule].data.get("mended-by-changing", ())
        yield from ((finding.subject, part) for part in parts if finding.subject not in still_found(finding.rule))
        ding_id, _, key = finding.subject.rpartition(".")
        # `yes` may be respelled `true`, which is no change, but may not become `false`.
        if finding.rule == rule_reporting("violation").name and key != "expects_reply":
            yield from [(ding_id, key), (ding_id, "gone")] if key == "body" else [(ding_id, key)]


def _pairs(before: Inbox, after: Inbox) -> Iterator[tuple[Ding, Ding | None]]:
    """Each earlier ding with what it has become. An id may have been mended, or used twice."""
    by_id = {ding.id: ding for ding in reversed(after.dings)}
    by_content = {(ding.sender, ding.at, ding.body): ding for ding in reversed(after.dings)}
    for old in before.dings:
        if old.fault is None or old.text_of("ding_id"):
            new = by_id.get(old.id)
            yield old, new if new and new.body == old.body else by_content.get((old.sender, old.at, old.body), new)


def _is_lost(status: DingStatus, before: Inbox, after: Inbox) -> bool:
    """Whether a ding that is gone still waited. An unreadable one may be replaced by a sound one with its text."""
    old = status.ding
    was_sent_again = old.fault and any(it.body and it.body in before.text[old.start : old.end] for it in after.dings)
    return (not old.flag("replied") or status.lacks_answer) and not was_sent_again


def _changes(status: DingStatus, new: Ding) -> Iterator[str]:
    old = status.ding
    if old.fault is None:
        yield from (key for key in ("from_persona", "to_persona") if old.fields.get(key) != new.fields.get(key))
    if old.flag("expects_reply") not in (None, new.flag("expects_reply")):
        yield "expects_reply"
    if not (old.fault and old.fault.case in _BODY_UNKNOWN) and not _says_the_same(old, new):
        yield "body"
    if not all(
        any(it.sender == reply.sender and _says_the_same(reply, it) for it in new.replies) for reply in status.replies
    ):
        yield "replies"


def _says_the_same(old: Message, new: Message) -> bool:
    return old.body == new.body or _renders_alike(old.written, new.written)


def _renders_alike(first: str, second: str) -> bool:
    # markdown-it-py is slow to import, and few texts change.
    from talklint.text.rendering import renders_alike

    return renders_alike(first, second)
