"""A three-way merge of inboxes, ding by ding. Git's line merge would conflict, or fuse two dings."""

import os
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from talklint.engine.git import git
from talklint.formats.inbox.block import field_spans
from talklint.formats.inbox.model import Ding, Inbox
from talklint.formats.inbox.reader import read_inbox
from talklint.model.errors import Refused, Unreadable
from talklint.model.span import Edit
from talklint.text.source import Source, read_bytes
from talklint.text.vocabulary import Vocabulary
from talklint.writing.save import replace

# The rule that closes a ding
_CLOSING = re.compile(r"[ \t]*(?:\s*\n---[ \t]*(?![^\n]))?\n?")
_PREAMBLE, _EPILOGUE = ("preamble", 0), ("epilogue", 0)
Key = tuple[str, int]


class _Piece(NamedTuple):
    """A ding's text in the parts that change separately, or other text as one part."""

    start: int
    parts: tuple[str, ...]
    replies: tuple[str, ...] = ()
    closing: str = ""

    @property
    def text(self) -> str:
        return "".join((*self.parts, *self.replies, self.closing))


class Merged(NamedTuple):
    data: bytes
    conflicts: int


def _ding_piece(inbox: Inbox, ding: Ding, start: int, limit: int) -> _Piece:
    text = inbox.text
    sent = ding.signature.end if ding.signature else ding.body_span.end
    flag = field_spans(inbox, ding, "replied")[1] if "replied" in ding.fields and not ding.fault else (sent, sent)
    edges = [sent, *(reply.end for reply in ding.replies)]
    closing = _CLOSING.match(text, ding.end, limit)
    return _Piece(
        start,
        (text[start : flag[0]], text[flag[0] : flag[1]], text[flag[1] : sent]),
        tuple(text[left:right] for left, right in pairwise(edges)),
        closing[0] if closing else "",
    )


def _pieces(inbox: Inbox) -> dict[Key, _Piece]:
    """Pieces that make up the whole text. What stands before a ding goes with it."""
    text = inbox.text
    limits = [*(ding.start for ding in inbox.dings), len(text)]
    at = min(len(text[: limits[0]].rstrip("\n")) + 1, limits[0])
    pieces = {_PREAMBLE: _Piece(0, (text[:at],))}
    seen: Counter[str] = Counter()
    for ding, limit in zip(inbox.dings, limits[1:], strict=True):
        seen[ding.id] += 1
        piece = pieces[ding.id, seen[ding.id]] = _ding_piece(inbox, ding, at, limit)
        at += len(piece.text)
    return pieces | {_EPILOGUE: _Piece(at, (text[at:],))}


def _chosen(base: str | None, ours: str, theirs: str) -> str | None:
    """The side that changed, unless both did. Blank lines around a part are no change."""
    if ours.strip() == theirs.strip() or (base is not None and theirs.strip() == base.strip()):
        return ours
    return theirs if base is not None and ours.strip() == base.strip() else None


def _merged_replies(base: tuple[str, ...], ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...] | None:
    if any(reply not in ours and reply not in theirs for reply in base) and ours != theirs:
        return None
    return (*(it for it in ours if it in theirs or it not in base), *(it for it in theirs if it not in (*ours, *base)))


def _merged_piece(base: _Piece | None, ours: _Piece | None, theirs: _Piece | None) -> str | None:
    """None is a conflict."""
    texts = [piece.text if piece else "" for piece in (base, ours, theirs)]
    if (whole := _chosen(*texts)) is not None or ours is None or theirs is None:
        return whole
    parts = [
        _chosen(*each) for each in zip(base.parts if base else (None,) * 3, ours.parts, theirs.parts, strict=False)
    ]
    if base is None and len(parts) > 1 and parts[1] is None:
        # Both took the same ding, and one has answered it.
        parts[1] = "true"
    replies = _merged_replies(base.replies if base else (), ours.replies, theirs.replies)
    if None in parts or replies is None:
        return None
    return "".join((*filter(None, parts), *replies, ours.closing))


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"


def _conflict(ours: _Piece | None, theirs: _Piece | None) -> str:
    one, other = (_ended(piece.text if piece else "") for piece in (ours, theirs))
    return f"<<<<<<< ours\n{one}=======\n{other}>>>>>>> theirs\n"


def merge_inboxes(base_file: Source, our_file: Source, their_file: Source, vocabulary: Vocabulary) -> Merged | None:
    """None where the result would not hold exactly the dings that it should."""
    base, ours, theirs = (_pieces(read_inbox(it.text, vocabulary)) for it in (base_file, our_file, their_file))
    edits, added = [], []
    conflicts = kept = 0
    for key in {**ours, **theirs}:
        text = _merged_piece(base.get(key), ours.get(key), theirs.get(key))
        if text is None and key == _PREAMBLE and not base_file.text:
            # Each branch began the inbox.
            own = ours[key].text
            text = own + "".join(line for line in theirs[key].text.splitlines(True) if line not in own)
        conflicts += text is None
        kept += bool(text) and key not in (_PREAMBLE, _EPILOGUE)
        text = _conflict(ours.get(key), theirs.get(key)) if text is None else text
        if key not in ours:
            added.append(_ended(text))
        elif text != ours[key].text:
            edits.append(Edit(ours[key].start, ours[key].start + len(ours[key].text), _ended(text)))
    end = len(our_file.text)
    is_open = our_file.text[-1:] not in ("", "\n") and not any(edit.end == end for edit in edits)
    data = our_file.edited([*edits, Edit(end, end, "\n" * (is_open and any(added)) + "".join(added))])
    if not conflicts and len(read_inbox(Source(data).text, vocabulary).dings) != kept:
        return None
    return Merged(data, conflicts)


def merge_files(base: str, ours: str, theirs: str, vocabulary: Vocabulary) -> bool:
    """Merge into `ours`, and say whether that left no conflict. What can't be read as dings is merged by lines."""
    try:
        base_file, our_file, their_file = (Source(read_bytes(path)) for path in (base, ours, theirs))
        merged = merge_inboxes(base_file, our_file, their_file, vocabulary)
    except Unreadable:
        merged = None
    if merged is None:
        return (
            git(
                os.curdir, "merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", ours, base, theirs
            ).returncode
            == 0
        )
    try:
        replace(ours, merged.data, f"{ours}.new")
    except OSError as error:
        raise Refused("save.failed", path=ours, problem=error.strerror) from error
    return not merged.conflicts
