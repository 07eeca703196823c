"""Opening a dialogue chain, moving dings to it, and responding to it."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import count

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats.inbox.inboxes import ALREADY_REPLIED, UNKNOWN_ID
from talklint.formats.inbox.letters import Dialogue, Letters, is_structure, letter_of, response_path
from talklint.formats.inbox.lines import signature_line
from talklint.formats.inbox.model import Ding, composed, is_among, same_name
from talklint.formats.inbox.places import DIALOGUES, letters_folder
from talklint.formats.inbox.replies import says_something
from talklint.formats.inbox.writer.edit import InboxEdit, checked_out, edit_inbox, timestamp, yaml_name
from talklint.formats.tree import Place
from talklint.model.errors import Refused, TalklintError
from talklint.model.finding import Finding
from talklint.text import yaml
from talklint.text.escape import escape
from talklint.text.source import encode
from talklint.writing.language import language_for
from talklint.writing.save import create, locked, rewrite


def _letter(kind: str, author: Place, parts: Sequence[str], more_keys: str = "") -> bytes:
    now = timestamp(datetime.now(UTC))
    front_matter = f"---\ntype: {kind}\nactor: {yaml_name(author.actor)}\n{more_keys}written_at: {now}\n---"
    return encode("\n\n".join(filter(None, (front_matter, *parts, signature_line(author.persona, now)))) + "\n")


def _heading(ding: Ding) -> str:
    return " ".join(f"## ding {ding.id}: {ding.sender} @ {ding.at}".split())


def _opened_by(author: Place, config: Config) -> list[Dialogue]:
    return [
        it
        for it in Letters(author.root).dialogues(config.vocabulary, author.actor)
        if same_name(it.author, author.persona)
    ]


def open_dialogue(author: Place, recipient: str, body: str, config: Config) -> str:
    """Return the path of a dialogue that asks `body`. If an open one does so already, this is a retry."""
    waiting = (it for it in _opened_by(author, config) if it.is_open and it.awaits == [recipient])
    # The words stand between the title and the signature.
    same = (it.path for it in waiting if it.body.partition("\n\n")[2].rpartition("\n\n")[0] == body)
    return next(same, None) or _write_dialogue(author, recipient, body, (), config)


def _write_dialogue(author: Place, other: str, body: str, dings: Sequence[Ding], config: Config) -> str:
    """Write the first letter, quoting `dings`, and return its path."""
    title = say("written.dialogue", language_for(body or dings[0].body, config), persona=author.persona, others=[other])
    parts = [f"# {title}", escape(body, is_structure)]
    for ding in dings:
        parts += [_heading(ding), "> " + escape(ding.body, is_structure).replace("\n", "\n> ")]
    folder = checked_out(os.path.join(letters_folder(author.root), author.persona, DIALOGUES))
    now = datetime.now(UTC)
    paths = (os.path.join(folder, f"{now + timedelta(seconds=later):%Y%m%dT%H%M%SZ}_outgoing.md") for later in count())
    # A response that is left from a deleted letter must not pass for the answer to this one.
    return create(
        (path for path in paths if not os.path.exists(response_path(path))),
        lambda path: (_letter("dialogue_outgoing", author, parts), path),
    )


def find_dialogue(dialogues: Sequence[Dialogue], persona: str, wanted: str | None, body: str) -> Dialogue:
    """The dialogue with that name, time or path. With none, the only open one that waits for `persona`."""
    waiting = [it for it in dialogues if it.is_open and is_among(persona, it.awaits)]
    found = [it for it in dialogues if _is_named(it, wanted)] if wanted else waiting
    # Words that have answered one dialogue may be a retry, and must not close another unless it is named.
    is_repeat = not wanted and any((it.response or "").rpartition("\n\n")[0] == body for it in dialogues)
    if len(found) != 1 or is_repeat:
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
    path = checked_out(response_path(dialogue.path))
    about = f"in_reply_to: {yaml.quoted(os.path.basename(dialogue.path))}\n"
    letter = _letter("dialogue_response", author, [escape(body, is_structure)], about)

    def change(old: bytes | None) -> tuple[bytes, str]:
        if old and says_something(letter_of(old)[1], config.vocabulary):
            raise Refused("ding.already-responded", exit_code=ALREADY_REPLIED, path=dialogue.path)
        # A response that was begun and says nothing yet is kept below this one.
        return letter + (b"\n" + old if old else b""), path

    return rewrite(path, change)


def move_to_dialogues(
    linter: Linter, path: str, owner: Place, body: str
) -> tuple[list[tuple[str, str]], list[Finding]]:
    """Quote an inbox's unread dings in one dialogue for each sender, so that each sender gets a response.

    Return each ding's id with its dialogue's path, and the findings that this adds. The dialogues are written first, so
    that no reply ever points to nothing, and are removed if the replies don't follow.
    """
    config, written = linter.configs.for_file(path), ExitStack()

    def plan(edit: InboxEdit) -> list[tuple[str, str]]:
        # The plan runs again if another writer changes the inbox first.
        written.close()
        unread = [ding for ding in edit.inbox.dings if ding.unread and ding.fault is None]
        if not unread:
            raise Refused("ding.nothing-unread", path=shown(path))
        quoted = {line: it.path for it in _opened_by(owner, config) if body in it.body for line in it.body.split("\n")}
        for ding in unread:
            if _heading(ding) not in quoted:
                dings = [it for it in unread if it.sender == ding.sender and _heading(it) not in quoted]
                written.callback(os.remove, new := _write_dialogue(owner, ding.sender, body, dings, config))
                quoted |= dict.fromkeys(map(_heading, dings), shown(new))
            pointer = os.path.relpath(quoted[_heading(ding)], os.path.dirname(owner.root)).replace(os.sep, "/")
            edit.settle(ding, say("written.escalated", language_for(body or ding.body, config), path=pointer))
        return [(ding.id, quoted[_heading(ding)]) for ding in unread]

    # With this lock, a dialogue that quotes an unread ding can only be left from a run that was killed.
    with locked(f"{path}.escalate"):
        try:
            return edit_inbox(linter, path, plan)
        except TalklintError:
            # An interrupt may come after the inbox is saved, so only a refusal undoes the dialogues.
            written.close()
            raise
