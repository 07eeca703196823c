"""YAML with every scalar kept as source text, so that an id like 007350 or 53e237 stays an id."""

import json
import re
from collections.abc import Container, Iterator
from itertools import count, pairwise, takewhile
from typing import Any

from ruamel.yaml import cyaml, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

MAX_NESTING = 20
MAX_ALIASES = 20
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
# view, position-1-2
_PLAIN_KEY = re.compile(r"[\w-]+", re.ASCII)
_COMMENT = re.compile(r"#.*")
# In double quotes, an escape that takes a word's first letter: C:\temp, C:\new. Not \u4f60, or the \n of `One.\nTwo.`
_ESCAPED_LETTER = re.compile(r"\\(?:n[a-z]|[^\W\dnuUx])")

Offsets = dict[str, tuple[int, int, int]]
"""For each key of a mapping: where the key starts, where its value starts, and where the value ends."""


class YamlError(Exception):
    def __init__(self, cause: str, detail: str, offset: int) -> None:
        super().__init__(cause, detail, offset)
        self.cause, self.detail, self.offset = cause, detail, offset


def _events(text: str) -> Iterator[Any]:
    # ruamel.yaml does not document its C parser, so pyproject.toml bounds the versions that are known to have it.
    # Its composer would build the tree for us, but makes reading a ding a third slower.
    return iter(cyaml.CParser(text).get_event, None)  # type: ignore[attr-defined]


class _Document:
    def __init__(self, text: str, booleans: Container[str]) -> None:
        self._events, self._booleans = _events(text), booleans
        self._anchors: dict[str, Any] = {}
        self._aliases = count(1)
        self.offsets: Offsets = {}
        try:
            starts = (event for event in self._events if isinstance(event, events.DocumentStartEvent))
            self.value: Any = next(starts, None) and self._node(next(self._events), 0)
            if second := next(starts, None):
                raise YamlError("syntax", "more than one document", second.start_mark.index)
        except MarkedYAMLError as error:
            # An unclosed quote or a missing colon is noticed late, so prefer the place where it began.
            begun = error.context_mark if "scanning" in (error.context or "") else None
            raise YamlError("syntax", error.problem or "", (begun or error.problem_mark).index) from error
        except ReaderError as error:
            offset = len(text.encode()[: error.position].decode(errors="ignore"))
            raise YamlError("syntax", error.reason, offset) from error

    def _node(self, event: Any, depth: int) -> Any:
        if isinstance(event, events.ScalarEvent):
            value = event.value
        elif isinstance(event, events.AliasEvent):
            value = self._alias(event)
        elif depth >= MAX_NESTING:
            raise YamlError("nesting", str(MAX_NESTING), event.start_mark.index)
        elif isinstance(event, events.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            items = takewhile(lambda item: not isinstance(item, events.SequenceEndEvent), self._events)
            value = [self._node(item, depth + 1) for item in items]
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while isinstance(key := next(self._events), events.ScalarEvent):
            if key.value in mapping:
                raise YamlError("duplicate-key", key.value, key.start_mark.index)
            value = self._node(event := next(self._events), depth)
            is_flag = key.value in self._booleans and isinstance(value, str) and not getattr(event, "style", "")
            mapping[key.value] = _BOOLEANS.get(value, value) if is_flag else value
            if depth == 1:
                self.offsets[key.value] = key.start_mark.index, event.start_mark.index, event.end_mark.index
        if not isinstance(key, events.MappingEndEvent):
            raise YamlError("syntax", "a key must be plain text", key.start_mark.index)
        return mapping

    def _alias(self, event: Any) -> Any:
        if next(self._aliases) > MAX_ALIASES:
            raise YamlError("aliases", str(MAX_ALIASES), event.start_mark.index)
        if event.anchor not in self._anchors:
            raise YamlError("syntax", f"unknown alias *{event.anchor}", event.start_mark.index)
        return self._anchors[event.anchor]


def load(text: str, booleans: Container[str] = ()) -> Any:
    """Parse one document. Only the values of the keys in `booleans` can be true or false."""
    return _Document(text, booleans).value


def load_mapping(text: str, booleans: Container[str] = ()) -> tuple[dict[str, Any], Offsets]:
    if not isinstance((document := _Document(text, booleans)).value, dict):
        raise YamlError("not-a-mapping", "", 0)
    return document.value, document.offsets


def misread(text: str) -> Iterator[int]:
    """Where, in a document that loads, YAML takes for its own syntax what may be part of a text.

    Whatever lies in a text or next to it must end up in a value. Comments elsewhere are comments.
    """
    indents = [0]
    for event, following in pairwise(_events(text)):
        if isinstance(event, events.CollectionStartEvent):
            indents.append(event.start_mark.column)
        elif isinstance(event, events.CollectionEndEvent):
            indents.pop()
            continue
        elif isinstance(event, events.ScalarEvent) and _is_misread(event, following, text):
            yield event.start_mark.index
        is_by_text = events.ScalarEvent in (type(event), type(following))
        if is_by_text and not isinstance(following, events.CollectionStartEvent):
            for comment in _COMMENT.finditer(text, event.end_mark.index, following.start_mark.index):
                column = comment.start() - text.rfind("\n", 0, comment.start()) - 1
                if column > indents[-1] or comment[0].lstrip("#")[:1].strip():
                    yield comment.start()


def _is_misread(scalar: Any, following: Any, text: str) -> bool:
    """Whether a scalar has lost letters to a tag, an anchor, a comment or an escape, or is words that became a key."""
    gap = text[scalar.end_mark.index : following.start_mark.index].strip()
    written = text[scalar.start_mark.index : scalar.end_mark.index]
    has_comment = scalar.style in ("|", ">") and "#" in written.partition("\n")[0]
    has_escape = scalar.style == '"' and _ESCAPED_LETTER.search(written.replace("\\\\", ""))
    if scalar.tag or scalar.anchor or has_comment or has_escape:
        return True
    if gap.startswith(":"):
        return not _PLAIN_KEY.fullmatch(scalar.value)
    # Between braces, a comma makes a key of the next words, with no colon and no value.
    return not gap and following.start_mark.index == following.end_mark.index and hasattr(following, "value")


def quoted(text: str) -> str:
    """`text` as a double-quoted scalar on one line, hiding what persona_ding.py searches for."""
    scalar = "".join(
        character if character.isprintable() or character == "\u3000" else ascii(character)[1:-1]
        for character in json.dumps(text, ensure_ascii=False)
    )
    return scalar.replace("replied: ", "replied\\x3a ").replace("<!--", "\\x3c!--")
