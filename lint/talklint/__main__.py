"""The `talklint` command."""

import gc
import io
import os
import sys


def main() -> None:
    # Start-up allocates much and frees nothing, and documents hold no cycles.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from talklint.cli import cli

    try:
        cli(prog_name="talklint")
    except SystemExit as stop:
        # Everything is saved and flushed by now. Taking the interpreter apart would add a tenth to a check.
        os._exit(int(stop.code or 0))


if __name__ == "__main__":
    main()
