"""Which findings are new, wherever the old ones have moved."""

from collections import Counter
from collections.abc import Iterable

from talklint.model.finding import SEVERITIES, Finding


def new_findings(before: Iterable[Finding], after: Iterable[Finding]) -> list[Finding]:
    """A finding is an old one when its rule and subject are. Its count may fall, and its level, but not rise."""
    allowance: Counter[tuple[str, str]] = Counter()
    level: dict[tuple[str, str], int] = {}
    for finding in before:
        key = finding.rule, finding.subject
        allowance[key] += finding.amount
        level[key] = max(level.get(key, 0), SEVERITIES.index(finding.severity))
    new = []
    for finding in after:
        key = finding.rule, finding.subject
        allowance[key] -= finding.amount
        if allowance[key] < 0 or SEVERITIES.index(finding.severity) > level.get(key, -1):
            new.append(finding)
    return new
