"""PostToolUse: hand back the findings in a file that the agent has just written."""

import os
from contextlib import suppress

from talklint.catalogue import say
from talklint.engine.config import Configs, Settings
from talklint.engine.format import Format
from talklint.engine.recognition import claimed_as, may_be_ours
from talklint.formats import FORMATS
from talklint.formats.constitution import CONSTITUTION
from talklint.hook import Event
from talklint.hook.journal import Journal
from talklint.model.errors import UsageError
from talklint.model.finding import INFO


def _written_file(event: Event) -> str | None:
    match event:
        case {"tool_input": {"file_path": str(path)}} if event.get("tool_name") != "Read" and os.path.isfile(path):
            return path
    return None


def respond(event: Event, settings: Settings) -> list[str]:
    path = _written_file(event)
    if path is None or not may_be_ours(FORMATS, path):
        return []
    configs = Configs(settings)
    format = claimed_as(FORMATS, path, configs)
    if format is None:
        return []
    Journal(event).add_file(path)
    return _finding_lines(path, format, settings, configs)


def _finding_lines(path: str, format: Format, settings: Settings, configs: Configs) -> list[str]:
    # The hook runs after every write, and few of them need these.
    from talklint.engine.linter import Linter
    from talklint.reporters.terminal import one_line

    linter = Linter(FORMATS, settings)
    linter.configs = configs
    outcome = linter.lint(path)
    findings = outcome.findings if outcome else []
    if format == CONSTITUTION:
        from talklint.engine.discovery import Target
        from talklint.engine.since import Baseline

        # An edit to an old version or log entry shows only against the last commit, where there is one.
        with suppress(UsageError):
            since_commit = Baseline(linter, "HEAD").check(Target(path, named=True), None).findings
            findings = list(dict.fromkeys([*since_commit, *findings]))
    config = configs.for_file(path)
    return [
        f"{one_line(finding)}\n  {say('report.help', config.lang)} {finding.help}"
        for finding in findings
        if finding.severity != INFO and not config.rules[finding.rule].data.get("expected-while-writing")
    ]
