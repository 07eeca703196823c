"""Running git."""

import os
import subprocess

from talklint.model.errors import UsageError

# git sets these for its hooks. They would point every call at the hook's repository, even one in a submodule.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def git(folder: str, *arguments: str, data: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        command = ["git", "-C", folder, *arguments]
        return subprocess.run(command, input=data or b"", capture_output=True, env=environment, check=False)
    except OSError as error:
        raise UsageError("git.missing", problem=error.strerror) from error


def output(folder: str, *arguments: str) -> str | None:
    """What git prints, or None if it fails."""
    result = git(folder, *arguments)
    return os.fsdecode(result.stdout).removesuffix("\n") if result.returncode == 0 else None


def fork_point(top: str, ref: str) -> str:
    """The commit where HEAD left `ref`. What `ref` has gained since then is not missing from HEAD's branch.

    A `ref` that shares no history with HEAD stands for itself. So does a tree, such as `main^{tree}`.
    """
    if base := output(top, "merge-base", "--end-of-options", ref, "HEAD"):
        return base
    if output(top, "rev-parse", "--is-shallow-repository") == "true":
        raise UsageError("git.shallow", ref=ref)
    if unrelated := output(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{tree}}"):
        return unrelated
    # Before the first commit, HEAD has no files.
    if ref == "HEAD" and (empty_tree := output(top, "hash-object", "-t", "tree", "--stdin")):
        return empty_tree
    raise UsageError("git.unknown-ref", ref=ref)
