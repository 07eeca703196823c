"""The command line. A command's module is imported only when that command is chosen."""

from importlib import import_module

import click

# Each command, and the module that defines it
_COMMANDS = {
    "check": "check",
    "selfcheck": "selfcheck",
    "report": "report",
    "ding": "ding",
    "record": "record",
    "amend": "amend",
    "skills": "skills",
    "parse": "reference",
    "schema": "reference",
    "rules": "reference",
    "explain": "reference",
    "init": "init",
    "lsp": "integrations",
    "hook": "integrations",
    "pre-commit": "check",
    "merge-driver": "merge_driver",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


config_option = click.option("--config", metavar="FILE", help="Use this configuration for every file.")
cache_option = click.option(
    "--no-cache", is_flag=True, help="Use nothing that an earlier run remembered, and keep nothing."
)
lang_option = click.option(
    "--lang",
    type=click.Choice(("en", "zh", "zh-CN", "zh-TW", "zh-Hans", "zh-Hant")),
    help="The language of messages.",
)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="talklint")
@lang_option
@click.pass_context
def cli(context: click.Context, lang: str | None) -> None:
    """Lint and safely write persona inboxes, constitutions and Mengdie discussion records.

    Exit codes: 0 passed or written; 1 findings, or a refused write; 2 wrong usage, bad configuration or
    nothing to check.
    """
    # Not exit code 2, which an agent that runs this as a hook takes for an order to block.
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
