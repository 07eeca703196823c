"""What counts as saying something, and as a sentence. All of it works on folded text."""

import re
import unicodedata
from functools import cache

from talklint.text.vocabulary import Vocabulary

MARKS = " \t\n*_`~>#-+—–…·•.,;:!?。、\"'“”「」『』()[]【】<>《》{}\\/|"
_LETTER = re.compile(r"[^\W_]")
# (挠挠头), [sighs], *nods*
_STAGE_DIRECTION = re.compile(
    r"\([^()]{0,200}\)|\[[^\[\]]{0,30}\]|【[^【】]{0,30}】|\*(?<![*\w]\*)[^*\n]{1,60}\*(?![*\w])"
)
_SENTENCE = re.compile(r"[^。!?.]+")
_OPENING_QUOTES = '「“"'
_LONGEST_NON_SPEECH = 40


def without_stage_directions(folded: str) -> str:
    if "(" in folded or "*" in folded or "[" in folded or "【" in folded:
        return _STAGE_DIRECTION.sub("", folded)
    return folded


def has_words(text: str) -> bool:
    return text[:1].isalnum() or _LETTER.search(text) is not None


def has_emoji(text: str) -> bool:
    return any(unicodedata.category(character) == "So" for character in set(text))


def is_placeholder(folded: str, vocabulary: Vocabulary) -> bool:
    """Whether all of `folded` is template text: TODO, （待补充）, [结论], {{name}}, TODO: fill in."""
    if folded[:1].isalnum() and folded[:2] not in vocabulary.starts["placeholder"]:
        return False
    text = folded.strip(' \t\n*_`「」"“”')
    if len(text) > 2 * _LONGEST_NON_SPEECH:
        return False
    head = text.strip(MARKS).partition(":")[0].rstrip()
    return (
        # TODO(ivo): answer
        (head.partition("(")[0] if head.endswith(")") else head) in vocabulary.sets["placeholder"]
        or (text.startswith(("[", "<", "(", "{")) and text[1:-1].strip() in vocabulary.sets["template"])
        or (text.startswith("{{") and text.endswith("}}"))
    )


def is_speech(folded: str, vocabulary: Vocabulary) -> bool:
    """False for punctuation, a stage direction, a placeholder or a note of silence."""
    start = folded.lstrip(_OPENING_QUOTES)[:2]
    if start.isalnum() and start not in vocabulary.starts["placeholder"] and start not in vocabulary.starts["silence"]:
        return True
    words = without_stage_directions(folded).strip(MARKS)
    if len(words) > _LONGEST_NON_SPEECH:
        return has_words(words)
    return has_words(words) and words not in vocabulary.sets["silence"] and not is_placeholder(folded, vocabulary)


@cache
def _inner_dots(vocabulary: Vocabulary) -> re.Pattern[str]:
    # Dr. Wu, e.g., 3.5, example.com, "1." in a list
    return re.compile(
        rf"\b(?:(?:(?:{vocabulary.either('abbreviation')})\.|(?:[a-z]\.){{2,}})|\.(?<=[a-z\d]\.)(?=[a-z\d]))"
        r"|^ {0,8}\d{1,3}\.",
        re.MULTILINE | re.ASCII,
    )


def count_words(folded: str) -> int:
    """About how many words: a Chinese word has about two characters, of three bytes each."""
    wide = (len(folded.encode()) - len(folded)) // 2
    return wide // 2 + (len(folded.split()) if wide < len(folded) // 2 else 0)


def most_sentences(folded: str) -> int:
    """A quick upper bound on `count_sentences`."""
    return 1 + folded.count("。") + folded.count("?") + folded.count("!") + folded.count(".")


def count_sentences(folded: str, vocabulary: Vocabulary, enough: int | None = None) -> int:
    """The count stops at `enough`."""
    text = without_stage_directions(folded)
    if "." in text:
        text = _inner_dots(vocabulary).sub("", text)
    interjections = vocabulary.sets["interjection"]
    count = 0
    for sentence in _SENTENCE.finditer(text):
        words = sentence[0].strip(MARKS)
        if has_words(words) and words not in interjections and not interjections.issuperset(words[:4]):
            count += 1
            if count == enough:
                break
    return count
