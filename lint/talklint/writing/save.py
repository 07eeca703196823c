"""Saving a file so that nothing acknowledged is lost: a lock, an atomic replace and a read-back."""

import errno
import os
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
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
    if new == old:
        has_saved.set()
        return result
    with locked(path) as temporary:
        if (latest := current(target)) != old:
            new, result = change(latest)
        replace(target, new, temporary)
    return result


@contextmanager
def locked(path: str) -> Iterator[str]:
    """Hold the file's lock, and give a temporary path for `replace`. An OSError meanwhile becomes a refusal."""
    from filelock import FileLock

    folder, name = os.path.split(os.path.realpath(path))
    scratch = os.path.join(folder, SCRATCH)
    try:
        _make_scratch(scratch)
        with FileLock(os.path.join(scratch, f"{name}.lock"), mode=0o666).acquire(_LOCK_SECONDS, poll_interval=0.005):
            yield os.path.join(scratch, f"{name}.new")
    except OSError as error:
        raise Refused("save.failed", path=shown(path), problem=error.strerror or error) from error


def _make_scratch(scratch: str) -> None:
    """Create the scratch folder with its parent's rights, so that every user who can save there can use it."""
    folder = os.path.dirname(scratch)
    if not os.path.isdir(scratch):
        os.makedirs(scratch, exist_ok=True)
        with suppress(OSError):
            _copy_rights(os.stat(folder), scratch)
    ignore = os.path.join(scratch, ".gitignore")
    if not os.path.exists(ignore) or not os.path.getsize(ignore):
        try:
            with open(ignore, "ab") as file:
                file.write(b"*\n")
        except OSError:
            with suppress(OSError):
                os.remove(ignore)
            raise


def _copy_rights(source: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, source.st_uid, source.st_gid)
    os.chmod(path, stat.S_IMODE(source.st_mode))


def replace(target: str, data: bytes, temporary: str) -> None:
    """Put `data` in place whole or not at all, by way of the file `temporary`."""
    for attempt in range(1, _TRIES + 1):
        try:
            _replace_once(target, data, temporary)
            break
        except OSError:
            with suppress(OSError):
                os.remove(temporary)
            if attempt == _TRIES:
                raise
            time.sleep(0.1 * attempt)
    has_saved.set()


def _replace_once(target: str, data: bytes, temporary: str) -> None:
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    with suppress(FileNotFoundError):
        os.remove(temporary)
    with open(temporary, "xb") as file:
        if old:
            _copy_rights(old, temporary)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    when_free(lambda: os.replace(temporary, target), _READER_SECONDS)
    if when_free(lambda: _read_back(target), _READER_SECONDS) != data:
        raise OSError(errno.EIO, os.strerror(errno.EIO))


def _read_back(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


class _Taken(Exception):
    """Another writer created the file first."""


def create(paths: Iterable[str], content: Callable[[str], tuple[bytes, _Result]]) -> _Result:
    """Write a new file at the first of `paths` that is free, and return the second value that `content` gives."""
    for path in paths:

        def change(old: bytes | None, path: str = path) -> tuple[bytes, _Result]:
            if old is not None:
                raise _Taken
            return content(path)

        with suppress(_Taken):
            if not os.path.lexists(path):
                return rewrite(path, change)
    raise Refused("save.exists", path=shown(path))
