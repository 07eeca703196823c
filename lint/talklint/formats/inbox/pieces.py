"""An inbox cut into the pieces that a merge compares: the preamble, the dings, and the notes below dings."""

import re
from itertools import pairwise
from typing import NamedTuple

from talklint.formats.inbox.model import Ding, Inbox
from talklint.model.span import Span

PREAMBLE = "preamble"
DING = "ding"
NOTE = "note"
# The `---` that closes a ding, if it has one, and the end of that line
_CLOSING = re.compile(r"[ \t]*(?:\s*\n---[ \t]*(?![^\n]))?\n?")
# <!-- talklint-ignore long-ding: a quoted log -->, which belongs to the ding below it
_IGNORE_COMMENT = re.compile(r"\s*<!--\s*talklint-ignore\s.*-->\s*")


class Key(NamedTuple):
    """What makes a piece the same one in two versions of an inbox."""

    kind: str
    ding_id: str = ""
    """The ding's own id, or that of the ding above a note."""
    repeat: int = 0


class Piece(NamedTuple):
    """A ding's text, in the parts that change separately. Any other text is only a `head`."""

    start: int
    head: str = ""
    flag: str = ""
    """The value of `replied`."""
    body: str = ""
    replies: tuple[str, ...] = ()
    closing: str = ""

    @property
    def text(self) -> str:
        return "".join((self.head, self.flag, self.body, *self.replies, self.closing))

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def pieces_of(inbox: Inbox, note_keys: dict[str, Key]) -> dict[Key, Piece]:
    """The pieces that make up the whole text.

    `note_keys` is shared by the versions of one merge, so that a note keeps its key when a ding is put above it.
    """
    limits = [*(ding.start for ding in inbox.dings), len(inbox.text)]
    last = _text_piece(inbox, 0, limits[0])
    pieces = {Key(PREAMBLE): last}
    for ding, limit in zip(inbox.dings, limits[1:], strict=True):
        key = _free(Key(DING, ding.id), pieces)
        last = pieces[key] = _ding_piece(inbox, ding, last.end, limit)
        note = _text_piece(inbox, last.end, limit)
        if words := note.text.strip():
            note_key = note_keys.get(words)
            if note_key is None or note_key in pieces:
                note_key = _free(key._replace(kind=NOTE), pieces)
            note_keys.setdefault(words, note_key)
            last = pieces[note_key] = note
    return pieces


def _free(key: Key, pieces: dict[Key, Piece]) -> Key:
    """`key`, or a later repeat of it that is not in use."""
    while key in pieces:
        key = key._replace(repeat=key.repeat + 1)
    return key


def _text_piece(inbox: Inbox, start: int, limit: int) -> Piece:
    """The text from `start` to the next ding, without the blank lines and ignore comments that go with that ding."""
    lines = inbox.text[start:limit].splitlines(keepends=True)
    while lines and (lines[-1].isspace() or _IGNORE_COMMENT.fullmatch(lines[-1])):
        lines.pop()
    return Piece(start, "".join(lines))


def _ding_piece(inbox: Inbox, ding: Ding, start: int, limit: int) -> Piece:
    text = inbox.text
    body_end = (ding.signature or ding.body_span).end
    flag = ding.value("replied") if "replied" in ding.offsets else Span(body_end, body_end)
    reply_edges = pairwise([body_end, *(reply.end for reply in ding.replies)])
    closing = _CLOSING.match(text, ding.end, limit)
    return Piece(
        start,
        text[start : flag.start],
        text[flag.start : flag.end],
        text[flag.end : body_end],
        tuple(text[left:right] for left, right in reply_edges),
        closing[0] if closing else "",
    )
