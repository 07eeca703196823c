"""Checks on what changed since the commit given to `--since`."""

import re
from collections.abc import Iterator

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import Turn
from talklint.formats.discussion.parts import turns
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import first_line
from talklint.text.words import clip

# The indentation and `>` marks that continue a turn in a list item or a block quote
_CONTINUATION = re.compile(r"\n[ \t>]+")


def _said(turn: Turn) -> tuple[str, str]:
    """Who said what, in a form that no formatter changes."""
    from talklint.text.rendering import rendering

    return turn.speaker.name, rendering(_CONTINUATION.sub("\n", turn.speech.text))


def rewritten_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    from difflib import SequenceMatcher

    record = context.record
    # A deleted record is read as an empty text.
    if context.earlier is None or not context.earlier.document.concluded or not record.text.strip():
        return
    before, after = turns(context.earlier.document), context.turns
    changes = SequenceMatcher(None, list(map(_said, before)), list(map(_said, after)), autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in changes:
        for at, old in enumerate(before[start:end] if kind != "equal" else (), new_start):
            nearest = after[min(at, new_end, len(after) - 1)] if after else first_line(record.text)
            case, words = "" if at < new_end else "removed", old.speech.text
            yield Problem(nearest, words, case=case, name=old.speaker.name, old=clip(words, 80))
