"""The `talklint` command."""

import gc
import io
import os
import sys


def _run(arguments: list[str]) -> None:
    """With no option there is nothing to parse, and importing click would add a quarter to the time."""
    name, *paths = arguments or [""]
    is_plain = not any(argument.startswith("-") for argument in arguments)
    if name == "hook" and not paths:
        from talklint.hook import run_hook

        sys.exit(run_hook())
    elif is_plain and (name == "check" or (name == "selfcheck" and len(paths) == 1)):
        from talklint.commands.check import check, selfcheck
        from talklint.commands.session import Session

        Session().run(check, paths=paths) if name == "check" else Session().run(selfcheck, file=paths[0])
    else:
        from talklint.cli import cli

        # On Windows, click would expand a body of * or ~ as it does a path.
        cli(arguments, prog_name="talklint", windows_expand_args=False)


def _exit_code() -> int:
    try:
        _run(sys.argv[1:])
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
        code = _exit_code()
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
