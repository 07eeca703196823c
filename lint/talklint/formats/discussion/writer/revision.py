"""Saving a conclusion. One that is saved already is changed in place: only the claims that differ."""

import re
from collections.abc import Sequence

from talklint.engine.format import Data
from talklint.formats.discussion.data import conclusion_data, layers_in_force, record_data
from talklint.formats.discussion.evidence.transcript import letters_of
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
from talklint.formats.discussion.writer.people import People
from talklint.formats.discussion.writer.record_text import (
    ITEMS_ANEW,
    LAYERS_ANEW,
    RecordText,
    cell,
    end_of_talk,
    in_brackets,
    insertion,
    line_end,
)
from talklint.formats.discussion.writer.review import Attempt, without_evidence
from talklint.model.errors import Refused
from talklint.model.span import Edit, Passage, Span, gaps
from talklint.text.escape import escape_field
from talklint.text.fold import fold
from talklint.text.markdown import covering
from talklint.text.source import Source, encode

DRAFT, CONCLUDED, ENDED_EARLY = "draft", "concluded", "ended-early"
# A pipe that separates the cells of a table's row
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# The lines that hang on an item: indented ones, and bullets or quotations right below it
_HANGING_LINES = re.compile(r"(?:\n+[ \t]+\S.*|\n[-*+>] .*)*")
# The 2 of `2. Topic` or of `### 2. Topic`
_ITEM_NUMBER = re.compile(r"^([#* ]*)\d+(?=[.、)])")
# What follows a position in square brackets: `]`, perhaps after footnote marks
_CLOSING_BRACKET = re.compile(r"(?:\[\^[\w-]+\]| )*\]")
# A line up to its first colon, and what leads from there to a value: `- **Why no agreement:** `
_LABEL = re.compile(r"^[^\n|:：]*[:：]\W*", re.MULTILINE)


def state_of(record: Discussion) -> str:
    return ENDED_EARLY if record.ended_early else CONCLUDED if record.concluded else DRAFT


def conclude(given: Data, state: str, record: Discussion, text: RecordText) -> Attempt:
    """Add the conclusion, or change the claims in force to those that it has."""
    new = People(record.names, record.header.hosts, text.config.vocabulary).completed("conclusions", given)
    meant, revision = without_evidence(record_data(record)), _Revision(record, text)
    if record.conclusions:
        meant["conclusions"] = meant["conclusions"] or [{} for _ in record.conclusions]
        edits = []
        for kind, index in (dict.fromkeys(LAYERS, -1) | layers_in_force(record)).items():
            edits += revision.layer(record.conclusions[index], kind, new)
            meant["conclusions"][index] |= {key: new[key] for key in (kind, f"{kind}_evidence") if key in new}
        edits += _unused_definitions(record, edits)
    else:
        end = end_of_talk(record, len(record.phases))
        edits = [insertion(record, end, text.conclusion(new), "" if record.text[end:].strip() else text.footer())]
        meant["conclusions"] = [new]
    if state != state_of(record) or any(edit.text for edit in edits):
        edits += _status_edits(record, state, text)
        meant |= {"draft": False, "ended_early": state == ENDED_EARLY or None}
    return Attempt(edits, meant, report={"replaced": revision.replaced})


def _status_edits(record: Discussion, state: str, text: RecordText) -> list[Edit]:
    """Make the status say `state`. Other words on its line stay, and without any a concluded record needs no line."""
    header = record.header
    if (status := header.fields.get("status")) is None:
        end = line_end(record.text, header.fields["host"].end) if "host" in header.fields else header.end
        return [Edit(end, end, f"\n{text.label('status')}{text.word(state)}")] if state == ENDED_EARLY else []
    if (found := text.config.vocabulary.find(status.folded, ENDED_EARLY, "ended-early-note", "in-progress")) is None:
        marked = text.word("with-remark", text=text.word(state), remark=record.text[status.start : status.end])
        return [Edit(status.start, status.end, marked)] if state == ENDED_EARLY else []
    start, end = header.lines["status"].start, line_end(record.text, status.end)
    if state == CONCLUDED and not Remarks(record).within(start, end):
        return [Edit(max(start - 1, 0), end, "")]
    return [Edit(status.start + found[1], status.start + found[2], text.word(state))]


def _unused_definitions(record: Discussion, edits: Sequence[Edit]) -> set[Edit]:
    """The deletions of the citations whose last mark these edits remove."""
    left, edited = Source(encode(record.text)).edited(edits).decode(), sorted(Span(it.start, it.end) for it in edits)
    unused = (it for each in record.citations.values() for it in each if left.count(f"[^{it.label}]") == 1)
    return {Edit(it.start, min(it.end + 1, len(record.text)), "") for it in unused if not covering(edited, it.start)}


def _same_subject(old: Data, new: Data) -> bool:
    return all(old.get(key) == new.get(key) for key in ("participant", "topic"))


def _reworded_topic(old: Data, new: Data) -> bool:
    shares_side = any(side in new.get("positions", ()) for side in old.get("positions", ()))
    return shares_side or bool(old.get("reason") and old["reason"] == new["reason"])


def _paired(old: Sequence[Data], new: Sequence[Data]) -> dict[int, int]:
    """For each new item that has one, the index of the old item that it revises."""
    pairs: dict[int, int] = {}
    free = dict(enumerate(old))
    for is_alike in (dict.__eq__, _same_subject, _reworded_topic):
        for index in [index for index in range(len(new)) if index not in pairs]:
            if (found := next((at for at, item in free.items() if is_alike(item, new[index])), None)) is not None:
                pairs[index] = found
                del free[found]
    return pairs


def _has_places(item: Disagreement, new: Data) -> bool:
    """Whether the same people have a side of their own each, and a reason has its line."""
    holders = {side.claim: side.holder.name if side.holder else "" for side in item.positions}
    same_people = list(holders.values()) == [side["participant"] for side in new["positions"]]
    return same_people and len(holders) == len(item.positions) and bool(item.reason or not new["reason"])


class _Revision:
    """Makes the edits of one record's conclusions, and notes the texts that they remove."""

    def __init__(self, record: Discussion, text: RecordText) -> None:
        self._record, self._text = record, text
        self._remarks = Remarks(record)
        self.replaced: list[str] = []

    def layer(self, conclusion: Conclusion, kind: str, new: Data) -> list[Edit]:
        """The edits that make one layer say what `new` says."""
        record, layer, content = self._record, conclusion.layers.get(kind), self._text.content(kind, new)
        if layer is None:
            earlier = [it.content.end for key, it in conclusion.layers.items() if key in LAYERS[: LAYERS.index(kind)]]
            return [insertion(record, max(earlier, default=conclusion.title.end), self._text.layer(kind, content))]
        if not layer.content.text:
            return [insertion(record, layer.title.end, content)]
        if kind == CONSENSUS:
            return self._claim(layer.content, new[kind], content, new["consensus_evidence"])
        items = conclusion.views if kind == VIEWS else conclusion.disagreements
        old, spans = without_evidence(conclusion_data(record, conclusion).get(kind)), self._extents(items)
        if old == without_evidence(new[kind]) or (items and new[kind] and self._text.anew < LAYERS_ANEW):
            return self._list(items, spans, old, new[kind]) if items else []
        whole = Span(layer.content.start, max([line_end(record.text, layer.content.end), *(it.end for it in spans)]))
        self._give_up(whole, items)
        return [Edit(*whole, content)]

    def _list(
        self, items: Sequence[View | Disagreement], spans: list[Span], old: list[Data], new: list[Data]
    ) -> list[Edit]:
        """Revise the rows or the disagreements one by one."""
        text, pairs = self._record.text, _paired(old, without_evidence(new))
        for index in sorted(set(range(len(items))) - set(pairs.values())):
            self._give_up(spans[index], [items[index]])
        written = []
        for index, data in enumerate(new):
            at = pairs.get(index)
            revised = None if at is None else self._revised(items[at], spans[at], old[at], data)
            revised = revised or self._new_item(items[0], data, index + 1)
            written.append(revised if at == index else _ITEM_NUMBER.sub(rf"\g<1>{index + 1}", revised))
        # Each item goes where the old one of its rank was, so that what stands between them stays.
        gap = "\n" if isinstance(items[0], View) or text[spans[0].start] == "|" else "\n\n"
        written[len(spans) - 1 :] = [gap.join(written[len(spans) - 1 :])]
        return [
            Edit(span.start if item else len(text[: span.start].rstrip("\n")), span.end, item)
            for span, item in zip(spans, written + [""] * len(spans), strict=False)
            if item != text[span.start : span.end]
        ]

    def _extents(self, items: Sequence[View | Disagreement]) -> list[Span]:
        """The lines of each item, with those that hang on it."""
        text = self._record.text
        limits = [*(it.start - 1 for it in items[1:]), len(text)]
        hanging = (
            _HANGING_LINES.match(text, line_end(text, it.end), limit) for it, limit in zip(items, limits, strict=False)
        )
        return [
            Span(item.start, lines.end() if lines else item.end) for item, lines in zip(items, hanging, strict=True)
        ]

    def _give_up(self, span: Span, items: Sequence[View | Disagreement]) -> None:
        """Note that these lines go, with their items. Refuse if they hold a remark."""
        record = self._record
        reasons = {it.reason.start for it in items if isinstance(it, Disagreement) and it.reason}
        # Whatever its words, a label that leads to a reason is no remark.
        labels = [
            Span(*label.span())
            for label in _LABEL.finditer(record.text, *span)
            if any(label.start() < start <= label.end() for start in reasons)
        ]
        # Without items, the first line is "None" or the table's titles.
        parts = gaps(span.start if items else line_end(record.text, span.start), span.end, labels)
        if remarks := [remark for part in parts for remark in self._remarks.within(*part)]:
            line = record.text.count("\n", 0, span.start) + 1
            raise Refused("record.holds-remark", line=line, text="\n".join(remarks))
        self.replaced.append(without_citations(record, span))

    def _revised(self, item: View | Disagreement, span: Span, old: Data, new: Data) -> str | None:
        """The item's lines with its new values, or None if those have no place in them."""
        fits = self._text.anew < ITEMS_ANEW and (isinstance(item, View) or _has_places(item, new))
        if not fits and old != without_evidence(new):
            self._give_up(span, [item])
            return None
        written = self._record.text[span.start : span.end]
        field = cell if written.lstrip(" >").startswith("|") else escape_field
        if isinstance(item, View):
            edits = self._claim(item.view, new["view"], field(new["view"]), new["evidence"])
            edits += self._claim(item.dissent, new["disagreement"], field(new["disagreement"]))
        else:
            edits = self._claim(item.topic, new["topic"], field(new["topic"]))
            edits += self._claim(item.reason, new["reason"], field(new["reason"])) if item.reason else []
            for (position, cited), side in zip(cited_positions(self._record, item), new["positions"], strict=True):
                edits += self._position(position, cited, side, field(side["position"]))
        for start, end, words in sorted(edits, reverse=True):
            written = written[: start - span.start] + words + written[end - span.start :]
        return written

    def _position(self, old: Position, cited: Sequence[Citation], new: Data, written: str) -> list[Edit]:
        (holder, claim), text = old, self._record.text
        if holder and not text[holder.end : claim.start].strip() and not self._text.has_verb(written):
            # The old words had the verb that followed the name.
            claim, written = claim._replace(start=min(holder.end, claim.start)), self._text.word("holds") + written
        written = in_brackets(written) if _CLOSING_BRACKET.match(text, claim.end) else written
        return self._claim(claim, new["position"], written, new["evidence"], cited)

    def _new_item(self, like: View | Disagreement, new: Data, number: int) -> str:
        """A disagreement, or a row with its cells in the columns where the row `like` has them."""
        if isinstance(like, Disagreement):
            return self._text.item(new, number)
        starts = {"participant": like.holder.start, "view": like.view.start, "disagreement": like.dissent.start}
        cells = {
            len(_CELL_BORDER.findall(self._record.text, like.start + 1, at)): new[key] for key, at in starts.items()
        }
        return f"| {' | '.join(cell(cells.get(column, '')) for column in range(max(cells) + 1))} |"

    def _claim(
        self, old: Passage, new: str, written: str, quotes: Sequence[str] = (), cited: Sequence[Citation] | None = None
    ) -> list[Edit]:
        """The edits that put `written` in place of `old`, and take off the marks of quotes that are no longer given.

        Words that stay as they are keep their quotes, unless others are given.
        """
        record, given = self._record, {letters_of(fold(quote)) for quote in quotes}
        cited = citations_of(record, old) if cited is None else cited
        stale = [it for it in cited if letters_of(fold(it.quote)) not in given and (given or old.text != new)]
        removals = [Edit(*it.mark, "") for it in stale]
        if old.text == new:
            return removals
        self.replaced += [old.text] if old.text else []
        staying = sorted((*record.comments, *(it.mark for it in cited if it not in stale)))
        inside = "".join(record.text[start:end] for start, end in staying if old.start <= start < old.end)
        return [Edit(old.start, old.end, written + inside), *(it for it in removals if it.start >= old.end)]
