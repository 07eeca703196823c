"""After a tool call: hand back what is wrong in the files that it changed."""

import os
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from talklint.catalogue import say
from talklint.engine.config import FILE_NAMES, Config, Settings
from talklint.hook import fitted
from talklint.hook.changes import at_base, changed_since, claim
from talklint.hook.clients import Answer, Event
from talklint.hook.journal import Journal
from talklint.model.errors import UsageError
from talklint.model.finding import INFO, Finding

if TYPE_CHECKING:
    from talklint.engine.run import Checker


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    began = journal.end_call()
    if began and event.in_background:
        journal.note("background", str(began), began)
    paths = changed_since(began, journal, settings) if began else claim(event.files)
    return Answer(fitted(list(reports_on(paths, event, journal, settings).values()), settings.lang or "en"))


def reports_on(paths: list[str], event: Event, journal: Journal, settings: Settings) -> dict[str, str]:
    """What is wrong, by file. The agent answers for the records among them when it stops."""
    reports: dict[str, str] = {}
    for _, in_checkout in groupby(paths, lambda path: journal.top_of(os.path.dirname(path))):
        from talklint.engine.run import Checker
        from talklint.formats import FORMATS

        group = list(in_checkout)
        checker = Checker(FORMATS, at_base(group[0], journal, settings))
        config = checker.linter.configs.for_file(group[0])
        configurations = [it for it in group if os.path.basename(it) in FILE_NAMES or it == settings.config]
        present = [it for it in group if os.path.lexists(it)]
        reports |= {path: _report(path, checker, event, journal) for path in present if path not in configurations}
        gone = [it for it in {*group} - {*present} if _was_at_base(it, checker)]
        if checker.baseline and (others := [*gone, *(it for it in configurations if it in present)]):
            # The present files show which of the others were only moved.
            reports[others[0]] = _losses([*others, *present], checker, config)
    return {path: report for path, report in reports.items() if report}


def _was_at_base(path: str, checker: "Checker") -> bool:
    base = getattr(checker.linter.configs, "base", None)
    return base is not None and base.had(path)


def _losses(paths: list[str], checker: "Checker", config: Config) -> str:
    """What edits to the configuration have weakened or broken, and what the deleted files held."""
    assert checker.baseline
    try:
        targets, _, weakened = checker.baseline.select(paths)
    except UsageError as error:
        return error.message(config.lang)
    return _listed(
        [*weakened, *(it for target in targets if target.gone for it in checker.check(target).findings)], config
    )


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
