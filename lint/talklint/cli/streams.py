"""Reading standard input and text files, and writing to standard output and standard error."""

import os
import sys
from typing import Any

import click

from talklint.model.errors import Unreadable, UsageError
from talklint.model.rule import unreadable_cause
from talklint.reporters import as_json
from talklint.text.source import MAX_FILE_BYTES, Source, read_bytes
from talklint.writing.save import has_saved


def write(content: str | bytes, err: bool = False) -> None:
    """click shows a text's colours on a terminal, a Windows console too, and removes them elsewhere.

    A full disk or a closed pipe fails the command only if it has saved nothing.
    """
    try:
        click.echo(content, nl=False, err=err)
    except OSError as error:
        if not has_saved.is_set():
            raise
        # What is still buffered, and whatever is printed later, goes nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        write(f"talklint: saved, but the output could not be printed: {error.strerror}\n", err=True)


def print_json(data: Any) -> None:
    write(as_json(data))


def read_stdin() -> bytes:
    # One byte past the limit is enough to be refused.
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)


def read_text(path: str) -> str:
    """The text of a file, or of standard input for `-`."""
    try:
        return Source(read_stdin() if path == "-" else read_bytes(path)).text
    except Unreadable as error:
        raise UsageError("config.invalid", path=path, problem=unreadable_cause(error)) from error
