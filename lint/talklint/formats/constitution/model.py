"""A version of a constitution, and the log of its amendments."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from talklint.model.span import Span

# A `history` block is a row of the table of amendments.
Kind = Literal["heading", "text", "quote", "row", "code", "html", "history"]
# One of a folder's files, a persona's `_constitution.md`, or a file that the configuration names
Form = Literal["folder", "persona", "configured"]


class Block(NamedTuple):
    """A heading, list item, paragraph or table row, with the blocks that belong under it."""

    start: int
    end: int
    kind: Kind
    text: str
    """On one line, without emphasis marks and escapes."""
    wording: str
    """`text` without what a formatter or a renumbering may change."""
    level: int = 0
    """A heading's level."""
    children: tuple["Block", ...] = ()
    version: str | None = None
    """The version that a row of the table of amendments lists."""

    @property
    def key(self) -> tuple[str, str]:
        """Two blocks with one key say the same, whatever is under them."""
        return self.kind, self.wording


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in the order of the file."""
    for block in blocks:
        yield block
        yield from flattened(block.children)


class Metadata(NamedTuple):
    """The front matter."""

    start: int
    end: int
    value: Any
    """The loaded YAML, or its words if it does not load."""
    places: Mapping[str, Span]


class Constitution(NamedTuple):
    """A `_v<N>.md`, a `_latest.md` or a single file."""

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
    listed_versions: tuple[Block, ...] = ()
    comments: tuple[Span, ...] = ()
    form: Form = "folder"
    unwritten: tuple[Block, ...] = ()
    """The sections of a single file that will be its core, once they are written."""

    @property
    def fields(self) -> dict[str, Any]:
        """The front matter's values. Front matter that is no mapping is one value with no name."""
        value = self.front_matter.value if self.front_matter else {}
        return value if isinstance(value, dict) else {"": value}


class Entry(NamedTuple):
    """A line of the log."""

    start: int
    end: int
    value: Any
    """The loaded JSON, or the line itself if it does not load."""
    fields: dict[str, Any]
    """`value` if it is an object, and else empty."""
    identity: str
    """The same for two spellings of one entry."""
    fault: str = ""
    """Why the line does not load."""
    reason_key: str = ""
    has_reason: bool = False
    creates: str | None = None
    """The version that the entry brings about, if it says."""


class AmendmentLog(NamedTuple):
    """An `amendment_log.jsonl`."""

    text: str
    entries: tuple[Entry, ...] = ()
    comments: tuple[Span, ...] = ()
