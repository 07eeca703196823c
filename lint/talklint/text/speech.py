"""Telling speech from silence, by what is left when the words that say nothing are taken out. All text is folded."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import cache, lru_cache
from typing import NamedTuple

from talklint.text.sentences import split_sentences
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import WORD, count_words, has_words, stands_alone

# The kinds of silence
BLANK = "blank"
ASIDE = "aside"
PLACEHOLDER = "placeholder"
ERROR = "error"
ABSENCE = "absence"
POINTER = "pointer"
ASSENT = "assent"
REPEAT = "repeat"

MARKS = " \t\n*_`~>#-+—–…·•.,;:!?。、\"'“”「」『』()[]【】<>《》{}\\/|"
_QUOTES = ' \t\n*_`「」"“”'
# (挠挠头), [sighs], *nods*
_STAGE_DIRECTION = re.compile(
    r"\([^()]{0,200}\)|\[[^\[\]]{0,30}\]|【[^【】]{0,30}】|〔[^〔〕]{0,200}〕|\*(?<![*\w]\*)[^*\n]{1,60}\*(?![*\w])"
)
# [To be completed after the final round], 〈请填入观点〉: in brackets, but no stage direction
_BRACKETED = r"[\[【〈<][^\[\]【】〈〉<>]*[\]】〉>]"
# ${name}, $name, {{ name }}, {name}, <core view>, %s, %name%, <<name>>
_VARIABLE = r"\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}|\$[a-z_]\w*|\{[a-z_][\w.]*\}|<[^<>/@=]{4,}>|%s|%\w+%|<<[^<>]*>>"
# The TODO of `TODO(ivo): answer` or `TBD - ask Ivo`
_LABEL = re.compile(r"\W*+([^:(]{1,20}?)(?:\([^()]*\))?(?::| [-–—])")
# `API Error: 529`, `KeyError: 'x'`, `{"error": …}`, `<tool_use_error>`, `Traceback (most recent call last)`
_PROGRAM_ERROR = re.compile(
    r"""\W*+(?:(?:api |http |tool |type":\s?")?[a-z_.]*(?:error|[a-z]exception)(?: \d{3})?[:>"]|traceback \(most)"""
)
_SPELLED = re.compile(r"(?:[^\W\d_]|[ '])+")
# An English word, or each two Chinese characters in a row
_TERM = r"(?=(\b[a-z]{3,}|[^\W\x00-\x7f]{2}))"
# Sizes in words
_LONGEST_SILENCE = 24
_LEEWAY_IN_BRACKETS = 3
_SHORTEST_STATEMENT = 2
_SURELY_SUBSTANCE = 4
# A share of all the words
_LOST_IN_SMALL_TALK = 0.25

# Groups of the lists in rules/vocabulary/speech.toml
_NEUTRAL = {"around-nothing", "interjection", "honorific"}
_SMALL_TALK = {"agreeing", "nothing-to-add", "pointing", "asserting", "silence", "not-done", "speaking", *_NEUTRAL}
_NOTE = {"nothing-to-add", "pointing", "not-done", "speaking", "later", "writing", "reply-slot", "form-part", *_NEUTRAL}

Word = tuple[str, frozenset[str]]
"""A word, and the lists of empty words that hold it. A word of substance is in none."""


class _Sign(NamedTuple):
    """A text is this `kind` of silence if it has a word of each `needed` list, and otherwise only `allowed` ones."""

    kind: str
    needed: set[str]
    allowed: set[str]
    other_words: float = 0
    """How many words of substance it may have all the same, as where an error names what failed."""
    strict: bool = False
    """Whether it may have nothing else at all, not even a number or a file name."""

    def fits(self, words: list[Word], leeway: float) -> bool:
        present = {name for _, lists in words for name in lists}
        if not present >= self.needed or "asserting" in present - self.allowed:
            return False
        others = [word for word, lists in words if lists.isdisjoint(self.needed | self.allowed)]
        return not others if self.strict else sum(map(_weight, others)) <= self.other_words + leeway


# The first that fits decides.
_SIGNS = (
    _Sign(ERROR, {"failure", "machine"}, {"later", "not-done", *_NEUTRAL}, other_words=1),
    _Sign(ERROR, {"refusal"}, {"machine", "asserting", *_NEUTRAL}),
    _Sign(PLACEHOLDER, {"placeholder"}, {"machine", *_NOTE}),
    _Sign(PLACEHOLDER, {"later", "writing"}, {"asserting", *_NOTE}),
    _Sign(PLACEHOLDER, {"instruction", "form-part"}, {"asserting", *_NOTE}),
    _Sign(PLACEHOLDER, {"no-reply"}, {"reply-slot"}, strict=True),
    _Sign(POINTER, {"pointing"}, _NOTE),
    _Sign(ABSENCE, {"silence"}, {"machine", *_NOTE}),
    _Sign(ABSENCE, {"not-done", "speaking"}, _NOTE),
    _Sign(ASSENT, {"agreeing"}, _SMALL_TALK | _NOTE, strict=True),
    *(_Sign(ASSENT, {name}, _SMALL_TALK) for name in ("nothing-to-add", "pointing")),
    _Sign(ASSENT, {"interjection"}, set()),
)


@cache
def _empty_words(vocabulary: Vocabulary) -> tuple[dict[str, frozenset[str]], dict[str, tuple[str, ...]]]:
    """The lists that hold each word or phrase, and the phrases under their first word, with the longest first."""
    lists: dict[str, frozenset[str]] = {}
    phrases: dict[str, tuple[str, ...]] = {}
    for name in {name for sign in _SIGNS for name in sign.needed | sign.allowed}:
        shared = {word: lists[word] | {name} for word in lists.keys() & vocabulary.words[name]}
        lists |= dict.fromkeys(vocabulary.words[name], frozenset([name])) | shared
    for phrase in sorted(lists, key=len, reverse=True):
        if (first := WORD.match(phrase)) and first[0] != phrase:
            phrases[first[0]] = (*phrases.get(first[0], ()), phrase)
    return lists, phrases


def classified_words(folded: str, vocabulary: Vocabulary) -> Iterator[Word]:
    """Each word, or the longest listed phrase that starts with it."""
    lists, phrases = _empty_words(vocabulary)
    at = 0
    while token := WORD.search(folded, at):
        word, start = token[0], token.start()
        if word in phrases and folded.startswith(phrases[word], start):
            found = (it for it in phrases[word] if folded.startswith(it, start))
            word = next((it for it in found if stands_alone(folded, start, start + len(it))), word)
        at = start + len(word)
        yield word, lists.get(word, frozenset())


@lru_cache(maxsize=4096)
def _weight(word: str) -> float:
    """How much a word of substance counts. A number or a file name counts for nothing."""
    return count_words(word) if _SPELLED.fullmatch(word) else 0


def without_names(folded: str, names: Iterable[str]) -> str:
    for name in names:
        folded = folded.replace(name, " ")
    return folded


def without_stage_directions(folded: str) -> str:
    return _STAGE_DIRECTION.sub("", folded)


def has_emoji(text: str) -> bool:
    return any(unicodedata.category(character) == "So" for character in set(text))


def silence(folded: str, vocabulary: Vocabulary, names: Iterable[str] = (), earlier: Set[str] = frozenset()) -> str:
    """The kind of silence that a text is, or "" if it says something.

    People's `names`, folded, are no substance. Nor are the sentences in `earlier`, a `sentence_set`.
    """
    if not has_words(folded):
        return BLANK
    if folded.startswith(vocabulary.words["dummy-text"]):
        return PLACEHOLDER
    # A program's error is known by how it starts, unless the same paragraph goes on to discuss it.
    if _PROGRAM_ERROR.match(folded) and not any(
        "asserting" in lists for _, lists in classified_words(folded.partition("\n\n")[0], vocabulary)
    ):
        return ERROR
    if is_brief(folded) and (kind := _short_silence(folded, vocabulary, names)):
        return kind
    if not has_words(spoken := without_stage_directions(folded)):
        return ASIDE
    return REPEAT if earlier and is_repeat(sentence_set(spoken, vocabulary), earlier, vocabulary) else ""


def is_brief(folded: str) -> bool:
    """Whether a text is short enough to be all empty words."""
    return len(folded) <= _LONGEST_SILENCE or count_words(folded) <= _LONGEST_SILENCE


def is_speech(folded: str, vocabulary: Vocabulary) -> bool:
    """Whether someone spoke at all, if only to agree."""
    return silence(folded, vocabulary) in ("", ASSENT)


def is_placeholder(folded: str, vocabulary: Vocabulary) -> bool:
    """Whether all of the text stands in for one still to be written: TODO, （待补充）, [结论], ${NAME}."""
    return silence(folded, vocabulary) == PLACEHOLDER


def _short_silence(folded: str, vocabulary: Vocabulary, names: Iterable[str]) -> str:
    if _is_template(folded.strip(_QUOTES), vocabulary):
        return PLACEHOLDER
    text = without_names(folded, names)
    spoken = without_stage_directions(text)
    if has_words(spoken) and not (text[0] in "[【〈<" and re.fullmatch(_BRACKETED, text)):
        return _silence_by_words(spoken, vocabulary)
    if (kind := _silence_by_words(text, vocabulary)) not in ("", ASSENT):
        return kind
    # The brackets already suggest a note, so it may have a few more words of its own.
    kind = _silence_by_words(text, vocabulary, _LEEWAY_IN_BRACKETS)
    return kind if kind in (ERROR, PLACEHOLDER) else ""


def _is_template(text: str, vocabulary: Vocabulary) -> bool:
    label = _LABEL.match(text)
    is_slot = text.startswith(("[", "<", "(", "{", "$", "%")) and (
        (text[0] not in "$%" and text[1:-1].strip() in vocabulary.sets["template"])
        or re.fullmatch(_VARIABLE, text.rstrip(".。"))
    )
    return bool(is_slot or (label and label[1] in vocabulary.sets["placeholder"]))


def _silence_by_words(text: str, vocabulary: Vocabulary, leeway: float = 0) -> str:
    words, substance = [], 0.0
    for word, lists in classified_words(" ".join(text.split()), vocabulary):
        words.append((word, lists))
        # Most texts show their substance within a few words, and no sign allows more than one of those.
        if not lists and (substance := substance + _weight(word)) > 1 + leeway:
            return ""
    return next((sign.kind for sign in _SIGNS if sign.fits(words, leeway)), "")


def sentence_set(folded: str, vocabulary: Vocabulary) -> set[str]:
    """The sentences of a text, in the form in which a repeat is recognised. A question and its answer differ."""
    return {" ".join(it.split()).strip(MARKS.replace("?", "")) for it in split_sentences(folded, vocabulary)} - {""}


def is_repeat(own: set[str], earlier: Set[str], vocabulary: Vocabulary) -> bool:
    """Whether the sentences of one `sentence_set` have no substance beyond those of an earlier one."""
    repeated = own & earlier
    if not repeated or count_words(" ".join(repeated)) <= _SHORTEST_STATEMENT:
        return False
    return all(lists for _, lists in classified_words(" ".join(own - repeated), vocabulary))


def say_nothing(speeches: Iterable[str], vocabulary: Vocabulary, whole_text: str) -> bool:
    """Whether several speeches together say next to nothing. They are parts of `whole_text`.

    No list has every empty word. So a few words of substance don't count where they are lost in small talk, or where
    the rest of the text never has them. A short answer on the subject does count.
    """
    classified: list[list[Word]] = []
    words: set[Word] = set()
    for said in speeches:
        classified.append(list(classified_words(" ".join(said.split()), vocabulary)))
        words.update(word for word in classified[-1] if not word[1])
        if _substance(words) >= _SURELY_SUBSTANCE:
            return False
    # A statement is never lost in small talk. Where someone assents, the other words mostly say to whom.
    others = (speech for speech in classified if not any(lists & {"agreeing", "nothing-to-add"} for _, lists in speech))
    share = 0 if any(_substance(speech) >= _SHORTEST_STATEMENT for speech in others) else _LOST_IN_SMALL_TALK
    if _substance(words) <= share * sum(count_words(word) for speech in classified for word, _ in speech):
        return True
    terms = Counter(term for speech in classified for term in _terms(speech))
    return bool(terms) and all(whole_text.count(term) <= count for term, count in terms.items())


def _substance(words: Iterable[Word]) -> float:
    """How many different words of substance there are."""
    return count_words(" ".join({word for word, lists in words if not lists}))


def _terms(speech: list[Word]) -> list[str]:
    """What to look for in the rest of the text."""
    kept = (" " if lists else f" {word} " if word.isascii() else word for word, lists in speech)
    return re.findall(_TERM, "".join(kept))


def count_sentences(folded: str, vocabulary: Vocabulary) -> int:
    """Stage directions and interjections are not counted."""
    interjections = vocabulary.sets["interjection"]
    found = [it.strip(MARKS) for it in split_sentences(without_stage_directions(folded), vocabulary)]
    # 哈哈 is made of the interjection 哈.
    return sum(has_words(it) and it not in interjections and not interjections.issuperset(it) for it in found)
