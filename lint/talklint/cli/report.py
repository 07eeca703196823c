"""`talklint report`."""

import os
from collections.abc import Sequence

import click

from talklint.cli.options import in_session
from talklint.cli.output_files import OUTPUT_FILE, refuse_inputs, write_output
from talklint.cli.selfcheck import reviewer_option
from talklint.cli.session import Session
from talklint.engine.discovery import find_targets
from talklint.engine.linter import Linter
from talklint.formats import FORMATS
from talklint.model.errors import UsageError


@click.command()
@click.argument("paths", nargs=-1)
@click.option(
    "--output",
    "-o",
    "file",
    type=OUTPUT_FILE,
    default="talklint-report.html",
    show_default=True,
    metavar="FILE",
    help="Where to write the page, or - for standard output.",
)
@click.option("--no-suppress", is_flag=True, help="Disregard talklint-ignore comments.")
@reviewer_option
@in_session()
def report(session: Session, paths: Sequence[str], file: str, no_suppress: bool, reviewer: str | None) -> None:
    """Write one HTML page that shows what needs attention.

    PATHS are files or folders (default: the current folder). It exits 0 once the page is written, whatever it shows.
    """
    from talklint.reporters.html.overview import Overview

    paths = paths or [os.curdir]
    linter = Linter(FORMATS, session.settings._replace(suppress=not no_suppress, reviewer=reviewer, default_lang="en"))
    targets = find_targets(FORMATS, paths, linter.configs)
    if not targets:
        raise UsageError("check.nothing", paths=list(paths))
    refuse_inputs([file], targets, linter.configs)
    overview = Overview(linter, linter.configs.for_path(paths[0]).lang)
    for target in targets:
        overview.add(target)
    write_output(file, overview.page())
    session.show(session.say("html.written", path=file), overview.summary(session.lang), err=file == "-")
