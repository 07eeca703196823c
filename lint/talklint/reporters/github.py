"""GitHub Actions: annotations, and Markdown for the job summary."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from talklint.catalogue import say
from talklint.engine.paths import from_repository_top
from talklint.model.finding import INFO, SEVERITIES, Amendment, Finding, Report
from talklint.reporters.terminal import account, place_of, summary
from talklint.text.terminal import printable

# For the findings, and again for the amendments. A job summary may have 1 MiB.
_MOST_BYTES = 500_000


def _escaped(text: str) -> str:
    return printable(text, keep="\r\n").replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def annotation(finding: Finding) -> str:
    properties = {
        "title": f"talklint ({finding.rule})",
        "file": from_repository_top(finding.path),
        "line": finding.line,
        "endLine": finding.end_line,
    }
    # GitHub drops an annotation that has columns and spans lines.
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    written = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    message = "\n".join(filter(None, (finding.message, finding.help)))
    return f"::{'notice' if finding.severity == INFO else finding.severity} {written}::{_escaped(message)}"


def _cell(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&#@$!]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text))


def job_summary(report: Report, lang: str) -> str:
    cells = (
        (it.severity, f"{from_repository_top(it.path)}:{it.line}", it.rule, it.message, it.help)
        for it in sorted(report.findings, key=lambda finding: -SEVERITIES.index(finding.severity))
    )
    findings = list(_rows(f"\n{say('report.columns', lang)}\n|---|---|---|---|---|\n", cells))
    items = [row for amendment in report.amendments for row in _amendment_rows(amendment, lang)]
    return f"## talklint\n\n{_cell(summary(report, lang))}\n{_fitted(findings, lang)}{_fitted(items, lang)}"


def _amendment_rows(amendment: Amendment, lang: str) -> Iterator[str]:
    title = say(f"amend.{amendment.status}", lang, path=from_repository_top(amendment.path))
    told = "".join(f"- {_cell(line)}\n" for line in account(amendment, lang))
    return _rows(
        f"\n### {_cell(title)}\n{told}\n{say('amend.columns', lang)}\n|---|---|---|\n",
        ((place_of(item, lang), item.old or "", item.new or "") for item in amendment.items),
    )


def _rows(heading: str, rows: Iterable[Iterable[str]]) -> Iterator[str]:
    """A table's rows. The first has the heading above it."""
    return (f"{'' if at else heading}| {' | '.join(map(_cell, cells))} |\n" for at, cells in enumerate(rows))


def _fitted(rows: list[str], lang: str) -> str:
    """The rows that there is room for, and a count of the others."""
    kept = sum(size <= _MOST_BYTES for size in accumulate(len(row.encode(errors="replace")) for row in rows))
    return "".join(rows[:kept]) + (f"\n{say('report.more', lang, count=len(rows) - kept)}\n" if rows[kept:] else "")
