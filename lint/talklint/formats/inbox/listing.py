"""What `talklint ding list` shows: the JSON, and the same as lines of text."""

from collections.abc import Iterable, Iterator

from talklint.catalogue import Term, say
from talklint.engine.config import Settings
from talklint.engine.format import Data
from talklint.engine.paths import shown
from talklint.formats.inbox.inboxes import Inboxes
from talklint.formats.inbox.letters import Dialogue
from talklint.formats.inbox.model import age_seconds, ding_data, is_among
from talklint.formats.inbox.places import ding_options
from talklint.formats.inbox.status import DingStatus, InboxStatus, InboxSummary
from talklint.text.words import clip, shell_word

_SECONDS = {"days": 86400, "hours": 3600, "minutes": 60}
_LONGEST_CONTEXT = 200
Listing = tuple[Data, list[str]]


def inbox_listing(inboxes: Inboxes, persona: str | None, unread_only: bool) -> Listing:
    """A persona's dings and open dialogues. A faulty ding is listed among the unread, since its sender still waits."""
    lang, status = inboxes.config.lang, InboxStatus(*inboxes.inbox(persona), inboxes.config.vocabulary)
    summary = status.summary()
    statuses = [it for it in status.dings if not (unread_only and it.is_settled)]
    dialogues = [it for it in inboxes.dialogues(persona) if it.is_open]
    lines = [_summary_line(status.path, summary, lang), *_ding_lines(statuses, "list.ding", lang)]
    for dialogue in dialogues:
        lines += ["", _dialogue_line(dialogue, lang)]
        if is_among(status.owner, dialogue.awaits):
            command = say("list.respond", lang, options=ding_options(status.path), dialogue=shell_word(dialogue.name))
            lines += [_quoted(dialogue.body), command]
    return {**summary._asdict(), **_data(statuses, dialogues)}, lines


def waking_lines(persona: str, settings: Settings) -> list[str]:
    """What waits for a persona at the start of a session, and how to answer it."""
    inboxes = Inboxes(settings=settings)
    data, lines = inbox_listing(inboxes, persona, unread_only=True)
    if data["dings"]:
        return [*lines, "", say("hook.answer", inboxes.config.lang, options=ding_options(data["path"]))]
    return lines if data["dialogues"] else []


def sent_listing(inboxes: Inboxes, persona: str | None, unread_only: bool) -> Listing:
    """A persona's own dings and dialogues. A ding that went to a dialogue waits until that has its response."""
    sent, lang = inboxes.sent(persona), inboxes.config.lang
    still_open = {it.path for it in sent.dialogues if it.is_open}
    waiting = [it for it in sent.dings if not it.is_settled or it.dialogue in still_open]
    statuses = waiting if unread_only else sent.dings
    dialogues = [it for it in sent.dialogues if it.is_open or not unread_only]
    counts = {"total": len(sent.dings), "waiting": len(waiting)}
    lines = [
        say("list.sent", lang, **counts),
        *(say("check.unreadable", lang, path=path) for path in sent.unreadable),
        *_ding_lines(statuses, "list.sent-ding", lang),
    ]
    for dialogue in dialogues:
        lines += ["", _dialogue_line(dialogue, lang), *([_quoted(dialogue.response)] if dialogue.response else [])]
    return {**counts, "unreadable_inboxes": sent.unreadable, **_data(statuses, dialogues)}, lines


def overview(inboxes: Inboxes, unread_only: bool) -> Listing:
    """A line for each inbox, and for each open dialogue."""
    lang = inboxes.config.lang
    rows, lines = [], []
    for place, inbox in inboxes.inboxes():
        name = f"{place.actor}/{place.persona}"
        if inbox is None:
            rows.append(
                dict.fromkeys(InboxSummary._fields)
                | {"path": shown(place.inbox), "actor": place.actor, "persona": place.persona}
            )
            lines.append(say("check.unreadable", lang, path=name))
            continue
        summary = InboxStatus(place.inbox, inbox, inboxes.config.vocabulary).summary()
        if summary.unread or summary.fake_replies or summary.missing_dialogues or not unread_only:
            rows.append(summary._asdict())
            lines.append(_summary_line(name, summary, lang))
    dialogues = [it for it in inboxes.dialogues() if it.is_open]
    lines += [_dialogue_line(dialogue, lang) for dialogue in dialogues]
    return {"inboxes": rows, "dialogues": list(map(_dialogue_data, dialogues))}, lines or [say("list.none", lang)]


def _data(statuses: Iterable[DingStatus], dialogues: Iterable[Dialogue]) -> Data:
    return {"dings": list(map(_status_data, statuses)), "dialogues": list(map(_dialogue_data, dialogues))}


def _dialogue_data(dialogue: Dialogue) -> Data:
    return {**dialogue._asdict(), "awaits": dialogue.awaits, "age_seconds": dialogue.age_seconds}


def _status_data(status: DingStatus) -> Data:
    ding = status.ding
    return {
        "from_persona": ding.sender,
        "body": ding.body,
        **ding_data(ding),
        "state": status.state,
        "age_seconds": age_seconds(ding.at),
        "dialogue": status.dialogue,
    }


def age_text(seconds: int | None, lang: str) -> str:
    if seconds is None:
        return "?"
    unit = next((unit for unit, length in _SECONDS.items() if seconds >= length), "minutes")
    return say(f"age.{unit}", lang, count=max(seconds, 0) // _SECONDS[unit])


def _quoted(text: str) -> str:
    # Set off, so that no body can pass for a line of the listing.
    return "  | " + text.replace("\n", "\n  | ")


def _summary_line(name: str, summary: InboxSummary, lang: str) -> str:
    line = say("list.inbox", lang, path=name, unread=summary.unread, total=summary.total)
    if summary.oldest_unread_seconds is not None:
        line += say("list.oldest", lang, age=age_text(summary.oldest_unread_seconds, lang))
    faults = {
        "list.fake-replies": summary.fake_replies,
        "list.unreadable": summary.unreadable,
        "list.missing-dialogues": summary.missing_dialogues,
    }
    return line + "".join(say(message, lang, count=len(ids)) for message, ids in faults.items() if ids)


def _ding_lines(statuses: Iterable[DingStatus], message: str, lang: str) -> Iterator[str]:
    for status in statuses:
        ding = status.ding
        names = {"id": clip(ding.id), "sender": clip(ding.sender) or "?", "recipient": clip(ding.recipient) or "?"}
        yield ""
        yield say(message, lang, state=Term(f"state.{status.state}"), age=age_text(age_seconds(ding.at), lang), **names)
        if not ding.fault and (context := ding.text_of("session_context")):
            yield f"  ({clip(context, _LONGEST_CONTEXT)})"
        yield _quoted(ding.body)
        for reply in ding.replies:
            yield f"  {say('list.reply', lang, by=reply.sender, at=reply.at)}"
            yield _quoted(reply.body)


def _dialogue_line(dialogue: Dialogue, lang: str) -> str:
    message = "list.open-dialogue" if dialogue.is_open else "list.closed-dialogue"
    age = age_text(dialogue.age_seconds, lang)
    return say(message, lang, path=dialogue.path, author=dialogue.author, awaits=dialogue.awaits, age=age)
