"""The JSON or YAML that an agent gives a writer, and the usual ways in which YAML goes wrong."""

import json
import re
from collections.abc import Iterator
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from talklint.cli.streams import read_text
from talklint.model.errors import UsageError
from talklint.text import yaml
from talklint.text.terminal import printable
from talklint.text.words import clip

# The #42 of `text: see issue #42`, where YAML starts a comment
_FIRST_HASH_WORD = re.compile(r"(?m)^[ \t]*+[^#\s].*?[ \t](#\w+)")
# #42
_HASH_WORD = re.compile(r"#\w+")
# The view of `view: …`
_WORD_BEFORE_COLON = re.compile(r"(?<![\w-])([\w-]++)[\"']? *:")
# view, position-1-2
_PLAIN_KEY = re.compile(r"[\w-]+", re.ASCII)


def read_data(path: str) -> Any:
    """The data in a file, or in standard input for `-`."""
    text = read_text(path)
    try:
        # YAML would take JSON too, but for its escaped emoji.
        return json.loads(text)
    except (ValueError, RecursionError):
        return _from_yaml(text, path)


def as_yaml(data: Any) -> str:
    """`data` as `read_data` takes it, with each text on a line of its own, where any punctuation is safe."""
    writer, text = YAML(), StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(_with_block_scalars(data), text)
    # What a terminal must not be sent stands only in double quotes, which allow an escape.
    return "".join(it if _is_printable(it) else f"\\U{ord(it):08x}" for it in text.getvalue().rstrip("\n"))


def _with_block_scalars(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_block_scalars(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_block_scalars(item) for item in data]
    if not isinstance(data, str) or not data or data.isalpha():
        return data
    return LiteralScalarString(f"{data}\n") if _is_printable(data) else DoubleQuotedScalarString(data)


def _is_printable(text: str) -> bool:
    return printable(text, keep="\n\t") == text


def _from_yaml(text: str, path: str) -> Any:
    def mistake(key: str, offset: int, **values: Any) -> UsageError:
        return UsageError(f"record.{key}", path=path, line=text.count("\n", 0, max(offset, 0)) + 1, **values)

    try:
        data = yaml.load(text, booleans=("draft", "host", "skip"))
    except yaml.YamlError as error:
        raise mistake("not-data", error.offset, problem=f"{error.cause}: {error.detail}") from error
    if (key := next(_stray_keys(data, set(_WORD_BEFORE_COLON.findall(text))), None)) is not None:
        raise mistake("text-as-key", text.find(key), text=clip(key))
    kept = set(_HASH_WORD.findall(json.dumps(data, ensure_ascii=False)))
    if lost := next((word for word in _FIRST_HASH_WORD.finditer(text) if word[1] not in kept), None):
        raise mistake("text-as-comment", lost.start(1), text=clip(lost[1]))
    return data


def _stray_keys(data: Any, before_colons: set[str]) -> Iterator[str]:
    """The pieces of text that a colon, or a comma between braces, has turned into keys."""
    if isinstance(data, dict):
        yield from (key for key in data if not _PLAIN_KEY.fullmatch(key) or key not in before_colons)
        data = list(data.values())
    for item in data if isinstance(data, list) else ():
        yield from _stray_keys(item, before_colons)
