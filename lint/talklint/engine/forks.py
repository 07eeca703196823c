"""Work done by copies of this process. A copy starts warm, and in a tenth of the time that `multiprocessing` needs.

Whatever a copy fails to do is done in this process, so errors are raised here, and in the order that one core gives.
"""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from typing import Generic, TypeVar

# On macOS a copy may crash in the system's libraries, and Windows makes none.
CAN_FORK = sys.platform == "linux"
# A ticket is one byte, which a process can take from a pipe without a lock.
_MOST_TICKETS = 256
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _Fork(Generic[_Result]):
    def __init__(self, work: Callable[[], _Result]) -> None:
        import pickle

        self._pid = None
        reading, writing = os.pipe()
        self.pipe = os.fdopen(reading, "rb")
        # At a limit on processes or memory there is no copy, and so no answer.
        with open(writing, "wb") as answer, suppress(OSError):
            self._pid = os.fork()
            if not self._pid:
                try:
                    self.pipe.close()
                    answer.write(pickle.dumps(work()))
                    answer.flush()
                finally:
                    os._exit(0)

    def result(self, otherwise: Callable[[], _Result]) -> _Result:
        import pickle

        with suppress(EOFError, pickle.UnpicklingError):
            result: _Result = pickle.load(self.pipe)
            return result
        return otherwise()

    def __enter__(self) -> "_Fork[_Result]":
        return self

    def __exit__(self, interrupted: object, *_: object) -> None:
        self.pipe.close()
        if not self._pid:
            return
        # Where the caller ignores SIGCHLD, the system has already cleared a finished copy away.
        with suppress(ProcessLookupError, ChildProcessError):
            if interrupted:
                from signal import SIGKILL

                os.kill(self._pid, SIGKILL)
            os.waitpid(self._pid, 0)


def aside(work: Callable[[], _Result], meanwhile: Iterable[object]) -> _Result:
    """Have a copy do `work`, and go through `meanwhile` until it is done."""
    from select import select

    with _Fork(work) as fork:
        for _ in meanwhile:
            if select([fork.pipe], [], [], 0)[0]:
                break
        return fork.result(otherwise=work)


def shared_out(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    processes: int,
    progress: Callable[[int], None] | None = None,
) -> list[_Result]:
    """`work` of each item, in order. `progress` is told about how many are done."""
    done = _done_by_several(work, items, processes, progress) if processes > 1 else {}
    for at, item in enumerate(items):
        if at not in done:
            if progress:
                progress(len(done))
            done[at] = work(item)
    return [done[at] for at in range(len(items))]


def _done_by_several(
    work: Callable[[_Item], _Result], items: Sequence[_Item], processes: int, progress: Callable[[int], None] | None
) -> dict[int, _Result]:
    """Each process takes the next items when it is free, so a slow core or a large file holds up no other."""
    size = len(items) // _MOST_TICKETS + 1
    tickets, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(bytes(range(_MOST_TICKETS)))

    def take(progress: Callable[[int], None] | None = None) -> dict[int, _Result]:
        done = {}
        with suppress(Exception):
            while (ticket := os.read(tickets, 1)) and (first := ticket[0] * size) < len(items):
                if progress:
                    progress(first)
                for at, item in enumerate(items[first : first + size], first):
                    done[at] = work(item)
        return done

    with ExitStack() as stack:
        stack.callback(os.close, tickets)
        forks = [stack.enter_context(_Fork(take)) for _ in range(1, processes)]
        done = take(progress)
        for fork in forks:
            done |= fork.result(otherwise=dict)
        return done
