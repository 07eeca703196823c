"""Editing the user's files, and saying what was done."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from talklint.catalogue import data_path
from talklint.engine.paths import shown
from talklint.model.errors import Refused, Unreadable
from talklint.model.rule import unreadable_cause
from talklint.model.span import Edit
from talklint.text.source import Source, read_bytes
from talklint.writing.save import current, replace

# <<url>>
_FIELD = re.compile(r"<<(\w+)>>")


class Note(NamedTuple):
    """One line of what `init` prints. `state` names a message in rules/messages/init.toml."""

    state: str
    path: str = ""


def template(name: str, **values: str) -> str:
    text = Source(read_bytes(data_path("setup", "templates", name))).text
    return _FIELD.sub(lambda field: values[field[1]], text)


def appended(text: str, lines: str) -> str:
    return text + lines if text.endswith("\n") or not text else f"{text}\n{lines}"


def update(path: str, edit: Callable[[str], str | None]) -> Note:
    """Save what `edit` makes of the file's text, with the file's own line ends. A missing file is empty.

    `edit` returns None to keep a file that is the user's own, and raises ValueError for one that it can't edit.
    """
    try:
        source = Source(current(path) or b"")
        text = edit(source.text)
        if text is None or text == source.text:
            return Note("kept" if text is None else "unchanged", shown(path))
        target = os.path.realpath(path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        replace(target, source.edited([Edit(0, len(source.text), text)]), f"{target}.{os.getpid()}.new")
    except Unreadable as error:
        raise Refused("init.cannot-edit", path=shown(path), problem=unreadable_cause(error)) from error
    except (OSError, ValueError) as error:
        raise Refused("init.cannot-edit", path=shown(path), problem=error) from error
    return Note("written", shown(path))
