"""The inbox reader.

CommonMark would read a ding's block as a thematic break and a heading. So the dings are cut out by their
structure lines, and a message runs to its own signature whatever it holds.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from talklint.formats.inbox.block import labelled_fields, missing_block, read_block, salvage, table_of_dings
from talklint.formats.inbox.lines import structure_lines
from talklint.formats.inbox.model import (
    Block,
    Ding,
    Inbox,
    Line,
    Message,
    Reply,
    same_name,
)
from talklint.model.finding import Problem
from talklint.model.span import Span, gaps
from talklint.text.escape import unescape
from talklint.text.fold import fold
from talklint.text.markdown import closed_fences, comments, covering
from talklint.text.titles import first_heading, title_suffix
from talklint.text.vocabulary import Vocabulary

# So many ding-like texts in fences or comments are taken for examples. More are a backlog.
_MOST_EXAMPLES = 2
# ```python, also in a list item
_FENCE = re.compile(r"^[ \t]*+(?:(?:[-*+]|\d++[.)])[ \t]++)?(?P<mark>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)", re.MULTILINE)
_BLANK = re.compile(r"(?:\s|<!--.*?-->)*+")
# Between a ding's closing `---` and the next ding: ## June
_SECTION_TITLE = re.compile(rf"{_BLANK.pattern}(?:#{{1,6}} .*+{_BLANK.pattern})?")
# ding_id: "a7f3c2"
_DING_ID = re.compile(r"ding_id: *\W?(\w+)")
# What may follow the name in a title: ridge-001 (archive), ridge-001 · 2026
_TITLE_NOTE = re.compile(r"\s[(·—|-]|（")


class _Reader:
    """Walks the structure lines once. `self.next` is the index of the first line that is not read yet."""

    def __init__(self, text: str, lines: list[Line], vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary = text, vocabulary
        self.lines = [*lines, Line(len(text), len(text), "end", starts_ding=True)]
        self.next = 0
        self.last_signature = {
            (it.name.lower(), it.at): index for index, it in enumerate(lines) if it.kind == "signature"
        }
        self.ids = {ding_id.lower() for ding_id in _DING_ID.findall(text)}

    def dings(self) -> list[Ding]:
        dings = []
        examples = self._preamble_fences()
        while (line := self.lines[self.next]).kind != "end":
            if line.kind == "stray" or (line.starts_ding and not covering(examples, line.start)):
                dings.append(self._ding())
            else:
                self.next += 1
        return dings

    def _preamble_fences(self) -> list[Span]:
        """The fences that open before the first ding, such as an example of the format."""
        fences = closed_fences(self.text)
        starts = (line.start for line in self.lines if line.starts_ding)
        first_ding = next((start for start in starts if not covering(fences, start)), len(self.text))
        # A fence left open in the preamble pairs with one in a ding's body, whose signature then stands outside it.
        signatures = (line.start for line in self.lines if line.kind == "signature" and line.start < first_ding)
        last_signature = max((start for start in signatures if not covering(fences, start)), default=0)
        return [fence for fence in fences if fence.start < first_ding and last_signature < fence.end]

    def _take(self) -> Line:
        self.next += 1
        return self.lines[self.next - 1]

    def _is_marker_with_block(self, index: int) -> bool:
        marker = self.lines[index]
        return (
            marker.kind == "marker"
            and (opener := self.lines[index + 1]).kind == "break"
            and bool(_BLANK.fullmatch(self.text, marker.end, opener.start))
        )

    def _ding(self) -> Ding:
        first = self.lines[self.next]
        block, body_start = self._block()
        message = self._message(body_start, block.text_of("from_persona"), block.text_of("ding_at"))
        replies = tuple(self._replies(message.end))
        whole = replace(message, start=first.start, end=(message, *replies)[-1].end)
        return Ding(**vars(block), **vars(whole), first_line=first, replies=replies)

    def _block(self) -> tuple[Block, int]:
        """The next ding's block, and where its body starts."""
        if self._is_marker_with_block(self.next):
            self.next += 1
        opener, following = self._take(), self.lines[self.next]
        if opener.kind != "break":
            end = opener.end if opener.kind == "stray" else following.start
            return missing_block(self.text, opener, end, self.vocabulary), opener.end
        span = Span(min(opener.end + 1, len(self.text)), following.start)
        if following.kind == "break":
            return read_block(self.text, span), self._take().end
        return Block(span, salvage(self.text[span.start : span.end]), {}, Problem(opener, case="unclosed")), opener.end

    def _replies(self, after: int) -> Iterator[Reply]:
        """Each message under a reply's heading, and any text that is signed."""
        while not self.lines[self.next].starts_ding:
            line = self._take()
            if line.kind == "heading":
                message = self._message(line.end, line.name, line.at)
                message = replace(message, start=line.start, sender=line.name or (message.signature or line).name)
                yield Reply(**vars(message), heading=line, about=line.about if line.about in self.ids else "")
            elif line.kind == "signature" and (message := self._text(after, line.name, line.at, line.start, line)).body:
                yield Reply(**vars(message), heading=None)
            after = self.lines[self.next - 1].end

    def _message(self, start: int, by: str, at: str) -> Message:
        if (index := self._own_signature(start, (by.lower(), at))) is None:
            return self._text(start, by, at, *self._end_without_own_signature(start))
        self.next = index + 1
        return self._text(start, by, at, self.lines[index].start, self.lines[index])

    def _text(self, start: int, by: str, at: str, end: int, signature: Line | None) -> Message:
        """The message from `start` to `end`, without its outer white space."""
        text = self.text[start:end].rstrip()
        body = text.lstrip()
        span = Span(start + len(text) - len(body), start + len(text))
        return Message(span.start, (signature or span).end, by, at, unescape(body), body, span, signature)

    def _own_signature(self, start: int, signer: tuple[str, str]) -> int | None:
        """The index of the line that ends the message, which may quote dings and its own signature in a fence."""
        fence, position, quoting_fences = None, start, set()
        # One of these ends the message after all if its fence is never closed.
        fenced = in_quoted_ding = None
        for index in range(self.next, self.last_signature.get(signer, -1) + 1):
            line = self.lines[index]
            fence, position = _open_fence(fence, self.text[position : line.start]), line.end
            if self._is_marker_with_block(index):
                if fenced or not _FENCE.search(self.text, start, line.start):
                    break
                quoting_fences.add(fence)
            elif line.kind == "signature" and (line.name.lower(), line.at) == signer:
                if fence is None:
                    # The fences pair up, so a ding outside them was no quotation.
                    return in_quoted_ding if None in quoting_fences else index
                if fence in quoting_fences:
                    in_quoted_ding = in_quoted_ding or index
                else:
                    fenced = index
        return fenced or in_quoted_ding

    def _end_without_own_signature(self, start: int) -> tuple[int, Line | None]:
        """Such a message ends at the first reply or the next ding, and may close with another's signature."""
        lines = []
        while not self.lines[self.next].starts_ding and self.lines[self.next].kind != "heading":
            lines.append(self._take())
        if {line.kind for line in lines} == {"break"} and not self.text[start : lines[0].start].strip():
            # What follows the `---` that closes an empty message is the file's own text.
            return start, None
        end = self.lines[self.next].start
        for line in reversed(lines):
            may_follow = _SECTION_TITLE if line.kind == "break" else _BLANK
            if not may_follow.fullmatch(self.text, line.end, end):
                break
            if line.kind == "signature":
                return line.start, line
            end = line.start
        return end, None


def _open_fence(opener: re.Match[str] | None, text: str) -> re.Match[str] | None:
    """The first line of the fence that is open after `text`, given the one before it."""
    for line in _FENCE.finditer(text):
        if opener is None:
            opener = line
        elif line["mark"].startswith(opener["mark"]) and not line["info"].strip():
            opener = None
    return opener


def _own_text(ding: Ding) -> Iterator[Span]:
    """What surely belongs to `ding`. A message without its own signature may have swallowed what follows its `---`."""
    for message in (ding, *(reply for reply in ding.replies if reply.heading)):
        unsigned_end = message.body_span.start + len(message.written.partition("\n---")[0])
        own = message.signature if message.signature and message.signature.at == message.at else None
        yield Span(message.start, own.end if own else unsigned_end)


def _stray_texts(text: str, dings: list[Ding], owner: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """Each stretch outside the dings that gives a sender and another of a ding's fields."""
    for start, end in gaps(0, len(text), (span for ding in dings for span in _own_text(ding))):
        gap = text[start:end]
        if table := table_of_dings(gap, vocabulary):
            yield Span(start + table.start(), start + table.end())
        elif fields := gap.strip("-\n ") and labelled_fields(gap, vocabulary):
            fences = closed_fences(gap)
            hidden = comments(gap, fences)
            if sum(it.lastgroup == "from_persona" for it in fields) <= _MOST_EXAMPLES:
                fields = [it for it in fields if not (covering(fences, it.start()) or covering(hidden, it.start()))]
            keys = {it.lastgroup for it in fields if same_name(it["to_persona"] or owner, owner)}
            if "from_persona" in keys and len(keys) > 1:
                first = next(it for it in fields if it.lastgroup == "from_persona")
                yield Span(start + gap.rfind("\n", 0, first.start()) + 1, start + fields[-1].end())


def _comments_between_messages(text: str, dings: list[Ding]) -> tuple[Span, ...]:
    """A comment inside a block or a message is part of that text, and can't be an ignore comment."""
    own_text = (span for ding in dings for span in (ding.block, ding.body_span, *(it.body_span for it in ding.replies)))
    return tuple(
        Span(start + comment.start, start + comment.end)
        for start, end in gaps(0, len(text), own_text)
        for comment in comments(text[start:end], closed_fences(text[start:end]))
    )


def _title(preamble: str, vocabulary: Vocabulary) -> tuple[Span | None, str]:
    """The title, and the persona that it names."""
    heading = first_heading(preamble)
    words = preamble[heading[0] : heading[1]] if heading else ""
    name_start = title_suffix(fold(words), vocabulary.words["inbox-title"])
    if heading is None or name_start is None:
        return None, ""
    persona = _TITLE_NOTE.split(words[name_start:].strip(" \t\u3000:：—–-·*`#"))[0].strip(" *`")
    return Span(*heading), re.sub(r"^\((.*)\)$", r"\1", persona)


def read_inbox(text: str, vocabulary: Vocabulary) -> Inbox:
    lines = structure_lines(text, vocabulary)
    dings = _Reader(text, lines, vocabulary).dings()
    title, persona = _title(text[: dings[0].start] if dings else text, vocabulary)
    if strays := list(_stray_texts(text, dings, persona, vocabulary)):
        # Each is read as one malformed ding, which ends the unsigned message above it and takes the replies below it.
        lines = [line for line in lines if not covering(strays, line.start)]
        lines += [Line(*span, "stray", starts_ding=True) for span in strays]
        dings = _Reader(text, sorted(lines), vocabulary).dings()
    ignore_comments = _comments_between_messages(text, dings) if "talklint-ignore" in text else ()
    return Inbox(text, title, persona, tuple(dings), ignore_comments)
