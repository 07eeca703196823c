"""Where the `talklint` command is on this machine."""

import os
import shutil
import sysconfig
from collections.abc import Iterator

from talklint.setup.files import Note


def command_path() -> str:
    """The full path of the command that was installed with this Python, or else just its name."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = os.pathsep.join(sysconfig.get_path("scripts", scheme) for scheme in schemes)
    return shutil.which("talklint", path=folders) or "talklint"


def path_advice() -> Iterator[Note]:
    """A committed file must not hold one machine's path, so it runs `talklint` by name. Say if that won't work."""
    found = shutil.which("talklint")
    environment = os.environ.get("VIRTUAL_ENV")
    if found is None:
        yield Note("not-on-path", os.path.dirname(command_path()))
    elif environment and found.startswith(os.path.join(environment, "")):
        yield Note("only-in-venv", environment)
