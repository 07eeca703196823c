"""Finding our files among a repository's many."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from talklint.engine.config import Configs
from talklint.engine.listing import Listing, list_markdown, not_ignored
from talklint.errors import UsageError
from talklint.formats.detect import HEAD_BYTES, MARKDOWN_SUFFIXES, kind_by_place, kind_by_title
from talklint.text.source import BOM, with_lf
from talklint.workspace.layout import shown


class Target(NamedTuple):
    path: str
    named: bool
    """A file that the user named is never skipped in silence."""


def find_targets(paths: Sequence[str], configs: Configs) -> list[Target]:
    targets: dict[str, Target] = {}
    for path in paths:
        if os.path.isdir(path):
            for target in _ours_in(list_markdown(path), configs):
                targets.setdefault(os.path.abspath(target.path), target)
        elif os.path.lexists(path):
            targets[os.path.abspath(path)] = Target(path, True)
        elif expanded := _expand(path):
            targets |= {os.path.abspath(it.path): it for it in find_targets(expanded, configs)}
        else:
            raise UsageError("check.no-such-path", path=path)
    return sorted(targets.values(), key=lambda target: shown(target.path))


def _ours_in(listing: Listing, configs: Configs) -> list[Target]:
    ours = not_ignored(path for path in listing.markdown if is_ours(path, configs))
    locked = (it for it in listing.locked if not configs.for_file(it).matches("exclude", it, is_folder=True))
    return [*(Target(folder, named=True) for folder in locked), *(Target(path, named=False) for path in ours)]


def _expand(pattern: str) -> list[str]:
    """Windows shells leave wildcards to the program."""
    import glob

    return glob.glob(pattern, recursive=True)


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
    if head.startswith(b"# "):
        head = head.partition(b"\n")[0]
    return kind_by_title(with_lf(head.decode(errors="ignore").removeprefix(BOM)), config.vocabulary)
