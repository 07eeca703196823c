"""What became of the files of an earlier commit."""

import os
from collections.abc import Iterator

from talklint.engine.paths import shown
from talklint.engine.schema import violations
from talklint.formats.constitution.diff import first_difference
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.log import REASON_KEYS
from talklint.formats.constitution.model import AmendmentLog, Constitution, Entry
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip

_WAKE = "amended_at_wake"


def rewritten_version(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    earlier, document = context.earlier, context.constitution
    # Where a version is left, it reports that `_latest.md` is missing.
    has_versions = context.earlier_folder and context.earlier_folder.numbers
    if earlier is None or not isinstance(earlier.document, Constitution) or has_versions or context.single:
        return
    name = os.path.basename(earlier.path)
    if not context.document.text:
        yield Problem(context.top, name, case="gone")
    elif earlier.document.version and context.was_moved:
        yield Problem(context.top, name, case="moved", old_path=shown(earlier.path))
    elif earlier.document.version and document and (place := first_difference(earlier.document, document)):
        yield Problem(place, name)


def stale_wake(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    before, document = context.single_before, context.single
    if before and document and document.form == "persona" and document.front_matter:
        wake = document.fields.get(_WAKE)
        is_amended = first_difference(before._replace(front_matter=None), document._replace(front_matter=None))
        if wake and wake == before.fields.get(_WAKE) and is_amended:
            yield Problem(document.front_matter.places[_WAKE], clip(str(wake)))


def rewritten_log(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    earlier = context.earlier
    if earlier is None or not isinstance(earlier.document, AmendmentLog):
        return
    # A line that is no JSON object records nothing, and may go. So may a copy of an entry.
    old = {entry.identity: (index, entry) for index, entry in enumerate(earlier.document.entries) if entry.fields}
    new = context.entries
    # Each old entry is looked for after the one before it.
    rest = iter(new)
    index, lost = next(((at, it) for at, it in old.values() if not any(_is_kept(it, now) for now in rest)), (0, None))
    if old and context.was_moved:
        yield Problem(context.top, case="moved", old_path=shown(earlier.path))
    elif lost and (early := next((entry for entry in new if entry.identity == lost.identity), None)):
        yield Problem(early, case="order")
    elif lost:
        place = new[min(index, len(new) - 1)] if new else context.top
        yield Problem(place, lost.identity, number=index + 1, entry=clip(lost.identity, 80))


def _is_kept(old: Entry, new: Entry) -> bool:
    """Only an entry's faulty fields may differ."""
    if old.identity == new.identity:
        return True
    faulty = {violation.path[0] for violation in violations("amendment", old.value)}
    differing = {key for key in old.fields | new.fields if old.fields.get(key, ...) != new.fields.get(key, ...)}
    return differing <= (faulty if old.has_reason else {*faulty, *REASON_KEYS})
