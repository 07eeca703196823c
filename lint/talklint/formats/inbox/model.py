"""A persona's inbox."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from talklint.model.span import Edit, Span
from talklint.text.vocabulary import built_in_words


def flag_value(written: object) -> bool | None:
    """What a flag plainly means, even where the schema rejects its spelling: `yes` is true."""
    word, words = str(written).lower(), built_in_words()
    if word in words["flag-true"]:
        return True
    return False if word in words["flag-false"] else None


def moment(written: str) -> datetime | None:
    """The time, if `written` gives one with its zone."""
    try:
        time = datetime.fromisoformat(written.upper())
    except ValueError:
        return None
    return time if time.tzinfo else None


def age_seconds(written: str) -> int | None:
    """How long ago a time was."""
    time = moment(written)
    return int((datetime.now(UTC) - time).total_seconds()) if time else None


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
        return flag_value(self.fields.get(key))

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

    @property
    def marked_replied(self) -> bool:
        return self.fields.get("replied") is True

    @property
    def owes_reply(self) -> bool:
        """The protocol excuses only an FYI."""
        return self.flag("expects_reply") is not False


class Inbox(NamedTuple):
    text: str
    title: Span | None
    persona: str
    dings: tuple[Ding, ...]
    comments: tuple[Span, ...]

    def written(self, message: Ding | Reply) -> str:
        """A message's body as it stands in the file, with its escapes."""
        return self.text[message.body_span.start : message.body_span.end]
