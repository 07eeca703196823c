"""Findings for people: with excerpts, or one a line."""

import os
from collections import Counter
from itertools import groupby

from talklint.catalogue import say
from talklint.model.finding import ERROR, INFO, SEVERITIES, WARNING, Amendment, ChangedItem, Finding, Report
from talklint.text.terminal import printable, width
from talklint.text.words import clip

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


def account(amendment: Amendment, lang: str) -> list[str]:
    """Who made the amendment, when, why and with whose approval, as far as a log says."""
    told = {name: getattr(amendment, name) for name in ("who", "when", "why", "approval")}
    return [say(f"amend.{name}", lang, text=text) for name, text in told.items() if text]


def place_of(item: ChangedItem, lang: str) -> str:
    part = "added-to-core" if item.adds_to_core else "in-core" if item.in_core else "outside-core"
    return say(f"amend.{part}", lang) + (say("amend.under", lang, text=clip(item.under, 80)) if item.under else "")


def changed_items(amendment: Amendment, lang: str) -> str:
    """No line starts with users' text, which a CI runner could take for a command."""
    lines = [
        say(f"amend.{amendment.status}", lang, path=amendment.path),
        *(f"  {it}" for it in account(amendment, lang)),
    ]
    for place, items in groupby(amendment.items, lambda item: place_of(item, lang)):
        lines.append(f"  {place}")
        lines += [f"    {mark} {text}" for it in items for mark, text in (("-", it.old), ("+", it.new)) if text]
    return "".join(printable(line) + "\n" for line in lines)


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
