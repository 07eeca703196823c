"""Places in a file, as offsets into its text with LF line ends and no BOM."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    start: int
    end: int


class Passage(NamedTuple):
    """Someone's words: `text` as they were meant, `folded` for matching, aligned with the file."""

    start: int
    end: int
    text: str
    folded: str


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def gaps(start: int, end: int, parts: Iterable[Located]) -> Iterator[Span]:
    """What is left from `start` to `end` around the sorted `parts`, which may nest."""
    for part in parts:
        yield Span(start, max(start, part.start))
        start = max(start, part.end)
    yield Span(start, end)


def first_line(text: str) -> Span:
    start = len(text) - len(text.lstrip())
    end = text.find("\n", start)
    return Span(start, len(text) if end < 0 else end)
