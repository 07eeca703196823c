"""A record as lines, each with its Markdown shape and its label."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap

from talklint.model.span import Passage, Span
from talklint.text import markdown
from talklint.text.escape import unescape, unescape_field
from talklint.text.vocabulary import Vocabulary

TEXT = "text"
HEADING = "heading"
BOLD = "bold"
BRACKET = "bracket"
PLAIN = "plain"
RULE = "rule"
ROW = "row"
SPACE = " \t\n"
CLOCK_TIME = r"\d\d?:\d\d(?::\d\d)?"
# <b>, and the end of a wiki link that shows other words: [[甲|小甲]]
TAG = re.compile(r"</?[a-z]\w*+[^<>\n]{0,80}+>|\\?\|[^\]|]{1,40}+\]\]")

_LABEL_WORDS = r'[^:\n。!?(|「“"]'
_NOTE = rf"\([^()\n]{{0,80}}+\){_LABEL_WORDS}{{0,40}}+"
# An empty alternative is quicker than an optional group.
_LINE = re.compile(
    rf"""^([ \t>]*+)(?=[^ \t\n])
    (?: (\#{{1,6}}+)(?!\#)[ \t]*+ | ([-*+•·](?=[ \t]) | \d{{1,3}}+(?:[.)](?!\d)|、))[ \t]*+ | )
    (?P<body>)
    (?: \[{CLOCK_TIME}\][ ]*+ | )  # a transcript's [20:15]
    # A label: up to a colon, with no sentence end outside its parentheses.
    (?: ({_LABEL_WORDS}{{0,60}}+ (?:{_NOTE}(?:{_NOTE}|)|)) :(?!//) | )
    .*""",
    re.MULTILINE | re.VERBOSE,
)
_BOLD_START = re.compile(r"[^\w*\\]{0,4}(\*\*\*?|__)(.{1,120}?)\1(?: ?\([^()]{0,80}\))?:?")
_BRACKET_START = re.compile(r"[^\w\[【\\]{0,4}[\[【]([^\]】]{1,60})[\]】](?:\*\*)?(?: ?\([^()]{0,80}\))?:?(?:\*\*)?")
# Obsidian's > [!note] 标题
_CALLOUT = re.compile(r"\[!\w{1,20}\][+-]? ++(.{1,60})")
_NUMBERING = re.compile(
    r"[\W_]*+(?:(?:(?:\d[\d.]*+\ufe0f?\u20e3?|[一二三四五六七八九十]{1,2}|[ivx]{1,4})(?=[^\w-])(?! ?轮)"
    r"|第?.?(?:环节|阶段|部分|层).?(?=\W)|(?:phase|part|stage|layer|step) \w++)[\W_]*+)?"
)
_SPACED_NUMBER = re.compile(r"第 ?(\d+) ?")


class Line:
    """`body` is where it starts after its indent, hashes and bullet, and `rest` where the text after its label does.

    The label is folded, and empty for text, a rule or a table row. Lines are read far more often than anything
    else, and slots are quicker to read than a named tuple.
    """

    __slots__ = ("body", "bullet", "end", "indent", "label", "label_end", "level", "rest", "start", "style")

    def __init__(self, start: int, end: int, body: int, indent: int = 0, level: int = 0, bullet: str = "") -> None:
        self.start = start
        self.end = end
        self.indent = indent
        self.level = level
        self.bullet = bullet
        self.body = self.label_end = self.rest = body
        self.style = TEXT
        self.label = ""


def scan(text: str) -> list[Line]:
    """The lines of folded `text` that are not blank."""
    lines = []
    for found in _LINE.finditer(text):
        indent, hashes, bullet, _, label = found.groups("")
        start, end = found.span()
        if text[end - 1] in " \t":
            end = start + len(found[0].rstrip())
        body = found.start(5 if label else 4)
        line = Line(start, end, body if body < end else end, len(indent), len(hashes), bullet)
        lines.append(line)
        if body >= end or (first := text[body]) == "\\":
            continue
        if label and first not in "[【":
            style, marks = _emphasis(label)
            rest = body + len(label) + 1
            for mark in marks:
                if text.startswith(mark, rest):
                    rest += len(mark)
                    break
        elif first == "|":
            line.style = ROW
            continue
        elif hashes and first.isalnum():
            style, label, rest = HEADING, text[body:end][:200], end
        elif first.isalnum():
            line.style = ROW if text.count("|", start, end) > 1 and not bullet else TEXT
            continue
        else:
            style, label, rest = _shape(text, body, end, bool(hashes), bool(bullet))
        line.label_end = rest
        while rest < end and text[rest] in " \t":
            rest += 1
        line.rest = rest
        line.label = label
        line.style = HEADING if hashes and label else style
    return lines


@lru_cache(maxsize=256)
def _emphasis(label: str) -> tuple[str, tuple[str, ...]]:
    """The style of a `label:`, and the marks that may close its emphasis after the colon, the longest first."""
    if stars := label.count("**") + label.count("__"):
        closing = ("***", "**", "__") if label.startswith("***") else ("**", "__")
        return BOLD, closing if stars % 2 else ()
    return PLAIN, ("*",) if label[0] == "*" else ()


def _shape(text: str, body: int, end: int, heading: bool, listed: bool) -> tuple[str, str, int]:
    """The style, label and label's end of a line that has no `label:`."""
    content = text[body:end]
    if len(content) + listed > 2 and not content.strip("-*_=— "):
        return RULE, "", body
    if content.startswith("[!") and (callout := _CALLOUT.fullmatch(content)):
        return BRACKET, callout[1], end
    if bracket := _BRACKET_START.match(content):
        return BRACKET, bracket[1], body + bracket.end()
    if heading:
        return HEADING, content[:200], end
    if bold := _BOLD_START.match(content):
        return BOLD, bold[0], body + bold.end()
    return TEXT, "", body


def bare_title(title: str) -> str:
    """A folded title without its emoji, numbering and emphasis: `💬 四、**自由讨论**` is `自由讨论`."""
    numbering = _NUMBERING.match(title)
    bare = title[numbering.end() if numbering else 0 :].replace("**", "").strip(" *_#:】]—=")
    return _SPACED_NUMBER.sub(r"第\1", bare) if "第 " in bare else bare


class Page:
    def __init__(self, text: str, folded: str, vocabulary: Vocabulary, hidden: Sequence[Span] = ()) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.fences = markdown.closed_fences(folded)
        self.comments = markdown.comments(folded, self.fences)
        self._hidden = sorted(
            [*self.comments, *(it for it in hidden if not markdown.covering(self.comments, it.start))]
        )
        self.folded = markdown.overwrite(folded, self._hidden, " ")
        # A line that starts with a backslash is text, and so is every line of a fence.
        self.unfenced = markdown.overwrite(self.folded, self.fences, "\\")
        self.lines = scan(self.unfenced)
        self._is_verbatim = not self._hidden and "\\" not in text

    def passage(self, start: int, end: int, marks: str = "") -> Passage:
        """The text in this span, without the `marks` around it."""
        whole = self.folded[start:end]
        folded = whole.strip(marks)
        if folded != whole:
            start = end - len(whole.lstrip(marks))
            end = start + len(folded)
        text = self.text[start:end] if self._is_verbatim else unescape(self._without_comments(start, end))
        # This skips the Python-level constructor of the commonest object.
        return tuple.__new__(Passage, (start, end, text, folded))

    def _without_comments(self, start: int, end: int) -> str:
        pieces = []
        for index in range(bisect_left(self._hidden, (start, start)), len(self._hidden)):
            comment = self._hidden[index]
            if comment.start >= end:
                break
            pieces.append(self.text[start : comment.start])
            start = comment.end
        return "".join(pieces) + self.text[start:end]

    def past(self, start: int, end: int, marks: str) -> int:
        """Where the text starts after any leading `marks`."""
        return end - len(self.folded[start:end].lstrip(marks))

    def trim(self, start: int, end: int, marks: str = SPACE) -> tuple[int, int]:
        """Leave out the outer white space, or the outer `marks`."""
        stripped = self.folded[start:end].lstrip(marks)
        start = end - len(stripped)
        return start, start + len(stripped.rstrip(marks))

    def field(self, start: int, end: int) -> Passage:
        """A one-line value, without bold that wraps all of it or that its label left open."""
        passage = self.passage(start, end, SPACE)
        folded = passage.folded
        if "**" in folded and folded.startswith("**") and folded.endswith("**") and folded.count("**") == 2:
            passage = self.passage(passage.start + 2, passage.end - 2, SPACE)
        return passage._replace(text=unescape_field(passage.text)) if "br>" in folded else passage

    def value(self, line: Line) -> Passage:
        """What follows the line's label."""
        folded = self.folded
        left_open = folded.endswith("**", line.rest, line.end) and folded.count("**", line.body, line.rest) % 2
        return self.field(line.rest, line.end - 2 * left_open)

    def block(self, lines: Sequence[Line], start: int | None = None) -> Passage:
        """The text of `lines`, or from `start` to their end, without the rules around it."""
        content = [line for line in lines if line.style != RULE]
        if not content:
            at = start if start is not None else lines[0].start if lines else 0
            return Passage(at, at, "", "")
        return self.passage(content[0].start if start is None else start, content[-1].end, SPACE)

    def table(self, lines: Sequence[Line]) -> list[tuple[Line, list[Passage]]]:
        """The rows among `lines` and their cells, without the delimiter row."""
        rows = [
            line
            for line in lines
            if line.style == ROW
            and (self.folded[line.body : line.end].strip("|:-— ") or "-" not in self.folded[line.body : line.end])
        ]
        if not rows:
            return []
        cells = markdown.table_cells(self.text, [(row.body, row.end) for row in rows])
        cell = self.field if self._is_verbatim else self._cell
        return [(row, list(starmap(cell, spans))) for row, spans in zip(rows, cells, strict=True)]

    def _cell(self, start: int, end: int) -> Passage:
        cell = self.field(start, end)
        if "\\|" not in cell.folded:
            return cell
        written = self.text[cell.start : cell.end].replace("\\|", "|")
        return cell._replace(text=unescape_field(unescape(written)))
