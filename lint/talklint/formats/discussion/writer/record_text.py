"""The parts of a record in the protocol's own form, from the data that `parse` prints."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import product
from typing import NamedTuple

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.format import Data
from talklint.formats.discussion.model import CONSENSUS, LAYERS, OTHER, VIEWS, Discussion
from talklint.formats.discussion.reader.lines import is_structure
from talklint.model.span import Edit
from talklint.text.escape import escape, escape_field
from talklint.text.fold import fold
from talklint.writing.language import script_of

IN_PLACE, ITEMS_ANEW, LAYERS_ANEW = range(3)


def language_of(record: Discussion) -> str:
    """The language of the record's own labels, which may not be that of the people in it."""
    labels = [
        word for line in record.header.lines.values() for word in re.findall(r"\w+", record.text[slice(*line)])[:1]
    ]
    titles = [it.text for it in (record.header.title, *(phase.title for phase in record.phases)) if it]
    return script_of(" ".join((*labels, *titles)))


def labels_of(record: Discussion) -> dict[str, str]:
    """Someone known only by a nickname keeps it, since a turn under their own name would make it a stranger's."""
    labels = {name: name for name in record.names.exact.values()}
    for (form, name), turn in product(
        record.names.nicknames.items(), (it for each in record.phases for it in each.turns)
    ):
        if (at := record.folded.find(form, turn.start, turn.speech.start)) >= 0:
            labels[name] = record.text[at : at + len(form)]
    return labels


def line_end(text: str, at: int) -> int:
    return len(text) if (end := text.find("\n", at)) < 0 else end


def insertion(record: Discussion, after: int, *paragraphs: str) -> Edit:
    """The edit that puts these paragraphs below the line at the offset `after`."""
    at = line_end(record.text, after)
    return Edit(at, at, "".join(f"\n\n{paragraph}" for paragraph in paragraphs if paragraph))


def end_of_talk(record: Discussion, phases: int) -> int:
    """Where the first so many phases end."""
    return record.phases[phases - 1].end if phases else (record.discussion_title or record.header).end


def in_brackets(text: str) -> str:
    """Escape what would end a position, which is written in square brackets."""
    return re.sub(r"[\[\]\\]", r"\\\g<0>", text)


def cell(text: str) -> str:
    return escape_field(text).replace("|", "\\|")


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def ways_to_write(lang: str, labels: Mapping[str, str], config: Config) -> Iterator["RecordText"]:
    """From the most natural to the most cautious. A writer takes the first whose text reads back as it was meant."""
    for anew, escapes_every_line in product((IN_PLACE, ITEMS_ANEW, LAYERS_ANEW), (False, True)):
        yield RecordText(lang, labels, config, anew, escapes_every_line)


class RecordText(NamedTuple):
    """Writes users' words so that they stay text."""

    lang: str
    labels: Mapping[str, str]
    """For each person's name, what their turns are labelled with."""
    config: Config
    anew: int
    """How much of what exists it writes in the protocol's own form: nothing, a changed item, or its whole layer."""
    escapes_every_line: bool

    def word(self, key: str, **values: object) -> str:
        return say(f"form.{key}", self.lang, **values)

    def _is_structure(self, line: str) -> bool:
        is_suspect = self.escapes_every_line and bool(fold(line).strip(" \t"))
        return is_suspect or is_structure(line, [*map(fold, self.labels.values())], self.config.vocabulary)

    def _speech(self, label: str, text: str) -> str:
        # The first line follows its label, where it can't be structure.
        first = escape(text, lambda line: False).partition("\n")[0]
        _, newline, rest = escape(text, self._is_structure).partition("\n")
        return label + self.word("colon") + first + newline + rest

    def label(self, key: str) -> str:
        return f"**{self.word(key)}**{self.word('colon')}"

    def _header_lines(self, record: Data, host_line: str) -> Iterator[str]:
        yield self.label("date") + record["date"]
        yield from (self.label(key) + escape_field(record[key]) for key in ("topic", "continues") if key in record)
        yield from (self.label("participants").rstrip(), *map(self._participant, record["participants"]), "")
        yield host_line or self.label("host") + escape_field(self.word("hosts", names=record["hosts"]))
        if state := "in-progress" if record["draft"] else "ended-early" if record["ended_early"] else None:
            yield self.label("status") + self.word(state)

    def _participant(self, person: Data) -> str:
        name = self.word("with-skill", **person) if person["skill"] else person["name"]
        gap = "" if name.endswith("）") else " "
        return f"- {name}{gap}- {escape_field(person['description'])}" if person["description"] else f"- {name}"

    def _title(self, marks: str, usual: str, given: str, is_doubtful: bool) -> str:
        """The given title. If that may not be understood, it follows the usual one."""
        title = escape_field(given) or usual
        if is_doubtful and not fold(title).startswith(fold(usual)):
            title = self.word("with-remark", text=usual, remark=title)
        return f"{marks} {title}"

    def turn(self, turn: Data) -> str:
        label = f"**{self.labels.get(turn['speaker'], turn['speaker'])}**"
        is_role = fold(turn["speaker"]) in self.config.vocabulary.sets["host"]
        if turn.get("follow_up") or (turn["host"] and not is_role):
            label = self.word("as-follow-up" if turn.get("follow_up") else "as-host", label=label)
        return self._speech(label, turn["text"])

    def _talk(self, phase: Data) -> list[str]:
        return [*map(self.turn, phase["turns"]), *(self.word("skip", name=name) for name in phase["skips"])]

    def _phase(self, phase: Data) -> str:
        kind, title = phase["kind"], phase["title"]
        is_named = kind != OTHER and self.config.vocabulary.has(kind, fold(title))
        is_doubtful = self.anew >= (LAYERS_ANEW if is_named else ITEMS_ANEW)
        return _paragraphs(self._title("###", self.word(kind), title, is_doubtful), *self._talk(phase))

    def encore(self, encore: Data, index: int, opens: bool) -> str:
        question, summary = encore["question"], encore["summary"]
        return _paragraphs(
            f"## {self.word('encore')}" if opens else "",
            f"### {self.word('encore-round', number=index + 1)}",
            question and self._speech(f"**{self.word('question')}**", question),
            *self._talk(encore),
            summary and self._speech(f"**{self.word('summary')}**", summary),
        )

    def conclusion(self, conclusion: Data) -> str:
        title = "" if conclusion.get("amendment") else f"## {self.word('conclusion')}"
        return _paragraphs(title, *(self.layer(it, self.content(it, conclusion)) for it in LAYERS if it in conclusion))

    def layer(self, kind: str, content: str) -> str:
        return content and self.word(kind) + ("\n" if kind in (CONSENSUS, VIEWS) else "\n\n") + content

    def content(self, kind: str, conclusion: Data) -> str:
        """What stands under the title of one layer."""
        if kind == CONSENSUS:
            return escape(conclusion[kind], self._is_structure)
        if kind == VIEWS:
            cells = (map(cell, (it["participant"], it["view"], it["disagreement"])) for it in conclusion[kind])
            rows = "".join(f"\n| {' | '.join(row)} |" for row in cells)
            return rows and self.word("columns") + rows
        items = (self.item(it, number) for number, it in enumerate(conclusion[kind], 1))
        return _paragraphs(*items) or self.word("none")

    def item(self, disagreement: Data, number: int) -> str:
        topic = escape_field(disagreement["topic"])
        if self._is_structure(topic) and not topic.startswith("\\"):
            topic = f"\\ {topic}"
        details = {
            "positions": " ".join(map(self._position, disagreement["positions"])),
            "reason": escape_field(disagreement["reason"]),
        }
        bullet = "\n" + " " * len(f"{number}. ") + "- "
        return f"{number}. {topic}" + "".join(
            bullet + self.word(key) + self.word("colon") + it for key, it in details.items() if it
        )

    def has_verb(self, position: str) -> bool:
        return fold(position).startswith(self.config.vocabulary.words["stance"])

    def _position(self, position: Data) -> str:
        name, claim = position["participant"], in_brackets(escape_field(position["position"]))
        connective = self.word("colon") if self.escapes_every_line or self.has_verb(claim) else self.word("holds")
        return f"[{name}{connective}{claim}]" if name else f"[{claim}]"

    def footer(self) -> str:
        return self.word("footer", time=f"{datetime.now():%Y-%m-%d %H:%M}")

    def record(self, record: Data) -> str:
        """The notes are Markdown. They go under a heading of their own, escaped only if they would be read as data."""
        conclusions, title = list(map(self.conclusion, record["conclusions"])), record.get("title", "")
        notes = [note["text"] for note in record.get("notes", ()) if note["text"]]
        # A remark on the host's line may say who hosts which round, so that line stays in the header.
        host_line = next((it for it in notes if it.startswith(self.label("host")) and not self.anew), "")
        notes = [escape(it, self._is_structure) if self.escapes_every_line else it for it in notes if it != host_line]
        return (
            _paragraphs(
                self._title(
                    "#", self.word("title"), title, not self.config.vocabulary.has("record-title", fold(title))
                ),
                "\n".join(self._header_lines(record, host_line)),
                f"## {self.word('discussion')}",
                *map(self._phase, record["phases"]),
                *conclusions[:1],
                *(self.encore(each, index, opens=index == 0) for index, each in enumerate(record["encores"])),
                *conclusions[1:],
                f"## {self.word('notes')}" if notes else "",
                *notes,
                "" if record["draft"] else self.footer(),
            )
            + "\n"
        )
