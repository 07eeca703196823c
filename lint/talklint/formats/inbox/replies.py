"""Which replies are real, and whether a ding is answered."""

import re
from typing import NamedTuple

from talklint.formats.inbox.model import Ding, Inbox, Reply
from talklint.formats.inbox.names import composed, same_name
from talklint.formats.tree import place_of
from talklint.text.fold import fold, narrow, same
from talklint.text.speech import MARKS, has_emoji, has_words, is_placeholder
from talklint.text.vocabulary import Vocabulary

# A comment, a heading, a signature, a fence line, an HTML tag or an entity
_SAYS_NOTHING = (
    r"(?m)<!--(?s:.*?)(?:-->|\Z)|^ *+(?:#{1,6}(?: .*)?|[—–-]{1,2} ?[^\n@]{1,100}@ ?\d{4}.*|```.*)$"
    r"|</?(?i:br|hr|p|div|span) ?/?>|&\w{2,6};"
)
# letters/ridge-001/dialogues/20260511T025500Z_outgoing.md
_POINTER = re.compile(r"letters/[^/\\\n.][^/\\\n]{0,63}/dialogues/[\w-]{1,40}_outgoing\.md")
_SURELY_NO_PLACEHOLDER = 200
_STAND_INS = ("no-reply", "placeholder")


def says_something(body: str, vocabulary: Vocabulary, signer: str = "", question: str = "") -> bool:
    text = re.sub(_SAYS_NOTHING, "", narrow(body))
    return any(
        (has_words(line) or has_emoji(line))
        and not line.lower().startswith("lorem ipsum")
        and (len(line) > _SURELY_NO_PLACEHOLDER or not _stands_in(fold(line), vocabulary))
        and not (line.startswith(("—", "–", "-")) and same(line.strip("—–- "), signer))
        for line in map(str.strip, text.split("\n"))
    )


def _stands_in(folded: str, vocabulary: Vocabulary) -> bool:
    """A placeholder, a note that there is no reply, or a variable that was never filled in."""
    is_variable = folded.startswith("$") and folded[1:].strip("{}").isidentifier()
    words = folded.strip(MARKS)
    return (
        is_variable
        or is_placeholder(folded, vocabulary)
        or words in vocabulary.sets["no-reply"]
        or bool(vocabulary.is_made_of(words, *_STAND_INS, "reply-slot") and vocabulary.find(words, *_STAND_INS))
    )


def _only_quotes(reply: Reply, ding: Ding) -> bool:
    return (
        reply.body.startswith(">")
        and reply.body != ding.body
        and all(line[:1] in ">" and line.strip("> ") in ding.body for line in reply.body.split("\n"))
    )


def pointer_in(reply: Reply) -> str | None:
    found = _POINTER.search(reply.body)
    return found[0] if found else None


def is_misplaced(reply: Reply, ding: Ding) -> bool:
    return bool(reply.about) and reply.about != ding.id.lower()


def is_written_by(reply: Reply, persona: str) -> bool:
    """A heading written by hand may say less than the name, or more: `demo/ridge-001`, `ridge-001 at noon`."""
    if not reply.by or same_name(reply.by, persona):
        return True
    return same_name(reply.by.split()[0].rpartition("/")[2].strip("`,"), persona)


def owner_of(path: str, inbox: Inbox) -> str:
    """The folder names an inbox's owner. Outside a constitution tree, the title does."""
    place = place_of(path)
    return composed(place.persona if place else inbox.persona)


class Exchange(NamedTuple):
    """A ding, and those of its replies that count. The checks, the writer and `ding list` all go by this."""

    ding: Ding
    replies: list[Reply]
    """Those that say something."""
    answers: list[Reply]
    """Those of them that the recipient wrote, or the inbox's owner if the ding is misaddressed."""

    @property
    def lacks_answer(self) -> bool:
        return self.ding.owes_reply and not self.answers

    @property
    def pointer(self) -> str | None:
        """The dialogue to which the last answer points."""
        return pointer_in(self.answers[-1]) if self.answers else None

    @property
    def is_fake(self) -> bool:
        return self.ding.marked_replied and self.lacks_answer


def exchange_of(ding: Ding, owner: str, vocabulary: Vocabulary) -> Exchange:
    replies = [
        it
        for it in ding.replies
        if says_something(it.body, vocabulary, it.by) and not _only_quotes(it, ding) and not is_misplaced(it, ding)
    ]
    answers = [it for it in replies if is_written_by(it, ding.recipient) or is_written_by(it, owner)]
    return Exchange(ding, replies, answers)
