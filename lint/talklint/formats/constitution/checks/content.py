"""What a version says, against the versions before it."""

import os
from collections.abc import Iterator, Mapping

from talklint.catalogue import Term
from talklint.engine.paths import shown
from talklint.formats.constitution.core import CoreGuard
from talklint.formats.constitution.creed import is_slot, statements
from talklint.formats.constitution.diff import Change, changes, digest, words_of
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.places import LATEST_FILE, version_file
from talklint.formats.constitution.reader import blind_spots
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip

_BASE = Term("amend.base")


def missing_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document, single = context.constitution, context.single
    if single and single.form == "configured" and not (single.core or single.unwritten or context.was_moved):
        yield Problem(context.top)
    if document is None or context.version != 1 or context.folder.persona:
        return
    if not document.core:
        yield Problem(context.top)
    elif not any(section.children for section in document.core):
        yield Problem(document.core[0], case="empty")


def missing_blind_spots(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    if context.single and context.single.form == "persona":
        sections = blind_spots(context.single, context.vocabulary)
        if not sections:
            yield Problem(context.top)
        elif all(section.level and not statements(section.children) for section in sections):
            yield Problem(sections[0], case="empty")


def changed_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document, before = context.constitution or context.single, context.single_before
    if document is None or (context.single and not before):
        return
    owner = context.folder.actor
    if before and context.earlier:
        owner = str(
            (before.form == "persona" and before.fields.get("persona")) or os.path.basename(context.earlier.path)
        )
        yield from _of_whole_file(context, before, document, context.earlier.path)
        if not document.text or document.form != before.form:
            return
    guard = CoreGuard.for_actor(owner, rule.options["retracted"], context.vocabulary)
    blocks = {block.key: block for block in flattened(document.blocks)}
    headings = {block.children[0].key: block for block in blocks.values() if block.level and block.children}
    whole_text = digest(document)
    problems: dict[str, Problem] = {}
    for baseline in [before] if before else _baselines(context, guard):
        source = _BASE if before else version_file(baseline.version) if baseline.version else LATEST_FILE
        for change in guard.breaches(baseline, document):
            item = change.old or change.new
            assert item
            subject = "\n".join(block.wording if block else "" for block in (change.parent, change.old, change.new))
            # A section that is gone hides whatever else is done to its items.
            subject += whole_text if item.level and not change.new else ""
            case, place = _fate(change, blocks, headings)
            if item.level and (note := next((it for it in document.unwritten if it.key == item.key), None)):
                case, place = "unwritten", (*note.children, note)[0]
            case = "added" if baseline.form == "persona" and not change.old else case
            problem = Problem(place or context.top, subject, case=case, item=clip(item.text, 80), source=source)
            problems.setdefault(subject, problem)
    yield from problems.values()


def _of_whole_file(
    context: ConstitutionContext, before: Constitution, document: Constitution, old_path: str
) -> Iterator[Problem]:
    """A single file is the only copy, so it is guarded even if it has no core."""
    # The folders above `letters/<persona>` may be renamed.
    old_place, place = (os.path.abspath(path).split(os.sep)[-3:] for path in (old_path, context.path))
    if not document.text:
        yield Problem(context.top, "deleted", case="deleted")
    elif old_place != place:
        yield Problem(context.top, "relocated", case="relocated", old_path=shown(old_path))
    elif _is_overwritten(before, document):
        yield Problem(context.top, digest(document), case="overwritten")
    elif before.form == "persona" and (early := _out_of_order(before, document)):
        yield Problem(early, early.wording, case="reordered", item=clip(early.text, 80), source=_BASE)


def _is_overwritten(before: Constitution, document: Constitution) -> bool:
    """Whether the file is a blank template again, or none of its items is left, not even reworded."""
    if before.title and document.title and is_slot(document.title) and not is_slot(before.title):
        return True
    # Two files may well have the same note for a creed.
    notes = {block.start for block in flattened(before.unwritten)}
    old = [block._replace(children=()) for block in statements(before.blocks) if block.start not in notes]
    new = [block._replace(children=()) for block in statements(document.blocks)]
    wordings = "\n".join(block.wording for block in new)
    if not old or not {it.key for it in old}.isdisjoint(it.key for it in new) or old[0].wording in wordings:
        return False
    pairs = ((words_of(it.old), words_of(it.new)) for it in changes(old, new) if it.old and it.new)
    return not any(2 * len(first & second) > max(len(first), len(second)) for first, second in pairs)


def _out_of_order(before: Constitution, document: Constitution) -> Block | None:
    """The first item of a creed that has changed places. Its prose may speak of "the first" and "the second"."""
    old, new = ({block.key: block for block in reversed(statements(it.core))} for it in (before, document))
    was, now = (sorted(old.keys() & new.keys(), key=lambda key: it[key].start) for it in (old, new))
    return next((new[key] for key, expected in zip(now, was, strict=True) if key != expected), None)


def _baselines(context: ConstitutionContext, guard: CoreGuard) -> Iterator[Constitution]:
    """The documents whose cores bind this one."""
    if baseline := context.folder.baselines(guard)[context.number_before]:
        yield baseline
    # An item that was added to `_latest.md` alone is in no version.
    earlier = context.earlier_folder
    if earlier and earlier.latest and guard.keeps(earlier.baselines(guard)[earlier.newest], earlier.latest):
        yield earlier.latest


def _fate(
    change: Change, blocks: Mapping[tuple[str, str], Block], headings: Mapping[tuple[str, str], Block]
) -> tuple[str, Block | None]:
    """What became of an item, and where, given the new text's blocks by key and its headings by their first item's."""
    old, new = change.old, change.new
    if old is None:
        return "exception", new
    if old.key in blocks:
        return "moved", blocks[old.key]
    first_item = old.children[0].key if old.children else ("", "")
    if old.level and (renamed := new or headings.get(first_item)):
        return "heading", renamed
    if new is None:
        # What stood under a block that is gone now stands in its place.
        return "gone", blocks.get(first_item, change.place)
    return ("" if new.kind == old.kind else "hidden"), new


def large_amendment(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document = context.constitution
    before, amendments = _amended_from(context)
    if document is None or before is None or not amendments:
        return
    found = list(changes(before.periphery, document.periphery))
    count = sum(1 if it.old and it.new else _item_count(it.old or it.new) for it in found)
    allowed = rule.options["max-items"] * amendments
    if count > allowed:
        places = [change.place for change in found if change.place]
        yield Problem(
            min(places, key=lambda it: it.start, default=context.top), digest(document), count=count, allowed=allowed
        )


def _item_count(block: Block | None) -> int:
    """A section that is added or removed counts as the items in it."""
    return max(1, sum(map(_item_count, block.children))) if block and block.level else 1


def _amended_from(context: ConstitutionContext) -> tuple[Constitution | None, int]:
    """The text that the document amends, and how many amendments lie between them."""
    folder, earlier = context.folder, context.earlier_folder
    entries = len(folder.explanations.get(context.version, ()))
    if (
        earlier
        and not context.version
        and earlier.newest == folder.newest
        and len(folder.reasons) > len(earlier.reasons)
    ):
        return earlier.latest, min(len(folder.reasons) - len(earlier.reasons), entries)
    return folder.version(context.number_before), max(entries, 1) if context.version else entries
