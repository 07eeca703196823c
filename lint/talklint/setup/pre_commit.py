"""The hook in .pre-commit-config.yaml. The file is edited as text, so that its comments and layout stay."""

import json
import os
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from talklint.setup.files import Note, appended, template, update
from talklint.setup.origin import Origin, path_advice

# - id: talklint
_OUR_HOOK = re.compile(r"""^[^#\n]*\bid["']?: *["']?talklint(?![\w-])""", re.MULTILINE)
# Release 0.1's local hook, with any options that the user added to its entry
_OLD_LOCAL_HOOK = re.compile(r"entry: talklint check --skip-unknown(.*\n +language: system\n)( +)types: \[markdown\]")
_NEW_LOCAL_HOOK = r"entry: talklint pre-commit\1\2types: []\n\2always_run: true"


def _yaml() -> YAML:
    return YAML(typ="safe", pure=True)


def _with_repo(text: str, repo: str) -> str:
    """`text` with `repo`, which is a YAML list of one item, first among its `repos`."""
    root = _yaml().compose(text)
    entries = root.value if root and root.id == "mapping" else ()
    key, repos = next(((key, value) for key, value in entries if key.value == "repos"), (None, None))
    if key is None or repos is None:
        return appended(text, "repos:\n" + textwrap.indent(repo, "  "))
    start, end = repos.start_mark.index, repos.end_mark.index
    is_list = repos.id == "sequence"
    if is_list and repos.flow_style and (repos.value or root.flow_style or "#" in text[start:end]):
        item = json.dumps(_yaml().load(repo)[0])
        return f"{text[: start + 1]}{item}{', ' * bool(repos.value)}{text[start + 1 :]}"
    if is_list and repos.value:
        return _after_line(text, key.end_mark.index, textwrap.indent(repo, " " * repos.start_mark.column))
    # The `[]` or `null` goes, and a comment after it stays.
    text = text[:start].rstrip(" ") + text[end:] if start < end else text
    return _after_line(text, key.end_mark.index, textwrap.indent(repo, "  "))


def _after_line(text: str, offset: int, lines: str) -> str:
    rest_of_line, _, below = text[offset:].partition("\n")
    return f"{text[:offset]}{rest_of_line}\n{lines}{below}"


def _added(text: str, repo: str) -> str:
    """Add `repo`, and make sure that nothing else has changed its meaning."""
    try:
        before: Any = _yaml().load(text) or {}
        edited = _with_repo(text, repo)
        expected = {**before, "repos": _yaml().load(repo) + (before.get("repos") or [])}
        if _yaml().load(edited) == expected:
            return edited
    except YAMLError as error:
        raise ValueError(error) from error
    except TypeError:
        pass
    raise ValueError("`repos` is not a plain list")


def set_up(top: str, origin: Origin | None) -> Iterator[Note]:
    repo = template("remote-hook.yml", **origin._asdict()) if origin else template("local-hook.yml")

    def edit(text: str) -> str:
        if not _OUR_HOOK.search(text):
            return _added(text, repo)
        return _OLD_LOCAL_HOOK.sub(_NEW_LOCAL_HOOK, origin.pinned_in(text) if origin else text)

    yield update(os.path.join(top, ".pre-commit-config.yaml"), edit)
    yield Note("install-hooks")
    if origin is None:
        yield from path_advice()
