"""The commands that editors, git and agents run, and the one that sets them up."""

import os
import sys
from collections.abc import Sequence

import click

from talklint.cli.options import config_option, in_session, lang_option
from talklint.commands.session import Session

_SETUPS = ("github", "pre-commit", "merge-driver", "claude")
_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.argument("setups", nargs=-1, type=click.Choice(_SETUPS))
@click.option("--source", metavar="URL@REV", help="talklint's git repository. [default: where it was installed from]")
@in_session("json")
def init(session: Session, setups: Sequence[str], source: str | None) -> None:
    """Set up CI, git or the agent in this repository.

    With no name, it sets up all four. It keeps what the files already hold.
    """
    from talklint.workspace.layout import repository_top
    from talklint.writers.origin import find_origin
    from talklint.writers.setup import SETUPS

    top = repository_top(os.curdir) or os.getcwd()
    origin = find_origin(source)
    notes = [note for name in setups or _SETUPS for note in SETUPS[name](top, origin)]
    lines = [session.say(f"init.{state}", path=path) for state, path in notes]
    session.answer(
        [{"state": it[0], "path": it[1], "text": line} for it, line in zip(notes, lines, strict=True)], *lines
    )


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output."""
    from talklint.lsp.server import serve

    serve()


@click.command()
@config_option
@lang_option
def hook(config: str | None, lang: str | None) -> None:
    """Answer a Claude Code hook event on standard input.

    Exit 2 hands findings back to the agent, or blocks it from stopping. Exit 1 is a fault of the set-up.
    """
    from talklint.hook import run_hook

    sys.exit(run_hook(config, lang))


@click.command()
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@in_session()
def merge_driver(session: Session, base: str, ours: str, theirs: str) -> None:
    """Merge two branches' inboxes into OURS, as git's %O %A %B.

    Exit 1 means that a true conflict is left marked.
    """
    from talklint.writers.merge import merge_files

    sys.exit(0 if merge_files(base, ours, theirs, session.config.vocabulary) else 1)
