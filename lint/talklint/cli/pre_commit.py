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


def _is_committing() -> bool:
    """git sets this variable for a commit's hooks."""
    return "GIT_INDEX_FILE" in os.environ


class _TakingFileNames(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """pre-commit puts the files after the options with no `--` between, and a file may be named `-h`."""
        if any(argument.startswith("-") for argument in args):
            staged = _names_from_git("diff", "--cached", "--name-only", "--diff-filter=d")
            for name in (staged if _is_committing() else _names_from_git("ls-files")).intersection(args):
                if name.startswith("-"):
                    args[len(args) - 1 - args[::-1].index(name)] = os.path.join(os.curdir, name)
        return super().parse_args(ctx, args)


def _check_commit(session: Session, paths: Sequence[str], **options: Any) -> None:
    # `pre-commit run --all-files` passes files that are not staged too.
    names = {path.removeprefix("./") for path in paths}
    if _is_committing() or names <= _names_from_git("diff", "--cached", "--name-only"):
        paths, options = [os.curdir], options | {"since": options["since"] or "HEAD", "staged": True}
    configs = Configs(session.settings)
    if ours := [path for path in paths if os.path.isdir(path) or claimed_as(FORMATS, path, configs)]:
        click.get_current_context().invoke(check, paths=ours, **options | {"skip_unknown": True})


@click.command(cls=_TakingFileNames, params=check.params)
def pre_commit(**options: Any) -> None:
    """Check what is staged for a commit, as the pre-commit hook. It takes the options of `check`."""
    Session(options["lang"], options["config"]).run(_check_commit, **options)
