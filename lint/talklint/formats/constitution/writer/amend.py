"""Checking an amendment and saving it.

The version is saved first, then the log, then `_latest.md`. A run that fails takes them back. One that is killed
leaves the first one or two, and the same command finds them and goes on.
"""

import os
from pathlib import Path
from typing import NamedTuple, cast

from talklint.engine.compare import new_findings
from talklint.engine.config import Settings
from talklint.engine.format import Earlier
from talklint.engine.linter import Linter, Outcome, Parsed
from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.constitution import CONSTITUTION
from talklint.formats.constitution.diff import ItemChange
from talklint.formats.constitution.folder import Folder
from talklint.formats.constitution.model import Constitution
from talklint.formats.constitution.places import (
    CORE,
    LATEST_FILE,
    LOG_FILE,
    is_in_tree,
    is_our_name,
    link_in,
    version_file,
)
from talklint.formats.constitution.writer.plan import EditedWorkspace, Plan, Request, plan_amendment
from talklint.model.errors import Refused, UsageError
from talklint.model.finding import Finding
from talklint.text.source import Source, encode
from talklint.text.words import clip
from talklint.writing import commit as committing
from talklint.writing import save
from talklint.writing.gate import admitted, linted, storable


class Amendment(NamedTuple):
    path: str
    """The new version's file."""
    version: int
    changes: list[ItemChange]
    findings: list[Finding]
    """What a forced amendment has added."""
    warnings: list[str]


def amend(
    folder: str | os.PathLike[str],
    text: str,
    persona: str,
    reason: str,
    approval: str | None = None,
    *,
    commit: bool = False,
    force: bool = False,
    revert: bool = False,
    settings: Settings | None = None,
) -> Amendment:
    """Make `text` the next version of the constitution in `folder`.

    It is refused if it undoes an earlier amendment, unless `revert` is true.
    """
    path = os.path.abspath(folder)
    log_path = os.path.join(path, LOG_FILE)
    # An ignore comment in the draft must not excuse the draft.
    linter = Linter([CONSTITUTION], (settings or Settings())._replace(suppress=False))
    config = linter.configs.for_folder(path)
    files = Folder(Workspace(), path, config.vocabulary)
    if not files.numbers:
        _require_new_constitution(files)
    if commit:
        committing.require_repository(log_path)
    document = _read_draft(text, path, linter)
    request = Request(document, storable(persona), storable(reason), approval and storable(approval), revert)
    try:
        _checked_plan(path, request, linter, force)
    except Refused:
        # A refusal should leave no lock file. If there is one, the folder may be in the middle of another amendment.
        if not os.path.isdir(os.path.join(path, save.SCRATCH)):
            raise
    with save.locked(log_path) as temporary:
        plan, findings = _checked_plan(path, request, linter, force)
        save.replace_all(_files_to_save(plan), temporary)
        subject = (
            f"[constitution-amend] {files.actor}/{files.persona or CORE} v{plan.version}: {clip(request.reason, 60)}"
        )
        warnings = committing.commit(list(plan.files), subject, config.lang) if commit else []
    return Amendment(shown(next(iter(plan.files))), plan.version, plan.changes, findings, warnings)


def _read_draft(text: str, folder: str, linter: Linter) -> Constitution:
    """The draft is read as a version in `folder`, but its faults are not that file's."""
    parsed = linter.parse(os.path.join(folder, version_file(1)), encode(text), CONSTITUTION)
    if not isinstance(parsed, Parsed):
        raise Refused(
            "amend.unreadable-draft", problem="; ".join(it.message for it in parsed.findings) if parsed else ""
        )
    return cast(Constitution, parsed.document)


def _require_new_constitution(folder: Folder) -> None:
    """A folder with no version yet must be one in which a constitution belongs."""
    if folder.has(LATEST_FILE):
        raise Refused("amend.no-versions", path=shown(folder.path))
    is_actor = os.path.isdir(os.path.join(folder.path, CORE))
    if is_actor or not (os.path.isdir(folder.path) and is_in_tree(folder.path)):
        raise UsageError("amend.no-constitution", path=shown(folder.path))


def _checked_plan(folder: str, request: Request, linter: Linter, force: bool) -> tuple[Plan, list[Finding]]:
    # Nothing can be compared with a file that can't be read, nor added to one.
    for name in filter(is_our_name, Workspace().files(folder)):
        linter.read(os.path.join(folder, name), format=CONSTITUTION)
    plan = plan_amendment(folder, request, linter.configs.for_folder(folder).vocabulary)
    # A draft from an old copy may also look too large, and to advise `--force` would mislead.
    findings = _admit(plan, linter.settings, force or bool(plan.undone))
    if plan.undone:
        lines = (clip(line, 120) for change in plan.undone for line in change.marked())
        raise Refused("amend.outdated-draft", changes="\n".join(lines))
    return plan, findings


def _admit(plan: Plan, settings: Settings, force: bool) -> list[Finding]:
    """Refuse what `check --since` would report. Return what is let through."""
    before = Linter([CONSTITUTION], settings, plan.before)
    after = Linter([CONSTITUTION], settings, EditedWorkspace(plan.files))
    added: dict[tuple[str, str], Finding] = {}
    for path, data in plan.files.items():
        old = linted(before, path, CONSTITUTION, plan.before.read(path)) if plan.before.is_file(path) else Outcome([])
        earlier = Earlier(old.parsed.document, old.findings, path, plan.before) if old.parsed else None
        new = after.judge(path, after.read(path, data, CONSTITUTION), earlier)
        # `_latest.md` is a copy of the version, and would repeat its findings.
        for finding in new_findings(old.findings, new.findings):
            added.setdefault((finding.rule, finding.subject), finding)
    return admitted(after, path, None, list(added.values()), force)


def _files_to_save(plan: Plan) -> dict[str, bytes | Path]:
    (version_path, text), (log_path, log), (latest_path, _) = plan.files.items()
    target = os.path.basename(version_path)
    # git turns the file that stands for a link on Windows back into a link.
    content = target.encode() if link_in(Source(save.current(latest_path) or b"").text) else text
    latest = Path(target) if os.path.islink(latest_path) else content
    return {version_path: text, os.path.realpath(log_path): log, latest_path: latest}
