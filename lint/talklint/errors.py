"""The ways in which talklint declines to go on. Each names its message in messages.toml."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from talklint.model.finding import Finding


class TalklintError(Exception):
    exit_code = 2

    def __init__(self, key: str, /, *, findings: Sequence["Finding"] = (), **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.findings = list(findings)
        self.values = values

    def message(self, lang: str) -> str:
        from talklint.catalogue import say

        return say(self.key, lang, **self.values)

    def __str__(self) -> str:
        return self.message("en")


class UsageError(TalklintError):
    """Wrong usage, bad configuration, or nothing to check."""


class Refused(TalklintError):
    """A write that the rules refuse, or that could not be saved. The file is as it was."""

    def __init__(
        self, key: str, /, *, exit_code: int = 1, findings: Sequence["Finding"] = (), **values: object
    ) -> None:
        super().__init__(key, findings=findings, **values)
        self.exit_code = exit_code
