"""Which part of a record a line announces, going by its key words and its shape."""

import re
from functools import lru_cache

from talklint.formats.discussion.model import ENCORE, LAYERS, OTHER, PHASE_ORDER
from talklint.formats.discussion.reader.page import BOLD, BRACKET, HEADING, PLAIN, TEXT, Line, Page, bare_title
from talklint.text.vocabulary import Vocabulary

DISCUSSION = "discussion"
FOLLOW_UP = "follow-up"
CONCLUSION = "conclusion"
FOOTER = "footer"
_PARTS = (*LAYERS, CONCLUSION, ENCORE, *PHASE_ORDER, FOLLOW_UP)
_ARTICLES = ("the ", "final ")
_LONGEST_TITLE = 200
_LONGEST_PLAIN_TITLE = 30
_SUBTITLE = re.compile(r"$|\s*+[:(\-—–·|/】\]]|[^ ,。!?.]{1,6}$| (?:\w+ ?){1,3}$")
# <h3>第一轮</h3>, <summary>Round 1</summary>, （第一轮）, 「共识结论」
_ENCLOSED = re.compile(r"(?:<\w[^<>]{0,60}+>|[(「『〔〖《]){1,3}+([^<>]{1,60}?)(?:</\w++>|[)」』〕〗》]){1,3}+")


@lru_cache(maxsize=4096)
def _named(title: str, vocabulary: Vocabulary) -> tuple[str, bool, bool]:
    """The part that `title` names; whether the key word leads; whether it is all of the title."""
    bare = bare_title(title)
    found = vocabulary.find(bare, *_PARTS) or vocabulary.find(bare, OTHER, DISCUSSION)
    if footer := vocabulary.find(bare, FOOTER):
        found = footer if footer[1] == 0 else found
    if found is None:
        return "", False, False
    kind, start, end = found
    # "The consensus", 最终结论, 主持人总结
    lead_ins = _ARTICLES + vocabulary.words["before-layer"] if kind in LAYERS else _ARTICLES
    leads = (start <= 3 or bare.startswith(lead_ins)) and _SUBTITLE.match(bare, end) is not None
    return kind, leads, start == 0 and bare[end:].strip()[:1] in ("", "(")


def part_named(page: Page, line: Line) -> str:
    """The part that `line` may announce. Whether it does depends on where it stands."""
    style = line.style
    if style in (BOLD, BRACKET):
        if page.folded[line.end - 1] == "*" and line.rest < line.end and _is_all_bold(page, line):
            # **第四环节：自由交流**
            kind, leads, _ = _named(page.folded[line.body : line.end][:_LONGEST_TITLE], page.vocabulary)
        else:
            kind, leads, _ = _named(line.label, page.vocabulary)
        return kind if leads else ""
    if style == HEADING:
        return _named(page.folded[line.body : line.end][:_LONGEST_TITLE], page.vocabulary)[0]
    if style == PLAIN or (style == TEXT and line.end - line.body <= _LONGEST_PLAIN_TITLE):
        title = line.label or page.unfenced[line.body : line.end]
        if title[:1] != "\\" and title[-1:] not in "。.?!」":
            kind, _, whole = _named(title, page.vocabulary)
            return kind if whole else ""
    return ""


def mark_enclosed_titles(page: Page, start: int) -> bool:
    """Make titles of the lines from `start` on that name a part inside tags or marks. Return whether there are any."""
    found = False
    for line in page.lines:
        is_text = line.start >= start and line.style == TEXT
        enclosed = _ENCLOSED.fullmatch(page.unfenced, line.body, line.end) if is_text else None
        if enclosed and _named(enclosed[1], page.vocabulary)[1]:
            line.style, line.label, line.label_end, line.rest = BRACKET, enclosed[1], line.end, line.end
            found = True
    return found


def _is_all_bold(page: Page, line: Line) -> bool:
    return page.folded.endswith("**", line.rest, line.end) and line.label.count("**") % 2 == 1


def stands_alone(page: Page, line: Line) -> bool:
    """Whether the line is all title, with no speech after a label."""
    if line.style in (HEADING, TEXT) or line.rest == line.end:
        return True
    if line.style == PLAIN:
        return line.end - line.rest <= 12 and not line.bullet and page.folded[line.end - 1] not in '。.!?」”"'
    return page.folded.count("**", line.body, line.rest) % 2 == 1 and page.folded.endswith("**", 0, line.end)
