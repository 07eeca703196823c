"""Finding a file's title, and matching it to known ones."""

import re
from itertools import accumulate

from talklint.text.fold import fold
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import closed_fences, covering, has_fence

HEAD_BYTES = 8192
MARKDOWN_SUFFIXES = (".md", ".markdown")
_HEADING = re.compile(r"^[ \t\u3000]{0,3}[#＃]{1,6}[ \t\u3000]*+(.{0,300})|^(.{1,300})\n={3,}[ \t]*$", re.MULTILINE)
_LEADING_DATE = re.compile(r"\W*+\d{4}[-/.年]\d\d?[-/.月]\d\d?日?")
_NEXT_ENGLISH_WORD = re.compile(r"(?<=[a-z]) +([a-z]+)")
_WORDS = re.compile(r"[^\W_]+")


def title_suffix(title: str, names: tuple[str, ...], links: tuple[str, ...] = ()) -> int | None:
    """Where the suffix starts, if folded `title` is one of `names`, perhaps with a date before it or a suffix.

    `梦蝶 · 讨论记录（继续）` is a title, and `梦蝶讨论记录格式` or `Persona Inbox design` is not.
    An English title may run on only with one of `links`.
    """
    whole, date = {name.replace(" ", "") for name in names}, _LEADING_DATE.match(title)
    words = list(_WORDS.finditer(title, date.end() if date else 0))
    beginnings = zip(words, accumulate(word[0] for word in words), strict=True)
    found = max((word.end() for word, beginning in beginnings if beginning in whole), default=None)
    next_word = _NEXT_ENGLISH_WORD.match(title, found) if found else None
    return None if next_word and next_word[1] not in links else found


def first_heading(text: str) -> tuple[int, int] | None:
    """The span of the first heading's words, past any front matter and code fence."""
    head = text[:HEAD_BYTES]
    front_matter = find_front_matter(head)
    start = front_matter.end if front_matter else 0
    heading = _HEADING.search(head, start)
    if heading and has_fence(head[: heading.start()]):
        fences = closed_fences(text)
        heading = next((it for it in _HEADING.finditer(head, start) if not covering(fences, it.start())), None)
    return heading.span(heading.lastindex or 0) if heading else None


def first_title(text: str) -> str:
    """The first heading's words, folded. Empty if there is none."""
    span = first_heading(text)
    return fold(text[span[0] : span[1]]) if span else ""
