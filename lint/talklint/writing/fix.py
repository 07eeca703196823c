"""`--fix` and `--diff`: the findings' own edits, repeated until nothing changes."""

from functools import partial
from typing import NamedTuple

from talklint.engine.discovery import Target
from talklint.engine.paths import shown
from talklint.engine.run import Checker
from talklint.model.finding import Report, in_order
from talklint.model.span import Edit
from talklint.text.source import Source
from talklint.writing.patch import patch
from talklint.writing.save import current, rewrite

# This stops two fixes that undo each other. What is left is reported.
_MOST_PASSES = 8


class Fixed(NamedTuple):
    data: bytes
    passes: list[list[Edit]]
    """The edits of each pass."""


def fixed(checker: Checker, path: str, data: bytes | None) -> Fixed:
    data, passes = data or b"", []
    for _ in range(_MOST_PASSES):
        edits: list[Edit] = []
        for edit in sorted({it.fix for it in checker.check(Target(path, named=True), data).findings if it.fix}):
            if not edits or edit.start > edits[-1].end:
                edits.append(edit)
        if not edits:
            break
        data = Source(data).edited(edits)
        passes.append(edits)
    return Fixed(data, passes)


def fix_files(checker: Checker, report: Report) -> Report:
    """Mend the files of `report`, and report what is left."""
    paths = {finding.path for finding in report.findings if finding.fixable}
    findings = [finding for finding in report.findings if finding.path not in paths]
    passes = [edits for path in sorted(paths) for edits in rewrite(path, partial(fixed, checker, path))]
    findings += [finding for path in paths for finding in checker.check(Target(path, named=True)).findings]
    return report._replace(findings=in_order(findings), fixed=sum(map(len, passes)))


def fix_diff(checker: Checker, path: str, data: bytes | None) -> bytes:
    """A patch that `git apply` takes."""
    old = (current(path) or b"") if data is None else data
    return patch(shown(path), old, fixed(checker, path, old).passes)
