"""JSON output."""

import json
import re
from typing import Any

from talklint.engine.config import Config
from talklint.model.finding import Report

# json leaves these as they are, and a terminal would obey them.
_C1_CONTROL = re.compile("[\x7f-\x9f]")


def as_json(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return _C1_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_report(report: Report, config: Config) -> str:
    data = {
        "files": report.files,
        "findings": [finding.to_data() for finding in report.findings],
        "suppressed": report.suppressed,
        "preexisting": report.preexisting,
        "unchanged": report.unchanged,
        "fixed": report.fixed,
    }
    return as_json(data) + "\n"
