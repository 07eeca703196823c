"""What the editor offers at the cursor: a hover, a fix, a citation, an ignore comment, and every fix at once."""

from collections.abc import Callable, Iterator, Sequence

from lsprotocol import types

from talklint.catalogue import say
from talklint.engine.config import Settings
from talklint.engine.run import Checker
from talklint.formats import FORMATS
from talklint.formats.discussion.footnotes import as_markdown
from talklint.lsp.claims import claims_in
from talklint.lsp.ignoring import ignored
from talklint.lsp.verdict import Verdict
from talklint.model.finding import Finding
from talklint.reporters.rule_pages import rule_page
from talklint.text.source import encode
from talklint.writing.fix import fixed

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.talklint"
KINDS = (QUICK_FIX, FIX_ALL)
# Each ignore comment is tried out, and a selection may hold the whole file.
_MOST_FINDINGS = 12

Rewrite = Callable[[bytes], types.WorkspaceEdit]
Near = Sequence[tuple[Finding, types.Diagnostic]]


def _wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{parent}.") or not parent for parent in only)


def code_actions(
    verdict: Verdict, place: types.Range, only: Sequence[str] | None, rewrite: Rewrite
) -> Iterator[types.CodeAction]:
    """`rewrite` makes the edit that turns the buffer into the given bytes."""
    source, lang = verdict.outcome.source, verdict.config.lang
    if source is None:
        return
    # Whole lines, since a cursor is seldom on the very characters.
    lines = types.Range(types.Position(place.start.line, 0), types.Position(place.end.line, 2**31 - 1))
    near = (verdict.at(place) or verdict.at(lines))[:_MOST_FINDINGS]
    if _wanted(QUICK_FIX, only):
        for finding, diagnostic in near:
            if finding.fix:
                title = say("editor.fix", lang, rule=finding.rule)
                edit = rewrite(source.edited([finding.fix]))
                yield types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred=True, edit=edit)
        claims = claims_in(verdict)
        for offer in claims.offers(place, lines) if claims else ():
            yield types.CodeAction(offer.title, QUICK_FIX, edit=rewrite(offer.data))
        yield from _ignore_comments(near, verdict, rewrite)
    # Some clients ask at every move of the cursor, so unless it is named this waits for a fixable finding.
    findings = verdict.outcome.findings if only else [finding for finding, _ in near]
    if _wanted(FIX_ALL, only) and any(finding.fixable for finding in findings):
        data = fixed(Checker(FORMATS, Settings()), verdict.path, encode(source.raw)).data
        yield types.CodeAction(say("editor.fix-all", lang), FIX_ALL, edit=rewrite(data))


def _ignore_comments(near: Near, verdict: Verdict, rewrite: Rewrite) -> Iterator[types.CodeAction]:
    offered = set()
    for finding, diagnostic in near:
        if (comment := ignored(verdict, finding)) and comment not in offered:
            offered.add(comment)
            key = "editor.ignore-file" if comment.whole_file else "editor.ignore-here"
            title = say(key, verdict.config.lang, rule=finding.rule)
            yield types.CodeAction(title, QUICK_FIX, [diagnostic], edit=rewrite(comment.data))


def hover(verdict: Verdict, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
    """A claim's quotes, and the page of each rule that reports there."""
    place = types.Range(position, position)
    claims = claims_in(verdict)
    quotes = claims.quotes_at(place) if claims else []
    parts = ["\n\n".join(map(as_markdown, quotes) if kind == types.MarkupKind.Markdown else quotes)] if quotes else []
    found = verdict.at(place)
    for name in dict.fromkeys(finding.rule for finding, _ in found):
        parts.append(rule_page(verdict.config.rules[name], verdict.config.lang, level=3))
    if not parts:
        return None
    return types.Hover(types.MarkupContent(kind, "\n\n---\n\n".join(parts)), found[-1][1].range if found else None)
