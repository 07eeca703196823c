"""`talklint selfcheck`."""

import sys

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.cli.streams import print_json, read_stdin
from talklint.formats.discussion.selfcheck import self_check, self_check_input
from talklint.formats.discussion.worksheet import self_check_data, self_check_lines


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="The file in which standard input is saved.")
@in_session("json")
def selfcheck(session: Session, file: str, stdin_filename: str | None) -> None:
    """Check that a discussion's conclusion is ready to present.

    Exits 0 only for a saved, concluded record with no error and a clean checklist, and then prints the
    conclusion as saved. FILE may be - for standard input.
    """

    if file == "-":
        result = self_check_input(read_stdin(), stdin_filename, session.settings)
    else:
        result = self_check(file, session.settings)
    if session.output == "json":
        print_json(self_check_data(result))
    else:
        session.show(*self_check_lines(result))
    sys.exit(0 if result.passed else 1)
