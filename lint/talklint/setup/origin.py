"""The repository that this talklint came from. It is on no package index, so set-ups install it from there."""

import json
import re
import shutil
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from talklint.engine.git import output
from talklint.model.errors import UsageError

_URL = r"https://[\w.:-]+/[\w./~%+-]+"
_REVISION = r"\w[\w./-]*"


class Origin(NamedTuple):
    url: str
    revision: str

    @property
    def on_github(self) -> str | None:
        """`owner/name`"""
        found = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url)
        return found[1] if found else None


def _origin(url: str | None, revision: str | None) -> Origin | None:
    # A user name or a token in the address must not reach a committed file.
    url = re.sub(r"^(?:ssh://)?[\w.-]+@([\w.-]+)[:/]", r"https://\1/", (url or "").removeprefix("git+"))
    url = re.sub(r"^https://[^/]*@", "https://", url)
    return Origin(url, revision) if revision and re.fullmatch(_URL, url) and re.fullmatch(_REVISION, revision) else None


def find_origin(given: str | None) -> Origin | None:
    """From `URL@REVISION`, or else from how pip installed us. None if others can't reach that."""
    if given:
        if origin := _origin(*given.rpartition("@")[::2]):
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
