"""Telling speech from silence, by what is left when the words that say nothing are taken out. All text is folded."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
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
_BRACKETED = re.compile(r"[\[【〈<][^\[\]【】〈〉<>]*[\]】〉>]")
# ${name}, $name, {{ name }}, {name}, <core view>, %s, %name%, <<name>>
_VARIABLE = re.compile(
    r"\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}|\$[a-z_]\w*|\{[a-z_][\w.]*\}|<[^<>/@=]{4,}>|%s|%\w+%|<<[^<>]*>>"
)
# The TODO of `TODO(ivo): answer` or `TBD - ask Ivo`
_LABEL = re.compile(r"\W*+([^:(]{1,20}?)(?:\([^()]*\))?(?::| [-–—])")
# `API Error: 529`, `KeyError: 'x'`, `{"error": …}`, `<tool_use_error>`, `Traceback (most recent call last)`
_PROGRAM_ERROR = re.compile(
    r"""\W*+(?:(?:api |http |tool |type":\s?")?[a-z_.]*(?:error|[a-z]exception)(?: \d{3})?[:>"]|traceback \(most)"""
)
# Not a number or a file name
_SPELLED = re.compile(r"(?:[^\W\d_]|[ '])+")
# An English word, or each two Chinese characters in a row
_TERM = re.compile(r"(?=(\b[a-z]{3,}|[^\W\x00-\x7f]{2}))")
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
        if self.strict:
            return not others
        return sum(count_words(word) for word in others if _SPELLED.fullmatch(word)) <= self.other_words + leeway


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
def _empty_words(vocabulary: Vocabulary) -> dict[str, dict[str, frozenset[str]]]:
    """The lists that hold each word, under the word's first character."""
    groups: dict[str, dict[str, frozenset[str]]] = defaultdict(lambda: defaultdict(frozenset))
    for name in {name for sign in _SIGNS for name in sign.needed | sign.allowed}:
        for word in vocabulary.words[name]:
            groups[word[0]][word] |= {name}
    return groups


def classified_words(folded: str, vocabulary: Vocabulary) -> Iterator[Word]:
    """Each word, or the longest listed phrase that starts with it."""
    at = 0
    while token := WORD.search(folded, at):
        start = token.start()
        listed = _empty_words(vocabulary).get(folded[start], {})
        phrases = [it for it in listed if folded.startswith(it, start) and stands_alone(folded, start, start + len(it))]
        word = max((token[0], *phrases), key=len)
        at = start + len(word)
        yield word, listed.get(word, frozenset())


def without_names(folded: str, names: Iterable[str]) -> str:
    for name in names:
        folded = folded.replace(name, " ")
    return folded


def without_stage_directions(folded: str) -> str:
    return _STAGE_DIRECTION.sub("", folded)


def has_emoji(text: str) -> bool:
    return any(unicodedata.category(character) == "So" for character in set(text))


def silence(folded: str, vocabulary: Vocabulary, names: Iterable[str] = (), earlier: Collection[str] = ()) -> str:
    """The kind of silence that a text is, or "" if it says something.

    People's `names`, folded, are no substance. Nor are the sentences in `earlier`, a `sentence_set`.
    """
    if not has_words(folded):
        return BLANK
    if folded.startswith(vocabulary.words["dummy-text"]):
        return PLACEHOLDER
    if _is_program_error(folded, vocabulary):
        return ERROR
    if is_brief(folded) and (kind := _short_silence(folded, vocabulary, names)):
        return kind
    if not has_words(spoken := without_stage_directions(folded)):
        return ASIDE
    return REPEAT if earlier and is_repeat(sentence_set(spoken, vocabulary), earlier, vocabulary) else ""


def is_brief(folded: str) -> bool:
    """Whether a text is short enough to be all empty words."""
    return count_words(folded) <= _LONGEST_SILENCE


def is_speech(folded: str, vocabulary: Vocabulary) -> bool:
    """Whether someone spoke at all, if only to agree."""
    return silence(folded, vocabulary) in ("", ASSENT)


def is_placeholder(folded: str, vocabulary: Vocabulary) -> bool:
    """Whether all of the text stands in for one still to be written: TODO, （待补充）, [结论], ${NAME}."""
    return silence(folded, vocabulary) == PLACEHOLDER


def _is_program_error(folded: str, vocabulary: Vocabulary) -> bool:
    """A program's error is known by how it starts, unless the same paragraph goes on to discuss it."""
    words = classified_words(folded.partition("\n\n")[0], vocabulary)
    return bool(_PROGRAM_ERROR.match(folded)) and not any("asserting" in lists for _, lists in words)


def _short_silence(folded: str, vocabulary: Vocabulary, names: Iterable[str]) -> str:
    if _is_template(folded.strip(_QUOTES), vocabulary):
        return PLACEHOLDER
    text = without_names(folded, names)
    spoken = without_stage_directions(text)
    if has_words(spoken) and not _BRACKETED.fullmatch(text):
        return _silence_by_words(spoken, vocabulary)
    if (kind := _silence_by_words(text, vocabulary)) not in ("", ASSENT):
        return kind
    # The brackets already suggest a note, so it may have a few more words of its own.
    kind = _silence_by_words(text, vocabulary, _LEEWAY_IN_BRACKETS)
    return kind if kind in (ERROR, PLACEHOLDER) else ""


def _is_template(text: str, vocabulary: Vocabulary) -> bool:
    label = _LABEL.match(text)
    if label and label[1] in vocabulary.sets["placeholder"]:
        return True
    if text.startswith(("[", "<", "(", "{")) and text[1:-1].strip() in vocabulary.sets["template"]:
        return True
    return bool(_VARIABLE.fullmatch(text.rstrip(".。")))


def _silence_by_words(text: str, vocabulary: Vocabulary, leeway: float = 0) -> str:
    words, substance = [], 0.0
    for word, lists in classified_words(" ".join(text.split()), vocabulary):
        words.append((word, lists))
        # Most texts show their substance within a few words, and no sign allows more than one of those.
        if not lists and _SPELLED.fullmatch(word) and (substance := substance + count_words(word)) > 1 + leeway:
            return ""
    return next((sign.kind for sign in _SIGNS if sign.fits(words, leeway)), "")


def sentence_set(folded: str, vocabulary: Vocabulary) -> set[str]:
    """The sentences of a text, in the form in which a repeat is recognised. A question and its answer differ."""
    return {" ".join(it.split()).strip(MARKS.replace("?", "")) for it in split_sentences(folded, vocabulary)} - {""}


def is_repeat(own: set[str], earlier: Collection[str], vocabulary: Vocabulary) -> bool:
    """Whether the sentences of one `sentence_set` have no substance beyond those of an earlier one."""
    repeated = {sentence for sentence in own if sentence in earlier}
    if count_words(" ".join(repeated)) <= _SHORTEST_STATEMENT:
        return False
    return all(lists for _, lists in classified_words(" ".join(own - repeated), vocabulary))


def say_nothing(speeches: Iterable[str], vocabulary: Vocabulary, whole_text: str) -> bool:
    """Whether several speeches together say next to nothing. They are parts of `whole_text`.

    No list has every empty word. So a few words of substance don't count where they are lost in small talk, or where
    the rest of the text never has them. A short answer on the subject does count.
    """
    classified = [list(classified_words(" ".join(speech.split()), vocabulary)) for speech in speeches]
    words = [word for speech in classified for word in speech]
    substance = _substance(words)
    if substance >= _SURELY_SUBSTANCE:
        return False
    # A statement is never lost in small talk. Where someone assents, the other words mostly say to whom.
    others = (speech for speech in classified if not any(lists & {"agreeing", "nothing-to-add"} for _, lists in speech))
    share = 0 if any(_substance(speech) >= _SHORTEST_STATEMENT for speech in others) else _LOST_IN_SMALL_TALK
    if substance <= share * sum(count_words(word) for word, _ in words):
        return True
    terms = Counter(term for speech in classified for term in _terms(speech))
    return bool(terms) and all(whole_text.count(term) <= count for term, count in terms.items())


def _substance(words: list[Word]) -> float:
    """How many different words of substance there are."""
    return count_words(" ".join({word for word, lists in words if not lists}))


def _terms(speech: list[Word]) -> list[str]:
    """What to look for in the rest of the text."""
    kept = (" " if lists else f" {word} " if word.isascii() else word for word, lists in speech)
    return _TERM.findall("".join(kept))


def count_sentences(folded: str, vocabulary: Vocabulary) -> int:
    """Stage directions and interjections are not counted."""
    interjections = vocabulary.sets["interjection"]
    found = [it.strip(MARKS) for it in split_sentences(without_stage_directions(folded), vocabulary)]
    # 哈哈 is made of the interjection 哈.
    return sum(has_words(it) and it not in interjections and not interjections.issuperset(it) for it in found)
