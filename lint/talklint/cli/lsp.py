"""`talklint lsp`, which editors run."""

import click


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output."""
    from talklint.lsp.server import serve

    serve()
