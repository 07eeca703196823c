"""The parts of a record in the protocol's own form, from the data that `parse` prints."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from talklint.catalogue import say
from talklint.engine.format import Data
from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, OTHER, VIEWS
from talklint.formats.discussion.reader.page import PLAIN, TEXT, scan
from talklint.text.escape import escape, escape_field
from talklint.text.fold import fold
from talklint.text.markdown import FENCE_LINE, conflict_marker
from talklint.text.vocabulary import Vocabulary

# The lists of words that can make a plain line a title, a label or a note
_STRUCTURE_WORDS = ("host", "skip", "summary", "user", "footer")


class RecordText:
    """Escapes only the lines that look like structure or, when `wary`, every line."""

    def __init__(self, lang: str, names: Sequence[str], vocabulary: Vocabulary, wary: bool) -> None:
        self._lang = lang
        self._names = [fold(name) for name in names[:50]]
        self._vocabulary = vocabulary
        self._wary = wary
        self._colon = ": " if lang == "en" else "："

    def _say(self, key: str, **values: object) -> str:
        return say(f"form.{key}", self._lang, **values)

    def _is_structure(self, line: str) -> bool:
        folded = fold(line)
        for scanned in scan(folded):
            if self._wary or scanned.level or scanned.style not in (TEXT, PLAIN) or scanned.indent > 3:
                return True
            if FENCE_LINE.match(folded) or conflict_marker(line) or self._vocabulary.has("skip", folded):
                return True
            label = scanned.label
            return any(name in label for name in self._names) or bool(self._vocabulary.find(label, *_STRUCTURE_WORDS))
        # A line of quote marks alone counts as blank.
        return ">" in folded

    def _labelled(self, label: str, text: str) -> str:
        # The first line follows its label, where it can't be structure.
        first = escape(text, lambda line: False).partition("\n")[0]
        _, line_end, rest = escape(text, self._is_structure).partition("\n")
        return f"{label}{self._colon}{first}{line_end}{rest}"

    def _field(self, key: str, value: str) -> str:
        return f"**{self._say(key)}**{self._colon}{escape_field(value)}".rstrip(" ")

    def header(self, record: Data) -> str:
        lines = [
            f"# {self._say('title')}",
            "",
            self._field("date", record["date"]),
            self._field("topic", record["topic"]),
        ]
        lines += [self._field("continues", record["continues"])] if "continues" in record else []
        lines += [self._field("participants", ""), *map(self._participant, record["participants"]), ""]
        lines.append(self._field("host", (", " if self._lang == "en" else "、").join(record["hosts"])))
        lines += [self._field("status", self._say("in-progress"))] if record["draft"] else []
        return "\n".join((*lines, "", f"## {self._say('discussion')}"))

    def _participant(self, person: Data) -> str:
        name = self._say("with-skill", **person) if person["skill"] else person["name"]
        gap = "" if name.endswith("）") else " "
        return f"- {name}{gap}- {escape_field(person['description'])}" if person["description"] else f"- {name}"

    def phase_title(self, kind: str, title: str = "", marks: str = "###") -> str:
        return f"{marks} {escape_field(title) if kind == OTHER and title else self._say(kind)}"

    def turn(self, turn: Data) -> str:
        label = f"**{turn['speaker']}**"
        is_role = fold(turn["speaker"]) in self._vocabulary.sets["host"]
        return self._labelled(
            self._say("as-host", label=label) if turn["host"] and not is_role else label, turn["text"]
        )

    def skip(self, name: str) -> str:
        return self._say("skip", name=name)

    def _talk(self, phase: Data) -> list[str]:
        return [*map(self.turn, phase["turns"]), *map(self.skip, phase["skips"])]

    def phase(self, phase: Data) -> str:
        return "\n\n".join((self.phase_title(phase["kind"], phase.get("title", "")), *self._talk(phase)))

    def encore(self, encore: Data, number: int, opens: bool) -> str:
        parts = [f"## {self._say('encore')}"] if opens else []
        parts.append(f"### {self._say('encore-round', number=number)}")
        parts += [self._labelled(f"**{self._say('question')}**", encore["question"])] if encore["question"] else []
        parts += self._talk(encore)
        parts += [self._labelled(f"**{self._say('summary')}**", encore["summary"])] if encore["summary"] else []
        return "\n\n".join(parts)

    def layers(self, conclusion: Data) -> dict[str, str]:
        rows = [self._row(view["participant"], view["view"], view["disagreement"]) for view in conclusion["views"]]
        items = ["\n".join(self._disagreement(*each)) for each in enumerate(conclusion["disagreements"], 1)]
        return {
            CONSENSUS: escape(conclusion["consensus"], self._is_structure),
            VIEWS: "\n".join((self._say("columns"), "|--------|---------|--------|", *rows)) if rows else "",
            DISAGREEMENTS: "\n\n".join(items) or self._say("none"),
        }

    def conclusion(self, conclusion: Data) -> str:
        parts = [f"## {self._say('conclusion')}"]
        for kind, content in self.layers(conclusion).items():
            gap = "\n\n" if kind == DISAGREEMENTS else "\n"
            parts += [self._say(kind) + gap + content] if content else []
        return "\n\n".join(parts)

    @staticmethod
    def _row(*cells: str) -> str:
        return "| " + " | ".join(escape_field(cell).replace("|", "\\|") for cell in cells) + " |"

    def _disagreement(self, number: int, disagreement: Data) -> Iterator[str]:
        indent = " " * len(f"{number}. ")
        topic = escape_field(disagreement["topic"])
        yield f"{number}. \\ {topic}" if self._is_structure(topic) and topic[0] != "\\" else f"{number}. {topic}"
        if disagreement["positions"]:
            positions = " ".join(map(self._position, disagreement["positions"]))
            yield f"{indent}- {self._say('positions')}{self._colon}{positions}"
        if disagreement["reason"]:
            yield f"{indent}- {self._say('reason')}{self._colon}{escape_field(disagreement['reason'])}"

    def _position(self, position: Data) -> str:
        name, claim = position["participant"], re.sub(r"[\[\]\\]", r"\\\g<0>", escape_field(position["position"]))
        has_verb = fold(claim).startswith(self._vocabulary.words["stance"])
        connective = self._colon if self._wary or has_verb else self._say("holds")
        return f"[{name}{connective}{claim}]" if name else f"[{claim}]"

    def footer(self) -> str:
        now = f"{datetime.now():%Y-%m-%d %H:%M}"
        return "\n".join(("---", self._field("generated-by", self._say("generator")), self._field("generated-at", now)))

    def record(self, record: Data) -> str:
        conclusions = [self.conclusion(each) for each in record["conclusions"]]
        encores = [self.encore(each, number, number == 1) for number, each in enumerate(record["encores"], 1)]
        parts = [self.header(record), *map(self.phase, record["phases"]), *conclusions[:1], *encores, *conclusions[1:]]
        return "\n\n".join((*parts, *([] if record["draft"] else [self.footer()]))) + "\n"
