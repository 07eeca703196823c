"""What `talklint ding list` shows."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from talklint.catalogue import Term, say
from talklint.engine.paths import shown
from talklint.formats.inbox.data import ding_data
from talklint.formats.inbox.model import Ding, Inbox, moment
from talklint.formats.inbox.replies import exchange_of, owner_of
from talklint.formats.tree import Place
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip

Data = dict[str, Any]
_SETTLED = ("replied", "read")


def _state(ding: Ding, owner: str, vocabulary: Vocabulary) -> str:
    if ding.fault:
        return "malformed"
    if ding.fields.get("replied") is not True:
        return "unread" if ding.owes_reply else "unread-fyi"
    if exchange_of(ding, owner, vocabulary).answers:
        return "replied"
    return "fake-reply" if ding.owes_reply else "read"


def inbox_listing(path: str, inbox: Inbox, vocabulary: Vocabulary, unread_only: bool) -> Data:
    """A fake reply or a broken block is listed among the unread, since its sender still waits."""
    now = datetime.now(UTC)
    dings = []
    for ding in inbox.dings:
        state = _state(ding, owner_of(path, inbox), vocabulary)
        if not unread_only or state not in _SETTLED:
            age = int((now - sent).total_seconds()) if (sent := moment(ding.at)) else None
            dings.append(
                {"from_persona": ding.sender, "body": ding.body, **ding_data(ding), "state": state, "age_seconds": age}
            )
    return {
        "path": path,
        "total": len(inbox.dings),
        "unread": sum(it.unread or bool(it.fault) for it in inbox.dings),
        "dings": dings,
    }


def _age(seconds: int | None, lang: str) -> str:
    if seconds is None:
        return "?"
    unit, length = ("days", 86400) if seconds >= 86400 else ("hours", 3600) if seconds >= 3600 else ("minutes", 60)
    return say(f"age.{unit}", lang, count=max(seconds, 0) // length)


def _quoted(text: object) -> str:
    # Set off, so that no body can pass for a line of the listing.
    return "  | " + str(text).replace("\n", "\n  | ")


def inbox_lines(listing: Data, lang: str) -> Iterator[str]:
    yield say("list.inbox", lang, **listing)
    for ding in listing["dings"]:
        sender, age = clip(str(ding["from_persona"])), _age(ding["age_seconds"], lang)
        yield ""
        yield say(
            "list.ding",
            lang,
            id=clip(str(ding.get("ding_id"))),
            state=Term(f"state.{ding['state']}"),
            sender=sender,
            age=age,
        )
        if context := ding.get("session_context"):
            yield f"  ({clip(str(context), 200)})"
        yield _quoted(ding["body"])
        for reply in ding.get("replies", ()):
            yield from (f"  {say('list.reply', lang, by=reply['by'], at=reply['at'])}", _quoted(reply["body"]))


def overview(inboxes: Iterable[tuple[Place, Inbox | None]], unread_only: bool) -> Data:
    rows = [
        {
            "actor": place.actor,
            "persona": place.persona,
            "path": shown(place.inbox),
            "total": inbox and len(inbox.dings),
            "unread": inbox and sum(ding.unread or bool(ding.fault) for ding in inbox.dings),
        }
        for place, inbox in inboxes
    ]
    return {"inboxes": [row for row in rows if not unread_only or row["unread"] != 0]}


def overview_lines(data: Data, lang: str) -> Iterator[str]:
    for row in data["inboxes"]:
        key = "check.unreadable" if row["total"] is None else "list.inbox"
        yield say(key, lang, **{**row, "path": f"{row['actor']}/{row['persona']}"})
    if not data["inboxes"]:
        yield say("list.none", lang)
