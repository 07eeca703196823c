"""`talklint amend`."""

from typing import Any

import click

from talklint.cli.options import in_session, text_option
from talklint.cli.session import Session
from talklint.cli.streams import read_text
from talklint.formats.constitution.writer import amend as writer


@click.command()
@click.argument("folder")
@click.option("--from", "draft", required=True, metavar="FILE", help="The whole new text, or - for standard input.")
@click.option("--persona", required=True, metavar="NAME", help="Who makes the amendment.")
@click.option("--approval", metavar="TEXT", help="Who approved it, and how.")
@click.option("--commit", is_flag=True, help="Then commit what was written, and nothing else.")
@click.option("--force", is_flag=True, help="Write despite warnings, such as more than 3 amended items.")
@click.option("--revert", is_flag=True, help="Let the new text undo earlier amendments.")
@in_session("json")
@text_option("reason", "What happened that calls for the change.", required=True)
def amend(session: Session, folder: str, draft: str, **options: Any) -> None:
    """Write and log a constitution's next version.

    FOLDER is the one that holds _v1.md. If a run is cut short, the same command completes it.
    """
    done = writer.amend(folder, read_text(draft), settings=session.settings, **options)
    data = {
        **done._asdict(),
        "changes": [change._asdict() for change in done.changes],
        "findings": [finding.to_data() for finding in done.findings],
    }
    lines = (line for change in done.changes for line in change.marked())
    session.answer(data, session.say("amend.written", path=done.path), *lines)
    session.warn(done.findings, done.warnings)
