"""What the page lists: the state of each inbox, dialogue, constitution and discussion."""

import os
import re
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from hashlib import sha256
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from talklint.catalogue import data_path, say
from talklint.engine.discovery import Target
from talklint.engine.linter import Linter, Parsed
from talklint.engine.paths import shown
from talklint.engine.run import combined
from talklint.formats.constitution import CONSTITUTION
from talklint.formats.constitution.amendments import amendments_of
from talklint.formats.constitution.folder import folder_in
from talklint.formats.constitution.places import folder_around, is_our_name, is_personas_own
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.selfcheck import SelfCheck, self_check_parsed
from talklint.formats.inbox.letters import Dialogue, Letters
from talklint.formats.inbox.model import Inbox, moment
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.status import InboxStatus
from talklint.formats.tree import place_of
from talklint.model.finding import ERROR, INFO, WARNING, Finding, Report
from talklint.reporters.html.discussion import FAILED, DiscussionView
from talklint.reporters.html.document import rows
from talklint.reporters.terminal import summary
from talklint.text.fold import fold
from talklint.text.source import Source
from talklint.text.terminal import printable

_LEVELS = (INFO, WARNING, FAILED, ERROR)
_TEMPLATES = data_path("reporters", "html", "templates")
# `code`, as a message has it
_CODE = re.compile(r"`([^`]+)`")


def _without_controls(value: object) -> object:
    """Escaping leaves the characters that reverse the direction of the text around them."""
    return printable(value, keep="\n\t") if isinstance(value, str) and not isinstance(value, Markup) else value


def _asset(name: str) -> dict[str, Markup]:
    """A style sheet or a script, and the hash by which the page's content policy allows it and nothing else."""
    with open(f"{_TEMPLATES}/{name}", encoding="utf-8") as file:
        text = file.read()
    return {"text": Markup(text), "hash": Markup(f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'")}


def _same_characters() -> str:
    """For the filter: each Simplified character with its Traditional forms, as `发發髮 国國`."""
    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    forms: dict[str, str] = defaultdict(str)
    for character, simple in zip(characters, fold("\n".join(characters)).split("\n"), strict=True):
        forms[simple] += character.strip(simple)
    return " ".join(simple + others for simple, others in forms.items() if others)


@cache
def environment(lang: str) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        address=lambda path: quote(os.fsencode(path)),
        with_code=lambda message: Markup(_CODE.sub(r"<code>\1</code>", escape(printable(message)))),
    )
    templates.globals.update(
        lang=lang,
        say=lambda key, **values: say(key if "." in key else f"html.{key}", lang, **values),
        moment=moment,
        rows=rows,
        unpacked=lambda data: Markup(zlib.decompress(data).decode()),
        same_characters=_same_characters,
        style=_asset("page.css"),
        script=_asset("page.js"),
    )
    return templates


class Entry(NamedTuple):
    """An item of the page: a file, or a constitution's folder. Its path is its address."""

    path: str
    title: str
    findings: list[Finding]
    facts: dict[str, Any]
    """What its section of page.html shows besides."""

    @property
    def faults(self) -> list[Finding]:
        """Its findings but the notes, the gravest first."""
        faults = (finding for finding in self.findings if finding.severity != INFO)
        return sorted(faults, key=lambda finding: -_LEVELS.index(finding.severity))

    @property
    def gravity(self) -> int:
        return max((_LEVELS.index(finding.severity) for finding in self.findings), default=0)


class Overview:
    def __init__(self, linter: Linter, lang: str) -> None:
        self._linter = linter
        self._lang = lang
        self._reports: list[Report] = []
        self._roots: set[str] = set()
        self._sections: dict[str, dict[str, Entry]] = defaultdict(dict)

    def add(self, target: Target) -> None:
        path, outcome = target.path, self._linter.lint(target.path, only_ours=not target.named)
        if outcome is None:
            return
        # The page's reader has no use for a count of what --fix would mend.
        self._reports.append(Report(1, [it._replace(fix=None) for it in outcome.findings], outcome.suppressed))
        if place := place_of(path):
            self._roots.add(place.root)
        match outcome.parsed:
            case Parsed(document=Inbox() as inbox, source=source) if not (inbox.is_dialogue and outcome.findings):
                self._roots.add(root_of(path))
                if not inbox.is_dialogue:
                    self._add_inbox(path, inbox, source, outcome.findings)
            case Parsed(document=Discussion() as record) as parsed:
                # The self-check disregards ignore comments, and judges a draft as if it were concluded.
                known = None if record.comments or record.draft else outcome.findings
                self._add_discussion(self_check_parsed(self._linter, path, parsed, known), outcome.findings)
            case Parsed(format=format, source=source) if format == CONSTITUTION:
                self._add_constitution_file(os.path.abspath(path), source, outcome.findings)
            case _:
                self._list("unread-files", path, "", outcome.findings)

    def _list(self, section: str, path: str, title: str, findings: list[Finding], **facts: object) -> None:
        self._sections[section][path] = Entry(shown(os.path.abspath(path)), title or shown(path), findings, facts)

    def _add_inbox(self, path: str, inbox: Inbox, source: Source, findings: list[Finding]) -> None:
        config = self._linter.configs.for_file(path)
        status = InboxStatus(path, inbox, config.vocabulary)
        title = status.owner and say("html.inbox-of", self._lang, name=status.owner)
        limit = config.rules["unread-backlog"].options["max-unread"]
        waiting = [it for it in status.dings if not it.is_settled]
        # A ding that is shown says more than a line of its keys would.
        lines = {n for it in waiting for n in range(source.position(it.ding.start)[0], source.position(it.ding.end)[0])}
        findings = [it._replace(excerpt="") if it.line in lines else it for it in findings]
        self._list("inboxes", path, title, findings, unread=status.summary().unread, limit=limit, waiting=waiting)

    def _add_discussion(self, check: SelfCheck, findings: list[Finding]) -> None:
        record, view = check.record, DiscussionView(check, findings, self._lang)
        consensus = record.conclusions[-1].consensus if record.concluded else None
        body = environment(self._lang).get_template("discussion.html").render(view=view)
        self._list(
            "discussions",
            check.path,
            record.topic,
            view.findings,
            date=record.header.date,
            consensus=consensus.text if consensus else "",
            verdict=view.verdict,
            review=check.review.state,
            # The page of thousands of records would not fit in a small machine's memory.
            packed_body=zlib.compress(body.encode(errors="backslashreplace"), level=1),
        )

    def _add_constitution_file(self, path: str, source: Source, findings: list[Finding]) -> None:
        """A folder's files share one entry."""
        home = folder_around(path) if is_our_name(path) else path
        if home not in self._sections["constitutions"]:
            vocabulary = self._linter.configs.for_file(path).vocabulary
            folder = folder_in(self._linter.workspace, path, vocabulary)
            persona = os.path.basename(folder.path) if is_personas_own(path) else folder.persona
            title = say("html.constitution-of" if persona else "html.core-of", self._lang, name=persona or folder.actor)
            self._list(
                "constitutions",
                home,
                title if is_our_name(path) or is_personas_own(path) else "",
                [],
                version=folder.newest if is_our_name(path) else None,
                history=amendments_of(home, vocabulary),
            )
        self._sections["constitutions"][home].findings.extend(
            it._replace(excerpt="\n".join(map(source.line, range(it.line, it.end_line + 1))), excerpt_column=1)
            for it in findings
        )

    def entries(self, section: str) -> list[Entry]:
        return list(self._sections[section].values())

    @property
    def dialogues(self) -> list[Dialogue]:
        configs = self._linter.configs
        by_root = (Letters(root).dialogues(configs.for_folder(root).vocabulary) for root in sorted(self._roots))
        return [it for dialogues in by_root for it in dialogues if it.is_open]

    def summary(self, lang: str) -> str:
        return summary(combined(self._reports), lang)

    def page(self) -> Iterator[str]:
        """The page's HTML, a piece at a time."""
        return (
            environment(self._lang).get_template("page.html").generate(overview=self, now=datetime.now().astimezone())
        )
