"""One file's way through: bytes, document, schema, rules, suppressions, findings."""

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from talklint.catalogue import DISCUSSION, INBOX, Rule, fill
from talklint.engine.config import Config, Configs, Settings
from talklint.engine.judge import judge
from talklint.errors import Refused, UsageError
from talklint.formats.detect import kind_by_place, kind_by_title
from talklint.model.discussion import Discussion
from talklint.model.errors import Unreadable
from talklint.model.finding import ERROR, OFF, SEVERITIES, Finding, Problem
from talklint.model.inbox import Inbox
from talklint.model.span import Span
from talklint.text.markdown import closed_fences, covering
from talklint.text.source import Source, read_bytes
from talklint.workspace.layout import INBOX_FILE, shown
from talklint.workspace.neighbours import Workspace

if TYPE_CHECKING:
    from talklint.checks.mailbox import Earlier

Document = Inbox | Discussion
_CONFLICT_MARKER = r"(?m)^(?:<{7}|>{7})(?: .*)?$"
_EXCERPT_BEFORE = 40
_EXCERPT_LENGTH = 120


class Outcome(NamedTuple):
    findings: list[Finding]
    suppressed: int = 0
    document: Document | None = None
    source: Source | None = None


def read_document(kind: str, text: str, config: Config) -> Document:
    if kind == INBOX:
        from talklint.formats.inbox import read_inbox

        return read_inbox(text, config.vocabulary)
    from talklint.formats.record.reader import read_record

    return read_record(text, config.vocabulary)


def conflict_marker(text: str) -> Span | None:
    if not ("<" in text and "<<<<<<<" in text) and not (">" in text and ">>>>>>>" in text):
        return None
    markers = list(re.finditer(_CONFLICT_MARKER, text))
    fences = closed_fences(text) if markers else []
    return next((Span(*marker.span()) for marker in markers if not covering(fences, marker.start())), None)


class Linter:
    def __init__(self, settings: Settings | None = None, workspace: Workspace | None = None) -> None:
        self.settings = settings or Settings()
        self.configs = Configs(self.settings)
        self.workspace = workspace or Workspace()

    def lint(
        self,
        path: str,
        data: bytes | None = None,
        *,
        kind: str | None = None,
        only_ours: bool = False,
        earlier: "Earlier | None" = None,
        as_concluded: bool = False,
    ) -> Outcome | None:
        """Lint `data`, or else the file. None if it is neither format and `only_ours` lets it pass."""
        config = self.configs.for_file(path)
        only_ours = only_ours or self.settings.skip_unknown
        kind = kind or kind_by_place(path) or config.kind_of(path)
        try:
            data = read_bytes(path) if data is None else data
            source = Source(data)
            kind = kind or kind_by_title(source.text, config.vocabulary)
            if kind is None and only_ours:
                return None
            return self._parse_and_judge(path, source, kind, config, earlier, as_concluded)
        except Unreadable as error:
            if only_ours and not kind and not kind_by_title((data or b"").decode(errors="ignore"), config.vocabulary):
                return None
            problem = Problem(Span(0, 0), error.cause, case=error.cause, detail=error.detail)
            outcome = self._only("unreadable-file", problem, path, Source(b""), config)
            return Outcome([it._replace(line=error.line, end_line=error.line) for it in outcome.findings])

    def _parse_and_judge(
        self, path: str, source: Source, kind: str | None, config: Config, earlier: "Earlier | None", as_concluded: bool
    ) -> Outcome:
        if not source.text or source.text.isspace():
            raise Unreadable("empty")
        if marker := conflict_marker(source.text):
            return self._only("merge-conflict", Problem(marker), path, source, config)
        document = read_document(kind, source.text, config) if kind else _by_shape(path, source.text, config)
        if document is None:
            return self._only("unknown-format", Problem(Span(0, 0)), path, source, config)
        judged = document
        if as_concluded and isinstance(document, Discussion):
            judged = document._replace(header=document.header._replace(in_progress=False))
        problems, suppressed = judge(judged, path, config, self.workspace, earlier, self.settings.suppress)
        name = shown(path) if problems else ""
        findings = [_finding(rule, problem, name, source, config.lang) for rule, problem in problems]
        return Outcome(sorted(findings, key=lambda finding: finding[1:6]), suppressed, document, source)

    def read(self, path: str, data: bytes | None = None) -> Document:
        """The document, whatever its faults, unless it can't be read at all."""
        if data is None and not os.path.lexists(path):
            raise UsageError("check.no-such-path", path=path)
        outcome = self.lint(path, data)
        if outcome is None or outcome.document is None:
            raise Refused("check.unreadable", path=shown(path), findings=outcome.findings if outcome else ())
        return outcome.document

    def _only(self, name: str, problem: Problem, path: str, source: Source, config: Config) -> Outcome:
        rule = config.rules[name]
        return Outcome([] if rule.level == OFF else [_finding(rule, problem, shown(path), source, config.lang)])


def _by_shape(path: str, text: str, config: Config) -> Document | None:
    """A named file with neither our title nor our place is still ours if it has our parts."""
    inbox = read_document(INBOX, text, config)
    is_inbox_file = os.path.basename(path).lower() == INBOX_FILE
    if isinstance(inbox, Inbox) and any(ding.marker or is_inbox_file for ding in inbox.dings if ding.fields):
        return inbox
    record = read_document(DISCUSSION, text, config)
    if isinstance(record, Discussion) and record.phases and any(len(it.layers) > 1 for it in record.conclusions):
        return record
    return None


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
