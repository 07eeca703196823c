"""The data files, and messages in the user's language."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import rtoml

_FIELD = re.compile(r"\{([a-z_-]+)\}")

Wording = str | Mapping[str, str]


class Term(str):
    """A message's key, used as a value in another message and translated with it."""

    values: Mapping[str, object] = {}

    def filled(self, **values: object) -> "Term":
        term = Term(self)
        term.values = values
        return term


def data_path(package: str, *names: str) -> str:
    # importlib.resources would add a tenth to the time of a whole check.
    return os.path.join(import_module(f"talklint.{package}").__path__[0], *names)


def read_toml(path: str) -> dict[str, Any]:
    with open(path, "rb", buffering=0) as file:
        return rtoml.loads(file.read().decode())


@cache
def data_file(name: str) -> dict[str, Any]:
    return read_toml(data_path("rules", f"{name}.toml"))


def data_files(folder: str) -> dict[str, dict[str, Any]]:
    """The TOML files in a folder of rules/, by name."""
    names = sorted(
        name.removesuffix(".toml") for name in os.listdir(data_path("rules", folder)) if name.endswith(".toml")
    )
    return {name: data_file(f"{folder}/{name}") for name in names}


@cache
def script_converter(name: str) -> Callable[[str], str]:
    """The OpenCC conversion of this name, such as `t2s`."""
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(name).convert
    return convert


@cache
def traditional(text: str) -> str:
    """Simplified Chinese as it is written in Taiwan."""
    text = script_converter("s2twp")(text)
    for wrong, right in data_file("traditional").items():
        text = text.replace(wrong, right)
    return text


def translate(wording: Wording, lang: str) -> str:
    if isinstance(wording, str):
        return wording
    text = wording["en"] if "en" in wording and (lang == "en" or "zh" not in wording) else wording["zh"]
    return traditional(text) if lang in ("zh-Hant", "zh-TW") else text


def _spell(value: object, lang: str) -> str:
    if isinstance(value, Term):
        return say(value, lang, **value.values)
    if isinstance(value, list | tuple):
        return (", " if lang == "en" else "、").join(_spell(item, lang) for item in value)
    return str(value)


def fill(wording: Wording, lang: str, values: Mapping[str, object]) -> str:
    """Fill in each `{field}`. Other braces stay, since users write messages too."""
    return _FIELD.sub(
        lambda field: _spell(values[field[1]], lang) if field[1] in values else field[0],
        translate(wording, lang),
    )


def say(key: str, lang: str, /, **values: object) -> str:
    """The message `group.name`, from rules/messages/<group>.toml."""
    group, name = key.split(".")
    return fill(data_file(f"messages/{group}")[name], lang, values)
