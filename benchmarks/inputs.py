"""Varied inputs for the benchmarks, made from naturally written records with a fixed seed."""

import json
import random
import re
import subprocess
from pathlib import Path

from talklint.api import Records, parse, selfcheck, to_data

FIXTURES = Path(__file__).parent.parent / "fixtures"
TEXTS = [path.read_text("utf-8") for path in sorted(FIXTURES.glob("judgement/natural/2*.md"))]
SENTENCES = sorted({it.strip() for text in TEXTS for it in re.findall(r"(?<=[。.])[^。.\n|*]{12,120}[。.]", text)})
SENDERS = [f"ridge-{number}" for number in range(900, 905)]
SURNAMES = "赵孙郑冯褚蒋韩朱秦许吕施孔曹魏陶姜戚邹喻柏窦苏潘奚彭鲁韦苗俞袁鲍廉岑薛倪汤滕殷邬卞"
ROSTERS = [[person.name for person in parse(text=text).header.participants] for text in TEXTS]


def save(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def record(rng: random.Random) -> tuple[str, str]:
    """A file name and a record, with other surnames so that few are alike."""
    index = rng.randrange(len(TEXTS))
    text = TEXTS[index]
    for name in ROSTERS[index]:
        if name[0] in SURNAMES + "李王张刘陈杨黄周吴徐林郭罗唐沈顾" and (other := rng.choice(SURNAMES)) not in text:
            text = text.replace(name[0], other)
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
        sender = rng.choice(SENDERS)
        at = f"2026-{rng.randint(1, 12):02}-{rng.randint(10, 28)}T{rng.randint(10, 20)}:{rng.randint(10, 59)}:00Z"
        answered, later = number < dings - unread, at.replace(":00Z", ":59Z")
        context, question, answer = rng.sample(SENTENCES, 3)
        block = f"from_persona: {sender}\nto_persona: {persona}\nding_id: {ding_id:x}\nding_at: {at}"
        block += f'\nsession_context: "run {rng.getrandbits(16)}"'
        parts.append(
            f"\n<!-- ding-{ding_id:x} -->\n---\n{block}\nexpects_reply: true\nreplied: {str(answered).lower()}\n---\n\n"
            f"{context}{question}\n\n— {sender} @ {at}\n"
        )
        if answered:
            parts.append(f"\n### reply by {persona} @ {later}\n\n{answer}\n\n— {persona} @ {later}\n")
        parts.append("\n---\n")
    return "".join(parts)


def constitution(folder: Path, text: str) -> None:
    for name, content in {"_v1.md": text, "_latest.md": text, "amendment_log.jsonl": ""}.items():
        save(folder / name, content)


def inboxes(folder: Path, count: int, dings: int, rng: random.Random, unread: int = 2) -> Path:
    """Ten personas to an actor. The senders have no overlay, and are known by their letters."""
    for sender in SENDERS:
        save(folder / "letters" / sender / "hello.txt", "Hello.\n")
    for number in range(count):
        persona = folder / f"constitution/actor-{number // 10}/personas/ridge-{number % 10:03}"
        constitution(persona, "# Overlay\n")
        save(persona / "inbox.md", inbox(persona.name, dings, rng, unread))
    return folder


def git(folder: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def committed(folder: Path) -> Path:
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(folder, *arguments)
    return folder


def command_inputs(folder: Path, record: str, dings: int, items: int, rng: random.Random) -> Path:
    """A record, a draft, an inbox and a constitution, and what the writers are given for each."""
    path = save(folder / "record.md", record)
    data = to_data(parse(path))
    turns = [
        {"phase": it["kind"], "speaker": turn["speaker"], "text": turn["text"]}
        for it in data["phases"]
        for turn in it["turns"]
    ]
    said = {turn["speaker"]: turn["text"] for turn in turns}
    quotes = {
        claim.id: [said[claim.holder]] if claim.holder in said else list(said.values())
        for claim in selfcheck(path).uncited
    }
    cited = Records().cite(str(save(folder / "cited.md", record)), quotes).record
    Records().write({key: data[key] for key in ("topic", "participants", "hosts")}, str(folder / "draft.md"))
    for name, given in {"turns": turns, "quotes": quotes, "conclusion": to_data(cited)["conclusions"][0]}.items():
        save(folder / f"{name}.json", json.dumps(given))
    inboxes(folder, 1, dings, rng, unread=0)
    rules = [f"- Rule {number}: {rng.choice(SENTENCES)}\n" for number in range(items)]
    core = "".join(("# Core\n\n## Immutable Core\n\n", *rules[::2], "\n## Amendable Periphery\n\n", *rules[1::2]))
    constitution(folder / "constitution/actor-0/core", core)
    save(folder / "new.md", core + "- Import at most 500 rows in a batch.\n")
    return folder


def usual_files(folder: Path, rng: random.Random) -> Path:
    """Of the records that need only quotes to pass, and have no encore, the one of middle size."""
    checks = (selfcheck(save(folder / "record.md", text)) for text in sorted(TEXTS, key=len))
    fitting = [
        it.source.text
        for it in checks
        if {fault.rule for fault in it.failures} == {"uncited-claim"} and not it.record.encores
    ]
    return command_inputs(folder, fitting[len(fitting) // 2], 50, 40, rng)


def long_files(folder: Path, size: int, rng: random.Random) -> Path:
    """For each unit of `size`: 200 disagreements and 400 turns, 500 dings, and 400 items of a constitution."""
    text = (FIXTURES / "passing/output/discussions/2026-03-24-friday-deploys.md").read_text("utf-8")
    names = ["".join(rng.choices("bdfgklmnprstvz", k=8)) for _ in range(200 * size)]
    turns = "".join(
        f"**Ivo**: The {name} service must freeze on Fridays.\n\n**Nell**: Users of {name} want daily fixes.\n\n"
        for name in names
    )
    items = "".join(
        f"\n{number}. Freezing {name}\n"
        f"    - Positions: [Ivo: pause {name} late in the week] [Nell: keep shipping {name}]\n"
        f"    - Why unresolved: nobody has counted the outages of {name}\n"
        for number, name in enumerate(names, 2)
    )
    end = text.index("\n", text.index("Why unresolved")) + 1
    record = (text[:end] + items + text[end:]).replace("## Conclusion", turns + "## Conclusion")
    return command_inputs(folder, record, 500 * size, 400 * size, rng)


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
    """37,000 files, of which 1,800 are Markdown and 50 files are ours."""
    records(folder, 10, rng)
    inboxes(folder, 10, 20, rng)
    save(folder / ".gitignore", "*.log\nbuild/\n")
    (folder / ".git").mkdir()
    for number in range(37_000 - 56):
        place = folder / f"rooms/room-{number % 60}/day-{number % 1500}"
        if number < 1760:
            save(place / f"note-{number}.md", note(rng))
        else:
            save(place / f"message-{number}.json", "{}\n")
    return folder
