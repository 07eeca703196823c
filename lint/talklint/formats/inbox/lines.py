"""The lines that give an inbox its structure, wherever they stand."""

import re
from functools import cache

from talklint.formats.inbox.block import KEYS
from talklint.text.fold import fold, narrow
from talklint.text.vocabulary import Vocabulary

RULE = "rule"
MARKER = "marker"
SIGNATURE = "signature"
REPLY = "reply"

# The text is searched with a line end before it, because a literal start is much faster than "^".
_STRUCTURE = re.compile(
    r"""\n[ \t]*+(?:
        (?P<rule>---)[ \t]*+(?![^\n])
      | <!--[ \t]*+ding-(?P<marker>\w{0,40}+)[ \t]*+(?:-{1,2}>?)?[ \t]*+(?![^\n])      # <!-- ding-a7f3c2 -->
      | [*_]{0,2}[—–―-]{1,2}[ \t]*+(?P<persona>[^\n]{1,100})@[ \t]*+             # — basecamp @ 2026-…
        (?P<signature>\d{4}[-/][\dTtZz:+.\-/ ]{4,40}+)[*_]{0,2}[ \t]*+(?![^\n])
      | (?:\#{1,6}|\*\*)(?P<reply>[^\n]{1,200}+)(?![^\n])                           # ### reply by …
    )""",
    re.VERBOSE,
)
# The ding that a reply's heading names: (re: a7f3c2), to ding-a7f3c2
_ABOUT = re.compile(r"(?:\( ?(?:re|to|for|回复|回覆)?| (?:re|to|for))[: #]*(?:ding[- #]?)?([0-9a-f]{6})\b(?![-.])\)?")
# A block may open with a key that is not ours, so look a few lines ahead for one that is.
_BLOCK_START = re.compile(rf"[ \t]*\n\n?(?:[\w-]{{1,40}}:.*\n){{0,6}}?[ \t]*(?:{'|'.join(KEYS)}) ?:")


class Structure:
    __slots__ = ("about", "at", "end", "kind", "name", "start")

    def __init__(self, start: int, end: int, kind: str, name: str = "", at: str = "", about: str = "") -> None:
        self.start = start
        self.end = end
        self.kind = kind
        self.name = name
        self.at = at
        self.about = about


@cache
def _reply_heading(vocabulary: Vocabulary) -> re.Pattern[str]:
    # reply by ridge-001 @ 2026-05-15T08:00:00Z, 回覆 (ridge-001), reply by `ridge-001` → basecamp @ …
    return re.compile(
        rf"\W*(?:{vocabulary.either('reply')})(?![a-z])[ :(]*(?:by |from )?(?:@(?![ \d]))?"
        r"([^@()*]*)[ )*]*(?:@ *([^*]*))?\**"
    )


def _reply_line(written: str, narrowed: str, start: int, end: int, vocabulary: Vocabulary) -> Structure | None:
    folded = fold(narrowed)
    if about := _ABOUT.search(folded):
        folded = folded[: about.start()] + " " * len(about[0]) + folded[about.end() :]
    if (heading := _reply_heading(vocabulary).fullmatch(folded)) is None:
        return None
    name = heading[1].partition(" → ")[0].rstrip()
    by = written[heading.start(1) : heading.start(1) + len(name)].strip().strip("`")
    at = narrowed[heading.start(2) :][: len(heading[2].rstrip())] if heading[2] else ""
    # "## Reply format" is a heading in someone's text, not a reply by "format".
    is_reply = at or "by" in heading[0] or "from" in heading[0] or not by.isalpha()
    return Structure(start, end, REPLY, by, at, about[1] if about else "") if is_reply else None


def structure_lines(text: str, vocabulary: Vocabulary) -> list[Structure]:
    lines = []
    narrowed = narrow(text)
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
        elif reply := _reply_line(text[found.start(REPLY) - 1 : end], found[REPLY], start, end, vocabulary):
            lines.append(reply)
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
