"""A persona's inbox, the names and times in it, and its form as JSON."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from talklint.engine.format import Data
from talklint.model.finding import Problem
from talklint.model.span import Located, Span
from talklint.text.fold import fold
from talklint.text.vocabulary import built_in_words
from talklint.text.yaml import Offsets

_NOT_FROM_THE_BLOCK = frozenset(("body", "replies", "marker", "signed", "malformed"))


def composed(name: str) -> str:
    """macOS may store the folder `zoë` with its accent as a separate character."""
    return normalize("NFC", name)


def name_key(name: str) -> str:
    """`name` without its differences of case, width, script and Unicode form."""
    return fold(composed(name))


def same_name(first: str, second: str) -> bool:
    return first == second or name_key(first) == name_key(second)


def is_among(name: str, names: Iterable[str]) -> bool:
    return any(same_name(name, it) for it in names)


def name_parts(name: str) -> list[str]:
    """An actor and a persona may be joined: demo/basecamp, demo@basecamp."""
    return re.split("[/:@]", name)


def folder_named(name: str, folders: Iterable[str]) -> str | None:
    """The one of `folders` that is `name`, in whichever Unicode form it is stored."""
    return next((folder for folder in folders if composed(folder) == composed(name)), None)


def moment(written: str) -> datetime | None:
    """The time, if `written` gives one with its zone."""
    try:
        time = datetime.fromisoformat(written.upper())
    except ValueError:
        return None
    return time if time.tzinfo else None


def age_seconds(written: str) -> int | None:
    """How long ago a time was."""
    return int((datetime.now(UTC) - time).total_seconds()) if (time := moment(written)) else None


class Line(NamedTuple):
    """A line that gives an inbox its structure."""

    start: int
    end: int
    kind: Literal["break", "marker", "signature", "heading", "stray", "end"]
    """The reader adds the last two: for ding-like text outside any ding, and for the end of the file."""
    name: str = ""
    """A marker's id, or the persona of a signature or of a reply's heading."""
    at: str = ""
    about: str = ""
    starts_ding: bool = False
    """True of a marker, and of a `---` that a ding's keys follow."""


@dataclass(frozen=True)
class Message:
    """What a ding and a reply have in common."""

    start: int
    end: int
    sender: str
    at: str
    body: str
    written: str
    """The body as it stands in the file, with its escapes."""
    body_span: Span
    signature: Line | None


@dataclass(frozen=True)
class Reply(Message):
    heading: Line | None
    about: str = ""
    """The id of the ding that its heading names, if the inbox has such a ding."""


@dataclass(frozen=True)
class Block:
    """A ding's YAML block."""

    block: Span
    fields: dict[str, Any]
    offsets: Offsets
    """Where in the file each key starts, and its value starts and ends."""
    fault: Problem | None
    """Why the block can't be read, as a case of `malformed-ding`."""

    def text_of(self, key: str) -> str:
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""


@dataclass(frozen=True)
class Ding(Message, Block):
    first_line: Line
    replies: tuple[Reply, ...]

    def flag(self, key: str) -> bool | None:
        """What a flag plainly means, even where the schema rejects its spelling: `yes` is true."""
        word, words = str(self.fields.get(key)).lower(), built_in_words()
        if word in words["flag-true"]:
            return True
        return False if word in words["flag-false"] else None

    def field(self, key: str) -> Located:
        """Where `key: value` stands. Without that key, the ding's first line."""
        return Span(self.offsets[key][0], self.offsets[key][2]) if key in self.offsets else self.first_line

    def value(self, key: str) -> Span:
        return Span(*self.offsets[key][1:])

    @property
    def marker(self) -> Line | None:
        return self.first_line if self.first_line.kind == "marker" else None

    @property
    def id(self) -> str:
        return self.text_of("ding_id") or (self.marker.name if self.marker else "?")

    @property
    def recipient(self) -> str:
        return self.text_of("to_persona")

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
    title: Span | None = None
    persona: str = ""
    dings: tuple[Ding, ...] = ()
    comments: tuple[Span, ...] = ()
    is_dialogue: bool = False
    """An outgoing letter is read as an inbox with no dings, so that `--since` sees what becomes of it."""


def ding_data(ding: Ding) -> Data:
    if ding.fault:
        return {"ding_id": ding.id, "malformed": ding.fault.case}
    # A key in the block must not pass for one of these, so it keeps its colon and the schema rejects it.
    fields = {f"{key}:" if key in _NOT_FROM_THE_BLOCK else key: value for key, value in ding.fields.items()}
    return {
        **fields,
        "body": ding.body,
        "replies": [{"by": reply.sender, "at": reply.at, "body": reply.body} for reply in ding.replies],
        "marker": ding.marker.name if ding.marker else None,
        "signed": ding.signature is not None,
    }


def inbox_data(inbox: Inbox) -> Data:
    persona = {"persona": inbox.persona} if inbox.title else {}
    return {
        "kind": "dialogue" if inbox.is_dialogue else "inbox",
        **persona,
        "dings": [ding_data(ding) for ding in inbox.dings],
    }
