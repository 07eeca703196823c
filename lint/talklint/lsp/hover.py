"""What a hover shows: a claim's quotes, and the page of each rule that reports there."""

from lsprotocol import types

from talklint.formats.discussion.footnotes import as_markdown
from talklint.lsp.claims import claims_in
from talklint.lsp.verdict import Verdict
from talklint.reporters.rule_pages import rule_page


def hover(verdict: Verdict, position: types.Position, kind: types.MarkupKind) -> types.Hover | None:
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
