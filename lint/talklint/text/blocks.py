"""Markdown as a flat list of blocks with exact offsets, found by markdown-it-py.

People write these files a line at a time and seldom render them, so the dialect differs from CommonMark:

- each line of a paragraph is a block, or adjacent turns would merge;
- a fence that never closes is text, or it would hide the rest of the file;
- `###Title`, `•Item`, `1、Item` and `1.Item` need no space, and a line of `=` or `—` is a thematic break;
- a line that starts and ends with `|` is a table row, even with no delimiter row.
"""

import re
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

from talklint.model.span import Span
from talklint.text.front_matter import find_front_matter

TEXT = "text"
HEADING = "heading"
THEMATIC_BREAK = "thematic-break"
TABLE_ROW = "table-row"
TABLE_DELIMITER = "table-delimiter"
FENCE = "fence"
INDENTED_CODE = "indented-code"
FRONT_MATTER = "front-matter"

HIDDEN = "\0"
"""What a caller writes over comments. Unlike a space, it does not indent what follows."""

# A line that may be a heading
_PARAGRAPH = "paragraph"
_BLANK = " \t" + HIDDEN
_DEEPEST_NESTING = 32
_LONGEST_FENCE_MARK = 16
# The marks that are left once markdown-it-py has taken its own: `1、`, `[x]`, `###`, but not the `#` of `#4521`
_LEADING_MARKS = re.compile(
    r"""[ \t\0]*+
    (?: (?P<marker> [-*+](?=[ \t]) | • | ·(?=[ \t]) | \d{1,3}+(?:[.)](?!\d)|、) ) [ \t\0]*+ )?
    (?: \[[x ]\][ ]++ )?
    (?: (?P<hashes> \#{2,6}+(?!\#) | \#(?![!-~]) ) [ \t\0]*+ )?
    (?= (?P<rule> (?![ ]) [-*_=— ]{3,}+ $ ) | )  # `---`, `* * *`, `===`, `———`""",
    re.VERBOSE,
)
# Lines at the margin that can open no quote, list, fence or thematic break, with the empty lines between them
_PROSE = re.compile(r"(?:\n*+(?![ \t>]|[-+*]\s|\d++[.)]|```|~~~|[-*_][-*_ \t]*+\n).++\n)++")
# `|---|:-:|`, `--- | ---`
_DELIMITER = re.compile(r"(?=.*\|)(?=.*[-—])[-—|: ]+")


class Block(NamedTuple):
    """A line that is not blank, or a whole fence."""

    kind: str
    start: int
    body: int
    """Where its content starts, after any quote marks, list marker and hashes."""
    end: int
    indent: int = 0
    """How many spaces and quote marks start the line."""
    marker: str = ""
    """The bullet or number of the list item that it starts."""
    level: int = 0
    """A heading's number of hashes."""


def read_blocks(text: str) -> list[Block]:
    """The blocks of `text`, which has LF line ends."""
    blocks = _with_tables(text, _parsed(text))
    if front_matter := find_front_matter(text):
        return [it._replace(kind=FRONT_MATTER, level=0) if it.start < front_matter.end else it for it in blocks]
    return blocks


def find_fences(text: str) -> list[Span]:
    return [Span(block.start, block.end) for block in _parsed(text) if block.kind == FENCE]


def _parsed(text: str) -> list[Block]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    blocks: dict[int, Block] = {}
    for token in _parser().parse(text + "\n"):
        if token.map is None:
            continue
        first, stop = token.map
        start = starts[first]
        if token.type == "list_item_open":
            # This stands for an empty item. Content on the same line replaces it.
            end = start + len(lines[first].rstrip(_BLANK))
            blocks[first] = Block(TEXT, start, end, end, _indent(lines[first]), token.info + token.markup)
        elif token.type == "fence":
            blocks[first] = Block(FENCE, start, start, starts[stop] - 1, _indent(lines[first]))
        elif token.type == "hr":
            blocks[first] = _line_block(THEMATIC_BREAK, lines[first].rstrip(), start, _indent(lines[first]), "")
        elif token.meta:
            column, marker = token.meta["body"] - start, blocks[first].marker if first in blocks else ""
            for at in range(first, stop):
                if line := lines[at].rstrip(_BLANK):
                    blocks[at] = _line_block(token.type, line, starts[at], column * (at == first), marker)
    return list(blocks.values())


def _line_block(kind: str, line: str, start: int, column: int, marker: str) -> Block:
    """The block of a line whose content starts at `column` or, after marks of our dialect, later."""
    marks = _LEADING_MARKS.match(line, column)
    assert marks is not None
    own_marker, hashes, rule = marks.groups("")
    body, level = marks.end(), 0
    if hashes and kind == _PARAGRAPH:
        kind, level = HEADING, len(hashes)
    elif hashes:
        body = marks.start("hashes")
    elif rule and kind != INDENTED_CODE:
        kind = THEMATIC_BREAK
    kind = TEXT if kind == _PARAGRAPH else kind
    return Block(kind, start, start + body, start + len(line), _indent(line), marker or own_marker, level)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def _with_tables(text: str, blocks: list[Block]) -> list[Block]:
    """Mark the rows. Prose with a `|` in it is a row only above a delimiter row, or below another row."""
    with_bars = {at: it for at, it in enumerate(blocks) if it.kind == TEXT and "|" in text[it.body : it.end]}
    delimiters = {at for at, it in with_bars.items() if _DELIMITER.fullmatch(text, it.body, it.end)}
    table_end = -2
    for at, block in with_bars.items():
        goes_on = block.start == table_end + 1 and not block.marker
        if goes_on or delimiters & {at, at + 1} or text[block.body] == text[block.end - 1] == "|":
            blocks[at] = Block(TABLE_DELIMITER if at in delimiters else TABLE_ROW, *block[1:])
            table_end = text.find("\n", block.end)
    return blocks


def _push_lines(state: StateBlock, line: int, kind: str, count: int = 1) -> bool:
    state.line = line + count
    meta = {"body": state.bMarks[line] + state.tShift[line]}
    state.tokens.append(Token(kind, "", 0, map=[line, state.line], level=state.level, meta=meta))
    return True


def _prose(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """Lines that no other rule need try. In a list or a quote, the next line may be outside it, so take just one."""
    start = state.bMarks[line] + state.tShift[line]
    found = _PROSE.match(state.src, start, state.eMarks[line] + 1 if state.level else len(state.src))
    return found is not None and _push_lines(state, line, _PARAGRAPH, found[0].count("\n"))


def _one_line_paragraph(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Asked whether it would end a block quote, it always would: a quote has no lazy continuation lines."""
    return silent or _push_lines(state, line, _PARAGRAPH)


def _indented_line(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    """Code, unless it goes on from a line of text. markdown-it-py would drop what is nested too deeply."""
    if state.level >= _DEEPEST_NESTING:
        return _push_lines(state, line, TEXT)
    if not state.is_code_block(line):
        return False
    before = next((token for token in reversed(state.tokens) if token.nesting >= 0), None)
    goes_on = before and before.type in (_PARAGRAPH, TEXT) and before.map and before.map[1] == line
    return _push_lines(state, line, TEXT if goes_on else INDENTED_CODE)


def _closed_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not fence(state, line, end, True):
        return False
    # Where a search for the closing marks failed once, it would fail again: remembering that keeps the work linear.
    opening = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    length = min(len(opening) - len(opening.lstrip(opening[0])), _LONGEST_FENCE_MARK)
    search = f"{opening[:length]} {state.level}"
    if silent or line < state.env.get(search, 0):
        return silent
    fence(state, line, end, False)
    # A closed fence has two lines besides its content.
    if state.tokens[-1].content.count("\n") == state.line - line - 2:
        return True
    state.tokens.pop()
    state.env[search], state.line = state.line, line
    return False


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"maxNesting": 2 * _DEEPEST_NESTING})
    parser.enable(["blockquote", "code", "fence", "hr", "list"]).disable(["normalize", "inline", "text_join"])
    parser.block.ruler.at("paragraph", _one_line_paragraph, {"alt": ["blockquote"]})
    parser.block.ruler.at("code", _indented_line)
    parser.block.ruler.after("code", "prose", _prose)
    parser.block.ruler.at("fence", _closed_fence)
    return parser
