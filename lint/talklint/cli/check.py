"""The options of `talklint check` and `talklint selfcheck`."""

from typing import Any

import click

from talklint.cli.options import in_session
from talklint.commands.session import Session


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Turn these rules off.")
@click.option("--fix", is_flag=True, help="Mend faults of form. Never changes what anyone said.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--since", metavar="REF", help="Report only what this git commit didn't have.")
@click.option("--no-suppress", is_flag=True, help="Disregard talklint-ignore comments.")
@click.option("--skip-unknown", is_flag=True, help="Pass a named file that is neither format.")
@click.option("--stdin-filename", metavar="PATH", help="Read standard input as if it were this file.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes. [default: all cores]")
@in_session("concise", "json", "github", "sarif", "markdown")
def check(session: Session, **options: Any) -> None:
    """Report faults in inboxes and discussion records.

    PATHS are files or folders (default: the current folder), or - for standard input.
    """
    from talklint.commands import check as command

    command.check(session, **options)


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="The file in which standard input is saved.")
@in_session("json")
def selfcheck(session: Session, file: str, stdin_filename: str | None) -> None:
    """Run the protocol's self-check on a discussion record.

    Exits 0 only for a saved, concluded record with no error and a clean checklist, and then prints the
    conclusion as saved. FILE may be - for standard input.
    """
    from talklint.commands import check as command

    command.selfcheck(session, file, stdin_filename)
