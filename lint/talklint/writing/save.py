"""Saving files so that nothing acknowledged is lost: a lock, an atomic replace and a read-back."""

import errno
import os
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from talklint.engine.paths import shown
from talklint.model.errors import Refused, Unreadable
from talklint.model.rule import unreadable_cause
from talklint.text.sharing import when_free
from talklint.text.source import read_bytes

# The folder for locks and half-written files, beside the saved file. It hides itself from git.
SCRATCH = ".talklint"
_Result = TypeVar("_Result")
_TRIES = 3
_LOCK_SECONDS = 60
# How long each try waits for another program to close the file. All tries together are shorter than the lock's wait.
_READER_SECONDS = 10
# Set once this process has saved a file. After that, exit code 1 would wrongly say "not saved".
has_saved = threading.Event()


def current(path: str) -> bytes | None:
    """The file's bytes, or None if there is none."""
    try:
        return read_bytes(path) if os.path.exists(path) else None
    except Unreadable as error:
        raise Refused("save.failed", path=shown(path), problem=unreadable_cause(error)) from error


def rewrite(path: str, change: Callable[[bytes | None], tuple[bytes, _Result]]) -> _Result:
    """Save the bytes that `change` makes of the file's bytes, and return the second value that `change` gives.

    If another writer changes the file first, `change` runs again.
    """
    target = os.path.realpath(path)
    # Try the change before taking the lock, so that a refusal creates no file and delays no other writer.
    old = current(target)
    new, result = change(old)
    if new != old:
        with locked(path) as temporary:
            if (latest := current(target)) != old:
                new, result = change(latest)
            _put(target, new, temporary)
    has_saved.set()
    return result


@contextmanager
def locked(path: str) -> Iterator[str]:
    """Hold the file's lock, and give a temporary path for `replace`.

    An OSError meanwhile becomes a refusal. If saving fails, what was made for the lock is removed.
    """
    from filelock import FileLock

    file = Path(os.path.realpath(path))
    scratch = file.parent / SCRATCH
    lock = scratch / f"{file.name}.lock"
    had_scratch, had_lock = os.path.exists(scratch), os.path.exists(lock)
    with _refusing(path), _on_failure(lambda: None if had_scratch else _remove_scratch(scratch)):
        _make_scratch(scratch)
        # A lock's file may be removed only by its holder. filelock then gives a waiting writer a new one.
        with (
            FileLock(lock, mode=0o666).acquire(_LOCK_SECONDS, poll_interval=0.005),
            _on_failure(lambda: None if had_lock else lock.unlink()),
        ):
            # A writer that failed while this one waited may have removed it.
            _make_scratch(scratch)
            yield str(lock.with_suffix(".new"))


@contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused("save.failed", path=shown(path), problem=error.strerror or error) from error


@contextmanager
def _on_failure(undo: Callable[[], object]) -> Iterator[None]:
    """Call `undo` if saving fails, or on Ctrl-C. The first failure is the one to report."""
    try:
        yield
    except BaseException as error:
        # The rules refuse a change under the lock only if other writers are at work, and they need the lock's folder.
        if not isinstance(error, Refused) or error.key == "save.failed":
            with suppress(OSError):
                undo()
        raise


def _discard(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


def _remove_scratch(scratch: Path) -> None:
    if os.listdir(scratch) in ([], [".gitignore"]):
        (scratch / ".gitignore").unlink(missing_ok=True)
        scratch.rmdir()


def _make_scratch(scratch: Path) -> None:
    """Create the scratch folder with its parent's rights, so that every user who can save there can use it."""
    # Another writer may have made it.
    with suppress(FileExistsError):
        scratch.mkdir(parents=True)
        with suppress(OSError):
            _copy_rights(scratch.parent, scratch)
    ignore = scratch / ".gitignore"
    if not ignore.exists() or not ignore.stat().st_size:
        ignore.write_bytes(b"*\n")


def _copy_rights(source: str | Path, path: str | Path) -> None:
    status = os.stat(source)
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, stat.S_IMODE(status.st_mode))


def replace(target: str, data: bytes, temporary: str) -> None:
    """Put `data` in place whole or not at all, by way of the file `temporary`."""
    _put(target, data, temporary)
    has_saved.set()


def replace_all(files: Mapping[str, bytes | Path], temporary: str) -> None:
    """Save `files` in order, a `Path` as a symbolic link to it. If one fails, or on Ctrl-C, put back those before it.

    The caller holds a lock that covers them all, and `temporary` is that lock's.
    """
    with ExitStack() as stack:
        for number, (path, content) in enumerate(files.items()):
            stack.enter_context(_refusing(path))
            undo = partial(os.remove, path)
            if os.path.lexists(path):
                # The copy is made beforehand, so that putting it back needs no room on the disk.
                stack.callback(_discard, backup := f"{temporary}.{number}.old")
                _write_beside(path, Path(path).readlink() if os.path.islink(path) else current(path) or b"", backup)
                undo = partial(os.replace, backup, path)
            stack.enter_context(_on_failure(partial(when_free, undo, _READER_SECONDS)))
            _put(path, content, temporary)
    has_saved.set()


def _put(target: str, data: bytes | Path, temporary: str) -> None:
    for attempt in range(1, _TRIES + 1):
        try:
            _write_beside(target, data, temporary)
            when_free(lambda: os.replace(temporary, target), _READER_SECONDS)
            if isinstance(data, Path) or when_free(Path(target).read_bytes, _READER_SECONDS) == data:
                return
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        except OSError:
            if attempt == _TRIES:
                raise
            time.sleep(0.1 * attempt)
        finally:
            _discard(temporary)


def _write_beside(target: str, data: bytes | Path, temporary: str) -> None:
    """Write the file `temporary`, with the rights of the `target` that it is to replace."""
    _discard(temporary)
    if isinstance(data, Path):
        os.symlink(data, temporary)
    elif os.path.exists(target) and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    else:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                _copy_rights(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def create(paths: Iterable[str], content: Callable[[str], tuple[bytes, _Result]]) -> _Result:
    """Write a new file at the first of `paths` that is free, and return the second value that `content` gives."""
    for path in paths:
        if os.path.lexists(path):
            continue
        data, result = content(path)
        with locked(path) as temporary:
            # Another writer may have created it first.
            if not os.path.lexists(path):
                replace(path, data, temporary)
                return result
    raise Refused("save.exists", path=shown(path))
