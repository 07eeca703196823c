"""Which replies are real, and whose they are."""

import re
from collections.abc import Iterator, Set

from talklint.formats.inbox.model import Ding, Reply, is_among, same_name
from talklint.text.fold import fold
from talklint.text.speech import (
    ABSENCE,
    BLANK,
    ERROR,
    MARKS,
    PLACEHOLDER,
    REPEAT,
    has_emoji,
    sentence_set,
    silence,
    without_stage_directions,
)
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import has_words

# What is left of a reply's form when it has no words: a comment, a heading, a signature, a fence line, a tag, an entity
_FORM = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)|^ *+(?:#{1,6}(?: .*)?|[—–-]{1,2} ?[^\n@]{1,100}@ ?\d{4}.*|```.*)$"
    r"|</?(?:br|hr|p|div|span) ?/?>|&\w{2,6};",
    re.MULTILINE,
)
# An indented line goes on from the one above it, as in a traceback.
_LINE_END = re.compile(r"\n(?![ \t])")
# letters/ridge-001/dialogues/20260511T025500Z_outgoing.md
_POINTER = re.compile(r"letters/[^/\\\n.][^/\\\n]*/dialogues/[\w-]+_outgoing\.md")


def says_something(body: str, vocabulary: Vocabulary, signer: str = "", question: str = "") -> bool:
    """Whether any line of a reply is more than a stand-in, the signer's name or the question copied back.

    "Yes." and the protocol's formulaic acknowledgement answer a ding, although they would add nothing to a discussion.
    """
    asked = fold(question)
    earlier = sentence_set(asked, vocabulary)
    return any(_is_answer(line, vocabulary, earlier) for line in _own_lines(fold(body), asked, signer))


def _own_lines(body: str, question: str, signer: str) -> Iterator[str]:
    """The lines of a reply, without its form, its signer's name and what it quotes of the question."""
    text = _FORM.sub("", body)
    if "\n" in text and text.strip(MARKS).split() == question.strip(MARKS).split():
        return
    for line in map(str.strip, _LINE_END.split(text)):
        is_quote = line.startswith(">") and line.strip("> ") in question
        is_name = line.startswith(("—", "–", "-")) and same_name(line.strip(MARKS), signer)
        if not (is_quote or is_name):
            yield line


def _is_answer(text: str, vocabulary: Vocabulary, asked: Set[str] = frozenset()) -> bool:
    kind = silence(text, vocabulary, earlier=asked)
    if kind == REPEAT and asked:
        # A short answer may follow the question.
        return any(_is_answer(sentence, vocabulary) for sentence in sentence_set(text, vocabulary) - asked)
    if kind == ABSENCE:
        # A bare "pass" can answer a question. In brackets it is a note that nobody answered.
        return has_words(without_stage_directions(text))
    return has_emoji(text) if kind == BLANK else kind not in (PLACEHOLDER, ERROR)


def pointer_in(reply: Reply) -> str | None:
    return found[0] if (found := _POINTER.search(reply.body)) else None


def is_misplaced(reply: Reply, ding: Ding) -> bool:
    return bool(reply.about) and reply.about != ding.id.lower()


def is_written_by(reply: Reply, persona: str) -> bool:
    """A heading written by hand may say less than the name, or more: `demo/ridge-001`, `ridge-001 at noon`."""
    return not reply.sender or is_among(persona, (reply.sender, reply.sender.split()[0].rpartition("/")[2].strip("`,")))
