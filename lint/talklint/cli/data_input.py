"""The JSON or YAML that an agent gives a writer. It is read whole, or refused."""

import json
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString

from talklint.cli.streams import read_text
from talklint.engine.schema import dotted, violations
from talklint.model.errors import UsageError
from talklint.text import yaml
from talklint.text.terminal import printable
from talklint.text.words import clip


def read_data(path: str, schema: str) -> Any:
    """The data in a file, or in standard input for `-`. The writer checks it against its `schema`."""
    text = read_text(path)
    try:
        # YAML would take JSON too, but for its escaped emoji.
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return _from_yaml(text, path, schema)


def as_yaml(data: Any) -> str:
    """`data` as `read_data` takes it, with each text on a line of its own, where any punctuation is safe."""
    writer, stream = YAML(), StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(_with_block_scalars(data), stream)
    text = stream.getvalue().rstrip("\n")
    # What a terminal must not be sent needs an escape, which a block of YAML can't hold.
    return text if printable(text, keep="\n\t") == text else json.dumps(data, indent=2)


def _with_block_scalars(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _with_block_scalars(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_block_scalars(item) for item in data]
    return LiteralScalarString(f"{data}\n") if isinstance(data, str) and data and not data.isalpha() else data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep only the last value of a repeated key. The YAML reader names the key and its line."""
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError
    return mapping


def _from_yaml(text: str, path: str, schema: str) -> Any:
    def mistake(key: str, offset: int, **values: Any) -> UsageError:
        return UsageError(f"input.{key}", path=path, line=text.count("\n", 0, max(offset, 0)) + 1, **values)

    try:
        data = yaml.load(text, booleans=("draft", "host", "skip"))
    except yaml.YamlError as error:
        key = "repeated-key" if error.cause == "duplicate-key" else "not-data"
        raise mistake(key, error.offset, cause=error.cause, detail=error.detail) from error
    for offset in yaml.misread(text):
        raise mistake("misread", offset, text=clip(text[offset:].partition("\n")[0]))
    for violation in violations(schema, data):
        if violation.case == "not-string":
            raise UsageError("input.not-text", path=path, field=dotted(violation.path), **violation.values)
    return data
