"""Which part of a record a title names, going by its key word."""

import re
from functools import lru_cache
from typing import NamedTuple

from talklint.formats.discussion.model import ENCORE, LAYERS, OTHER, PHASE_ORDER
from talklint.formats.discussion.reader.patterns import past, pattern
from talklint.text.vocabulary import Vocabulary

DISCUSSION = "discussion"
FOLLOW_UP = "follow-up"
CONCLUSION = "conclusion"
ENCORE_ROUND = "encore-round"
FOOTER = "footer"
ENCORES = (ENCORE, ENCORE_ROUND)
CONCLUDING = (CONCLUSION, *LAYERS)
_PARTS = (*LAYERS, CONCLUSION, ENCORE, *PHASE_ORDER, FOLLOW_UP)
_LATEST_KEY_WORD = 3
# What may follow the key word: `: costs`, ` (final)`, or a few more words
_SUBTITLE = re.compile(r"$|\s*+[:(\-—–·|/】\]]|[^ ,。!?.]{1,6}$| (?:\w+ ?){1,3}$")


class KeyWord(NamedTuple):
    part: str
    leads: bool
    """Whether the title starts with it, or nearly, and has at most a subtitle after it."""
    is_whole: bool


def bare_title(title: str) -> str:
    """A folded title without its emoji, numbering and emphasis: `💬 4. **free discussion**` is `free discussion`."""
    bare = title[past("numbering", title) :].replace("**", "").strip(" *_#:】]—=")
    return pattern("spaced-ordinal").sub(r"\1\2", bare)


@lru_cache(maxsize=4096)
def key_word(title: str, vocabulary: Vocabulary) -> KeyWord:
    bare = bare_title(title)
    footer = bare.startswith(vocabulary.words[FOOTER]) and vocabulary.find(bare, FOOTER)
    found = footer or vocabulary.find(bare, *_PARTS) or vocabulary.find(bare, OTHER, DISCUSSION)
    if found is None:
        return KeyWord("", False, False)
    part, start, end = found
    is_early = start <= _LATEST_KEY_WORD or bare.startswith(_lead_ins(part, vocabulary))
    return KeyWord(
        ENCORE_ROUND if part == ENCORE and pattern("numbered-round").search(bare) else part,
        leads=is_early and _SUBTITLE.match(bare, end) is not None,
        is_whole=start == 0 and bare[end:].strip()[:1] in ("", "("),
    )


def _lead_ins(part: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    return vocabulary.words["before-title"] + (vocabulary.words["before-layer"] if part in LAYERS else ())
