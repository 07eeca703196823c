"""The words of a block, as they stay when a file is reflowed, renumbered or run through a formatter."""

import re
import unicodedata
from functools import cache

from talklint.text.fold import fold, narrow
from talklint.text.inline import markup
from talklint.text.vocabulary import Vocabulary

# <!-- talklint-ignore RULE: reason -->
IGNORE_COMMENT = re.compile(r"(?<!`)<!--\s*+talklint-ignore[^<]*?-->")
# <https://example.org>, <ada@example.org>
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]+@)[^\s<>]+)>")
# The number in `v2` or `V1.1`
_VERSION = re.compile(r"(?<![0-9.])[0-9]{1,6}(?:\.[0-9]{1,6})*")
# How emphasis, an escape and an entity start. Other markup, such as `~~` or a link's target, changes the meaning.
_RESPELLED = ("*", "_", "\\", "&")


def with_bold_unescaped(source: str) -> str:
    """A formatter escapes bold that CommonMark fails to close, as it does after Chinese punctuation."""
    return source.replace(r"\*\*", "**")


def one_line(source: str) -> str:
    """Inline Markdown without its emphasis marks, escapes, line wraps and ignore comments."""
    source = with_bold_unescaped(IGNORE_COMMENT.sub("", source))
    pieces = []
    kept = 0
    for start, end, shown in markup(source):
        if source.startswith(_RESPELLED, start):
            pieces += [source[kept:start], shown]
            kept = end
    return " ".join(_AUTOLINK.sub(r"\1", "".join(pieces) + source[kept:]).split())


def wording_of(text: str) -> str:
    """A line may be wrapped between any two Chinese characters, so no white space counts."""
    return "".join(narrow(unicodedata.normalize("NFC", text)).split())


@cache
def _section_number(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Matches the number in `2. Tone`, `2.1 Tone`, `🔒 Part II: Tone` and their Chinese forms."""
    label = vocabulary.either("section-label")
    number = rf"(?:[0-9]+(?:\.[0-9]+)*|[ivx]+\b|(?:{vocabulary.either('section-numeral')})+)"
    labelled = rf"(?:{label}) ?{number} ?(?:{label})? ?[.:、)]?"
    return re.compile(rf"^\W*?(?P<cut>{labelled}|[0-9]+(?:\.[0-9]+)+\.?|\(?{number}[.:、)])")


def without_section_number(title: str, vocabulary: Vocabulary) -> str:
    found = _section_number(vocabulary).match(fold(title))
    return title[: found.start("cut")] + title[found.end("cut") :] if found else title


def version_in(text: str) -> str | None:
    """The version that `v2`, `2.0` or `v1 → v2 (draft 3)` names, without any `.0`."""
    after_arrow = text.replace("->", "→").rpartition("→")[2]
    found = _VERSION.search(after_arrow)
    if found is None:
        return None
    parts = [int(part) for part in found[0].split(".")]
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    return ".".join(map(str, parts))
