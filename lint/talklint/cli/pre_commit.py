"""`talklint pre-commit`, which the pre-commit framework runs."""

import os
from collections.abc import Sequence
from typing import Any

import click

from talklint.cli.check import check
from talklint.cli.session import Session
from talklint.engine.config import Configs
from talklint.engine.git import output
from talklint.engine.recognition import claimed_as, may_be_ours
from talklint.formats import FORMATS


def _names_from_git(*arguments: str) -> set[str]:
    return set((output(os.curdir, *arguments, "-z") or "").split("\0")) - {""}


def _check_commit(session: Session, paths: Sequence[str], **options: Any) -> None:
    """pre-commit has set unstaged changes aside, and passes the staged files, but not the deleted ones."""
    changed = _names_from_git("diff", "--name-only", "--no-renames", "HEAD")
    named = set(paths)
    configs = Configs(session.settings)
    maybe_ours_before = set()
    # git sets this variable for a commit's hooks. `pre-commit run --all-files` passes unchanged files too.
    if "GIT_INDEX_FILE" in os.environ or named <= changed:
        options["since"] = options["since"] or "HEAD"
        # A deleted file may have been ours, and so may one whose title has changed.
        deleted = {path for path in changed if not os.path.lexists(path)}
        edited = {path for path in changed & named if may_be_ours(FORMATS, path)}
        maybe_ours_before = deleted | {it for it in edited if not configs.for_file(it).matches("exclude", it)}
        # A change may break a file that it doesn't touch. Untracked files are no part of the commit.
        named |= {path for path in _names_from_git("ls-files") - changed if os.path.isfile(path)}
    ours = {path for path in named if os.path.isdir(path) or claimed_as(FORMATS, path, configs)}
    if wanted := sorted(ours | maybe_ours_before):
        click.get_current_context().invoke(check, paths=wanted, **options | {"skip_unknown": True})


@click.command(params=check.params)
def pre_commit(**options: Any) -> None:
    """Check what a commit changes, as the pre-commit hook. It takes the options of `check`."""
    Session(options["lang"], options["config"]).run(_check_commit, **options)
