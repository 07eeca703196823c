"""Editing one inbox: adding a ding, adding a reply, setting a flag."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.block import set_replied
from talklint.formats.inbox.data import ding_data
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.replies import is_answered, moment
from talklint.formats.inbox.writer import ding_text
from talklint.formats.inbox.writer.exit_codes import UNKNOWN_ID
from talklint.model.errors import Refused
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.text.source import encode
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip, nearest
from talklint.writing.gate import admit, differences, linted
from talklint.writing.save import rewrite


class InboxEdit:
    """The edits to an inbox, and the dings that it must hold after them."""

    def __init__(self, path: str, inbox: Inbox, vocabulary: Vocabulary) -> None:
        self._path = path
        self.inbox = inbox
        self._vocabulary = vocabulary
        self.edits: list[Edit] = []
        self._meant = {ding.start: ding_data(ding) for ding in inbox.dings}

    @property
    def meant(self) -> list[dict[str, Any]]:
        return list(self._meant.values())

    def is_answered(self, ding: Ding) -> bool:
        return is_answered(ding, self._vocabulary)

    def find(self, ding_id: str) -> Ding:
        wanted = ding_id.strip().lower().removeprefix("ding-")
        found = [ding for ding in self.inbox.dings if ding.id.lower() == wanted]
        if not found:
            ids = [ding.id for ding in self.inbox.dings]
            close = nearest(wanted, ids) or "-"
            raise Refused(
                "ding.unknown-id", exit_code=UNKNOWN_ID, id=clip(ding_id), path=shown(self._path), nearest=close
            )
        # Of two with one id, the one that waits.
        ding = min(found, key=lambda it: (it.fault is not None, not it.unread, self.is_answered(it)))
        if ding.fault:
            raise Refused("ding.malformed", id=ding.id, path=shown(self._path))
        return ding

    def add(self, ding: dict[str, Any]) -> None:
        end = len(self.inbox.text)
        gap = "" if self.inbox.text.endswith("\n") else "\n"
        self.edits.append(Edit(end, end, gap + ding_text.ding_text(ding, self._vocabulary)))
        self._meant[end] = {**ding, "replied": False, "replies": []}

    def mark_replied(self, ding: Ding) -> None:
        if "replied" not in ding.fields:
            self.edits.append(Edit(ding.block.end, ding.block.end, "replied: true\n"))
        elif ding.fields["replied"] is not True:
            self.edits.append(set_replied(self.inbox, ding, True))
        self._meant[ding.start]["replied"] = True

    def answer(self, ding: Ding, by: str, body: str) -> None:
        now = datetime.now(UTC)
        # The sender's clock may have been ahead of ours.
        sent = moment(ding.at) or now
        at = ding_text.timestamp(sent + timedelta(microseconds=999_999) if now < sent and sent.year < 9999 else now)
        self.mark_replied(ding)
        self.edits.append(Edit(ding.end, ding.end, ding_text.reply_text(by, at, body, self._vocabulary)))
        self._meant[ding.start]["replies"].append({"by": by, "at": at, "body": body})


def edit_inbox(
    linter: Linter, path: str, plan: Callable[[InboxEdit], None], force: bool = False, blank: Callable[[], str] = str
) -> list[Finding]:
    """Save what `plan` does to the inbox, which starts as `blank` if there is none. Return what that adds."""

    def change(old: bytes | None) -> tuple[bytes, list[Finding]]:
        is_blank = not (old or b"").strip(b" \t\r\n\xef\xbb\xbf")
        _, source, inbox = linter.read(path, encode(blank()) if is_blank else old or b"", INBOX)
        assert isinstance(inbox, Inbox)
        edit = InboxEdit(path, inbox, linter.configs.for_file(path).vocabulary)
        plan(edit)
        new = source.edited(edit.edits)
        after = linted(linter, path, INBOX, new)
        if not isinstance(after.document, Inbox):
            raise Refused("save.adds-error", findings=after.findings)
        if field := next(differences(edit.meant, [ding_data(ding) for ding in after.document.dings], ("dings",)), None):
            raise Refused("save.unstorable", field=field, path=shown(path))
        return new, admit(linter, path, INBOX, None if is_blank else old, after, force)

    return rewrite(path, change)
