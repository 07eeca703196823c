"""Saving files so that nothing acknowledged is lost: a lock, an atomic replace and a read-back."""

import errno
import os
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple, TypeVar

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


class Link(NamedTuple):
    """A symbolic link, to be saved in place of a file's bytes."""

    target: str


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
    """Hold the file's lock, and give a temporary path for `replace`.

    An OSError meanwhile becomes a refusal. After any failure, what was made for the lock is removed.
    """
    from filelock import FileLock

    folder, name = os.path.split(os.path.realpath(path))
    scratch = os.path.join(folder, SCRATCH)
    lock = os.path.join(scratch, f"{name}.lock")
    had_scratch, had_lock = os.path.exists(scratch), os.path.exists(lock)
    with _refusing(path), _on_failure(lambda: None if had_scratch else _remove_scratch(scratch)):
        _make_scratch(scratch)
        # A lock's file may be removed only by its holder. filelock then gives a waiting writer a new one.
        with (
            FileLock(lock, mode=0o666).acquire(_LOCK_SECONDS, poll_interval=0.005),
            _on_failure(lambda: None if had_lock else _discard(lock)),
        ):
            # A writer that failed while this one waited may have removed it.
            _make_scratch(scratch)
            yield os.path.join(scratch, f"{name}.new")


@contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused("save.failed", path=shown(path), problem=error.strerror or error) from error


@contextmanager
def _on_failure(undo: Callable[[], object]) -> Iterator[None]:
    """Call `undo` on any exception, Ctrl-C included. The first failure is the one to report."""
    try:
        yield
    except BaseException:
        with suppress(OSError):
            undo()
        raise


def _discard(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


def _remove_scratch(scratch: str) -> None:
    if os.listdir(scratch) in ([], [".gitignore"]):
        _discard(os.path.join(scratch, ".gitignore"))
        os.rmdir(scratch)


def _make_scratch(scratch: str) -> None:
    """Create the scratch folder with its parent's rights, so that every user who can save there can use it."""
    folder = os.path.dirname(scratch)
    if not os.path.isdir(scratch):
        os.makedirs(scratch, exist_ok=True)
        with suppress(OSError):
            _copy_rights(os.stat(folder), scratch)
    ignore = os.path.join(scratch, ".gitignore")
    if not os.path.exists(ignore) or not os.path.getsize(ignore):
        with _on_failure(lambda: _discard(ignore)), open(ignore, "ab") as file:
            file.write(b"*\n")


def _copy_rights(source: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, source.st_uid, source.st_gid)
    os.chmod(path, stat.S_IMODE(source.st_mode))


def replace_all(files: Mapping[str, bytes | Link], temporary: str) -> None:
    """Save `files` in order. If one fails, or on Ctrl-C, put back those before it.

    The caller holds a lock that covers them all, and `temporary` is that lock's.
    """
    had_saved = has_saved.is_set()
    with ExitStack() as undo, _on_failure(lambda: None if had_saved else has_saved.clear()):
        for number, (path, content) in enumerate(files.items()):
            with _refusing(path):
                undo.enter_context(_restored_on_failure(path, f"{temporary}.{number}.old"))
                replace(path, content, temporary)


@contextmanager
def _restored_on_failure(path: str, backup: str) -> Iterator[None]:
    """The copy is made beforehand, so that putting it back needs no room on the disk."""
    old = _content(path)

    def restore() -> None:
        if old is None:
            os.remove(path)
        elif _content(path) != old:
            when_free(lambda: os.replace(backup, path), _READER_SECONDS)

    try:
        if old is not None:
            _write_beside(path, old, backup)
        with _on_failure(restore):
            yield
    finally:
        _discard(backup)


def _content(path: str) -> bytes | Link | None:
    return Link(os.readlink(path)) if os.path.islink(path) else current(path)


def replace(target: str, data: bytes | Link, temporary: str) -> None:
    """Put `data` in place whole or not at all, by way of the file `temporary`."""
    for attempt in range(1, _TRIES + 1):
        try:
            with _on_failure(lambda: _discard(temporary)):
                _replace_once(target, data, temporary)
            break
        except OSError:
            if attempt == _TRIES:
                raise
            time.sleep(0.1 * attempt)
    has_saved.set()


def _replace_once(target: str, data: bytes | Link, temporary: str) -> None:
    _write_beside(target, data, temporary)
    when_free(lambda: os.replace(temporary, target), _READER_SECONDS)
    if isinstance(data, bytes) and when_free(lambda: _read_back(target), _READER_SECONDS) != data:
        raise OSError(errno.EIO, os.strerror(errno.EIO))


def _write_beside(target: str, data: bytes | Link, temporary: str) -> None:
    """Write the file `temporary`, with the rights of the `target` that it is to replace."""
    _discard(temporary)
    if isinstance(data, Link):
        os.symlink(data.target, temporary)
        return
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    with open(temporary, "xb") as file:
        if old:
            _copy_rights(old, temporary)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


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
