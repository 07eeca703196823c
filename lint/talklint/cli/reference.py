"""`talklint parse`, `schema`, `rules` and `explain`."""

import click

from talklint.cli.options import in_session
from talklint.commands.session import Session
from talklint.commands.streams import print_json, read_stdin


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="Read standard input as if it were this file.")
@in_session("json")
def parse(session: Session, file: str, stdin_filename: str | None) -> None:
    """Print a file as the JSON that its schema defines.

    FILE may be - for standard input.
    """
    from talklint.engine.linter import Linter
    from talklint.formats.data import document_data

    path, data = (stdin_filename or "<stdin>", read_stdin()) if file == "-" else (file, None)
    print_json(document_data(Linter(session.settings).read(path, data)))


@click.command()
@click.argument("name", type=click.Choice(("ding", "inbox", "discussion", "conclusion", "rule", "config")))
def schema(name: str) -> None:
    """Print a JSON Schema."""
    from talklint.formats.schema import load

    print_json(load(name))


@click.command()
@in_session("json", "markdown")
def rules(session: Session) -> None:
    """List the rules, at the levels in force here."""
    from talklint.reporters.rule_pages import rule_data, rule_list, rules_page

    in_force = list(session.config.rules.values())
    if session.output == "markdown":
        session.show(rules_page(in_force, session.lang))
    else:
        session.answer([rule_data(rule, session.lang) for rule in in_force], rule_list(in_force, session.lang))


@click.command()
@click.argument("rule")
@in_session()
def explain(session: Session, rule: str) -> None:
    """Say what a rule reports and why, with examples."""
    from talklint.errors import UsageError
    from talklint.reporters.rule_pages import rule_page
    from talklint.text.words import nearest

    in_force = session.config.rules
    if rule not in in_force:
        raise UsageError("config.unknown-rule", path="explain", name=rule, nearest=nearest(rule, in_force))
    session.show(rule_page(in_force[rule], session.lang))
