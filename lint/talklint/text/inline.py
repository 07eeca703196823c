"""Where the inline Markdown of a passage is, according to markdown-it-py."""

import re
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token

from talklint.model.span import Edit
from talklint.text.markdown import FOOTNOTE_MARK

InlineRule = Callable[[StateInline, bool], bool]

_FOOTNOTE_MARK = re.compile(FOOTNOTE_MARK)
# <br>, <BR />
_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)


class _State(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Let only white space stop a `*`. CommonMark leaves `**好。**所以` open, for want of a space."""
        scanned = super().scanDelims(start, canSplitWord)
        if not canSplitWord:
            return scanned
        end = start + scanned.length
        before, after = self.src[start - 1 : start], self.src[end : end + 1]
        return Scanned(can_open=bool(after.strip()), can_close=bool(before.strip()), length=scanned.length)


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    if mark := _FOOTNOTE_MARK.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("footnote_mark", "", 0)
        state.pos = mark.end()
    return mark is not None


def _noting_end(rule: InlineRule) -> InlineRule:
    """Make a rule note where its last token ends, since inline tokens have no positions."""

    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


_PARSER = MarkdownIt("zero", {"html": True})
_RULES = {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "html_inline": rules_inline.html_inline,
    "entity": rules_inline.entity,
}
for _name, _rule in _RULES.items():
    _PARSER.inline.ruler.at(_name, _noting_end(_rule))
_PARSER.inline.ruler.before("escape", "footnote_mark", _noting_end(_footnote_mark))
_PARSER.enable(["emphasis", "strikethrough", *_RULES])


def _shown(token: Token) -> str:
    """What a reader sees in place of a piece of markup."""
    if token.type == "text_special":
        return token.content
    return "\n" if token.type == "hardbreak" or _BREAK_TAG.fullmatch(token.content) else ""


def markup(source: str) -> Iterator[Edit]:
    """Each piece of markup, in order, with what it shows. Code keeps its backticks, which work as quotation marks."""
    state = _State(source, _PARSER, {}, [])
    _PARSER.inline.tokenize(state)
    for pair_up in _PARSER.inline.ruler2.getRules(""):
        pair_up(state)
    start = 0
    for token in state.tokens:
        written = "[" if token.type == "link_open" else token.markup or token.content
        end = token.meta.get("end", start + len(written))
        if token.type not in ("text", "code_inline"):
            yield Edit(start, end, _shown(token))
        start = end
