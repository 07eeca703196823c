"""`talklint check` and `talklint selfcheck`."""

import sys
from collections.abc import Sequence

from talklint.commands.session import Session
from talklint.commands.streams import print_json, read_stdin, write, write_bytes
from talklint.engine.discovery import Target
from talklint.engine.run import Checker, check_paths, cores
from talklint.errors import UsageError
from talklint.model.finding import WARNING, Report
from talklint.reporters import render

_FILES_FOR_PROGRESS = 500


def _names(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _show_progress(done: int, total: int) -> None:
    if total >= _FILES_FOR_PROGRESS:
        count = f"{done}/{total}"
        write(f"{' ' * len(count) if done == total else count}\r", err=True)


def check(
    session: Session,
    paths: Sequence[str],
    *,
    strict: bool = False,
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    fix: bool = False,
    diff: bool = False,
    since: str | None = None,
    no_suppress: bool = False,
    skip_unknown: bool = False,
    stdin_filename: str | None = None,
    jobs: int | None = None,
) -> None:
    rules = session.settings._replace(select=_names(select), ignore=_names(ignore))
    checker = Checker(rules._replace(suppress=not no_suppress, skip_unknown=skip_unknown, since=since))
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
            from talklint.writers.fix import fix_files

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
        from talklint.writers.fix import fixed

        data = fixed(checker, path, data).data
        write_bytes(data)
    return checker.check(Target(path, named=True), data)


def _print_diffs(checker: Checker, files: dict[str, bytes | None]) -> None:
    from talklint.reporters.terminal import printable
    from talklint.writers.fix import fix_diff

    patch = "".join(fix_diff(checker, path, data) for path, data in files.items())
    write_bytes((printable(patch.replace("\r", ""), keep="\n\t") if sys.stdout.isatty() else patch).encode())
    sys.exit(1 if patch else 0)


def selfcheck(session: Session, file: str, stdin_filename: str | None = None) -> None:
    from talklint.engine.selfcheck import self_check, self_check_input
    from talklint.reporters.selfcheck import self_check_data, self_check_lines

    if file == "-":
        result = self_check_input(read_stdin(), stdin_filename, session.settings)
    else:
        result = self_check(file, session.settings)
    if session.output == "json":
        print_json(self_check_data(result))
    else:
        session.show(*self_check_lines(result))
    sys.exit(0 if result.passed else 1)
