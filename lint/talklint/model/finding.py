"""What checks yield, and what users see."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from talklint.model.span import Edit, Located

ERROR = "error"
WARNING = "warning"
INFO = "info"
OFF = "off"
SEVERITIES = (INFO, WARNING, ERROR)


class Problem:
    """A fault as a check sees it. The engine adds the rule, its level and its wording.

    `subject` and `count` say whether it is the same fault after an edit has moved it.
    """

    def __init__(
        self,
        place: Located,
        subject: str = "",
        *,
        case: str = "",
        count: int = 1,
        at_most: str = ERROR,
        fix: Edit | None = None,
        **values: object,
    ) -> None:
        self.start = place.start
        self.end = place.end
        self.subject = subject
        self.case = case
        self.count = count
        self.at_most = at_most
        self.fix = fix
        self.values: Mapping[str, object] = {"subject": subject, "count": count, **values}


class Finding(NamedTuple):
    """Lines and columns count from 1, columns in code points; the end column is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: str
    message: str
    help: str
    subject: str = ""
    amount: int = 1
    excerpt: str = ""
    """The source line, or the part of a long one that starts at `excerpt_column`."""
    excerpt_column: int = 1
    fix: Edit | None = None

    @property
    def fixable(self) -> bool:
        return self.fix is not None

    def to_data(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "end_line": self.end_line,
            "end_column": self.end_column,
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "help": self.help,
            "fixable": self.fix is not None,
        }


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sorted by path, then by place, then by rule."""
    return sorted(findings, key=lambda it: (it.path, it.line, it.column, it.end_line, it.end_column, it.rule))


class ChangedItem(NamedTuple):
    old: str | None
    """None for an added item."""
    new: str | None
    """None for a removed item."""
    under: str
    """The heading or the item that it stands under."""
    in_core: bool

    @property
    def adds_to_core(self) -> bool:
        return self.in_core and self.old is None


class Amendment(NamedTuple):
    """A change that no rule can judge, for a person to read. Where no log says who, when or why, those are empty."""

    path: str
    status: str
    """`new`, `amended` or `deleted`"""
    version: int | None
    items: list[ChangedItem]
    """Additions to the core first."""
    who: str = ""
    when: str = ""
    why: str = ""
    approval: str = ""

    def to_data(self) -> dict[str, Any]:
        return self._asdict() | {"items": [item._asdict() for item in self.items]}


class Report(NamedTuple):
    files: int
    findings: list[Finding]
    suppressed: int = 0
    preexisting: int = 0
    """Findings left out because the commit given to `--since` had them too."""
    fixed: int = 0
    unchanged: int = 0
    """How many of the files `--since` did not check, because no change could affect them."""
    amendments: Sequence[Amendment] = ()
    """Those since the commit given to `--since`."""

    def passed(self, strict: bool = False) -> bool:
        failing = (ERROR, WARNING) if strict else (ERROR,)
        return not any(finding.severity in failing for finding in self.findings)
