"""`talklint skills`."""

import click

from talklint.cli.options import InOrder, in_session
from talklint.cli.session import Session
from talklint.formats.discussion.skills import Skill
from talklint.formats.discussion.writer.casting import Skills
from talklint.text.words import clip

_SECTIONS = ("description", "core_traits", "speech_dna", "relationship_dynamics")


def _show_all(session: Session, found: list[tuple[Skill, dict[str, float]]]) -> None:
    data = [{key: getattr(it, key) for key in ("name", "persona", "path", "description")} | more for it, more in found]
    lines = [f"{it.name}  {it.persona}  {clip(it.description, 70)}" for it, _ in found]
    session.answer(data, *lines or [session.say("skills.none")])


@click.group(cls=InOrder)
def skills() -> None:
    """Look up persona skills.


    They are in .claude/skills, here and in the home folder.
    """


@skills.command("list")
@in_session("json")
def list_skills(session: Session) -> None:
    """List the persona skills."""
    _show_all(session, [(skill, {}) for skill in Skills().all])


@skills.command()
@click.argument("name")
@in_session("json")
def show(session: Session, name: str) -> None:
    """Print a skill's description, traits, speech and relationships."""
    skill = Skills().get(name)
    sections = (f"\n## {session.say(f'skills.{key}')}\n\n{getattr(skill, key) or '-'}" for key in _SECTIONS)
    session.answer(skill._asdict(), f"# {skill.persona} ({skill.name})", *sections)


@skills.command()
@click.argument("topic")
@in_session("json")
def match(session: Session, topic: str) -> None:
    """Suggest 2 to 4 participants whose descriptions suit a topic."""
    ranked = Skills().match(topic)
    _show_all(session, [(skill, {"score": round(score, 2)}) for skill, score in ranked])
    if ranked and not ranked[0][1]:
        session.show(session.say("skills.unrelated"), err=True)
