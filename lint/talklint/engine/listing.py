"""What is in a folder and below it, as far as git doesn't ignore it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from talklint.engine.format import Format
from talklint.engine.paths import is_linked_worktree
from talklint.model.errors import UsageError
from talklint.text.titles import MARKDOWN_SUFFIXES


class Listing(NamedTuple):
    walked: list[str]
    """It may hold files that .gitignore names one by one, since asking the walker for a suffix outranks that."""
    kept: list[str]
    """The files that count even if git ignores them."""
    locked: list[str]
    """The folders that can't be read."""
    top: str

    def select(self, is_wanted: Callable[[str], object]) -> list[str]:
        """The wanted files that are not ignored. That takes a second look, so only the wanted ones get it."""
        names_in = cache(lambda folder: set(map(os.path.basename, _walk(folder or os.curdir, [], max_depth=1))))
        walked = (path for path in self.walked if is_wanted(path))
        wanted = [
            *filter(is_wanted, self.kept),
            *(it for it in walked if os.path.basename(it) in names_in(os.path.dirname(it))),
        ]
        return _outside_other_worktrees(wanted, self.top)


def list_files(formats: Sequence[Format], top: str) -> Listing:
    """The files that may be of one of the formats."""
    suffixes = (*MARKDOWN_SUFFIXES, *(suffix for format in formats for suffix in format.suffixes))
    # The walker matches a plain extension sooner than a class of letters.
    spellings = {f"*{case}" for it in suffixes for case in (it, it.upper(), it.title(), it.title().swapcase())}
    errors: list[Exception] = []
    files: list[str] = []
    folders: list[str] = []
    for path in _walk(top, errors, overrides=[*sorted(spellings), "!.git"]):
        is_file = path.lower().endswith(suffixes) and not os.path.isdir(path)
        (files if is_file else folders).append(path)
    locked = [folder for folder in folders if not os.access(folder, os.R_OK | os.X_OK)] if errors else []
    misnamed = [it for folder in {*folders} - {*locked} for it in _misnamed_in(folder)] if errors else []
    if errors and not locked and not misnamed:
        raise UsageError("check.cannot-walk", path=top, problem=errors[0])
    kept_folders = [*misnamed, *(folder for format in formats for folder in format.kept_folders(top, folders))]
    in_kept = (os.path.join(at, name) for folder in kept_folders for at, _, names in os.walk(folder) for name in names)
    kept = dict.fromkeys((*misnamed, *map(os.path.normpath, in_kept)))
    return Listing([path for path in files if path not in kept], list(kept), locked, top)


def _outside_other_worktrees(paths: Iterable[str], top: str) -> list[str]:
    """A worktree below `top`, as in .claude/worktrees, is a checkout of its own with copies of the same files."""
    top, absolute = os.path.abspath(top), cache(os.path.abspath)

    @cache
    def is_in_worktree(folder: str) -> bool:
        return len(folder) > len(top) and (is_linked_worktree(folder) or is_in_worktree(os.path.dirname(folder)))

    return [path for path in paths if not is_in_worktree(absolute(os.path.dirname(path)))]


def list_folders(top: str) -> list[str]:
    # The walker drops the other files only if some are asked for.
    return _outside_other_worktrees(_walk(top, [], overrides=[".git/HEAD", "!.git"]), top)


def _misnamed_in(folder: str) -> list[str]:
    """The walker gives only an error for a name in another encoding, as a zip made on Windows leaves them."""
    return [os.path.join(folder, name) for name in os.listdir(folder) if re.search("[\udc80-\udcff]", name)]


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
