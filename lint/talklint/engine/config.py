"""The configuration: found, validated, and applied to the catalogue."""

import os
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import rtoml

from talklint.engine.paths import is_linked_worktree, shown
from talklint.engine.schema import require_valid
from talklint.engine.workspace import DISK, Workspace
from talklint.model.errors import Unreadable, UsageError
from talklint.model.finding import ERROR, OFF, WARNING
from talklint.model.rule import COMMON, Rule, built_in_rules, unreadable_cause
from talklint.text.source import Source
from talklint.text.vocabulary import built_in_words, vocabulary
from talklint.text.words import nearest

FILE_NAMES = ("talklint.toml", "pyproject.toml")


class Settings(NamedTuple):
    """What the caller asks for, over any configuration file."""

    config: str | None = None
    lang: str | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    suppress: bool = True
    skip_unknown: bool = False
    since: str | None = None
    strict: bool = False
    staged: bool = False
    """With `since`: judge what is staged for a commit, not what is on the disk."""
    reviewer: str | None = None
    """The second reader of the self-check: a preset, `none` or a command line. The default is $TALKLINT_REVIEWER."""
    cache: bool = True
    default_lang: str = "en"
    """The language of messages where neither `lang` nor a configuration names one."""


class Config:
    def __init__(self, path: str | None, data: Mapping[str, Any], settings: Settings) -> None:
        self.path = path
        self.data = data
        self._settings = settings
        self.chosen_lang: str | None = settings.lang or data.get("lang")
        self.lang = self.chosen_lang or settings.default_lang
        self.strict: bool = settings.strict or data.get("strict", False)
        self._check_names("labels.", data.get("labels", {}), built_in_words(), "config.unknown-key")
        self.vocabulary = vocabulary(data.get("labels"))

    def folder(self, key: str) -> str | None:
        if self.path is None or key not in self.data:
            return None
        return os.path.abspath(os.path.join(os.path.dirname(self.path), self.data[key]))

    def matches(self, key: str, path: str, is_folder: bool = False) -> bool:
        """Whether `path` fits the gitignore patterns under `key`."""
        if self.path is None or key not in self.data:
            return False
        inside = os.path.abspath(path).removeprefix(os.path.join(os.path.dirname(self.path), ""))
        try:
            return bool(_patterns(*self.data[key]).match_file(inside + "/" * is_folder))
        except ValueError as error:
            raise UsageError("config.invalid", path=shown(self.path), problem=f"{key}: {error}") from error

    def _check_names(self, prefix: str, names: Iterable[str], known: Iterable[str], key: str) -> None:
        for name in names:
            if name not in known:
                where = shown(self.path) if self.path and not prefix.startswith("--") else ""
                raise UsageError(
                    key,
                    path=where or prefix.strip(),
                    name=f"{prefix}{name}" if where else name,
                    nearest=nearest(name, known),
                )

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Every rule, with the level and options in force."""
        rules = dict(built_in_rules())
        for name, data in self.data.get("custom-rules", {}).items():
            if name in rules:
                raise UsageError("config.taken-name", path=shown(self.path or ""), name=name)
            rules[name] = Rule.from_data(name, COMMON, data)
        settings = self._settings
        for prefix, names in (
            ("rules.", self.data.get("rules", ())),
            ("", (*self.data.get("select", ()), *self.data.get("ignore", ()))),
            ("--select", settings.select),
            ("--ignore", settings.ignore),
        ):
            self._check_names(prefix, names, rules, "config.unknown-rule")
        for name, setting in self.data.get("rules", {}).items():
            rules[name] = self._configured(rules[name], {"level": setting} if isinstance(setting, str) else setting)
        selected = settings.select or self.data.get("select")
        ignored = {*settings.ignore, *(set(self.data.get("ignore", ())) - set(settings.select))}
        for name, rule in rules.items():
            if name in ignored or (selected and name not in selected and not rule.data.get("always-on")):
                rules[name] = rule._replace(level=OFF)
            elif selected and name in selected and rule.level == OFF:
                usual = rule.data.get("level", WARNING)
                rules[name] = rule._replace(level=WARNING if usual == OFF else usual)
        return rules

    def fails(self, rule: str) -> bool:
        """Whether a finding of this rule fails `check`."""
        return rule in self.rules and self.rules[rule].level in (ERROR, WARNING if self.strict else ERROR)

    def _configured(self, rule: Rule, setting: Mapping[str, Any]) -> Rule:
        prefix = f"rules.{rule.name}."
        self._check_names(prefix, setting, ("level", *rule.options), "config.unknown-key")
        options = {key: value for key, value in setting.items() if key != "level"}
        for key, value in options.items():
            if not _fits(value, rule.options[key]):
                raise UsageError(
                    "config.bad-option",
                    path=shown(self.path or ""),
                    name=prefix + key,
                    default=repr(rule.options[key]),
                )
        return rule._replace(level=setting.get("level", rule.level), options={**rule.options, **options})


@cache
def _patterns(*lines: str) -> Any:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _fits(value: Any, default: Any) -> bool:
    if isinstance(default, list):
        return isinstance(value, list) and all(isinstance(item, str) and item.strip() for item in value)
    return type(value) in (int, type(default)) and value >= 0


class Configs:
    """The configuration of each folder, read once."""

    def __init__(self, settings: Settings, files: Workspace = DISK) -> None:
        self._settings = settings
        self._files = files
        self._by_folder: dict[str, Config] = {}

    def for_file(self, path: str) -> Config:
        return self.for_folder(os.path.dirname(path))

    def for_path(self, path: str) -> Config:
        return self.for_folder(path) if os.path.isdir(path) else self.for_file(path)

    def for_folder(self, folder: str) -> Config:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._pinned or self._find(os.path.abspath(folder))
        return self._by_folder[folder]

    @cached_property
    def _pinned(self) -> Config | None:
        if not self._settings.config:
            return None
        path = os.path.abspath(self._settings.config)
        return Config(path, self._data(path) or {}, self._settings)

    def _data(self, path: str) -> Mapping[str, Any] | None:
        """The settings in the file, or None for a pyproject.toml that has none."""
        is_pyproject = os.path.basename(path) == "pyproject.toml"
        try:
            data = self._files.read(path)
            if is_pyproject and b"talklint" not in data:
                return None
            table = rtoml.loads(Source(data).text)
        except Unreadable as error:
            raise UsageError("config.invalid", path=shown(path), problem=unreadable_cause(error)) from error
        except rtoml.TomlParsingError as error:
            raise UsageError("config.invalid", path=shown(path), problem=" ".join(str(error).split())) from error
        tool = table.get("tool")
        settings: Mapping[str, Any] | None = tool.get("talklint") if isinstance(tool, dict) else None
        if settings is None and not is_pyproject:
            settings = table
        if settings is not None:
            require_valid("config", settings, shown(path))
        return settings

    def _find(self, folder: str) -> Config:
        for path in (os.path.join(folder, name) for name in FILE_NAMES):
            if self._files.has_configuration(path) and (data := self._data(path)) is not None:
                return Config(path, data, self._settings)
        above = os.path.dirname(folder)
        # The main checkout's configuration would send a worktree's writes there.
        is_top = above == folder or is_linked_worktree(folder)
        return Config(None, {}, self._settings) if is_top else self.for_folder(above)
