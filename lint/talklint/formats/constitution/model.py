"""A version of a constitution, and the log of its amendments."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from talklint.model.span import Span

HEADING = "heading"
TEXT = "text"
QUOTE = "quote"
ROW = "row"
CODE = "code"
HTML = "html"
HISTORY_ROW = "history"


class Block(NamedTuple):
    """A heading, list item, paragraph or table row, with the blocks that belong under it."""

    start: int
    end: int
    kind: str
    text: str
    """On one line, without emphasis marks and escapes."""
    wording: str
    """`text` without what a formatter or a renumbering may change."""
    level: int = 0
    """A heading's level."""
    children: tuple["Block", ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        """Two blocks with one key say the same, whatever is under them."""
        return self.kind, self.wording


def flattened(blocks: Iterable[Block], depth: int = 0) -> Iterator[tuple[int, Block]]:
    """Every block in the order of the file, with its depth."""
    for block in blocks:
        yield depth, block
        yield from flattened(block.children, depth + 1)


class ListedVersion(NamedTuple):
    """A version that the table of amendments lists."""

    start: int
    end: int
    version: str


class Metadata(NamedTuple):
    """The front matter."""

    start: int
    end: int
    value: Any
    """The loaded YAML, or its words if it does not load."""
    places: Mapping[str, Span]


class Constitution(NamedTuple):
    """A `_v<N>.md` or a `_latest.md`."""

    text: str
    version: int | None = None
    """The number in the file's name."""
    link: int | None = None
    """The version that a `_latest.md` names, if that is all it holds. git checks a link out so on Windows."""
    front_matter: Metadata | None = None
    title: Block | None = None
    blocks: tuple[Block, ...] = ()
    core: tuple[Block, ...] = ()
    """The sections of the Immutable Core. Their wordings leave out `[disputed …]` marks."""
    periphery: tuple[Block, ...] = ()
    listed_versions: tuple[ListedVersion, ...] = ()
    comments: tuple[Span, ...] = ()


class Entry(NamedTuple):
    """A line of the log."""

    start: int
    end: int
    value: Any
    """The loaded JSON, or the line itself if it does not load."""
    fault: str
    """Why the line does not load."""
    identity: str
    """The same for two spellings of one entry."""
    reason_key: str
    has_reason: bool
    creates: str | None
    """The version that the entry brings about, if it says."""

    @property
    def fields(self) -> dict[str, Any]:
        return self.value if isinstance(self.value, dict) else {}


class AmendmentLog(NamedTuple):
    """An `amendment_log.jsonl`."""

    text: str
    entries: tuple[Entry, ...] = ()
    comments: tuple[Span, ...] = ()
