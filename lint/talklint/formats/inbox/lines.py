"""The lines that give an inbox its structure, wherever they stand."""

import re
from functools import cache

from talklint.formats.inbox.block import ANY_KEY
from talklint.formats.inbox.model import Line
from talklint.text.fold import fold, narrow
from talklint.text.vocabulary import Vocabulary

# Each kind of line has a group of its name.
_STRUCTURE_LINE = re.compile(
    r"""^[ \t]*+(?:
        (?P<break>---)
      | <!--[ \t]*+ding-(?P<marker>\w{0,40}+)[ \t]*+(?:-{1,2}>?)?               # <!-- ding-a7f3c2 -->
      | [*_]{0,2}[—–―-]{1,2}[ \t]*+(?P<persona>.{1,100})@[ \t]*+                # — basecamp @ 2026-05-11T02:55:00Z
        (?P<signature>\d{4}[-/][\dTtZz:+.\-/ ]{4,40}+)[*_]{0,2}
      | (?:\#{1,6}|\*\*)(?P<heading>.{1,200}+)$                                 # ### reply by ridge-001
    )[ \t]*+$""",
    re.VERBOSE | re.MULTILINE,
)
# The ding that a reply's heading names: (re: a7f3c2), to ding-a7f3c2
_ABOUT = r"(?:\( ?(?:{about}|{reply})?| (?:{about}))[: #]*(?:ding[- #]?)?([0-9a-f]{{6}})\b(?![-.])\)?"
# reply by ridge-001 @ 2026-05-15T08:00:00Z, reply (ridge-001), reply by `ridge-001` → basecamp
_REPLY = r"\W*(?:{reply})(?![a-z])[ :(]*(?:(?:{by}) )?(?:@(?![ \d]))?(?P<name>[^@()*]*)[ )*]*(?:@ *(?P<at>[^*]*))?\**"
# What follows the `---` that opens a block: a ding's key, perhaps after a few keys that are not ours
_BLOCK_START = re.compile(rf"[ \t]*\n\n?(?:[\w-]{{1,40}}+:.*+\n){{0,6}}?[ \t]*(?:{ANY_KEY}) ?:")


def structure_lines(text: str, vocabulary: Vocabulary) -> list[Line]:
    return [line for found in _STRUCTURE_LINE.finditer(narrow(text)) if (line := _line(text, found, vocabulary))]


def _line(text: str, found: re.Match[str], vocabulary: Vocabulary) -> Line | None:
    start, end = found.span()
    if found.lastgroup == "break":
        return Line(start, end, "break", starts_ding=bool(_BLOCK_START.match(found.string, end)))
    if found.lastgroup == "marker":
        return Line(start, end, "marker", found["marker"], starts_ding=True)
    if found.lastgroup == "signature":
        persona = text[found.start("persona") : found.end("persona")]
        return Line(start, end, "signature", persona.strip(), found["signature"].rstrip())
    return _reply_heading(text[found.start("heading") : end], start, end, vocabulary)


@cache
def _heading_patterns(vocabulary: Vocabulary) -> tuple[re.Pattern[str], re.Pattern[str]]:
    reply, by, about = map(vocabulary.either, ("reply", "reply-by", "reply-about"))
    return re.compile(_ABOUT.format(reply=reply, about=about)), re.compile(_REPLY.format(reply=reply, by=by))


def _reply_heading(title: str, start: int, end: int, vocabulary: Vocabulary) -> Line | None:
    about_pattern, reply_pattern = _heading_patterns(vocabulary)
    folded = fold(title)
    if about := about_pattern.search(folded):
        folded, title = (f"{it[: about.start()]} {it[about.end() :]}" for it in (folded, title))
    heading = reply_pattern.fullmatch(folded)
    if heading is None:
        return None
    name = title[heading.start("name") : heading.end("name")].partition(" → ")[0].strip().strip("`")
    at = narrow(title[heading.start("at") : heading.end("at")]).strip()
    # "## Reply format" is a heading in someone's text, not a reply by "format".
    if name.isalpha() and not at and not vocabulary.has("reply-by", folded):
        return None
    return Line(start, end, "heading", name, at, about[1] if about else "")


def marker_line(ding_id: str) -> str:
    return f"<!-- ding-{ding_id} -->"


def signature_line(persona: str, at: str) -> str:
    return f"— {persona} @ {at}"
