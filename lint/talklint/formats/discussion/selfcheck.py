"""The protocol's Phase 5: the check that the host runs before giving a conclusion."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from talklint.catalogue import fill, say
from talklint.engine.config import Config, Settings
from talklint.engine.linter import Linter, Parsed
from talklint.engine.paths import shown
from talklint.formats import FORMATS
from talklint.formats.discussion.evidence.claims import Claim
from talklint.formats.discussion.evidence.proof import Evidence, evidence_of
from talklint.formats.discussion.footnotes import definitions_for, without_citations
from talklint.formats.discussion.model import Discussion
from talklint.formats.discussion.progress import Schedule, Step
from talklint.formats.discussion.second_reader import REVIEWED, Review, reader_of, review
from talklint.model.errors import Unreadable, UsageError
from talklint.model.finding import ERROR, OFF, Finding, in_order
from talklint.model.rule import built_in_rules
from talklint.text.source import Source, read_bytes
from talklint.writing.language import script_of

# The items of the checklist. A rule joins one by the `self-check` key of its file.
CHECKLIST = {
    item: tuple(name for name, rule in built_in_rules().items() if rule.data.get("self-check") == item)
    for item in ("heard", "turns", "follow-ups", "free", "layers", "no-mud", "grounded", "disagreements")
}
_OF_THE_CONCLUSION = ("grounded", "disagreements")
_OF_THE_PHASES = ("heard", "turns", "follow-ups", "free")
_ON_THE_CHECKLIST = frozenset(rule for rules in CHECKLIST.values() for rule in rules)
PASSED, FAILED, WAITING, WAIVED = "passed", "failed", "waiting", "waived"


class SelfCheck(NamedTuple):
    path: str
    config: Config
    record: Discussion
    source: Source
    findings: list[Finding]
    saved: bool
    evidence: Evidence
    review: Review = Review()

    @property
    def failures(self) -> list[Finding]:
        broken = (it for it in self.findings if it.severity == ERROR or it.rule in _ON_THE_CHECKLIST)
        return [*broken, *self.review.objections]

    @property
    def suspicions(self) -> list[Finding]:
        return [it for it in self.failures if is_suspicion(it, self.config)]

    @property
    def passed(self) -> bool:
        return self.saved and self.record.concluded and not self.failures and not self.review.problem

    @property
    def conclusion(self) -> str | None:
        """The conclusion word for word, without footnote marks, once it may be given."""
        return saved_conclusion(self.record) if self.passed else None

    @property
    def claims(self) -> list[Claim]:
        return self.evidence.claims if self.record.concluded else []

    @property
    def uncited(self) -> list[Claim]:
        """The claims that need a quote before the check can pass."""
        is_required = self.record.concluded and self.config.rules["uncited-claim"].level != OFF
        return self.evidence.uncited if is_required else []

    @property
    def next_step(self) -> Step | None:
        return None if self.record.concluded else next_step(self.record, self.config)

    def checklist(self) -> Iterator[tuple[str, str, list[Finding]]]:
        """Each item with its state and its findings.

        It is passed, failed, waiting for the conclusion, waived by an early end, or off in the configuration.
        """
        for name, rules in CHECKLIST.items():
            findings = [finding for finding in self.findings if finding.rule in rules]
            if all(self.config.rules[rule].level == OFF for rule in rules):
                yield name, OFF, []
            elif not self.record.concluded and (name in _OF_THE_CONCLUSION or (name == "layers" and self.record.draft)):
                yield name, WAITING, [it for it in findings if it.rule == "placeholder"]
            elif findings:
                yield name, FAILED, findings
            elif self.record.ended_early and name in _OF_THE_PHASES:
                yield name, WAIVED, []
            else:
                # Where `uncited-claim` is off, nothing vouches for an uncited claim.
                yield name, OFF if name == "grounded" and self.evidence.uncited else PASSED, []

    def other_failures(self) -> list[Finding]:
        return [finding for finding in self.failures if finding.rule not in _ON_THE_CHECKLIST]


def is_suspicion(finding: Finding, config: Config) -> bool:
    """Whether a second reader may overrule the finding. It can't overrule an error."""
    return finding.severity != ERROR and "suspicion" in config.rules[finding.rule].data


def saved_conclusion(record: Discussion) -> str:
    """The last conclusion as the user is given it: with the footnotes that it still refers to, and no citations."""
    text = without_citations(record, record.conclusions[-1])
    mark = record.ended_early
    early_end = [say("record.ended-early", script_of(record.text[mark.start : mark.end]))] if mark else []
    return "\n\n".join(part.rstrip() for part in (*early_end, text, *definitions_for(text, record)))


def next_step(record: Discussion, config: Config) -> Step:
    return Schedule(record, config).next_step()


def self_check(path: str, settings: Settings | None = None, data: bytes | None = None, saved: bool = True) -> SelfCheck:
    """Check the file, or `data` in its place. Ignore comments are always disregarded."""
    linter = Linter(FORMATS, (settings or Settings())._replace(suppress=False, skip_unknown=False))
    return self_check_parsed(linter, path, linter.read(path, data), saved=saved)


def self_check_parsed(
    linter: Linter,
    path: str,
    parsed: Parsed,
    findings: list[Finding] | None = None,
    saved: bool = True,
    ask: bool = True,
) -> SelfCheck:
    """Check a parsed record, and `ask` the linter's second reader. Give its `findings` if no comment hid any."""
    record = parsed.document
    if not isinstance(record, Discussion):
        raise UsageError("record.not-a-record", path=shown(path))
    if findings is None:
        # A draft is judged as it would be if it were concluded now.
        as_concluded = record._replace(header=record.header._replace(in_progress=False))
        outcome = linter.judge(path, parsed._replace(document=as_concluded))
        findings = in_order((*outcome.findings, *outcome.hidden))
    config = linter.configs.for_file(path)
    check = SelfCheck(shown(path), config, record, parsed.source, findings, saved, evidence_of(record))
    return _with_review(check, linter.settings._replace(lang=config.lang), ask)


def _with_review(check: SelfCheck, settings: Settings, ask: bool) -> SelfCheck:
    """Ask the reader once only suspicions are left. Its answer replaces them; without one, each gets a way out."""
    suspicions, has_reader, lang = check.suspicions, reader_of(settings), check.config.lang
    if ask and has_reader and check.record.concluded and check.failures == suspicions:
        check = check._replace(review=review(check.evidence, suspicions, check.path, check.source, settings))
    if check.review.state == REVIEWED:
        return check._replace(findings=[it for it in check.findings if it not in suspicions])

    def advised(it: Finding) -> Finding:
        key = "review.undecided" if has_reader and not check.review.problem else "review.sure-way"
        rewording = fill(check.config.rules[it.rule].wording("suspicion"), lang, {"subject": it.subject})
        return it._replace(help=say(key, lang, help=it.help, rewording=rewording))

    return check._replace(findings=[advised(it) if it in suspicions else it for it in check.findings])


def self_check_input(data: bytes, path: str | None, settings: Settings) -> SelfCheck:
    """Standard input counts as saved if it is redirected from a file, or equals the file at `path`."""
    try:
        saved = Source(read_bytes(path)).text == Source(data).text if path else stat.S_ISREG(os.fstat(0).st_mode)
    except (Unreadable, OSError):
        saved = False
    return self_check(path or "<stdin>", settings, data, saved)
