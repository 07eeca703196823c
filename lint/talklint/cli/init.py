"""`talklint init`."""

import os
from collections.abc import Sequence

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.engine.paths import repository_top
from talklint.setup.origin import find_origin
from talklint.setup.steps import SETUPS

_SETUPS = ("github", "pre-commit", "merge-driver", "claude")


@click.command()
@click.argument("setups", nargs=-1, type=click.Choice(_SETUPS))
@click.option("--source", metavar="URL@REV", help="talklint's git repository. [default: where it was installed from]")
@in_session("json")
def init(session: Session, setups: Sequence[str], source: str | None) -> None:
    """Set up CI, git or the agent in this repository.

    With no name, it sets up all four. It keeps what the files already hold.
    """

    top = repository_top(os.curdir) or os.getcwd()
    origin = find_origin(source)
    notes = [note for name in setups or _SETUPS for note in SETUPS[name](top, origin)]
    lines = [session.say(f"init.{state}", path=path) for state, path in notes]
    session.answer(
        [{"state": it[0], "path": it[1], "text": line} for it, line in zip(notes, lines, strict=True)], *lines
    )
