"""Saving a file so that nothing acknowledged is lost: a lock, an atomic replace and a read-back."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from talklint.engine.paths import shown
from talklint.model.errors import Refused, Unreadable
from talklint.model.rule import unreadable_cause
from talklint.text.source import read_bytes

# It holds the locks and half-written files, and hides itself from git.
SCRATCH = ".talklint"
_Result = TypeVar("_Result")
_TRIES = 3
_LOCK_SECONDS = 60


def current(path: str) -> bytes | None:
    """The file's bytes, or None if there is none."""
    try:
        return read_bytes(path) if os.path.exists(path) else None
    except Unreadable as error:
        raise Refused("save.failed", path=shown(path), problem=unreadable_cause(error)) from error


def rewrite(path: str, change: Callable[[bytes | None], tuple[bytes, _Result]]) -> _Result:
    """Replace the file by what `change` makes of it. Return what else it gives.

    If another writer comes first, `change` runs again.
    """
    target = os.path.realpath(path)
    # Before the lock, so that a refusal creates nothing and holds nobody up.
    old = current(target)
    new, result = change(old)
    if new == old:
        return result
    from filelock import FileLock

    folder, name = os.path.split(target)
    scratch = os.path.join(folder, SCRATCH)
    try:
        _make_scratch(scratch)
        with FileLock(os.path.join(scratch, f"{name}.lock"), mode=0o666).acquire(_LOCK_SECONDS, poll_interval=0.005):
            if (latest := current(target)) != old:
                new, result = change(latest)
            replace(target, new, os.path.join(scratch, f"{name}.new"))
    except OSError as error:
        raise Refused("save.failed", path=shown(path), problem=error.strerror or error) from error
    return result


def _make_scratch(scratch: str) -> None:
    """Whoever can write to the folder can use it, whichever user made it."""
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
    """Put `data` in place whole or not at all. On Windows, a reader can make that fail for a moment."""
    for attempt in range(1, _TRIES + 1):
        try:
            return _replace_once(target, data, temporary)
        except OSError:
            with suppress(OSError):
                os.remove(temporary)
            if attempt == _TRIES:
                raise
            time.sleep(0.1 * attempt)
    return None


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
    os.replace(temporary, target)
    with open(target, "rb") as saved:
        if saved.read() != data:
            raise OSError(errno.EIO, os.strerror(errno.EIO))


class _Taken(Exception):
    pass


def create(paths: Iterable[str], content: Callable[[str], tuple[bytes, _Result]]) -> _Result:
    """Write a new file at the first of `paths` that is free, and return what else `content` gives."""
    for path in paths:

        def change(old: bytes | None, path: str = path) -> tuple[bytes, _Result]:
            if old is not None:
                raise _Taken
            return content(path)

        with suppress(_Taken):
            if not os.path.lexists(path):
                return rewrite(path, change)
    raise Refused("save.exists", path=shown(path))
