"""The label that starts a line: a name, a title or a field's name, in whatever decoration."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from talklint.formats.discussion.reader import titles
from talklint.text import blocks
from talklint.text.blocks import Block
from talklint.text.vocabulary import Vocabulary

# The styles of a line with a label
HEADING = "heading"  # ### Round 1
BRACKET = "bracket"  # 【Ada】…
BOLD = "bold"  # **Ada**: …
PLAIN = "plain"  # Ada: …
ENCLOSED = "enclosed"  # <b>Ada</b>, 「Ada」: …
BARE = "bare"  # a short line that is nothing but a few words
# The styles of the other lines
TEXT = "text"
LITERAL = "literal"  # code, or a line that starts with an escape
ROW = "row"
DELIMITER = "delimiter"
BREAK = "break"

CLEAR_LABELS = (HEADING, BRACKET, BOLD, PLAIN)
FAINT_LABELS = (ENCLOSED, BARE)
"""Ordinary text often looks like these."""
TABLE = (ROW, DELIMITER)

_STYLE_OF_BLOCK = {
    blocks.FENCE: LITERAL,
    blocks.INDENTED_CODE: LITERAL,
    blocks.TABLE_ROW: ROW,
    blocks.TABLE_DELIMITER: DELIMITER,
    blocks.THEMATIC_BREAK: BREAK,
}
_LONGEST_TITLE = 200
_LONGEST_SUBTITLE = 12
_TIME = r"\d\d?:\d\d(?::\d\d)?"
_NOTE = r"\([^()]{0,80}+\)"
_WORDS = rf"""(?: [^:。!?(|「“" <] | [ ]{_TIME} | <[a-z][^<>]{{0,80}}+> | [ <] ){{0,60}}+"""
_LABEL = re.compile(
    rf"""(?: \[?{_TIME}\]?[ ]*+ )?  (?P<start>)  # a transcript's time
    (?: \[!\w{{1,20}}\][+-]?[ ]++ (?P<callout> [^:]{{1,60}} ) $
      | (?! [\[【] | \*\*[\[【][^\]】]*+[\]】]\*\*[ ] | : )
        (?P<plain> {_WORDS} (?:{_NOTE}{_WORDS}){{0,2}} ) :(?!//) (?:</\w+>)?
      | [^\w\[【]{{0,4}} [\[【] (?P<bracket> [^\]】]{{1,60}} ) [\]】] (?:\*\*)? (?:[ ]?{_NOTE})? :? (?:\*\*)?
      | (?P<bold> [^\w*]{{0,4}} (?P<stars>\*\*\*?|__) .{{1,120}}? (?P=stars) (?:[ ]?{_NOTE})? (?:[ ]{_TIME})? [:|]? )
      | (?: <\w[^<>]{{0,60}}+> | [(「『〔〖《] ){{1,3}}+ (?P<enclosed> [^<>]{{1,60}}? )
        (?: (?: </\w++> | [)」』〕〗》] ){{1,3}}+ (?::|$) | [〕〗] )
      | (?P<bare> [^。?!|]{{1,30}}+ ) (?:$|\|)
    )""",
    re.VERBOSE,
)
_STYLE_OF_GROUP = {"callout": BRACKET, "bracket": BRACKET, "bold": BOLD, "enclosed": ENCLOSED, "bare": BARE}
# The marks that open emphasis
_EMPHASIS = re.compile(r"\*{2,3}|__|^\*")
# <b>, a time, and the end of a wiki link that shows other words: [[Ada Lovelace|Ada]]
_MARKUP = re.compile(rf"</?[a-z]\w*+[^<>]{{0,80}}+>|&nbsp;| {_TIME}|\\?\|[^\]|]{{1,40}}+\]\]")
_PARENTHESES = re.compile(r"\(([^()]*)\)")
# Emoji and punctuation at either end
_DECORATION = re.compile(r"^[\W_]+|(?<![\W_])[\W_]++$")


class Line(NamedTuple):
    """A block with its label. `text` and `label` are folded."""

    start: int
    body: int
    end: int
    indent: int
    marker: str
    level: int
    text: str
    """The content, from `body` to `end`."""
    style: str
    label: str
    label_end: int
    rest: int
    """Where the text after the label starts."""
    alone: bool = False
    """Whether the line is all title, with no speech after its label."""
    part: str = ""
    """The part of a record that the label names, if it names one."""

    @property
    def words(self) -> str:
        """The label without its decoration and notes."""
        return undecorated(self.label).words

    @property
    def stands_apart(self) -> bool:
        """Whether it is all title, and in no list or quote."""
        return self.alone and not self.marker and not self.indent


NO_LINE = Line(0, 0, 0, 0, "", 0, "", BREAK, "", 0, 0)
"""Stands for a title that is missing."""


def of_style(lines: Iterable[Line], *styles: str) -> list[Line]:
    return [line for line in lines if line.style in styles]


def not_of_style(lines: Iterable[Line], *styles: str) -> list[Line]:
    return [line for line in lines if line.style not in styles]


class Words(NamedTuple):
    words: str
    notes: tuple[str, ...]


@lru_cache(maxsize=4096)
def undecorated(label: str) -> Words:
    """`🎙 **Ada**(host) sums up` has the words `Ada sums up` and the note `host`."""
    label = _MARKUP.sub(" ", label).replace("**", "")
    words = _DECORATION.sub("", _PARENTHESES.sub(" ", label))
    return Words(" ".join(words.split()), tuple(note.strip() for note in _PARENTHESES.findall(label)))


def read_lines(folded: str, found: Iterable[Block], vocabulary: Vocabulary) -> list[Line]:
    return [_line(folded, block, vocabulary) for block in found]


def _line(folded: str, block: Block, vocabulary: Vocabulary) -> Line:
    kind, start, body, end, indent, marker, level = block
    text = folded[body:end]
    style = LITERAL if text.startswith("\\") else _STYLE_OF_BLOCK.get(kind, TEXT)
    label = _label(text, level > 0) if style == TEXT else None
    if label is None:
        return Line(start, body, end, indent, marker, level, text, style, "", body, body)
    style, words, skipped, label_end = label
    after = text[label_end:].lstrip(" \t")
    text = text[skipped:]
    is_one_title = style == HEADING or is_wrapped_in_bold(words, after)
    alone = is_one_title or not after or (style == PLAIN and not marker and _is_subtitle(after))
    part = _part_named(text[:_LONGEST_TITLE] if is_one_title else words, style, vocabulary)
    rest = end - len(after)
    return Line(
        start, body + skipped, end, indent, marker, level, text, style, words, body + label_end, rest, alone, part
    )


def _label(text: str, is_heading: bool) -> tuple[str, str, int, int] | None:
    """The style and words of the label that starts `text`, and where it starts and ends."""
    found = _LABEL.match(text)
    form = found.lastgroup if found else None
    if is_heading and text and form not in ("plain", "bracket"):
        return HEADING, text[:_LONGEST_TITLE], 0, len(text)
    if found is None or form is None or not found[form]:
        return None
    style, end = _emphasis(found) if form == "plain" else (_STYLE_OF_GROUP[form], found.end())
    return HEADING if is_heading else style, found[form], found.start("start"), end


def _emphasis(label: re.Match[str]) -> tuple[str, int]:
    """The style of a label with a colon, and its end, which in `**Ada:**` is after the closing marks."""
    words, end = label["plain"], label.end()
    opening = _EMPHASIS.search(words)
    marks = opening[0] if opening else ""
    closes_later = words.count(marks) % 2 and label.string.startswith(marks, end)
    return BOLD if len(marks) > 1 else PLAIN, end + len(marks) if closes_later else end


def is_wrapped_in_bold(label: str, after: str) -> bool:
    """`**Part 4: free discussion**`"""
    return after.endswith("**") and label.count("**") % 2 == 1 and after.count("**") % 2 == 1


def _is_subtitle(after: str) -> bool:
    return len(after) <= _LONGEST_SUBTITLE and after[-1] not in '。.!?」”"'


def _part_named(title: str, style: str, vocabulary: Vocabulary) -> str:
    """The less a line looks like a title, the more of it its key word must be."""
    part, leads, is_whole = titles.key_word(title, vocabulary)
    if style in (PLAIN, BARE):
        return part if is_whole and title[-1] not in ".」" else ""
    return part if leads or style == HEADING else ""
