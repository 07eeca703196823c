"""`talklint record`."""

from collections.abc import Sequence
from typing import Any

import click

from talklint.cli.options import InOrder, in_session, text_option
from talklint.cli.session import Session
from talklint.cli.streams import read_text
from talklint.formats.discussion.data import conclusion_data
from talklint.formats.discussion.selfcheck import saved_conclusion
from talklint.formats.discussion.worksheet import step_data
from talklint.formats.discussion.writer.edit import Saved
from talklint.formats.discussion.writer.record_input import load_data
from talklint.formats.discussion.writer.records import Records
from talklint.model.errors import Refused

_force = click.option("--force", is_flag=True, help="Write despite warnings.")
_folder = click.option("--dir", "folder", metavar="FOLDER", help="The records' folder. [default: output/discussions]")
_speaker = click.option("--speaker", required=True, metavar="NAME", help="A participant, or `host`.")
_phase = click.option(
    "--phase", metavar="PHASE", help="opening, round-1, round-2, free or closing. [default: the one reached]"
)


def _records(session: Session, folder: str | None = None) -> Records:

    return Records(folder, settings=session.settings)


def _load(path: str) -> Any:

    return load_data(read_text(path), path)


def _report(session: Session, records: Records, saved: Saved, *lines: str, **more: Any) -> None:
    """Print `lines`, and for a draft who is next."""

    step = step_data(records.next_step(saved) if saved.record.draft else None, session.lang)
    data = {"path": saved.path, "draft": saved.record.draft, "next": step, **more}
    session.answer(
        data | {"findings": [it.to_data() for it in saved.findings]}, *lines, *([step["text"]] if step else [])
    )
    session.warn(saved.findings)


def _conclusion(saved: Saved) -> dict[str, Any]:

    if not saved.record.concluded:
        return {"conclusion": None, "text": ""}
    return {
        "conclusion": conclusion_data(saved.record, saved.record.conclusions[-1]),
        "text": saved_conclusion(saved.record),
    }


def _parameters(session: Session, saved: Saved) -> tuple[str, dict[str, Any]]:
    header = saved.record.header
    values = {
        "topic": saved.record.topic,
        "participants": [it.name for it in header.participants],
        "hosts": header.hosts,
    }
    return session.say("record.parameters", count=len(header.participants), **values), values


@click.group(cls=InOrder)
def record() -> None:
    """Keep a Mengdie discussion's record.

    Start with `new`, add each turn with `say`, and finish with `conclude`. Each step says what comes next.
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
@click.option("--host", metavar="NAME", help="May be off the roster. [default: the most relevant participant]")
@click.option("--continue", "continues", is_flag=True, help="Take up the latest record: its topic, people and host.")
@click.option("--slug", metavar="WORDS", help="For the file's name. [default: the topic]")
@click.option("--force", is_flag=True, help="Take participants who have no skill.")
@_folder
@in_session("json")
@text_option("topic", "The question to discuss.")
def new(session: Session, folder: str | None, continues: bool, **options: Any) -> None:
    """Start a draft, and print its path and the parameters to confirm."""
    records = _records(session, folder)
    earlier = records.read() if continues else None
    saved = records.new(after=earlier, **options)
    text, values = _parameters(session, saved)
    taken_up = _conclusion(earlier) if earlier else None
    lines = [session.say("record.continues", path=earlier.path), taken_up["text"], ""] if earlier and taken_up else []
    _report(
        session, records, saved, saved.path, text, *lines, session.say("record.confirm"), **values, earlier=taken_up
    )


@record.command()
@click.argument("file")
@_speaker
@_phase
@_force
@in_session("json")
@text_option("text", "What they say: at most 5 sentences.", required=True)
def say(session: Session, file: str, **options: Any) -> None:
    """Add a turn."""
    records = _records(session)
    saved = records.say(file, **options)
    _report(session, records, saved, session.say("record.saved", path=saved.path))


@record.command()
@click.argument("file")
@_speaker
@_phase
@_force
@in_session("json")
def skip(session: Session, file: str, **options: Any) -> None:
    """Note that a participant chose to skip a round."""
    records = _records(session)
    saved = records.skip(file, **options)
    _report(session, records, saved, session.say("record.saved", path=saved.path))


@record.command()
@click.argument("file")
@click.option("--from", "source", default="-", metavar="FILE", help="The three layers. [default: standard input]")
@click.option("--force", is_flag=True, help="Write despite warnings that are not on the self-check's list.")
@in_session("json")
def conclude(session: Session, file: str, source: str, force: bool) -> None:
    """Self-check, save the conclusion, and only then print it.

    It takes JSON or YAML (`talklint schema conclusion`), and replaces an earlier conclusion:

    \b
      consensus: One or two sentences, or that none was reached.
      views:
        - {participant: NAME, view: TEXT, disagreement: TEXT}
      disagreements:    # [] if none remains
        - topic: TEXT
          positions:
            - {participant: NAME, position: TEXT}
            - {participant: NAME, position: TEXT}
          reason: TEXT
    """
    records = _records(session)
    saved = records.conclude(file, _load(source), force=force, source=source)
    conclusion = _conclusion(saved)
    _report(session, records, saved, conclusion["text"], **conclusion)


@record.command()
@click.argument("file")
@click.option("--turn", "turns", type=(str, str), multiple=True, metavar="NAME TEXT", help="A turn. Give one or more.")
@click.option(
    "--from", "source", metavar="FILE", help="The round as JSON or YAML: question, turns (speaker, text), summary."
)
@_force
@in_session("json")
@text_option("question", "What the user asked.")
@text_option("summary", "The host's summary of the round.")
def encore(
    session: Session,
    file: str,
    turns: Sequence[tuple[str, str]],
    source: str | None,
    force: bool,
    question: str | None,
    summary: str | None,
) -> None:
    """Save one whole encore round, then print its summary."""
    if bool(source) == bool(turns or summary or question) or not (source or (turns and summary)):
        raise click.UsageError("give --turn and --summary, or else --from")
    given = {
        "question": question or "",
        "turns": [{"speaker": it[0], "text": it[1]} for it in turns],
        "summary": summary,
    }
    records = _records(session)
    saved = records.encore(file, _load(source) if source else given, force=force, source=source or "record encore")
    text = saved.record.encores[-1].summary
    assert text is not None
    _report(session, records, saved, text.text, round=len(saved.record.encores), summary=text.text)


@record.command()
@click.argument("file", required=False)
@click.option("--from", "source", default="-", metavar="FILE", help="The record. [default: standard input]")
@click.option("--force", is_flag=True, help="Replace the file, and write despite warnings off the self-check's list.")
@_folder
@in_session("json")
def write(session: Session, file: str | None, source: str, force: bool, folder: str | None) -> None:
    """Write a whole record in one call.

    It takes JSON or YAML as `talklint parse` prints it. FILE is by default named after the date and the topic.
    A conclusion must pass the self-check.
    """
    records = _records(session, folder)
    saved = records.write(_load(source), file, force=force, source=source)
    _report(session, records, saved, saved.path)


@record.command()
@click.argument("file", required=False)
@_folder
@in_session("json")
def show(session: Session, file: str | None, folder: str | None) -> None:
    """Print the saved conclusion of FILE, or of the latest record."""

    records = _records(session, folder)
    saved = records.read(file)
    conclusion = _conclusion(saved)
    if not conclusion["text"]:
        raise Refused("record.not-concluded", path=saved.path)
    _report(session, records, saved, conclusion["text"], **conclusion)


@record.command()
@_folder
@in_session("json")
def resume(session: Session, folder: str | None) -> None:
    """Show the latest record's conclusion, or where it stopped."""
    records = _records(session, folder)
    saved = records.read()
    text, values = _parameters(session, saved)
    conclusion = _conclusion(saved)
    lines = ["", conclusion["text"], "", session.say("record.resume")] if conclusion["text"] else []
    _report(session, records, saved, saved.path, text, *lines, **values, **conclusion)
