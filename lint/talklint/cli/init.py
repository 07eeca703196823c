"""`talklint init`."""

import os
from collections.abc import Sequence

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.engine.paths import repository_top
from talklint.setup import agents, github, merge_driver, pre_commit
from talklint.setup.origin import find_origin

_SETUPS = {
    "github": github.set_up,
    "pre-commit": pre_commit.set_up,
    "merge-driver": merge_driver.set_up,
    **{agent.name: agent.set_up for agent in agents.AGENTS},
}
_USUAL = ("github", "pre-commit", "merge-driver", "claude")


@click.command()
@click.argument("setups", nargs=-1, type=click.Choice(tuple(_SETUPS)))
@click.option("--source", metavar="URL@REV", help="talklint's git repository. [default: where it was installed from]")
@in_session("json")
def init(session: Session, setups: Sequence[str], source: str | None) -> None:
    """Set up CI, git or an agent in this repository.

    With no name, it sets up all but gemini and codex. It keeps what the files already hold, and upgrades what an
    earlier release wrote.
    """
    top = repository_top(os.curdir) or os.getcwd()
    origin = find_origin(source)
    notes = [note for name in setups or _USUAL for note in _SETUPS[name](top, origin)]
    # Advice that two set-ups give is printed once.
    lines = {note: session.say(f"init.{note.state}", path=note.path) for note in notes}
    session.answer([{**note._asdict(), "text": line} for note, line in lines.items()], *lines.values())
