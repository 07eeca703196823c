"""A persona's inbox."""

from typing import Any, NamedTuple

from talklint.model.span import Edit, Span

_SPELLINGS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "是"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "否"), False),
}


class Marker(NamedTuple):
    start: int
    end: int
    id: str


class Signature(NamedTuple):
    start: int
    end: int
    persona: str
    at: str


class Reply(NamedTuple):
    start: int
    end: int
    heading: Span | None
    by: str
    at: str
    body: str
    body_span: Span
    signature: Signature | None
    about: str = ""
    """The id of the ding that its heading names, if the inbox has such a ding."""


class BlockFault(NamedTuple):
    """Why a ding's YAML block can't be read."""

    start: int
    end: int
    cause: str
    detail: str = ""
    repair: Edit | None = None


class Ding(NamedTuple):
    start: int
    end: int
    marker: Marker | None
    block: Span
    fields: dict[str, Any]
    body: str
    body_span: Span
    signature: Signature | None
    replies: tuple[Reply, ...]
    fault: BlockFault | None

    def text_of(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    def flag(self, key: str) -> bool | None:
        """What a flag plainly means, even where the schema rejects its spelling."""
        value = self.fields.get(key)
        return value if isinstance(value, bool) else _SPELLINGS.get(str(value).lower())

    @property
    def id(self) -> str:
        return self.text_of("ding_id") or (self.marker.id if self.marker else "?")

    @property
    def sender(self) -> str:
        return self.text_of("from_persona")

    @property
    def recipient(self) -> str:
        return self.text_of("to_persona")

    @property
    def at(self) -> str:
        return self.text_of("ding_at")

    @property
    def unread(self) -> bool:
        return self.fields.get("replied") is False


class Inbox(NamedTuple):
    text: str
    title: Span | None
    persona: str
    dings: tuple[Ding, ...]
    comments: tuple[Span, ...]
