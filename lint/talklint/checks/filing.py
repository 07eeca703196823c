"""Checks on how a record fits its folder and its project."""

import os
import re
from collections.abc import Iterator

from talklint.catalogue import Rule
from talklint.checks import check
from talklint.checks.talk import Talk
from talklint.formats.data import first_line
from talklint.formats.record.dates import iso_date
from talklint.model.finding import Problem
from talklint.text.words import nearest

_RECORD_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-.+\.md", re.ASCII)


@check
def record_filename(talk: Talk, rule: Rule) -> Iterator[Problem]:
    folder, name = os.path.split(os.path.abspath(talk.path))
    if os.path.basename(folder).lower() != "discussions":
        return
    header = talk.record.header
    date = iso_date(header.date)
    named = _RECORD_NAME.fullmatch(name)
    if named is None or not iso_date(named[1]):
        yield Problem(header.title or first_line(talk.record.text), name=name, date=date or "YYYY-MM-DD")
    elif date and named[1] != date:
        yield Problem(header.lines["date"], case="date", named=named[1], date=date)


@check
def unknown_skill(talk: Talk, rule: Rule) -> Iterator[Problem]:
    # In "Alice (engineer)" the word in parentheses is no skill.
    people = [
        it for it in talk.record.header.participants if it.skill and (not it.skill.isalpha() or not it.name.isascii())
    ]
    skills = talk.workspace.project_skills(os.path.dirname(os.path.abspath(talk.path))) if people else []
    if not skills:
        return
    from talklint.formats.skills import matching

    names = {name for skill in skills for name in (skill.name, skill.folder)}
    for person in people:
        if person.skill not in names and not matching(person.skill, skills):
            yield Problem(person, person.skill, name=person.name, nearest=nearest(person.skill, sorted(names)))
