"""The mark of an objection, `[disputed by ridge-001 at 2026-03-09]`: a persona and a time, and no other words."""

import re
from functools import cache

from talklint.formats.constitution.model import Block
from talklint.formats.constitution.wording import wording_of
from talklint.text.fold import fold, narrow
from talklint.text.vocabulary import Vocabulary

_HAN = "\u3400-\u9fff"
# Square or lenticular brackets with their content, also as code
_BRACKETED = re.compile(r"(`?)[\[【]([^\[\]【】]{1,200})[\]】]\1")
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{_HAN}]) (?=[{_HAN}])")
# Where the words of `MaraQuill` and `Mara Quill` meet
_NAME_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|([A-Z][a-z]+) (?=[A-Z])")
_WORD = rf"[^\W\d_{_HAN}]{{1,14}}+"
# Up to three joined words, and up to four Chinese characters
_NAME = re.compile(rf"(?:{_WORD}(?:[-_.'\d]++{_WORD}){{0,2}})?[{_HAN}]{{0,4}}")
_AROUND_NAME = " 0123456789`'\"「」“”()@#:,;.。、/|·+_-–—"


@cache
def _connectives(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Matches the words that stand around a name and in a time, such as `by`, `at` and `march`."""
    words, units = vocabulary.either("mark-connective"), vocabulary.either("time-unit")
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])|\d ?(?:{units})(?![a-z])")


def _is_mark(content: str, vocabulary: Vocabulary) -> bool:
    folded = fold(_NAME_JOINT.sub(r"\1-", _WRAP_IN_CHINESE.sub("", narrow(content).strip())))
    rest, is_disputed = re.subn(rf"^(?:{vocabulary.either('disputed')})", "", folded)
    name = _connectives(vocabulary).sub(" ", rest).strip(_AROUND_NAME)
    words = re.sub(r"[\W\d_]+", " ", name)
    has_clause = re.search(vocabulary.either("exception"), words) or vocabulary.find(words, "no-name", "referring-back")
    return bool(is_disputed and _NAME.fullmatch(name) and not has_clause)


def unmarked(text: str, vocabulary: Vocabulary) -> str:
    return _BRACKETED.sub(lambda found: "" if _is_mark(found[2], vocabulary) else found[0], narrow(text))


def unmarked_wording(block: Block, vocabulary: Vocabulary) -> str:
    """The marks are found in the block's text, since only its spaces tell a name from a clause."""
    marks = {
        wording_of(found[0]) for found in _BRACKETED.finditer(narrow(block.text)) if _is_mark(found[2], vocabulary)
    }
    return _BRACKETED.sub(lambda found: "" if found[0] in marks else found[0], block.wording)


def opens_as_mark(text: str, vocabulary: Vocabulary) -> bool:
    """Whether `text` starts as a mark does, whatever follows."""
    return re.match(rf"\W*?[\[【] ?(?:{vocabulary.either('disputed')})", fold(text)) is not None
