"""The `talklint` command."""

import errno
import gc
import io
import os
import sys

from talklint.cli import cli

_INTERRUPTED = 130


def _exit_code() -> int:
    try:
        # On Windows, click would expand a body of * or ~ as it does a path.
        cli(prog_name="talklint", windows_expand_args=False)
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None


def main() -> None:
    # Start-up allocates much and frees nothing, and documents hold no cycles.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _exit_code()
        if sys.stdout:
            sys.stdout.flush()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        if not _is_closed_pipe(error):
            print(f"talklint: {error}", file=sys.stderr)
        code = 1
    # Everything is saved by now, and taking the interpreter apart would add a tenth to a check.
    os._exit(code)


if __name__ == "__main__":
    main()
