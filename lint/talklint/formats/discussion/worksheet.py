"""A self-check, for the agent to read or as data."""

from collections.abc import Iterator
from typing import Any

from talklint.catalogue import Term, say
from talklint.formats.discussion.evidence.sheet import ClaimSheet, cite_command
from talklint.formats.discussion.model import REQUIRED_PHASES
from talklint.formats.discussion.progress import Attendance, Step
from talklint.formats.discussion.selfcheck import PASSED, SelfCheck
from talklint.text.terminal import padded, width
from talklint.text.words import clip

_MARKS = {"passed": "[x]", "failed": "[ ]", "waiting": "[.]", "waived": "[-]", "off": "[-]"}


def step_data(step: Step, lang: str) -> dict[str, str]:
    name = step.speaker or Term("step.anyone")
    return {**step._asdict(), "text": say(f"step.{step.action}", lang, name=name, phase=Term(f"phase.{step.phase}"))}


def _grid(check: SelfCheck) -> dict[str, dict[str, int | str]]:
    """By person and phase, the number of turns, or "skip"."""
    attendance, header = Attendance(check.record, check.config.vocabulary), check.record.header
    return {
        name: {
            kind: attendance.turns[kind].get(name) or ("skip" if name in attendance.skips[kind] else 0)
            for kind in REQUIRED_PHASES
        }
        for name in (*(person.name for person in header.participants), *header.hosts)
    }


def self_check_data(check: SelfCheck) -> dict[str, Any]:
    sheet = ClaimSheet(check.evidence, check.config.lang)
    return {
        "path": check.path,
        "passed": check.passed,
        "saved": check.saved,
        "draft": check.record.draft,
        "grid": _grid(check),
        "checklist": [
            {"item": item, "state": state, "findings": [finding.to_data() for finding in findings]}
            for item, state, findings in check.checklist()
        ],
        "errors": [finding.to_data() for finding in check.other_failures()],
        "review": check.review.to_data(),
        "claims": [sheet.claim_data(claim) for claim in check.claims],
        "turns": sheet.turns_data(check.uncited),
        "command": cite_command(check.path) if check.uncited else None,
        "next": step_data(step, check.config.lang) if (step := check.next_step) else None,
        "conclusion": check.conclusion,
    }


def _grid_lines(check: SelfCheck, lang: str) -> Iterator[str]:
    rows = [["", *(say(f"column.{kind}", lang) for kind in REQUIRED_PHASES)]]
    for name, cells in _grid(check).items():
        label = say("selfcheck.host", lang, name=clip(name)) if name in check.record.header.hosts else clip(name)
        rows.append([label, *(say("column.skip", lang) if it == "skip" else str(it or "-") for it in cells.values())])
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(padded, row, widths)).rstrip() for row in rows)


def _checklist_lines(check: SelfCheck, lang: str) -> Iterator[str]:
    options = {**check.config.rules["few-turns"].options, **check.config.rules["few-follow-ups"].options}
    last = "reviewed" if check.review.objections else "no-error"
    errors = [(last, "failed", others)] if (others := check.other_failures()) else []
    for item, state, findings in (*check.checklist(), *errors):
        note = f" ({say(f'selfcheck.{state}', lang)})" if state not in ("passed", "failed") else ""
        if state != PASSED or not check.passed:
            yield f"{_MARKS[state]} {say(f'checklist.{item}', lang, **options)}{note}"
        for finding in findings:
            yield "    " + say("selfcheck.failure", lang, line=finding.line, message=finding.message, rule=finding.rule)
            if finding.help:
                yield "      " + say("selfcheck.remedy", lang, help=finding.help)


def self_check_lines(check: SelfCheck) -> Iterator[str]:
    lang = check.config.lang
    # A pass is short: it has no grid, and of the checklist only what was not checked.
    grid = () if check.passed else (check.path, "", *_grid_lines(check, lang), "")
    if opening := [*grid, *_checklist_lines(check, lang)]:
        yield from (*opening, "")
    sheet = ClaimSheet(check.evidence, lang)
    if check.uncited:
        yield from (*sheet.question_lines(check.uncited, check.path), "")
    elif check.claims and check.passed:
        yield from (*sheet.proof_lines(check.claims), "")
    if step := check.next_step:
        yield f"{say('selfcheck.unconcluded', lang)} {step_data(step, lang)['text']}"
    elif check.conclusion:
        yield from (say("selfcheck.passed", lang, kind=check.review.describe(lang)), "", check.conclusion)
    elif check.review.problem:
        yield say("selfcheck.unreviewed", lang, problem=check.review.problem)
    else:
        yield say("selfcheck.failed" if check.failures else "selfcheck.unsaved", lang)
