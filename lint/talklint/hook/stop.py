"""When an agent would stop: keep it working while a record that it changed fails, or its conclusion is not saved."""

import os
import re
from collections.abc import Iterator

from talklint.catalogue import say
from talklint.engine.config import Config, Settings
from talklint.engine.linter import Linter
from talklint.engine.paths import shown
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.model import Conclusion, Discussion
from talklint.hook import fitted
from talklint.hook.after_tool import report_on
from talklint.hook.changes import at_base, changed_since, watched_files
from talklint.hook.clients import Answer, Event
from talklint.hook.journal import Journal
from talklint.model.errors import Refused
from talklint.text.fold import fold
from talklint.text.markdown import FOOTNOTE_MARK

_MOST_BLOCKS = 3
_LAYERS = 3
_NOT_WORDS = re.compile(rf"{FOOTNOTE_MARK}|&#?\w+;|<br ?/?>|[\W_]")


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    config = Linter(FORMATS, at_base(os.path.join(event.folder, ""), journal, settings)).configs.for_folder(os.curdir)
    lang, blocks = config.lang, journal.all("blocks").get(event.agent, 0)
    reports = _of_background_commands(event, journal, settings)
    causes = [report.partition("\n")[0] for report in reports]
    notes, records = [], list(_records(event, journal))
    for path in records:
        report, cause, note = _verdict(path, event, at_base(path, journal, settings), blocks > 0)
        reports += filter(None, [report])
        causes += [f"{shown(path)}: {cause}"] * bool(report)
        notes += filter(None, [note])
    if not reports and not event.agent and _is_unsaved(event.message, config, records, journal):
        reports, causes = [say("hook.unsaved", lang)], [say("hook.unsaved-cause", lang)]
    if reports and blocks < _MOST_BLOCKS:
        journal.note("blocks", event.agent, blocks + 1)
        return Answer(fitted(say("hook.blocked", lang, count=blocks + 1, most=_MOST_BLOCKS), reports, lang))
    journal.note("blocks", event.agent, None)
    # What a subagent leaves is the main agent's to answer for.
    if event.agent:
        return Answer()
    # The user now knows how each record stands, so it is not raised again until the agent next changes it.
    for path in records if "subagent" not in event.running else ():
        journal.note("records", path, None)
    gave_way = [say("hook.gave-way", lang, most=_MOST_BLOCKS), *causes] if reports else []
    return Answer(to_user="\n".join((*gave_way, *notes)))


def _of_background_commands(event: Event, journal: Journal, settings: Settings) -> list[str]:
    """Such a command goes on after its tool call, so what it changed is looked for once it has ended."""
    began = journal.all("background")
    if not began or event.running or event.agent:
        return []
    for call in began:
        journal.note("background", call, None)
    report = report_on(changed_since(min(began.values()), journal, settings), event, journal, settings)
    return [report] if report else []


def _records(event: Event, journal: Journal) -> Iterator[str]:
    """Those that the agent changed, and for the main agent also those of subagents that have all ended."""
    answers_for_all = not event.agent and "subagent" not in event.running
    for path, agents in journal.all("records").items():
        if (answers_for_all or event.agent in agents) and os.path.isfile(path):
            yield path


def _verdict(path: str, event: Event, settings: Settings, was_blocked: bool) -> tuple[str, str, str]:
    """What the agent has to mend, its cause in one line, and anything else that the user should know."""
    from talklint.formats.discussion.selfcheck import self_check
    from talklint.formats.discussion.worksheet import self_check_lines
    from talklint.reporters.terminal import one_line

    try:
        check = self_check(path, settings)
    except Refused as refusal:
        return "\n".join(map(one_line, refusal.findings)), "; ".join(it.message for it in refusal.findings), ""
    lang = check.config.lang
    if check.passed or check.review.problem:
        key = "hook.passed" if check.passed else "hook.unreviewed"
        note = say(key, lang, path=check.path, kind=check.review.describe(lang), problem=check.review.problem)
        return "", "", note if was_blocked or not check.passed else ""
    if check.record.draft and _may_stay_a_draft(check.record, event):
        return "", "", ""
    failures = check.failures if check.record.concluded else []
    cause = "; ".join(it.message for it in failures[:3]) or say("selfcheck.unconcluded", lang)
    return "\n".join(self_check_lines(check)), cause, ""


def _may_stay_a_draft(record: Discussion, event: Event) -> bool:
    """The protocol waits for the user only until the talk begins. Subagents may each add a turn."""
    has_begun = any(not turn.by_host for phase in record.phases for turn in phase.turns)
    return not has_begun or bool(event.agent) or "subagent" in event.running


def _is_unsaved(message: str, config: Config, records: list[str], journal: Journal) -> bool:
    """Whether the message gives a three-layer conclusion that no record holds."""
    if not config.vocabulary.has("consensus", fold(message)):
        return False
    from talklint.formats.discussion.reader import read_record

    # Without a title before it, the message's first line would be read as one.
    given = read_record(f"# Mengdie\n\n{message}", config.vocabulary).conclusions
    if not given or not given[-1].consensus or (len(given[-1].layers) < _LAYERS and not given[-1].views):
        return False
    configs = Linter(FORMATS, Settings(config=config.path)).configs
    paths = (it for it in (*records, *watched_files(journal)[1]) if claimed_as(FORMATS, it, configs) == DISCUSSION)
    return not any(_holds(path, given[-1]) for path in paths)


def _holds(path: str, conclusion: Conclusion) -> bool:
    with open(path, encoding="utf-8", errors="replace") as file:
        saved = _NOT_WORDS.sub("", fold(file.read()))
    claims = (conclusion.consensus, *(it.view for it in conclusion.views))
    return all(_NOT_WORDS.sub("", fold(it.text)) in saved for it in claims if it)
