"""The rules, read from their files. schemas/rule.json says what a file may hold."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from talklint.catalogue import Wording, data_files, data_path, fill
from talklint.model.errors import Unreadable
from talklint.model.finding import WARNING

# The folder of the rules that apply to every format. The other folders are named after their formats.
COMMON = "common"
_WORD_FOLDERS = ("messages", "vocabulary")


class Rule(NamedTuple):
    name: str
    applies_to: str
    level: str
    options: Mapping[str, Any]
    data: Mapping[str, Any]

    @classmethod
    def from_data(cls, name: str, applies_to: str, data: Mapping[str, Any]) -> "Rule":
        return cls(name, applies_to, data.get("level", WARNING), data.get("options", {}), data)

    def wording(self, part: str, case: str = "") -> Wording:
        """The `message`, `help`, `summary` or `reason`, for one case of the rule where it has its own."""
        wording: Wording = (case and self.data["cases"][case].get(part)) or self.data.get(part, "")
        return wording

    def describe(self, part: str, lang: str) -> str:
        return fill(self.wording(part) or self.wording("message"), lang, self.options).strip()


@cache
def built_in_rules() -> dict[str, Rule]:
    folders = (entry.name for entry in os.scandir(data_path("rules")) if entry.is_dir())
    return {
        name: Rule.from_data(name, folder, data)
        for folder in sorted(set(folders).difference(_WORD_FOLDERS))
        for name, data in data_files(folder).items()
    }


@cache
def rule_reporting(fault: str) -> Rule:
    """The rule that reports a fault which the engine finds itself: the one with `reports = "<fault>"`."""
    return next(rule for rule in built_in_rules().values() if rule.data.get("reports") == fault)


def unreadable_cause(error: Unreadable) -> str:
    return fill(rule_reporting("unreadable").wording("message", error.cause), "en", {"detail": error.detail})
