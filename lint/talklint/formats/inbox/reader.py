"""The inbox reader.

CommonMark would read a ding's block as a rule and a heading, so the dings are cut out by their
structure lines, and a body runs to its own signature whatever it holds.
"""

import re
from functools import cached_property
from typing import Any

from talklint.formats.inbox.block import read_block, salvage
from talklint.formats.inbox.lines import MARKER, REPLY, RULE, SIGNATURE, opens_block, structure_lines
from talklint.formats.inbox.loose_dings import loose_dings
from talklint.formats.inbox.model import BlockFault, Ding, Inbox, Marker, Reply, Signature
from talklint.model.span import Span, gaps
from talklint.text.escape import unescape
from talklint.text.fold import fold
from talklint.text.markdown import closed_fences, comments, covering, has_fence
from talklint.text.titles import first_heading, title_suffix
from talklint.text.vocabulary import Vocabulary

# How far a body is followed through dings that it seems to quote in a fence.
_MAX_QUOTED_DINGS = 32
_BLANK = r"(?:\s|<!--[^\n]{0,500}?-->)*+"
_BLANK_OR_COMMENT = re.compile(_BLANK)
# Between a ding's closing rule and the next ding: ## June
_SECTION_TITLE = re.compile(rf"{_BLANK}(?:#{{1,6}} .*+{_BLANK})?")


class _Reader:
    """Walks the structure lines once. `self.at` is the index of the next one."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.lines = structure_lines(text, vocabulary)
        self.at = 0
        self.last_signature = {
            (line.name.lower(), line.at): index for index, line in enumerate(self.lines) if line.kind == SIGNATURE
        }

    @cached_property
    def _ids(self) -> set[str]:
        return set(re.findall(r"ding_id: *\W?(\w+)", self.text.lower()))

    def dings(self) -> list[Ding]:
        dings = []
        preamble_fences = self._preamble_fences()
        while self.at < len(self.lines):
            if self._starts_ding(self.at) and not covering(preamble_fences, self.lines[self.at].start):
                dings.append(self._ding())
            else:
                self.at += 1
        return dings

    def _preamble_fences(self) -> list[Span]:
        """The fences that open before the first ding, such as an example of the format."""
        fences = closed_fences(self.text)
        if not fences:
            return []
        starts = (line.start for index, line in enumerate(self.lines) if self._starts_ding(index))
        first = next((start for start in starts if not covering(fences, start)), len(self.text))
        # A fence left open in the preamble pairs with one in a later body, and must not hide real dings.
        return [fence for fence in fences if fence.start < first and not self._signature_follows(fence.end, first)]

    def _signature_follows(self, start: int, end: int) -> bool:
        return any(line.kind == SIGNATURE and start < line.start < end for line in self.lines[:200])

    def _starts_ding(self, index: int) -> bool:
        line = self.lines[index]
        return line.kind == MARKER or (line.kind == RULE and opens_block(self.text, line))

    def _has_block(self, marker_index: int) -> bool:
        following = self.lines[marker_index + 1 : marker_index + 2]
        return bool(
            following
            and following[0].kind == RULE
            and _BLANK_OR_COMMENT.fullmatch(self.text, self.lines[marker_index].end, following[0].start)
        )

    def _ding(self) -> Ding:
        first = self.lines[self.at]
        marker = Marker(first.start, first.end, first.name) if first.kind == MARKER else None
        block, fields, fault, body_start = self._block(marker)
        sender, at = fields.get("from_persona"), fields.get("ding_at")
        body, signature = self._message(body_start, str(sender), str(at))
        end = signature.end if signature else body.end
        replies = []
        while reply := self._reply(end):
            replies.append(reply)
            end = reply.end
        text = unescape(self.text[body.start : body.end])
        return Ding(first.start, end, marker, block, fields, text, body, signature, tuple(replies), fault)

    def _block(self, marker: Marker | None) -> tuple[Span, dict[str, Any], BlockFault | None, int]:
        """The block, its fields, its fault and where the body starts."""
        if marker:
            has_block = self._has_block(self.at)
            self.at += 1
            if not has_block:
                fault = BlockFault(marker.start, marker.end, "no-block")
                return Span(marker.end, marker.end), {}, fault, marker.end
        opener = self.lines[self.at]
        self.at += 1
        start = min(opener.end + 1, len(self.text))
        closer = self.lines[self.at] if self.at < len(self.lines) else None
        block = Span(start, closer.start if closer else len(self.text))
        if closer is None or closer.kind != RULE:
            fault = BlockFault(opener.start, opener.end, "unclosed")
            return block, salvage(self.text[block.start : block.end]), fault, opener.end
        self.at += 1
        return block, *read_block(self.text, block), closer.end

    def _reply(self, after: int) -> Reply | None:
        while self.at < len(self.lines) and not self._starts_ding(self.at):
            line = self.lines[self.at]
            self.at += 1
            if line.kind == REPLY:
                body, signature = self._message(line.end, line.name, line.at)
                by = line.name or (signature.persona if signature else "")
                end = signature.end if signature else body.end
                text = unescape(self.text[body.start : body.end])
                about = line.about if line.about and line.about in self._ids else ""
                return Reply(line.start, end, Span(line.start, line.end), by, line.at, text, body, signature, about)
            if line.kind == SIGNATURE and (body := self._trimmed(after, line.start)).start < body.end:
                signature = Signature(line.start, line.end, line.name, line.at)
                text = unescape(self.text[body.start : body.end])
                return Reply(body.start, line.end, None, line.name, line.at, text, body, signature)
            after = line.end
        return None

    def _message(self, start: int, persona: str, at: str) -> tuple[Span, Signature | None]:
        """The body that starts at `start`, and its signature."""
        index = self._own_signature(start, persona.lower(), at)
        if index is None:
            return self._message_without_own_signature(start)
        line = self.lines[index]
        self.at = index + 1
        return self._trimmed(start, line.start), Signature(line.start, line.end, line.name, line.at)

    def _own_signature(self, start: int, persona: str, at: str) -> int | None:
        quoted: list[int] = []
        candidates = []
        for index in range(self.at, self.last_signature.get((persona, at), -1) + 1):
            line = self.lines[index]
            if line.kind == SIGNATURE and line.at == at and line.name.lower() == persona:
                if not quoted and not has_fence(self.text[start : line.start]):
                    return index
                candidates.append(index)
                if len(candidates) > _MAX_QUOTED_DINGS:
                    break
            elif line.kind == MARKER and self._has_block(index):
                if len(quoted) == _MAX_QUOTED_DINGS or not (quoted or has_fence(self.text[start : line.start])):
                    break
                quoted.append(line.start)
        return self._signature_outside_fences(start, candidates, quoted)

    def _signature_outside_fences(self, start: int, candidates: list[int], quoted: list[int]) -> int | None:
        """The first candidate with no real ding before it; of those, one that is not itself quoted."""
        if not candidates:
            return None
        # A fence that closes before a signature closes in any longer text too, so one look serves them all.
        fences = closed_fences(self.text[start : self.lines[candidates[-1]].start])
        while candidates and not _all_fenced(quoted, fences, start, self.lines[candidates[0]].start):
            candidates = candidates[1:]
        if not candidates:
            return None
        first = self.lines[candidates[0]].start
        next_ding = next((offset for offset in quoted if offset > first), len(self.text))
        fences = closed_fences(self.text[start : min(next_ding, self.lines[candidates[-1]].end)])
        unquoted = (
            index
            for index in candidates
            if self.lines[index].start < next_ding and not covering(fences, self.lines[index].start - start)
        )
        return next(unquoted, candidates[0])

    def _message_without_own_signature(self, start: int) -> tuple[Span, Signature | None]:
        """Such a body ends at the first reply or the next ding, and may close with another's signature."""
        first = self.at
        while self.at < len(self.lines) and self.lines[self.at].kind != REPLY and not self._starts_ding(self.at):
            self.at += 1
        end = self.lines[self.at].start if self.at < len(self.lines) else len(self.text)
        lines = self.lines[first : self.at]
        is_bare = lines and not self.text[start : lines[0].start].strip()
        if is_bare and all(line.kind == RULE for line in lines):
            # What follows the rule that closes an empty message is the file's own text.
            return Span(start, start), None
        for line in reversed(lines):
            if not (_SECTION_TITLE if line.kind == RULE else _BLANK_OR_COMMENT).fullmatch(self.text, line.end, end):
                break
            if line.kind == SIGNATURE:
                return self._trimmed(start, line.start), Signature(line.start, line.end, line.name, line.at)
            end = line.start
        return self._trimmed(start, end), None

    def _trimmed(self, start: int, end: int) -> Span:
        text = self.text[start:end]
        stripped = text.lstrip()
        if not stripped:
            return Span(start, start)
        return Span(end - len(stripped), start + len(text.rstrip()))


def _all_fenced(offsets: list[int], fences: list[Span], start: int, end: int) -> bool:
    """Whether each offset before `end` is in a fence that closes before it. The fences count from `start`."""
    around = (covering(fences, offset - start) for offset in offsets if offset < end)
    return all(fence is not None and start + fence.end <= end for fence in around)


def _comments_between_messages(text: str, dings: list[Ding]) -> tuple[Span, ...]:
    """A comment inside a block or a body is that message's text, and no directive."""
    if "talklint-ignore" not in text:
        return ()
    spoken = [
        span for ding in dings for span in (ding.block, ding.body_span, *(reply.body_span for reply in ding.replies))
    ]
    return tuple(
        Span(start + comment.start, start + comment.end)
        for start, end in gaps(0, len(text), spoken)
        for comment in comments(text[start:end], closed_fences(text[start:end]))
    )


def read_inbox(text: str, vocabulary: Vocabulary) -> Inbox:
    dings = _Reader(text, vocabulary).dings()
    if text.count("replied") > len(dings):
        dings = sorted([*dings, *loose_dings(text, dings)], key=lambda ding: ding.start)
    title = None
    persona = ""
    heading = first_heading(text[: dings[0].start] if dings else text)
    if heading:
        words = text[heading[0] : heading[1]]
        suffix = title_suffix(fold(words), vocabulary.words["inbox-title"])
        if suffix is not None:
            title = Span(*heading)
            persona = re.split(r"\s[(·—|-]|（", words[suffix:].strip(" \t\u3000:：—–-·*`#"))[0].strip(" *`")
            persona = persona[1:-1] if persona.startswith("(") and persona.endswith(")") else persona
    return Inbox(text, title, persona, tuple(dings), _comments_between_messages(text, dings))
