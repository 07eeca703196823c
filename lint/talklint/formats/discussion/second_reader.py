"""The second reader: a model that is given a record in a fresh context, and objects to what misreports it."""

import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from talklint.catalogue import data_file, read_toml, say
from talklint.engine.config import Settings
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.model.errors import UsageError
from talklint.model.finding import ERROR, Finding
from talklint.model.span import Located
from talklint.text.fold import fold
from talklint.text.source import Source
from talklint.text.terminal import printable
from talklint.text.words import clip

NONE, REVIEWED, FAILED = "none", "reviewed", "failed"
OBJECTION = "second-reader"
"""What an objection has in place of a rule's name."""
_DATA = "discussion/wording/second-reader"
_LONGEST_REASON = 600
# What an agent's command line would act on before its model reads it: @file, $skill, <tag>
_MARKUP = re.compile(r"[@<]|\$(?!\d)")
# ```json ... ```
_FENCED = re.compile(r"^ *```\w*\s*(\{.*\})\s*```", re.DOTALL | re.MULTILINE)


class Review(NamedTuple):
    state: str = NONE
    """`none` if there is no reader or it was not asked, `reviewed`, or `failed` if it gave no usable answer."""
    problem: str = ""
    """Why it failed."""
    objections: Sequence[Finding] = ()

    def to_data(self) -> dict[str, Any]:
        return {**self._asdict(), "objections": [{"id": it.subject, **it.to_data()} for it in self.objections]}

    def describe(self, lang: str) -> str:
        """Which kind of pass it allows, or why it failed."""
        return say(f"review.{self.state}", lang, problem=self.problem)


def reader_of(settings: Settings) -> str | None:
    """The preset or the command line that the user has chosen. No file of a repository can choose it."""
    reader = (settings.reviewer or os.environ.get("TALKLINT_REVIEWER", "")).strip()
    return None if reader in ("", NONE) else reader


def review(evidence: Evidence, suspicions: Sequence[Finding], path: str, source: Source, settings: Settings) -> Review:
    """Ask the reader of `settings`, unless it has answered the same sheet before."""
    from talklint.engine.cache import key_of, recall, remember

    record, reader, lang = evidence.record, reader_of(settings) or "", settings.lang or "en"
    talk: dict[str, Located] = {f"silent:{it.name}": it for it in record.header.participants}
    talk["free"] = next((phase.title for phase in record.phases if phase.kind == "free"), record.conclusions[0])
    places = {**evidence.by_id, **talk}
    # An answer names only ids, so a suspicion goes by that of the nearest claim.
    lines = {name: evidence.line(claim) for name, claim in evidence.by_id.items()}
    doubts = [(min(lines, key=lambda name: abs(lines[name] - it.line), default="free"), it) for it in suspicions]
    sheet = _sheet(evidence, doubts, [] if record.ended_early else list(talk))
    key = key_of(reader, data_file(_DATA)["presets"].get(reader), sheet)
    try:
        kept = recall([key]).get(key) if settings.cache else None
        reasons = _reasons(answer := kept or _ask(reader, sheet), list(places))
    except UsageError as error:
        return Review(FAILED, printable(error.message(lang)))
    if settings.cache and not kept:
        remember({key: answer})

    def objection(name: str, why: str) -> Finding:
        start, end = source.position(places[name].start), source.position(places[name].end)
        message = say("review.objection", lang, id=name, why=why)
        remedy = say("review.mend-talk" if name in talk else "review.mend-claim", lang)
        remedy += "".join(say("review.upheld", lang, **it.to_data()) for at, it in doubts if at == name)
        return Finding(path, *start, *end, OBJECTION, ERROR, message, remedy, name, excerpt=source.line(start[0]))

    return Review(REVIEWED, "", [objection(*it) for it in reasons if not (record.ended_early and it[0] in talk)])


def _sheet(evidence: Evidence, suspicions: Sequence[tuple[str, Finding]], other_ids: Sequence[str]) -> str:
    """The instructions around the data. All the record's text is in JSON strings, which nothing in it can close."""
    claims, lines = evidence.by_id.values(), evidence.record.text.split("\n")
    data = {
        "record": [line for line in lines if line.strip()],
        "claims": [{"id": it.id, "holder": it.holder, "about": it.topic or None, "text": it.text} for it in claims],
        "other_ids": other_ids,
        "suspicions": [
            {"id": name, "rule": it.rule, "warning": it.message, "in": lines[it.line - 1]} for name, it in suspicions
        ],
    }
    inert = _MARKUP.sub(lambda it: f"\\u{ord(it[0]):04x}", json.dumps(data, ensure_ascii=False, indent=1))
    return "\n".join((data_file(_DATA)["instructions"], inert, "", data_file(_DATA)["reminder"]))


def _reasons(answer: str, ids: Sequence[str]) -> list[tuple[str, str]]:
    """The id and the reason of each objection."""
    known, fenced = {fold(it): it for it in ids}, _FENCED.search(answer)
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        if isinstance(objections := json.loads(fenced[1] if fenced else answer)["objections"], list):
            if unknown := [_one_line(it["id"], 40) for it in objections if fold(it["id"]) not in known]:
                raise UsageError("review.unknown-id", id=unknown[0])
            return [(known[fold(it["id"])], _one_line(it["why"])) for it in objections]
    raise UsageError("review.malformed", answer=_one_line(answer, 120))


def _one_line(text: str, width: int = _LONGEST_REASON) -> str:
    """A reader's words, with nothing that a terminal would obey or fail to print."""
    return printable(clip(text.encode(errors="replace").decode(), width))


def _ask(reader: str, sheet: str) -> str:
    """What the reader prints. A preset runs in a folder that holds only the files which switch its features off."""
    import tempfile
    from pathlib import Path

    preset = data_file(_DATA)["presets"].get(reader, {})
    # Should the reader start talklint, through a hook or otherwise, that talklint asks nobody.
    environment = os.environ | preset.get("environment", {}) | {"TALKLINT_REVIEWER": NONE}
    try:
        program, *arguments = [reader, *preset["arguments"], *_servers_off(reader)] if preset else _split(reader)
        with tempfile.TemporaryDirectory(prefix="talklint-", ignore_cleanup_errors=True) as folder:
            for name, text in preset.get("files", {}).items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text(text, "utf-8")
            return _output([_located(program), *arguments], sheet, folder if preset else None, environment)
    except (OSError, ValueError) as error:
        raise UsageError("review.not-started", reader=clip(reader, 80), detail=error) from None


def _servers_off(reader: str) -> list[str]:
    """Codex has no switch for all of the user's MCP servers, so each is named."""
    path = os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), "config.toml")
    servers = read_toml(path).get("mcp_servers", ()) if reader == "codex" and os.path.exists(path) else ()
    return [f"--config=mcp_servers.{name}.enabled=false" for name in servers]


def _split(command: str, windows: bool = os.name == "nt") -> list[str]:
    """The words of a command line. On Windows a backslash is part of a path, and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if windows else "\\"
    return list(words)


def _located(program: str) -> str:
    """The program's file, such as `claude.cmd`. Windows by itself would run one that a repository holds."""
    import shutil

    folders = [""] if os.path.dirname(program) else filter(os.path.isabs, os.get_exec_path())
    endings = [*os.environ.get("PATHEXT", "").split(";"), ""]
    found = (shutil.which(os.path.join(folder, program + ending)) for folder in folders for ending in endings)
    if path := next(filter(None, found), None):
        return path
    raise UsageError("review.not-found", program=program)


def _output(command: list[str], sheet: str, folder: str | None, environment: Mapping[str, str]) -> str:
    import subprocess
    import sys
    from tempfile import TemporaryFile

    seconds = float(environment.get("TALKLINT_REVIEWER_TIMEOUT") or data_file(_DATA)["seconds"])
    # These are files because a pipe stays open for as long as any child of the reader lives.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(sheet.encode(errors="replace"))
        given.seek(0)
        process = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, cwd=folder, env=environment, start_new_session=True
        )
        try:
            code = process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise UsageError("review.too-slow", seconds=f"{seconds:g}") from None
        finally:
            # An agent's command is often a shim, so its children must end too.
            if process.poll() is None:
                if sys.platform == "win32":
                    subprocess.run([_located("taskkill"), "/F", "/T", "/PID", str(process.pid)], capture_output=True)
                else:
                    os.killpg(process.pid, 9)
                process.kill()
                process.wait()
        out.seek(0)
        err.seek(0)
        answer, complaint = (it.read().decode("utf-8-sig", "replace").strip() for it in (out, err))
    if code:
        raise UsageError("review.exited", code=code, detail=_one_line(f"{answer[-150:]} {complaint[-300:]}"))
    return answer
