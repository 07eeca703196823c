"""SARIF 2.1.0, as GitHub code scanning requires it."""

import os
from collections import Counter
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from talklint.engine.config import Config
from talklint.engine.paths import from_repository_top
from talklint.model.finding import ERROR, INFO, OFF, WARNING, Finding, Report
from talklint.model.rule import Rule
from talklint.reporters.rule_pages import rule_page

_LEVELS = {ERROR: "error", WARNING: "warning", INFO: "note", OFF: "none"}


def _rule(rule: Rule, lang: str) -> dict[str, Any]:
    summary = rule.describe("summary", lang)
    reason = rule.describe("reason", lang)
    return {
        "id": rule.name,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": reason},
        "help": {"text": f"{summary} {reason}", "markdown": rule_page(rule, lang)},
        "defaultConfiguration": {"level": _LEVELS[rule.level], "enabled": rule.level != OFF},
    }


def _result(finding: Finding, seen: Counter[str]) -> dict[str, Any]:
    uri = quote(os.fsencode(from_repository_top(finding.path)))
    # The same fault keeps its fingerprint wherever it moves in the file.
    identity = sha256(repr((uri, finding.rule, finding.subject)).encode()).hexdigest()[:16]
    seen[identity] += 1
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    text = "\n".join(filter(None, (finding.message, finding.help)))
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        # In a SARIF message, brackets make a link.
        "message": {"text": text.replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        # GitHub computes `primaryLocationLineHash` itself, and warns of any other value.
        "partialFingerprints": {"talklintSubject/v1": f"{identity}:{seen[identity]}"},
    }


def sarif_log(report: Report, config: Config) -> dict[str, Any]:
    # A nearer configuration may have rules of its own.
    others = {
        it.rule: Rule.from_data(it.rule, "common", {"message": it.message, "level": it.severity})
        for it in reversed(report.findings)
        if it.rule not in config.rules
    }
    seen: Counter[str] = Counter()
    driver = {
        "name": "talklint",
        "semanticVersion": version("talklint"),
        "rules": [_rule(rule, config.lang) for rule in (*config.rules.values(), *others.values())],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, seen) for finding in report.findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
