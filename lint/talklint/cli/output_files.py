"""The files that `--also` and `--output` name."""

import os
from collections.abc import Iterable, Sequence

import click

from talklint.engine.config import FILE_NAMES, Configs
from talklint.engine.discovery import Target
from talklint.engine.paths import upward
from talklint.engine.recognition import format_by_place, may_be_ours
from talklint.formats import FORMATS
from talklint.model.errors import Refused, UsageError

OUTPUT_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True)
_SETTINGS_FILES = (*FILE_NAMES, ".gitignore", ".gitmodules")
_SUMMARY_TITLE = b"## talklint"


def refuse_inputs(files: Sequence[str], targets: Sequence[Target], configs: Configs) -> None:
    """Refuse an output file that talklint reads, in this run or a later one, by any of its names."""
    paths = [*(it.path for it in targets), *files]
    read = {it.path for it in targets} | {config for it in paths if (config := configs.for_file(it).path)}
    folders = {os.path.realpath(path) for it in targets if it.format for path in it.format.surroundings(it.path)}
    for file in files:
        if file.startswith("-") and file != "-":
            raise UsageError("check.output-is-option", path=file)
        is_read = os.path.isfile(file) and any(os.path.exists(it) and os.path.samefile(file, it) for it in read)
        if is_read or any(_is_input(name, folders, configs) for name in (file, os.path.realpath(file))):
            raise UsageError("check.output-is-input", path=file)


def _is_input(path: str, folders: set[str], configs: Configs) -> bool:
    if os.path.basename(path).lower() in _SETTINGS_FILES or format_by_place(FORMATS, path, configs.for_file(path)):
        return True
    return may_be_ours(FORMATS, path) and (_holds_other_text(path) or not folders.isdisjoint(upward(path)))


def _holds_other_text(path: str) -> bool:
    """Any Markdown may be a record, a letter or a skill, unless it is a summary that an earlier run wrote."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return os.path.isfile(path)
    with open(path, "rb") as file:
        return file.read(len(_SUMMARY_TITLE)) not in (b"", _SUMMARY_TITLE)


def write_output(file: str, pieces: Iterable[str]) -> None:
    try:
        os.makedirs(os.path.dirname(file) or os.curdir, exist_ok=True)
        with click.open_file(file, "w", encoding="utf-8", errors="backslashreplace") as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise Refused("save.failed", path=file, problem=error.strerror) from error
