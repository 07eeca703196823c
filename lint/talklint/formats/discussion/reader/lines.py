"""Stage 1: a record as lines, each with the label that starts it, and the passages that later stages cut from them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from talklint.catalogue import data_file
from talklint.formats.discussion.model import CONSENSUS, Unplaced
from talklint.model.span import Passage, Span
from talklint.text import blocks, markdown
from talklint.text.escape import unescape, unescape_field
from talklint.text.fold import fold, is_han
from talklint.text.vocabulary import Vocabulary

# The styles of a line with a label
HEADING = "heading"  # ### Round 1
BRACKET = "bracket"  # 【Ada】…
BOLD = "bold"  # **Ada**: …
PLAIN = "plain"  # Ada: …
LABELLED = (HEADING, BRACKET, BOLD, PLAIN)
# The styles of the other lines. A row's first cell is its label.
TEXT, ROW, DELIMITER, BREAK = blocks.TEXT, blocks.TABLE_ROW, blocks.TABLE_DELIMITER, blocks.THEMATIC_BREAK
LITERAL = "literal"  # code, or a line that starts with an escape

SHORT_LINE = 24
"""A line with no label can be a title only if it is shorter than this."""

_NOTE = r"\([^()]{0,80}+\)"
_LABEL = re.compile(
    rf"""(?: \[?\d\d?:\d\d\]?[ ]++ )?  # a transcript's time
    (?: (?! [\[【:] | \*\*[\[【][^\]】]*+[\]】]\*\*\s )
        (?P<plain> (?: (?!\*\*[ ]*+\n) (?: <[a-z][^<>]*+> | [^:。!?(|「“"] | {_NOTE} ) ){{1,60}}+
                | \*\*[^*:]{{1,60}}\*\*\|[^:,。]{{1,12}} ) :(?!//) (?:</\w+>)?
      | [^\w\[【]{{0,4}} (?P<bracket> [\[【] [^\]】]{{1,60}} [\]】] (?:\*\*)? (?:[ ]?{_NOTE})? ) :? (?:\*\*(?!\w))?
      | (?P<bold> [^\w*]{{0,4}} (?P<stars>\*\*\*?|__) .{{1,120}}? (?P=stars) (?:[ ]?{_NOTE})? ) [:|]?
    )""",
    re.VERBOSE | re.DOTALL,
)
# Bold, a tag, and the end of a wiki link that shows other words: [[Ada Lovelace|Ada]]
_MARKUP = re.compile(r"\*\*|</?[a-z][^<>]*+>|\\?\|[^\]|]++\]\]")
_PARENTHESES = re.compile(r"\(([^()]*)\)")
# Emoji and punctuation at either end
_DECORATION = re.compile(r"^[\W_]+|(?<![\W_])[\W_]++$")
# The `| |---|` where a table's row of dashes was joined to another
_DELIMITER_CELLS = re.compile(r"\| \| ?:?-+:? ?\| ?:?-+:? ?\||\| ?:?-+:? ?\| ?:?-+:? ?\| \|")
_SENTENCE_ENDS = '。.!?…」”")'


class Line(NamedTuple):
    """A line of the file, with those that a formatter or a writer wrapped onto it. Its strings are folded."""

    start: int
    body: int
    """Where its content starts, after any quote marks, list marker and hashes."""
    rest: int
    """Where the text after the label starts."""
    end: int
    style: str
    words: str = ""
    """The label without decoration and notes: `ada sums up`, of `🎙 **Ada**(host) sums up:`."""
    notes: str = ""
    indent: int = 0
    marker: str = ""
    level: int = 0
    follows_on: bool = False
    """Whether it is in one paragraph with the line above."""


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of the patterns that hold words, or that few records need. Each is compiled when it is first needed."""
    return re.compile(data_file("discussion/wording/reader")[name])


@lru_cache(maxsize=4096)
def undecorated(label: str) -> tuple[str, str]:
    """A label's words, and what it has in parentheses."""
    label = _MARKUP.sub("", (pattern("soft-break").sub(" ", label) if "\n" in label else label).replace("<br>", " "))
    words = _DECORATION.sub("", _PARENTHESES.sub(" ", label))
    return " ".join(words.split()), " ".join(_PARENTHESES.findall(label)).strip()


class RecordSource:
    """Comments and the `hidden` spans are blank in `folded`, and left out of a passage's text."""

    def __init__(self, text: str, vocabulary: Vocabulary, hidden: Sequence[Span] = ()) -> None:
        self.text = text
        self.vocabulary = vocabulary
        folded = pattern("escaped-bold").sub(r"**  \1**  ", fold(text)) if "\\" in text else fold(text)
        self.comments = markdown.comments(folded, markdown.closed_fences(folded)) if "<!--" in folded else []
        self._hidden = sorted(
            [*self.comments, *(it for it in hidden if not markdown.covering(self.comments, it.start))]
        )
        self.folded = markdown.overwrite(folded, self._hidden, " ")
        found = blocks.read_blocks(markdown.overwrite(folded, self._hidden, blocks.HIDDEN))
        self.fences = [Span(block.start, block.end) for block in found if block.kind == blocks.FENCE]
        self.lines = self._lines(found)
        self.broken_tables = list(self._broken_tables(found))

    def _broken_tables(self, found: Sequence[blocks.Block]) -> Iterator[Unplaced]:
        """A formatter that knows no tables wraps their rows like a paragraph."""
        rows = [it for it in found if "|" in self.folded[it.body : it.end]]
        for above, block in pairwise([*rows[:1], *rows]):
            is_cut_off = (
                block.kind == DELIMITER
                and self.folded[above.body : above.end].count("|") < self.folded.count("|", block.body, block.end) - 2
            )
            is_joined = block.kind in (TEXT, ROW) and _DELIMITER_CELLS.search(self.folded, block.body, block.end)
            if is_joined or is_cut_off:
                yield Unplaced(block.body, block.end, "table")

    def _lines(self, found: Sequence[blocks.Block]) -> list[Line]:
        """A paragraph is one line, until a label, a skip note or a title starts another."""
        paragraph_starts = [
            at
            for at, it in enumerate(found)
            if not (at and found[at - 1].kind == it.kind == TEXT and not it.marker)
            or self.folded.count("\n", found[at - 1].end, it.start) != 1
        ]
        lines: list[Line] = []
        for first, stop in pairwise([*paragraph_starts, len(found)]):
            for index, (kind, start, body, end, indent, marker, level) in enumerate(found[first:stop]):
                label = self._label(kind, body, end, found[stop - 1].end)
                line = Line(start, body, *label, indent, marker, level, index > 0)
                if index and self._is_wrapped(line, lines[-1]):
                    lines[-1] = lines[-1]._replace(end=max(end, lines[-1].end))
                else:
                    lines.append(line)
        return lines

    def _is_wrapped(self, line: Line, above: Line) -> bool:
        """A plain label, a skip note or a short title counts only where a line may have ended on purpose."""
        if line.start < above.end:
            return True
        is_marked = line.style in (BOLD, BRACKET) and not self.folded[line.body].isalnum()
        if is_marked or above.rest == above.end:
            return False
        after_sentence = self.folded[above.end - 1] in _SENTENCE_ENDS
        if line.words:
            return not after_sentence and above.style in (BOLD, BRACKET)
        is_short = line.end - line.body < SHORT_LINE and self.folded[line.end - 1] not in "。.!?"
        if above.style == TEXT and not above.marker and above.end - above.body < SHORT_LINE:
            return False
        return not (after_sentence and (is_short or self.vocabulary.has("skip", self.content(line))))

    def line(self, body: int, end: int) -> Line:
        """The line whose content is this span."""
        return Line(body, body, *self._label(TEXT, body, end, end))

    def _label(self, kind: str, body: int, end: int, reach: int) -> tuple[int, int, str, str, str]:
        """A line's `rest`, `end`, `style`, `words` and `notes`. A label in bold or brackets may wrap, up to `reach`."""
        folded = self.folded
        if kind == ROW:
            start, stop = markdown.table_cells(self.text, [(body, end)])[0][0]
            return min(stop + 1, end), end, ROW, *undecorated(folded[start:stop])
        if kind not in (TEXT, HEADING, blocks.FRONT_MATTER) or folded.startswith("\\", body):
            return body, end, kind if kind in (DELIMITER, BREAK) else LITERAL, "", ""
        # A formatter joins `**Consensus**` to the text below it, which may have a colon of its own.
        title_end = folded.find("** ", body, end) if (is_bold := folded.startswith("**", body)) else -1
        if title_end >= 0 and folded[body + 2 : title_end] in self.vocabulary.sets[CONSENSUS]:
            reach = title_end + 2
        found = _LABEL.match(folded, body, reach if is_bold or folded.startswith("【", body) else end)
        if kind == HEADING and not (found and found.lastgroup != BOLD):
            return end, end, HEADING, *undecorated(folded[body:end])
        if found is None:
            return body, end, TEXT, "", ""
        style, stop = str(found.lastgroup), found.end()
        label = found[style]
        if style == PLAIN and (stars := next(filter(label.__contains__, ("***", "**", "__", "*")), "")):
            # The colon may be inside the emphasis: `**Ada:**`
            stop += len(stars) if label.count(stars) % 2 and folded.startswith(stars, stop) else 0
            style = BOLD if len(stars) > 1 else PLAIN
        end = max(end, stop)
        return end - len(folded[stop:end].lstrip()), end, HEADING if kind == HEADING else style, *undecorated(label)

    def split(self, line: Line, starts: Sequence[int]) -> list[Line]:
        """Take apart a line that holds further labels, which are at `starts`."""
        if not starts:
            return [line]
        end = self.trim(line.body, starts[0], "|·;,")[1]
        first = line._replace(end=end) if line.rest <= end else line._replace(rest=line.body, end=end, words="")
        others = (self.line(*self.trim(*span, "|·;,")) for span in pairwise([*starts, line.end]))
        return [first, *(it._replace(follows_on=True) for it in others)]

    def content(self, line: Line) -> str:
        return self.folded[line.body : line.end]

    def trim(self, start: int, end: int, marks: str = "") -> tuple[int, int]:
        """This span without white space and `marks` at either end."""
        stripped = self.folded[start:end].lstrip(marks + " \t\n")
        start = end - len(stripped)
        return start, start + len(stripped.rstrip(marks + " \t\n"))

    def passage(self, start: int, end: int, marks: str = "") -> Passage:
        start, end = self.trim(start, end, marks)
        return Passage(
            start, end, unescape(markdown.without(self.text, start, end, self._hidden)), self.folded[start:end]
        )

    def field(self, start: int, end: int, marks: str = "", escaped: str = "") -> Passage:
        """A one-line value, without bold around all of it. The `escaped` characters are stored with a backslash."""
        start, end = self.trim(start, end, marks)
        if (
            self.folded.count("**", start, end) == 2
            and self.folded[start : start + 2] == self.folded[end - 2 : end] == "**"
        ):
            start, end = self.trim(start + 2, end - 2)
        text = markdown.without(self.text, start, end, self._hidden)
        text = pattern("soft-break").sub(_joint, text) if "\n" in text else text
        if escaped and "\\" in text:
            text = re.sub(rf"\\([{re.escape(escaped)}])", r"\1", text)
        return Passage(
            start, end, unescape_field(unescape(text)) if "br>" in text else unescape(text), self.folded[start:end]
        )

    def whole(self, lines: Sequence[Line], empty_at: int = 0) -> Passage:
        """The text of `lines`, without the thematic breaks around it."""
        lines = [line for line in lines if line.style != BREAK]
        return self.passage(lines[0].start, lines[-1].end) if lines else Passage(empty_at, empty_at, "", "")

    def table(self, lines: Sequence[Line]) -> list[tuple[Line, list[Passage]]]:
        """The table rows among `lines`, each with its cells."""
        rows = [line for line in lines if line.style == ROW]
        table = markdown.table_cells(self.text, [(row.body, row.end) for row in rows])
        return [(row, [self.field(*it, escaped="|") for it in cells]) for row, cells in zip(rows, table, strict=True)]

    def column(self, titles: Sequence[Passage], words: str, first: int = 0) -> int | None:
        """The column, from `first` on, whose title has one of the listed `words`."""
        return next((at for at in range(first, len(titles)) if self.vocabulary.has(words, titles[at].folded)), None)


def _joint(soft_break: re.Match[str]) -> str:
    """Chinese has no space where a line was wrapped."""
    before, after = soft_break.string[soft_break.start() - 1], soft_break.string[soft_break.end() :][:1]
    return "" if is_han(before) and is_han(after) else " "


def is_structure(text: str, names: Iterable[str], vocabulary: Vocabulary) -> bool:
    """Whether the one line `text` would end a turn or a claim, in a record with these folded `names`.

    Writers escape such a line.
    """
    source = RecordSource(text, vocabulary)
    if not source.lines:
        # A line of quote marks alone counts as blank.
        return ">" in source.folded
    line = source.lines[0]
    if (
        markdown.FENCE_LINE.match(source.folded)
        or markdown.conflict_marker(text)
        or vocabulary.has("skip", source.folded)
    ):
        return True
    if line.style != PLAIN:
        return line.style not in (TEXT, LITERAL) or line.indent > 3
    return any(name in line.words for name in names) or bool(
        vocabulary.find(line.words, "host", "summary", "user", "footer")
    )
