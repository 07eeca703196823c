"""The sample files as text, and short ways to vary, read and lint them."""

import re
from pathlib import Path

from conftest import FIXTURES
from talklint.api import to_data
from talklint.engine.config import Settings
from talklint.engine.linter import Linter
from talklint.formats import FORMATS

_RECORDS = FIXTURES / "passing" / "output" / "discussions"
CITED_HANS = (_RECORDS / "2026-03-10-late-opening.md").read_text("utf-8")
CITED_HANT = (_RECORDS / "2026-03-17-hut-booking.md").read_text("utf-8")
CITED_ENGLISH = (_RECORDS / "2026-03-24-friday-deploys.md").read_text("utf-8")


def without_footnotes(text):
    return re.sub(r"\n(?:\[\^\d+\]: .*\n)+$|\[\^\d+\]", "", text)


# The same records with no citations, so that a test can reword any turn. To keep them clean, `lint` turns
# `uncited-claim` off, as a user may. NO_CITATIONS does that on the command line, and test_evidence.py has it on.
HANS, HANT, ENGLISH = map(without_footnotes, (CITED_HANS, CITED_HANT, CITED_ENGLISH))
NO_CITATIONS = ("--ignore", "uncited-claim")
INBOX_PATH = "constitution/demo/personas/ridge-001/inbox.md"
INBOX = (FIXTURES / "passing" / INBOX_PATH).read_text("utf-8")
FAILING_INBOX = (FIXTURES / "failing" / INBOX_PATH).read_text("utf-8")
FAILING_RECORD = (FIXTURES / "failing/output/discussions/2026-03-24-friday-deploys.md").read_text("utf-8")
SENT = "2026-03-06T09:00:00Z"
ANSWERED = "2026-03-07T08:00:00Z"


def lint(text, path="sample.md", kind=None):
    linter = Linter(FORMATS, Settings(ignore=("uncited-claim",)))
    return linter.lint(path, text if isinstance(text, bytes) else text.encode(), format=kind)


def findings(text, path="sample.md"):
    return lint(text, path).findings


def rules(text, path="sample.md"):
    return [finding.rule for finding in findings(text, path)]


def parse(text):
    """The data that `text` gives, whatever its layout: so, without its notes."""
    return {key: value for key, value in to_data(lint(text).parsed.document).items() if key != "notes"}


def swap(text, *pairs):
    """`text` with each old string, which must be there, replaced by the one after it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def sub(text, pattern, new):
    changed, count = re.subn(pattern, new, text, flags=re.MULTILINE)
    assert count, pattern
    return changed


def between(text, start, end, new=""):
    """`text` with `new` in place of everything from `start` up to `end`, or to the end if that is None."""
    at = text.index(start)
    return text[:at] + new + (text[text.index(end, at + 1) :] if end else "")


def ding(body="Can the old importer go?", replies="", **changes):
    fields = {
        "from_persona": "basecamp",
        "to_persona": "ridge-001",
        "ding_id": "e51b07",
        "ding_at": SENT,
        "expects_reply": "true",
        "replied": "false",
    } | changes
    block = "".join(f"{key}: {value}\n" for key, value in fields.items() if value is not None)
    signature = f"— {fields['from_persona'] or 'basecamp'} @ {fields['ding_at'] or SENT}"
    return f"<!-- ding-{fields['ding_id'] or '001'} -->\n---\n{block}---\n\n{body}\n\n{signature}\n{replies}\n---\n\n"


def reply(body="Yes.", by="ridge-001", at=ANSWERED):
    return f"\n### reply by {by} @ {at}\n\n{body}\n\n— {by} @ {at}\n"


def inbox(*dings):
    return "# Persona Inbox: ridge-001\n\n> Notes from the others.\n\n---\n\n" + "".join(dings)


def many(count, folder="."):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        Path(folder, f"{number}.md").write_text(FAILING_RECORD if number % 7 else INBOX, "utf-8")


def write(text, path=INBOX_PATH):
    Path(path).write_bytes(text.encode())
