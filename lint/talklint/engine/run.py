"""Checking many files, on all cores where that pays."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from talklint.engine.config import Settings
from talklint.engine.discovery import Target, find_targets
from talklint.engine.format import Format
from talklint.engine.linter import Linter
from talklint.engine.memo import Noted, WatchedWorkspace, memoized
from talklint.engine.workspace import Workspace
from talklint.model.errors import UsageError
from talklint.model.finding import Amendment, Finding, Report
from talklint.model.span import Edit

Progress = Callable[[Iterator[Any], int], Iterable[Any]]
# On macOS a forked process may crash in the system's libraries, and Windows can't fork.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# A worker pays for its start only with this many files. A spawned one has to import everything first.
_FILES_PER_WORKER = 40 if _START_METHOD == "fork" else 200
_FILES_PER_TASK = 20


class Checker:
    def __init__(self, formats: Sequence[Format], settings: Settings, workspace: Workspace | None = None) -> None:
        self.linter = Linter(formats, settings, workspace)
        self.baseline = None
        if settings.since:
            from talklint.engine.since import Baseline

            self.baseline = Baseline(self.linter)

    def check(self, target: Target, data: bytes | None = None) -> Report:
        if self.baseline:
            return self.baseline.check(target, data)
        outcome = self.linter.lint(target.path, data, only_ours=not target.named)
        return Report(1, outcome.findings, outcome.suppressed) if outcome else Report(0, [])


def combined(reports: Iterable[Report]) -> Report:
    reports = list(reports)
    return Report(
        sum(report.files for report in reports),
        [finding for report in reports for finding in report.findings],
        sum(report.suppressed for report in reports),
        sum(report.preexisting for report in reports),
        amendments=sorted((amendment for report in reports for amendment in report.amendments), key=_reading_order),
    )


def _reading_order(amendment: Amendment) -> tuple[bool, str, float]:
    """Additions to a core first, and else each folder's versions in order."""
    return not amendment.items[0].adds_to_core, os.path.dirname(amendment.path), amendment.version or float("inf")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_paths(
    paths: Sequence[str],
    checker: Checker,
    jobs: int = 1,
    progress: Progress = lambda results, total: results,
) -> Report:
    """`progress` is given the results of the files that have to be checked, and their number. It passes them on."""
    configs = checker.linter.configs
    if checker.baseline:
        targets, unchanged, weakened = checker.baseline.select(paths)
    else:
        targets, unchanged, weakened = find_targets(checker.linter.formats, paths, configs), 0, []
    if not (targets or unchanged or weakened or checker.linter.settings.skip_unknown):
        raise UsageError("check.nothing", paths=list(paths))
    # A bad configuration stops the run before any work is shared out.
    for folder in {os.path.dirname(target.path) for target in targets} or {os.curdir}:
        _ = configs.for_folder(folder).rules
    linter, check = checker.linter, partial(_check_all, checker.linter, jobs, progress)
    reports = (
        map(checker.check, targets) if checker.baseline else map(_report, memoized(linter, "check", targets, check))
    )
    report = combined([Report(0, weakened), *reports])
    return report._replace(files=report.files + unchanged, unchanged=unchanged)


def _report(data: Sequence[Any]) -> Report:
    """A file's report, from the lists that JSON has made of it."""
    findings = [Finding(*fields)._replace(fix=fix and Edit(*fix)) for *fields, fix in data[1]]
    return Report(data[0], findings, data[2])


def _noting_checker(formats: Sequence[Format], settings: Settings) -> Callable[[Target], Noted]:
    disk = WatchedWorkspace()
    return partial(disk.noted, Checker(formats, settings, disk).check)


_worker_checker = cache(_noting_checker)


def _check_in_worker(formats: Sequence[Format], settings: Settings, target: Target) -> Noted:
    return _worker_checker(formats, settings)(target)


def _check_all(linter: Linter, jobs: int, progress: Progress, targets: list[Target]) -> Iterator[Noted]:
    if (workers := min(jobs, len(targets) // _FILES_PER_WORKER)) < 2:
        yield from progress(map(_noting_checker(linter.formats, linter.settings), targets), len(targets))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    check = partial(_check_in_worker, linter.formats, linter.settings)
    pool = ProcessPoolExecutor(workers, get_context(_START_METHOD), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from progress(pool.map(check, targets, chunksize=_FILES_PER_TASK), len(targets))
    finally:
        pool.shutdown(cancel_futures=True)
