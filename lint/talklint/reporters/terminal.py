"""Findings for people: with excerpts, or one a line."""

import os
from collections import Counter

from talklint.catalogue import say
from talklint.model.finding import ERROR, INFO, SEVERITIES, WARNING, Finding, Report
from talklint.text.terminal import printable, width

_COLOURS = {ERROR: "1;31", WARNING: "1;33", INFO: "1;36", "frame": "34", "strong": "1"}


def _painted(text: str, colour: str) -> str:
    # click takes the colour out again where the output is no terminal.
    return text if os.environ.get("NO_COLOR") else f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m"


def excerpt(finding: Finding, lang: str) -> str:
    number = str(finding.line)
    margin = " " * len(number)
    title = _painted(f"{finding.severity}[{finding.rule}]", finding.severity)
    lines = [
        f"{title}: {_painted(printable(finding.message), 'strong')}",
        f"{margin}{_painted('-->', 'frame')} {printable(finding.path)}:{finding.line}:{finding.column}",
    ]
    if finding.excerpt:
        cut = "..." if finding.excerpt_column > 1 else ""
        text = printable(finding.excerpt)
        start = finding.column - finding.excerpt_column
        end = finding.end_column - finding.excerpt_column if finding.end_line == finding.line else None
        carets = _painted("^" * max(1, width(text[start:end])), finding.severity)
        bar = _painted("|", "frame")
        lines += [
            f"{margin} {bar}",
            f"{_painted(number, 'frame')} {bar} {cut}{text}",
            f"{margin} {bar} {' ' * width(cut + text[:start])}{carets}",
        ]
    if finding.help:
        lines.append(f"{_painted(say('report.help', lang), INFO)} {printable(finding.help)}")
    return "\n".join(lines) + "\n"


def one_line(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}:{finding.column}"
    return printable(f"{place}: {finding.severity}[{finding.rule}] {finding.message}")


def summary(report: Report, lang: str) -> str:
    def counted(name: str, count: int) -> str:
        return say(f"report.{name}" if count == 1 else f"report.{name}s", lang, count=count)

    severities = Counter(finding.severity for finding in report.findings)
    found = [counted(name, severities[name]) for name in reversed(SEVERITIES) if severities[name]]
    files = counted("file", report.files)
    sentences = [say("report.found" if found else "report.clean", lang, found=found, files=files)]
    others = {
        "fixed": report.fixed,
        "fixable": sum(finding.fixable for finding in report.findings),
        "suppressed": report.suppressed,
        "preexisting": report.preexisting,
        "unchanged": report.unchanged,
    }
    sentences += [say(f"report.{name}", lang, count=count) for name, count in others.items() if count]
    return (" " if lang == "en" else "").join(sentences)
