"""After a tool call: hand back what is wrong in the files that it changed."""

import os
from collections.abc import Container, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from talklint.catalogue import say
from talklint.engine.config import FILE_NAMES, Config, Settings
from talklint.engine.workspace import Workspace
from talklint.hook.changes import at_base, changed_since, claim
from talklint.hook.clients import Answer, Event, fitted
from talklint.hook.journal import Journal
from talklint.model.errors import UsageError
from talklint.model.finding import INFO, Finding

if TYPE_CHECKING:
    from talklint.engine.run import Checker


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    began = journal.take("calls", event.call)
    if began and event.in_background:
        journal.note("background", str(began), began)
    paths = changed_since(began, journal, settings) if began else claim(event.files)
    return Answer(fitted(list(reports_on(paths, journal, settings).values()), settings.lang or "en"))


def reports_on(paths: list[str], journal: Journal, settings: Settings) -> dict[str, str]:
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
        reports |= {path: _report(path, checker, journal) for path in present if path not in configurations}
        gone = [it for it in {*group} - {*present} if _base_with(it, checker)]
        if checker.baseline and (others := [*gone, *(it for it in configurations if it in present)]):
            # The present files show which of the others were only moved.
            reports[others[0]] = _losses([*others, *present], checker, config)
    return {path: report for path, report in reports.items() if report}


def _base_with(path: str, checker: "Checker") -> Workspace | None:
    """The files of the base, if there is one and it had this file."""
    base = getattr(checker.linter.configs, "base", None)
    return base if base and base.had(path) else None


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


def _report(path: str, checker: "Checker", journal: Journal) -> str:
    from talklint.engine.discovery import Target
    from talklint.engine.recognition import claimed_as
    from talklint.formats.discussion import DISCUSSION

    linter = checker.linter
    config, format = linter.configs.for_file(path), claimed_as(linter.formats, path, linter.configs)
    if format == DISCUSSION:
        journal.note("records", path, sorted({*journal.all("records").get(path, ()), journal.agent}))
        return _record_report(path, checker, config)
    # An old fault is not the agent's, and an edit to old text shows only against the base.
    if _base_with(path, checker) and not config.matches("exclude", path):
        return _listed(checker.check(Target(path, named=False, gone=format is None)).findings, config)
    outcome = linter.lint(path) if format else None
    return _listed(outcome.findings if outcome else (), config)


def _record_report(path: str, checker: "Checker", config: Config) -> str:
    """The worksheet of a conclusion that fails its self-check, and any other fault that is new."""
    from talklint.engine.discovery import Target
    from talklint.engine.format import Earlier
    from talklint.engine.linter import Outcome, Parsed
    from talklint.formats.discussion import DISCUSSION
    from talklint.formats.discussion.model import Discussion
    from talklint.formats.discussion.selfcheck import self_check, self_check_parsed
    from talklint.formats.discussion.worksheet import self_check_lines

    linter, base = checker.linter, _base_with(path, checker)
    old = linter.parse(path, base.read(path), DISCUSSION) if base else None
    earlier = Earlier(old.document, [], path, base) if base and isinstance(old, Parsed) else None
    findings, _, parsed = linter.lint(path, earlier=earlier) or Outcome([])
    worksheet, failed = [], set()
    if parsed and isinstance(record := parsed.document, Discussion) and record.concluded:
        own = [it for it in findings if not config.rules[it.rule].data.get("needs-since")]
        check = self_check(path, linter.settings) if record.comments else self_check_parsed(linter, path, parsed, own)
        failed = {it.rule for it in check.failures}
        worksheet = [say("hook.not-ready", config.lang), *self_check_lines(check)] if failed else []
    # The base's own faults matter only if there is another fault to report, or the base was damaged.
    if base and (not earlier or _listed(findings, config, failed)):
        findings = checker.check(Target(path, named=False)).findings
    return "\n".join((*worksheet, _listed(findings, config, failed))).rstrip()


def _listed(findings: Iterable[Finding], config: Config, but: Container[str] = ()) -> str:
    """The errors and warnings, `but` for those of some rules."""
    from talklint.reporters.terminal import one_line

    return "\n".join(
        f"{one_line(it)}\n  {say('report.help', config.lang)} {it.help}"
        for it in findings
        if it.severity != INFO and it.rule not in but and not config.rules[it.rule].data.get("expected-while-writing")
    )
