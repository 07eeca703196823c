"""Options whose text may come from the command line, a file or standard input."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from talklint.cli.session import Command, read_stdin
from talklint.errors import UsageError


def read_text(path: str) -> str:
    """The text of a file, or of standard input for `-`."""
    from talklint.engine.linter import unreadable_cause
    from talklint.model.errors import Unreadable
    from talklint.text.source import Source, read_bytes

    try:
        return Source(read_stdin() if path == "-" else read_bytes(path)).text
    except Unreadable as error:
        raise UsageError("config.invalid", path=path, problem=unreadable_cause(error)) from error


def text_option(name: str, help: str, required: bool = False) -> Callable[[Command], Command]:
    """Add `--NAME TEXT` and `--NAME-file FILE`. The command gets the text, or None."""
    key = name.replace("-", "_")

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*arguments: Any, **options: Any) -> None:
            text, path = options.pop(key), options.pop(f"{key}_file")
            if (text is not None and path is not None) or (required and text is None and path is None):
                raise click.UsageError(f"give one of --{name} and --{name}-file")
            path = "-" if text == "-" else path
            command(*arguments, **options, **{key: text if path is None else read_text(path)})

        click.option(f"--{name}-file", metavar="FILE", help="Read it from a file, or - for standard input.")(run)
        click.option(f"--{name}", metavar="TEXT", help=help)(run)
        return run

    return decorate
