"""`--since REF`: only the findings that REF didn't have."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from talklint.engine.base_config import BaseConfigs, Weakening, weakenings
from talklint.engine.changes import ChangeSet, without_line_ends
from talklint.engine.compare import new_findings
from talklint.engine.config import Configs
from talklint.engine.discovery import Target
from talklint.engine.format import Earlier
from talklint.engine.linter import Linter, Outcome, Parsed, own_findings
from talklint.engine.paths import shown
from talklint.engine.recognition import claimed_as
from talklint.model.errors import Unreadable
from talklint.model.finding import Amendment, Finding, Problem, Report, in_order
from talklint.model.span import Span
from talklint.text.source import BOM, Source, with_lf

# <<<<<<< ours, perhaps ||||||| base, ======= theirs, >>>>>>>
_CONFLICT = re.compile(r"(?ms)^<{7}[^\n]*\n(?>((?:(?!^<{7}).)*?)^={7}\n)((?:(?!^<{7}).)*?)^>{7}[^\n]*\n?")
_BASE_OF_CONFLICT = re.compile(r"(?ms)^\|{7}.*")
_LONE_MARKER = re.compile(r"(?m)^(?:<{7}|>{7}).*")


class Baseline:
    """Checks files against what they were at the base, under the base's configuration."""

    def __init__(self, linter: Linter) -> None:
        assert isinstance(linter.configs, BaseConfigs)
        self._linter = linter
        self._configs = linter.configs
        self._past = linter.configs.base
        self._past_linter = Linter(linter.formats, linter.settings._replace(since=None), self._past)
        self._past_linter.configs = linter.configs

    def select(self, paths: Sequence[str]) -> tuple[list[Target], int, list[Finding]]:
        """The files to check, how many others there are, and what the change has weakened in the configuration."""
        changes = ChangeSet(self._linter, self._configs, paths)
        targets, unchanged = changes.select()
        later = Configs(self._linter.settings, self._linter.workspace)
        # A configuration that is missing or mistyped stops the run, as it will stop the next.
        _ = later.for_path(paths[0]).rules
        by_folder = {os.path.dirname(path): path for path in changes.configurations()}
        findings = [it for path in by_folder.values() for it in self._weakened(path, later, changes.present)]
        return targets, unchanged, findings

    def _weakened(self, path: str, later: Configs, present: Mapping[str, Target]) -> Iterator[Finding]:
        formats, files = self._linter.formats, self._linter.workspace
        old, new = self._configs.for_folder(os.path.dirname(path)), later.for_file(path)
        found = list(weakenings(old, new, [format.config_key for format in formats]))
        # A pattern or a title that claims more files may take one from its own format.
        found = found or [
            Weakening("reread", shown(file))
            for file, target in present.items()
            if target.format
            and later.for_file(file) is new
            and claimed_as(formats, file, later, files) != target.format
        ]
        source = Source(files.read(path) if files.is_file(path) else b"")
        for case, key, value in found:
            name = key.rpartition(".")[2]
            at = source.text.find(name, max(source.text.find(key.partition(".")[0]), 0))
            place = Span(at, at + len(name)) if at >= 0 else Span(0, 0)
            yield from own_findings("weakening", Problem(place, key, case=case, value=value), path, source, old)

    def check(self, target: Target, data: bytes | None) -> Report:
        path = os.path.abspath(target.path)
        if not self._past.snapshots:
            self._past.include(os.path.dirname(path))
        old_path = self._configs.old_paths.get(path, path)
        old = self._past.read(old_path) if self._past.had(old_path) and self._past.is_file(old_path) else None
        versions = self._versions(old_path, old, target)
        if target.gone and not (versions and self._linter.workspace.is_file(path)):
            return self._deletion(target.path, old_path, versions)
        parsed = self._linter.parse(target.path, data, only_ours=not target.named)
        # What the base checked is still checked, whatever its name or its title has become.
        if versions and (parsed is None or (isinstance(parsed, Parsed) and parsed.format != versions[0].format)):
            parsed = self._linter.parse(target.path, data, versions[0].format)
        if isinstance(parsed, Outcome):
            # Nobody can tell what a change did to a file that can't be read.
            new = self._content(path, data)
            if old is not None and new is not None and without_line_ends(new) == without_line_ends(old):
                return Report(1, [], preexisting=len(parsed.findings))
            is_emptied = new is not None and not new.removeprefix(BOM.encode()).strip()
            report = self._deletion(target.path, old_path, versions if is_emptied else [])
            return report._replace(files=1, findings=parsed.findings + report.findings)
        versions = [it for it in versions if parsed and parsed.format.handler().is_same(it.document, parsed.document)]
        if parsed is None or (target.gone and not versions):
            return Report(0, [])
        report, config = self._compare(target, parsed, old_path, old, versions), self._configs.for_file(path)
        # A file that no walk finds any more could take any fault in the next change.
        if target.gone and self._past.resolved(old_path) == old_path and not config.matches("exclude", path):
            unfound = Problem(Span(0, 0), case="unfound")
            report.findings[:0] = own_findings("weakening", unfound, path, parsed.source, config)
        return report

    def _content(self, path: str, data: bytes | None) -> bytes | None:
        with suppress(Unreadable):
            return self._linter.workspace.read(path) if data is None else data
        return None

    def _deletion(self, path: str, old_path: str, versions: list[Parsed]) -> Report:
        if not versions:
            return Report(0, [])
        losses = [finding for version in versions for finding in self._losses(path, old_path, version)]
        amendments = self._amendments(path, self._emptied(old_path, versions[0]), self._earlier(old_path, versions[0]))
        return Report(1, _without_repeats(losses), amendments=amendments)

    def _amendments(self, path: str, parsed: Parsed, earlier: Earlier[Any] | None) -> list[Amendment]:
        found = parsed.format.handler().amendments(self._linter.context(path, parsed, earlier), self._past)
        return [amendment._replace(path=shown(amendment.path)) for amendment in found if amendment.items]

    def _compare(
        self, target: Target, parsed: Parsed, old_path: str, old: bytes | None, versions: list[Parsed]
    ) -> Report:
        earliers = [self._earlier(old_path, version) for version in versions]
        outcomes = [self._linter.judge(target.path, parsed, earlier) for earlier in earliers]
        outcomes = outcomes or [self._linter.judge(target.path, parsed)]
        findings = _without_repeats([finding for outcome in outcomes for finding in outcome.findings])
        if old and not _is_text(old):
            # The words of a damaged file can't be compared, so only what is missing altogether counts.
            lost = {it.message for version in versions for it in self._losses(target.path, old_path, version)}
            findings = [
                it for it in findings if it.message in lost or not self._compares_versions(it, target.path, parsed)
            ]
        # A fault that a comment still hides uses up its own allowance, and so covers for no copy of it.
        new = [*outcomes[0].hidden, *findings]
        for earlier in earliers:
            new = new_findings(earlier.findings, new)
        new = [finding for finding in new if finding not in outcomes[0].hidden]
        amendments = self._amendments(target.path, parsed, next(iter(earliers), None))
        return Report(1, new, outcomes[0].suppressed, len(findings) - len(new), amendments=amendments)

    def _versions(self, path: str, data: bytes | None, target: Target) -> list[Parsed]:
        """What the file was: nothing, one document, or one for each side of a conflict that was committed."""
        if data is None:
            return []
        parsed = self._past_linter.parse(path, data, only_ours=not target.named)
        if not isinstance(parsed, Outcome):
            return [parsed] if parsed else []
        sides = (self._past_linter.parse(path, side.encode(), only_ours=True) for side in _salvaged(data))
        return [side for side in sides if isinstance(side, Parsed)]

    def _earlier(self, path: str, version: Parsed) -> Earlier[Any]:
        outcome = self._past_linter.judge(path, version)
        return Earlier(version.document, [*outcome.findings, *outcome.hidden], path, self._past)

    def _losses(self, path: str, old_path: str, version: Parsed) -> list[Finding]:
        """What deleting the file would lose, by the rules that compare it with what it was."""
        findings = self._linter.judge(path, self._emptied(path, version), self._earlier(old_path, version)).findings
        return [finding for finding in findings if self._compares_versions(finding, path, version)]

    def _emptied(self, path: str, version: Parsed) -> Parsed:
        vocabulary = self._linter.configs.for_file(path).vocabulary
        return Parsed(version.format, Source(b""), version.format.handler().read("", path, vocabulary))

    def _compares_versions(self, finding: Finding, path: str, parsed: Parsed) -> bool:
        return parsed.format.handler().compares_versions(self._linter.configs.for_file(path).rules[finding.rule], path)


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    return in_order(dict.fromkeys(findings))


def _is_text(data: bytes) -> bool:
    with suppress(Unreadable):
        return bool(Source(data))
    return False


def _salvaged(data: bytes) -> list[str]:
    """The texts in a file that is damaged, or that holds the two sides of a conflict."""
    text = with_lf(data.replace(b"\0", b"").decode(errors="ignore"))
    ours = _CONFLICT.sub(lambda conflict: _BASE_OF_CONFLICT.sub("", conflict[1]), text)
    theirs = _CONFLICT.sub(lambda conflict: conflict[2], text)
    return [_LONE_MARKER.sub("", side) for side in dict.fromkeys((ours, theirs))]
