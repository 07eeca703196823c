"""`talklint check` and `talklint selfcheck`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from talklint.cli.session import Session, in_session, read_stdin

if TYPE_CHECKING:
    from talklint.engine.run import Checker
    from talklint.model.finding import Report

_FILES_FOR_PROGRESS = 500


def _names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _show_progress(done: int, total: int) -> None:
    if total >= _FILES_FOR_PROGRESS:
        count = f"{done}/{total}"
        click.echo(f"{' ' * len(count) if done == total else count}\r", err=True, nl=False)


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
def check(
    session: Session,
    paths: Sequence[str],
    strict: bool,
    select: Sequence[str],
    ignore: Sequence[str],
    fix: bool,
    diff: bool,
    since: str | None,
    no_suppress: bool,
    skip_unknown: bool,
    stdin_filename: str | None,
    jobs: int | None,
) -> None:
    """Report faults in inboxes and discussion records.

    PATHS are files or folders (default: the current folder), or - for standard input.
    """
    from talklint.engine.run import Checker, check_paths, cores
    from talklint.reporters import render

    checker = Checker(
        session.settings._replace(
            select=_names(select),
            ignore=_names(ignore),
            suppress=not no_suppress,
            skip_unknown=skip_unknown,
            since=since,
        )
    )
    if "-" in paths or (stdin_filename and not paths):
        if len(paths) > 1:
            raise click.UsageError("standard input can't be checked together with other paths")
        paths = [stdin_filename or "<stdin>"]
        report = _check_stdin(checker, paths[0], fix, diff)
    else:
        paths = paths or ["."]
        progress = _show_progress if sys.stderr.isatty() else None
        report = check_paths(paths, checker, jobs or cores(), progress)
        if diff:
            _print_diffs(checker, {finding.path: None for finding in report.findings if finding.fixable})
        if fix:
            from talklint.writers.fix import fix_files

            report = fix_files(checker, report)
    configs = checker.linter.configs
    config = configs.for_path(paths[0])
    # With --fix, standard output carries the mended input.
    click.echo(
        render(session.output, report, config),
        nl=False,
        err=fix and paths[0] == (stdin_filename or "<stdin>"),
    )
    warned = {finding.path for finding in report.findings if finding.severity == "warning"}
    sys.exit(0 if report.passed(strict or any(configs.for_file(path).strict for path in warned)) else 1)


def _check_stdin(checker: "Checker", path: str, fix: bool, diff: bool) -> "Report":
    from talklint.engine.discovery import Target

    data = read_stdin()
    if diff:
        _print_diffs(checker, {path: data})
    if fix:
        from talklint.writers.fix import fixed

        data = fixed(checker, path, data).data
        click.echo(data, nl=False)
    return checker.check(Target(path, named=True), data)


def _print_diffs(checker: "Checker", files: dict[str, bytes | None]) -> None:
    from talklint.reporters.terminal import printable
    from talklint.writers.fix import fix_diff

    patch = "".join(fix_diff(checker, path, data) for path, data in files.items())
    click.echo(printable(patch, keep="\n\t") if sys.stdout.isatty() else patch.encode(), nl=False)
    sys.exit(1 if patch else 0)


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="The file in which standard input is saved.")
@in_session("json")
def selfcheck(session: Session, file: str, stdin_filename: str | None) -> None:
    """Run the protocol's self-check on a discussion record.

    Exits 0 only for a saved, concluded record with no error and a clean checklist, and then prints the
    conclusion as saved. FILE may be - for standard input.
    """
    from talklint.engine.selfcheck import self_check, self_check_input
    from talklint.reporters.selfcheck import self_check_data, self_check_lines

    if file == "-":
        result = self_check_input(read_stdin(), stdin_filename, session.settings)
    else:
        result = self_check(file, session.settings)
    session.answer(self_check_data(result), *self_check_lines(result))
    sys.exit(0 if result.passed else 1)
