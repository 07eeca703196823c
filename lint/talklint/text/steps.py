"""Work that pauses between its steps, so that many files can take each step together.

A record passes through more code and tables than the processor's cache holds. Taking a batch of records through one
step before the next saves a fifth of the time.
"""

from collections.abc import Generator, Iterable
from itertools import starmap, zip_longest
from typing import TypeVar

_Result = TypeVar("_Result")
Steps = Generator[None, None, _Result]


def finish(steps: Steps[_Result]) -> _Result:
    return in_step([steps])[0]


def in_step(jobs: Iterable[Steps[_Result]]) -> list[_Result]:
    """The jobs' results, in the jobs' order."""
    results: dict[int, _Result] = {}

    def keep(index: int, job: Steps[_Result]) -> Steps[None]:
        results[index] = yield from job

    for _ in zip_longest(*starmap(keep, enumerate(jobs))):
        pass
    return [result for _, result in sorted(results.items())]
