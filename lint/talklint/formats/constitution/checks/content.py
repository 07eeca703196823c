"""What a version says, against the versions before it."""

from collections.abc import Iterator

from talklint.formats.constitution.context import ConstitutionContext
from talklint.formats.constitution.core import CoreGuard
from talklint.formats.constitution.diff import Change, changes, digest, item_count
from talklint.formats.constitution.model import Block, Constitution, flattened
from talklint.formats.constitution.places import LATEST_FILE, version_file
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip

_QUOTED_LENGTH = 80


def missing_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document = context.constitution
    if document is None or context.version != 1 or context.folder.owner.persona is not None:
        return
    if not document.core:
        yield Problem(context.top)
    elif not any(section.children for section in document.core):
        yield Problem(document.core[0], case="empty")


def changed_core(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document = context.constitution
    if document is None:
        return
    guard = CoreGuard.for_actor(context.folder.owner.actor, rule.options["retracted"], context.vocabulary)
    breaches: dict[str, tuple[Change, Constitution]] = {}
    for baseline in _baselines(context, guard):
        for change in guard.breaches(baseline, document):
            wordings = (block.wording if block else "" for block in (change.parent, change.old, change.new))
            breaches.setdefault("\n".join(wordings), (change, baseline))
    if breaches:
        explainer = _BreachExplainer(context, document)
        yield from (explainer.problem(subject, *breach) for subject, breach in breaches.items())


def _baselines(context: ConstitutionContext, guard: CoreGuard) -> Iterator[Constitution]:
    """The documents whose cores bind this one."""
    if baseline := context.folder.baseline(context.number_before + 1, guard):
        yield baseline
    # An item that was added to `_latest.md` alone is in no version.
    earlier = context.earlier_folder
    if earlier and earlier.latest:
        its_baseline = earlier.baseline(earlier.newest + 1, guard)
        if not (its_baseline and any(guard.breaches(its_baseline, earlier.latest))):
            yield earlier.latest


class _BreachExplainer:
    """Says what became of an item, and where."""

    def __init__(self, context: ConstitutionContext, document: Constitution) -> None:
        blocks = [block for _, block in flattened(document.blocks)]
        self._top = context.top
        self._digest = digest(document)
        self._by_key = {block.key: block for block in blocks}
        self._by_first_child = {block.children[0].key: block for block in blocks if block.level and block.children}

    def problem(self, subject: str, change: Change, baseline: Constitution) -> Problem:
        case, place = self._fate(change)
        block = change.old or change.new
        assert block
        # A section that is gone hides whatever else is done to its items.
        is_lost_section = block.level and not change.new
        return Problem(
            place or self._top,
            subject + self._digest if is_lost_section else subject,
            case=case,
            item=clip(block.text, _QUOTED_LENGTH),
            source=version_file(baseline.version) if baseline.version else LATEST_FILE,
        )

    def _fate(self, change: Change) -> tuple[str, Block | None]:
        old, new = change.old, change.new
        if old is None:
            return "exception", new
        if moved := self._by_key.get(old.key):
            return "moved", moved
        if old.level and (renamed := new or self._heading_over_items_of(old)):
            return "heading", renamed
        if new is None:
            return "gone", self._first_item_of(old) or change.place
        return ("" if new.kind == old.kind else "hidden"), new

    def _first_item_of(self, block: Block) -> Block | None:
        """What stood under a block that is gone now stands in its place."""
        return self._by_key.get(block.children[0].key) if block.children else None

    def _heading_over_items_of(self, section: Block) -> Block | None:
        return self._by_first_child.get(section.children[0].key) if section.children else None


def large_amendment(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document = context.constitution
    before, amendments = _amended_from(context)
    if document is None or before is None or not amendments:
        return
    found = list(changes(before.periphery, document.periphery))
    count = sum(map(item_count, found))
    allowed = rule.options["max-items"] * amendments
    if count > allowed:
        places = [change.place for change in found if change.place]
        place = min(places, key=lambda block: block.start) if places else context.top
        yield Problem(place, digest(document), count=count, allowed=allowed)


def _amended_from(context: ConstitutionContext) -> tuple[Constitution | None, int]:
    """The text that the document amends, and how many amendments lie between them."""
    folder, earlier = context.folder, context.earlier_folder
    if context.version:
        return folder.version(context.number_before), folder.explanations.by_version.get(context.version, 1)
    if earlier and earlier.newest == folder.newest and (added := context.new_reason_count(earlier)) > 0:
        return earlier.latest, min(added, folder.explanations.in_place)
    return folder.version(folder.newest), folder.explanations.in_place
