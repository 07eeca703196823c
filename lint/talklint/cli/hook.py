"""`talklint hook`, which Claude Code runs."""

import sys

import click

from talklint.cli import config_option, lang_option
from talklint.hook import run_hook


@click.command()
@config_option
@lang_option
def hook(config: str | None, lang: str | None) -> None:
    """Answer a Claude Code hook event on standard input.

    Exit 2 hands findings back to the agent, or blocks it from stopping. Exit 1 is a fault of the set-up.
    """

    sys.exit(run_hook(config, lang))
