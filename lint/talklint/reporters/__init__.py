"""Findings, rules and self-checks, in the forms that people and programs read."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from talklint.engine.config import Config
from talklint.model.finding import Finding, Report
from talklint.reporters.github import annotation, job_summary
from talklint.reporters.terminal import changed_items, excerpt, one_line, summary

# Those besides `text`, which is the default, and is coloured
OUTPUTS = ("concise", "json", "github", "markdown", "sarif")


def as_json(data: Any) -> str:
    # json leaves the C1 controls as they are, and a terminal would obey them.
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return re.sub("[\x7f-\x9f]", lambda control: f"\\u{ord(control[0]):04x}", text) + "\n"


def render(output: str, report: Report, config: Config) -> str:
    if output == "json":
        findings, amendments = [it.to_data() for it in report.findings], [it.to_data() for it in report.amendments]
        return as_json(report._asdict() | {"findings": findings, "amendments": amendments})
    if output == "sarif":
        from talklint.reporters.sarif import sarif_log

        return as_json(sarif_log(report, config))
    if output == "markdown":
        return job_summary(report, config.lang)
    forms: dict[str, Callable[[Finding], str]] = {
        "text": partial(excerpt, lang=config.lang),
        "concise": one_line,
        "github": annotation,
    }
    listed = [changed_items(it, config.lang) for it in report.amendments if output != "concise"]
    return "\n".join((*listed, *map(forms[output], report.findings), summary(report, config.lang))) + "\n"
