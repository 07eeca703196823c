"""The options that commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from talklint.cli import cache_option, config_option, lang_option
from talklint.cli.session import Session
from talklint.cli.streams import read_text

Command = Callable[..., None]


class InOrder(click.Group):
    """Lists its commands in the order in which they are used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def in_session(*formats: str) -> Callable[[Command], Command]:
    """Add the shared options, and pass the command a `Session` in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(lang: str | None, config: str | None, no_cache: bool, output: str = "text", **options: Any) -> None:
            lang = lang or click.get_current_context().find_root().params["lang"]
            Session(lang, config, output, not no_cache).run(command, **options)

        # click lists options in reverse, and the command's own should come first.
        own = run.__dict__.pop("__click_params__", [])
        config_option(lang_option(cache_option(run)))
        if formats:
            choice = click.Choice(("text", *formats))
            click.option("--format", "output", type=choice, default="text", help="The form of the output.")(run)
        run.__dict__["__click_params__"] += own
        return run

    return decorate


def text_option(name: str, help: str, required: bool = False) -> Callable[[Command], Command]:
    """Add `--NAME TEXT` and `--NAME-file FILE`. The command gets the text, or None."""
    key = name.replace("-", "_")

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*arguments: Any, **options: Any) -> None:
            text, path = options.pop(key), options.pop(f"{key}_file")
            if (text is not None and path is not None) or (required and text is None and path is None):
                raise click.UsageError(f"give one of --{name} and --{name}-file")
            path = "-" if text == "-" else path
            command(*arguments, **options, **{key: text if path is None else read_text(path)})

        click.option(f"--{name}-file", metavar="FILE", help="Read it from a file, or - for standard input.")(run)
        click.option(f"--{name}", metavar="TEXT", help=help)(run)
        return run

    return decorate
