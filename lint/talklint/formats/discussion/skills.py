"""Persona skills: `.claude/skills/<folder>/SKILL.md`."""

import os
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from talklint.engine.workspace import Workspace
from talklint.formats.discussion.places import skill_folders
from talklint.model.errors import Unreadable
from talklint.text.fold import fold
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import closed_fences, covering
from talklint.text.source import Source

# The protocol's keys, and the headings that real skills have instead
_SECTIONS = {
    "core_traits": ("核心特质", "核心心智模型", "core traits", "core_traits", "mental models"),
    "speech_dna": ("台词dna", "表达dna", "speechdna", "speech_dna", "expressiondna"),
    "relationship_dynamics": ("关系动态", "relationship"),
}
_GENERIC_WORDS = frozenset(("perspective", "character"))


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
    def is_persona(self) -> bool:
        words = {*self.name.split("-"), *self.folder.split("-")}
        return bool(words & _GENERIC_WORDS or self.core_traits or self.speech_dna)


def _name_words(name: str) -> frozenset[str]:
    return frozenset(re.split(r"[-_\s]+", fold(name))) - _GENERIC_WORDS


def matching(written: str, skills: Iterable[Skill]) -> list[Skill]:
    """The skills that `written` names: exactly, or else as `jobs-perspective` names `steve-jobs-perspective`."""
    skills = list(skills)
    folded = fold(written)
    exact = [skill for skill in skills if folded in (fold(skill.name), fold(skill.folder), fold(skill.persona))]
    words = _name_words(written)
    return exact or [
        skill
        for skill in skills
        if words and any(words <= _name_words(name) for name in (skill.name, skill.folder, skill.persona))
    ]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "\n".join(f"- {_as_text(item)}" for item in value)
    return str(value or "").strip()


def _front_matter(source: str) -> dict[str, Any]:
    from talklint.text import yaml

    try:
        loaded = yaml.load(source)
    except yaml.YamlError:
        # A description with a bare colon in it is common, and agents load such skills all the same.
        loaded = dict(re.findall(r"(?m)^(\w+): *(.*)", source))
    return loaded if isinstance(loaded, dict) else {}


def read_skill(workspace: Workspace, path: str) -> Skill | None:

    try:
        text = Source(workspace.read(path)).text
    except Unreadable:
        return None
    front = find_front_matter(text)
    keys = _front_matter(text[front.yaml.start : front.yaml.end]) if front else {}
    body = text[front.end :] if front else text
    fences = closed_fences(body)
    headings = [it for it in re.finditer(r"(?m)^(#{1,6}) +(.*)", body) if not covering(fences, it.start())]

    def section(key: str) -> str:
        for index, heading in enumerate(headings):
            if any(word.replace(" ", "") in fold(heading[2]).replace(" ", "") for word in _SECTIONS[key]):
                later = (other.start() for other in headings[index + 1 :] if len(other[1]) <= len(heading[1]))
                return body[heading.end() : next(later, len(body))].strip().removesuffix("---").strip()
        return ""

    folder = os.path.basename(os.path.dirname(path))
    name = _as_text(keys.get("name")) or folder
    title = re.split(r" [·|—–-] |[：:（(]", headings[0][2])[0].strip() if headings and headings[0][1] == "#" else ""
    sections = (_as_text(keys.get(key)) or section(key) for key in _SECTIONS)
    return Skill(name, folder, path, title or name, _as_text(keys.get("description")), *sections)


def read_skills(workspace: Workspace, folder: str) -> list[Skill]:
    """The persona skills in a `.claude/skills` folder."""
    skills = (read_skill(workspace, os.path.join(folder, name, "SKILL.md")) for name in workspace.folders(folder))
    return [skill for skill in skills if skill and skill.is_persona]


class ProjectSkills:
    """The persona skills that records can use. Each folder is read once."""

    def __init__(self, workspace: Workspace) -> None:
        self._in_folder = cache(
            lambda folder: [
                skill
                for place in skill_folders(os.path.join(folder, "record.md"))
                for skill in read_skills(workspace, place)
            ]
        )

    def around(self, folder: str) -> list[Skill]:
        return self._in_folder(folder)
