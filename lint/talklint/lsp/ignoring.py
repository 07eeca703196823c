"""Where an ignore comment goes. Each place is tried on the engine, so that one that is offered works."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from talklint.catalogue import say
from talklint.engine.compare import new_findings
from talklint.engine.linter import Parsed
from talklint.lsp.verdict import Verdict
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.text.titles import first_heading

# The two lines that end a text: `| Participant | View |` and `|---|---|`
_TABLE_HEAD = re.compile(r"^\|.*\n\|[ \t:|-]+\n\Z", re.MULTILINE)


class Ignored(NamedTuple):
    data: bytes
    """The file with the comment in it."""
    whole_file: bool


def ignored(verdict: Verdict, finding: Finding) -> Ignored | None:
    """None for what no comment hides, such as a merge conflict."""
    if (parsed := verdict.outcome.parsed) is None:
        return None
    source = parsed.source
    words = f"{finding.rule}: {say('editor.reason', verdict.config.lang)}"
    for whole_file, edits in (
        (False, _before_item(parsed, finding, f"<!-- talklint-ignore {words} -->")),
        (True, _for_file(source.text, f"<!-- talklint-ignore-file {words} -->")),
    ):
        for edit in edits:
            data = source.edited([edit])
            if _hides(verdict, data, finding):
                return Ignored(data, whole_file)
    return None


def _hides(verdict: Verdict, data: bytes, finding: Finding) -> bool:
    """Whether `data` is rid of the finding, and has no other in its place."""
    before, after = verdict.outcome, verdict.linter.lint(verdict.path, data, only_ours=True)
    if after is None or after.suppressed <= before.suppressed:
        return False
    return not new_findings((it for it in before.findings if it is not finding), after.findings)


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _before_item(parsed: Parsed, finding: Finding, comment: str) -> Iterator[Edit]:
    """The places before each item that holds the finding, from the smallest item outward."""
    format, source, document = parsed
    text, place = source.text, (finding.line, finding.column)
    for item in reversed(format.handler().items(document)):
        if not source.position(item.start) <= place <= source.position(item.end):
            continue
        start = _line_start(text, item.start)
        above = _line_start(text, max(start - 1, 0))
        # A line of its own would end a table. A cell past the last column is not shown.
        if start and text.startswith("|", start) and text.startswith("|", above):
            if head := _TABLE_HEAD.search(text, _line_start(text, max(above - 1, 0)), start):
                yield Edit(head.start(), head.start(), f"{comment}\n")
            else:
                yield Edit(start - 1, start - 1, f" {comment}")
        # After a name on the same line, only a comment in the line stands before this item and no other.
        if any(map(str.isalpha, text[start : item.start])):
            yield Edit(item.start, item.start, comment)
        yield Edit(start, start, f"{comment}\n")


def _for_file(text: str, comment: str) -> Iterator[Edit]:
    # Front matter has to stay first.
    if text.startswith("---") and (heading := first_heading(text)):
        start = _line_start(text, heading[0])
        yield Edit(start, start, f"{comment}\n")
    yield Edit(0, 0, f"{comment}\n")
