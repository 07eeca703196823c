"""What a changed record must get past: it reads back as it was meant, its quotes hold, and it adds no fault."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from talklint.engine.format import Data
from talklint.engine.linter import Linter, Parsed
from talklint.engine.paths import shown
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.evidence.citing import checked_quotes, citation_edits
from talklint.formats.discussion.evidence.claims import POSITION, VIEW, claim_id
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.evidence.sheet import ClaimSheet
from talklint.formats.discussion.model import CONSENSUS, Discussion
from talklint.formats.discussion.selfcheck import self_check
from talklint.model.errors import Refused
from talklint.model.finding import OFF, Finding
from talklint.model.span import Edit
from talklint.text.source import Source
from talklint.text.words import clip
from talklint.writing.gate import admitted, differences

_UNCITED = "uncited-claim"


class Entry(NamedTuple):
    """A turn in its phase or, with no `turn`, a skip note."""

    speaker: str
    phase: str
    turn: Data | None


class Attempt(NamedTuple):
    """One way to change a record."""

    edits: Sequence[Edit]
    meant: Data
    """What the record must then say. Only the claims that are being written have keys for their evidence."""
    quotes: Mapping[str, Sequence[str]] = {}
    """Further evidence, by the id of its claim."""
    report: Mapping[str, Any] = {}
    """The fields of `Saved` that say what the change did."""


class Saved(NamedTuple):
    """A record as it was read back, and what the write did."""

    path: str
    record: Discussion
    findings: Sequence[Finding] = ()
    """Those that it added."""
    entries: Sequence[Entry] = ()
    """Where each new turn or skip note went."""
    replaced: Sequence[str] = ()
    """The text that a new conclusion took the place of."""
    changed: bool = True
    """False if the record already held all that was given."""
    round: int = 0
    """The number of the encore round that was given."""


def record_in(parsed: Parsed) -> Discussion:
    assert isinstance(parsed.document, Discussion)
    return parsed.document


def without_evidence(value: Any, *more_keys: str) -> Any:
    if isinstance(value, dict):
        kept = (key for key in value if not key.endswith("evidence") and key not in more_keys)
        return {key: without_evidence(value[key], *more_keys) for key in kept}
    return [without_evidence(item, *more_keys) for item in value] if isinstance(value, list) else value


def _evidence_by_id(record: Data) -> Iterator[tuple[str, list[str] | None]]:
    for index, conclusion in enumerate(record["conclusions"]):
        yield claim_id(index, CONSENSUS), conclusion.get("consensus_evidence")
        for row, view in enumerate(conclusion.get("views", ())):
            yield claim_id(index, VIEW, row), view.get("evidence")
        for item, disagreement in enumerate(conclusion.get("disagreements", ())):
            for side, position in enumerate(disagreement["positions"]):
                yield claim_id(index, POSITION, item, side), position.get("evidence")
    for number, encore in enumerate(record["encores"], 1):
        yield f"encore-{number}", encore.get("summary_evidence")


def _comparable(record: Data) -> Any:
    """The data without evidence, notes or what the reader derives. A table with no rows is the same as none."""
    data = without_evidence(record, "title", "host", "follow_up", "silent", "amendment", "notes")
    return data | {"conclusions": [{"views": []} | each for each in data["conclusions"]]}


class Review(NamedTuple):
    """The review of one write to `path`."""

    linter: Linter
    path: str
    before: Parsed | None
    """What the file holds."""
    lang: str
    """The record's language."""

    def accepted(
        self, attempts: Iterable[Attempt], force: bool, needs_quotes: bool = False, needs_self_check: bool = False
    ) -> tuple[bytes, Saved]:
        """The bytes to save. Raise `Refused` with all that is wrong, so that one more try can mend it."""
        config, original = self.linter.configs.for_file(self.path), self.before.source if self.before else Source(b"")
        attempt, parsed = self._first_faithful(original, attempts)
        given = {name: texts for name, texts in _evidence_by_id(attempt.meant) if texts is not None}
        edits, refusals = self._citations(parsed, {**given, **attempt.quotes})
        if edits:
            _, parsed = self._first_faithful(parsed.source, [attempt._replace(edits=edits)])
        data, evidence = parsed.source.edited(()), Evidence(record_in(parsed))
        problems = [refusal.message(config.lang) for refusal in refusals]
        uncited = [claim for claim in evidence.uncited if claim.id in given] if needs_quotes else []
        if uncited and config.rules[_UNCITED].level != OFF:
            problems += ["", *ClaimSheet(evidence, config.lang).claim_and_turn_lines(uncited)]
        failures = self_check(self.path, self.linter.settings, data).failures if needs_self_check else []
        if (failures := [finding for finding in failures if finding.rule != _UNCITED]) or problems:
            key = "fails-selfcheck" if failures else "lacks-evidence" if needs_quotes else "bad-quotes"
            details = "".join(f"\n{line}" for line in problems)
            raise Refused(f"record.{key}", findings=failures, path=shown(self.path), details=details)
        added = admitted(self.linter, self.path, self.before, self.linter.judge(self.path, parsed).findings, force)
        changed = parsed.source.text != original.text
        return data, Saved(shown(self.path), evidence.record, added, changed=changed, **attempt.report)

    def _first_faithful(self, source: Source, attempts: Iterable[Attempt]) -> tuple[Attempt, Parsed]:
        """The first attempt that reads back as it was meant."""
        for attempt in attempts:
            parsed = self.linter.parse(self.path, source.edited(attempt.edits), DISCUSSION)
            if not isinstance(parsed, Parsed):
                raise Refused("save.adds-error", findings=parsed.findings if parsed else ())
            field = next(differences(_comparable(attempt.meant), _comparable(record_data(record_in(parsed)))), None)
            if field is None:
                return attempt, parsed
        raise Refused("save.unstorable" if self.before else "save.unstorable-input", field=field, path=shown(self.path))

    def _citations(self, parsed: Parsed, quotes: Mapping[str, Sequence[str]]) -> tuple[list[Edit], list[Refused]]:
        """The edits that cite each quote that holds, and what is wrong with each other one."""
        evidence = Evidence(record_in(parsed))
        found, refusals = {}, []
        for name, texts in quotes.items():
            if claim := evidence.by_id.get(name):
                true = []
                for text in texts:
                    try:
                        checked_quotes(evidence, claim, [text])
                        true.append(text)
                    except Refused as refusal:
                        refusals.append(refusal)
                found[name] = checked_quotes(evidence, claim, true)
            elif texts:
                refusals.append(Refused("record.unknown-claim", id=clip(name), ids=list(evidence.by_id)))
        return citation_edits(evidence, found, self.lang), refusals
