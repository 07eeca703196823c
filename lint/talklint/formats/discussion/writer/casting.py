"""Choosing a discussion's participants and host from the persona skills."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise

from talklint.catalogue import data_file
from talklint.engine.format import Data
from talklint.engine.workspace import Workspace
from talklint.formats.discussion.places import SKILLS_FOLDER
from talklint.formats.discussion.skills import ProjectSkills, Skill, matching, read_skills
from talklint.model.errors import Refused
from talklint.text.fold import fold
from talklint.text.sentences import sentences
from talklint.text.vocabulary import vocabulary
from talklint.text.words import WORD, clip, nearest

# NAME (SKILL) - DESCRIPTION, or with a note in the skill's place: Ada (CTO)
_PARTICIPANT = re.compile(
    r"""(?P<name>.*?) \s*
    (?: [(（] (?: (?P<skill>[a-z0-9][\w.-]*) | (?P<note>[^()（）]+) ) [)）] )?
    (?: (?: \s+ | (?<=[)）]) ) [-—–] \s* (?P<description>.*) )?""",
    re.DOTALL | re.VERBOSE,
)
# elon-musk-perspective
_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)+")
_LONGEST_DESCRIPTION = 60
# How far into its description a skill may name its persona
_INTRODUCTION_LENGTH = 24
_FEWEST_SUGGESTIONS, _MOST_SUGGESTIONS = 2, 4
# "deploys" and "deployed" start alike.
_STEM_LENGTH = 5


class Skills:
    """The persona skills of the project around `folder`, and of the home folder."""

    def __init__(self, folder: str = os.curdir) -> None:
        own = ProjectSkills(Workspace()).around(os.path.abspath(folder))
        in_home = read_skills(Workspace(), [os.path.expanduser(os.path.join("~", SKILLS_FOLDER))])
        self.all = own + [skill for skill in in_home if all(skill.name != it.name for it in own)]

    def get(self, name: str) -> Skill:
        found = matching(name, self.all) or [skill for skill in self.all if _introduces(skill, name)]
        if len(found) == 1:
            return found[0]
        if found:
            raise Refused("skills.ambiguous", name=clip(name), names=[skill.name for skill in found])
        known = {form: skill.name for skill in self.all for form in skill.names}
        close = list(dict.fromkeys(known[form] for form in nearest(name, known, count=3)))
        raise Refused("skills.missing", name=clip(name), nearest=close or "-")

    def match(self, topic: str) -> list[tuple[Skill, float]]:
        """Two to four skills, the most relevant first."""
        ranked = sorted(((skill, _relevance(topic, _about(skill))) for skill in self.all), key=lambda it: -it[1])
        relevant = sum(score > 0 for _, score in ranked)
        return ranked[: min(max(relevant, _FEWEST_SUGGESTIONS), _MOST_SUGGESTIONS)]

    def participant(self, written: str, force: bool) -> Data:
        """From a name, a skill's name, or `NAME (SKILL) - DESCRIPTION`. With no skills installed, anyone may come."""
        parts = _PARTICIPANT.fullmatch(written.strip())
        assert parts is not None
        name, given, note, description = parts.groups("")
        if note.isascii() and len(matching(note, self.all)) == 1:
            given, note = note, ""
        description = "; ".join(filter(None, (note, description)))
        try:
            skill = self.get(given or name)
        except Refused:
            if self.all and not force:
                raise
            return {"name": name, "skill": given, "description": description}
        return {
            "name": skill.persona if not given and _SKILL_NAME.fullmatch(name) else name,
            "skill": skill.name,
            "description": description or _first_sentence(skill.description),
        }

    def host_for(self, topic: str, people: Sequence[Data]) -> str:
        """The participant most relevant to the topic, or else the first."""
        about = {skill.name: _about(skill) for skill in self.all}
        return str(max(people, key=lambda it: _relevance(topic, it["description"], about.get(it["skill"], "")))["name"])


def _introduces(skill: Skill, name: str) -> bool:
    """Whether a skill that is named and titled in English gives its persona this Chinese name."""
    introduction = f"{skill.persona} {skill.description[:_INTRODUCTION_LENGTH]}"
    return len(name) > 1 and not name.isascii() and fold(name) in fold(introduction)


def _first_sentence(description: str) -> str:
    line = description.partition("\n")[0]
    first = next(sentences(fold(line), vocabulary()), None)
    return clip(line[: first.end].rstrip("。."), _LONGEST_DESCRIPTION) if first else ""


def _about(skill: Skill) -> str:
    return f"{skill.persona} {skill.name} {skill.description}"


def _relevance(topic: str, *texts: str) -> float:
    """From 0 to 1, how many of the topic's terms the texts have: stems, Chinese characters, and pairs of those."""
    lists, folded = data_file("discussion/wording/evidence"), fold(" ".join(texts))
    common = {*lists["common-characters"], *lists["common-words"].split()}
    words = [word for word in WORD.findall(fold(topic)) if len(word) > 2 or not word.isascii()]
    terms = {word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in common}
    terms |= {one + other for one, other in pairwise(words) if len(one + other) == 2 and {one, other} - common}
    return sum(term in folded for term in terms) / (len(terms) or 1)
