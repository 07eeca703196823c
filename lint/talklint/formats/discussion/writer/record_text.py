"""The parts of a record in the protocol's own form, from the data that `parse` prints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from textwrap import dedent

from talklint.catalogue import say
from talklint.engine.format import Data
from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, VIEWS
from talklint.formats.discussion.notes import ABOVE, AFTER, BELOW, END, LABEL, Note
from talklint.formats.discussion.reader.structure import is_structure
from talklint.formats.discussion.writer.placing import Caution, NotePlacer
from talklint.text.escape import escape, escape_field
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

# What would end a position, which is written in square brackets
_BRACKET_OR_BACKSLASH = re.compile(r"[\[\]\\]")


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


class RecordText:
    """Writes users' words so that they stay text, and `notes` as they were written."""

    def __init__(
        self, lang: str, names: Sequence[str], vocabulary: Vocabulary, caution: Caution, notes: Iterable[Note] = ()
    ) -> None:
        self._lang = lang
        self._names = [fold(name) for name in names[:50]]
        self._vocabulary = vocabulary
        self._caution = caution
        self.notes = NotePlacer(notes, caution)
        self._colon = self.word("colon")

    def word(self, key: str, **values: object) -> str:
        return say(f"form.{key}", self._lang, **values)

    def _is_structure(self, line: str) -> bool:
        if self._caution.escapes_every_line and fold(line).strip(" \t"):
            return True
        return is_structure(line, self._names, self._vocabulary)

    def _speech(self, path: str, label: str, text: str) -> str:
        # The first line follows its label, where it can't be structure.
        first = escape(text, lambda line: False).partition("\n")[0]
        _, line_end, rest = escape(text, self._is_structure).partition("\n")
        return self.notes.around(path, label + self._colon, first + line_end + rest)

    def label(self, key: str) -> str:
        return f"**{self.word(key)}**{self._colon}"

    def _header_lines(self, record: Data) -> Iterator[str]:
        around = self.notes.around
        yield around("date", self.label("date") + record["date"])
        for key in ("topic", "continues"):
            if key in record:
                yield around(key, self.label(key), escape_field(record[key]))
        yield around("participants", self.label("participants").rstrip())
        for index, person in enumerate(record["participants"]):
            yield around(f"participants[{index}]", self._participant(person))
        yield ""
        yield around("hosts", self.label("host") + escape_field(self.word("hosts", names=record["hosts"])))
        state = "in-progress" if record.get("draft") else "ended-early" if "ended_early" in record else None
        if status := around("draft", self.label("status") + self.word(state) if state else ""):
            yield status

    def _participant(self, person: Data) -> str:
        name = self.word("with-skill", **person) if person["skill"] else person["name"]
        gap = "" if name.endswith("）") else " "
        return f"- {name}{gap}- {escape_field(person['description'])}" if person["description"] else f"- {name}"

    def _title(self, path: str, marks: str, usual: str, given: str, is_doubtful: bool) -> str:
        """The given title. If that may not be understood, it follows the usual one."""
        title = escape_field(given) or usual
        if is_doubtful and not fold(title).startswith(fold(usual)):
            title = self.word("with-remark", text=usual, remark=title)
        return self.notes.around(path, f"{marks} ", title)

    def turn(self, turn: Data, path: str = "") -> str:
        label = f"**{turn['speaker']}**"
        is_role = fold(turn["speaker"]) in self._vocabulary.sets["host"]
        if turn["host"] and not is_role:
            label = self.word("as-host", label=label)
        return self._speech(path, label, turn["text"])

    def _talk(self, phase: Data, path: str) -> list[str]:
        turns = [self.turn(turn, f"{path}.turns[{index}]") for index, turn in enumerate(phase["turns"])]
        # A skip note among the turns, or a turn that is one, is not repeated after them.
        lines = "\n".join(turns).split("\n") if phase["skips"] else []
        noted = " ".join(line for line in lines if self._vocabulary.has("skip", fold(line)))
        is_trusted = not self._caution.clears(path)
        skips = [
            self.notes.around(f"{path}.skips[{index}]", self.word("skip", name=name))
            for index, name in enumerate(phase["skips"])
            if not (is_trusted and name in noted and not self.notes.texts(f"{path}.skips[{index}]", LABEL))
        ]
        return [*turns, *skips]

    def _phase(self, phase: Data, path: str) -> str:
        title = self._title(
            f"{path}.title", "###", self.word(phase["kind"]), phase["title"], self._caution.clears(path)
        )
        return _paragraphs(title, *self._talk(phase, path))

    def encore(self, encore: Data, index: int, opens: bool) -> str:
        path = f"encores[{index}]"
        question, summary = encore["question"], encore["summary"]
        return _paragraphs(
            self.notes.around("encores", f"## {self.word('encore')}") if opens else "",
            self.notes.around(f"{path}.title", f"### {self.word('encore-round', number=index + 1)}"),
            question and self._speech(f"{path}.question", f"**{self.word('question')}**", question),
            *self._talk(encore, path),
            summary and self._speech(f"{path}.summary", f"**{self.word('summary')}**", summary),
        )

    def conclusion(self, conclusion: Data, index: int, bold_topics: bool = False) -> str:
        path = f"conclusions[{index}]"
        contents = {
            CONSENSUS: escape(conclusion.get(CONSENSUS, ""), self._is_structure),
            VIEWS: self._table(conclusion[VIEWS], f"{path}.views"),
        }
        if DISAGREEMENTS in conclusion:
            contents[DISAGREEMENTS] = self._list(conclusion[DISAGREEMENTS], f"{path}.disagreements", bold_topics)
        title = "" if conclusion["amendment"] else f"## {self.word('conclusion')}"
        layers = [self._layer(kind, content, path) for kind, content in contents.items() if content]
        return _paragraphs(self.notes.around(f"{path}.titles.conclusion", title), *layers)

    def _layer(self, kind: str, content: str, path: str) -> str:
        title = self.notes.around(f"{path}.titles.{kind}", self.word(kind))
        body = self.notes.around(f"{path}.{kind}", "", content)
        is_tight = title == self.word(kind) and kind != DISAGREEMENTS and body.startswith(content)
        return f"{title}\n{body}" if is_tight else _paragraphs(title, body)

    def _table(self, views: Sequence[Data], path: str) -> str:
        if not views:
            return ""
        rows = [self.notes.around(f"{path}.columns", self.word("columns"))]
        for index, view in enumerate(views):
            name, claim, dissent = (_cell(view[key]) for key in ("participant", "view", "disagreement"))
            start = self.notes.around(f"{path}[{index}].view", f"| {name} | ", claim)
            rows.append(start + self.notes.around(f"{path}[{index}].disagreement", " | ", dissent, " |"))
        return "\n".join(rows)

    def _list(self, disagreements: Sequence[Data], path: str, bold: bool) -> str:
        items = ["\n".join(self._item(each, at + 1, f"{path}[{at}]", bold)) for at, each in enumerate(disagreements)]
        return _paragraphs(*items) or self.notes.around(f"{path}.none", self.word("none"))

    def _item(self, disagreement: Data, number: int, path: str, bold: bool) -> Iterator[str]:
        bullet = " " * len(f"{number}. ") + "- "
        topic = escape_field(disagreement["topic"])
        if self._is_structure(topic) and not topic.startswith("\\"):
            topic = f"\\ {topic}"
        elif bold and "*" not in topic and not any(self.notes.texts(f"{path}.topic", it) for it in (LABEL, AFTER)):
            topic = f"**{topic}**"
        yield self.notes.around(f"{path}.topic", f"{number}. ", topic)
        if positions := " ".join(map(self._position, disagreement["positions"])):
            yield self.notes.around(f"{path}.positions", bullet + self.word("positions") + self._colon, positions)
        if reason := escape_field(disagreement["reason"]):
            yield self.notes.around(f"{path}.reason", bullet + self.word("reason") + self._colon, reason)

    def _position(self, position: Data) -> str:
        name = position["participant"]
        claim = _BRACKET_OR_BACKSLASH.sub(r"\\\g<0>", escape_field(position["position"]))
        has_verb = fold(claim).startswith(self._vocabulary.words["stance"])
        connective = self._colon if self._caution.escapes_every_line or has_verb else self.word("holds")
        return f"[{name}{connective}{claim}]" if name else f"[{claim}]"

    def left_over_notes(self) -> str:
        """The notes that have no place in the text so far, under a heading."""
        notes = [self._moved(note) for note in self.notes.left_over()]
        return _paragraphs(f"## {self.word('notes')}", *notes) if notes else ""

    def _moved(self, note: Note) -> str:
        is_block = note.place in (ABOVE, BELOW)
        text = dedent(note.text).strip("\n") if is_block else note.text.strip(" |\n")
        if self._caution.clears_every_area and self._caution.escapes_every_line:
            text = escape(text, self._is_structure)
        if not note.subject:
            return text
        return self.word("lines-about" if is_block else "words-about", subject=escape_field(note.subject), text=text)

    def footer(self) -> str:
        return self.word("footer", time=f"{datetime.now():%Y-%m-%d %H:%M}")

    def record(self, record: Data) -> str:
        conclusions = [self.conclusion(each, index) for index, each in enumerate(record["conclusions"])]
        title = record.get("title", "")
        body = _paragraphs(
            self._title("title", "#", self.word("title"), title, not self._vocabulary.has("record-title", fold(title))),
            "\n".join(self._header_lines(record)),
            self.notes.around("phases", f"## {self.word('discussion')}"),
            *(self._phase(phase, f"phases[{index}]") for index, phase in enumerate(record["phases"])),
            *conclusions[:1],
            *(self.encore(each, index, opens=index == 0) for index, each in enumerate(record["encores"])),
            *conclusions[1:],
        )
        end = self.notes.around(END, "").rstrip()
        has_footer = self._vocabulary.has("footer", fold(end)) and not self.notes.texts("footer", ABOVE)
        footer = self.notes.around("footer", "" if record.get("draft") or has_footer else self.footer())
        return _paragraphs(body, self.left_over_notes(), footer, end) + "\n"


def _cell(text: str) -> str:
    return escape_field(text).replace("|", "\\|")
