"""When an agent would stop: keep it working while a record that it changed fails, or its conclusion is not saved."""

import os
import re
from typing import NamedTuple

from talklint.catalogue import say
from talklint.engine.config import Config, Configs, Settings
from talklint.engine.linter import Linter
from talklint.engine.recognition import claimed_as
from talklint.formats import FORMATS
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.model import LAYERS, Conclusion, Discussion
from talklint.hook.after_tool import reports_on
from talklint.hook.changes import at_base, changed_since, watched_files
from talklint.hook.clients import Answer, Event, fitted
from talklint.hook.journal import Journal
from talklint.model.errors import Refused, UsageError
from talklint.text.fold import fold
from talklint.text.markdown import FOOTNOTE_MARK
from talklint.text.words import clip

_MOST_BLOCKS = 3
_LONGEST_CAUSE = 300
# Without this before it, the start of a message would be read as a record's title and fields.
_HEADER = "# Mengdie\n\n**Date**: today\n\n## Discussion\n\n"
_NOT_WORDS = re.compile(rf"{FOOTNOTE_MARK}|&#?\w+;|<br ?/?>|[\W_]")


class _Verdict(NamedTuple):
    report: str = ""
    """What the agent has to mend."""
    summary: str = ""
    """For the user: the cause in one line, or how the record has passed."""
    is_news: bool = False
    """Whether the user is told although the agent was never blocked."""


def respond(event: Event, journal: Journal, settings: Settings) -> Answer:
    config = Linter(FORMATS, at_base(os.path.join(event.folder, ""), journal, settings)).configs.for_folder(os.curdir)
    blocks, was_due, said = journal.take("blocks", event.agent) or (0, False, "")
    others, lang = _of_background_commands(event, journal, settings), config.lang
    records = _records(event, journal)
    verdicts = [it for path in records if (it := _verdict(path, event, at_base(path, journal, settings)))]
    if not event.agent and not any(it.report for it in verdicts):
        # Gemini CLI gives all that the agent has said since the user's prompt.
        message = event.message.removeprefix(said) if event.name == "AfterAgent" else event.message
        saved = _is_saved(message, config, records, journal)
        # Once a conclusion is due, saying no more or deleting the record does not settle it.
        if saved is False or (was_due and not saved and not verdicts):
            verdicts.append(_Verdict(say("hook.unsaved", lang), say("hook.unsaved-cause", lang)))
    faults = [it for it in (*verdicts, *others) if it.report]
    if faults and blocks < _MOST_BLOCKS:
        journal.note("blocks", event.agent, [blocks + 1, any(it.report for it in verdicts), event.message])
        heading = [say("hook.blocked", lang, count=blocks + 1, most=_MOST_BLOCKS)]
        heading += [it.summary for it in faults if len(faults) > 1]
        return Answer(fitted(["\n".join(heading), *(it.report for it in faults)], lang))
    # What a subagent leaves is the main agent's to answer for.
    if event.agent:
        return Answer()
    # The user now knows how each record stands, so it is not raised again until the agent next changes it.
    for path in records if "subagent" not in event.running else ():
        journal.note("records", path, None)
    lines = [it.summary for it in verdicts if not it.report and (blocks or it.is_news)]
    lines += _faults_of_configuration(records, settings, lang)
    lines += [say("hook.gave-way", lang, most=_MOST_BLOCKS), *(it.summary for it in faults)] if faults else []
    return Answer(to_user="\n".join(lines))


def _faults_of_configuration(records: list[str], settings: Settings, lang: str) -> list[str]:
    """The base's configuration has judged the records, so nothing else would show that today's is broken."""
    try:
        _ = [Configs(settings).for_file(path).rules for path in records]
    except UsageError as error:
        return [f"talklint: {error.message(lang)}"]
    return []


def _of_background_commands(event: Event, journal: Journal, settings: Settings) -> list[_Verdict]:
    """Such a command goes on after its tool call, so what it changed is looked for once it has ended."""
    if event.running or event.agent or not journal.all("background"):
        return []
    began = min(journal.take("background", call) for call in journal.all("background"))
    reports = reports_on(changed_since(began, journal, settings), journal, settings)
    return [_Verdict(it, it.partition("\n")[0]) for path, it in reports.items() if path not in journal.all("records")]


def _records(event: Event, journal: Journal) -> list[str]:
    """Those that the agent changed, and for the main agent also those of subagents that have all ended."""
    for_all, changed_by = not event.agent and "subagent" not in event.running, journal.all("records")
    return [path for path in changed_by if (for_all or event.agent in changed_by[path]) and os.path.isfile(path)]


def _verdict(path: str, event: Event, settings: Settings) -> _Verdict | None:
    """None for a draft that may wait."""
    from talklint.formats.discussion.selfcheck import self_check
    from talklint.formats.discussion.worksheet import self_check_lines
    from talklint.reporters.terminal import one_line

    try:
        check = self_check(path, settings)
    except Refused as refusal:
        report = "\n".join(map(one_line, refusal.findings))
        return _Verdict(report, report)
    lang = check.config.lang
    if check.review.problem:
        return _Verdict("", say("hook.unreviewed", lang, path=check.path, problem=check.review.problem), True)
    if check.passed:
        return _Verdict("", say("hook.passed", lang, path=check.path, kind=check.review.describe(lang)))
    if check.record.draft and _may_stay_a_draft(check.record, event):
        return None
    causes = [it.message for it in check.failures] if check.record.concluded else [say("selfcheck.unconcluded", lang)]
    return _Verdict("\n".join(self_check_lines(check)), f"{check.path}: {clip('; '.join(causes), _LONGEST_CAUSE)}")


def _may_stay_a_draft(record: Discussion, event: Event) -> bool:
    """The protocol waits for the user only until the talk begins. Subagents may each add a turn."""
    has_begun = any(not turn.by_host for phase in record.phases for turn in phase.turns)
    return not has_begun or bool(event.agent) or "subagent" in event.running


def _is_saved(message: str, config: Config, records: list[str], journal: Journal) -> bool | None:
    """Whether a record holds the three-layer conclusion that the message gives. None if it gives none."""
    if not config.vocabulary.has("consensus", fold(message)):
        return None
    from talklint.formats.discussion.reader import read_record

    given = read_record(_HEADER + message, config.vocabulary).conclusions
    if not given or not given[-1].consensus or (len(given[-1].layers) < len(LAYERS) and not given[-1].views):
        return None
    configs = Linter(FORMATS, Settings(config=config.path)).configs
    paths = filter(os.path.isfile, (*records, *watched_files(journal)))
    return any(claimed_as(FORMATS, path, configs) == DISCUSSION and _holds(path, given[-1]) for path in paths)


def _holds(path: str, conclusion: Conclusion) -> bool:
    with open(path, encoding="utf-8", errors="replace") as file:
        saved = _NOT_WORDS.sub("", fold(file.read()))
    claims = (conclusion.consensus, *(it.view for it in conclusion.views))
    return all(_NOT_WORDS.sub("", fold(it.text)) in saved for it in claims if it)
