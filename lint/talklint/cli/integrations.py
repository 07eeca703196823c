"""`talklint hook` and `talklint lsp`, which agents and editors run."""

import sys

import click

from talklint.cli import config_option, lang_option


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
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output."""
    from talklint.lsp.server import serve

    serve()
