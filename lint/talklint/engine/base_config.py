"""The configuration that judges a change: the one at its base, since the change's author may have edited it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from talklint.engine.config import Config, Configs, Settings
from talklint.engine.paths import repository_top
from talklint.engine.revision import Revision
from talklint.model.errors import UsageError
from talklint.model.rule import built_in_rules
from talklint.text.vocabulary import built_in_words


class BaseConfigs(Configs):
    def __init__(self, settings: Settings, ref: str) -> None:
        self.base = Revision.base(ref)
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
