"""Telling speech from silence, by what is left of substance. All of it works on folded text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from talklint.text.sentences import split_sentences
from talklint.text.substance import Word, classified_words, size, without_names
from talklint.text.vocabulary import Vocabulary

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
_MARKS_BUT_QUESTION = MARKS.replace("?", "")
_QUOTES = ' \t\n*_`「」"“”'
_LETTER = re.compile(r"[^\W_]")
# (挠挠头), [sighs], *nods*
_STAGE_DIRECTION = re.compile(
    r"\([^()]{0,200}\)|\[[^\[\]]{0,30}\]|【[^【】]{0,30}】|〔[^〔〕]{0,200}〕|\*(?<![*\w]\*)[^*\n]{1,60}\*(?![*\w])"
)
# [To be completed after the final round], 〈请填入观点〉: in brackets, but no stage direction
_BRACKETED = re.compile(r"[\[【〈<][^\[\]【】〈〉<>]*[\]】〉>]")
# The "As I said," before a sentence
_LEAD_IN = re.compile(r"([^,:]*)[,:] ?(.*)")
# ${name}, $name, {{ name }}, {name}, <core_view>, %s, %name%, <<name>>
_VARIABLE = re.compile(
    r"\$?\{\{[^{}]*\}\}|\$\{[^{}]*\}|\$[a-z_]\w*|\{[a-z_][\w.]*\}|<[a-z]+[_-][\w-]+>|%s|%\w+%|<<[^<>]*>>"
)
# The TODO of `TODO(ivo): answer` or `TBD - ask Ivo`
_LABEL = re.compile(r"\W*+([^:(]{1,20}?)(?:\([^()]*\))?(?::| [-–—])")
# `API Error: 529`, `KeyError: 'x'`, `{"error": …}`, `<tool_use_error>`, `Traceback (most recent call last)`
_PROGRAM_ERROR = re.compile(
    r"""\W*+(?:(?:api |http |tool |type":\s?")?[a-z_.]*(?:error|[a-z]exception)(?: \d{3})?[:>"]|traceback \(most)"""
)
# Sizes in words
_LONGEST_SILENCE = 24
_LEEWAY_IN_BRACKETS = 3
_SHORTEST_REPEAT = 2

# Groups of the lists in rules/vocabulary/speech.toml
_NEUTRAL = {"around-nothing", "interjection", "honorific"}
_SMALL_TALK = {"agreeing", "nothing-to-add", "pointing", "asserting", "silence", "not-done", "speaking", *_NEUTRAL}
_NOTE = {"nothing-to-add", "pointing", "not-done", "speaking", "later", "writing", "reply-slot", "form-part", *_NEUTRAL}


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
        if not all(any(name in lists for _, lists in words) for name in self.needed):
            return False
        if "asserting" not in self.allowed and any("asserting" in lists for _, lists in words):
            return False
        others = [word for word, lists in words if lists.isdisjoint(self.needed | self.allowed)]
        if self.strict:
            return not others
        return sum(size(word) for word in others if _is_word(word)) <= self.other_words + leeway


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
_MOST_OTHER_WORDS = max(sign.other_words for sign in _SIGNS)


def without_stage_directions(folded: str) -> str:
    return _STAGE_DIRECTION.sub("", folded)


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None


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
    """A program's error is known by how it starts, unless the same line goes on to discuss it."""
    if not _PROGRAM_ERROR.match(folded):
        return False
    return not any("asserting" in lists for _, lists in classified_words(folded.partition("\n")[0], vocabulary))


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


def _is_word(token: str) -> bool:
    return token.replace(" ", "").replace("'", "").isalpha()


def _silence_by_words(text: str, vocabulary: Vocabulary, leeway: float = 0) -> str:
    words = []
    substance = 0.0
    for word, lists in classified_words(" ".join(text.split()), vocabulary):
        words.append((word, lists))
        substance += size(word) if not lists and _is_word(word) else 0
        if substance > _MOST_OTHER_WORDS + leeway:
            return ""
    return next((sign.kind for sign in _SIGNS if sign.fits(words, leeway)), "")


def sentence_set(folded: str, vocabulary: Vocabulary) -> set[str]:
    """The sentences of a text, in the form in which a repeat is recognised. A question and its answer differ."""
    return {" ".join(it.split()).strip(_MARKS_BUT_QUESTION) for it in split_sentences(folded, vocabulary)} - {""}


def is_repeat(own: set[str], earlier: Collection[str], vocabulary: Vocabulary) -> bool:
    """Whether the sentences of one `sentence_set` have no substance beyond those of an earlier one."""
    repeated = {
        sentence for sentence in own if sentence in earlier or _repeats_after_lead_in(sentence, vocabulary, earlier)
    }
    if count_words(" ".join(repeated)) <= _SHORTEST_REPEAT:
        return False
    return all(_is_empty(sentence, vocabulary) for sentence in own - repeated)


def _repeats_after_lead_in(sentence: str, vocabulary: Vocabulary, earlier: Collection[str]) -> bool:
    parts = _LEAD_IN.match(sentence)
    return parts is not None and parts[2] in earlier and _is_empty(parts[1], vocabulary)


def _is_empty(folded: str, vocabulary: Vocabulary) -> bool:
    return all(lists for _, lists in classified_words(folded, vocabulary))


def count_words(folded: str) -> int:
    """About how many words: a Chinese word has about two characters, of three bytes each."""
    wide = (len(folded.encode()) - len(folded)) // 2
    return wide // 2 + (len(folded.split()) if wide < len(folded) // 2 else 0)


def count_sentences(folded: str, vocabulary: Vocabulary) -> int:
    """Stage directions and interjections are not counted."""
    interjections = vocabulary.sets["interjection"]
    found = [it.strip(MARKS) for it in split_sentences(without_stage_directions(folded), vocabulary)]
    # 哈哈 is made of the interjection 哈.
    return sum(has_words(it) and it not in interjections and not interjections.issuperset(it) for it in found)
