"""Reading standard input and text files, and writing to the terminal."""

import re
import sys
from typing import Any

import click

from talklint.model.errors import Unreadable, UsageError
from talklint.model.rule import unreadable_cause
from talklint.reporters.data import as_json
from talklint.text.source import MAX_FILE_BYTES, Source, read_bytes


def write(text: str, err: bool = False) -> None:
    """The only escape sequences in `text` are our colours, which only a terminal gets."""
    stream = sys.stderr if err else sys.stdout
    if "\x1b" in text and stream.isatty():
        # click knows how to show them on Windows.

        click.echo(text, nl=False, err=err)
    else:
        stream.write(re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text)
        stream.flush()


def write_bytes(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.flush()


def print_json(data: Any) -> None:

    write(as_json(data) + "\n")


def read_stdin() -> bytes:

    # One byte past the limit is enough to be refused.
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)


def read_text(path: str) -> str:
    """The text of a file, or of standard input for `-`."""

    try:
        return Source(read_stdin() if path == "-" else read_bytes(path)).text
    except Unreadable as error:
        raise UsageError("config.invalid", path=path, problem=unreadable_cause(error)) from error
