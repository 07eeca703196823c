"""What every command shares: its language, its configuration, and how it prints and fails."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from talklint.catalogue import say
from talklint.cli.streams import print_json, write
from talklint.engine.config import Config, Configs, Settings
from talklint.model.errors import TalklintError, UsageError
from talklint.model.finding import Finding
from talklint.reporters.terminal import excerpt, one_line
from talklint.text.terminal import printable


def locale_language() -> str:
    """The user's own language, by the locale's variables or else by Windows's setting."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not name:
        import ctypes
        import locale

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if not name.startswith("zh"):
        return "en"
    return "zh-Hant" if re.match(r"zh[-_](TW|HK|MO|Hant|CHT)", name) else "zh-Hans"


class Session:
    def __init__(
        self, lang: str | None = None, config: str | None = None, output: str = "text", cache: bool = True
    ) -> None:
        self.output = output
        # What a program reads must not change with the machine.
        is_for_a_person = output == "text" and all(it and it.isatty() for it in (sys.stdout, sys.stderr))
        self.settings = Settings(config, lang, cache=cache, default_lang=locale_language() if is_for_a_person else "en")

    @cached_property
    def config(self) -> Config:
        """The configuration of the current folder."""
        return Configs(self.settings).for_folder(".")

    @cached_property
    def lang(self) -> str:
        try:
            return self.settings.lang or self.config.lang
        except TalklintError:
            return self.settings.default_lang

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.lang, **values)

    def show(self, *lines: str, err: bool = False) -> None:
        """Print lines that may hold users' text, with control characters made visible."""
        write(printable("\n".join(lines), keep="\n\t") + "\n", err)

    def answer(self, data: Any, *lines: str) -> None:
        """Print `data` under `--format json`, and else `lines`."""
        if self.output == "json":
            print_json(data)
        else:
            self.show(*lines)

    def warn(self, findings: Sequence[Finding], warnings: Sequence[str] = ()) -> None:
        """Print the findings and warnings of a write that was saved."""
        for line in (*map(one_line, findings), *(f"talklint: {warning}" for warning in warnings)):
            self.show(line, err=True)

    def fail(self, error: TalklintError) -> None:
        message = error.message(self.lang)
        if self.output == "json":
            print_json({"error": message, "findings": [finding.to_data() for finding in error.findings]})
        else:
            write("".join(excerpt(finding, self.lang) + "\n" for finding in error.findings), err=True)
        self.show(f"talklint: {message}", err=True)
        sys.exit(error.exit_code)

    def run(self, command: Callable[..., None], /, **options: Any) -> None:
        try:
            command(self, **options)
        except TalklintError as error:
            self.fail(error)
        except UnicodeEncodeError:
            self.fail(UsageError("check.not-unicode"))
        except KeyboardInterrupt:
            sys.exit(130)  # As a shell reports Ctrl-C
