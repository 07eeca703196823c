"""What is timed, beside what, and the ratio that each row must stay under."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inputs

NO_LIMIT = float("inf")
VALE_RULE = "extends: existence\nmessage: mud\nlevel: error\nnonword: true\ntokens:\n  - 各有道理\n"
SIZES = {"usual": 1, "tenfold": 10}
INBOX = "constitution/actor-0/personas/ridge-000/inbox.md"
CORE = "constitution/actor-0/core"


class Run(NamedTuple):
    folder: Path
    command: list[object]
    stdin: str = ""
    writes: bool = False
    """Whether it changes files, which git then puts back."""
    edits: Path | None = None
    """A file that is changed before each run. The cache is then kept between runs; otherwise it starts empty."""


class Row(NamedTuple):
    name: str
    ours: Run
    peer_name: str
    peer: Run
    limit: float
    repeats: int = 11


def generate(top: Path) -> None:
    rng = random.Random(7)
    inputs.save(top / ".vale.ini", "StylesPath = styles\n[*.md]\nBasedOnStyles = mud\n")
    inputs.save(top / "styles/mud/Mud.yml", VALE_RULE)
    inputs.inboxes(top / "inboxes", 200, 50, rng)
    for name, size in SIZES.items():
        records = inputs.committed(inputs.records(top / name / "records", 1000 * size, rng))
        changed = min(records.glob("output/discussions/*.md"))
        inputs.save(changed, changed.read_text("utf-8") + "\n")
        inputs.git(records, "add", changed)
        inputs.committed(inputs.long_files(top / name / "long", size, rng))
    inputs.committed(inputs.usual_files(top / "single", rng))
    inputs.repository(top / "repository", rng)


def talklint(folder: Path, *arguments: object, stdin: object = None, writes: bool = False) -> Run:
    return Run(folder, ["talklint", *arguments], "" if stdin is None else json.dumps(stdin), writes)


def file_commands(folder: Path) -> dict[str, Run]:
    """The commands that work on the files of `inputs.usual_files` or `inputs.long_files`."""

    def given(name: str) -> object:
        return json.loads((folder / f"{name}.json").read_text("utf-8"))

    def record(command: str, file: str, source: str) -> Run:
        return talklint(folder, "record", command, file, "--from", "-", stdin=given(source), writes=True)

    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "x",
        "tool_input": {"file_path": str(folder / "record.md")},
    }
    send = ("--from", "ridge-900", "--to", "ridge-000", "--body", "還在嗎？")
    amend = ("--from", "new.md", "--persona", "ridge-000", "--reason", "The import stalled twice")
    return {
        "`check`, one record": talklint(folder, "check", "record.md")._replace(edits=folder / "record.md"),
        "`check`, one inbox": talklint(folder, "check", INBOX),
        "`selfcheck`": talklint(folder, "selfcheck", "record.md"),
        "`hook` on a record": talklint(folder, "hook", stdin=event),
        "`record say --from`": record("say", "draft.md", "turns"),
        "`record conclude`": record("conclude", "record.md", "conclusion"),
        "`record cite`": record("cite", "record.md", "quotes"),
        "`ding send`": talklint(folder, "ding", "send", *send, writes=True),
        "`ding list`": talklint(folder, "ding", "list", "--persona", "ridge-000"),
        "`amend`": talklint(folder, "amend", CORE, *amend, writes=True),
    }


def folder_commands(folder: Path) -> dict[str, Run]:
    return {
        "`check`": talklint(folder, "check"),
        "`check --since`, one changed": talklint(folder, "check", "--since", "HEAD"),
        "`pre-commit`, one changed": talklint(folder, "pre-commit"),
        "`report`": talklint(folder, "report", "--output", "-"),
        "`record list`": talklint(folder, "record", "list"),
    }


def rows(top: Path) -> Iterator[Row]:
    def vale(path: Path) -> Run:
        return Run(top, ["vale", "--config", top / ".vale.ini", path])

    def rumdl(path: Path) -> Run:
        return Run(top, ["rumdl", "check", "--no-cache", "--no-config", "--silent", path])

    single, records, inboxes, repository = (top / it for it in ("single", "usual/records", "inboxes", "repository"))
    floor = Run(top, [sys.executable, "-c", "import click, markdown_it, opencc"])
    for name, run in file_commands(single).items():
        peer = vale(single / (INBOX if "inbox" in name or "ding" in name else "record.md"))
        is_target = "check" in name or "hook" in name
        yield Row(name, run, "Vale", peer, 1 if is_target else NO_LIMIT)
        if is_target and "inbox" not in name:
            yield Row(name, run, "the floor", floor, 1.7)
    other = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(single / "new.md")}}
    yield Row(
        "`hook` on other Markdown", talklint(single, "hook", stdin=other), "Vale", vale(single / "record.md"), NO_LIMIT
    )
    commands, all_records = folder_commands(records), vale(records / "output")
    for (name, run), limit in zip(commands.items(), (3, 0.25, 0.25, NO_LIMIT, NO_LIMIT), strict=True):
        yield Row(f"{name}, 1,000 records", run, "Vale", all_records, limit, 5)
    changed = min(records.glob("output/discussions/*.md"))
    for name, limit in (("`check`", 0.4), ("`record list`", 0.5)):
        again = commands[name]._replace(edits=changed)
        yield Row(f"{name} again, 1,000 records, one changed", again, "Vale", all_records, limit, 7)
    yield Row("`check`, 1,000 records", talklint(records, "check"), "rumdl", rumdl(records), NO_LIMIT, 5)
    yield Row("`check`, 200 inboxes of 50 dings", talklint(inboxes, "check"), "Vale", vale(inboxes), NO_LIMIT, 5)
    yield Row(
        "`check`, a repository of 37,000 files", talklint(repository, "check"), "rumdl", rumdl(repository), NO_LIMIT, 7
    )
    for commands, kind in ((file_commands, "long"), (folder_commands, "records")):
        usual, tenfold = (commands(top / size / kind) for size in SIZES)
        for name, run in tenfold.items():
            yield Row(f"{name}, ten times the input", run, "itself", usual[name], 11, 1)
