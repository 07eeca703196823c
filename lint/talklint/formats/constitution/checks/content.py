"""What a version says, against the versions before it."""

from collections.abc import Iterator, Mapping

from talklint.formats.constitution.core import CoreGuard
from talklint.formats.constitution.diff import Change, changes, digest
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.places import LATEST_FILE, version_file
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip


def missing_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document = context.constitution
    if document is None or context.version != 1 or context.folder.persona:
        return
    if not document.core:
        yield Problem(context.top)
    elif not any(section.children for section in document.core):
        yield Problem(document.core[0], case="empty")


def changed_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    if not (document := context.constitution):
        return
    guard = CoreGuard.for_actor(context.folder.actor, rule.options["retracted"], context.vocabulary)
    blocks = {block.key: block for block in flattened(document.blocks)}
    headings = {block.children[0].key: block for block in blocks.values() if block.level and block.children}
    whole_text = digest(document)
    problems: dict[str, Problem] = {}
    for baseline in _baselines(context, guard):
        source = version_file(baseline.version) if baseline.version else LATEST_FILE
        for change in guard.breaches(baseline, document):
            item = change.old or change.new
            assert item
            subject = "\n".join(block.wording if block else "" for block in (change.parent, change.old, change.new))
            # A section that is gone hides whatever else is done to its items.
            subject += whole_text if item.level and not change.new else ""
            case, place = _fate(change, blocks, headings)
            problem = Problem(place or context.top, subject, case=case, item=clip(item.text, 80), source=source)
            problems.setdefault(subject, problem)
    yield from problems.values()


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
    if context.version:
        return folder.version(context.number_before), folder.explanations.by_version.get(context.version, 1)
    if earlier and earlier.newest == folder.newest and (added := context.new_reason_count(earlier)) > 0:
        return earlier.latest, min(added, folder.explanations.in_place)
    return folder.version(folder.newest), folder.explanations.in_place
