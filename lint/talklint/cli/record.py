"""`talklint record`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from talklint.cli.data_input import read_data
from talklint.cli.options import Command, InOrder, in_session, text_option
from talklint.cli.record_output import RecordOutput
from talklint.cli.session import Session
from talklint.formats.discussion.writer.records import Records
from talklint.model.errors import Refused
from talklint.text.terminal import padded, width
from talklint.text.words import clip

_force = click.option("--force", is_flag=True, help="Write despite warnings.")
_folder = click.option("--dir", "folder", metavar="FOLDER", help="The records' folder. [default: output/discussions]")
_phase = click.option(
    "--phase", metavar="PHASE", help="opening, round-1, round-2, free or closing. [default: the current phase]"
)


def _source(what: str) -> Callable[[Command], Command]:
    return click.option("--from", "source", default="-", metavar="FILE", help=f"{what} [default: standard input]")


def _start(session: Session, folder: str | None = None) -> tuple[Records, RecordOutput]:
    records = Records(folder, settings=session.settings)
    return records, RecordOutput(session, records)


@click.group(cls=InOrder)
def record() -> None:
    """Keep a Mengdie discussion's record.

    Start with `new`, add the turns with `say`, and finish with `conclude`. Each step says what comes next.
    """


@record.command()
@click.option(
    "--participant",
    "-p",
    "participants",
    multiple=True,
    metavar="WHO",
    help='A name, a skill, or "NAME (SKILL) - DESCRIPTION". Give two or more.',
)
@click.option(
    "--host", metavar="NAME", help="The host, who need not be a participant. [default: the most relevant participant]"
)
@click.option(
    "--continue",
    "continues",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Reuse a record's topic, participants and host. [default FILE: the latest record]",
)
@click.option("--slug", metavar="WORDS", help="For the file's name. [default: the topic]")
@click.option("--force", is_flag=True, help="Accept participants who have no persona skill.")
@_folder
@in_session("json")
@text_option("topic", "The question to discuss.")
def new(session: Session, folder: str | None, continues: str | None, **options: Any) -> None:
    """Start a draft, and print its path and the parameters to confirm."""
    records, output = _start(session, folder)
    earlier = None if continues is None else records.read(continues)
    output.started(records.new(after=earlier, **options), earlier)


@record.command()
@click.argument("file")
@click.option("--speaker", metavar="NAME", help="A participant, or `host`.")
@click.option("--from", "source", metavar="FILE", help="A list of turns as JSON or YAML, or - for standard input.")
@_phase
@_force
@in_session("json")
@text_option("text", "What they say: at most 5 sentences.")
def say(session: Session, file: str, speaker: str | None, text: str | None, source: str | None, **options: Any) -> None:
    """Add one turn, or a list of turns: all of them or none.

    In a list (`talklint schema turns`), a turn may name its own `phase`:

    \b
      - speaker: NAME
        text: |
          What they say.
      - speaker: NAME
        skip: true
    """
    records, output = _start(session)
    if source is not None and speaker is None and text is None:
        output.added(records.say_all(file, read_data(source), source=source, **options))
    elif source is None and speaker is not None and text is not None:
        output.added(records.say(file, speaker, text, **options))
    else:
        raise click.UsageError("give --speaker and --text, or else --from")


@record.command()
@click.argument("file")
@click.option("--speaker", required=True, metavar="NAME", help="The participant.")
@_phase
@_force
@in_session("json")
def skip(session: Session, file: str, **options: Any) -> None:
    """Note that a participant chose to skip a round."""
    records, output = _start(session)
    output.added(records.skip(file, **options))


@record.command()
@click.argument("file")
@_source("The conclusion.")
@click.option("--early", is_flag=True, help="The user stopped the discussion: mark it so, and ask for no more turns.")
@click.option("--force", is_flag=True, help="Write despite warnings that are not on the self-check's list.")
@in_session("json")
def conclude(session: Session, file: str, source: str, **options: Any) -> None:
    """Self-check, save the conclusion, and only then print it.

    It takes JSON or YAML (`talklint schema conclusion`), and changes only the claims that differ from a saved
    conclusion, which `record show --yaml` prints for you to edit. Each QUOTE is copied from a turn. Where a text has
    a colon, a # or quotation marks, write | and put it on the next line.

    \b
      consensus: One or two sentences, or that none was reached.
      consensus_evidence:    # from more than half of the participants
        - QUOTE
        - QUOTE
      views:
        - participant: NAME
          view: TEXT
          evidence:
            - QUOTE
          disagreement: TEXT
      disagreements:    # [] if none remains
        - topic: TEXT
          positions:    # two or more
            - participant: NAME
              position: TEXT
              evidence:
                - QUOTE
          reason: TEXT
    """
    records, output = _start(session)
    output.conclusion(records.conclude(file, read_data(source), source=source, **options))


@record.command()
@click.argument("file")
@_source("The quotes.")
@in_session("json")
def cite(session: Session, file: str, source: str) -> None:
    """Add quotes to a saved conclusion, as footnotes.

    It takes JSON or YAML, and changes nothing else. `talklint selfcheck FILE` lists the ids.

    \b
      view-1:
        - |
          Words copied from a turn of the person whose view it is.
    """
    records, output = _start(session)
    output.cited(records.cite(file, read_data(source), source=source))


@record.command()
@click.argument("file")
@click.option("--turn", "turns", type=(str, str), multiple=True, metavar="NAME TEXT", help="A turn. Give one or more.")
@click.option("--evidence", multiple=True, metavar="QUOTE", help="Words from these turns that support the summary.")
@click.option("--from", "source", metavar="FILE", help="The round as JSON or YAML (`talklint schema encore`).")
@_force
@in_session("json")
@text_option("question", "What the user asked.")
@text_option("summary", "The host's summary of the round.")
def encore(session: Session, file: str, source: str | None, force: bool, **options: Any) -> None:
    """Add an encore: a further round on a question from the user."""
    records, output = _start(session)
    if source and not any(options.values()):
        output.encore(records.encore(file, read_data(source), force=force, source=source))
    elif not source and options["turns"] and options["summary"]:
        output.encore(records.encore(file, _round(**options), force=force, source="record encore"))
    else:
        raise click.UsageError("give --turn and --summary, or else --from")


def _round(turns: Sequence[tuple[str, str]], evidence: Sequence[str], question: str | None, summary: str) -> object:
    spoken = [{"speaker": speaker, "text": text} for speaker, text in turns]
    return {"question": question or "", "turns": spoken, "summary": summary, "summary_evidence": list(evidence)}


@record.command()
@click.argument("file", required=False)
@_source("The record.")
@click.option("--force", is_flag=True, help="Replace the file, and write despite warnings.")
@_folder
@in_session("json")
def write(session: Session, file: str | None, source: str, force: bool, folder: str | None) -> None:
    """Write a whole record in one call.

    It takes JSON or YAML as `talklint parse` prints it. FILE is by default named after the date and the topic.
    """
    records, output = _start(session, folder)
    saved = records.write(read_data(source), file, force=force, source=source)
    output.report(saved, saved.path)


@record.command("list")
@_folder
@in_session("json")
def list_records(session: Session, folder: str | None) -> None:
    """Show each record's date, state and topic, the latest first."""
    records, _ = _start(session, folder)
    summaries = list(records.summaries())
    states = [session.say(f"record.state-{summary.state}") for summary in summaries]
    state_width = max(map(width, states), default=0)
    lines = [
        f"{padded(clip(it.date) or '-', 10)}  {padded(state, state_width)}  {clip(it.topic, 60) or '-'}  {it.path}"
        for it, state in zip(summaries, states, strict=True)
    ]
    session.answer([it._asdict() for it in summaries], *lines or [session.say("record.none", path=records.folder)])


@record.command()
@click.argument("file", required=False)
@click.option("--yaml", "as_yaml", is_flag=True, help="Print it with its evidence, to edit and give to `conclude`.")
@_folder
@in_session("json")
def show(session: Session, file: str | None, as_yaml: bool, folder: str | None) -> None:
    """Print the saved conclusion of FILE, or of the latest record."""
    records, output = _start(session, folder)
    saved = records.read(file)
    if not saved.record.concluded:
        raise Refused("record.not-concluded", path=saved.path)
    if as_yaml:
        output.conclusion_to_edit(saved)
    else:
        output.conclusion(saved)


@record.command()
@click.argument("file", required=False)
@_folder
@in_session("json")
def resume(session: Session, file: str | None, folder: str | None) -> None:
    """Show the conclusion of FILE, or where it stopped. FILE is by default the latest record."""
    records, output = _start(session, folder)
    output.resumed(records.read(file))
