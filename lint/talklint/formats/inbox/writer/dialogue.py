"""Opening a dialogue chain: `letters/<persona>/dialogues/<time>_outgoing.md`."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import count

from talklint.catalogue import say
from talklint.formats.inbox.lines import signature_line
from talklint.formats.inbox.model import Ding
from talklint.formats.inbox.writer.ding_text import timestamp, yaml_name
from talklint.formats.tree import Place
from talklint.text.escape import escape
from talklint.text.markdown import FENCE_LINE
from talklint.text.source import encode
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
