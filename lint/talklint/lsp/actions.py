"""The code actions: a finding's fix, its ignore comment, and every fix at once."""

from collections.abc import Callable, Iterator, Sequence

from lsprotocol import types

from talklint.catalogue import say
from talklint.engine.config import Settings
from talklint.engine.run import Checker
from talklint.formats import FORMATS
from talklint.lsp.ignoring import ignored
from talklint.lsp.verdict import Verdict
from talklint.text.source import Source, encode

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.talklint"
KINDS = (QUICK_FIX, FIX_ALL)
# Each ignore comment is tried out, and a selection may hold the whole file.
_MOST_FINDINGS = 12

Rewrite = Callable[[bytes], types.WorkspaceEdit]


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
    near = verdict.at(place) or verdict.at(lines)
    if _wanted(QUICK_FIX, only):
        for finding, diagnostic in near[:_MOST_FINDINGS]:
            if finding.fix:
                edit = rewrite(source.edited([finding.fix]))
                title = say("editor.fix", lang, rule=finding.rule)
                yield types.CodeAction(title, QUICK_FIX, [diagnostic], is_preferred=True, edit=edit)
        offered = set()
        for finding, diagnostic in near[:_MOST_FINDINGS]:
            if (comment := ignored(verdict, finding)) and comment not in offered:
                offered.add(comment)
                title = say(
                    "editor.ignore-file" if comment.whole_file else "editor.ignore-here", lang, rule=finding.rule
                )
                yield types.CodeAction(title, QUICK_FIX, [diagnostic], edit=rewrite(comment.data))
    # Some clients ask at every move of the cursor, so unless it is named this waits for a fixable finding.
    findings = verdict.outcome.findings if only else [finding for finding, _ in near]
    if _wanted(FIX_ALL, only) and any(finding.fixable for finding in findings):
        yield types.CodeAction(say("editor.fix-all", lang), FIX_ALL, edit=rewrite(_all_fixed(verdict.path, source)))


def _all_fixed(path: str, source: Source) -> bytes:
    from talklint.writing.fix import fixed

    return fixed(Checker(FORMATS, Settings()), path, encode(source.raw)).data
