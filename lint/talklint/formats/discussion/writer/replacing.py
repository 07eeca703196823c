"""What stays of a conclusion when its claims are replaced: everything that is not plainly one of those claims."""

import re
from collections.abc import Iterator, Sequence

from talklint.engine.format import Data
from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.model import (
    CONSENSUS,
    DISAGREEMENTS,
    Conclusion,
    Disagreement,
    Discussion,
    Position,
    View,
)
from talklint.formats.discussion.notes import BELOW, END, Note, NoteFinder, layer_of
from talklint.formats.discussion.slots import CELL_BORDER, conclusion_slots
from talklint.model.span import Passage, Span
from talklint.text.speech import has_words
from talklint.text.vocabulary import Vocabulary

# [^source]
USER_MARK = re.compile(r"\[\^[^\]\s\\]{1,32}\]")
# Where a long line wraps: it ends no sentence, and the next goes on with a word that is no label
_WRAP = re.compile(r"(?<=.{30}[^.!?。！？\n])\n[ >]*(?=[^\W\dA-Z_])(?![^\n:：]{0,20}[:：])")
_LINE = re.compile(r".*")
_WRAPPED_LINE = re.compile(rf"(?:.*+{_WRAP.pattern})*+.*")
# (signed off)
_REMARK = re.compile(r"[(（][^()（）]{1,200}[)）]")
# The same at a claim's end, perhaps in italics or before footnote marks
_CLOSING_REMARK = re.compile(rf" ?[*_]?({_REMARK.pattern})[*_.。 ]*(?:{USER_MARK.pattern})*$")
# conclusions[0].views[2], with its layer and its index
_ITEM = re.compile(r"conclusions\[\d+\]\.(views|disagreements)\[(\d+)\]")
_NAMING_KEY = {"views": "participant", "disagreements": "topic"}


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
    else:
        yield str(value)


class Replacement:
    """The record's last conclusion, about to give way to `new`.

    The reader is generous: it counts a remark after a claim as part of it, and any numbered line as a disagreement.
    Here a claim is only what can't be anything else, so that no remark goes with it.
    """

    def __init__(self, record: Discussion, new: Data, vocabulary: Vocabulary) -> None:
        self._record = record
        self._new = new
        self._vocabulary = vocabulary
        self._path = f"conclusions[{len(record.conclusions) - 1}]"
        self._given = set(_texts_in(new))
        self._given_remarks = set(_REMARK.findall("\n".join(self._given)))
        # Unless the turns are wrapped too, the line under a claim may be a note.
        is_wrapped = any(_WRAP.search(record.text, turn.start, turn.end) for it in record.phases for turn in it.turns)
        self._line = _WRAPPED_LINE if is_wrapped else _LINE
        self._old = self._plain_claims(record.conclusions[-1])

    @property
    def has_bold_topics(self) -> bool:
        return any(self._record.text.endswith("**", it.start, it.topic.start) for it in self._old.disagreements)

    def notes(self, dropped: Sequence[Span]) -> tuple[Span, list[Note]]:
        """The text to replace, and its notes at their paths in the new conclusion. `dropped` spans are no notes."""
        record, old = self._record, self._old
        marks = [Span(*mark.span()) for mark in USER_MARK.finditer(record.folded, old.start, old.end)]
        # A mark that the new conclusion has too needs no keeping.
        given = set(USER_MARK.findall(" ".join(self._given)))
        marks = [mark for mark in marks if record.text[mark.start : mark.end] not in given]
        finder = NoteFinder(record, dropped, sorted((*record.comments, *marks)))
        region = Span(old.start, finder.line_end(old.end))
        slots = [
            slot if layer_of(slot.path) else slot._replace(is_fixed=True)
            for slot in conclusion_slots(record, old, self._path)
        ]
        indexes = {
            (layer, item[key]): index
            for layer, key in _NAMING_KEY.items()
            for index, item in enumerate(self._new[layer])
        }
        return region, [self._followed(note, indexes) for note in finder.notes(slots, region)]

    def _followed(self, note: Note, new_indexes: dict[tuple[str, str], int]) -> Note:
        """A note goes with its row's holder or its item's topic. If that is gone, it has no place."""
        if note.at == END:
            return Note(f"{self._path}.{DISAGREEMENTS}", BELOW, note.text.rstrip())
        item = _ITEM.match(note.at)
        if item is None:
            return note
        layer, index = item[1], int(item[2])
        subject = self._old.views[index].holder.name if layer == "views" else self._old.disagreements[index].topic.text
        new_index = new_indexes.get((layer, subject), "gone")
        return note._replace(at=f"{note.at[: item.start(2)]}{new_index}{note.at[item.end(2) :]}", subject=subject)

    def _plain_claims(self, old: Conclusion) -> Conclusion:
        layers = dict(old.layers)
        if old.consensus:
            layers[CONSENSUS] = layers[CONSENSUS]._replace(content=self._consensus(old.consensus))
        views = [self._view(view) for view in old.views if view.holder.known or not has_words(view.view.folded)]
        disagreements = [self._disagreement(it) for it in old.disagreements if self._is_disagreement(it)]
        return old._replace(layers=layers, views=tuple(views), disagreements=tuple(disagreements))

    def _claim(self, passage: Passage) -> Passage:
        """`passage` without a closing remark or later lines, unless the new conclusion repeats them."""
        line = self._line.match(self._record.text, passage.start, passage.end)
        if passage.text in self._given or line is None:
            return passage
        remark = _CLOSING_REMARK.search(self._record.text, passage.start + 1, line.end())
        if remark and remark[1] not in self._given_remarks:
            return passage._replace(end=remark.start(), text=passage.text.partition(remark[1])[0].strip())
        return passage._replace(end=line.end())

    def _consensus(self, passage: Passage) -> Passage:
        """Of several lines, the first is the consensus only if it also has most in common with the discussion."""
        first = self._claim(passage)
        if "\n" not in self._record.text[first.end : passage.end]:
            return first
        said = " ".join(turn.speech.folded for phase in self._record.phases for turn in phase.turns)
        lines = [passage.folded[: first.end - first.start], *passage.folded[first.end - first.start :].split("\n")]
        shared = [Terms(line).share_in(said) * len(line) for line in lines]
        return first if shared[0] == max(shared) else passage._replace(end=passage.start, text="")

    def _view(self, view: View) -> View:
        dissent = view.dissent
        border = CELL_BORDER.search(self._record.text, dissent.start, dissent.end)
        if border and dissent.text not in self._given:
            # The reader counts cells beyond the table's columns as dissent.
            own_cell = self._record.text[dissent.start : border.start()].rstrip()
            dissent = dissent._replace(end=dissent.start + len(own_cell))
        return view._replace(view=self._claim(view.view), dissent=self._claim(dissent))

    def _is_disagreement(self, item: Disagreement) -> bool:
        """A list of people's tasks has names too, so only a label, or the new conclusion, tells."""
        before_sides = [self._record.folded[item.topic.end : side.claim.start] for side in item.positions[:1]]
        has_label = self._reason(item) or any(self._vocabulary.has("positions", text) for text in before_sides)
        return bool(has_label) or item.topic.text in self._given

    def _disagreement(self, disagreement: Disagreement) -> Disagreement:
        positions: list[Position] = []
        holders = set()
        for holder, claim in disagreement.positions:
            # A person's name that starts a line for the second time may start a task for them.
            shares_line = positions and "\n" not in self._record.text[positions[-1].claim.end : claim.start]
            if holder and holder.known and (shares_line or holder.name not in holders):
                positions.append(Position(holder, self._claim(claim)))
                holders.add(holder.name)
        topic, reason = self._claim(disagreement.topic), self._reason(disagreement)
        return disagreement._replace(topic=topic, positions=tuple(positions), reason=reason)

    def _reason(self, disagreement: Disagreement) -> Passage | None:
        """The reason, if its label says that it is one."""
        reason, folded = disagreement.reason, self._record.folded
        if reason is None:
            return None
        before = folded[disagreement.start : reason.start].rstrip(" \n-*>")
        is_labelled = self._vocabulary.find(before.rpartition("\n")[2], "reason", "unresolved")
        return self._claim(reason) if is_labelled or reason.text in self._given else None
