"""A self-check, for the agent to read or as data."""

from collections.abc import Iterator
from typing import Any

from talklint.catalogue import Term, say
from talklint.formats.discussion.model import REQUIRED_PHASES
from talklint.formats.discussion.progress import Step
from talklint.formats.discussion.selfcheck import SelfCheck
from talklint.model.finding import Finding
from talklint.text.terminal import padded, width
from talklint.text.words import clip

_MARKS = {"passed": "[x]", "failed": "[ ]", "waiting": "[.]", "off": "[-]"}


def step_text(step: Step, lang: str) -> str:
    name = step.speaker or Term("step.anyone")
    return say(f"step.{step.action}", lang, name=name, phase=Term(f"phase.{step.phase}"))


def step_data(step: Step | None, lang: str) -> dict[str, str] | None:
    return None if step is None else {**step._asdict(), "text": step_text(step, lang)}


def _grid(check: SelfCheck) -> dict[str, dict[str, int | str]]:
    """By person and phase, the number of turns, or "skip"."""
    attendance, header = check.attendance, check.record.header
    return {
        name: {
            kind: attendance.turns[kind].get(name) or ("skip" if name in attendance.skips[kind] else 0)
            for kind in REQUIRED_PHASES
        }
        for name in (*(person.name for person in header.participants), *header.hosts)
    }


def self_check_data(check: SelfCheck) -> dict[str, Any]:
    return {
        "path": check.path,
        "passed": check.passed,
        "saved": check.saved,
        "draft": check.record.draft,
        "grid": _grid(check),
        "checklist": [
            {"item": item.name, "state": item.state, "findings": [finding.to_data() for finding in item.findings]}
            for item in check.checklist()
        ],
        "errors": [finding.to_data() for finding in check.other_failures()],
        "claims": [{**backing._asdict(), "support": round(backing.support, 2)} for backing in check.backings()],
        "next": step_data(check.next_step, check.config.lang),
        "conclusion": check.conclusion,
    }


def _grid_lines(check: SelfCheck, lang: str) -> Iterator[str]:
    rows = [["", *(say(f"column.{kind}", lang) for kind in REQUIRED_PHASES)]]
    for name, cells in _grid(check).items():
        label = say("selfcheck.host", lang, name=clip(name)) if name in check.record.header.hosts else clip(name)
        rows.append([label, *(say("column.skip", lang) if it == "skip" else str(it or "-") for it in cells.values())])
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(padded, row, widths)).rstrip()


def _failure_lines(findings: list[Finding], lang: str) -> Iterator[str]:
    for finding in findings:
        yield "    " + say("selfcheck.failure", lang, line=finding.line, message=finding.message, rule=finding.rule)
        if finding.help:
            yield "      " + say("selfcheck.remedy", lang, help=finding.help)


def _claim_lines(check: SelfCheck, lang: str) -> Iterator[str]:
    for backing in check.backings():
        yield f"  {backing.line}: {backing.holder or say('selfcheck.consensus', lang)}: {clip(backing.claim, 120)}"
        if backing.said is None:
            yield f"    <- {say('selfcheck.unsupported', lang)}"
        else:
            yield f"    <- {backing.said_at}: {backing.speaker}: {clip(backing.said, 160)}"


def self_check_lines(check: SelfCheck) -> Iterator[str]:
    lang = check.config.lang
    yield from (check.path, "", *_grid_lines(check, lang), "")
    options = {**check.config.rules["few-turns"].options, **check.config.rules["few-follow-ups"].options}
    for item in check.checklist():
        note = f" ({say(f'selfcheck.{item.state}', lang)})" if item.state in ("waiting", "off") else ""
        yield f"{_MARKS[item.state]} {say(f'checklist.{item.name}', lang, **options)}{note}"
        yield from _failure_lines(item.findings, lang)
    if others := check.other_failures():
        yield f"[ ] {say('checklist.no-error', lang)}"
        yield from _failure_lines(others, lang)
    if claims := list(_claim_lines(check, lang)):
        yield from ("", say("selfcheck.claims", lang), *claims)
    yield ""
    if step := check.next_step:
        yield f"{say('selfcheck.unconcluded', lang)} {step_text(step, lang)}"
    elif check.conclusion:
        yield from (say("selfcheck.passed", lang), "", check.conclusion)
    else:
        yield say("selfcheck.failed" if check.failures else "selfcheck.unsaved", lang)
