"""Where this talklint is, and the repository that it came from. It is on no index, so set-ups install it from there."""

import json
import os
import re
import shutil
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from talklint.engine.git import output
from talklint.model.errors import UsageError
from talklint.setup.files import Note

# https://git.example.org/tools/talklint.git
_URL = re.compile(r"https://[\w.:-]+/[\w./~%+-]+")
# v0.2.0
_REVISION = re.compile(r"\w[\w./-]*")
# https://github.com/owner/name.git
_GITHUB_URL = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?")
# git@github.com:
_SSH_HOST = re.compile(r"^(?:ssh://)?[\w.-]+@([\w.-]+)[:/]")
# https://user:token@
_CREDENTIALS = re.compile(r"^https://[^/]*@")


class Origin(NamedTuple):
    url: str
    revision: str

    @property
    def on_github(self) -> str | None:
        """`owner/name`, if the repository is on GitHub."""
        found = _GITHUB_URL.fullmatch(self.url)
        return found[1] if found else None

    def pinned_in(self, text: str) -> str:
        """A workflow or a pre-commit configuration, with this revision wherever it pins this repository."""
        # `uses: owner/name@REVISION`, or the URL and then a line `rev: "REVISION"`
        action = re.escape(f"uses: {self.on_github}@")
        url_and_key = re.escape(self.url) + r'\s+(?:rev|REVISION): "'
        return re.sub(f"({action}|{url_and_key}){_REVISION.pattern}", rf"\g<1>{self.revision}", text)


def _origin(url: str | None, revision: str | None) -> Origin | None:
    # A user name or a token in the address must not reach a committed file.
    url = _SSH_HOST.sub(r"https://\1/", (url or "").removeprefix("git+"))
    url = _CREDENTIALS.sub("https://", url)
    return Origin(url, revision) if revision and _URL.fullmatch(url) and _REVISION.fullmatch(revision) else None


def find_origin(given: str | None) -> Origin | None:
    """From `URL@REVISION`, or else from pip's record of the install. None if that names no address others can use."""
    if given:
        address, _, revision = given.rpartition("@")
        if origin := _origin(address, revision):
            return origin
        raise UsageError("init.bad-source")
    installed = json.loads(distribution("talklint").read_text("direct_url.json") or "{}")
    url, commit = installed.get("url", ""), installed.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:") and "archive_info" not in installed and shutil.which("git"):
        folder = url2pathname(urlsplit(url).path)
        is_checkout = output(folder, "rev-parse", "--show-prefix") == ""
        url = output(folder, "remote", "get-url", "origin") if is_checkout else None
        commit = commit or output(folder, "rev-parse", "HEAD")
    return _origin(url, commit)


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
