"""`talklint parse`, `schema`, `rules` and `explain`."""

import click

from talklint.cli.options import in_session
from talklint.cli.session import Session
from talklint.cli.streams import print_json, read_stdin
from talklint.engine.linter import Linter
from talklint.engine.schema import load, names
from talklint.formats import FORMATS
from talklint.model.errors import UsageError
from talklint.reporters.rule_pages import rule_data, rule_list, rule_page, rules_page
from talklint.text.words import nearest


@click.command()
@click.argument("file")
@click.option("--stdin-filename", metavar="PATH", help="Read standard input as if it were this file.")
@in_session("json")
def parse(session: Session, file: str, stdin_filename: str | None) -> None:
    """Print a file as the JSON that its schema defines.

    FILE may be - for standard input.
    """

    path, data = (stdin_filename or "<stdin>", read_stdin()) if file == "-" else (file, None)
    parsed = Linter(FORMATS, session.settings).read(path, data)
    print_json(parsed.format.handler().to_full_data(parsed.document))


@click.command()
@click.argument("name", type=click.Choice(names()))
def schema(name: str) -> None:
    """Print a JSON Schema."""

    print_json(load(name))


@click.command()
@in_session("json", "markdown")
def rules(session: Session) -> None:
    """List the rules, at the levels in force here."""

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

    in_force = session.config.rules
    if rule not in in_force:
        raise UsageError("config.unknown-rule", path="explain", name=rule, nearest=nearest(rule, in_force))
    session.show(rule_page(in_force[rule], session.lang))
