"""What happens after a write, on Stop and on SessionStart."""

import os
import sys
from typing import TYPE_CHECKING, Any

from talklint.catalogue import say
from talklint.engine.config import Configs, Settings
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS

if TYPE_CHECKING:
    from talklint.formats.discussion.selfcheck import SelfCheck

Event = dict[str, Any]
BLOCK = 2


def _hand_back(*lines: str) -> int:
    from talklint.text.terminal import printable

    print(printable("\n".join(lines), keep="\n"), file=sys.stderr)
    return BLOCK


def after_write(event: Event, path: str, settings: Settings) -> int:
    configs = Configs(settings)
    if not os.path.isfile(path) or not claimed_as(FORMATS, path, configs):
        return 0
    from talklint.engine.linter import Linter
    from talklint.hook.session import Session
    from talklint.model.finding import INFO
    from talklint.reporters.terminal import one_line

    Session(event).note(os.path.abspath(path))
    outcome = Linter(FORMATS, settings).lint(path)
    rules = configs.for_file(path).rules
    findings = [
        it
        for it in (outcome.findings if outcome else ())
        if it.severity != INFO and not rules[it.rule].data.get("expected-while-writing")
    ]
    label = say("report.help", configs.for_file(path).lang)
    return _hand_back(*(f"{one_line(it)}\n  {label} {it.help}" for it in findings)) if findings else 0


def _waits_for_user(check: "SelfCheck", event: Event) -> bool:
    """The protocol pauses once, to confirm the parameters. An agent may also stop to ask something."""
    last_words = str(event.get("last_assistant_message") or "").rstrip(' \n*」”"')
    has_begun = any(not turn.by_host for phase in check.record.phases for turn in phase.turns)
    return check.record.draft and (not has_begun or last_words.endswith(("?", "？")))


def stop(event: Event, settings: Settings) -> int:
    if event.get("stop_hook_active"):
        return 0
    from talklint.formats.discussion.selfcheck import self_check
    from talklint.formats.discussion.worksheet import self_check_lines
    from talklint.hook.session import Session
    from talklint.model.errors import Refused
    from talklint.reporters.terminal import one_line

    configs = Configs(settings)
    lines: list[str] = []
    for path in Session(event).changed_records(configs):
        try:
            check = self_check(path, settings)
        except Refused as refusal:
            lines += map(one_line, refusal.findings)
            continue
        if not check.passed and not _waits_for_user(check, event):
            lines += [*self_check_lines(check), ""]
    return _hand_back(say("hook.blocked", configs.for_folder(os.curdir).lang), "", *lines) if lines else 0


def session_start(event: Event, settings: Settings) -> int:
    from talklint.hook.session import Session

    Session(event).note(None)
    config = Configs(settings).for_folder(os.curdir)
    if not (persona := os.environ.get("TALKLINT_PERSONA") or config.data.get("persona")):
        return 0
    from talklint.formats.inbox.context import ding_options
    from talklint.formats.inbox.listing import inbox_lines, inbox_listing
    from talklint.formats.inbox.writer.dings import Dings
    from talklint.text.terminal import printable

    path, inbox = Dings(settings=settings).inbox(persona)
    listing = inbox_listing(path, inbox, config.vocabulary, unread_only=True)
    if listing["dings"]:
        lines = (*inbox_lines(listing, config.lang), "", say("hook.answer", config.lang, options=ding_options(path)))
        print(printable("\n".join(lines), keep="\n"))
    return 0
