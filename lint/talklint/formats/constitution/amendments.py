"""What each amendment changed, and who made it and why. A folder's log says that, and for a single file git does."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from talklint.engine.git import git, output
from talklint.engine.workspace import DISK, Workspace
from talklint.formats.constitution.diff import by_item, changes
from talklint.formats.constitution.folder import ConstitutionContext, Folder, folder_in
from talklint.formats.constitution.model import Constitution, Entry, flattened
from talklint.formats.constitution.places import LATEST_FILE, is_latest, version_file
from talklint.formats.constitution.reader import read_constitution
from talklint.model.errors import Unreadable, UsageError
from talklint.model.finding import Amendment, ChangedItem
from talklint.text.source import Source
from talklint.text.vocabulary import Vocabulary

# Who, when, why, and whose approval it claims
_Account = Sequence[str]
_NOTHING = Constitution("")


def amendments_of(path: str, vocabulary: Vocabulary) -> list[Amendment]:
    """Those of a folder or a single file, newest first. The last is the first text, in which every item is new."""
    path = os.path.abspath(path)
    if os.path.isdir(path):
        folder, past = Folder(DISK, path, vocabulary), Folder(DISK, os.devnull, vocabulary)
        return [it for number in (None, *reversed(folder.numbers)) if (it := _logged(folder, past, number)).items]
    with suppress(UsageError, Unreadable):
        return [amendment for amendment in _committed(path, vocabulary) if amendment.items]
    return []


def _committed(path: str, vocabulary: Vocabulary) -> Iterator[Amendment]:
    if commits := _commits(path, "HEAD"):
        now = read_constitution(Source(DISK.read(path)).text, path, vocabulary)
        yield _amendment(path, _at("HEAD", path, vocabulary), now)
    for commit, *account in commits:
        yield _amendment(path, _at(f"{commit}^", path, vocabulary), _at(commit, path, vocabulary), account)


def amendments_since(context: ConstitutionContext, base: Workspace) -> list[Amendment]:
    """Those that this file has had since `base`, oldest first. A deleted file has an empty text."""
    path, document, folder = os.path.abspath(context.path), context.document, context.folder
    old = context.earlier.document if context.earlier else _NOTHING
    if not (isinstance(document, Constitution) and isinstance(old, Constitution)):
        return []
    if context.single:
        commit = base.commit_of(path)
        commits = _commits(path, f"{commit}^{{commit}}..HEAD") if commit else []
        head = _at("HEAD", path, context.vocabulary) if commits else old
        accounts = (account for _, *account in reversed(commits))
        return [_amendment(path, old, head, *accounts), _amendment(path, head, document)]
    if (is_latest(path) and document.text) or (context.version and not context.earlier):
        past = context.earlier_folder or folder_in(base, path, context.vocabulary)
        return [_logged(folder, past, context.version)]
    return [_amendment(path, old, document)]


def _logged(folder: Folder, past: Folder, number: int | None) -> Amendment:
    """The amendment that made a version which `past` lacks or, with no number, changed only `_latest.md`."""
    previous = folder.number_before(number)
    amends_what_was_in_force = previous == past.newest if number else previous <= past.newest
    old = (past.latest if amends_what_was_in_force else None) or folder.version(previous)
    name, new = (version_file(number), folder.version(number)) if number else (LATEST_FILE, folder.latest or old)
    accounts = (_account(it) for it in folder.explanations.get(number, ()) if it.identity not in past.reasons)
    return _amendment(folder.file(name), old, new, *accounts)


def _account(entry: Entry) -> _Account:
    keys = ("persona", "ts" if "ts" in entry.fields else "timestamp", entry.reason_key, "approval")
    return [str(entry.fields.get(key) or "") for key in keys]


def _commits(path: str, revisions: str) -> list[list[str]]:
    """The id, author, time and message of each commit that changed the file, newest first."""
    folder, name = os.path.split(path)
    options = ("-z", "--no-merges", "--no-show-signature", "--no-follow", "--format=%H%n%an%n%aI%n%B")
    log = output(folder, "--literal-pathspecs", "log", *options, revisions, "--", name) or ""
    return [os.fsencode(commit).decode(errors="replace").split("\n", 3) for commit in log.split("\0")[:-1]]


def _at(commit: str, path: str, vocabulary: Vocabulary) -> Constitution:
    folder, name = os.path.split(path)
    with suppress(Unreadable):
        text = Source(git(folder, "cat-file", "blob", f"{commit}:./{name}").stdout).text
        return read_constitution(text, path, vocabulary)
    return _NOTHING


def _amendment(path: str, old: Constitution | None, new: Constitution | None, *accounts: _Account) -> Amendment:
    old, new = old or _NOTHING, new or _NOTHING
    items = sorted(_changed_items(old, new), key=lambda item: (not item.adds_to_core, not item.in_core))
    told = ("; ".join(dict.fromkeys(" ".join(it.split()) for it in part if it)) for part in zip(*accounts, strict=True))
    status = "deleted" if not new.text else "amended" if old.text else "new"
    return Amendment(path, status, new.version, items, *told)


def _changed_items(old: Constitution, new: Constitution) -> Iterator[ChangedItem]:
    old_core, new_core = ({block.start for block in flattened(it.core)} for it in (old, new))
    for before, after, parent, _ in by_item(changes(old.blocks, new.blocks)):
        if not (before and after and before is old.title and _is_renumbered(before.text, after.text)):
            yield ChangedItem(
                before.text if before else None,
                after.text if after else None,
                under=parent.text if parent and parent is not old.title else "",
                in_core=bool((before and before.start in old_core) or (after and after.start in new_core)),
            )
    old_fields, new_fields = (
        {key: f"{key}: {it}".removeprefix(": ") for key, it in doc.fields.items()} for doc in (old, new)
    )
    for key in old_fields | new_fields if old.text and new.text else ():
        if not _is_renumbered(old_fields.get(key, ""), new_fields.get(key, "")):
            yield ChangedItem(old_fields.get(key), new_fields.get(key), "", False)


def _is_renumbered(before: str, after: str) -> bool:
    """A title and front matter hold the version and the date, which every amendment changes."""
    return re.split(r"\d+", before) == re.split(r"\d+", after)
