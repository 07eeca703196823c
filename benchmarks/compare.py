"""Time talklint beside Vale (one phrase rule) and rumdl (no cache), as whole processes, taking turns.

usage: python benchmarks/compare.py [--keep FOLDER] [WORDS OF A ROW'S NAME]

It needs `talklint`, `vale` and `rumdl` on the PATH, and Linux or macOS. Exits 1 if a row misses its limit.
"""

import argparse
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inputs

MOST_MEGABYTES = 200
VALE_RULE = "extends: existence\nmessage: mud\nlevel: error\nnonword: true\ntokens:\n  - 各有道理\n"


class Run(NamedTuple):
    command: list[object]
    stdin: str = ""
    restore: Path | None = None
    """A file that the command changes, and that is put back after it."""


class Row(NamedTuple):
    name: str
    ours: Run
    peer_name: str
    peer: Run
    limit: float
    repeats: int = 21


def generate(top: Path) -> None:
    rng = random.Random(7)
    inputs.save(top / ".vale.ini", "StylesPath = styles\n[*.md]\nBasedOnStyles = mud\n")
    inputs.save(top / "styles/mud/Mud.yml", VALE_RULE)
    inputs.records(top / "records", 1000, rng)
    inputs.records(top / "more", 10_000, rng)
    inputs.inboxes(top / "inboxes", 200, 50, rng)
    inputs.inboxes(top / "long", 1, 1000, rng, unread=0)
    inputs.inboxes(top / "empty", 1, 0, rng)
    inputs.repository(top / "repository", rng)


def rows(top: Path) -> Iterator[Row]:
    def vale(path: Path) -> Run:
        return Run(["vale", "--config", top / ".vale.ini", path])

    def rumdl(path: Path) -> Run:
        return Run(["rumdl", "check", "--no-cache", "--no-config", "--silent", path])

    def check(path: Path) -> Run:
        return Run(["talklint", "check", path])

    def hook(path: Path) -> Run:
        event = {"hook_event_name": "PostToolUse", "session_id": "x", "tool_input": {"file_path": str(path)}}
        return Run(["talklint", "hook"], json.dumps(event))

    def inbox_in(folder: str) -> Path:
        return top / folder / "constitution/actor-0/personas/ridge-000/inbox.md"

    def send(folder: str) -> Run:
        options = [
            "--root",
            top / folder / "constitution",
            "--actor",
            "actor-0",
            "--from",
            "ridge-900",
            "--to",
            "ridge-000",
        ]
        return Run(["talklint", "ding", "send", *options, "--body", "還在嗎？"], restore=inbox_in(folder))

    # Of the records that pass, the one of middle size
    by_size = sorted(top.glob("records/output/discussions/*.md"), key=lambda path: path.stat().st_size)
    record = next(
        it for it in by_size[500:] if not subprocess.run(["talklint", "selfcheck", it], capture_output=True).returncode
    )
    speaker = json.loads(subprocess.check_output(["talklint", "parse", record]))["participants"][1]["name"]
    say = Run(["talklint", "record", "say", record, "--speaker", speaker, "--text", "我再补充一点。"], restore=record)
    inbox = inbox_in("inboxes")
    for name, folder in (("1,000 records", top / "records"), ("200 inboxes of 50 dings", top / "inboxes")):
        yield Row(name, check(folder), "Vale", vale(folder), 0.75, 7)
        yield Row(name, check(folder), "rumdl", rumdl(folder), float("inf"), 5)
    yield Row("one record", check(record), "Vale", vale(record), 0.75)
    yield Row("one record, with options", Run([*check(record).command, "--format=json"]), "Vale", vale(record), 1)
    yield Row("one inbox", check(inbox), "Vale", vale(inbox), 0.75)
    yield Row("`selfcheck`", Run(["talklint", "selfcheck", record]), "Vale", vale(record), 0.75)
    yield Row("`hook` on a record", hook(record), "Vale", vale(record), 0.75)
    yield Row("`ding send`", send("inboxes"), "Vale", vale(inbox), 1)
    yield Row("`record say`", say, "Vale", vale(record), 1)
    yield Row("a repository of 37,000 files", check(top / "repository"), "rumdl", rumdl(top / "repository"), 0.5, 7)
    yield Row("`hook` on other Markdown", hook(next(top.glob("repository/rooms/*/*/*.md"))), "Vale", vale(record), 0.4)
    yield Row("`--help`", Run(["talklint", "--help"]), "Vale", vale(record), 0.4)
    yield Row("10,000 records", check(top / "more"), "1,000 records", check(top / "records"), 11, 3)
    yield Row("`ding send` after 1,000 dings", send("long"), "an empty inbox", send("empty"), 3, 9)


def measure(run: Run, top: Path) -> tuple[float, float]:
    """Milliseconds, and the megabytes of the largest process."""
    before = run.restore.read_bytes() if run.restore else b""
    env = os.environ | {"XDG_CACHE_HOME": str(top / "cache")}
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, run.command)), stdin=-1, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env
    ) as process:
        assert process.stdin
        process.stdin.write(run.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - began
    if os.waitstatus_to_exitcode(status) not in ((0,) if run.restore or run.stdin else (0, 1)):
        sys.exit(f"failed: {run.command}")
    if run.restore:
        run.restore.write_bytes(before)
    return elapsed * 1000, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def compare(top: Path, words: str) -> bool:
    versions = (subprocess.check_output([it, "--version"], text=True).strip() for it in ("vale", "rumdl"))
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}, {', '.join(versions)}\n")
    print("| Work | talklint | Memory | Beside | Its time | Ratio | Limit |\n|---|---|---|---|---|---|---|")
    all_met = True
    for row in (row for row in rows(top) if words in row.name):
        pairs = [(measure(row.ours, top), measure(row.peer, top)) for _ in range(row.repeats + 1)][1:]
        ours, peer = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
        memory = max(pair[0][1] for pair in pairs)
        met = ours <= row.limit * peer and memory < MOST_MEGABYTES
        all_met &= met
        limit = "" if row.limit == float("inf") else f"{row.limit}{'' if met else ' MISSED'}"
        cells = (row.name, f"{ours:.0f} ms", f"{memory:.0f} MB", row.peer_name, f"{peer:.0f} ms", f"{ours / peer:.2f}")
        print(f"| {' | '.join(cells)} | {limit} |", flush=True)
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="")
    parser.add_argument("--keep", type=Path, help="make the inputs here, or use those that are here")
    arguments = parser.parse_args()
    if missing := [name for name in ("talklint", "vale", "rumdl") if not shutil.which(name)]:
        sys.exit(f"not on the PATH: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as scratch:
        top = (arguments.keep or Path(scratch)).resolve()
        if not (top / "repository").exists():
            generate(top)
        sys.exit(0 if compare(top, arguments.words) else 1)


if __name__ == "__main__":
    main()
