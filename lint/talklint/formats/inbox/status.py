"""The state of each ding, and what needs attention in an inbox."""

from typing import NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.letters import Letters
from talklint.formats.inbox.model import Ding, Inbox, age_seconds
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.replies import Exchange, exchange_of, owner_of
from talklint.formats.tree import place_of
from talklint.text.vocabulary import Vocabulary

# A ding that can't be read is never counted as read.
_UNREAD = ("unread", "unread-fyi", "malformed")


class DingStatus(NamedTuple):
    ding: Ding
    state: str
    """`unread`, `unread-fyi`, `read`, `replied`, `fake-reply`, `missing-dialogue` or `malformed`."""
    dialogue: str | None
    """The path of the dialogue that its answer points to."""

    @property
    def is_unread(self) -> bool:
        return self.state in _UNREAD

    @property
    def is_settled(self) -> bool:
        return self.state in ("read", "replied")


class InboxSummary(NamedTuple):
    """The last three fields hold ding ids."""

    path: str
    actor: str
    persona: str
    total: int
    unread: int
    oldest_unread_seconds: int | None
    fake_replies: list[str]
    unreadable: list[str]
    missing_dialogues: list[str]

    @property
    def needs_attention(self) -> bool:
        return bool(self.unread or self.fake_replies or self.missing_dialogues)


def _state(exchange: Exchange, letters: Letters) -> str:
    if exchange.ding.fault:
        return "malformed"
    if not exchange.ding.marked_replied:
        return "unread" if exchange.ding.owes_reply else "unread-fyi"
    if exchange.is_fake:
        return "fake-reply"
    if exchange.pointer and letters.is_gone(exchange.pointer):
        return "missing-dialogue"
    return "replied" if exchange.answers else "read"


def ding_statuses(path: str, inbox: Inbox, vocabulary: Vocabulary) -> list[DingStatus]:
    letters, owner = Letters(root_of(path), Workspace()), owner_of(path, inbox)
    exchanges = (exchange_of(ding, owner, vocabulary) for ding in inbox.dings)
    return [
        DingStatus(it.ding, _state(it, letters), shown(letters.path_of(it.pointer)) if it.pointer else None)
        for it in exchanges
    ]


def summarize(path: str, inbox: Inbox, vocabulary: Vocabulary) -> InboxSummary:
    statuses = ding_statuses(path, inbox, vocabulary)
    ages = [age_seconds(status.ding.at) for status in statuses if status.is_unread]
    place = place_of(path)

    def ids(state: str) -> list[str]:
        return [status.ding.id for status in statuses if status.state == state]

    return InboxSummary(
        shown(path),
        place.actor if place else "",
        owner_of(path, inbox),
        len(statuses),
        len(ages),
        max((age for age in ages if age is not None), default=None),
        ids("fake-reply"),
        ids("malformed"),
        ids("missing-dialogue"),
    )
