"""Sending, answering and escalating dings."""

import os
from typing import NamedTuple

from talklint.engine.paths import shown
from talklint.formats.inbox.exit_codes import NO_INBOX
from talklint.formats.inbox.inboxes import Inboxes
from talklint.formats.inbox.personas import Tree
from talklint.formats.inbox.writer import ding_text
from talklint.formats.inbox.writer.announce import Announcer
from talklint.formats.inbox.writer.dialogue import find_dialogue, move_to_dialogues, open_dialogue, write_response
from talklint.formats.inbox.writer.edit import InboxEdit, edit_inbox
from talklint.formats.tree import Place, place_of
from talklint.model.errors import Refused
from talklint.model.finding import Finding
from talklint.text.words import shell_word
from talklint.writing.gate import storable
from talklint.writing.language import language_for


class Receipt(NamedTuple):
    """What was written. `warnings` tell of an unknown sender, or of a broadcast or a commit that failed."""

    path: str
    ding_ids: list[str]
    findings: list[Finding]
    warnings: list[str]
    dialogue: str | None = None
    """The first of `dialogues`."""
    dialogues: tuple[str, ...] = ()


def _required_body(body: str) -> str:
    if not (body := storable(body)):
        raise Refused("ding.empty-body")
    return body


class Dings(Inboxes):
    """Writes the inboxes under one constitution folder, or the one file `inbox`."""

    def _existing_inbox(self, tree: Tree, persona: str | None) -> str:
        path = self._inbox_path(tree, persona)
        if not os.path.exists(path):
            raise Refused("ding.no-inbox", exit_code=NO_INBOX, path=shown(path))
        return path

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
        place, warnings = tree.route(sender, recipient, force, needs_overlay=True)
        body = _required_body(body)
        announcer = Announcer(linter.configs, place.inbox, broadcast, commit)
        ding = {"from_persona": sender, "to_persona": recipient, "expects_reply": expects_reply, "body": body}
        if context := storable(session_context):
            ding["session_context"] = context
        blank = ding_text.inbox_text(recipient, language_for(body, linter.configs.for_file(place.inbox)))
        try:
            ding_id, added = edit_inbox(linter, place.inbox, lambda edit: edit.add(ding), force, blank)
        except Refused as refusal:
            if any(finding.rule == "unread-backlog" for finding in refusal.findings):
                options = self._sender_options(sender, place)
                raise Refused("ding.backlog", findings=refusal.findings, name=recipient, options=options) from None
            raise
        meta = f"tag:self-ding;from-persona:{sender};to-persona:{recipient};ding-id:{ding_id}"
        subject = f"{sender} -> {recipient} ({ding_id})"
        warnings += announcer.announce([place.inbox], subject, actor=place.actor, persona=sender, body=body, meta=meta)
        return Receipt(shown(place.inbox), [ding_id], added, warnings)

    def _sender_options(self, sender: str, recipient: Place) -> str:
        options = {"root": self._root, "actor": recipient.actor, "from": sender, "to": recipient.persona}
        return " ".join(f"--{name} {shell_word(os.fspath(value))}" for name, value in options.items() if value)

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
        """With no `body`, acknowledge."""
        linter, tree = self._begin()
        path = self._existing_inbox(tree, persona)
        announcer = Announcer(linter.configs, path, broadcast, commit)

        def plan(edit: InboxEdit) -> tuple[str, str, str]:
            ding = edit.find(ding_id)
            text = edit.acknowledge(ding) if body is None else edit.reply(ding, body, again=force)
            return ding.id, edit.signer(ding), text

        (found_id, by, text), added = edit_inbox(linter, path, plan, force)
        place = place_of(path)
        values = {"actor": place.actor if place else "", "persona": by, "body": text}
        meta = f"tag:self-ding-reply;ding-id:{found_id}"
        warnings = announcer.announce([path], f"{by} replies to {found_id}", meta=meta, **values)
        return Receipt(shown(path), [found_id], added, warnings)

    def escalate(self, persona: str | None, body: str = "", *, commit: bool = False) -> Receipt:
        """Quote the unread dings in one dialogue for each sender, and answer each ding with a pointer to it."""
        linter, tree = self._begin()
        path = self._existing_inbox(tree, persona)
        announcer = Announcer(linter.configs, path, commit=commit)
        author = self._owner(linter, path)
        dialogues, ding_ids, added = move_to_dialogues(linter, path, author, storable(body))
        warnings = announcer.announce([path, *dialogues], f"{author.persona} escalates {len(ding_ids)} dings")
        return Receipt(shown(path), ding_ids, added, warnings, dialogues[0], tuple(dialogues))

    def open_dialogue(
        self, sender: str, recipient: str, body: str, *, force: bool = False, commit: bool = False
    ) -> Receipt:
        """For a sender whom a full inbox blocks. The inbox is not touched."""
        linter, tree = self._begin()
        place, warnings = tree.route(sender, recipient, force, needs_overlay=False)
        body = _required_body(body)
        announcer = Announcer(linter.configs, place.inbox, commit=commit)
        dialogue = shown(
            open_dialogue(place._replace(persona=sender), recipient, body, linter.configs.for_file(place.inbox))
        )
        warnings += announcer.announce([dialogue], f"{sender} opens a dialogue with {recipient}")
        return Receipt(dialogue, [], [], warnings, dialogue, (dialogue,))

    def respond(self, persona: str | None, body: str, *, dialogue: str | None = None, commit: bool = False) -> Receipt:
        """Answer a dialogue that waits for this persona. `dialogue` may be left out where only one does."""
        linter, tree = self._begin()
        path = self._inbox_path(tree, persona)
        author = self._owner(linter, path)
        found = find_dialogue(self.dialogues(author.persona), author.persona, dialogue, storable(body))
        announcer = Announcer(linter.configs, found.path, commit=commit)
        response = write_response(found, author, storable(body), linter.configs.for_file(path))
        warnings = announcer.announce([response], f"{author.persona} responds to {found.name}")
        return Receipt(response, found.ding_ids, [], warnings, found.path, (found.path,))
