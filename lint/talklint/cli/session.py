"""What every command shares: its language, its configuration, and how it prints and fails."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import click

from talklint.cli import LANGUAGES
from talklint.errors import TalklintError, UsageError

if TYPE_CHECKING:
    from talklint.engine.config import Config, Settings
    from talklint.model.finding import Finding

INTERRUPTED = 130
Command = Callable[..., None]


class Session:
    def __init__(self, lang: str | None, config: str | None, output: str) -> None:
        self._lang = lang
        self._config = config
        self.output = output

    @cached_property
    def settings(self) -> "Settings":
        from talklint.engine.config import Settings

        return Settings(config=self._config, lang=self._lang)

    @cached_property
    def config(self) -> "Config":
        """The configuration of the current folder."""
        from talklint.engine.config import Configs

        return Configs(self.settings).for_folder(".")

    @cached_property
    def lang(self) -> str:
        try:
            return self._lang or self.config.lang
        except TalklintError:
            return "en"

    def say(self, key: str, /, **values: object) -> str:
        from talklint.catalogue import say

        return say(key, self.lang, **values)

    def show(self, *lines: str, err: bool = False) -> None:
        """Print text that may hold users' words."""
        from talklint.reporters.terminal import printable

        click.echo(printable("\n".join(lines), keep="\n\t"), err=err)

    def answer(self, data: Any, *lines: str) -> None:
        """Print `data` under `--format json`, and else `lines`."""
        if self.output == "json":
            print_json(data)
        else:
            self.show(*lines)

    def warn(self, findings: Sequence["Finding"], warnings: Sequence[str] = ()) -> None:
        """Tell what a write that went ahead has left behind."""
        from talklint.reporters.terminal import one_line

        for line in (*map(one_line, findings), *(f"talklint: {warning}" for warning in warnings)):
            self.show(line, err=True)

    def fail(self, error: TalklintError) -> None:
        from talklint.reporters.terminal import excerpts

        message = error.message(self.lang)
        if self.output == "json":
            print_json({"error": message, "findings": [finding.to_data() for finding in error.findings]})
        elif error.findings:
            click.echo(excerpts(error.findings, self.lang), err=True)
        self.show(f"talklint: {message}", err=True)
        sys.exit(error.exit_code)


def print_json(data: Any) -> None:
    from talklint.reporters.data import as_json

    click.echo(as_json(data))


def in_session(*formats: str) -> Callable[[Command], Command]:
    """Add the shared options, and pass the command a `Session` in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(lang: str | None, config: str | None, output: str = "text", **options: Any) -> None:
            session = Session(lang or click.get_current_context().find_root().params["lang"], config, output)
            try:
                command(session, **options)
            except TalklintError as error:
                session.fail(error)
            except UnicodeEncodeError:
                session.fail(UsageError("check.not-unicode"))
            except KeyboardInterrupt:
                sys.exit(INTERRUPTED)

        if formats:
            choice = click.Choice(("text", *formats))
            click.option("--format", "output", type=choice, default="text", help="The form of the output.")(run)
        click.option("--config", metavar="FILE", help="Use this configuration, and no nearer one.")(run)
        click.option("--lang", type=click.Choice(LANGUAGES), help="The language of messages.")(run)
        return run

    return decorate


def read_stdin() -> bytes:
    from talklint.text.source import MAX_FILE_BYTES

    # One byte past the limit is enough to be refused.
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
