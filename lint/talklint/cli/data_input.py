"""The JSON or YAML that an agent gives a writer. It is read whole, or refused."""

import json
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from talklint.cli.streams import read_text
from talklint.model.errors import UsageError
from talklint.text import yaml
from talklint.text.terminal import printable
from talklint.text.words import clip


def read_data(path: str) -> Any:
    """The data in a file, or in standard input for `-`."""
    text = read_text(path)
    try:
        # YAML would take JSON too, but for its escaped emoji.
        return json.loads(text, object_pairs_hook=_without_repeats)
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


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep only the last value of a repeated key. The YAML reader names the key and its line."""
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError
    return mapping


def _from_yaml(text: str, path: str) -> Any:
    def mistake(key: str, offset: int, **values: Any) -> UsageError:
        return UsageError(f"input.{key}", path=path, line=text.count("\n", 0, max(offset, 0)) + 1, **values)

    try:
        data = yaml.load(text, booleans=("draft", "host", "skip"))
    except yaml.YamlError as error:
        key = "repeated-key" if error.cause == "duplicate-key" else "not-data"
        raise mistake(key, error.offset, cause=error.cause, detail=error.detail) from error
    for offset in yaml.misread(text):
        raise mistake("misread", offset, text=clip(text[offset:].partition("\n")[0]))
    return data
