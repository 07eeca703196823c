"""The `talklint` command."""

import gc
import io
import os
import sys


def _run() -> int:
    # The hook runs after each of an agent's writes, and importing click would double its time.
    if sys.argv[1:] == ["hook"]:
        from talklint.hook import run_hook

        return run_hook()
    from talklint.cli import cli

    try:
        cli(prog_name="talklint")
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def main() -> None:
    # Start-up allocates much and frees nothing, and documents hold no cycles.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"talklint: {error}", file=sys.stderr)
        code = 1
    # Everything is saved by now, and taking the interpreter apart would add a tenth to a check.
    os._exit(code)


if __name__ == "__main__":
    main()
