"""The lines that give an inbox its structure, wherever they stand."""

import re
from functools import cache

from talklint.formats.ding_block import KEYS
from talklint.formats.vocabulary import Vocabulary
from talklint.text.fold import fold, narrow
from talklint.text.pattern import pattern

RULE = "rule"
MARKER = "marker"
SIGNATURE = "signature"
REPLY = "reply"

# The text is searched with a line end before it, because a literal start is much faster than "^".
_STRUCTURE = pattern(
    r"""\n[ \t]*+(?:
        (?P<rule>---)[ \t]*+(?![^\n])
      | <!--[ \t]*+ding-(?P<marker>\w{0,40}+)[ \t]*+(?:-{1,2}>?)?[ \t]*+(?![^\n])      # <!-- ding-a7f3c2 -->
      | [*_]{0,2}[—–―-]{1,2}[ \t]*+(?P<persona>[^\n]{1,100})@[ \t]*+             # — basecamp @ 2026-…
        (?P<signature>\d{4}[-/][\dTtZz:+.\-/ ]{4,40}+)[*_]{0,2}[ \t]*+(?![^\n])
      | (?:\#{1,6}|\*\*)(?P<reply>[^\n]{1,200}+)(?![^\n])                           # ### reply by …
    )""",
    re.VERBOSE,
)
# A block may open with a key that is not ours, so look a few lines ahead for one that is.
_BLOCK_START = pattern(rf"[ \t]*\n\n?(?:[\w-]{{1,40}}:.*\n){{0,6}}?[ \t]*(?:{'|'.join(KEYS)}) ?:")


class Structure:
    __slots__ = ("at", "end", "kind", "name", "start")

    def __init__(self, start: int, end: int, kind: str, name: str = "", at: str = "") -> None:
        self.start = start
        self.end = end
        self.kind = kind
        self.name = name
        self.at = at


@cache
def _reply_heading(vocabulary: Vocabulary) -> re.Pattern[str]:
    # reply by ridge-001 @ 2026-05-15T08:00:00Z, 回覆 (ridge-001)
    return re.compile(
        rf"\W*(?:{vocabulary.either('reply')})(?![a-z])[ :(]*(?:by |from )?([^@()*]*)[ )*]*(?:@ *([^*]*))?\**"
    )


def structure_lines(text: str, vocabulary: Vocabulary) -> list[Structure]:
    lines = []
    narrowed = narrow(text)
    reply_heading = _reply_heading(vocabulary)
    for found in _STRUCTURE.finditer("\n" + narrowed):
        start, end = found.span()
        end -= 1
        kind = found.lastgroup
        if kind == RULE:
            lines.append(Structure(start, end, RULE))
        elif kind == SIGNATURE:
            persona = text[found.start("persona") - 1 : found.end("persona") - 1]
            lines.append(Structure(start, end, SIGNATURE, persona.strip(), found[SIGNATURE].rstrip()))
        elif kind == MARKER:
            lines.append(Structure(start, end, MARKER, found[MARKER]))
        elif heading := reply_heading.fullmatch(fold(found[REPLY])):
            offset = found.start(REPLY) - 1
            by = text[offset + heading.start(1) : offset + heading.end(1)].strip()
            at = narrowed[offset + heading.start(2) : offset + heading.end(2)].strip() if heading[2] else ""
            # "## Reply format" is a heading in someone's text, not a reply by "format".
            if at or "by" in heading[0] or "from" in heading[0] or not by.isalpha():
                lines.append(Structure(start, end, REPLY, by, at))
    return lines


def marker_line(ding_id: str) -> str:
    return f"<!-- ding-{ding_id} -->"


def signature_line(persona: str, at: str) -> str:
    return f"— {persona} @ {at}"


def opens_block(text: str, rule: Structure) -> bool:
    """Whether ding keys follow this `---`."""
    if text.startswith(("\n\n<!--", "\n<!--"), rule.end):
        return False
    return _BLOCK_START.match(narrow(text[rule.end : rule.end + 600])) is not None
