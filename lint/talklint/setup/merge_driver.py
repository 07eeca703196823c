"""The merge driver for inboxes: a line in .gitattributes, and a command in the clone's own git configuration."""

import os
import shlex
from collections.abc import Iterator

from talklint.engine.git import git, output
from talklint.engine.paths import repository_top, shown
from talklint.formats.tree import usual_root
from talklint.model.errors import Refused, UsageError
from talklint.setup.files import Note, appended, update
from talklint.setup.origin import Origin, command_path

_ATTRIBUTE = "**/personas/*/inbox.md merge=talklint"
_KEY = "merge.talklint.driver"
_OLD_COMMAND = "talklint merge-driver %O %A %B"
# Follows `talklint=FULL_PATH`. If that install is gone, the talklint on the PATH runs.
_RUN = '; test -x "$talklint" || talklint=talklint; "$talklint" '
# When a driver fails, git keeps whatever is in the file %A. If the driver never touched it, that is our side alone.
_BEFORE = "ours=$(git hash-object %A); "
_FALLBACK = (
    ' || { test "$ours" = "$(git hash-object %A)" && git merge-file --diff3 -L ours -L base -L theirs %A %O %B; }'
)


def _driver(configured: str | None) -> str:
    """The line that git runs with sh. A command that the user wrote or edited stays, and gains the fallback."""
    command = (configured or "").removeprefix(_BEFORE).removesuffix(_FALLBACK)
    if command in ("", _OLD_COMMAND):
        command = _RUN + "merge-driver %O %A %B"
    if _RUN in command:
        path = shlex.quote(command_path().replace(os.sep, "/")).replace("%", "%%")
        command = f"talklint={path}{_RUN}{command.partition(_RUN)[2]}"
    return _BEFORE + command + _FALLBACK


def _with_attribute(text: str) -> str:
    return text if _ATTRIBUTE in text.split("\n") else appended(text, _ATTRIBUTE + "\n")


def set_up(top: str, origin: Origin | None) -> Iterator[Note]:
    if repository_top(top) is None:
        raise UsageError("git.no-repository", path=shown(top))
    # The constitution may be in a submodule, which merges by its own settings.
    for folder in dict.fromkeys((top, repository_top(usual_root(top) or top) or top)):
        yield update(os.path.join(folder, ".gitattributes"), _with_attribute)
        configured = output(folder, "config", "--get", _KEY)
        if (driver := _driver(configured)) != configured:
            if (done := git(folder, "config", _KEY, driver)).returncode:
                raise Refused("init.cannot-edit", path="git config", problem=done.stderr.decode(errors="replace"))
            yield Note("each-clone", shown(folder))
