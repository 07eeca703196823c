"""A record's text with its blocks, and the passages that later stages cut from it."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from talklint.formats.discussion.reader.labels import BREAK, ROW, Line, not_of_style, of_style
from talklint.model.span import Passage, Span, gaps
from talklint.text import markdown
from talklint.text.blocks import FENCE, HIDDEN, read_blocks
from talklint.text.escape import unescape, unescape_field
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

SPACE = " \t\n"


class RecordSource:
    """Comments and the `hidden` spans are blank in `folded`, and left out of a passage's text."""

    def __init__(self, text: str, vocabulary: Vocabulary, hidden: Sequence[Span] = ()) -> None:
        self.text = text
        self.vocabulary = vocabulary
        folded = fold(text)
        self.comments = markdown.comments(folded, markdown.closed_fences(folded)) if "<!--" in folded else []
        uncommented = (span for span in hidden if not markdown.covering(self.comments, span.start))
        self._hidden = sorted([*self.comments, *uncommented])
        self.folded = markdown.overwrite(folded, self._hidden, " ")
        self.blocks = read_blocks(markdown.overwrite(folded, self._hidden, HIDDEN))
        self.fences = [Span(block.start, block.end) for block in self.blocks if block.kind == FENCE]

    def trim(self, start: int, end: int, marks: str = SPACE) -> tuple[int, int]:
        """This span without the `marks` at either end."""
        stripped = self.folded[start:end].lstrip(marks)
        start = end - len(stripped)
        return start, start + len(stripped.rstrip(marks))

    def passage(self, start: int, end: int, marks: str = SPACE) -> Passage:
        start, end = self.trim(start, end, marks)
        return Passage(start, end, unescape(self.written(start, end)), self.folded[start:end])

    def written(self, start: int, end: int) -> str:
        """The text of this span with its escapes, but without what is hidden."""
        hidden = self._hidden[bisect_left(self._hidden, (start, start)) : bisect_left(self._hidden, (end, end))]
        if not hidden:
            return self.text[start:end]
        return "".join(self.text[gap.start : gap.end] for gap in gaps(start, end, hidden))

    def field(self, start: int, end: int) -> Passage:
        """A one-line value, without bold that wraps all of it."""
        passage = self.passage(start, end)
        if passage.folded.count("**") == 2 and passage.folded[:2] == passage.folded[-2:] == "**":
            passage = self.passage(passage.start + 2, passage.end - 2)
        return passage._replace(text=unescape_field(passage.text)) if "br>" in passage.folded else passage

    def escaped_field(self, start: int, end: int, escaped: str) -> Passage:
        """A one-line value in a place where the `escaped` characters are stored with a backslash."""
        field = self.field(start, end)
        if "\\" not in field.folded:
            return field
        written = re.sub(rf"\\([{re.escape(escaped)}])", r"\1", self.written(field.start, field.end))
        return field._replace(text=unescape_field(unescape(written)))

    def table(self, lines: Sequence[Line]) -> list[tuple[Line, list[Passage]]]:
        """The table rows among `lines`, each with its cells."""
        rows = of_style(lines, ROW)
        cells = markdown.table_cells(self.text, [(row.body, row.end) for row in rows])
        return [
            (row, [self.escaped_field(*cell, "|") for cell in spans]) for row, spans in zip(rows, cells, strict=True)
        ]

    def column(self, titles: Sequence[str], words: str, first: int = 0) -> int | None:
        """The column, from `first` on, whose title has one of the listed `words`."""
        return next((at for at in range(first, len(titles)) if self.vocabulary.has(words, titles[at])), None)

    def paragraphs(self, lines: Sequence[Line], empty_at: int = 0) -> Passage:
        """The text of `lines`, without the thematic breaks around it."""
        content = not_of_style(lines, BREAK)
        if content:
            return self.passage(content[0].start, content[-1].end)
        at = lines[0].start if lines else empty_at
        return Passage(at, at, "", "")
