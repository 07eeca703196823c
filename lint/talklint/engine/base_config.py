"""The configuration that judges a change, and what the change has weakened in it.

It is the one at the change's base, since the change's author may have edited it.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from talklint.engine.config import Config, Configs, Settings
from talklint.engine.git import fork_point
from talklint.engine.paths import repository_top
from talklint.engine.revision import Revision
from talklint.model.errors import UsageError
from talklint.model.finding import OFF
from talklint.model.rule import Rule, built_in_rules, rule_reporting
from talklint.text.vocabulary import built_in_words

_NO_SETTINGS = ("level", "options", "cases", "message", "help", "summary", "reason", "fixable")
# The more that these lists hold, the more a rule reports. Every other list excuses.
_ACCUSING = ("phrases", "extra-phrases", "scope")


class BaseConfigs(Configs):
    def __init__(self, settings: Settings, ref: str) -> None:
        self.base = Revision(lambda top: fork_point(top, ref))
        super().__init__(settings, self.base)
        self.old_paths: dict[str, str] = {}
        """Where each moved file was. It keeps the configuration of that place."""

    def for_file(self, path: str) -> Config:
        return super().for_file(self.old_paths.get(os.path.abspath(path), path) if self.old_paths else path)

    def for_folder(self, folder: str) -> Config:
        if not self.base.snapshots and repository_top(folder):
            self.base.include(folder)
        return super().for_folder(folder)

    def _data(self, path: str) -> Mapping[str, Any] | None:
        """A change that mends a broken configuration can't be judged by it."""
        with suppress(UsageError):
            data = super()._data(path) if self.base.has_configuration(path) or self.base.is_file(path) else None
            return data and _known_only(data)
        return None


def _known_only(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """The base may name rules, options and labels that this version no longer has."""
    options = {name: rule.options for name, rule in built_in_rules().items()}
    options |= {name: rule.get("options", {}) for name, rule in data.get("custom-rules", {}).items()}
    rules = {name: {"level": it} if isinstance(it, str) else it for name, it in data.get("rules", {}).items()}
    return {
        **data,
        **{key: [name for name in data.get(key, ()) if name in options] for key in ("select", "ignore")},
        "labels": {name: words for name, words in data.get("labels", {}).items() if name in built_in_words()},
        "rules": {
            name: {key: value for key, value in setting.items() if key in ("level", *options[name])}
            for name, setting in rules.items()
            if name in options
        },
    }


class Weakening(NamedTuple):
    case: str
    key: str
    """Its last part is the name to point at in the file."""
    value: object = ""


def weakenings(old: Config, new: Config, claiming_keys: list[str]) -> Iterator[Weakening]:
    """`claiming_keys` are those whose patterns bring files into the gate."""
    if old.strict and not new.strict:
        yield Weakening("strict", "strict")
    for name, rule in old.rules.items():
        if old.fails(name) or (rule.level != OFF and "self-check" in rule.data):
            yield from _of_rule(rule, old, new)
    yield from _of_patterns("exclude", _patterns(old, "exclude"), _patterns(new, "exclude"), ("added", "removed"))
    for key in claiming_keys:
        yield from _of_patterns(key, _patterns(new, key), _patterns(old, key), ("removed", "added"))
    lists = rule_reporting("weakening").data["labels"]
    for name in {**old.data.get("labels", {}), **new.data.get("labels", {})}:
        before, after = old.vocabulary.sets[name], new.vocabulary.sets[name]
        if after - before and name not in lists["accusing"]:
            yield Weakening("added", f"labels.{name}", sorted(after - before))
        if before - after and name in (*lists["accusing"], *lists["guarded"]):
            yield Weakening("removed", f"labels.{name}", sorted(before - after))


def _of_rule(rule: Rule, old: Config, new: Config) -> Iterator[Weakening]:
    later = new.rules.get(rule.name, rule._replace(level=OFF))
    if later.level != rule.level and (later.level == OFF or (old.fails(rule.name) and not new.fails(rule.name))):
        yield Weakening("level", rule.name, later.level)
        return
    before, after = {**rule.data, **rule.options}, {**later.data, **later.options}
    for key in {**before, **after}:
        if key not in _NO_SETTINGS and (change := _loosening(rule, key, before.get(key), after.get(key))):
            yield Weakening(change[0], f"{rule.name}.{key}", change[1])


def _loosening(rule: Rule, key: str, before: Any, after: Any) -> tuple[str, object] | None:
    if isinstance(before or after, list):
        case, more, fewer = ("removed", before, after) if key in _ACCUSING else ("added", after, before)
        values = [value for value in more or () if value not in (fewer or ())]
        return (case, values) if values else None
    if key in rule.options and before is not None and after is not None:
        is_ceiling = key.startswith("max-") or key in rule.data.get("thresholds", ())
        return ("changed", after) if (after > before if is_ceiling else after < before) else None
    return ("changed", after) if (before or None) != (after or None) else None


def _patterns(config: Config, key: str) -> list[tuple[str, str]]:
    """A pattern means something else in another folder."""
    return [(os.path.dirname(config.path or ""), pattern) for pattern in config.data.get(key, ())]


def _of_patterns(
    key: str, narrow: list[tuple[str, str]], wide: list[tuple[str, str]], cases: tuple[str, str]
) -> Iterator[Weakening]:
    """What may let `wide` match a file that `narrow` doesn't. A `!` pattern undoes only those before it."""
    if more := [it[1] for it in wide if it not in narrow and not it[1].startswith("!")]:
        yield Weakening(cases[0], key, more)
    for index, exception in enumerate(narrow):
        undone = {it for it in narrow[:index] if not it[1].startswith("!")}
        last = max((at for at, it in enumerate(wide) if it == exception), default=-1)
        if exception[1].startswith("!") and not undone.isdisjoint(wide[last + 1 :]):
            yield Weakening(cases[1], key, exception[1])
