"""The third layer of a conclusion: each disagreement's topic, sides and reason."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from talklint.formats.discussion.model import Disagreement, Mention, Position
from talklint.formats.discussion.reader.lines import (
    BOLD,
    BRACKET,
    BREAK,
    HEADING,
    LITERAL,
    ROW,
    Line,
    RecordSource,
    pattern,
    undecorated,
)
from talklint.formats.discussion.reader.speakers import Speakers
from talklint.model.span import Passage, Span
from talklint.text.vocabulary import Vocabulary, find_words
from talklint.text.words import has_words

_POSITIONS, _REASON = "positions", "reason"
# How a line is set out, besides HEADING and BOLD
_NUMBER, _BULLET, _PROSE = "number", "bullet", "prose"
# One side in brackets: [Ada …], 〔Ada …〕, 「Ada …」, or \[Ada …\] after a formatter
_BRACKETED = re.compile(
    r"[\s,;、]*+(?:\[((?:[^\[\]\\]|\\.)*+)\]|〔([^〔〕]*+)〕|「([^「」]*+)」|\\\[([^\[\]]*?)\\?\])", re.DOTALL
)


class DisagreementReader:
    def __init__(self, source: RecordSource, speakers: Speakers) -> None:
        self._source = source
        self._folded = source.folded
        self._speakers = speakers

    def afterword(self, lines: Sequence[Line]) -> Line | None:
        """Where the layer ends: at prose below a rule or below a reason, or at a title below a numbered list."""
        is_numbered = False
        for above, line in pairwise(lines):
            is_numbered = is_numbered or above.marker[:1].isdigit()
            layout = self._layout(line)
            if (
                line.follows_on
                or self._folded[line.start] == " "
                or layout in (_NUMBER, _BULLET)
                or not self._is_topic(line)
            ):
                continue
            is_title = line.style in (HEADING, BOLD, BRACKET) and line.rest == line.end
            has_reason = self._detail(above.words) == _REASON and above.rest < above.end
            is_below_end = above.style == BREAK or (
                has_reason and lines[0] is not above and self._layout(lines[0]) != _PROSE
            )
            if (is_title and is_numbered) or (layout == _PROSE and line.style != ROW and is_below_end):
                return line
        return None

    def read(self, lines: Sequence[Line]) -> tuple[list[Disagreement], list[list[Line]]]:
        """The disagreements, and the lines of each remark among them."""
        lines = [line for line in lines if line.style != BREAK]
        if lines and lines[-1].style == ROW:
            return list(self._from_table(lines)), []
        # Prose may introduce the list.
        first = next(
            (
                it
                for it in lines
                if self._layout(it) != _PROSE and it.words not in self._source.vocabulary.sets["remark"]
            ),
            None,
        )
        lines = lines[lines.index(first) :] if first and self._is_topic(first) else lines
        items: list[list[Line]] = []
        for line in lines:
            if not items or self._starts_item(line, lines[0]):
                items.append([])
            items[-1].append(line)
        read = [self._disagreement(item) for item in items]
        return [disagreement for disagreement, _ in read], [remark for _, remark in read]

    def _layout(self, line: Line) -> str:
        if line.style == HEADING:
            return HEADING
        if line.marker:
            return _NUMBER if line.marker[0].isdigit() else _BULLET
        if line.style != LITERAL and pattern("numbered-topic").match(self._folded, line.body, line.end):
            return _NUMBER
        return BOLD if line.style == BOLD and line.rest == line.end else _PROSE

    def _detail(self, words: str) -> str:
        """Whether a label's `words` head the positions of a disagreement, or its reason."""
        vocabulary = self._source.vocabulary
        if words in vocabulary.sets[_POSITIONS]:
            return _POSITIONS
        return _REASON if len(words) <= (32 if words.isascii() else 12) and vocabulary.has(_REASON, words) else ""

    def _is_topic(self, line: Line) -> bool:
        return not self._detail(line.words) and not self._holders(line.body, line.end)[0]

    def _starts_item(self, line: Line, first: Line) -> bool:
        layout, is_alike = self._layout(line), self._layout(line) == self._layout(first)
        if line.indent > first.indent + 1 or (line.follows_on and layout == _PROSE):
            return False
        if layout == HEADING:
            return first.style != HEADING or line.level <= first.level
        if layout == _NUMBER:
            return (is_alike and bool(line.marker) == bool(first.marker)) or self._is_topic(line)
        return is_alike and self._is_topic(line)

    def _disagreement(self, item: Sequence[Line]) -> tuple[Disagreement, list[Line]]:
        """A line with no label goes on with the one above. After the reason, another label starts a remark."""
        source = self._source
        placed = {self._detail(line.words) for line in item[1:]}
        topic, *lines = [piece for line in item for piece in source.split(line, self._inner_labels(line, placed))]
        parts, remark = [("", Span(topic.body, topic.end))], []
        for index, line in enumerate(lines):
            kind, above = parts[-1]
            named, is_side = self._detail(line.words), bool(self._holders(line.body, line.end)[0])
            if is_side and line.words not in source.vocabulary.sets.get(named, ()):
                named = ""
            elif not named and line.marker and line.words and line.style != BRACKET:
                if kind == _REASON and line.indent <= lines[0].indent:
                    remark = lines[index:]
                    break
                # An unknown label is over the sides if a name follows it, and on the last line over the reason.
                named = _POSITIONS if self._holders(line.rest, line.end)[0] else _REASON if line is lines[-1] else ""
            goes_on = line.follows_on and not (is_side and not kind)
            if not named and (goes_on or (kind == _REASON and not (is_side and line.indent <= lines[0].indent))):
                parts[-1] = kind, Span(above.start if above.start < above.end else line.body, line.end)
            else:
                parts.append((named or _POSITIONS, Span(line.rest if named else line.body, line.end)))
        parts[-1:] = self._with_unlabelled_reason(*parts[-1])
        if self._ends_in_reason(parts):
            parts[-1] = _REASON, parts[-1][1]
        title = parts[0][1]
        sides = [side for kind, span in parts if kind == _POSITIONS for side in self._sides(*span)]
        if not sides:
            title, sides = self._sides_in_topic(title)
        reasons = [span for kind, span in parts if kind == _REASON]
        reason = source.field(reasons[0].start, reasons[-1].end) if reasons else None
        return Disagreement(topic.start, parts[-1][1].end, source.field(*title), tuple(sides), reason), remark

    def _ends_in_reason(self, parts: Sequence[tuple[str, Span]]) -> bool:
        """Below two named sides, a last line that is nobody's side says why they differ."""
        if len(parts) < 3 or any(kind == _REASON for kind, _ in parts):
            return False
        *above, last = ([*self._sides(*span)] for _, span in parts[1:])
        is_side = any(it.holder for it in last) or self._source.vocabulary.has(
            "stance", self._folded[slice(*parts[-1][1])]
        )
        return not is_side and len({it.claim for sides in above for it in sides if it.holder}) > 1

    def _with_unlabelled_reason(self, kind: str, part: Span) -> list[tuple[str, Span]]:
        """The last part may end in a sentence such as `It is still open, because …`."""
        if kind != _REASON and (found := _reason_lead(self._source.vocabulary).search(self._folded, *part)):
            return [(kind, Span(part.start, found.start())), (_REASON, Span(found.end(), part.end))]
        return [(kind, part)]

    def _inner_labels(self, line: Line, placed: set[str]) -> list[int]:
        """Where a detail that is not `placed` on a line of its own starts inside this one."""
        text, words = self._source.content(line), self._source.vocabulary.words
        if ":" not in text or (self._folded.startswith("[", line.rest) and text.endswith("]")):
            return []
        found = find_words(text, [word for kind in (_POSITIONS, _REASON) if kind not in placed for word in words[kind]])
        labels = (pattern("inner-label").match(text, at - 2 * text.endswith("**", 0, at)) for at, _ in found if at)
        return [line.body + label.start() for label in labels if label]

    def _sides_in_topic(self, topic: Span) -> tuple[Span, list[Position]]:
        found = pattern("sides-in-topic").search(self._folded, topic.start + 1, topic.end)
        sides = (
            [it for it in self._sides(*found.span(found.lastindex or 0)) if it.holder and it.claim.text]
            if found
            else []
        )
        return (Span(topic.start, found.start()), sides) if found and len(sides) > bool(found[1]) else (topic, [])

    def _from_table(self, lines: Sequence[Line]) -> Iterator[Disagreement]:
        (_, titles), *rows = self._source.table(lines)
        topic = int(len(titles) > 1 and titles[0].folded in self._source.vocabulary.sets["number-column"])
        kinds = [self._detail(undecorated(title.folded)[0]) for title in titles]
        for line, cells in rows:
            details = list(zip(kinds, cells, strict=False))[topic + 1 :]
            sides = tuple(
                side for kind, cell in details if kind != _REASON for side in self._sides(cell.start, cell.end)
            )
            reason = next((cell for kind, cell in details if kind == _REASON), None)
            yield Disagreement(line.start, line.end, cells[topic], sides, reason)

    def _sides(self, start: int, end: int) -> Iterator[Position]:
        """A side is in brackets, or starts at a name: after a full stop or a semicolon, or before a verb of stance."""
        bracketed, at = [], start
        while side := _BRACKETED.match(self._folded, at, end):
            bracketed.append(side.span(side.lastindex or 0))
            at = side.end()
        if bracketed and not self._folded[at:end].strip(" \n。."):
            for first, last in bracketed:
                holders, claim = self._holders(first, last)
                yield from _shared(holders, self._source.field(claim, last, escaped="[]\\"))
            return
        holders, claim = self._holders(start, end)
        for boundary in pattern("between-sides").finditer(self._folded, start, end):
            following, after = self._holders(boundary.end(), end) if boundary.start() >= claim else ([], 0)
            if following and (boundary["strong"] or self._has_stance(following[-1].end, end)):
                yield from _shared(holders, self._source.field(claim, boundary.start(), ";,:—[]"))
                holders, claim = following, after
        yield from _shared(holders, self._source.field(claim, end, ";,:—[]"))

    def _has_stance(self, name_end: int, end: int) -> bool:
        gap = pattern("before-stance").match(self._folded, name_end, end)
        return self._folded.startswith(
            (":", *self._source.vocabulary.words["stance"]), gap.end() if gap else name_end, end
        )

    def _holders(self, start: int, end: int) -> tuple[list[Mention], int]:
        """Who holds the side that starts here, and where their claim starts."""
        folded, at = self._folded, start
        holders: list[Mention] = []
        while markup := pattern("before-holder").match(folded, at, end):
            found, stop = self._speakers.names.leading(folded, markup.end(), end)
            # 西游悟空, for 西游记孙悟空, is two parts of one name.
            if found and folded[markup.end() : stop] not in self._speakers.names.exact:
                again, further = self._speakers.names.leading(folded, stop, end)
                stop = further if found[0] in again else stop
            if not found and not holders and (subject := pattern("subject").match(folded, markup.end(), end)):
                # An unknown name is known as one by the `holds that` after it.
                stop = stop if self._source.vocabulary.has("unnamed-side", subject[0]) else subject.end()
            if stop == markup.end():
                break
            holders.append(
                Mention(markup.end(), stop, found[0], True)
                if len(found) == 1
                else self._speakers.mention(markup.end(), stop)
            )
            if not (conjunction := pattern("between-names").match(folded, stop, end)):
                break
            at = conjunction.end()
        lead = pattern("after-holder").match(folded, holders[-1].end, end) if holders else None
        return holders, lead.end() if lead else start


@cache
def _reason_lead(vocabulary: Vocabulary) -> re.Pattern[str]:
    unresolved, because = map(vocabulary.either, ("unresolved", "because"))
    return re.compile(rf"(?<=[。.;?!])(?>[^。.;?!]*?(?:{unresolved}))[^。.;?!]*?(?:{because})")


def _shared(holders: Sequence[Mention], claim: Passage) -> list[Position]:
    return [Position(it, claim) for it in holders] or ([Position(None, claim)] if has_words(claim.folded) else [])
