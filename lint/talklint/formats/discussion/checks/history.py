"""Checks on what changed since the commit given to `--since`."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import Discussion, Turn
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import first_line
from talklint.text.fold import fold
from talklint.text.plain import plain_text
from talklint.text.words import clip

# What no formatter changes: a letter, or a figure with its sign, point and unit, such as -1.5%
_WORDING = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)*|[^\W_]|[%$€£¥]")


def _turns(record: Discussion) -> list[Turn]:
    return [turn for phase in (*record.phases, *record.encores) for turn in phase.turns]


def _said(turn: Turn) -> tuple[str, ...]:
    return turn.speaker.name, *_WORDING.findall(fold(plain_text(turn.speech.text).text))


def rewritten_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    # A deleted record is read as an empty text.
    if context.earlier is None or not context.earlier.document.concluded or not record.text.strip():
        return
    before, after = _turns(context.earlier.document), context.turns
    changes = SequenceMatcher(None, list(map(_said, before)), list(map(_said, after)), autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in changes:
        for at, old in enumerate(before[start:end] if kind != "equal" else (), new_start):
            nearest = after[min(at, new_end, len(after) - 1)] if after else first_line(record.text)
            case, words = "" if at < new_end else "removed", old.speech.text
            yield Problem(nearest, words, case=case, name=old.speaker.name, old=clip(words, 80))
