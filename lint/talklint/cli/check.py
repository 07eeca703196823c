"""`talklint check`."""

import sys
from collections.abc import Sequence

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.cli.streams import read_stdin, write, write_bytes
from talklint.engine.discovery import Target
from talklint.engine.run import Checker, check_paths, cores
from talklint.formats import FORMATS
from talklint.model.errors import UsageError
from talklint.model.finding import WARNING, Report
from talklint.reporters import render

_FILES_FOR_PROGRESS = 500


def _names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _show_progress(done: int, total: int) -> None:
    if total >= _FILES_FOR_PROGRESS:
        count = f"{done}/{total}"
        write(f"{' ' * len(count) if done == total else count}\r", err=True)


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
    rules = session.settings._replace(select=_names(select), ignore=_names(ignore))
    checker = Checker(FORMATS, rules._replace(suppress=not no_suppress, skip_unknown=skip_unknown, since=since))
    from_stdin = "-" in paths or bool(stdin_filename and not paths)
    if from_stdin:
        if len(paths) > 1:
            raise UsageError("check.stdin-alone")
        paths = [stdin_filename or "<stdin>"]
        report = _check_stdin(checker, paths[0], fix, diff)
    else:
        paths = paths or ["."]
        report = check_paths(paths, checker, jobs or cores(), _show_progress if sys.stderr.isatty() else None)
        if diff:
            _print_diffs(checker, {finding.path: None for finding in report.findings if finding.fixable})
        if fix:
            from talklint.writing.fix import fix_files

            report = fix_files(checker, report)
    configs = checker.linter.configs
    # With --fix, standard output carries the mended input.
    write(render(session.output, report, configs.for_path(paths[0])), err=fix and from_stdin)
    warned = {finding.path for finding in report.findings if finding.severity == WARNING}
    sys.exit(0 if report.passed(strict or any(configs.for_file(path).strict for path in warned)) else 1)


def _check_stdin(checker: Checker, path: str, fix: bool, diff: bool) -> Report:
    data = read_stdin()
    if diff:
        _print_diffs(checker, {path: data})
    if fix:
        from talklint.writing.fix import fixed

        data = fixed(checker, path, data).data
        write_bytes(data)
    return checker.check(Target(path, named=True), data)


def _print_diffs(checker: Checker, files: dict[str, bytes | None]) -> None:
    from talklint.text.terminal import printable
    from talklint.writing.fix import fix_diff

    patch = "".join(fix_diff(checker, path, data) for path, data in files.items())
    write_bytes((printable(patch.replace("\r", ""), keep="\n\t") if sys.stdout.isatty() else patch).encode())
    sys.exit(1 if patch else 0)
