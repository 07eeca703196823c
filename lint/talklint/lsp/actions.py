"""What the editor offers at the cursor: a hover, a fix, a citation, an ignore comment, and every fix at once."""

import re
from collections.abc import Callable, Iterator, Sequence

from lsprotocol import types

from talklint.catalogue import say
from talklint.engine.compare import new_findings
from talklint.engine.config import Settings
from talklint.engine.linter import Parsed
from talklint.engine.run import Checker
from talklint.formats import FORMATS
from talklint.formats.discussion.footnotes import as_markdown
from talklint.lsp.claims import claims_in
from talklint.lsp.verdict import Verdict
from talklint.model.finding import Finding
from talklint.model.span import Edit
from talklint.reporters.rule_pages import rule_page
from talklint.text.source import encode
from talklint.text.titles import first_heading
from talklint.writing.fix import fixed

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.talklint"
# Each ignore comment is tried out, and a selection may hold the whole file.
_MOST_FINDINGS = 12
# The two lines that end a text: `| Participant | View |` and `|---|---|`
_TABLE_HEAD = re.compile(r"^\|.*\n\|[ \t:|-]+\n\Z", re.MULTILINE)


def _wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{parent}.") or not parent for parent in only)


def code_actions(
    verdict: Verdict, place: types.Range, only: Sequence[str] | None, rewrite: Callable[[bytes], types.WorkspaceEdit]
) -> Iterator[types.CodeAction]:
    """`rewrite` makes the edit that turns the buffer into the given bytes."""
    parsed, lang = verdict.outcome.parsed, verdict.config.lang
    if parsed is None:
        return
    # Whole lines, since a cursor is seldom on the very characters.
    lines = types.Range(types.Position(place.start.line, 0), types.Position(place.end.line, 2**31 - 1))
    near = (verdict.at(place) or verdict.at(lines))[:_MOST_FINDINGS]
    if _wanted(QUICK_FIX, only):
        for finding, diagnostic in near:
            if finding.fix:
                title = say("editor.fix", lang, rule=finding.rule)
                edit = rewrite(parsed.source.edited([finding.fix]))
                yield types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred=True, edit=edit)
        claims = claims_in(verdict)
        for title, edits in claims.offers(place, lines) if claims else ():
            yield types.CodeAction(title, QUICK_FIX, edit=rewrite(parsed.source.edited(edits)))
        # One comment may hide several of the findings.
        comments = {_ignore_comment(verdict, parsed, finding): diagnostic for finding, diagnostic in near}
        for (title, data), diagnostic in comments.items():
            if data:
                yield types.CodeAction(title, QUICK_FIX, [diagnostic], edit=rewrite(data))
    # Some clients ask at every move of the cursor, so unless it is named this waits for a fixable finding.
    findings = verdict.outcome.findings if only else [finding for finding, _ in near]
    if _wanted(FIX_ALL, only) and any(finding.fixable for finding in findings):
        data = fixed(Checker(FORMATS, Settings()), verdict.path, encode(parsed.source.raw)).data
        yield types.CodeAction(say("editor.fix-all", lang), FIX_ALL, edit=rewrite(data))


def _ignore_comment(verdict: Verdict, parsed: Parsed, finding: Finding) -> tuple[str, bytes]:
    """The action's title, and the file with the comment in it. Both are empty if no comment hides the finding.

    Each place is tried on the engine, so that one that is offered works.
    """
    words = f"{finding.rule}: {say('editor.reason', verdict.config.lang)}"
    for title, edits in (
        ("editor.ignore-here", _before_item(parsed, finding, f"<!-- talklint-ignore {words} -->")),
        ("editor.ignore-file", _for_file(parsed.source.text, f"<!-- talklint-ignore-file {words} -->")),
    ):
        for edit in edits:
            if _hides(verdict, data := parsed.source.edited([edit]), finding):
                return say(title, verdict.config.lang, rule=finding.rule), data
    return "", b""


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


def hover(verdict: Verdict, position: types.Position) -> types.Hover | None:
    """A claim's quotes, and the page of each rule that reports there."""
    place = types.Range(position, position)
    claims = claims_in(verdict)
    quotes = claims.quotes_at(place) if claims else []
    parts = ["\n\n".join(map(as_markdown, quotes))] if quotes else []
    found = verdict.at(place)
    for name in dict.fromkeys(finding.rule for finding, _ in found):
        parts.append(rule_page(verdict.config.rules[name], verdict.config.lang, level=3))
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(parts))
    return types.Hover(content, found[-1][1].range if found else None) if parts else None
