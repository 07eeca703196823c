"""Checks on how a record fits its folder and its project."""

import os
import re
from collections.abc import Iterator

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import Participant
from talklint.formats.discussion.reader.header import iso_date
from talklint.formats.discussion.skills import ProjectSkills, matching
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import first_line
from talklint.text.words import nearest

# 2026-03-24-friday-deploys.md
_RECORD_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-.+\.md", re.ASCII)


def record_filename(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    folder, name = os.path.split(os.path.abspath(context.path))
    if os.path.basename(folder).lower() != "discussions":
        return
    header = context.record.header
    date = iso_date(header.date)
    named = _RECORD_NAME.fullmatch(name)
    if named is None or not iso_date(named[1]):
        yield Problem(header.title or first_line(context.record.text), name=name, date=date or "YYYY-MM-DD")
    elif date and named[1] != date:
        yield Problem(header.lines["date"], case="date", named=named[1], date=date)


def unknown_skill(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    people = [person for person in context.record.header.participants if _names_a_skill(person)]
    folder = os.path.dirname(os.path.abspath(context.path))
    if not people or not (skills := context.workspace.index(ProjectSkills).around(folder)):
        return
    names = {name for skill in skills for name in (skill.name, skill.folder)}
    for person in people:
        if person.skill not in names and not matching(person.skill, skills):
            yield Problem(person, person.skill, name=person.name, nearest=nearest(person.skill, sorted(names)))


def _names_a_skill(person: Participant) -> bool:
    """In "Alice (engineer)" the word in parentheses is no skill."""
    return bool(person.skill) and not (person.skill.isalpha() and person.name.isascii())
