"""What is left of folded text when the words that say nothing are taken out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from talklint.text.lexicon import Lexicon
from talklint.text.vocabulary import Vocabulary

# The lists of rules/vocabulary/speech.toml whose words have no substance
_EMPTY_LISTS = (
    *("around-nothing", "interjection", "asserting", "agreeing", "nothing-to-add", "pointing"),
    *("silence", "not-done", "speaking", "failure", "machine", "refusal"),
    *("placeholder", "later", "writing", "no-reply", "reply-slot", "instruction", "form-part", "honorific"),
)
# An English word, a number, a name such as ivo-perspective or skill.md, or one character of another script
_TOKEN = re.compile(r"[a-z\d]+(?:['_./-][a-z\d]+)*|[^\W_]")
# An English word, or each two Chinese characters in a row
_TERM = re.compile(r"(?=(\b[a-z]{3,}|[^\W\x00-\x7f]{2}))")
# In words
_SURELY_SUBSTANCE = 6
_LEAST_SHARE_OF_SUBSTANCE = 0.25
NO_LISTS: frozenset[str] = frozenset()


@cache
def _empty_words(vocabulary: Vocabulary) -> Lexicon[frozenset[str]]:
    lists: dict[str, frozenset[str]] = defaultdict(frozenset)
    for name in _EMPTY_LISTS:
        for word in vocabulary.words[name]:
            lists[word] |= {name}
    return Lexicon(lists)


def classified_words(folded: str, vocabulary: Vocabulary) -> Iterator[tuple[str, frozenset[str]]]:
    """Each word, with the lists of empty words that hold it. A word of substance is in none."""
    lexicon = _empty_words(vocabulary)
    at = 0
    while token := _TOKEN.search(folded, at):
        word = lexicon.word_at(folded, token.start())
        if len(word) >= len(token[0]):
            yield word, lexicon.meanings[word]
        else:
            word = token[0]
            yield word, NO_LISTS
        at = token.start() + len(word)


def size(word: str) -> float:
    """In words. A Chinese word has about two characters."""
    return len(word.split()) if word.isascii() else len(word) / 2


def without_names(folded: str, names: Iterable[str]) -> str:
    """Give the longest names first."""
    for name in names:
        folded = folded.replace(name, " ")
    return folded


def say_nothing(speeches: Iterable[str], vocabulary: Vocabulary, whole_text: str) -> bool:
    """Whether several speeches together say next to nothing. They are parts of `whole_text`.

    No list has every empty word. So a few words of substance don't count where they are lost among empty or repeated
    ones, or where the rest of the text never has them. A short answer on the subject does count.
    """
    kept: list[str] = []
    substance: set[str] = set()
    total_size = 0.0
    for speech in speeches:
        for word, lists in classified_words(speech, vocabulary):
            total_size += size(word)
            kept.append(" " if lists else f" {word} " if word.isascii() else word)
            if not lists:
                substance.add(word)
        # Nearly every honest speech ends the search here.
        if sum(map(size, substance)) >= _SURELY_SUBSTANCE:
            return False
    if sum(map(size, substance)) <= _LEAST_SHARE_OF_SUBSTANCE * total_size:
        return True
    terms = Counter(_TERM.findall("".join(kept)))
    return bool(terms) and all(whole_text.count(term) <= count for term, count in terms.items())
