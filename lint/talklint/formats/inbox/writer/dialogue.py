"""Opening a dialogue chain: `letters/<persona>/dialogues/<time>_outgoing.md`."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

from talklint.catalogue import say
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.formats.inbox.lines import signature_line
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.writer.ding_text import timestamp, yaml_name
from talklint.formats.inbox.writer.edit import InboxEdit, edit_inbox, load_inbox
from talklint.formats.tree import Place
from talklint.model.errors import Refused, TalklintError
from talklint.model.finding import Finding
from talklint.text.escape import escape
from talklint.text.markdown import FENCE_LINE
from talklint.text.source import encode
from talklint.writing.language import language_for
from talklint.writing.save import create


def _escaped(text: str) -> str:
    return escape(text, lambda line: bool(FENCE_LINE.match(line)))


def write_dialogue(author: Place, others: list[str], body: str, dings: Sequence[Ding], lang: str) -> str:
    """Write the first letter, quoting `dings`, and return its path."""
    now = datetime.now(UTC)
    parts = [
        f"---\ntype: dialogue_outgoing\nactor: {yaml_name(author.actor)}\nwritten_at: {timestamp(now)}\n---",
        f"# {say('written.dialogue', lang, persona=author.persona, others=others)}",
        _escaped(body),
    ]
    for ding in dings:
        parts.append(" ".join(f"## ding {ding.id}: {ding.sender} @ {ding.at}".split()))
        parts.append("> " + _escaped(ding.body).replace("\n", "\n> "))
    text = "\n\n".join(filter(None, (*parts, signature_line(author.persona, timestamp(now))))) + "\n"
    folder = os.path.join(os.path.dirname(author.root), "letters", author.persona, "dialogues")
    names = (f"{now + timedelta(seconds=later):%Y%m%dT%H%M%SZ}_outgoing.md" for later in count())
    return create((os.path.join(folder, name) for name in names), lambda path: (encode(text), path))


def _unread(inbox: Inbox) -> list[Ding]:
    return [ding for ding in inbox.dings if ding.unread and ding.fault is None]


def _point_to_dialogue(quoted: list[Ding], reply: str, edit: InboxEdit) -> bool:
    """Answer the quoted dings with `reply`, unless another writer has answered one of them in the meantime."""
    texts = {(ding.id, ding.body) for ding in quoted}
    dings = [ding for ding in _unread(edit.inbox) if (ding.id, ding.body) in texts]
    if len(dings) != len(quoted):
        return False
    for ding in dings:
        if edit.is_answered(ding):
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
