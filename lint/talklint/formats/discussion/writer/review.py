"""What a changed record must get past: it reads back as it was meant, its quotes hold, and it adds no fault."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from talklint.engine.format import Data
from talklint.engine.linter import Linter, Parsed
from talklint.engine.paths import shown
from talklint.formats.discussion import DISCUSSION
from talklint.formats.discussion.data import record_data
from talklint.formats.discussion.evidence.citing import cite
from talklint.formats.discussion.evidence.claims import POSITION, VIEW, claim_id
from talklint.formats.discussion.evidence.proof import Evidence, evidence_of
from talklint.formats.discussion.evidence.sheet import ClaimSheet
from talklint.formats.discussion.model import CONSENSUS, Discussion
from talklint.formats.discussion.second_reader import Review
from talklint.formats.discussion.selfcheck import is_suspicion, self_check_parsed
from talklint.formats.discussion.writer.record_text import language_of
from talklint.model.errors import Refused
from talklint.model.finding import OFF, Finding
from talklint.model.span import Edit
from talklint.text.source import Source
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
    review: Review | None = None
    """For a conclusion or an encore, what came of the second reader. None if the record fails its self-check."""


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


def reviewed(
    linter: Linter,
    path: str,
    before: Parsed | None,
    attempts: Iterable[Attempt],
    force: bool,
    needs_quotes: bool = False,
    needs_self_check: bool = False,
) -> tuple[bytes, Saved]:
    """The bytes that replace `before`. Raise `Refused` with all that is wrong, so that one more try can mend it."""

    def first_faithful(source: Source, attempts: Iterable[Attempt]) -> tuple[Attempt, Parsed, Evidence]:
        """The first attempt that reads back as it was meant."""
        for attempt in attempts:
            parsed = linter.parse(path, source.edited(attempt.edits), DISCUSSION)
            if not isinstance(parsed, Parsed):
                raise Refused("save.adds-error", findings=parsed.findings if parsed else ())
            record = cast(Discussion, parsed.document)
            if (field := next(differences(_comparable(attempt.meant), _comparable(record_data(record))), None)) is None:
                return attempt, parsed, evidence_of(record)
        raise Refused("save.unstorable" if before else "save.unstorable-input", field=field, path=shown(path))

    config, original = linter.configs.for_file(path), before.source if before else Source(b"")
    attempt, parsed, evidence = first_faithful(original, attempts)
    given = {name: texts for name, texts in _evidence_by_id(attempt.meant) if texts is not None}
    edits, refusals = cite(evidence, {**given, **attempt.quotes}, language_of(evidence.record))
    if edits:
        _, parsed, evidence = first_faithful(parsed.source, [attempt._replace(edits=edits)])
    data = parsed.source.edited(())
    problems = [refusal.message(config.lang) for refusal in refusals]
    uncited = [claim for claim in evidence.uncited if claim.id in given] if needs_quotes else []
    if uncited and config.rules[_UNCITED].level != OFF:
        problems += ["", *ClaimSheet(evidence, config.lang).claim_and_turn_lines(uncited)]
    # A write with bad quotes is refused whatever the second reader says, so none is asked.
    check = self_check_parsed(linter, path, parsed, ask=not problems) if needs_quotes else None
    if check and check.review.objections:
        raise Refused("review.refused", findings=check.review.objections, path=shown(path))
    failures = check.failures if check and needs_self_check else []
    if (failures := [finding for finding in failures if finding.rule != _UNCITED]) or problems:
        key = "fails-selfcheck" if failures else "lacks-evidence" if needs_quotes else "bad-quotes"
        problems += [check.review.describe(config.lang)] if check and check.review.problem else []
        details = "".join(f"\n{line}" for line in problems)
        raise Refused(f"record.{key}", findings=failures, path=shown(path), details=details)
    findings = linter.judge(path, parsed).findings
    if check:
        # The self-check has dropped the suspicions that the reader overruled, and given the others a way out.
        findings = [it for it in findings if not is_suspicion(it, config)] + check.suspicions
    added = admitted(linter, path, before, findings, force)
    review = check.review if check and not check.failures else None
    changed = parsed.source.text != original.text
    return data, Saved(shown(path), evidence.record, added, changed=changed, review=review, **attempt.report)
