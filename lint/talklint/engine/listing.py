"""What is in a folder and below it, as far as git doesn't ignore it."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from talklint.catalogue import DISCUSSION
from talklint.errors import UsageError
from talklint.formats.detect import MARKDOWN_SUFFIXES, kind_by_place
from talklint.workspace.layout import DISCUSSIONS, discussions_in_skills

# Only folders and Markdown come back from the walker, which spares Python most of a repository's files.
# It matches a plain extension sooner than a class of letters.
_ONLY_MARKDOWN = ["*.md", "*.MD", "*.Md", "*.mD", "*.markdown", "*.Markdown", "*.MARKDOWN", "!.git"]
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Listing(NamedTuple):
    markdown: list[str]
    """It may hold files that .gitignore names one by one: `not_ignored` takes those out."""
    locked: list[str]
    """The folders that can't be read."""


def list_markdown(top: str) -> Listing:
    """`output/discussions` is listed even where it is ignored."""
    errors: list[Exception] = []
    files: list[str] = []
    folders: list[str] = []
    for path in _walk(top, errors, overrides=_ONLY_MARKDOWN):
        is_file = path.lower().endswith(MARKDOWN_SUFFIXES) and not os.path.isdir(path)
        (files if is_file else folders).append(path)
    locked = [folder for folder in folders if not os.access(folder, os.R_OK | os.X_OK)] if errors else []
    misnamed = [it for folder in {*folders} - {*locked} for it in _misnamed_in(folder)] if errors else []
    if errors and not locked and not misnamed:
        raise UsageError("check.cannot-walk", path=top, problem=errors[0])
    files += [path for path in misnamed if path.lower().endswith(MARKDOWN_SUFFIXES)]
    for whole in (*misnamed, *_discussion_folders(top, folders)):
        for folder, _, names in os.walk(whole):
            start = os.path.join(os.path.normpath(folder), "").removeprefix(os.curdir + os.sep)
            files += [start + name for name in names if name.lower().endswith(MARKDOWN_SUFFIXES)]
    return Listing(list(dict.fromkeys(files)), locked)


def not_ignored(paths: Iterable[str]) -> list[str]:
    """Asking the walker for Markdown outranks a file's own line in .gitignore, so this takes a second look."""
    names_in = cache(lambda folder: set(map(os.path.basename, _walk(folder or os.curdir, [], max_depth=1))))
    return [
        it
        for it in paths
        if _in_discussions(it) or _NOT_UTF8.search(it) or os.path.basename(it) in names_in(os.path.dirname(it))
    ]


def list_folders(top: str) -> Iterator[str]:
    # The walker drops the other files only if some are asked for.
    return _walk(top, [], overrides=[".git/HEAD", "!.git"])


def _misnamed_in(folder: str) -> list[str]:
    """The walker gives only an error for a name in another encoding, as a zip made on Windows leaves them."""
    return [os.path.join(folder, name) for name in os.listdir(folder) if _NOT_UTF8.search(name)]


def _in_discussions(path: str) -> bool:
    return kind_by_place(path) == DISCUSSION


def _discussion_folders(top: str, folders: list[str]) -> Iterator[str]:
    if _in_discussions(os.path.join(top, "record.md")):
        yield top
    elif os.path.basename(os.path.abspath(top)) == "output":
        yield os.path.join(top, "discussions")
    for folder in folders:
        if os.access(f"{folder}/output", os.F_OK):
            yield os.path.join(folder, DISCUSSIONS)
        if os.access(f"{folder}/.claude", os.F_OK):
            yield from discussions_in_skills(folder)


def _walk(top: str, errors: list[Exception], **options: Any) -> Iterator[str]:
    import rignore

    walker = rignore.walk(
        top,  # type: ignore[arg-type]
        ignore_hidden=False,
        require_git=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        **options,
    )
    while True:
        try:
            yield str(next(walker))
        except StopIteration:
            return
        except (OSError, ValueError) as error:
            errors.append(error)
