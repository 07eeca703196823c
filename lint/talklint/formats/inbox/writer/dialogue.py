"""Opening a dialogue chain, moving dings to it, and responding to it."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats.inbox.exit_codes import ALREADY_REPLIED, UNKNOWN_ID
from talklint.formats.inbox.inboxes import load_inbox
from talklint.formats.inbox.letters import Dialogue, is_structure, letter_of, response_path
from talklint.formats.inbox.lines import signature_line
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.names import composed, same_name
from talklint.formats.inbox.places import DIALOGUES, letters_folder
from talklint.formats.inbox.replies import says_something
from talklint.formats.inbox.writer.ding_text import timestamp, yaml_name
from talklint.formats.inbox.writer.edit import InboxEdit, edit_inbox
from talklint.formats.tree import Place
from talklint.model.errors import Refused, TalklintError
from talklint.model.finding import Finding
from talklint.text import yaml
from talklint.text.escape import escape
from talklint.text.source import encode
from talklint.writing.language import language_for
from talklint.writing.save import create, rewrite


def _letter(kind: str, author: Place, parts: Sequence[str], **more_fields: str) -> bytes:
    now = timestamp(datetime.now(UTC))
    fields = {"type": kind, "actor": yaml_name(author.actor), **more_fields, "written_at": now}
    front_matter = "\n".join(("---", *(f"{key}: {value}" for key, value in fields.items()), "---"))
    return encode("\n\n".join(filter(None, (front_matter, *parts, signature_line(author.persona, now)))) + "\n")


def write_dialogue(author: Place, others: list[str], body: str, dings: Sequence[Ding], lang: str) -> str:
    """Write the first letter, quoting `dings`, and return its path."""
    parts = [f"# {say('written.dialogue', lang, persona=author.persona, others=others)}", escape(body, is_structure)]
    for ding in dings:
        parts.append(" ".join(f"## ding {ding.id}: {ding.sender} @ {ding.at}".split()))
        parts.append("> " + escape(ding.body, is_structure).replace("\n", "\n> "))
    data = _letter("dialogue_outgoing", author, parts)
    folder = os.path.join(letters_folder(author.root), author.persona, DIALOGUES)
    now = datetime.now(UTC)
    paths = (os.path.join(folder, f"{now + timedelta(seconds=later):%Y%m%dT%H%M%SZ}_outgoing.md") for later in count())
    # A response that is left from a deleted letter must not pass for the answer to this one.
    return create((path for path in paths if not os.path.exists(response_path(path))), lambda path: (data, path))


def find_dialogue(dialogues: Sequence[Dialogue], persona: str, wanted: str | None) -> Dialogue:
    """The dialogue with that name, time or path. With none, the only open one that waits for `persona`."""
    waiting = [it for it in dialogues if it.is_open and any(same_name(persona, name) for name in it.awaits)]
    found = [it for it in dialogues if _is_named(it, wanted)] if wanted else waiting
    if len(found) != 1:
        message = "ding.which-dialogue" if waiting else "ding.no-dialogue"
        raise Refused(message, exit_code=UNKNOWN_ID, persona=persona, dialogues=[it.name for it in waiting])
    [dialogue] = found
    if not dialogue.is_open:
        raise Refused("ding.already-responded", exit_code=ALREADY_REPLIED, path=dialogue.path)
    if dialogue not in waiting:
        raise Refused("ding.awaits-other", path=dialogue.path, awaits=dialogue.awaits)
    return dialogue


def _is_named(dialogue: Dialogue, wanted: str) -> bool:
    names = (f"/{dialogue.name}", os.path.abspath(dialogue.path).replace(os.sep, "/"))
    endings = (f"/{composed(wanted)}", composed(os.path.abspath(wanted)).replace(os.sep, "/"))
    return any(composed(name).endswith(endings) for name in names)


def write_response(dialogue: Dialogue, author: Place, body: str, config: Config) -> str:
    """Write the response beside the dialogue's letter, and return its path."""
    if not says_something(body, config.vocabulary, author.persona, question=dialogue.body):
        raise Refused("ding.empty-response")
    path = response_path(dialogue.path)
    letter_name = yaml.quoted(os.path.basename(dialogue.path))
    letter = _letter("dialogue_response", author, [escape(body, is_structure)], in_reply_to=letter_name)

    def change(old: bytes | None) -> tuple[bytes, str]:
        if old and says_something(letter_of(old)[1], config.vocabulary):
            raise Refused("ding.already-responded", exit_code=ALREADY_REPLIED, path=dialogue.path)
        # A response that was begun and says nothing yet is kept below this one.
        return letter + (b"\n" + old if old else b""), path

    return rewrite(path, change)


def _unread(inbox: Inbox) -> list[Ding]:
    return [ding for ding in inbox.dings if ding.unread and ding.fault is None]


def _point_to_dialogue(quoted: list[Ding], reply: str, edit: InboxEdit) -> bool:
    """Answer the quoted dings with `reply`, unless another writer has answered one of them in the meantime."""
    texts = {(ding.id, ding.body) for ding in quoted}
    dings = [ding for ding in _unread(edit.inbox) if (ding.id, ding.body) in texts]
    if len(dings) != len(quoted):
        return False
    for ding in dings:
        if edit.status.of(ding).is_answered:
            edit.mark_replied(ding)
        else:
            edit.reply(ding, reply)
    return True


def move_to_dialogue(linter: Linter, path: str, owner: Place, body: str) -> tuple[str, list[str], list[Finding]]:
    """Quote an inbox's unread dings in a new dialogue. Return its path, their ids and the findings that this adds.

    The dialogue is written first, so that no reply ever points to nothing. It is removed if the replies don't follow.
    """
    while unread := _unread(load_inbox(linter, path)):
        lang = language_for(body or unread[0].body, linter.configs.for_file(path))
        dialogue = write_dialogue(owner, sorted({ding.sender for ding in unread}), body, unread, lang)
        pointer = os.path.relpath(dialogue, os.path.dirname(owner.root)).replace(os.sep, "/")
        plan = partial(_point_to_dialogue, unread, say("written.escalated", lang, path=pointer))
        try:
            is_moved, added = edit_inbox(linter, path, plan)
        except TalklintError:
            os.remove(dialogue)
            raise
        if is_moved:
            return dialogue, [ding.id for ding in unread], added
        os.remove(dialogue)
    raise Refused("ding.nothing-unread", path=shown(path))
