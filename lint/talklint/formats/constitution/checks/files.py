"""Whether a folder has all its files, and its log accounts for them."""

from collections.abc import Iterator

from talklint.formats.constitution.diff import digest, first_difference, is_same
from talklint.formats.constitution.folder import ConstitutionContext
from talklint.formats.constitution.model import Constitution
from talklint.formats.constitution.places import LATEST_FILE, LOG_FILE, is_latest, version_file, version_of
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.text.words import clip


def missing_latest(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    if context.version and context.version >= context.folder.newest and not context.folder.has(LATEST_FILE):
        yield Problem(context.top, newest=version_file(context.version))


def missing_log(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    if context.version and not context.number_before and not context.folder.has(LOG_FILE):
        yield Problem(context.top)


def version_gap(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    first = context.number_before + 1
    if is_latest(context.path) and first == 1:
        yield Problem(context.top, version_file(1))
    elif context.version and first < context.version:
        count, last = context.version - first, version_file(context.version - 1)
        yield Problem(context.top, version_file(first), case="several" if count > 1 else "", count=count, last=last)


def unlogged_version(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    version = context.version
    if version and version > 1 and version not in context.folder.explanations:
        yield Problem(context.top, version_file(version), version=version, previous=version - 1)


def unexplained_latest(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    document, folder = context.document, context.folder
    newest = folder.version(folder.newest)
    if not (is_latest(context.path) and isinstance(document, Constitution) and newest):
        return
    name = version_file(folder.newest)
    latest = newest if document.link else document
    if document.link and document.link != folder.newest:
        yield Problem(
            context.top, f"{document.link} {name}", case="link", newest=name, link=version_file(document.link)
        )
    elif not folder.explains(latest):
        yield Problem(first_difference(newest, latest) or context.top, digest(latest) + name, newest=name)
    elif before := _changed_with_no_new_entry(context, latest):
        place = None if document.link else first_difference(before, latest)
        yield Problem(place or context.top, digest(latest), case="no-new-entry")


def _changed_with_no_new_entry(context: ConstitutionContext, latest: Constitution) -> Constitution | None:
    """What `_latest.md` said at the commit given to `--since`, if only old entries explain the change."""
    earlier = context.earlier_folder
    if earlier is None or is_same(earlier.latest, latest) or len(context.folder.reasons) > len(earlier.reasons):
        return None
    is_mended = not earlier.explains(earlier.latest) and is_same(earlier.version(earlier.newest), latest)
    return None if is_mended else earlier.latest


def unfiled_version(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    folder = context.folder
    filed: set[str | None] = {"0", str(context.version), *map(str, folder.numbers)}
    if document := context.constitution:
        # Later versions inherit the table, so only the first to list a version is told.
        before = folder.version(context.number_before)
        filed.update(listed.version for listed in (before.listed_versions if before else ()))
        for listed in document.listed_versions:
            if listed.version and listed.version not in filed and not folder.has(version_file(listed.version)):
                yield Problem(listed, version_file(listed.version))
    # An entry may name a version that only `_latest.md` holds.
    elif is_same(folder.version(folder.newest), folder.latest) or not folder.numbers:
        for entry in context.entries:
            if entry.creates and (version_of(version_file(entry.creates)) or 0) > folder.newest:
                yield Problem(entry, version_file(entry.creates), case="log")


def invalid_log_line(context: ConstitutionContext, rule: Rule) -> Iterator[Problem]:
    """The schema reports the rest of this rule."""
    for entry in context.entries:
        reason = entry.fields.get(entry.reason_key)
        if isinstance(reason, str) and not entry.has_reason:
            yield Problem(entry, entry.identity, case="no-reason", field=entry.reason_key, value=clip(reason))
