"""Persona skills: `.claude/skills/<folder>/SKILL.md`."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from talklint.catalogue import data_file
from talklint.engine.workspace import Workspace
from talklint.formats.discussion.places import skill_folders
from talklint.model.errors import Unreadable
from talklint.text.fold import fold
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import closed_fences, covering
from talklint.text.source import Source

# What parts the words of a skill's name
_NAME_SEPARATOR = r"[-_\s]+"
# description: A skill: for tests
_KEY_AND_VALUE = r"(?m)^(\w+): *(.*)"
# ## Core traits
_HEADING = r"(?m)^(?P<marks>#{1,6}) +(?P<text>.*)"
# What ends the persona's name in a title: `Ada Lovelace · a way of thinking`
_SUBTITLE = r" [·|—–-] |[：:（(]"
_WORDING = "discussion/wording/skills"


class Skill(NamedTuple):
    name: str
    folder: str
    path: str
    persona: str
    """What its title calls the persona."""
    description: str
    core_traits: str
    speech_dna: str
    relationship_dynamics: str

    @property
    def names(self) -> tuple[str, str, str]:
        return self.name, self.folder, self.persona


def _name_words(name: str) -> frozenset[str]:
    return frozenset(re.split(_NAME_SEPARATOR, fold(name))).difference(data_file(_WORDING)["generic"])


def matching(written: str, skills: Sequence[Skill]) -> list[Skill]:
    """The skills that `written` names: exactly, or else as `jobs-perspective` names `steve-jobs-perspective`."""
    exact = [skill for skill in skills if fold(written) in map(fold, skill.names)]
    words = _name_words(written)
    return exact or [skill for skill in skills if words and any(words <= _name_words(name) for name in skill.names)]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "\n".join(f"- {_as_text(item)}" for item in value)
    return str(value or "").strip()


def _front_matter(source: str) -> dict[str, Any]:
    from talklint.text import yaml

    try:
        return yaml.load_mapping(source)[0]
    except yaml.YamlError:
        # A description with a bare colon in it is common, and agents load such skills all the same.
        return dict(re.findall(_KEY_AND_VALUE, source))


def _section(body: str, headings: Sequence[re.Match[str]], titles: Sequence[str]) -> str:
    """The text under the first heading that holds one of `titles`, with its subsections."""
    for index, heading in enumerate(headings):
        if any(title in fold(heading["text"]).replace(" ", "") for title in titles):
            ends = (later.start() for later in headings[index + 1 :] if len(later["marks"]) <= len(heading["marks"]))
            return body[heading.end() : next(ends, len(body))].strip().removesuffix("---").strip()
    return ""


def _read_skill(workspace: Workspace, path: str) -> Skill | None:
    """The skill in a SKILL.md, if it is a persona's."""
    try:
        text = Source(workspace.read(path)).text
    except Unreadable:
        return None
    front = find_front_matter(text)
    keys = _front_matter(text[front.yaml.start : front.yaml.end]) if front else {}
    body = text[front.end :] if front else text
    fences = closed_fences(body)
    headings = [it for it in re.finditer(_HEADING, body) if not covering(fences, it.start())]
    sections = {
        key: _as_text(keys.get(key)) or _section(body, headings, titles)
        for key, titles in data_file(_WORDING)["headings"].items()
    }
    folder = os.path.basename(os.path.dirname(path))
    name = _as_text(keys.get("name")) or folder
    title = next((it["text"] for it in headings[:1] if it["marks"] == "#"), "")
    skill = Skill(
        name, folder, path, re.split(_SUBTITLE, title)[0].strip() or name, _as_text(keys.get("description")), **sections
    )
    is_named_so = any(word in f"{name}-{folder}".split("-") for word in data_file(_WORDING)["generic"])
    return skill if is_named_so or skill.core_traits or skill.speech_dna else None


def read_skills(workspace: Workspace, folders: Iterable[str]) -> list[Skill]:
    """The persona skills in these `.claude/skills` folders."""
    paths = (os.path.join(folder, name, "SKILL.md") for folder in folders for name in workspace.folders(folder))
    return [skill for path in paths if (skill := _read_skill(workspace, path))]


class ProjectSkills:
    """The persona skills that records can use. Each folder is read once."""

    def __init__(self, workspace: Workspace) -> None:
        self.around = cache(lambda folder: read_skills(workspace, skill_folders(os.path.join(folder, "record.md"))))
