"""Sending, answering, listing and escalating dings."""

import os
from datetime import UTC, datetime
from typing import NamedTuple

from talklint.catalogue import say
from talklint.engine.config import Settings
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats import FORMATS
from talklint.formats.inbox import INBOX
from talklint.formats.inbox.model import Inbox
from talklint.formats.inbox.reader import read_inbox
from talklint.formats.inbox.replies import owes_reply, says_something
from talklint.formats.inbox.writer import ding_text
from talklint.formats.inbox.writer.announce import Announcer
from talklint.formats.inbox.writer.dialogue import write_dialogue
from talklint.formats.inbox.writer.edit import InboxEdit, edit_inbox
from talklint.formats.inbox.writer.exit_codes import ALREADY_REPLIED, NO_INBOX, UNSPAWNED
from talklint.formats.inbox.writer.personas import Constitution, accessible, checked_name
from talklint.formats.tree import Place, place_of
from talklint.model.errors import Refused, TalklintError, UsageError
from talklint.model.finding import Finding
from talklint.text.words import shell_word
from talklint.writing.gate import storable
from talklint.writing.language import language_for
from talklint.writing.save import current


class Receipt(NamedTuple):
    """What was written. `warnings` tell of a broadcast or a commit that failed after it."""

    path: str
    ding_ids: list[str]
    findings: list[Finding]
    warnings: list[str]
    dialogue: str | None = None


class Dings:
    """The inboxes under one constitution folder, or the one file `inbox`."""

    def __init__(
        self,
        root: str | None = None,
        actor: str | None = None,
        *,
        inbox: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._settings = settings or Settings()
        self._config = Linter(FORMATS, self._settings).configs.for_folder(os.curdir)
        self._root, self._actor, self._inbox = root, actor, inbox

    def _begin(self) -> tuple[Linter, Constitution]:
        # Both remember what they read, and personas may be spawned between two calls.
        return Linter(FORMATS, self._settings), Constitution(self._root, self._actor, self._config)

    def _existing(self, tree: Constitution, persona: str | None, exit_code: int = NO_INBOX) -> tuple[str, Place | None]:
        if self._inbox:
            path, place = self._inbox, place_of(self._inbox)
        elif persona := persona or self._config.data.get("persona"):
            place = tree.place(persona)
            tree.require(place, exit_code)
            path = place.inbox
        else:
            raise UsageError("ding.no-persona")
        if (self._inbox or exit_code == NO_INBOX) and not os.path.exists(path):
            raise Refused("ding.no-inbox", exit_code=exit_code, path=shown(path))
        return path, place

    def send(
        self,
        sender: str,
        recipient: str,
        body: str,
        *,
        expects_reply: bool = True,
        session_context: str = "",
        force: bool = False,
        broadcast: bool = False,
        commit: bool = False,
    ) -> Receipt:
        linter, tree = self._begin()
        place = tree.route(sender, recipient)
        if not force:
            tree.require_spawned(place)
        if not (body := storable(body)):
            raise Refused("ding.empty-body")
        announcer = Announcer(linter.configs, place.inbox, broadcast, commit)
        ding = {"from_persona": sender, "to_persona": recipient, "expects_reply": expects_reply, "body": body}
        if context := storable(session_context):
            ding["session_context"] = context

        def plan(edit: InboxEdit) -> None:
            ding["ding_id"] = ding_text.new_id({it.id.lower() for it in edit.inbox.dings})
            edit.add(ding | {"ding_at": ding_text.timestamp(datetime.now(UTC))})

        def blank() -> str:
            return ding_text.inbox_text(recipient, language_for(body, linter.configs.for_file(place.inbox)))

        try:
            added = edit_inbox(linter, place.inbox, plan, force, blank)
        except Refused as refusal:
            if any(finding.rule == "unread-backlog" for finding in refusal.findings):
                root = f"--root {shell_word(self._root)} " if self._root else ""
                options = (
                    f"{root}--actor {shell_word(place.actor)} --from {shell_word(sender)} --to {shell_word(recipient)}"
                )
                raise Refused("ding.backlog", findings=refusal.findings, name=recipient, options=options) from None
            raise
        ding_id = str(ding["ding_id"])
        meta = f"tag:self-ding;from-persona:{sender};to-persona:{recipient};ding-id:{ding_id}"
        subject = f"{sender} -> {recipient} ({ding_id})"
        warnings = announcer.announce([place.inbox], subject, actor=place.actor, persona=sender, body=body, meta=meta)
        if close := tree.meant_by(sender, place):
            warnings.append(
                say("ding.unknown-sender", self._config.lang, actor=place.actor, name=sender, nearest=close)
            )
        return Receipt(shown(place.inbox), [ding_id], added, warnings)

    def reply(
        self,
        persona: str | None,
        ding_id: str,
        body: str,
        *,
        force: bool = False,
        broadcast: bool = False,
        commit: bool = False,
    ) -> Receipt:
        return self._answer(persona, ding_id, storable(body), force, broadcast, commit)

    def ack(self, persona: str | None, ding_id: str, *, broadcast: bool = False, commit: bool = False) -> Receipt:
        """Mark a ding read, with a formulaic acknowledgement if it still expects a reply."""
        return self._answer(persona, ding_id, None, False, broadcast, commit)

    def _answer(
        self, persona: str | None, ding_id: str, body: str | None, force: bool, broadcast: bool, commit: bool
    ) -> Receipt:
        linter, tree = self._begin()
        path, place = self._existing(tree, persona)
        config = linter.configs.for_file(path)
        announcer = Announcer(linter.configs, path, broadcast, commit)
        written: dict[str, str] = {}

        def plan(edit: InboxEdit) -> None:
            ding = edit.find(ding_id)
            by = ding.recipient or (place.persona if place else edit.inbox.persona)
            settled = edit.is_answered(ding) or (body is None and not owes_reply(ding))
            if settled and not force and (body is not None or ding.fields.get("replied") is True):
                raise Refused("ding.already-replied", exit_code=ALREADY_REPLIED, id=ding.id)
            text = say("written.ack", language_for(ding.body, config)) if body is None else body
            if not says_something(text, config.vocabulary, by):
                raise Refused("ding.empty-reply")
            if body is None and settled:
                edit.mark_replied(ding)
            else:
                edit.answer(ding, by, text)
            written.update(id=ding.id, by=by, text=text)

        added = edit_inbox(linter, path, plan, force)
        meta = f"tag:self-ding-reply;ding-id:{written['id']}"
        subject = f"{written['by']} replies to {written['id']}"
        actor = place.actor if place else ""
        warnings = announcer.announce(
            [path], subject, actor=actor, persona=written["by"], body=written["text"], meta=meta
        )
        return Receipt(shown(path), [written["id"]], added, warnings)

    def inbox(self, persona: str | None) -> tuple[str, Inbox]:
        """The path of a persona's inbox, and what it holds."""
        linter, tree = self._begin()
        path, _ = self._existing(tree, persona, exit_code=2)
        return shown(path), self._read(linter, path)

    @staticmethod
    def _read(linter: Linter, path: str) -> Inbox:
        data = current(path) or b""
        if not data.strip(b" \t\r\n\xef\xbb\xbf"):
            return read_inbox("", linter.configs.for_file(path).vocabulary)
        inbox = linter.read(path, data, INBOX).document
        assert isinstance(inbox, Inbox)
        return inbox

    def inboxes(self) -> list[tuple[Place, Inbox | None]]:
        """Every inbox of the actor, or of all actors. One that can't be read is None."""
        linter, tree = self._begin()
        if tree.actor:
            tree.require(Place(tree.root, checked_name(tree.actor), ""), exit_code=2)
        places = [
            Place(tree.root, actor, persona)
            for actor, personas in tree.personas.items()
            for persona in personas
            if tree.actor in (None, actor)
        ]
        found: list[tuple[Place, Inbox | None]] = []
        for place in places:
            try:
                found += [(place, self._read(linter, place.inbox))] if os.path.exists(accessible(place).inbox) else []
            except Refused:
                found.append((place, None))
        return found

    def escalate(self, persona: str | None, body: str = "", *, commit: bool = False) -> Receipt:
        """Open a dialogue chain that quotes the unread dings, and answer each with a pointer to it."""
        linter, tree = self._begin()
        path, place = self._existing(tree, persona)
        inbox = self._read(linter, path)
        unread = [ding for ding in inbox.dings if ding.unread and ding.fault is None]
        if not unread:
            raise Refused("ding.nothing-unread", path=shown(path))
        announcer = Announcer(linter.configs, path, commit=commit)
        # An inbox outside a constitution folder keeps its letters beside it.
        folder = os.path.dirname(os.path.abspath(path))
        place = place or Place(
            os.path.join(folder, "constitution"), self._actor or "unknown", checked_name(inbox.persona)
        )
        lang = language_for(body or unread[0].body, linter.configs.for_file(path))
        dialogue = write_dialogue(place, sorted({it.sender for it in unread}), storable(body), unread, lang)
        pointer = os.path.relpath(dialogue, os.path.dirname(place.root)).replace(os.sep, "/")
        quoted = {(ding.id, ding.body) for ding in unread}

        def plan(edit: InboxEdit) -> None:
            for ding in edit.inbox.dings:
                if ding.unread and ding.fault is None and (ding.id, ding.body) in quoted:
                    if edit.is_answered(ding):
                        edit.mark_replied(ding)
                    else:
                        edit.answer(ding, ding.recipient or place.persona, say("written.escalated", lang, path=pointer))

        try:
            added = edit_inbox(linter, path, plan)
        except TalklintError:
            os.remove(dialogue)
            raise
        warnings = announcer.announce([path, dialogue], f"{place.persona} escalates {len(unread)} dings")
        return Receipt(shown(path), [ding.id for ding in unread], added, warnings, shown(dialogue))

    def open_dialogue(self, sender: str, recipient: str, body: str, *, commit: bool = False) -> Receipt:
        """For a sender whom a full inbox blocks. The inbox is not touched."""
        linter, tree = self._begin()
        place = tree.route(sender, recipient)
        tree.require(place, UNSPAWNED)
        if not (body := storable(body)):
            raise Refused("ding.empty-body")
        announcer = Announcer(linter.configs, place.inbox, commit=commit)
        lang = language_for(body, linter.configs.for_file(place.inbox))
        dialogue = write_dialogue(place._replace(persona=sender), [recipient], body, (), lang)
        warnings = announcer.announce([dialogue], f"{sender} opens a dialogue with {recipient}")
        return Receipt(shown(dialogue), [], [], warnings, shown(dialogue))
