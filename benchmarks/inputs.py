"""Varied inputs for the benchmarks, made from the labelled records with a fixed seed."""

import random
import re
from pathlib import Path

from talklint.api import parse

FIXTURES = Path(__file__).parent.parent / "fixtures"
TEXTS = [path.read_text("utf-8") for path in sorted(FIXTURES.glob("judgement/*/2*.md"))]
SENTENCES = [it.strip() for text in TEXTS for it in re.findall(r"(?<=[。.])[^。.\n|*]{12,120}[。.]", text)]
SURNAMES = "赵孙郑冯褚蒋韩朱秦许吕施孔曹魏陶姜戚邹喻柏窦苏潘奚彭鲁韦苗俞袁鲍廉岑薛倪汤滕殷邬卞"
ROSTERS = [[person.name for person in parse(text=text).header.participants] for text in TEXTS]


def save(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def record(rng: random.Random) -> tuple[str, str]:
    """A file name and a record, with other surnames and figures so that no two are alike."""
    index = rng.randrange(len(TEXTS))
    text = TEXTS[index]
    for name in ROSTERS[index]:
        if name[0] in SURNAMES + "李王张刘陈杨黄周吴徐林郭罗唐沈顾" and (other := rng.choice(SURNAMES)) not in text:
            text = text.replace(name[0], other)
    text = re.sub(r"[三四五六七八](?=[个十百千万年天])", lambda _: rng.choice("三四五六七八"), text)
    document = parse(text=text)
    return f"{document.header.date}-{rng.getrandbits(40):x}.md", text


def records(folder: Path, count: int, rng: random.Random) -> Path:
    # Making one costs as much as checking it, so past 1,000 they repeat under other names.
    made = [record(rng) for _ in range(min(count, 1000))]
    for number in range(count):
        name, text = made[number % len(made)]
        save(folder / "output/discussions" / name.replace(".md", f"-{number}.md"), text)
    return folder


def inbox(persona: str, dings: int, rng: random.Random, unread: int = 2) -> str:
    parts = [f"# Persona Inbox: {persona}\n\n> Notes from the others.\n"]
    for number, ding_id in enumerate(rng.sample(range(0xA00000, 0xFFFFFF), dings)):
        sender = f"ridge-{rng.randrange(900, 905)}"
        at = f"2026-{rng.randint(1, 12):02}-{rng.randint(10, 28)}T{rng.randint(10, 20)}:{rng.randint(10, 59)}:00Z"
        answered, later = number < dings - unread, at.replace(":00Z", ":59Z")
        block = f"from_persona: {sender}\nto_persona: {persona}\nding_id: {ding_id:x}\nding_at: {at}"
        block += f'\nsession_context: "run {rng.getrandbits(16)}"'
        parts.append(
            f"\n<!-- ding-{ding_id:x} -->\n---\n{block}\nexpects_reply: true\nreplied: {str(answered).lower()}\n---\n\n"
            f"{rng.choice(SENTENCES)}{rng.choice(SENTENCES)}\n\n— {sender} @ {at}\n"
        )
        if answered:
            parts.append(f"\n### reply by {persona} @ {later}\n\n{rng.choice(SENTENCES)}\n\n— {persona} @ {later}\n")
        parts.append("\n---\n")
    return "".join(parts)


def inboxes(folder: Path, count: int, dings: int, rng: random.Random, unread: int = 2) -> Path:
    """Ten personas to an actor."""
    for number in range(count):
        persona = folder / f"constitution/actor-{number // 10}/personas/ridge-{number % 10:03}"
        save(persona / "_v1.md", "# Overlay\n")
        save(persona / "inbox.md", inbox(persona.name, dings, rng, unread))
    return folder


def note(rng: random.Random) -> str:
    """Other Markdown: sections of prose, lists, tables and code, about as long as a record."""
    parts = [f"# {rng.choice(SENTENCES)[:16]}"]
    for _ in range(rng.randint(2, 12)):
        lines = rng.sample(SENTENCES, 4)
        detail = rng.choice(
            (
                "\n".join(f"- **{line[:4].strip()}**: {line}" for line in lines),
                "| Key | Value |\n|---|---|\n" + "\n".join(f"| `{line[:4]}` | {line} |" for line in lines),
                f"```sh\nrun --id {rng.getrandbits(24):x}\n```",
            )
        )
        parts += [f"## {lines[0][:10]}", "".join(rng.sample(SENTENCES, 4)), detail]
    return "\n\n".join(parts) + "\n"


def repository(folder: Path, rng: random.Random) -> Path:
    """37,000 files, of which 1,800 are Markdown and 20 are ours."""
    records(folder, 10, rng)
    inboxes(folder, 10, 20, rng)
    save(folder / ".gitignore", "*.log\nbuild/\n")
    (folder / ".git").mkdir()
    for number in range(37_000 - 31):
        place = folder / f"rooms/room-{number % 60}/day-{number % 1500}"
        if number < 1770:
            save(place / f"note-{number}.md", note(rng))
        else:
            save(place / f"message-{number}.json", "{}\n")
    return folder
