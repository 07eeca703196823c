"""What the engine says about one version of a buffer."""

import logging
from typing import NamedTuple

from lsprotocol import types

from talklint.catalogue import say
from talklint.engine.config import Config
from talklint.engine.linter import Linter, Outcome
from talklint.engine.recognition import format_by_text
from talklint.formats import FORMATS
from talklint.lsp.positions import Positions, touches
from talklint.model.errors import TalklintError
from talklint.model.finding import ERROR, INFO, WARNING, Finding
from talklint.text.source import encode
from talklint.text.vocabulary import vocabulary

SOURCE = "talklint"
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
_SEVERITIES = {
    ERROR: types.DiagnosticSeverity.Error,
    WARNING: types.DiagnosticSeverity.Warning,
    INFO: types.DiagnosticSeverity.Information,
}


class Verdict(NamedTuple):
    path: str
    linter: Linter
    config: Config
    outcome: Outcome
    positions: Positions
    diagnostics: list[types.Diagnostic]
    """One for each of the outcome's findings."""

    def at(self, place: types.Range) -> list[tuple[Finding, types.Diagnostic]]:
        pairs = zip(self.outcome.findings, self.diagnostics, strict=True)
        return [(finding, diagnostic) for finding, diagnostic in pairs if touches(diagnostic.range, place)]


class Fault(NamedTuple):
    """Why a buffer could not be checked."""

    message: str
    diagnostics: list[types.Diagnostic]


def judge(linter: Linter, path: str, text: str, positions: Positions) -> Verdict | Fault | None:
    """None for other Markdown, and for what the configuration excludes."""
    lang = "en"
    try:
        config = linter.configs.for_file(path)
        lang = config.lang
        outcome = None if config.matches("exclude", path) else linter.lint(path, encode(text), only_ours=True)
    except TalklintError as error:
        return _fault(error.message(lang), path, text, lang)
    except Exception as error:
        # A bug in one rule must not raise a pop-up on every keystroke, or leave old findings standing.
        logging.getLogger(__name__).exception("Checking %s failed", path)
        return _fault(f"{type(error).__name__}: {error}", path, text, lang)
    if outcome is None:
        return None
    diagnostics = [_diagnostic(finding, positions, lang) for finding in outcome.findings]
    return Verdict(path, linter, config, outcome, positions, diagnostics)


def _diagnostic(finding: Finding, positions: Positions, lang: str) -> types.Diagnostic:
    message = f"{finding.message}\n{say('report.help', lang)} {finding.help}" if finding.help else finding.message
    place = positions.range_between((finding.line, finding.column), (finding.end_line, finding.end_column))
    return types.Diagnostic(place, message, _SEVERITIES[finding.severity], code=finding.rule, source=SOURCE)


def _fault(problem: str, path: str, text: str, lang: str) -> Fault:
    message = say("editor.not-checked", lang, problem=problem)
    is_ours = any(it.claims_path(path) for it in FORMATS) or format_by_text(FORMATS, path, encode(text), vocabulary())
    # A message fades, and a file with no diagnostics looks as if it had passed.
    return Fault(message, [types.Diagnostic(_TOP, message, _SEVERITIES[ERROR], source=SOURCE)] if is_ours else [])
