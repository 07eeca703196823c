"""Checking many files, on all cores where that pays."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from talklint.catalogue import data_file
from talklint.engine.config import Settings
from talklint.engine.discovery import Target, find_targets
from talklint.engine.forks import CAN_FORK, shared_out
from talklint.engine.linter import Linter
from talklint.errors import UsageError
from talklint.model.finding import Report
from talklint.text.steps import Steps, finish, in_step

Progress = Callable[[int, int], None]
# A forked worker starts warm; a spawned one has to import everything first.
_FILES_A_FORK = 10
_FILES_A_SPAWN = 200
_LARGEST_BATCH = 24


class Checker:
    def __init__(self, settings: Settings) -> None:
        self.linter = Linter(settings)
        self.baseline = None
        if settings.since:
            from talklint.engine.since import Baseline

            self.baseline = Baseline(self.linter, settings.since)

    def check(self, target: Target, data: bytes | None = None) -> Report:
        return finish(self._steps(target, data))

    def check_all(self, targets: Iterable[Target]) -> Report:
        return combined(in_step(map(self._steps, targets)))

    def _steps(self, target: Target, data: bytes | None = None) -> Steps[Report]:
        if self.baseline:
            return self.baseline.check(target, data)
        outcome = yield from self.linter.steps(target.path, data, only_ours=not target.named)
        return Report(1, outcome.findings, outcome.suppressed) if outcome else Report(0, [])


def combined(reports: Iterable[Report]) -> Report:
    reports = list(reports)
    return Report(
        sum(report.files for report in reports),
        [finding for report in reports for finding in report.findings],
        sum(report.suppressed for report in reports),
        sum(report.preexisting for report in reports),
    )


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_paths(
    paths: Sequence[str], checker: Checker, jobs: int = 1, progress: Progress | None = None, fork: bool = CAN_FORK
) -> Report:
    configs = checker.linter.configs
    if checker.baseline:
        targets, jobs = checker.baseline.targets(paths), 1
    else:
        targets = find_targets(paths, configs, jobs, meanwhile=_rehearsal())
    if not targets and not checker.linter.settings.skip_unknown:
        raise UsageError("check.nothing", paths=list(paths))
    # A bad configuration stops the run before any work is shared out.
    for folder in {os.path.dirname(target.path) for target in targets}:
        _ = configs.for_folder(folder).rules
    workers = max(1, min(jobs, len(targets) // (_FILES_A_FORK if fork else _FILES_A_SPAWN)))
    # As many batches for each worker, all of about one size
    count = workers * -(-len(targets) // (workers * _LARGEST_BATCH))
    batches = [targets[len(targets) * at // count : len(targets) * (at + 1) // count] for at in range(count)]

    def show(batches_done: int) -> None:
        if progress:
            progress(len(targets) * batches_done // count, len(targets))

    if fork or workers == 1:
        reports = shared_out(checker.check_all, batches, workers, show)
    else:
        reports = list(_in_new_processes(checker.linter.settings, batches, workers, show))
    if batches:
        show(count)
    return combined(reports)


def _rehearsal() -> Iterator[None]:
    """Import and compile what the checks will need, a step at a time."""
    for kind, text in data_file("rehearsal").items():
        yield
        yield from Linter().steps(kind, text.encode(), kind)


_worker_checker = cache(Checker)


def _check_batch(settings: Settings, batch: list[Target]) -> Report:
    return _worker_checker(settings).check_all(batch)


def _in_new_processes(
    settings: Settings, batches: list[list[Target]], workers: int, progress: Callable[[int], None]
) -> Iterator[Report]:
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        for done, report in enumerate(pool.map(partial(_check_batch, settings), batches), 1):
            progress(done)
            yield report
    finally:
        pool.shutdown(cancel_futures=True)
