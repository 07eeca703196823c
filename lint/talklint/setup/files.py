"""`talklint init`. Each set-up keeps what its files already hold, and changes nothing the second time."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from talklint.catalogue import data_path
from talklint.engine.git import git, output
from talklint.engine.paths import repository_top, shown
from talklint.formats.tree import usual_root
from talklint.model.errors import Refused, Unreadable, UsageError
from talklint.model.span import Edit
from talklint.setup.origin import Origin
from talklint.text import yaml
from talklint.text.source import Source, encode, read_bytes
from talklint.writing.save import current, replace

# A message of [init], and the file that it is about
Note = tuple[str, str]
_ATTRIBUTE = "**/personas/*/inbox.md merge=talklint"
_DRIVER = "talklint merge-driver %O %A %B"
_HOOK_MATCHERS = {"PostToolUse": "Write|Edit|MultiEdit", "Stop": None, "SessionStart": None}


def _template(name: str, **values: str) -> str:
    text = Source(read_bytes(data_path("setup", "templates", name))).text
    return re.sub(r"<<(\w+)>>", lambda field: values[field[1]], text)


def _update(path: str, edit: Callable[[str], Edit | None]) -> Note:
    try:
        source = Source(current(path) or b"")
        if (change := edit(source.text)) is None:
            return "unchanged", shown(path)
        target = os.path.realpath(path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        replace(target, source.edited([change]), f"{target}.{os.getpid()}.new")
    except (OSError, ValueError, Unreadable, yaml.YamlError) as error:
        raise Refused(
            "init.cannot-edit", path=shown(path), problem=error.args[-1 if isinstance(error, OSError) else 0]
        ) from error
    return "written", shown(path)


def _create(path: str, text: str) -> Note:
    if current(path) not in (None, encode(text), encode(text.replace("\n", "\r\n"))):
        return "kept", shown(path)
    return _update(path, lambda old: None if old else Edit(0, 0, text))


def _appended(old: str, text: str) -> Edit:
    return Edit(len(old), len(old), text if old.endswith("\n") or not old else "\n" + text)


def github(top: str, origin: Origin | None) -> Iterator[Note]:
    if origin and origin.on_github:
        steps = f"      - uses: {origin.on_github}@{origin.revision}"
    else:
        url, revision = origin or ("${{ vars.TALKLINT_REPOSITORY }}", "${{ vars.TALKLINT_REVISION || 'HEAD' }}")
        steps = _template("fetch-action.yml", url=url, revision=revision).rstrip("\n")
    path = os.path.join(top, ".github", "workflows", "talklint.yml")
    note = _create(path, _template("workflow.yml", steps=steps))
    yield note
    if origin is None and note[0] != "kept":
        yield "needs-variable", note[1]


def pre_commit(top: str, origin: Origin | None) -> Iterator[Note]:
    if origin:
        entry = f'- repo: {origin.url}\n  rev: "{origin.revision}"\n  hooks:\n    - id: talklint\n'
    else:
        entry = _template("local-hook.yml")

    def edit(old: str) -> Edit | None:
        if re.search(r"(?m)^[^#\n]*\bid: *['\"]?talklint(?![\w-])", old):
            return None
        repos = re.search(r"(?m)^repos:( *\[ *\])? *(?:#.*)?\n?(?=(?:\s*#.*\n|\s*\n)*( *))", old)
        indented = re.sub(r"(?m)^(?=.)", repos[2] if repos and not repos[1] else "  ", entry)
        if repos is None:
            change = _appended(old, f"repos:\n{indented}")
        elif repos[1] or not repos[0].endswith("\n"):
            change = Edit(*repos.span(), f"repos:\n{indented}")
        else:
            change = Edit(repos.end(), repos.end(), indented)
        # An unusual layout is left alone, not broken.
        yaml.load(old[: change.start] + change.text + old[change.end :])
        return change

    yield _update(os.path.join(top, ".pre-commit-config.yaml"), edit)
    yield "install-hooks", ""


def merge_driver(top: str, origin: Origin | None) -> Iterator[Note]:
    # The constitution may be in a submodule, which merges by its own settings.
    for folder in dict.fromkeys((top, repository_top(usual_root(top) or top))):
        if folder is None or repository_top(folder) is None:
            raise UsageError("git.no-repository", path=shown(top))
        attributes = os.path.join(folder, ".gitattributes")
        yield _update(
            attributes, lambda old: None if _ATTRIBUTE in old.split("\n") else _appended(old, _ATTRIBUTE + "\n")
        )
        if output(folder, "config", "--get", "merge.talklint.driver") is None:
            if (done := git(folder, "config", "merge.talklint.driver", _DRIVER)).returncode:
                raise Refused("init.cannot-edit", path="git config", problem=done.stderr.decode(errors="replace"))
            yield "each-clone", shown(folder)


def _with_hooks(old: str) -> Edit | None:
    settings: Any = json.loads(old) if old.strip() else {}
    before = json.dumps(settings)
    for event, matcher in _HOOK_MATCHERS.items():
        hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
        groups = hooks.setdefault(event, []) if isinstance(hooks, dict) else None
        if not isinstance(groups, list):
            raise ValueError(f"hooks.{event} is not a list")
        if "talklint hook" not in json.dumps(groups):
            command = {"hooks": [{"type": "command", "command": "talklint hook"}]}
            groups.append({"matcher": matcher, **command} if matcher else command)
    if json.dumps(settings) == before:
        return None
    indent = re.search(r"(?m)^[ \t]+", old)
    return Edit(0, len(old), json.dumps(settings, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n")


def claude(top: str, origin: Origin | None) -> Iterator[Note]:
    yield _update(os.path.join(top, ".claude", "settings.json"), _with_hooks)
    yield _create(os.path.join(top, ".claude", "skills", "talklint", "SKILL.md"), _template("SKILL.md"))


SETUPS = {"github": github, "pre-commit": pre_commit, "merge-driver": merge_driver, "claude": claude}
