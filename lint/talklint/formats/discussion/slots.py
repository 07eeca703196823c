"""Where each value of a record's data is written. Whatever stands between these places is a label or a note."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from talklint.catalogue import say
from talklint.formats.discussion.model import VIEWS, Conclusion, Disagreement, Discussion, Mention, Phase
from talklint.model.span import Located, Span
from talklint.text.fold import fold
from talklint.text.speech import MARKS

# A pipe that separates the cells of a table's row
CELL_BORDER = re.compile(r"(?<!\\)\|")
# The (on leave) of `Ivo (on leave)`
_REMARK = re.compile(r"\(.*")
_USUAL_COLUMNS = 3


class Slot(NamedTuple):
    """A value's place. A title or a line that the writer makes whole is all label, so its slot is empty."""

    start: int
    end: int
    path: str
    """The value's path in the data, such as `phases[1].turns[0]`."""
    kind: str
    """Its key in rules/discussion/wording/labels.toml."""
    names: Sequence[str] = ()
    """What the data holds of its label, such as a speaker's name."""
    label_start: int | None = None
    """Given where the label may start above the value's line."""
    is_fixed: bool = False
    """Whether its label must stay as written for the lines around it to make sense."""


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _value(place: Located, path: str, kind: str, *names: str) -> Slot:
    return Slot(place.start, place.end, path, kind, names)


def _label(end: int, path: str, kind: str, *names: str) -> Slot:
    return Slot(end, end, path, kind, names)


def record_slots(record: Discussion) -> list[Slot]:
    slots = [*_header_slots(record), *_roster_slots(record), *_encore_slots(record), *_footer_slots(record)]
    for index, phase in enumerate(record.phases):
        if phase.title.text:
            slots.append(_value(phase.title, f"phases[{index}].title", "title"))
        slots += _talk_slots(record, phase, f"phases[{index}]")
    for index, conclusion in enumerate(record.conclusions):
        slots += conclusion_slots(record, conclusion, f"conclusions[{index}]")
    return slots


def _header_slots(record: Discussion) -> Iterator[Slot]:
    header = record.header
    if header.title:
        yield _value(header.title, "title", "title")
    for name in header.fields.keys() & ("topic", "continues"):
        yield _value(header.fields[name], name, name)
    # 2026-05-06 may be written 2026/5/6.
    dates = (header.date, header.date.replace("-0", "-"))
    for name, path, values in (("date", "date", dates), ("host", "hosts", header.hosts), ("status", "draft", ())):
        if field := header.fields.get(name):
            end = line_end(record.text, field.end)
            shares_line = any(field.end < other.start < end for other in header.fields.values())
            yield _label(field.end if shares_line else end, path, name, *values)
    if record.discussion_title:
        yield _label(record.discussion_title.end, "phases", "discussion")


def _roster_slots(record: Discussion) -> Iterator[Slot]:
    people = record.header.participants
    if not people:
        return
    starts = [*(person.start for person in people), len(record.text)]
    yield _label(min(record.header.lines["participants"].end, starts[0]), "participants", "participants")
    for index, person in enumerate(people):
        end = min(line_end(record.text, person.end), starts[index + 1])
        names = (person.name, person.skill, person.description, str(len(people)))
        is_row = record.text.endswith("|", person.end, end)
        yield _label(end, f"participants[{index}]", "participants", *names)._replace(is_fixed=is_row)


def _talk_slots(record: Discussion, phase: Phase, path: str) -> Iterator[Slot]:
    for index, turn in enumerate(phase.turns):
        slot = _value(turn.speech, f"{path}.turns[{index}]", "turn", *_names(record, turn.speaker))
        yield slot._replace(label_start=turn.start)
    # The writer puts skip notes last. One that stands earlier has no slot, and so keeps its place as a note.
    last_turn = phase.turns[-1].end if phase.turns else phase.start
    indexes = {name: index for index, name in enumerate(dict.fromkeys(skip.name for skip in phase.skips))}
    for skip in phase.skips:
        if skip.start >= last_turn and skip.name in indexes:
            yield _label(line_end(record.text, skip.end), f"{path}.skips[{indexes.pop(skip.name)}]", "skip", skip.name)


def _encore_slots(record: Discussion) -> Iterator[Slot]:
    title = record.encore_title
    if title and record.encores:
        yield _label(title.end, "encores", "encore")
    for index, encore in enumerate(record.encores):
        path = f"encores[{index}]"
        if encore.title.text and not (title and title.start <= encore.title.start < title.end):
            yield _label(line_end(record.text, encore.title.end), f"{path}.title", "encore", str(index + 1))
        if encore.question:
            yield _value(encore.question, f"{path}.question", "question")
        yield from _talk_slots(record, encore, path)
        if encore.summary:
            yield _value(encore.summary, f"{path}.summary", "summary", *record.header.hosts)


def _footer_slots(record: Discussion) -> Iterator[Slot]:
    """The footer that the writer makes, which it makes anew. Any other footer is a note."""
    for lang in ("en", "zh"):
        lines = fold(say("form.footer", lang, time="")).split("\n")
        before_time = r"\s+".join(map(re.escape, lines))
        if footer := re.search(rf"(?m)^{before_time}\d{{4}}-\d\d-\d\d \d\d:\d\d *$", record.folded):
            yield _value(Span(*footer.span()), "footer", "title")


def conclusion_slots(record: Discussion, conclusion: Conclusion, path: str) -> Iterator[Slot]:
    # A table with no title has its first row for one.
    titles = {kind: layer.title for kind, layer in conclusion.layers.items() if layer.title.end <= layer.content.start}
    if conclusion.title not in titles.values():
        titles["conclusion"] = conclusion.title
    for kind, title in titles.items():
        yield _label(title.end, f"{path}.titles.{kind}", kind)
    if conclusion.consensus and conclusion.consensus.text:
        yield _value(conclusion.consensus, f"{path}.consensus", "consensus")
    if conclusion.views:
        yield from _view_slots(record, conclusion, f"{path}.views")
    if conclusion.no_disagreement:
        content = conclusion.layers["disagreements"].content
        yield _label(line_end(record.text, content.start), f"{path}.disagreements.none", "none")
    for index, disagreement in enumerate(conclusion.disagreements):
        yield from _disagreement_slots(record, disagreement, f"{path}.disagreements[{index}]")


def _view_slots(record: Discussion, conclusion: Conclusion, path: str) -> Iterator[Slot]:
    above = record.text[conclusion.layers[VIEWS].content.start : conclusion.views[0].start]
    is_wide = False
    if heading := re.search(r"(?m)^(.*\|.*)\n[ |:]*-[ |:-]*$", above):
        is_wide = len(CELL_BORDER.split(heading[1].strip().strip("|"))) > _USUAL_COLUMNS
        start, end = (conclusion.layers[VIEWS].content.start + at for at in heading.span())
        yield Slot(end, end, f"{path}.columns", "columns", label_start=start, is_fixed=is_wide)
    for index, view in enumerate(conclusion.views):
        names = _names(record, view.holder)
        yield _value(view.view, f"{path}[{index}].view", "row", *names)._replace(is_fixed=is_wide)
        yield _value(view.dissent, f"{path}[{index}].disagreement", "row")._replace(is_fixed=is_wide)


def _disagreement_slots(record: Discussion, disagreement: Disagreement, path: str) -> Iterator[Slot]:
    names = [name for position in disagreement.positions for name in _names(record, position.holder)]
    yield _value(disagreement.topic, f"{path}.topic", "item")
    for index, position in enumerate(disagreement.positions):
        yield _value(position.claim, f"{path}.positions[{index}]", "position", *names)
    if disagreement.reason:
        yield _value(disagreement.reason, f"{path}.reason", "reason")


def _names(record: Discussion, person: Mention | None) -> tuple[str, ...]:
    """A person's name as the roster has it and, if it is no more than another name of theirs, as written."""
    if person is None:
        return ()
    written = _REMARK.sub("", record.folded[person.start : person.end]).strip(MARKS)
    return (person.name, written) if record.names.find(written) == person.name else (person.name,)
