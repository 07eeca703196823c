"""`talklint hook` and `talklint lsp`, which agents and editors run."""

import sys

import click

from talklint.cli import config_option, lang_option


@click.command()
@config_option
@lang_option
@click.option("--reviewer", metavar="READER", help="The second reader. $TALKLINT_REVIEWER outranks an agent's name.")
def hook(config: str | None, lang: str | None, reviewer: str | None) -> None:
    """Answer a hook event of Claude Code, Gemini CLI or Codex on standard input.

    It hands findings back to the agent, or keeps it from stopping. Exit 1 is a fault of the set-up.
    """
    from talklint.hook import run_hook

    sys.exit(run_hook(config, lang, reviewer))


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output."""
    from talklint.lsp.server import serve

    serve()
