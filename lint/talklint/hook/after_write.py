"""PostToolUse: hand back the findings in a file that the agent has just written."""

import os
from contextlib import suppress

from talklint.catalogue import say
from talklint.engine.config import Settings
from talklint.engine.discovery import Target
from talklint.engine.linter import Linter
from talklint.engine.recognition import claimed_as, may_be_ours
from talklint.engine.run import Checker
from talklint.formats import FORMATS
from talklint.hook import Event
from talklint.hook.journal import Journal
from talklint.model.errors import UsageError
from talklint.model.finding import INFO
from talklint.reporters.terminal import one_line


def _written_file(event: Event) -> str | None:
    match event:
        case {"tool_input": {"file_path": str(path)}} if event.get("tool_name") != "Read" and os.path.isfile(path):
            return path
    return None


def respond(event: Event, settings: Settings) -> list[str]:
    path = _written_file(event)
    if path is None or not may_be_ours(FORMATS, path):
        return []
    linter = Linter(FORMATS, settings._replace(since=None))
    linter.configs = Linter(FORMATS, settings).configs
    if claimed_as(FORMATS, path, linter.configs) is None:
        return []
    Journal(event).add_file(path)
    outcome = linter.lint(path)
    findings = outcome.findings if outcome else []
    # A new ignore comment, or an edit to old text, shows only against the last commit.
    with suppress(UsageError):
        since_commit = Checker(FORMATS, settings).check(Target(path, named=True)).findings
        findings = list(dict.fromkeys([*since_commit, *findings]))
    config = linter.configs.for_file(path)
    return [
        f"{one_line(finding)}\n  {say('report.help', config.lang)} {finding.help}"
        for finding in findings
        if finding.severity != INFO and not config.rules[finding.rule].data.get("expected-while-writing")
    ]
