"""The rules and messages, read from the data files."""

import os
import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import rtoml

from talklint.model.errors import Unreadable
from talklint.model.finding import Term
from talklint.text.fold import traditional

INBOX = "inbox"
DISCUSSION = "discussion"
COMMON = "common"
_FIELD = re.compile(r"\{([a-z_-]+)\}")

Wording = str | Mapping[str, str]


def data_path(package: str, *names: str) -> str:
    # importlib.resources would add a tenth to the time of a whole check.
    return os.path.join(import_module(f"talklint.{package}").__path__[0], *names)


def read_toml(path: str) -> dict[str, Any]:
    with open(path, "rb", buffering=0) as file:
        return rtoml.loads(file.read().decode())


@cache
def data_file(name: str) -> dict[str, Any]:
    return read_toml(data_path("rules", f"{name}.toml"))


@cache
def _in_language(english: str, chinese: str, lang: str) -> str:
    if lang == "en":
        return english
    return traditional(chinese) if lang == "zh-Hant" else chinese


def translate(wording: Wording, lang: str) -> str:
    if isinstance(wording, str):
        return wording
    english = wording.get("en") or wording["zh"]
    return _in_language(english, wording.get("zh", english), lang)


def _spell(value: object, lang: str) -> str:
    if isinstance(value, Term):
        return say(value, lang)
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
    """The message `group.name` of messages.toml."""
    group, name = key.split(".")
    return fill(data_file("messages")[group][name], lang, values)


class Rule(NamedTuple):
    name: str
    applies_to: str
    level: str
    options: Mapping[str, Any]
    data: Mapping[str, Any]

    @classmethod
    def from_data(cls, name: str, applies_to: str, data: Mapping[str, Any]) -> "Rule":
        return cls(name, applies_to, data.get("level", "warning"), data.get("options", {}), data)

    def wording(self, part: str, case: str = "") -> Wording:
        """The `message`, `help`, `summary` or `reason`, for one case of the rule where it has its own."""
        wording: Wording = (case and self.data["cases"][case].get(part)) or self.data.get(part, "")
        return wording

    def describe(self, part: str, lang: str) -> str:
        return fill(self.wording(part) or self.wording("message"), lang, self.options).strip()


@cache
def built_in_rules() -> dict[str, Rule]:
    rules = {}
    for group in (COMMON, INBOX, DISCUSSION):
        folder = data_path("rules", group)
        for file_name in sorted(os.listdir(folder)):
            name, extension = os.path.splitext(file_name)
            if extension == ".toml":
                rules[name] = Rule.from_data(name, group, read_toml(os.path.join(folder, file_name)))
    return rules


def unreadable_cause(error: Unreadable) -> str:
    return fill(built_in_rules()["unreadable-file"].wording("message", error.cause), "en", {"detail": error.detail})
