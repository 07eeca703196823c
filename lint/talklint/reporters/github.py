"""GitHub Actions: annotations, and Markdown for the job summary."""

import re
from collections.abc import Iterator
from itertools import accumulate

from talklint.catalogue import say
from talklint.engine.paths import from_repository_top
from talklint.model.finding import INFO, SEVERITIES, Amendment, Finding, Report
from talklint.reporters.terminal import account, place_of, summary
from talklint.text.terminal import printable

# A job summary may have 1 MiB.
_MAX_ROWS = 500
_MAX_AMENDMENT_BYTES = 500_000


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
    lines = ["## talklint", "", _cell(summary(report, lang))]
    gravest_first = sorted(report.findings, key=lambda finding: -SEVERITIES.index(finding.severity))
    if gravest_first:
        lines += ["", say("report.columns", lang), "|---|---|---|---|---|"]
    for finding in gravest_first[:_MAX_ROWS]:
        place = f"{from_repository_top(finding.path)}:{finding.line}"
        cells = (finding.severity, place, finding.rule, finding.message, finding.help)
        lines.append(f"| {' | '.join(map(_cell, cells))} |")
    if len(gravest_first) > _MAX_ROWS:
        lines += ["", say("report.more", lang, count=len(gravest_first) - _MAX_ROWS)]
    rows = [row for amendment in report.amendments for row in _amendment_rows(amendment, lang)]
    fitting = sum(
        size <= _MAX_AMENDMENT_BYTES for size in accumulate(len(row.encode(errors="replace")) for row in rows)
    )
    lines += rows[:fitting]
    if fitting < len(rows):
        lines += ["", say("report.more", lang, count=len(rows) - fitting)]
    return "\n".join(lines) + "\n"


def _amendment_rows(amendment: Amendment, lang: str) -> Iterator[str]:
    """One for each item. The first has the amendment's heading above it."""
    title = say(f"amend.{amendment.status}", lang, path=from_repository_top(amendment.path))
    told = "".join(f"- {_cell(line)}\n" for line in account(amendment, lang))
    heading = f"\n### {_cell(title)}\n{told}\n{say('amend.columns', lang)}\n|---|---|---|\n"
    for index, item in enumerate(amendment.items):
        cells = map(_cell, (place_of(item, lang), item.old or "", item.new or ""))
        yield f"{'' if index else heading}| {' | '.join(cells)} |"
