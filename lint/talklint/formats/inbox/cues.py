"""The cues by which a ding is known in any shape: a sender, a recipient, an id, a time or a state.

Markup is blanked out first, so a bold line, a list, JSON and a line with `\\n` in it all look alike.
"""

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from talklint.formats.inbox.names import name_key, same_name
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

# Two cues have no value: a marker or a heading such as `## Ding 3`, and the place after a name where a message starts.
TITLE = "title"
MESSAGE = "message"
# The vocabulary's list of labels for each key of a ding's block
_LABEL_LISTS = {
    "from_persona": "ding-sender",
    "to_persona": "ding-recipient",
    "ding_id": "ding-id",
    "ding_at": "ding-time",
    "replied": "ding-state",
}
# A line end that a shell or an HTML page stood in for: \n, `n, <br>
LITERAL_NEWLINE = re.compile(r"\\[rn]|(?<=\S)`n|<br ?/?>")
# Emphasis, quotes, brackets, a tag such as <b>, and code that a sentence only mentions: see `replied: false`
_MARKUP = re.compile(r"""(?:(?<=\w )|(?<=[\w(]))`\w+: \w+`|</?[a-z]+>|(?<!\w)_+|_+(?!\w)|[*`"'“”「」{}\\]""")
_NAME = r"[^\W\d_][\w./-]{0,63}+"
_ID = r"[0-9a-f]{6}(?!\w)"
_TIME = r"\d{4}[^\d\s]\d[\w:+./-]*+"
# How the value of each key starts
_VALUES = {
    "from_persona": re.compile(rf"[ @\[]*({_NAME})"),
    "to_persona": re.compile(rf"[ @\[]*({_NAME})"),
    "ding_id": re.compile(rf"[ #]*(?:ding-)?({_ID})"),
    "ding_at": re.compile(rf" *({_TIME})"),
    "replied": re.compile(r"[^\w\n|]{0,8}(\w+)(?!/)"),
}
# More words after a value make it a phrase, such as "who sent it", unless they are the next label.
_MORE_WORDS = re.compile(r" +([^\W\d].{0,40})")
# | From | To |, then |---|---|, then the rows
_TABLE = re.compile(r"^(.*+)\n[ |:]*+-[ |:-]*+\n((?:[^|\n]*+\|.*+\n?)+)", re.MULTILINE)
_CELL = re.compile(r"[^|\n]+")
# basecamp → ridge-001
_ARROW = re.compile(rf"(?<![\w./-])({_NAME}) *+(?:→|[ -]->|=>) *+@?({_NAME})")
# A line that opens with a name: basecamp (2026-03-06): …, [2026-03-06] basecamp: …, - [ ] basecamp: …; but no signature
_OPENING_NAME = re.compile(
    rf"^(?![ —–―-]++\S++ ?@ *+{_TIME} *+$)(?P<marks>[^\w\n]{{0,12}}+)"
    rf"(?P<time_before>{_TIME}[^\w\n]++)?(?P<name>{_NAME})(?P<time_after>[^\w\n]++{_TIME})?",
    re.MULTILINE,
)
# <!-- ding-a7f3c2 -->, ## Ding 3
_TITLE = r"(?:<!-- *+|^#++ ++\W{{0,3}})(?:{ding})(?![a-z])[ #-]*+(?:(?P<id>{id})|(?![^\W\d]))"
# ## Ding 3 from basecamp, - [ ] From basecamp (2 May): Is it done?
_UNLABELLED_SENDER = (
    r"^[^a-z\n]{{0,12}}?(?:(?P<ding>{ding})[ #-]*+(?:{id}|\d*+)\W{{0,3}})?(?>{sender})(?![a-z_]) *+@?"
    r"(?P<name>{name})(?! +[^\W\d])(?P<message> *+(?:\([^()\n]{{0,40}}\))? *+:)?"
)


class Cue(NamedTuple):
    start: int
    end: int
    key: str
    value: str = ""
    """Folded. It stands at the end of the cue."""


class Cues:
    """Finds the cues with the words of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._keys = {label: key for key, name in _LABEL_LISTS.items() for label in vocabulary.words[name]}
        self._states = {
            word for name in ("flag-true", "flag-false", "ding-state-word") for word in vocabulary.words[name]
        }
        labels = vocabulary.either(*_LABEL_LISTS.values())
        self._label = re.compile(rf"(?<![a-z0-9])({labels}) *+[:=|]")
        words = {
            "ding": vocabulary.either("ding"),
            "sender": vocabulary.either("ding-sender"),
            "name": _NAME,
            "id": _ID,
        }
        self._title = re.compile(_TITLE.format(**words), re.MULTILINE)
        self._sender = re.compile(_UNLABELLED_SENDER.format(**words), re.MULTILINE)

    def find(self, text: str, owner: str, senders: Container[str]) -> list[Cue]:
        """`senders` are the `name_key`s of those who are known to write to this inbox."""
        plain = LITERAL_NEWLINE.sub(lambda found: "\n".rjust(len(found[0])), fold(text))
        plain = _MARKUP.sub(lambda found: " " * len(found[0]), plain)
        by_words = (*self._labelled(plain), *self._in_tables(plain), *self._unlabelled(plain))
        return sorted((*by_words, *_arrows(plain, owner), *_known_senders(plain, senders)))

    def _labelled(self, plain: str) -> Iterator[Cue]:
        for label in self._label.finditer(plain.replace("_", " ")):
            if value := self._value(plain, self._keys[label[1]], label.end()):
                yield Cue(label.start(), value.end(), self._keys[label[1]], value[1])

    def _in_tables(self, plain: str) -> Iterator[Cue]:
        for table in _TABLE.finditer(plain):
            keys = [self._keys.get(title.replace("_", " ").strip()) for title in _CELL.findall(table[1])]
            start = table.start(2)
            for row in table[2].split("\n"):
                for key, cell in zip(keys, _CELL.finditer(plain, start, start + len(row)), strict=False):
                    if key and (value := self._value(plain, key, cell.start())):
                        yield Cue(*value.span(), key, value[1])
                start += len(row) + 1

    def _value(self, plain: str, key: str, start: int) -> re.Match[str] | None:
        """The value at `start`, if it is one that `key` can have. A legend has a description there."""
        value = _VALUES[key].match(plain, start)
        if value is None or key in ("ding_id", "ding_at"):
            return value
        words = _MORE_WORDS.match(plain, value.end())
        if words and not self._label.match(words[1].replace("_", " ")):
            return None
        fits = value[1] in self._states if key == "replied" else value[1] not in self._keys
        return value if fits else None

    def _unlabelled(self, plain: str) -> Iterator[Cue]:
        for title in self._title.finditer(plain):
            yield Cue(*title.span(), "ding_id", title["id"]) if title["id"] else Cue(*title.span(), TITLE)
        for sender in self._sender.finditer(plain):
            yield Cue(*sender.span("name"), "from_persona", sender["name"])
            if sender["ding"]:
                yield Cue(*sender.span(), TITLE)
            if sender["message"]:
                yield Cue(*sender.span("message"), MESSAGE)


def _arrows(plain: str, owner: str) -> Iterator[Cue]:
    for arrow in _ARROW.finditer(plain):
        if same_name(arrow[2], owner):
            yield Cue(*arrow.span(1), "from_persona", arrow[1])
            yield Cue(*arrow.span(2), "to_persona", arrow[2])


def _known_senders(plain: str, senders: Container[str]) -> Iterator[Cue]:
    for line in _OPENING_NAME.finditer(plain):
        is_message = line["time_before"] or line["time_after"] or "[ ]" in line["marks"]
        if is_message and name_key(line["name"]) in senders:
            yield Cue(*line.span("name"), "from_persona", line["name"])
            yield Cue(line.end(), line.end(), MESSAGE)


cues_for = cache(Cues)
