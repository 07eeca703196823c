"""Finding our files among a repository's many."""

import glob
import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from talklint.engine.config import Configs
from talklint.engine.format import Format
from talklint.engine.listing import list_files
from talklint.engine.paths import shown
from talklint.engine.recognition import claimed_as
from talklint.model.errors import UsageError


class Target(NamedTuple):
    path: str
    named: bool
    """A file that the user named is never skipped in silence."""
    format: Format | None = None
    """As which a walk claimed it."""
    gone: bool = False
    """Under `--since`: it was deleted, or a walk no longer finds it."""


def find_targets(formats: Sequence[Format], paths: Sequence[str], configs: Configs) -> list[Target]:
    targets: dict[str, Target] = {}
    for path in paths:
        if os.path.isdir(path):
            for target in _ours_in(formats, path, configs):
                targets.setdefault(os.path.abspath(target.path), target)
        elif os.path.lexists(path):
            targets[os.path.abspath(path)] = Target(path, True)
        elif expanded := glob.glob(path, recursive=True):  # Windows shells leave wildcards to the program.
            targets |= {os.path.abspath(it.path): it for it in find_targets(formats, expanded, configs)}
        else:
            raise UsageError("check.no-such-path", path=path)
    return sorted(targets.values(), key=lambda target: shown(target.path))


def _ours_in(formats: Sequence[Format], folder: str, configs: Configs) -> list[Target]:
    listing = list_files(formats, folder)
    format_of = cache(lambda path: claimed_as(formats, path, configs))
    locked = (it for it in listing.locked if not configs.for_file(it).matches("exclude", it, is_folder=True))
    return [
        *(Target(folder, named=True) for folder in locked),
        *(Target(path, False, format_of(path)) for path in listing.select(format_of)),
    ]
