"""Editing one inbox: adding a ding, adding a reply, setting a flag."""

import os
import re
from collections.abc import Callable, Container
from datetime import MAXYEAR, UTC, datetime, timedelta
from itertools import count
from typing import Any, TypeVar, cast

from talklint.engine.git import output
from talklint.engine.linter import Linter
from talklint.engine.paths import repository_top, shown, upward
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.block import quoted_context
from talklint.formats.inbox.inboxes import ALREADY_REPLIED, UNKNOWN_ID, is_blank
from talklint.formats.inbox.lines import marker_line, signature_line, structure_lines
from talklint.formats.inbox.model import Ding, Inbox, ding_data, moment, same_name
from talklint.formats.inbox.replies import says_something
from talklint.formats.inbox.status import InboxStatus
from talklint.model.errors import Refused
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.text import yaml
from talklint.text.escape import escape
from talklint.text.markdown import FENCE_LINE, conflict_marker
from talklint.text.source import encode
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip, nearest, shell_word
from talklint.writing.gate import admitted, differences, linted
from talklint.writing.save import rewrite

_Result = TypeVar("_Result")
# A name that every YAML reader takes for text without quotes: ridge-001, but not 007 or no
_PLAIN_NAME = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d][\w.-]*")
# Hex digits that some YAML reader takes for a number: 007350, 53e237, 0b1101
_NUMBER = re.compile(r"\d*e?\d*|0b[01]+")


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def new_id(taken: Container[str]) -> str:
    """Six hex digits that are not taken, and that no YAML reader takes for a number."""
    ids = (os.urandom(3).hex() for _ in count())
    return next(it for it in ids if it not in taken and not _NUMBER.fullmatch(it))


def yaml_name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else yaml.quoted(name)


class InboxEdit:
    """The edits to an inbox, and the dings that it must hold after them."""

    def __init__(self, path: str, inbox: Inbox, vocabulary: Vocabulary) -> None:
        self.inbox, self._vocabulary = inbox, vocabulary
        self.status = InboxStatus(path, inbox, vocabulary)
        self.edits: list[Edit] = []
        self.meant = {ding.start: ding_data(ding) for ding in inbox.dings}

    def signer(self, ding: Ding) -> str:
        """The inbox's owner, who does not sign for someone else even where a ding is misaddressed."""
        owner = self.status.owner
        return ding.recipient if not owner or same_name(ding.recipient, owner) else owner

    def find(self, ding_id: str) -> Ding:
        wanted = ding_id.strip().lower().removeprefix("ding-")
        found = [ding for ding in self.inbox.dings if ding.id.lower() == wanted]
        if not found:
            close = nearest(wanted, (ding.id for ding in self.inbox.dings)) or "-"
            raise Refused(
                "ding.unknown-id", exit_code=UNKNOWN_ID, id=clip(ding_id), path=self.status.path, nearest=close
            )
        # Of two with one id, take the one that waits.
        ding = min(found, key=lambda it: (it.fault is not None, not it.unread, self.status.of(it).is_answered))
        if ding.fault:
            raise Refused("ding.malformed", id=ding.id, path=self.status.path)
        return ding

    def _signed(self, body: str, persona: str, at: str) -> str:
        def is_structure(line: str) -> bool:
            return bool(structure_lines(line, self._vocabulary) or FENCE_LINE.match(line) or conflict_marker(line))

        return f"{escape(body, is_structure)}\n\n{signature_line(persona, at)}"

    def add(self, ding: dict[str, Any]) -> str:
        """Append `ding`, which has keys of the schema, and return its id. The same unread ding is not added again."""
        for earlier in self.inbox.dings:
            if earlier.unread and ding.items() <= self.meant[earlier.start].items():
                return earlier.id
        ding_id, at = new_id({it.id.lower() for it in self.inbox.dings}), timestamp(datetime.now(UTC))
        context = [f"session_context: {quoted_context(ding['session_context'])}"] if "session_context" in ding else []
        lines = (
            "" if self.inbox.text.endswith("\n") else "\n",
            marker_line(ding_id),
            "---",
            f"from_persona: {yaml_name(ding['from_persona'])}",
            f"to_persona: {yaml_name(ding['to_persona'])}",
            f"ding_id: {ding_id}",
            f"ding_at: {at}",
            *context,
            f"expects_reply: {str(ding['expects_reply']).lower()}",
            "replied: false",
            "---\n",
            self._signed(ding["body"], ding["from_persona"], at),
            "\n---\n",
        )
        end = len(self.inbox.text)
        self.edits.append(Edit(end, end, "\n".join(lines)))
        self.meant[end] = {**ding, "ding_id": ding_id, "ding_at": at, "replied": False, "replies": []}
        return ding_id

    def reply(self, ding: Ding, body: str, again: bool = False) -> None:
        status = self.status.of(ding)
        if status.is_answered and not again:
            raise Refused("ding.already-replied", exit_code=ALREADY_REPLIED, id=ding.id)
        by, at = self.signer(ding), _reply_time(ding)
        if not says_something(body, self._vocabulary, by, question=ding.body):
            raise Refused("ding.empty-reply")
        self._mark_replied(ding)
        if all(answer.body != body for answer in status.answers[-1:]):
            self.edits.append(Edit(ding.end, ding.end, f"\n\n### reply by {by} @ {at}\n\n{self._signed(body, by, at)}"))
            self.meant[ding.start]["replies"].append({"by": by, "at": at, "body": body})

    def settle(self, ding: Ding, words: str, needs_answer: bool = True) -> None:
        """Mark `ding` replied. The `words` go into the file only if it lacks an answer that it needs."""
        if needs_answer and not self.status.of(ding).is_answered:
            self.reply(ding, words)
        elif ding.marked_replied:
            raise Refused("ding.already-replied", exit_code=ALREADY_REPLIED, id=ding.id)
        else:
            self._mark_replied(ding)

    def _mark_replied(self, ding: Ding) -> None:
        if "replied" not in ding.fields:
            self.edits.append(Edit(ding.block.end, ding.block.end, "replied: true\n"))
        elif not ding.marked_replied:
            self.edits.append(Edit(*ding.value("replied"), "true"))
        self.meant[ding.start]["replied"] = True


def _reply_time(ding: Ding) -> str:
    """Now, or the ding's own time rounded up to a second if the sender's clock was ahead of ours."""
    now, sent = datetime.now(UTC), moment(ding.at)
    return timestamp(sent + timedelta(microseconds=999_999) if sent and now < sent and sent.year < MAXYEAR else now)


def checked_out(path: str) -> str:
    """`path`, unless it is in a submodule that is not checked out, where git would never see it."""
    folders = list(upward(os.path.realpath(path)))
    top = repository_top(folders[0])
    if top and os.path.exists(os.path.join(top, ".gitmodules")):
        # Each entry is `<mode> <id> <stage>\t<name>`, and 160000 is a submodule's mode.
        for name in re.findall(r"(?:^|\0)160000 [^\t]*\t([^\0]*)", output(top, "ls-files", "-z", "--stage") or ""):
            if (submodule := os.path.normpath(os.path.join(top, name))) in folders:
                raise Refused("ding.absent-submodule", path=shown(submodule), word=shell_word(shown(submodule)))
    return path


def edit_inbox(
    linter: Linter, path: str, plan: Callable[[InboxEdit], _Result], force: bool = False, blank: str = ""
) -> tuple[_Result, list[Finding]]:
    """Save what `plan` does to the inbox, which starts as `blank` if there is none.

    Return what `plan` returns, and the findings that the write adds.
    """

    def change(old: bytes | None) -> tuple[bytes, tuple[_Result, list[Finding]]]:
        old = None if is_blank(old) else old
        before = linter.read(path, old or encode(blank), INBOX)
        edit = InboxEdit(path, cast(Inbox, before.document), linter.configs.for_file(path).vocabulary)
        result = plan(edit)
        new = before.source.edited(edit.edits)
        after = linted(linter, path, INBOX, new)
        if after.parsed is None:
            raise Refused("save.adds-error", findings=after.findings)
        read_back = [ding_data(ding) for ding in cast(Inbox, after.parsed.document).dings]
        if field := next(differences(list(edit.meant.values()), read_back, ("dings",)), None):
            raise Refused("save.unstorable", field=field, path=shown(path))
        return new, (result, admitted(linter, path, before if old else None, after.findings, force))

    return rewrite(checked_out(path), change)
