"""The reader's first stage: Markdown as blocks, with those of a list item under it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate
from string import digits

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from talklint.formats.constitution.model import CODE, HEADING, HISTORY_ROW, HTML, QUOTE, ROW, TEXT, Block, ListedVersion
from talklint.formats.constitution.wording import (
    IGNORE_COMMENT,
    one_line,
    version_in,
    with_bold_unescaped,
    without_section_number,
    wording_of,
)
from talklint.model.errors import Unreadable
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary

MAX_NESTING = 60
# A link definition stays a paragraph, so that no words are left out of a comparison.
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 5}).enable("table").disable(["inline", "reference"])
# The mark of an item that Markdown takes for a line of a paragraph: `1、`, `（2）`, `•`
_TYPED_ITEM_MARK = re.compile(r"^[ \t]*(?:[0-9]{1,3}[、．）]|（[0-9]{1,3}）|[•・●])", re.MULTILINE)
# The place before `**Name**:` or `**Name:**`
_BEFORE_BOLD_LABEL = re.compile(r"(?<!\*)(?=\*\*[^*\s:：][^*]{0,60}(?:\*\*[:：]|[:：]\*\*))")
# A tag that strikes out or folds away what it encloses: <del>, </details>
_HIDING_TAG = re.compile(r"<(/?)(?:del|s|strike|details|div|span|template)(?=[\s>])", re.IGNORECASE)
_THEMATIC_BREAK = "hr"


class BlockReader:
    """Reads `text` from the offset `start`. Afterwards, `listed_versions` holds those of any table of amendments."""

    def __init__(self, text: str, start: int, vocabulary: Vocabulary) -> None:
        self._text = text
        self._start = start
        self._vocabulary = vocabulary
        self._line_starts = list(accumulate((len(line) + 1 for line in text[start:].split("\n")), initial=start))
        self._open_tags = 0
        self.listed_versions: list[ListedVersion] = []

    def read(self) -> tuple[list[Block], list[Block]]:
        """The blocks of the body, and those of a closing note."""
        # Text copied from a web page may have a no-break space after `##` or `-`.
        tokens = _PARSER.parse(self._text[self._start :].replace("\N{NO-BREAK SPACE}", " "))
        if any(token.level > MAX_NESTING for token in tokens):
            raise Unreadable("too-deep", MAX_NESTING // 2)
        body, closing_note = _split_closing_note(SyntaxTreeNode(tokens).children)
        return self._blocks(body), self._blocks(closing_note)

    def _blocks(self, nodes: Iterable[SyntaxTreeNode], kind: str = TEXT) -> list[Block]:
        """A block that is only an ignore comment has no words, and is left out."""
        blocks = (block for node in nodes for block in self._blocks_of(node, kind))
        return [block for block in blocks if block.wording or block.children or block.level]

    def _blocks_of(self, node: SyntaxTreeNode, kind: str) -> Iterable[Block]:
        match node.type:
            case "heading":
                return [self._heading(node)]
            case "paragraph":
                return self._paragraph(node, kind)
            case "list_item":
                return [self._list_item(node, kind)]
            case "table":
                return self._rows(node)
            case "fence" | "code_block":
                return [self._block(self._span(node), CODE, f"{node.info} {node.content}")]
            case "html_block":
                return [self._html(node)]
        return self._blocks(node.children, QUOTE if node.type == "blockquote" else kind)

    def _span(self, node: SyntaxTreeNode) -> Span:
        assert node.map
        return self._span_of_lines(*node.map)

    def _span_of_lines(self, first: int, end: int) -> Span:
        start = self._line_starts[first]
        lines = self._text[start : self._line_starts[end]]
        return Span(start + len(lines) - len(lines.lstrip(" \t")), start + len(lines.rstrip()))

    def _block(self, span: Span, kind: str, text: str) -> Block:
        return Block(*span, HTML if self._open_tags else kind, " ".join(text.split()), wording_of(text))

    def _heading(self, node: SyntaxTreeNode) -> Block:
        text = one_line(node.children[0].content)
        # A heading inside a list or a quotation starts no section.
        if node.level:
            return self._block(self._span(node), TEXT, text)
        wording = wording_of(without_section_number(text, self._vocabulary))
        return Block(*self._span(node), HEADING, text, wording, level=int(node.tag[1]))

    def _paragraph(self, node: SyntaxTreeNode, kind: str) -> Iterator[Block]:
        assert node.map
        line = node.map[0]
        items = _TYPED_ITEM_MARK.split(node.children[0].content + "\n")
        is_in_list = node.parent is not None and node.parent.type == "list_item"
        for item in items if is_in_list or len(items) > 1 else _unmarked_items(items[0]):
            last = line + item.rstrip().count("\n")
            yield self._block(self._span_of_lines(line, last + 1), kind, one_line(item))
            line += item.count("\n")

    def _list_item(self, node: SyntaxTreeNode, kind: str) -> Block:
        blocks = self._blocks(node.children, kind)
        if blocks and node.children[0].type == "paragraph":
            return blocks[0]._replace(children=(*blocks[0].children, *blocks[1:]))
        return self._block(self._span(node), kind, "")._replace(children=tuple(blocks))

    def _html(self, node: SyntaxTreeNode) -> Block:
        for closes in _HIDING_TAG.findall(node.content):
            self._open_tags = max(0, self._open_tags + (-1 if closes else 1))
        return self._block(self._span(node), HTML, IGNORE_COMMENT.sub("", node.content))

    def _rows(self, table: SyntaxTreeNode) -> Iterator[Block]:
        header, *rows = (row for part in table.children for row in part.children)
        titles = [fold(one_line(cell)) for cell in _cells(header)]
        version_column = self._version_column(titles)
        is_numbered = titles[0] in self._vocabulary.sets["number-column"]
        for row in (header, *rows):
            span = self._span(row)
            # The line itself, since markdown-it-py drops a cell past the last column.
            cells = one_line(self._text[span.start : span.end]).strip("|> ")
            block = self._block(span, ROW if version_column is None else HISTORY_ROW, cells)
            yield block._replace(wording=block.wording.lstrip(digits)) if is_numbered else block
        if version_column is not None:
            versions = ((row, version_in(_cells(row)[version_column])) for row in rows)
            self.listed_versions += [ListedVersion(*self._span(row), version) for row, version in versions if version]

    def _version_column(self, titles: list[str]) -> int | None:
        """Which column has the versions, if these are the titles of a table of amendments."""
        if not any(self._vocabulary.has("amendment-column", title) for title in titles):
            return None
        return next((at for at, title in enumerate(titles) if title in self._vocabulary.sets["version-column"]), None)


def _unmarked_items(paragraph: str) -> list[str]:
    """A paragraph that starts with an emoji or a bold label has an item at each, wherever its lines are wrapped."""
    first = paragraph[0]
    if unicodedata.category(first) == "So":
        return [first + item for item in paragraph.split(first)[1:]]
    before_first, *labelled = _BEFORE_BOLD_LABEL.split(with_bold_unescaped(paragraph))
    return [paragraph] if before_first else labelled


def _cells(row: SyntaxTreeNode) -> list[str]:
    return [cell.children[0].content for cell in row.children]


def _split_closing_note(nodes: list[SyntaxTreeNode]) -> tuple[list[SyntaxTreeNode], list[SyntaxTreeNode]]:
    """A signature or note below a last thematic break belongs to no section."""
    end = len(nodes)
    while end and nodes[end - 1].type in ("paragraph", "blockquote"):
        end -= 1
    # A break right below a heading only underlines it.
    has_note = end > 1 and nodes[end - 1].type == _THEMATIC_BREAK and nodes[end - 2].type != "heading"
    return (nodes[:end], nodes[end:]) if has_note else (nodes, [])
