"""Which files changed while an agent's tool call ran, and the base against which they are judged."""

import os
import time
from contextlib import suppress
from functools import cache

from talklint.engine.cache import key_of, recall, remember
from talklint.engine.config import FILE_NAMES, Settings
from talklint.engine.paths import repository_top, upward
from talklint.hook.journal import Journal

# File times come from a coarser clock than time.time().
_CLOCK_TICK = 0.02


def at_base(path: str, journal: Journal, settings: Settings) -> Settings:
    """The settings that judge `path` by the commit at which the session began.

    The engine reads that commit in the current folder's repository, so this leaves any other, such as a submodule.
    """
    top = journal.top_of(os.path.dirname(path))
    base = journal.base_of(top) if top else None
    if top and base and repository_top(os.curdir) != top:
        os.chdir(top)
    return settings._replace(since=base)


def _existing(path: str) -> str:
    return next(filter(os.path.exists, upward(path)))


def _changed_at(path: str) -> float:
    """A file that is gone changed when its folder did."""
    try:
        status = os.stat(path)
    except OSError:
        return _changed_at(_existing(os.path.dirname(path)))
    return max(status.st_mtime, status.st_ctime) + _CLOCK_TICK


def _may_matter(path: str) -> bool:
    from talklint.engine.recognition import may_be_ours
    from talklint.formats import FORMATS

    return os.path.basename(path) in FILE_NAMES or may_be_ours(FORMATS, path)


def _walk(top: str) -> tuple[float, list[str], list[str]]:
    """The time, the files that may matter, and the folders in which another could appear."""
    from talklint.engine.listing import list_files, list_folders
    from talklint.formats import FORMATS

    now, folders = time.time(), list_folders(top)
    files = list_files([*FORMATS, FORMATS[0]._replace(suffixes=(".toml",))], top).select(_may_matter)
    kept = (_existing(folder) for format in FORMATS for folder in format.kept_folders(top, folders))
    return now, files, list({*folders, *kept, *map(os.path.dirname, files)})


def _is_outdated(walked_at: float, files: list[str], folders: list[str]) -> bool:
    """Only a folder whose time has changed can have gained or lost anything."""
    known, changed = {*files, *folders}, {folder for folder in folders if _changed_at(folder) >= walked_at}
    with suppress(OSError):
        entries = {entry.path for folder in changed for entry in os.scandir(folder) if entry.name != ".git"}
        new = (_changed_at(it) >= walked_at if os.path.isdir(it) else _may_matter(it) for it in entries - known)
        return any(new) or any(os.path.dirname(it) in changed for it in known - entries if changed)
    return True


def watched_files(journal: Journal) -> set[str]:
    """The files that may matter, with those that have gone since they were last listed."""
    files: set[str] = set()
    # The home folder is no project, and far too large to walk.
    for top in journal.tops.difference(upward(os.path.realpath(os.path.expanduser("~")))):
        key = key_of("watched", journal.name, top)
        old = recall([key]).get(key)
        if not old or _is_outdated(*old):
            remember({key: (new := _walk(top))})
            files.update(new[1])
        files.update(old[1] if old else ())
    return files


def changed_since(began: float, journal: Journal, settings: Settings) -> list[str]:
    """What was written or deleted since then, but not by git itself or by any session's file tool."""
    changed = sorted(
        it for it in {*watched_files(journal), *filter(None, [settings.config])} if _changed_at(it) >= began
    )
    # Calls overlap, and each agent is told of a change once.
    seen = {path: _version(path, journal.name, journal.agent) for path in changed}
    known = recall([*seen.values(), *map(_version, changed)])
    remember(dict.fromkeys(seen.values(), True))
    return [path for path in changed if known.keys().isdisjoint((seen[path], _version(path))) and _is_edit(path, began)]


def claim(paths: list[str]) -> list[str]:
    """Of the files that a file tool wrote, those that may matter. No command is then blamed for them."""
    places = (os.path.join(os.path.realpath(os.path.dirname(it)), os.path.basename(it)) for it in paths)
    if paths := [it for it in places if _may_matter(it) or it.endswith(".toml")]:
        remember(dict.fromkeys(map(_version, paths), True))
    return paths


def _version(path: str, *seen_by: str) -> str:
    return key_of("version", seen_by, path, _changed_at(path))


def _is_edit(path: str, began: float) -> bool:
    edited = _edited_in(_existing(os.path.dirname(path)), began)
    return edited is None or path in edited


@cache
def _edited_in(folder: str, began: float) -> set[str] | None:
    """The files that are uncommitted, or were committed since then. A checkout or a pull brings neither.

    None if git can't tell.
    """
    from talklint.engine.git import output

    names = ("--name-only", "--relative", "--no-renames")
    commands = (
        ("ls-files", "--others"),
        ("diff", *names, "HEAD"),
        ("log", *names, "--format=", f"--since={int(began)}"),
    )
    lists = [output(folder, *it, "-z", "--", ".") if repository_top(folder) else None for it in commands]
    paths = {os.path.normpath(os.path.join(folder, name)) for it in lists for name in (it or "").split("\0")}
    return None if None in lists else paths
