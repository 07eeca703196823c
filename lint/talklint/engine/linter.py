"""One file's way through: bytes, document, schema, rules, suppressions, findings."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from talklint.catalogue import fill
from talklint.engine.config import Config, Configs, Settings
from talklint.engine.format import Document, Earlier, Format
from talklint.engine.judge import judge
from talklint.engine.paths import shown
from talklint.engine.recognition import format_by_place, format_by_text
from talklint.engine.workspace import Workspace
from talklint.model.errors import Refused, Unreadable, UsageError
from talklint.model.finding import ERROR, OFF, SEVERITIES, Finding, Problem, in_order
from talklint.model.rule import Rule, rule_reporting
from talklint.model.span import Span
from talklint.text.markdown import conflict_marker
from talklint.text.source import Source

_EXCERPT_BEFORE = 40
_EXCERPT_LENGTH = 120


class Parsed(NamedTuple):
    format: Format
    source: Source
    document: Document


class Outcome(NamedTuple):
    """A file that could not be read has findings, and nothing parsed."""

    findings: list[Finding]
    hidden: Sequence[Finding] = ()
    """By ignore comments."""
    parsed: Parsed | None = None

    @property
    def suppressed(self) -> int:
        return len(self.hidden)


class Linter:
    def __init__(
        self, formats: Sequence[Format], settings: Settings | None = None, workspace: Workspace | None = None
    ) -> None:
        self.formats = formats
        self.settings = settings or Settings()
        self.workspace = workspace or Workspace()
        self.configs = Configs(self.settings, self.workspace)
        if self.settings.since:
            from talklint.engine.base_config import BaseConfigs
            from talklint.engine.revision import Revision, staged_tree

            self.configs = BaseConfigs(self.settings, self.settings.since)
            self.workspace = Revision(staged_tree) if self.settings.staged else self.workspace

    def lint(
        self,
        path: str,
        data: bytes | None = None,
        *,
        format: Format | None = None,
        only_ours: bool = False,
        earlier: Earlier[Any] | None = None,
    ) -> Outcome | None:
        """Lint `data`, or else the file. None if it is of no known format and `only_ours` lets it pass."""
        parsed = self.parse(path, data, format, only_ours)
        return self.judge(path, parsed, earlier) if isinstance(parsed, Parsed) else parsed

    def read(self, path: str, data: bytes | None = None, format: Format | None = None) -> Parsed:
        """The document, whatever its faults. Refused if it can't be read at all."""
        if data is None and not os.path.lexists(path):
            raise UsageError("check.no-such-path", path=path)
        parsed = self.parse(path, data, format)
        if not isinstance(parsed, Parsed):
            raise Refused("check.unreadable", path=shown(path), findings=parsed.findings if parsed else ())
        return parsed

    def context(self, path: str, parsed: Parsed, earlier: Earlier[Any] | None) -> Any:
        config = self.configs.for_file(path)
        return parsed.format.handler().context(
            parsed.document, path, config.vocabulary, config.rules, self.workspace, earlier
        )

    def judge(self, path: str, parsed: Parsed, earlier: Earlier[Any] | None = None) -> Outcome:
        config, context = self.configs.for_file(path), self.context(path, parsed, earlier)
        guarded = config.fails if self.settings.since else None
        findings, hidden = (
            in_order(_finding(rule, problem, shown(path), parsed.source, config.lang) for rule, problem in problems)
            for problems in judge(parsed.format, context, self.settings.suppress, guarded)
        )
        return Outcome(findings, hidden, parsed)

    def parse(
        self, path: str, data: bytes | None = None, format: Format | None = None, only_ours: bool = False
    ) -> Parsed | Outcome | None:
        """The document; or the finding that says why there is none; or None, as for `lint`."""
        config = self.configs.for_file(path)
        may_skip = only_ours or self.settings.skip_unknown
        format = format or format_by_place(self.formats, path, config)
        try:
            data = self.workspace.read(os.path.abspath(path)) if data is None else data
            format = format or format_by_text(self.formats, path, data, config.vocabulary)
            return None if may_skip and not format else self._parse(path, Source(data), format, config)
        except Unreadable as error:
            if may_skip and not format:
                return None
            problem = Problem(Span(0, 0), error.cause, case=error.cause, detail=error.detail)
            findings = own_findings("unreadable", problem, path, Source(b""), config)
            return Outcome([it._replace(line=error.line, end_line=error.line) for it in findings])

    def _parse(self, path: str, source: Source, format: Format | None, config: Config) -> Parsed | Outcome:
        if not source.text.strip() and not (format and format.handler().may_be_empty(path)):
            raise Unreadable("empty")
        if marker := conflict_marker(source.text):
            return Outcome(own_findings("conflict", Problem(marker), path, source, config))
        for candidate in [format] if format else self.formats:
            document = candidate.handler().read(source.text, path, config.vocabulary)
            if format or candidate.handler().has_shape(document, path):
                return Parsed(candidate, source, document)
        return Outcome(own_findings("unknown", Problem(Span(0, 0)), path, source, config))


def own_findings(fault: str, problem: Problem, path: str, source: Source, config: Config) -> list[Finding]:
    """A fault that the engine finds itself, unless its rule is off."""
    rule = config.rules[rule_reporting(fault).name]
    return [] if rule.level == OFF else [_finding(rule, problem, shown(path), source, config.lang)]


def _finding(rule: Rule, problem: Problem, path: str, source: Source, lang: str) -> Finding:
    line, column = source.position(problem.start)
    end_line, end_column = source.position(max(problem.start, problem.end))
    values = {"path": path, **rule.options, **problem.values}
    severity = rule.level if problem.at_most == ERROR else min(rule.level, problem.at_most, key=SEVERITIES.index)
    text = source.line(line)
    first = 0 if len(text) <= _EXCERPT_LENGTH or column <= _EXCERPT_BEFORE else column - _EXCERPT_BEFORE
    return Finding(
        path,
        line,
        column,
        end_line,
        end_column,
        rule.name,
        severity,
        fill(rule.wording("message", problem.case), lang, values),
        fill(rule.wording("help", problem.case), lang, values),
        problem.subject,
        problem.count,
        text[first : first + _EXCERPT_LENGTH],
        first + 1,
        problem.fix,
    )
