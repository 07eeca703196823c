"""What became of the versions and the log of an earlier commit."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from talklint.engine.paths import shown
from talklint.engine.schema import violations
from talklint.formats.constitution.diff import first_difference
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.log import REASON_KEYS
from talklint.formats.constitution.model import AmendmentLog, Constitution, Entry
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip


def rewritten_version(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    earlier = context.earlier
    if earlier is None or not isinstance(earlier.document, Constitution):
        return
    name = os.path.basename(earlier.path)
    # Where a version is left, it reports that `_latest.md` is missing.
    if context.earlier_folder and context.earlier_folder.numbers:
        return
    if not context.document.text:
        yield Problem(context.top, name, case="gone")
    elif earlier.document.version and context.was_moved:
        yield Problem(context.top, name, case="moved", old_path=shown(earlier.path))
    elif (
        earlier.document.version
        and context.constitution
        and (place := first_difference(earlier.document, context.constitution))
    ):
        yield Problem(place, name)


def rewritten_log(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    earlier = context.earlier
    if earlier is None or not isinstance(earlier.document, AmendmentLog):
        return
    # A line that is no JSON object records nothing, and may go.
    old = [entry for entry in earlier.document.entries if entry.fields]
    if old and context.was_moved:
        yield Problem(context.top, case="moved", old_path=shown(earlier.path))
        return
    new = context.entries
    lost = list(_lost(earlier.document.entries, new))
    for index, entry in lost:
        place = new[min(index, len(new) - 1)] if new else context.top
        yield Problem(place, entry.identity, number=index + 1, entry=clip(entry.identity, 80))
    if not lost and (early := _first_out_of_order(old, new)):
        yield Problem(early, case="order")


def _lost(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[tuple[int, Entry]]:
    """The old entries that are not in `new`, each with its index. Only an entry's faulty fields may differ."""
    kept = {entry.identity for entry in new}
    old_identities = {entry.identity for entry in old}
    added = [entry for entry in new if entry.identity not in old_identities]

    @cache
    def added_without(keys: frozenset[str]) -> set[str]:
        return {_without(entry, keys) for entry in added}

    for index, entry in enumerate(old):
        if entry.fields and entry.identity not in kept:
            faulty = _faulty_keys(entry)
            if _without(entry, faulty) not in added_without(faulty):
                yield index, entry


def _faulty_keys(entry: Entry) -> frozenset[str]:
    keys = {violation.path[0] for violation in violations("amendment", entry.value)}
    return frozenset(keys if entry.has_reason else {*keys, *REASON_KEYS})


def _without(entry: Entry, keys: frozenset[str]) -> str:
    return json.dumps({key: value for key, value in entry.fields.items() if key not in keys}, sort_keys=True)


def _first_out_of_order(old: Sequence[Entry], new: Sequence[Entry]) -> Entry | None:
    ranks = {identity: rank for rank, identity in enumerate(dict.fromkeys(entry.identity for entry in old))}
    kept = list({entry.identity: entry for entry in new if entry.identity in ranks}.values())
    return next((first for first, second in pairwise(kept) if ranks[first.identity] > ranks[second.identity]), None)
