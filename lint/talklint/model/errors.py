"""The ways in which talklint declines to go on."""

from collections.abc import Sequence

from talklint.catalogue import say
from talklint.model.finding import Finding


class Unreadable(Exception):
    """A file can't be read. `cause` is a case of the rule that reports such files."""

    def __init__(self, cause: str, detail: object = "", line: int = 1) -> None:
        super().__init__(cause, detail, line)
        self.cause = cause
        self.detail = detail
        self.line = line


class TalklintError(Exception):
    """`key` names its message in rules/messages."""

    exit_code = 2

    def __init__(self, key: str, /, *, findings: Sequence[Finding] = (), **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.findings = list(findings)
        self.values = values

    def message(self, lang: str) -> str:
        return say(self.key, lang, **self.values)

    def __str__(self) -> str:
        return self.message("en")


class UsageError(TalklintError):
    """Wrong usage, bad configuration, or nothing to check."""


class Refused(TalklintError):
    """A write that the rules refuse, or that could not be saved. The file is as it was."""

    def __init__(self, key: str, /, *, exit_code: int = 1, findings: Sequence[Finding] = (), **values: object) -> None:
        super().__init__(key, findings=findings, **values)
        self.exit_code = exit_code
