"""`talklint ding`."""

from typing import Any

import click

from talklint.cli.options import Command, InOrder, in_session, text_option
from talklint.cli.session import Session
from talklint.formats.inbox.listing import inbox_listing, overview, sent_listing
from talklint.formats.inbox.writer.dings import Dings, Receipt

_broadcast = click.option("--broadcast", is_flag=True, help="Then run the configured broadcast command.")
_commit = click.option("--commit", is_flag=True, help="Then commit what was written, and nothing else.")
_ding_id = click.option("--ding-id", required=True, metavar="ID", help="The ding's six hex digits.")


def _in_constitution(command: Command) -> Command:
    click.option("--root", metavar="FOLDER", help="The constitution folder. [default: found from here]")(command)
    click.option("--actor", metavar="NAME", help="The personas' agent. [default: the only one that fits]")(command)
    return command


def _of_inbox(command: Command) -> Command:
    click.option("--inbox", metavar="FILE", help="This inbox, in place of --actor and --persona.")(command)
    click.option("--persona", metavar="NAME", help="The inbox's owner.")(command)
    return _in_constitution(command)


def _dings(session: Session, options: dict[str, Any]) -> Dings:
    return Dings(options.pop("root"), options.pop("actor"), inbox=options.pop("inbox", None), settings=session.settings)


def _acknowledge(session: Session, receipt: Receipt, message: str) -> None:
    data = {**receipt._asdict(), "findings": [finding.to_data() for finding in receipt.findings]}
    if receipt.dialogue is None:
        data["ding_id"] = receipt.ding_ids[0]
    done = session.say(
        f"ding.{message}", path=receipt.path, dialogue=list(receipt.dialogues), count=len(receipt.ding_ids)
    )
    session.answer(data, done, *(f"ding_id: {ding_id}" for ding_id in receipt.ding_ids))
    session.warn(receipt.findings, receipt.warnings)


@click.group(cls=InOrder)
def ding() -> None:
    """Send, answer and list dings (short messages).

    Exit codes: 1 refused; 2 wrong usage, or sender is recipient; 3 recipient has no _v1.md; 4 no inbox;
    5 unknown id or dialogue; 6 already replied.
    """


@ding.command()
@click.option("--from", "sender", required=True, metavar="NAME", help="The sending persona.")
@click.option("--to", "recipient", required=True, metavar="NAME", help="The receiving persona.")
@click.option(
    "--expects-reply", type=bool, default=True, metavar="true|false", help="Ask for an answer. [default: true]"
)
@click.option("--force", is_flag=True, help="Send despite warnings, such as a long body or a name that looks mistyped.")
@_broadcast
@_commit
@_in_constitution
@in_session("json")
@text_option("body", "The message: at most 300 characters.", required=True)
@text_option("session-context", "What the sender was doing.")
def send(session: Session, session_context: str | None, **options: Any) -> None:
    """Leave a ding in another persona's inbox."""
    _acknowledge(session, _dings(session, options).send(session_context=session_context or "", **options), "sent")


@ding.command()
@_ding_id
@click.option("--force", is_flag=True, help="Reply again to a ding that has a real reply.")
@_broadcast
@_commit
@_of_inbox
@in_session("json")
@text_option("body", "The reply.", required=True)
def reply(session: Session, **options: Any) -> None:
    """Answer a ding and mark it replied. This also mends a ding that is marked replied with no reply."""
    _acknowledge(session, _dings(session, options).reply(**options), "replied")


@ding.command()
@_ding_id
@_broadcast
@_commit
@_of_inbox
@in_session("json")
def ack(session: Session, **options: Any) -> None:
    """Mark a ding read.

    If the ding expects a reply, this adds a standard acknowledgement.
    """
    _acknowledge(session, _dings(session, options).ack(**options), "acknowledged")


@ding.command("list")
@click.option("--unread-only", is_flag=True, help="Leave out what is answered, or read and needs no answer.")
@click.option("--sent", is_flag=True, help="Show the dings that --persona sent, and their answers.")
@_of_inbox
@in_session("json")
def list_dings(session: Session, persona: str | None, unread_only: bool, sent: bool, **options: Any) -> None:
    """Show a persona's dings and open dialogues. With no --persona, sum up every inbox."""
    inbox = options["inbox"]
    if sent and inbox:
        raise click.UsageError("--sent searches every inbox, so give --persona and not --inbox")
    dings = _dings(session, options)
    if sent:
        data, lines = sent_listing(dings, persona, unread_only)
    elif persona or inbox:
        data, lines = inbox_listing(dings, persona, unread_only)
    else:
        data, lines = overview(dings, unread_only)
    session.answer(data, *lines)


@ding.command()
@click.option("--from", "sender", metavar="NAME", help="A sender who found the inbox full. Give --to and --body too.")
@click.option("--to", "recipient", metavar="NAME", help="The persona whose inbox is full.")
@click.option("--force", is_flag=True, help="Accept a --from name that looks mistyped.")
@_commit
@_of_inbox
@in_session("json")
@text_option("body", "The dialogue's opening words.")
def escalate(
    session: Session,
    persona: str | None,
    sender: str | None,
    recipient: str | None,
    body: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Move unread dings to a dialogue chain, a thread of letters.

    With --persona, one dialogue for each sender quotes the unread dings, and each gets a reply that points to it.
    With --from and --to, a sender opens a dialogue without touching the inbox.
    """
    dings = _dings(session, options)
    if sender and recipient and not persona:
        _acknowledge(
            session, dings.open_dialogue(sender, recipient, body or "", force=force, **options), "dialogue-opened"
        )
    elif sender or recipient:
        raise click.UsageError("give either --persona, or both --from and --to")
    else:
        _acknowledge(session, dings.escalate(persona, body or "", **options), "escalated")


@ding.command()
@click.option("--dialogue", metavar="NAME", help="Its name or path. [default: the only one that waits]")
@_commit
@_of_inbox
@in_session("json")
@text_option("body", "The response.", required=True)
def respond(session: Session, **options: Any) -> None:
    """Answer an open dialogue, in a letter beside it."""
    _acknowledge(session, _dings(session, options).respond(**options), "responded")
