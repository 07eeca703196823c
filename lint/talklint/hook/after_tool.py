"""After a tool call: hand back what is wrong in the files that it changed."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from talklint.catalogue import say
from talklint.engine.config import FILE_NAMES, Config, Settings
from talklint.hook import fitted
from talklint.hook.changes import at_base, changed_since, claim
from talklint.hook.clients import Answer, Event
from talklint.hook.journal import Journal
from talklint.model.finding import INFO, Finding

if TYPE_CHECKING:
    from talklint.engine.run import Checker


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    began = journal.end_call()
    if began and event.in_background:
        journal.note("background", event.call, began)
    paths = changed_since(began, journal, settings) if began else claim(event.files, journal)
    return Answer(report_on(paths, event, journal, settings))


def report_on(paths: list[str], event: Event, journal: Journal, settings: Settings) -> str:
    """What is wrong in the files. The agent answers for the records among them when it stops."""
    if not paths:
        return ""
    from talklint.engine.run import Checker
    from talklint.formats import FORMATS

    reports, checkers = [], dict[Settings, Checker]()
    for path in paths:
        base = at_base(path, journal, settings)
        checker = checkers[base] = checkers.get(base) or Checker(FORMATS, base)
        config = checker.linter.configs.for_file(path)
        if os.path.basename(path) in FILE_NAMES or path == settings.config or not os.path.lexists(path):
            reports.append(_listed(_losses(path, checker), config))
        else:
            reports.append(_report(path, checker, event, journal))
    reports = list(dict.fromkeys(filter(None, reports)))
    return fitted(reports, config.lang) if reports else ""


def _was_at_base(path: str, checker: "Checker") -> bool:
    base = getattr(checker.linter.configs, "base", None)
    return base is not None and base.had(path)


def _losses(path: str, checker: "Checker") -> list[Finding]:
    """What a deleted file held, or what an edit to the configuration has weakened."""
    if not checker.baseline or not (os.path.lexists(path) or _was_at_base(path, checker)):
        return []
    # The folders around it show whether the file was only moved.
    targets, _, weakened = checker.baseline.select([path])
    return [*weakened, *(it for target in targets if target.gone for it in checker.check(target).findings)]


def _report(path: str, checker: "Checker", event: Event, journal: Journal) -> str:
    from talklint.engine.discovery import Target
    from talklint.engine.recognition import claimed_as
    from talklint.formats import FORMATS
    from talklint.formats.discussion import DISCUSSION

    linter = checker.linter
    config, format = linter.configs.for_file(path), claimed_as(FORMATS, path, linter.configs)
    outcome = linter.lint(path) if format else None
    findings = outcome.findings if outcome else []
    # An old fault is not the agent's, and an edit to old text shows only against the base.
    if _was_at_base(path, checker) and not config.matches("exclude", path):
        findings = checker.check(Target(path, named=False, gone=format is None)).findings
    if format != DISCUSSION:
        return _listed(findings, config)
    journal.note("records", path, sorted({*journal.all("records").get(path, ()), event.agent}))
    from talklint.formats.discussion.model import Discussion
    from talklint.formats.discussion.selfcheck import self_check, self_check_parsed
    from talklint.formats.discussion.worksheet import self_check_lines

    if outcome and outcome.parsed and isinstance(record := outcome.parsed.document, Discussion) and record.concluded:
        if record.comments:
            check = self_check(path, linter.settings)
        else:
            check = self_check_parsed(linter, path, outcome.parsed, outcome.findings)
        if check.failures:
            others = _listed((it for it in findings if it.rule not in {it.rule for it in check.failures}), config)
            return "\n".join((say("hook.not-ready", config.lang), *self_check_lines(check), others)).rstrip()
    return _listed(findings, config)


def _listed(findings: Iterable[Finding], config: Config) -> str:
    from talklint.reporters.terminal import one_line

    return "\n".join(
        f"{one_line(finding)}\n  {say('report.help', config.lang)} {finding.help}"
        for finding in findings
        if finding.severity != INFO and not config.rules[finding.rule].data.get("expected-while-writing")
    )
