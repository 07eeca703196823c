"""Finding our files among a repository's many."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from talklint.catalogue import DISCUSSION
from talklint.engine.config import Configs
from talklint.errors import UsageError
from talklint.formats.detect import HEAD_BYTES, MARKDOWN_SUFFIXES, kind_by_place, kind_by_title
from talklint.text.source import BOM, with_lf
from talklint.workspace.layout import DISCUSSIONS, discussions_in_skills, shown

# Only folders and Markdown come back from the walker, which spares Python most of a repository's files.
_ONLY_MARKDOWN = ["*.[mM][dD]", "*.markdown", "!.git"]


class Target(NamedTuple):
    path: str
    named: bool
    """A file that the user named is never skipped in silence."""


def find_targets(paths: Iterable[str], configs: Configs) -> list[Target]:
    targets: dict[str, Target] = {}
    for path in paths:
        if os.path.isdir(path):
            for found in walk(path, lambda file: is_ours(file, configs)):
                is_locked = os.path.isdir(found)
                if not (is_locked and configs.for_file(found).matches("exclude", found, is_folder=True)):
                    targets.setdefault(os.path.abspath(found), Target(found, named=is_locked))
        elif os.path.lexists(path):
            targets[os.path.abspath(path)] = Target(path, True)
        elif expanded := _expand(path):
            targets |= {os.path.abspath(it.path): it for it in find_targets(expanded, configs)}
        else:
            raise UsageError("check.no-such-path", path=path)
    return sorted(targets.values(), key=lambda target: shown(target.path))


def _expand(pattern: str) -> list[str]:
    """Windows shells leave wildcards to the program."""
    import glob

    return glob.glob(pattern, recursive=True)


def walk(top: str, wanted: Callable[[str], bool] = bool) -> Iterator[str]:
    """The `wanted` Markdown that git doesn't ignore or is in `output/discussions`, and folders that can't be read."""
    errors: list[Exception] = []
    files: list[str] = []
    folders: list[str] = []
    for path in _unignored(top, errors, overrides=_ONLY_MARKDOWN):
        is_file = path.lower().endswith(MARKDOWN_SUFFIXES) and not os.path.isdir(path)
        (files if is_file else folders).append(path)
    if errors:
        locked = [folder for folder in folders if not os.access(folder, os.R_OK | os.X_OK)]
        if not locked:
            raise UsageError("check.cannot-walk", path=top, problem=errors[0])
        yield from locked
    # Asking for Markdown outranks a file's own line in .gitignore, so the few that are wanted get a second look.
    listing = cache(lambda folder: set(map(os.path.basename, _unignored(folder or os.curdir, [], max_depth=1))))
    for path in filter(wanted, files):
        if _in_discussions(path) or os.path.basename(path) in listing(os.path.dirname(path)):
            yield path
    seen = set(map(os.path.normpath, files))
    for discussions in _discussion_folders(top, folders):
        for folder, _, names in os.walk(discussions):
            for name in names:
                path = os.path.normpath(os.path.join(folder, name))
                if name.lower().endswith(MARKDOWN_SUFFIXES) and path not in seen and wanted(path):
                    yield path


def _in_discussions(path: str) -> bool:
    return kind_by_place(path) == DISCUSSION


def _discussion_folders(top: str, folders: list[str]) -> Iterator[str]:

    if _in_discussions(os.path.join(top, "record.md")):
        yield top
    elif os.path.basename(os.path.abspath(top)) == "output":
        yield os.path.join(top, "discussions")
    for folder in folders:
        if os.access(os.path.join(folder, "output"), os.F_OK):
            yield os.path.join(folder, DISCUSSIONS)
        if os.access(os.path.join(folder, ".claude"), os.F_OK):
            yield from discussions_in_skills(folder)


def walk_folders(top: str) -> Iterator[str]:
    """The folders that git doesn't ignore."""
    # The walker drops the other files only if some are asked for.
    return _unignored(top, [], overrides=[".git/HEAD", "!.git"])


def _unignored(top: str, errors: list[Exception], **options: Any) -> Iterator[str]:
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


def is_ours(path: str, configs: Configs) -> bool:
    return claimed_as(path, configs) is not None


def claimed_as(path: str, configs: Configs) -> str | None:
    """The format as which a walk claims this file: by its place, by the configuration or by its title."""
    config = configs.for_file(path)
    if config.matches("exclude", path):
        return None
    if kind := kind_by_place(path) or config.kind_of(path):
        return kind
    if not path.lower().endswith(MARKDOWN_SUFFIXES) or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return None
    return kind_by_title(with_lf(head.decode(errors="ignore").removeprefix(BOM)), config.vocabulary)
