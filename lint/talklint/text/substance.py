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
# Sizes in words
_SURELY_SUBSTANCE = 6
_SHORTEST_STATEMENT = 2
# Shares of all the words
_LOST_IN_SMALL_TALK = 0.25
_LOST_IN_ENDLESS_ASSENT = 0.5
_ENDLESS = 3

Word = tuple[str, frozenset[str]]
"""A word, and the lists of empty words that hold it. A word of substance is in none."""


@cache
def _empty_words(vocabulary: Vocabulary) -> Lexicon[frozenset[str]]:
    lists: dict[str, frozenset[str]] = defaultdict(frozenset)
    for name in _EMPTY_LISTS:
        for word in vocabulary.words[name]:
            lists[word] |= {name}
    return Lexicon(lists)


def classified_words(folded: str, vocabulary: Vocabulary) -> Iterator[Word]:
    lexicon = _empty_words(vocabulary)
    at = 0
    while token := _TOKEN.search(folded, at):
        word = lexicon.word_at(folded, token.start())
        if len(word) >= len(token[0]):
            yield word, lexicon.meanings[word]
        else:
            word = token[0]
            yield word, frozenset()
        at = token.start() + len(word)


def size(word: str) -> float:
    """In words. A Chinese word has about two characters."""
    return len(word.split()) if word.isascii() else len(word) / 2


def without_names(folded: str, names: Iterable[str]) -> str:
    for name in names:
        folded = folded.replace(name, " ")
    return folded


def say_nothing(speeches: Iterable[str], vocabulary: Vocabulary, whole_text: str) -> bool:
    """Whether several speeches together say next to nothing. They are parts of `whole_text`.

    No list has every empty word. So a few words of substance don't count where they are lost in small talk, or where
    the rest of the text never has them. A short answer on the subject does count.
    """
    classified = []
    found: set[str] = set()
    for speech in speeches:
        classified.append(list(classified_words(speech, vocabulary)))
        found |= _substance(classified[-1])
        if sum(map(size, found)) >= _SURELY_SUBSTANCE:
            return False
    total = sum(size(word) for words in classified for word, _ in words)
    if sum(map(size, found)) <= _share_to_overlook(classified) * total:
        return True
    terms = Counter(term for words in classified for term in _terms(words))
    return bool(terms) and all(whole_text.count(term) <= count for term, count in terms.items())


def _substance(words: list[Word]) -> set[str]:
    return {word for word, lists in words if not lists}


def _share_to_overlook(speeches: list[list[Word]]) -> float:
    """Where someone assents turn after turn, the other words mostly say to whom."""
    others = [speech for speech in speeches if not any(lists & {"agreeing", "nothing-to-add"} for _, lists in speech)]
    if not others and len(speeches) >= _ENDLESS:
        return _LOST_IN_ENDLESS_ASSENT
    has_statement = any(sum(map(size, _substance(speech))) >= _SHORTEST_STATEMENT for speech in others)
    return 0 if has_statement else _LOST_IN_SMALL_TALK


def _terms(speech: list[Word]) -> list[str]:
    """What to look for in the rest of the text."""
    kept = (" " if lists else f" {word} " if word.isascii() else word for word, lists in speech)
    return _TERM.findall("".join(kept))
