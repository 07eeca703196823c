"""Checking many files, on all cores where that pays."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from talklint.engine.config import Settings
from talklint.engine.discovery import Target, find_targets
from talklint.engine.linter import Linter
from talklint.errors import UsageError
from talklint.model.finding import Report
from talklint.text.steps import Steps, finish, in_step

Progress = Callable[[int, int], None]
# A forked worker starts warm; a spawned one has to import everything first.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_FILES_A_WORKER = {"fork": 25, "spawn": 200}
_LARGEST_BATCH = 32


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
    paths: Sequence[str],
    checker: Checker,
    jobs: int = 1,
    progress: Progress | None = None,
    start_method: str = START_METHOD,
) -> Report:
    settings = checker.linter.settings
    targets = checker.baseline.targets(paths) if checker.baseline else find_targets(paths, checker.linter.configs)
    if not targets and not settings.skip_unknown:
        raise UsageError("check.nothing", paths=list(paths))
    # A bad configuration stops the run before any work is shared out.
    for folder in {os.path.dirname(target.path) for target in targets}:
        _ = checker.linter.configs.for_folder(folder).rules
    workers = min(jobs, len(targets) // _FILES_A_WORKER[start_method])
    size = max(1, min(_LARGEST_BATCH, len(targets) // (8 * max(workers, 1))))
    batches = [targets[at : at + size] for at in range(0, len(targets), size)]
    if workers > 1 and not checker.baseline:
        results = _in_parallel(checker, batches, workers, start_method)
    else:
        results = map(checker.check_all, batches)
    reports = []
    for report in results:
        reports.append(report)
        if progress:
            progress(min(len(reports) * size, len(targets)), len(targets))
    return combined(reports)


_worker_checker = cache(Checker)


def _check_batch(settings: Settings, batch: list[Target]) -> Report:
    return _worker_checker(settings).check_all(batch)


def _in_parallel(checker: Checker, batches: list[list[Target]], workers: int, start_method: str) -> Iterator[Report]:
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    if start_method == "fork":
        # Import and compile once, here, for all the workers.
        checker.check(batches[0][0])
    pool = ProcessPoolExecutor(workers, get_context(start_method), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(partial(_check_batch, checker.linter.settings), batches)
    finally:
        pool.shutdown(cancel_futures=True)
