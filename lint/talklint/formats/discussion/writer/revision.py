"""Changing a saved conclusion in place: only the claims that differ, and nothing around them."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from talklint.engine.format import Data
from talklint.formats.discussion.data import conclusion_data
from talklint.formats.discussion.evidence.citing import definition_removals
from talklint.formats.discussion.footnotes import citations_of, cited_positions, without_citations
from talklint.formats.discussion.model import (
    CONSENSUS,
    LAYERS,
    VIEWS,
    Citation,
    Conclusion,
    Disagreement,
    Discussion,
    Position,
    View,
)
from talklint.formats.discussion.remarks import Remarks
from talklint.formats.discussion.writer.quotes import without_evidence
from talklint.formats.discussion.writer.record_text import ITEMS_ANEW, LAYERS_ANEW, RecordText, cell, line_end
from talklint.model.errors import Refused
from talklint.model.span import Edit, Located, Passage, Span
from talklint.text.escape import escape_field
from talklint.text.fold import fold
from talklint.text.markdown import covering

_Item = TypeVar("_Item", View, Disagreement)
# A pipe that separates the cells of a table's row
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# The lines that hang on an item: indented ones, and bullets or quotations right below it
_HANGING_LINES = re.compile(r"(?:\n+[ \t]+\S.*|\n[-*+>] .*)*")
# The 2 of `2. Topic` or of `### 2. Topic`
_ITEM_NUMBER = re.compile(r"^([#* ]*)\d+(?=[.、)])")
# What follows a position in square brackets: `]`, perhaps after footnote marks
_CLOSING_BRACKET = re.compile(r"(?:\[\^[\w-]+\]| )*\]")


def _letters(quote: str) -> str:
    return "".join(filter(str.isalnum, fold(quote)))


def _paired(old: Sequence[Data], new: Sequence[Data], *tests: Callable[[Data, Data], object]) -> dict[int, int]:
    """For each new item that has one, the index of the old item that it revises. An earlier test goes first."""
    pairs: dict[int, int] = {}
    free = dict(enumerate(old))
    for test in tests:
        for index in [index for index in range(len(new)) if index not in pairs]:
            if (found := next((at for at, item in free.items() if test(item, new[index])), None)) is not None:
                pairs[index] = found
                del free[found]
    return pairs


def _same_subject(old: Data, new: Data) -> bool:
    return all(old.get(key) == new.get(key) for key in ("participant", "topic"))


def _reworded_topic(old: Data, new: Data) -> bool:
    shares_side = any(side in new.get("positions", ()) for side in old.get("positions", ()))
    return shares_side or bool(old.get("reason") and old["reason"] == new["reason"])


class Revision:
    """Collects the edits of one record's conclusions, and the text that they replace."""

    def __init__(self, record: Discussion, text: RecordText) -> None:
        self._record = record
        self._text = text
        self._edits: list[Edit] = []
        self._dropped: set[Citation] = set()
        self.replaced: list[str] = []

    @cached_property
    def _remarks(self) -> Remarks:
        return Remarks(self._record)

    def edits(self) -> list[Edit]:
        replaced = sorted(Span(edit.start, edit.end) for edit in self._edits)
        removals = definition_removals(self._record, self._dropped)
        return [*self._edits, *(it for it in removals if not covering(replaced, it.start))]

    def layer(self, conclusion: Conclusion, kind: str, new: Data) -> None:
        """Make one layer say what `new` says."""
        layer, content = conclusion.layers.get(kind), self._text.content(kind, new)
        if layer is None:
            earlier = [it.content.end for key, it in conclusion.layers.items() if key in LAYERS[: LAYERS.index(kind)]]
            self._insert(max(earlier, default=conclusion.title.end), content and self._text.layer(kind, content))
        elif not layer.content.text:
            self._insert(layer.title.end, content)
        elif kind == CONSENSUS:
            self._edits += self._claim(layer.content, new[kind], content, new["consensus_evidence"])
        elif kind == VIEWS:
            self._list(
                layer.content, conclusion.views, conclusion_data(self._record, conclusion)[kind], new[kind], content
            )
        elif new[kind] or not conclusion.no_disagreement:
            old = conclusion_data(self._record, conclusion).get(kind, [])
            self._list(layer.content, conclusion.disagreements, old, new[kind], content)

    def _insert(self, after: int, text: str) -> None:
        at = line_end(self._record.text, after)
        self._edits += [Edit(at, at, f"\n\n{text}")] if text else []

    def _list(self, layer: Passage, items: Sequence[_Item], old: list[Data], new: list[Data], anew: str) -> None:
        """Revise the rows or the disagreements. `anew` is all of the new ones in the protocol's own form."""
        text = self._record.text
        spans: list[Span] = self._extents(items)
        old_claims, new_claims = without_evidence(old), without_evidence(new)
        if old_claims != new_claims and (not items or not new or self._text.caution.anew >= LAYERS_ANEW):
            whole = Span(layer.start, max([line_end(text, layer.end), *(it.end for it in spans)]))
            # Without items, what stands there is "None" or the table's titles, and lines below those are remarks.
            self._given_up(whole, whole.start if items else line_end(text, whole.start))
            self._edits.append(Edit(*whole, anew))
            return
        pairs = _paired(old_claims, new_claims, dict.__eq__, _same_subject, _reworded_topic)
        for index in sorted(set(range(len(items))) - set(pairs.values())):
            self._given_up(spans[index], spans[index].start)
        written = []
        for index, data in enumerate(new):
            at = pairs.get(index)
            revised = None if at is None else self._revised(items[at], spans[at], old_claims[at], data)
            revised = revised or self._new_item(items[0], data, index + 1)
            written.append(revised if at == index else _ITEM_NUMBER.sub(rf"\g<1>{index + 1}", revised))
        # Each item goes where the old one of its rank was, so that what stands between them stays.
        gap = "\n" if items and (isinstance(items[0], View) or text[spans[0].start] == "|") else "\n\n"
        written[len(spans) - 1 :] = [gap.join(written[len(spans) - 1 :])]
        for span, item in zip(spans, written + [""] * len(spans), strict=False):
            start = span.start if item else len(text[: span.start].rstrip("\n"))
            self._edits += [Edit(start, span.end, item)] if item != text[span.start : span.end] else []

    def _extents(self, items: Sequence[Located]) -> list[Span]:
        """The lines of each item, with those that hang on it."""
        text = self._record.text
        spans: list[Span] = []
        for item, limit in zip(items, [*(it.start - 1 for it in items[1:]), len(text)], strict=False):
            hanging = _HANGING_LINES.match(text, line_end(text, item.end), limit)
            spans.append(Span(item.start, hanging.end() if hanging else item.end))
        return spans

    def _given_up(self, span: Span, remarks_from: int) -> None:
        """Note that these lines go, with their citations. Refuse if they hold a remark."""
        record = self._record
        if remarks := self._remarks.within(remarks_from, span.end):
            line = record.text.count("\n", 0, span.start) + 1
            raise Refused("record.holds-remark", line=line, text="\n".join(remarks))
        self.replaced.append(without_citations(record, span))
        cited = (it for each in record.citations.values() for it in each)
        self._dropped.update(it for it in cited if span.start <= it.mark.start < span.end)

    def _revised(self, item: View | Disagreement, span: Span, old: Data, new: Data) -> str | None:
        """The item's lines with its new values, or None if those have no place in them."""
        has_places = isinstance(item, View) or self._has_places(item, new)
        if old != without_evidence(new) and (not has_places or self._text.caution.anew >= ITEMS_ANEW):
            self._given_up(span, span.start)
            return None
        field = cell if self._record.text[span.start : span.end].lstrip(" >").startswith("|") else escape_field
        if isinstance(item, View):
            edits = self._claim(item.view, new["view"], field(new["view"]), new["evidence"])
            edits += self._claim(item.dissent, new["disagreement"], field(new["disagreement"]))
        else:
            edits = self._claim(item.topic, new["topic"], field(new["topic"]))
            edits += self._claim(item.reason, new["reason"], field(new["reason"])) if item.reason else []
            for (position, cited), side in zip(cited_positions(self._record, item), new["positions"], strict=True):
                edits += self._position(position, cited, side, field(side["position"]))
        written = self._record.text[span.start : span.end]
        for start, end, words in sorted(edits, reverse=True):
            written = written[: start - span.start] + words + written[end - span.start :]
        return written

    def _position(self, old: Position, cited: Sequence[Citation], new: Data, written: str) -> list[Edit]:
        (holder, claim), text = old, self._record.text
        if holder and not text[holder.end : claim.start].strip() and not self._text.has_verb(written):
            # The old words had the verb that followed the name.
            claim, written = claim._replace(start=min(holder.end, claim.start)), self._text.word("holds") + written
        if _CLOSING_BRACKET.match(text, claim.end):
            written = self._text.in_brackets(written)
        return self._claim(claim, new["position"], written, new["evidence"], cited)

    def _has_places(self, item: Disagreement, new: Data) -> bool:
        """Whether the same people have a side each, and a reason has its line."""
        holders = [side.holder.name if side.holder else "" for side in item.positions]
        claims = [side.claim for side in item.positions]
        is_shared = any(
            claims.count(it) > 1 and it.text != side["position"]
            for it, side in zip(claims, new["positions"], strict=False)
        )
        same_people = holders == [side["participant"] for side in new["positions"]]
        return same_people and not is_shared and bool(item.reason or not new["reason"])

    def _new_item(self, like: View | Disagreement, new: Data, number: int) -> str:
        """A disagreement, or a row with its cells in the columns where the row `like` has them."""
        if isinstance(like, Disagreement):
            return self._text.item(new, number)
        places: dict[str, Located] = {"participant": like.holder, "view": like.view, "disagreement": like.dissent}
        columns = {
            len(_CELL_BORDER.findall(self._record.text, like.start + 1, it.start)): key for key, it in places.items()
        }
        return f"| {' | '.join(cell(new.get(columns.get(at, ''), '')) for at in range(max(columns) + 1))} |"

    def _claim(
        self, old: Passage, new: str, written: str, quotes: Sequence[str] = (), cited: Sequence[Citation] | None = None
    ) -> list[Edit]:
        """The edits that put `written` in place of `old`, and take off the marks of quotes that are no longer given.

        Words that stay as they are keep their quotes, unless others are given.
        """
        record, given = self._record, set(map(_letters, quotes))
        cited = citations_of(record, old) if cited is None else cited
        stale = [it for it in cited if _letters(it.quote) not in given and (given or old.text != new)]
        self._dropped.update(stale)
        removals = [Edit(*it.mark, "") for it in stale]
        if old.text == new:
            return removals
        self.replaced += [old.text] if old.text else []
        staying = sorted((*record.comments, *(it.mark for it in cited if it not in stale)))
        inside = "".join(record.text[start:end] for start, end in staying if old.start <= start < old.end)
        return [Edit(old.start, old.end, written + inside), *(it for it in removals if it.start >= old.end)]
