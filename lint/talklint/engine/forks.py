"""Work done by copies of this process. A copy starts warm, and in a tenth of the time that `multiprocessing` needs."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Generic, TypeVar

# On macOS a copy may crash in the system's libraries, and Windows makes none.
CAN_FORK = sys.platform == "linux"
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _Fork(Generic[_Result]):
    def __init__(self, work: Callable[[], _Result]) -> None:
        import pickle

        self._work = work
        reading, writing = os.pipe()
        self.pipe = os.fdopen(reading, "rb")
        with open(writing, "wb") as answer:
            self._pid = os.fork()
            if not self._pid:
                try:
                    self.pipe.close()
                    answer.write(pickle.dumps(work()))
                    answer.flush()
                finally:
                    os._exit(0)

    def result(self) -> _Result:
        """If the copy failed, the work is done here, so that its error is raised here."""
        import pickle

        try:
            result: _Result = pickle.load(self.pipe)
        except (EOFError, pickle.UnpicklingError):
            return self._work()
        return result

    def __enter__(self) -> "_Fork[_Result]":
        return self

    def __exit__(self, *_: object) -> None:
        self.pipe.close()
        os.kill(self._pid, 9)
        os.waitpid(self._pid, 0)


def aside(work: Callable[[], _Result], meanwhile: Iterable[object]) -> _Result:
    """Have a copy do `work`, and go through `meanwhile` until it is done."""
    from select import select

    with _Fork(work) as fork:
        for _ in meanwhile:
            if select([fork.pipe], [], [], 0)[0]:
                break
        return fork.result()


def shared_out(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    processes: int,
    progress: Callable[[int], None] | None = None,
) -> list[_Result]:
    """`work` of each item, in order. This process takes one share, and tells `progress` about how many are done."""

    def share(first: int) -> list[_Result]:
        results = []
        for item in items[first::processes]:
            results.append(work(item))
            if progress and not first:
                progress(min(len(results) * processes, len(items)))
        return results

    with ExitStack() as stack:
        forks = [stack.enter_context(_Fork(partial(share, first))) for first in range(1, processes)]
        shares = [share(0), *(fork.result() for fork in forks)]
    return [shares[at % processes][at // processes] for at in range(len(items))]
