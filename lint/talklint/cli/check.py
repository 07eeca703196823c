"""`talklint check`, and `talklint pre-commit`, which runs it on a commit."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from talklint.cli.options import in_session
from talklint.cli.output_files import OUTPUT_FILE, refuse_inputs, write_output
from talklint.cli.session import Session
from talklint.cli.streams import read_stdin, write
from talklint.engine.config import Configs
from talklint.engine.discovery import Target, find_targets
from talklint.engine.recognition import claimed_as
from talklint.engine.run import Checker, check_paths, cores
from talklint.formats import FORMATS
from talklint.model.errors import UsageError
from talklint.model.finding import WARNING, Report
from talklint.reporters import OUTPUTS, render
from talklint.text.terminal import printable
from talklint.writing.fix import fix_diff, fix_files, fixed

_FILES_FOR_PROGRESS = 500


def _names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _with_progress(results: Iterator[object], total: int) -> Iterator[object]:
    if total < _FILES_FOR_PROGRESS or not sys.stderr.isatty():
        yield from results
        return
    with click.progressbar(results, total, show_pos=True, file=sys.stderr) as bar:
        yield from bar


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Turn these rules off.")
@click.option("--fix", is_flag=True, help="Mend what can be mended without changing what anyone said.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--since", metavar="REF", help="Report only the findings that are new since this git commit.")
@click.option("--no-suppress", is_flag=True, help="Disregard talklint-ignore comments.")
@click.option("--skip-unknown", is_flag=True, help="Skip a named file that talklint doesn't recognise.")
@click.option("--stdin-filename", metavar="PATH", help="Read standard input as if it were this file.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes. [default: all cores]")
@click.option(
    "--also",
    type=(click.Choice(OUTPUTS), OUTPUT_FILE),
    multiple=True,
    metavar="FORMAT FILE",
    help="Write the findings to FILE too, in another format.",
)
@in_session(*OUTPUTS)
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
    also: Sequence[tuple[str, str]] = (),
    staged: bool = False,
) -> None:
    """Report faults in inboxes, records and constitutions.

    PATHS are files or folders (default: the current folder), or - for standard input.
    """
    settings = session.settings._replace(
        select=_names(select),
        ignore=_names(ignore),
        suppress=not no_suppress,
        skip_unknown=skip_unknown,
        since=since,
        strict=strict,
        staged=staged,
        default_lang="en" if also else session.settings.default_lang,
    )
    checker = Checker(FORMATS, settings)
    from_stdin = "-" in paths or bool(stdin_filename and not paths)
    if from_stdin and len(paths) > 1:
        raise UsageError("check.stdin-alone")
    paths = [stdin_filename or "<stdin>"] if from_stdin else paths or ["."]
    configs = checker.linter.configs
    if also:
        targets = find_targets(FORMATS, list(filter(os.path.lexists, paths)), configs)
        refuse_inputs([file for _, file in also], targets, configs)
    if from_stdin:
        report = _check_stdin(checker, paths[0], fix, diff)
    else:
        report = check_paths(paths, checker, jobs or cores(), _with_progress)
        if diff:
            _print_diffs(checker, {finding.path: None for finding in report.findings if finding.fixable})
        if fix:
            report = fix_files(checker, report)
    for output, file in also:
        write_output(file, [render(output, report, configs.for_path(paths[0]))])
    # With --fix, standard output carries the mended input.
    write(render(session.output, report, configs.for_path(paths[0])), err=fix and from_stdin)
    warned = {finding.path for finding in report.findings if finding.severity == WARNING}
    sys.exit(0 if report.passed(any(configs.for_file(path).strict for path in warned)) else 1)


def _check_stdin(checker: Checker, path: str, fix: bool, diff: bool) -> Report:
    data = read_stdin()
    if diff:
        _print_diffs(checker, {path: data})
    if fix:
        data = fixed(checker, path, data).data
        write(_for_output(data))
    return checker.check(Target(path, named=True), data)


def _print_diffs(checker: Checker, files: dict[str, bytes | None]) -> None:
    patch = b"".join(fix_diff(checker, path, data) for path, data in files.items())
    write(_for_output(patch))
    sys.exit(1 if patch else 0)


def _for_output(data: bytes) -> str | bytes:
    """A program gets the very bytes, and a terminal nothing that it would obey."""
    return printable(data.decode(errors="replace").replace("\r", ""), keep="\n\t") if sys.stdout.isatty() else data


def _names_from_git(*arguments: str) -> set[str]:
    from talklint.engine.git import output

    return set((output(os.curdir, *arguments, "-z") or "").split("\0")) - {""}


def _is_committing() -> bool:
    """git sets this variable for a commit's hooks."""
    return "GIT_INDEX_FILE" in os.environ


class _TakingFileNames(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """pre-commit puts the files after the options with no `--` between, and a file may be named `-h`."""
        if any(argument.startswith("-") for argument in args):
            staged = _names_from_git("diff", "--cached", "--name-only", "--diff-filter=d")
            for name in (staged if _is_committing() else _names_from_git("ls-files")).intersection(args):
                if name.startswith("-"):
                    args[len(args) - 1 - args[::-1].index(name)] = os.path.join(os.curdir, name)
        return super().parse_args(ctx, args)


def _check_commit(session: Session, paths: Sequence[str], **options: Any) -> None:
    # `pre-commit run --all-files` passes files that are not staged too.
    names = {path.removeprefix("./") for path in paths}
    if _is_committing() or names <= _names_from_git("diff", "--cached", "--name-only"):
        paths, options = [os.curdir], options | {"since": options["since"] or "HEAD", "staged": True}
    configs = Configs(session.settings)
    if ours := [path for path in paths if os.path.isdir(path) or claimed_as(FORMATS, path, configs)]:
        click.get_current_context().invoke(check, paths=ours, **options | {"skip_unknown": True})


@click.command(cls=_TakingFileNames, params=check.params)
def pre_commit(**options: Any) -> None:
    """Check what is staged for a commit, as the pre-commit hook. It takes the options of `check`."""
    Session(options["lang"], options["config"]).run(_check_commit, **options)
