"""`talklint pre-commit`, which the pre-commit framework runs."""

import os
from collections.abc import Sequence
from typing import Any

import click

from talklint.cli.check import check
from talklint.cli.session import Session
from talklint.engine.config import Configs
from talklint.engine.git import output
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS


def _names_from_git(*arguments: str) -> set[str]:
    return set((output(os.curdir, *arguments, "-z") or "").split("\0")) - {""}


def _check_commit(session: Session, paths: Sequence[str], **options: Any) -> None:
    """pre-commit has set unstaged changes aside, and passes the staged files, but not the deleted ones."""
    changed = _names_from_git("diff", "--name-only", "--no-renames", "HEAD")
    named = set(paths)
    deleted = set()
    # git sets this variable for a commit's hooks. `pre-commit run --all-files` passes unchanged files too.
    if "GIT_INDEX_FILE" in os.environ or named <= changed:
        options["since"] = options["since"] or "HEAD"
        deleted = {path for path in changed if not os.path.lexists(path)}
        # A change may break a file that it doesn't touch. Untracked files are no part of the commit.
        named |= {path for path in _names_from_git("ls-files") - changed if os.path.isfile(path)}
    configs = Configs(session.settings)
    ours = {path for path in named if os.path.isdir(path) or claimed_as(FORMATS, path, configs)}
    if ours or deleted:
        click.get_current_context().invoke(check, paths=sorted(ours | deleted), **options | {"skip_unknown": True})


@click.command(params=check.params)
def pre_commit(**options: Any) -> None:
    """Check what a commit changes, as the pre-commit hook. It takes the options of `check`."""
    Session(options["lang"], options["config"]).run(_check_commit, **options)
