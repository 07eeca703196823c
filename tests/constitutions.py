"""The sample constitution, and short ways to amend it by hand and to run the gate on it."""

import json
from pathlib import Path

from conftest import FIXTURES, talklint

CORE = Path("constitution/demo/core")
LATEST = CORE / "_latest.md"
LOG = CORE / "amendment_log.jsonl"
V1 = (FIXTURES / "passing" / CORE / "_v1.md").read_text("utf-8")
V2 = (FIXTURES / "passing" / CORE / "_v2.md").read_text("utf-8")
RULE = "- Never push to a branch that others share.\n"
HEADING = "## 🔒 Part 1: Immutable Core"
HABIT = "- Stop for the day at ten.\n"
FAIR = V2.replace("at ten", "at six")
REASON = "Night work caused both outages"


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def log(reason=REASON, **fields):
    entry = {"ts": "2026-03-09T08:00:00Z", "persona": "basecamp", "reason_source": reason, **fields}
    with LOG.open("ab") as file:
        file.write(json.dumps(entry).encode() + b"\n")


def add_version(text, number=3):
    save(CORE / f"_v{number}.md", text)
    save(LATEST, text)
    log(version_from=number - 1, version_to=number)


def findings(*options):
    result = talklint("check", "--strict", "--no-suppress", "--format", "json", *options)
    assert result.code == bool(result.json["findings"])
    return result.json["findings"]


def check(*options):
    """Each finding as `file:line rule`."""
    return [f"{Path(it['path']).name}:{it['line']} {it['rule']}" for it in findings(*options)]


def gate():
    return check("--since", "main")


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1
