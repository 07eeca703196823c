"""Finding our files among a repository's many."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talklint.engine.config import Configs
from talklint.errors import UsageError
from talklint.formats.detect import HEAD_BYTES, MARKDOWN_SUFFIXES, kind_by_place, kind_by_title
from talklint.text.source import BOM, with_lf
from talklint.workspace.layout import DISCUSSIONS, shown

# Rules of the lowest rank: only folders and Markdown come back, and .gitignore still has the last word.
_ONLY_MARKDOWN = ["*", "!*/", "!*.[mM][dD]", "!*.markdown", "!.claude", ".git/"]


class Target(NamedTuple):
    path: str
    named: bool
    """A file that the user named is never skipped in silence."""


def find_targets(paths: Iterable[str], configs: Configs) -> list[Target]:
    targets: dict[str, Target] = {}
    for path in paths:
        if os.path.isdir(path):
            for found in walk(path):
                if is_ours(found, configs):
                    targets.setdefault(os.path.abspath(found), Target(found, False))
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


def walk(top: str) -> Iterator[str]:
    """The Markdown under `top` that git doesn't ignore, and any in an ignored `output/discussions`."""
    import glob

    folders = [top]
    for path in walk_unignored(top, _ONLY_MARKDOWN):
        if path.lower().endswith(MARKDOWN_SUFFIXES) and not os.path.isdir(path):
            yield path
        else:
            folders.append(path)
    for folder in folders:
        patterns = [DISCUSSIONS] if os.access(os.path.join(folder, "output"), os.F_OK) else []
        if os.access(os.path.join(folder, ".claude"), os.F_OK):
            patterns.append(os.path.join(".claude", "skills", "*", DISCUSSIONS))
        for pattern in patterns:
            yield from glob.glob(os.path.join(glob.escape(folder), pattern, "**", "*.md"), recursive=True)
    # What lies inside the ignored folder is checked too when the walk starts there.
    if kind_by_place(os.path.join(top, "record.md")) or os.path.basename(os.path.abspath(top)) == "output":
        yield from glob.glob(os.path.join(glob.escape(top), "**", "*.md"), recursive=True)


def walk_unignored(top: str, rules: list[str]) -> Iterator[str]:
    import rignore

    walker = rignore.walk(
        top,  # type: ignore[arg-type]
        ignore_hidden=False,
        require_git=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        additional_ignores=rules,
    )
    while True:
        try:
            yield str(next(walker))
        except StopIteration:
            return
        except (OSError, ValueError) as error:
            raise UsageError("check.cannot-walk", path=top, problem=error) from error


def is_ours(path: str, configs: Configs) -> bool:
    """Whether a walk claims this file: by its place, by the configuration or by its title."""
    config = configs.for_file(path)
    if config.matches("exclude", path):
        return False
    if kind_by_place(path) or config.kind_of(path):
        return True
    if not path.lower().endswith(MARKDOWN_SUFFIXES) or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb", buffering=0) as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    return kind_by_title(with_lf(head.decode(errors="ignore").removeprefix(BOM)), config.vocabulary) is not None
