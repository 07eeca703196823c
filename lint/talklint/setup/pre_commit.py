"""The hook in .pre-commit-config.yaml. The file is edited as text, so that its comments and layout stay."""

import json
import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from talklint.setup.files import Note, appended, template, update
from talklint.setup.origin import Origin, path_advice

# - id: talklint
_OUR_HOOK = re.compile(r"""^[^#\n]*\bid["']?: *["']?talklint(?![\w-])""", re.MULTILINE)
_BLOCK_REPOS = re.compile(
    r"""(?P<key> \brepos["']?[ ]*: )
    (?: [ ]+ (?: \[\] | null | ~ ) )?                      # an empty value, which goes
    (?P<comment> [ \t]* (?:\#.*)? ) (?:\n|\Z)
    (?= (?: [ \t]* (?:\#.*)? \n )*+ (?P<indent>[ ]*) - | ) # the first item, if there is one
    """,
    re.VERBOSE,
)
# `repos: [`, also in JSON or with comments before the bracket
_FLOW_REPOS = re.compile(r"""\brepos["']? *:(?:\s|#.*)*+\[(?=(?P<empty>\s*\])|)""")
# Release 0.1's local hook, with any options that the user added to its entry
_OLD_LOCAL_HOOK = re.compile(r"entry: talklint check --skip-unknown(.*\n +language: system\n)( +)types: \[markdown\]")
_NEW_LOCAL_HOOK = r"entry: talklint pre-commit\1\2types: []\n\2always_run: true"


def _placings(text: str, repo: str) -> Iterator[str]:
    """Ways to put `repo`, which is a YAML list of one item, first among the `repos`."""
    for key in _BLOCK_REPOS.finditer(text):
        item = textwrap.indent(repo, key["indent"] if key["indent"] is not None else "  ")
        yield f"{text[: key.end('key')]}{key['comment']}\n{item}{text[key.end() :]}"
    for key in _FLOW_REPOS.finditer(text):
        yield f"{text[: key.end()]}{json.dumps(_load(repo)[0])}{'' if key['empty'] else ', '}{text[key.end() :]}"
    yield appended(text, "repos:\n" + textwrap.indent(repo, "  "))


def _load(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)


def _added(text: str, repo: str) -> str:
    """The first placing that adds `repo`, and changes the meaning of nothing else."""
    try:
        before = _load(text) or {}
    except YAMLError as error:
        raise ValueError(error) from error
    for edited in _placings(text, repo):
        with suppress(YAMLError, TypeError):
            if _load(edited) == {**before, "repos": _load(repo) + (before.get("repos") or [])}:
                return edited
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
