"""Sending, answering and escalating dings, with the commit or the broadcast that follows."""

import os
import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from talklint.catalogue import say
from talklint.engine.config import Config, Configs
from talklint.engine.paths import shown
from talklint.formats.inbox.inboxes import Inboxes, checked_name
from talklint.formats.inbox.writer.dialogue import find_dialogue, move_to_dialogues, open_dialogue, write_response
from talklint.formats.inbox.writer.edit import InboxEdit, edit_inbox
from talklint.formats.tree import Place
from talklint.model.errors import Refused, UsageError
from talklint.model.finding import Finding
from talklint.text.words import clip, shell_word
from talklint.writing.commit import commit as commit_files
from talklint.writing.commit import require_repository
from talklint.writing.gate import storable
from talklint.writing.language import language_for

_BROADCAST_SECONDS = 60
_BROADCAST_CHARACTERS = 120
# --body={body}
_FIELD = re.compile(r"\{(actor|persona|body|meta)\}")


class Receipt(NamedTuple):
    """What was written. `warnings` tell of an unknown sender, or of a broadcast or a commit that failed."""

    path: str
    ding_ids: list[str]
    findings: list[Finding]
    warnings: list[str]
    dialogue: str | None = None
    """The first of `dialogues`."""
    dialogues: tuple[str, ...] = ()


def _announcer(configs: Configs, path: str, broadcast: bool = False, commit: bool = False) -> Callable[..., list[str]]:
    """What to call after the write. A broadcast or a commit that can't be done at all is refused now, before it."""
    config = nearest if "broadcast" in (nearest := configs.for_file(path)).data else configs.for_folder(os.curdir)
    if broadcast and "broadcast" not in config.data:
        raise UsageError("ding.no-broadcast")
    if commit:
        require_repository(path)

    def announce(paths: Sequence[str], subject: str, **values: str) -> list[str]:
        """`values` fill the broadcast command. Return a warning for each step that fails."""
        warnings = commit_files(paths, f"[persona-ding] {subject}", config.lang) if commit else []
        return warnings + _broadcast(config, values) if broadcast else warnings

    return announce


def _filled(argument: str, values: Mapping[str, str]) -> str:
    text = _FIELD.sub(lambda field: values[field[1]], argument)
    # A body must not be taken for an option.
    return f" {text}" if text.startswith("-") and not argument.startswith("-") else text


def _broadcast(config: Config, values: Mapping[str, str]) -> list[str]:
    values = {**values, "body": values["body"][:_BROADCAST_CHARACTERS]}
    command = [_filled(argument, values) for argument in config.data["broadcast"]]
    if command[0].lower().endswith((".bat", ".cmd")):
        return [say("ding.broadcast-batch", config.lang)]
    try:
        folder = os.path.dirname(config.path or "") or None
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=_BROADCAST_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return [say("ding.broadcast-failed", config.lang, problem=error)]
    complaint = clip((done.stderr or done.stdout).decode(errors="replace"), 300) or f"exit {done.returncode}"
    return [say("ding.broadcast-failed", config.lang, problem=complaint)] if done.returncode else []


def _required_body(body: str) -> str:
    if not (body := storable(body)):
        raise Refused("ding.empty-body")
    return body


class Dings(Inboxes):
    """Writes the inboxes under one constitution folder, or the one file `inbox`."""

    def _author(self, inbox: str) -> Place:
        """The inbox's owner, as the author of a letter."""
        root, actor, persona = self._owner(inbox)
        return Place(root, actor or self._actor or "unknown", persona if actor else checked_name(persona))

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
        place, warnings = self._tree().route(sender, recipient, force, needs_overlay=True)
        linter, body = self._linter(), _required_body(body)
        announce = _announcer(linter.configs, place.inbox, broadcast, commit)
        ding = {"from_persona": sender, "to_persona": recipient, "expects_reply": expects_reply, "body": body}
        if context := storable(session_context):
            ding["session_context"] = context
        lang = language_for(body, linter.configs.for_file(place.inbox))
        blank = f"# Persona Inbox: {recipient}\n\n> {say('written.preamble', lang)}\n\n---\n"
        try:
            ding_id, added = edit_inbox(linter, place.inbox, lambda edit: edit.add(ding), force, blank)
        except Refused as refusal:
            if any(finding.rule == "unread-backlog" for finding in refusal.findings):
                named = {"root": self._root, "actor": place.actor, "from": sender, "to": place.persona}
                options = " ".join(f"--{key} {shell_word(os.fspath(it))}" for key, it in named.items() if it)
                raise Refused("ding.backlog", findings=refusal.findings, name=recipient, options=options) from None
            raise
        meta = f"tag:self-ding;from-persona:{sender};to-persona:{recipient};ding-id:{ding_id}"
        subject = f"{sender} -> {recipient} ({ding_id})"
        warnings += announce([place.inbox], subject, actor=place.actor, persona=sender, body=body, meta=meta)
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
        """With no `body`, acknowledge."""
        linter, path = self._linter(), self._inbox_path(persona, must_exist=True)
        announce = _announcer(linter.configs, path, broadcast, commit)

        def plan(edit: InboxEdit) -> tuple[str, str, str, str]:
            ding = edit.find(ding_id)
            text = say("written.ack", language_for(ding.body, linter.configs.for_file(path))) if body is None else body
            if body is None:
                edit.settle(ding, text, ding.owes_reply)
            else:
                edit.reply(ding, text, again=force)
            return ding.id, edit.signer(ding), text, edit.status.place.actor

        (found_id, by, text, actor), added = edit_inbox(linter, path, plan, force)
        subject, meta = f"{by} replies to {found_id}", f"tag:self-ding-reply;ding-id:{found_id}"
        warnings = announce([path], subject, actor=actor, persona=by, body=text, meta=meta)
        return Receipt(shown(path), [found_id], added, warnings)

    def escalate(self, persona: str | None, body: str = "", *, commit: bool = False) -> Receipt:
        """Quote the unread dings in one dialogue for each sender, and answer each ding with a pointer to it."""
        linter, path = self._linter(), self._inbox_path(persona, must_exist=True)
        announce = _announcer(linter.configs, path, commit=commit)
        author = self._author(path)
        moved, added = move_to_dialogues(linter, path, author, storable(body))
        ding_ids, dialogues = [ding_id for ding_id, _ in moved], tuple(dict.fromkeys(it for _, it in moved))
        warnings = announce([path, *dialogues], f"{author.persona} escalates {len(ding_ids)} dings")
        return Receipt(shown(path), ding_ids, added, warnings, dialogues[0], dialogues)

    def open_dialogue(
        self, sender: str, recipient: str, body: str, *, force: bool = False, commit: bool = False
    ) -> Receipt:
        """For a sender whom a full inbox blocks. The inbox is not touched."""
        place, warnings = self._tree().route(sender, recipient, force, needs_overlay=False)
        linter, body = self._linter(), _required_body(body)
        announce = _announcer(linter.configs, place.inbox, commit=commit)
        dialogue = shown(
            open_dialogue(place._replace(persona=sender), recipient, body, linter.configs.for_file(place.inbox))
        )
        warnings += announce([dialogue], f"{sender} opens a dialogue with {recipient}")
        return Receipt(dialogue, [], [], warnings, dialogue, (dialogue,))

    def respond(self, persona: str | None, body: str, *, dialogue: str | None = None, commit: bool = False) -> Receipt:
        """Answer a dialogue that waits for this persona. `dialogue` may be left out where only one does."""
        linter, path = self._linter(), self._inbox_path(persona)
        author = self._author(path)
        found = find_dialogue(self.dialogues(author.persona), author.persona, dialogue, storable(body))
        announce = _announcer(linter.configs, found.path, commit=commit)
        response = write_response(found, author, storable(body), linter.configs.for_file(path))
        warnings = announce([response], f"{author.persona} responds to {found.name}")
        return Receipt(response, found.ding_ids, [], warnings, found.path, (found.path,))
