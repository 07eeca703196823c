"""Checking many files, on all cores where that pays."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from talklint.engine.config import Settings
from talklint.engine.discovery import Target, find_targets
from talklint.engine.format import Format
from talklint.engine.linter import Linter
from talklint.model.errors import UsageError
from talklint.model.finding import Amendment, Report

# On macOS a forked process may crash in the system's libraries, and Windows can't fork.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# A worker pays for its start only with this many files. A spawned one has to import everything first.
_FILES_PER_WORKER = 40 if _START_METHOD == "fork" else 200
_FILES_PER_TASK = 20


class Checker:
    def __init__(self, formats: Sequence[Format], settings: Settings) -> None:
        self.linter = Linter(formats, settings)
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
    progress: Callable[[Iterator[Report], int], Iterable[Report]] | None = None,
) -> Report:
    """`progress` is given the files' reports and their number, and passes the reports on."""
    configs = checker.linter.configs
    if checker.baseline:
        (targets, unchanged, weakened), jobs = checker.baseline.select(paths), 1
    else:
        targets, unchanged, weakened = find_targets(checker.linter.formats, paths, configs), 0, []
    if not (targets or unchanged or weakened or checker.linter.settings.skip_unknown):
        raise UsageError("check.nothing", paths=list(paths))
    # A bad configuration stops the run before any work is shared out.
    for folder in {os.path.dirname(target.path) for target in targets} or {os.curdir}:
        _ = configs.for_folder(folder).rules
    workers = min(jobs, len(targets) // _FILES_PER_WORKER)
    reports = _in_workers(checker.linter, targets, workers) if workers > 1 else map(checker.check, targets)
    report = combined([Report(0, weakened), *(progress(reports, len(targets)) if progress else reports)])
    return report._replace(files=report.files + unchanged, unchanged=unchanged)


_worker_checker = cache(Checker)


def _check_in_worker(formats: Sequence[Format], settings: Settings, target: Target) -> Report:
    return _worker_checker(formats, settings).check(target)


def _in_workers(linter: Linter, targets: list[Target], workers: int) -> Iterator[Report]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context(_START_METHOD), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(
            partial(_check_in_worker, linter.formats, linter.settings), targets, chunksize=_FILES_PER_TASK
        )
    finally:
        pool.shutdown(cancel_futures=True)
