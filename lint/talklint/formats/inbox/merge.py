"""A three-way merge of inboxes, ding by ding. Git's line merge would conflict, or fuse two dings."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, pairwise
from typing import Literal, NamedTuple

from talklint.engine.git import git
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.reader import read_inbox
from talklint.model.errors import Refused, Unreadable, UsageError
from talklint.model.span import Edit, Span
from talklint.text.source import Source, read_bytes
from talklint.text.vocabulary import Vocabulary
from talklint.writing.save import replace

_CONFLICT = "<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n"
# `git merge-file` exits with the number of conflicts, up to this, and with more if it fails.
_MOST_CONFLICTS = 127
# The `---` that closes a ding, if it has one, and the end of that line
_CLOSING = re.compile(r"[ \t]*(?:\s*\n---[ \t]*(?![^\n]))?\n?")
# <!-- talklint-ignore long-ding: a quoted log -->, which belongs to the ding below it
_IGNORE_COMMENT = re.compile(r"\s*<!--\s*talklint-ignore\s.*-->\s*")


class Key(NamedTuple):
    """What makes a piece the same one in two versions of an inbox."""

    kind: Literal["preamble", "ding", "note", "end"]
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


_ABSENT = Piece(0)


def pieces_of(inbox: Inbox, note_keys: dict[str, Key]) -> dict[Key, Piece]:
    """The pieces that make up the whole text.

    `note_keys` is shared by the versions of one merge, so that a note keeps its key when a ding is put above it.
    """
    limits = [*(ding.start for ding in inbox.dings), len(inbox.text)]
    last = _text_piece(inbox, 0, limits[0])
    pieces = {Key("preamble"): last}
    repeats: dict[Key, Iterator[int]] = {}

    def free(key: Key) -> Key:
        """`key`, or a later repeat of it that is not in use. Each search goes on where the last one ended."""
        candidates = (key._replace(repeat=it) for it in repeats.setdefault(key, count(key.repeat)))
        return next(it for it in candidates if it not in pieces)

    for ding, limit in zip(inbox.dings, limits[1:], strict=True):
        place = free(Key("ding", ding.id))
        last = pieces[place] = _ding_piece(inbox, ding, last.end, limit)
        note = _text_piece(inbox, last.end, limit)
        if words := note.text.strip():
            last = pieces[free(note_keys.setdefault(words, place._replace(kind="note")))] = note
    return pieces | {Key("end"): Piece(last.end, inbox.text[last.end :])}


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


def _changed_side(base: str, ours: str, theirs: str) -> str | None:
    """The side that changed, or None if both did. Blank lines around a text are no change."""
    if theirs.strip() in (ours.strip(), base.strip()):
        return ours
    return theirs if ours.strip() == base.strip() else None


def _merged_replies(base: tuple[str, ...], ours: tuple[str, ...], theirs: tuple[str, ...]) -> list[str] | None:
    """None if both sides changed one reply."""
    if ours != theirs and set(base) - {*ours, *theirs}:
        return None
    kept = [reply for reply in ours if reply in theirs or reply not in base]
    return kept + [reply for reply in theirs if reply not in ours and reply not in base]


def _merged_ding(base: Piece, ours: Piece, theirs: Piece) -> str | None:
    head = _changed_side(base.head, ours.head, theirs.head)
    body = _changed_side(base.body, ours.body, theirs.body)
    replies = _merged_replies(base.replies, ours.replies, theirs.replies)
    # A new ding that both branches took is unread until one of them answers it.
    flag = _changed_side("false" if base is _ABSENT else base.flag, ours.flag, theirs.flag)
    if head is None or flag is None or body is None or replies is None:
        return None
    return "".join((head, flag, body, *replies, ours.closing))


def _merged_piece(key: Key, base: Piece, ours: Piece, theirs: Piece) -> str | None:
    """None is a conflict."""
    whole = _changed_side(base.text, ours.text, theirs.text)
    if whole is not None or _ABSENT in (ours, theirs):
        return whole
    if key.kind == "ding":
        return _merged_ding(base, ours, theirs)
    if key.kind == "preamble" and not base.text:
        # Each branch began the inbox, perhaps with the same title.
        return ours.text + "".join(line for line in theirs.text.splitlines(True) if line not in ours.text)
    both_only_added = ours.text.startswith(base.text) and theirs.text.startswith(base.text)
    return _ended(ours.text) + theirs.text.removeprefix(base.text) if both_only_added else None


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"


def merge_inboxes(paths: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Merge base, ours and theirs into ours, and say whether that left no conflict.

    Raise `Unreadable` if a file can't be read, or if the merge would lose or gain a ding.
    """
    files = [Source(read_bytes(path)) for path in paths]
    note_keys: dict[str, Key] = {}
    base, ours, theirs = (pieces_of(read_inbox(file.text, vocabulary), note_keys) for file in files)
    merged = {key: _merged_piece(key, *(it.get(key, _ABSENT) for it in (base, ours, theirs))) for key in ours | theirs}
    texts: dict[Key, list[str]] = {key: [] for key in ours}
    for key, text in merged.items():
        sides = (_ended(it.get(key, _ABSENT).text) for it in (ours, theirs))
        # A new note goes below the ding that it followed, and a new ding at the end.
        place = next(
            it for it in (key, Key("ding", key.ding_id) if key.kind == "note" else key, Key("end")) if it in ours
        )
        texts[place].append(_CONFLICT.format(*sides) if text is None else _ended(text))
    edits = ((it.text, Edit(it.start, it.end, "".join(texts[key]))) for key, it in ours.items())
    data = files[1].edited(edit for old, edit in edits if edit.text != old)
    is_clean = None not in merged.values()
    ding_count = sum(1 for key, text in merged.items() if key.kind == "ding" and text)
    if is_clean and len(read_inbox(Source(data).text, vocabulary).dings) != ding_count:
        raise Unreadable("merge")
    _save(paths[1], data)
    return is_clean


def merge_lines(base: str, ours: str, theirs: str) -> bool:
    """Merge as git does with no driver. If git can't, as with UTF-16, mark the two whole files as one conflict."""
    with suppress(UsageError):
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        conflicts = git(os.curdir, "merge-file", *labels, "--", ours, base, theirs).returncode
        if 0 <= conflicts <= _MOST_CONFLICTS:
            return conflicts == 0
    # Latin-1 carries any bytes through unchanged.
    with open(ours, encoding="latin-1", newline="") as one, open(theirs, encoding="latin-1", newline="") as other:
        both = _CONFLICT.format(_ended(one.read()), _ended(other.read()))
    _save(ours, both.encode("latin-1"))
    return False


def _save(path: str, data: bytes) -> None:
    try:
        replace(path, data, f"{path}.new")
    except OSError as error:
        raise Refused("save.failed", path=path, problem=error.strerror) from error
