"""`talklint ding`."""

from typing import Any

import click

from talklint.cli.options import Command, InOrder, in_session, text_option
from talklint.cli.session import Session
from talklint.formats.inbox import listing as inboxes
from talklint.formats.inbox.writer.dings import Dings, Receipt

_broadcast = click.option("--broadcast", is_flag=True, help="Then run the configured broadcast command.")
_commit = click.option("--commit", is_flag=True, help="Then commit what was written, and nothing else.")
_ding_id = click.option("--ding-id", required=True, metavar="ID", help="The ding's six hex digits.")


def _in_constitution(command: Command) -> Command:
    click.option("--root", metavar="FOLDER", help="The constitution folder. [default: found from here]")(command)
    click.option("--actor", metavar="NAME", help="The actor. [default: the only one that fits]")(command)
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
    done = session.say(f"ding.{message}", path=receipt.path, dialogue=receipt.dialogue, count=len(receipt.ding_ids))
    session.answer(data, done, *(f"ding_id: {ding_id}" for ding_id in receipt.ding_ids))
    session.warn(receipt.findings, receipt.warnings)


@click.group(cls=InOrder)
def ding() -> None:
    """Send, answer and list dings between personas.

    Exit codes: 1 refused; 2 wrong usage, or sender is recipient; 3 recipient not spawned; 4 no inbox;
    5 unknown id; 6 already replied.
    """


@ding.command()
@click.option("--from", "sender", required=True, metavar="NAME", help="The sending persona.")
@click.option("--to", "recipient", required=True, metavar="NAME", help="The receiving persona.")
@click.option(
    "--expects-reply", type=bool, default=True, metavar="true|false", help="False for an FYI. [default: true]"
)
@click.option("--force", is_flag=True, help="Send despite warnings, such as a long body or an unspawned recipient.")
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
    """Answer a ding and mark it replied. This also mends a fake reply."""
    _acknowledge(session, _dings(session, options).reply(**options), "replied")


@ding.command()
@_ding_id
@_broadcast
@_commit
@_of_inbox
@in_session("json")
def ack(session: Session, **options: Any) -> None:
    """Mark a ding read.

    One that expects a reply gets a formulaic acknowledgement.
    """
    _acknowledge(session, _dings(session, options).ack(**options), "acknowledged")


@ding.command("list")
@click.option("--unread-only", is_flag=True, help="Leave out what is marked replied.")
@_of_inbox
@in_session("json")
def list_dings(session: Session, persona: str | None, unread_only: bool, **options: Any) -> None:
    """Show a persona's dings, or every inbox's unread count."""

    of_one = persona or options["inbox"]
    dings = _dings(session, options)
    if of_one:
        data = inboxes.inbox_listing(*dings.inbox(persona), session.config.vocabulary, unread_only)
        session.answer(data, *inboxes.inbox_lines(data, session.lang))
    else:
        data = inboxes.overview(dings.inboxes(), unread_only)
        session.answer(data, *inboxes.overview_lines(data, session.lang))


@ding.command()
@click.option("--from", "sender", metavar="NAME", help="As a blocked sender, with --to and --body.")
@click.option("--to", "recipient", metavar="NAME", help="The persona whose inbox is full.")
@_commit
@_of_inbox
@in_session("json")
@text_option("body", "The dialogue's opening words.")
def escalate(
    session: Session, persona: str | None, sender: str | None, recipient: str | None, body: str | None, **options: Any
) -> None:
    """Move a backlog to a dialogue chain.

    With --persona, the dialogue quotes that persona's unread dings, and each gets a reply that points to it.
    With --from and --to, a sender opens a dialogue without touching the inbox.
    """
    dings = _dings(session, options)
    if sender and recipient and not persona:
        _acknowledge(session, dings.open_dialogue(sender, recipient, body or "", **options), "dialogue-opened")
    elif sender or recipient:
        raise click.UsageError("give either --persona, or both --from and --to")
    else:
        _acknowledge(session, dings.escalate(persona, body or "", **options), "escalated")
