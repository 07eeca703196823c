"""Committing the files that a writer has saved. A commit that fails is a warning: the files stay saved."""

import os
from collections import defaultdict
from collections.abc import Sequence

from talklint.catalogue import say
from talklint.engine.git import git, output
from talklint.engine.paths import repository_top, shown
from talklint.model.errors import TalklintError, UsageError


def require_repository(path: str) -> str:
    """Return the top of the repository that holds `path`. Call it before a write, to refuse while that is free."""
    top = repository_top(os.path.dirname(os.path.realpath(path)))
    if not top:
        raise UsageError("git.no-repository", path=shown(path))
    return top


def commit(paths: Sequence[str], subject: str, lang: str) -> list[str]:
    """Commit these files and nothing else that is staged, each in its own repository. Return the warnings.

    A repository that gets a commit also records the new commits of its submodules, so that a clone has all the files.
    """
    files_by_repository: dict[str, list[str]] = defaultdict(list)
    try:
        for path in paths:
            files_by_repository[require_repository(path)] += _file_and_link(path)
        # A submodule has a longer path than the repository around it, and so is committed first.
        for top in sorted(files_by_repository, key=len, reverse=True):
            _commit_in(top, files_by_repository[top], subject)
            outer = output(top, "rev-parse", "--show-superproject-working-tree")
            if outer and os.path.realpath(outer) in files_by_repository:
                files_by_repository[os.path.realpath(outer)].append(top)
    except TalklintError as error:
        return [say("commit.failed", lang, problem=error.message(lang))]
    return []


def _file_and_link(path: str) -> list[str]:
    """The file that `path` leads to, and `path` itself if it is a link beside that file: a writer may repoint one."""
    file = os.path.realpath(path)
    link = os.path.join(os.path.dirname(file), os.path.basename(path))
    return [file, link] if link != file and os.path.realpath(link) == file else [file]


def _commit_in(top: str, files: Sequence[str], subject: str) -> None:
    # Unlike --literal-pathspecs, this prefix is not passed on to the repository's hooks.
    pathspecs = [":(literal)" + os.path.relpath(file, top).replace(os.sep, "/") for file in files]
    # A command that is run again may find that it has committed already.
    if output(top, "status", "--porcelain", "--ignored", "--untracked-files=all", "--", *pathspecs) == "":
        return
    for command in (["add"], ["commit", "--quiet", "--message", subject]):
        done = git(top, *command, "--", *pathspecs)
        if done.returncode:
            printed = (done.stdout + done.stderr).decode(errors="replace").strip()
            raise UsageError(
                "commit.refused", command=command[0], path=shown(top), code=done.returncode, output=printed
            )
