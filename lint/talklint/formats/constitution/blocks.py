"""The reader's first stage: Markdown as blocks, with those of a list item under it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from string import digits

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from talklint.formats.constitution.model import Block, Kind
from talklint.formats.constitution.places import version_in
from talklint.model.errors import Unreadable
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.rendering import one_line, with_bold_unescaped, wording_of
from talklint.text.vocabulary import Vocabulary

MAX_NESTING = 60
# <!-- talklint-ignore RULE: reason -->
IGNORE_COMMENT = re.compile(r"(?<!`)<!--\s*+talklint-ignore[^<]*?-->")
# A link definition stays a paragraph, so that no words are left out of a comparison.
_PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 5}).enable("table").disable(["inline", "reference"])
# The mark of an item that Markdown takes for a line of a paragraph: `1、`, `（2）`, `•`
_TYPED_ITEM_MARK = re.compile(r"^[ \t]*(?:[0-9]{1,3}[、．）]|（[0-9]{1,3}）|[•・●])", re.MULTILINE)
# The place before `**Name**:` or `**Name:**`
_BEFORE_BOLD_LABEL = re.compile(r"(?<!\*)(?=\*\*[^*\s:：][^*]{0,60}(?:\*\*[:：]|[:：]\*\*))")
# A tag that strikes out or folds away what it encloses: <del>, </details>
_HIDING_TAG = re.compile(r"<(/?)(?:del|s|strike|details|div|span|template)(?=[\s>])", re.IGNORECASE)


class BlockReader:
    """Reads `text` from the offset `start`."""

    def __init__(self, text: str, start: int, vocabulary: Vocabulary) -> None:
        self._text = text
        self._start = start
        self._vocabulary = vocabulary
        self._line_starts = list(accumulate((len(line) + 1 for line in text[start:].split("\n")), initial=start))
        self._open_tags = 0

    def read(self) -> tuple[list[Block], list[Block]]:
        """The blocks of the body, and those of a closing note."""
        # Text copied from a web page may have a no-break space after `##` or `-`.
        tokens = _PARSER.parse(self._text[self._start :].replace("\N{NO-BREAK SPACE}", " "))
        if any(token.level > MAX_NESTING for token in tokens):
            raise Unreadable("too-deep", MAX_NESTING // 2)
        body, closing_note = _split_closing_note(SyntaxTreeNode(tokens).children)
        return self._blocks(body), self._blocks(closing_note)

    def _blocks(self, nodes: Iterable[SyntaxTreeNode], kind: Kind = "text") -> list[Block]:
        """A block that is only an ignore comment has no words, and is left out."""
        blocks = (block for node in nodes for block in self._blocks_of(node, kind))
        return [block for block in blocks if block.wording or block.children or block.level]

    def _blocks_of(self, node: SyntaxTreeNode, kind: Kind) -> Iterable[Block]:
        match node.type:
            # A heading inside a list or a quotation starts no section.
            case "heading" if node.level:
                return [self._block(node.map, "text", _shown(node.children[0].content))]
            case "heading":
                return [self._heading(node)]
            case "paragraph":
                return self._paragraph(node, kind)
            case "list_item":
                return [self._list_item(node, kind)]
            case "table":
                return self._rows(node)
            case "fence" | "code_block":
                return [self._block(node.map, "code", f"{node.info} {node.content}")]
            case "html_block":
                for closes in _HIDING_TAG.findall(node.content):
                    self._open_tags = max(0, self._open_tags + (-1 if closes else 1))
                return [self._block(node.map, "html", IGNORE_COMMENT.sub("", node.content))]
        return self._blocks(node.children, "quote" if node.type == "blockquote" else kind)

    def _span(self, lines: tuple[int, int] | None) -> Span:
        assert lines
        start = self._line_starts[lines[0]]
        source = self._text[start : self._line_starts[lines[1]]]
        return Span(start + len(source) - len(source.lstrip(" \t")), start + len(source.rstrip()))

    def _block(self, lines: tuple[int, int] | None, kind: Kind, text: str) -> Block:
        return Block(*self._span(lines), "html" if self._open_tags else kind, " ".join(text.split()), wording_of(text))

    def _heading(self, node: SyntaxTreeNode) -> Block:
        text = _shown(node.children[0].content)
        number = _section_number(self._vocabulary).match(fold(text))
        unnumbered = text[: number.start(1)] + text[number.end(1) :] if number else text
        return Block(*self._span(node.map), "heading", text, wording_of(unnumbered), level=int(node.tag[1]))

    def _paragraph(self, node: SyntaxTreeNode, kind: Kind) -> Iterator[Block]:
        assert node.map and node.parent
        line = node.map[0]
        items = _TYPED_ITEM_MARK.split(node.children[0].content + "\n")
        for item in items if node.parent.type == "list_item" or len(items) > 1 else _unmarked_items(items[0]):
            yield self._block((line, line + item.rstrip().count("\n") + 1), kind, _shown(item))
            line += item.count("\n")

    def _list_item(self, node: SyntaxTreeNode, kind: Kind) -> Block:
        blocks = self._blocks(node.children, kind)
        if blocks and node.children[0].type == "paragraph":
            return blocks[0]._replace(children=(*blocks[0].children, *blocks[1:]))
        return self._block(node.map, kind, "")._replace(children=tuple(blocks))

    def _rows(self, table: SyntaxTreeNode) -> Iterator[Block]:
        rows = [row for part in table.children for row in part.children]
        titles = [fold(_shown(cell.children[0].content)) for cell in rows[0].children]
        version_columns = [at for at, title in enumerate(titles) if title in self._vocabulary.sets["version-column"]]
        is_history = version_columns and any(self._vocabulary.has("amendment-column", title) for title in titles)
        for row in rows:
            # The line itself, since markdown-it-py drops a cell past the last column.
            cells = _shown(self._text[slice(*self._span(row.map))]).strip("|> ")
            block = self._block(row.map, "history" if is_history else "row", cells)
            if is_history:
                block = block._replace(version=version_in(row.children[version_columns[0]].children[0].content))
            is_numbered = titles[0] in self._vocabulary.sets["number-column"]
            yield block._replace(wording=block.wording.lstrip(digits)) if is_numbered else block


def _shown(source: str) -> str:
    return one_line(IGNORE_COMMENT.sub("", source))


@cache
def _section_number(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Matches the number in `2. Tone`, `2.1 Tone`, `🔒 Part II: Tone` and their Chinese forms."""
    label = vocabulary.either("section-label")
    number = rf"(?:[0-9]+(?:\.[0-9]+)*|[ivx]+\b|(?:{vocabulary.either('section-numeral')})+)"
    labelled = rf"(?:{label}) ?{number} ?(?:{label})? ?[.:、)]?"
    return re.compile(rf"^\W*?({labelled}|[0-9]+(?:\.[0-9]+)+\.?|\(?{number}[.:、)])")


def _unmarked_items(paragraph: str) -> list[str]:
    """A paragraph that starts with an emoji or a bold label has an item at each, wherever its lines are wrapped."""
    first = paragraph[0]
    if unicodedata.category(first) == "So":
        return [first + item for item in paragraph.split(first)[1:]]
    before_first, *labelled = _BEFORE_BOLD_LABEL.split(with_bold_unescaped(paragraph))
    return [paragraph] if before_first else labelled


def _split_closing_note(nodes: list[SyntaxTreeNode]) -> tuple[list[SyntaxTreeNode], list[SyntaxTreeNode]]:
    """A signature or note below a last thematic break belongs to no section."""
    end = len(nodes)
    while end and nodes[end - 1].type in ("paragraph", "blockquote"):
        end -= 1
    # A break right below a heading only underlines it.
    has_note = end > 1 and nodes[end - 1].type == "hr" and nodes[end - 2].type != "heading"
    return (nodes[:end], nodes[end:]) if has_note else (nodes, [])
