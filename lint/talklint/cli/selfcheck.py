"""`talklint selfcheck`."""

import sys

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.cli.streams import print_json, read_stdin
from talklint.formats.discussion.selfcheck import self_check, self_check_input
from talklint.formats.discussion.worksheet import self_check_data, self_check_lines

reviewer_option = click.option(
    "--reviewer",
    metavar="READER",
    help="The second reader: claude, gemini, codex, none or a command line. [default: $TALKLINT_REVIEWER]",
)


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="The file in which standard input is saved.")
@reviewer_option
@in_session("json")
def selfcheck(session: Session, file: str, stdin_filename: str | None, reviewer: str | None) -> None:
    """Check that a discussion's conclusion is ready to present.

    Exits 0 only for a saved, concluded record with no error and a clean checklist, and then prints the
    conclusion as saved. FILE may be - for standard input. Exits 2 if the second reader gives no usable answer.
    """
    settings = session.settings._replace(reviewer=reviewer)
    result = self_check_input(read_stdin(), stdin_filename, settings) if file == "-" else self_check(file, settings)
    if session.output == "json":
        print_json(self_check_data(result))
    else:
        session.show(*self_check_lines(result))
    if result.review.problem:
        session.show(f"talklint: {result.review.describe(result.config.lang)}", err=True)
        sys.exit(2)
    sys.exit(0 if result.passed else 1)
