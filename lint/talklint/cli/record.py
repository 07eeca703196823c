"""`talklint record`."""

from collections.abc import Callable
from typing import Any

import click

from talklint.catalogue import Term
from talklint.cli.data_input import as_yaml, read_data
from talklint.cli.options import Command, InOrder, in_session, text_option
from talklint.cli.selfcheck import reviewer_option
from talklint.cli.session import Session
from talklint.engine.format import Data
from talklint.formats.discussion.data import conclusion_data, layers_in_force
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.selfcheck import saved_conclusion
from talklint.formats.discussion.worksheet import step_data
from talklint.formats.discussion.writer.records import Records
from talklint.formats.discussion.writer.review import Saved
from talklint.model.errors import Refused
from talklint.text.escape import tidy
from talklint.text.terminal import padded, width
from talklint.text.words import clip, shell_word

_force = click.option("--force", is_flag=True, help="Write despite warnings.")
_folder = click.option("--dir", "folder", metavar="FOLDER", help="The records' folder. [default: output/discussions]")
_phase = click.option(
    "--phase", metavar="PHASE", help="opening, round-1, round-2, free or closing. [default: the current phase]"
)


def _source(what: str) -> Callable[[Command], Command]:
    return click.option("--from", "source", default="-", metavar="FILE", help=f"{what} [default: standard input]")


def _records(session: Session, folder: str | None = None, reviewer: str | None = None) -> Records:
    return Records(folder, settings=session.settings._replace(reviewer=reviewer))


def _report(session: Session, saved: Saved, *lines: str, **data: Any) -> None:
    """Print `lines` or `data`, and for a draft who is next."""
    step = step_data(_records(session).next_step(saved), session.lang) if saved.record.draft else None
    findings = [finding.to_data() for finding in saved.findings]
    data = {"path": saved.path, "draft": saved.record.draft, "next": step, **data, "findings": findings}
    session.answer(data, *lines, *([step["text"]] if step else []))
    replaced = [session.say("record.replaced", text=text) for text in saved.replaced]
    session.warn(saved.findings, replaced if saved.changed else [session.say("record.unchanged", path=saved.path)])


def _report_entries(session: Session, saved: Saved) -> None:
    lines = [
        session.say("record.turn-placed" if turn else "record.skip-placed", name=speaker, phase=Term(f"phase.{phase}"))
        for speaker, phase, turn in saved.entries
    ]
    added = [{"speaker": speaker, "phase": phase, "skip": not turn} for speaker, phase, turn in saved.entries]
    _report(session, saved, session.say("record.saved", path=saved.path), *lines, added=added)


def _report_checked(session: Session, saved: Saved, text: str, /, **data: Any) -> None:
    """Print a new conclusion or summary and, on standard error, which kind of check it has passed."""
    _report(session, saved, text, **data, review=saved.review and saved.review.to_data())
    kind = saved.review.describe(session.lang) if saved.review else session.say("review.unchecked")
    session.warn([], [session.say("review.saved", kind=kind)])


def _parameters(session: Session, record: Discussion) -> tuple[str, Data]:
    names = [person.name for person in record.header.participants]
    data = {"topic": record.topic, "participants": names, "hosts": record.header.hosts}
    return session.say("record.parameters", count=len(names), **data), data


def _conclusion(record: Discussion) -> Data:
    if not record.concluded:
        return {"conclusion": None, "text": ""}
    return {"conclusion": conclusion_data(record, record.conclusions[-1]), "text": saved_conclusion(record)}


def _conclusion_in_force(record: Discussion) -> Data:
    """An amendment comes with the layers that it left as they stood, since `conclude` needs all three."""
    return {
        key: value
        for kind, index in layers_in_force(record).items()
        for key, value in conclusion_data(record, record.conclusions[index]).items()
        if key.startswith(kind)
    }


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
    records = _records(session, folder)
    earlier = None if continues is None else records.read(continues)
    saved = records.new(after=earlier, **options)
    text, parameters = _parameters(session, saved.record)
    taken_up = _conclusion(earlier.record) if earlier else None
    recap = [session.say("record.continues", path=earlier.path), taken_up["text"], ""] if earlier and taken_up else []
    _report(session, saved, saved.path, text, *recap, session.say("record.confirm"), **parameters, earlier=taken_up)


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
    if source is not None and speaker is None and text is None:
        _report_entries(session, _records(session).say_all(file, read_data(source, "turns"), source=source, **options))
    elif source is None and speaker is not None and text is not None:
        _report_entries(session, _records(session).say(file, speaker, text, **options))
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
    _report_entries(session, _records(session).skip(file, **options))


@record.command()
@click.argument("file")
@_source("The conclusion.")
@click.option("--early", is_flag=True, help="The user stopped the discussion: mark it so, and ask for no more turns.")
@click.option("--force", is_flag=True, help="Write despite warnings that are not on the self-check's list.")
@reviewer_option
@in_session("json")
def conclude(session: Session, file: str, source: str, reviewer: str | None, **options: Any) -> None:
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
    conclusion = read_data(source, "conclusion")
    saved = _records(session, reviewer=reviewer).conclude(file, conclusion, source=source, **options)
    data = _conclusion(saved.record)
    _report_checked(session, saved, data["text"], **data, replaced=list(saved.replaced))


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
    saved = _records(session).cite(file, read_data(source, "quotes"), source=source)
    ids = [claim.id for claim in Evidence(saved.record).uncited]
    left = session.say("record.still-uncited" if ids else "record.all-cited", ids=ids)
    _report(session, saved, session.say("record.saved", path=saved.path), left, uncited=ids)


@record.command()
@click.argument("file")
@click.option("--turn", "turns", type=(str, str), multiple=True, metavar="NAME TEXT", help="A turn. Give one or more.")
@click.option("--evidence", multiple=True, metavar="QUOTE", help="Words from these turns that support the summary.")
@click.option("--from", "source", metavar="FILE", help="The round as JSON or YAML (`talklint schema encore`).")
@_force
@reviewer_option
@in_session("json")
@text_option("question", "What the user asked.")
@text_option("summary", "The host's summary of the round.")
def encore(session: Session, file: str, source: str | None, force: bool, reviewer: str | None, **options: Any) -> None:
    """Add an encore: a further round on a question from the user."""
    if any(options.values()) if source else not (options["turns"] and options["summary"]):
        raise click.UsageError("give --turn and --summary, or else --from")
    given = (
        read_data(source, "encore")
        if source
        else {
            "question": options["question"] or "",
            "turns": [{"speaker": speaker, "text": text} for speaker, text in options["turns"]],
            "summary": options["summary"],
            "summary_evidence": list(options["evidence"]),
        }
    )
    saved = _records(session, reviewer=reviewer).encore(file, given, force=force, source=source or "record encore")
    summary = tidy(given["summary"])
    _report_checked(session, saved, summary, round=saved.round, summary=summary)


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
    saved = _records(session, folder).write(read_data(source, "discussion"), file, force=force, source=source)
    _report(session, saved, saved.path)


@record.command("list")
@_folder
@in_session("json")
def list_records(session: Session, folder: str | None) -> None:
    """Show each record's date, state and topic, the latest first."""
    records = _records(session, folder)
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
@click.option("--yaml", "to_edit", is_flag=True, help="Print it with its evidence, to edit and give to `conclude`.")
@_folder
@in_session("json")
def show(session: Session, file: str | None, to_edit: bool, folder: str | None) -> None:
    """Print the saved conclusion of FILE, or of the latest record."""
    saved = _records(session, folder).read(file)
    if not saved.record.concluded:
        raise Refused("record.not-concluded", path=saved.path)
    if to_edit:
        session.answer(data := _conclusion_in_force(saved.record), as_yaml(data))
    else:
        data = _conclusion(saved.record)
        _report(session, saved, data["text"], **data, replaced=[])


@record.command()
@click.argument("file", required=False)
@_folder
@in_session("json")
def resume(session: Session, file: str | None, folder: str | None) -> None:
    """Show the conclusion of FILE, or where it stopped. FILE is by default the latest record."""
    saved = _records(session, folder).read(file)
    text, parameters = _parameters(session, saved.record)
    data = _conclusion(saved.record)
    lines = ["", data["text"], "", session.say("record.resume", path=shell_word(saved.path))] if data["text"] else []
    _report(session, saved, saved.path, text, *lines, **parameters, **data)
