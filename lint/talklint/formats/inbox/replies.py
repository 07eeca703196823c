"""Which replies are real, and when a ding was written."""

import re
from datetime import datetime

from talklint.formats.inbox.model import Ding, Reply
from talklint.text.fold import fold, narrow, same
from talklint.text.speech import MARKS, has_emoji, has_words, is_placeholder
from talklint.text.vocabulary import Vocabulary

# A comment, a heading, a signature, a fence line, an HTML tag or an entity
_SAYS_NOTHING = (
    r"(?m)<!--(?s:.*?)(?:-->|\Z)|^ *+(?:#{1,6}(?: .*)?|[—–-]{1,2} ?[^\n@]{1,100}@ ?\d{4}.*|```.*)$"
    r"|</?(?i:br|hr|p|div|span) ?/?>|&\w{2,6};"
)
_MARKUP = frozenset("<#@`&")
_SURELY_NO_PLACEHOLDER = 200
_STAND_INS = ("no-reply", "placeholder")


def says_something(body: str, vocabulary: Vocabulary, signer: str = "") -> bool:
    # Most replies start with plain words, as no markup, signature or placeholder does.
    if (
        body[:1].isalpha()
        and (start := fold(body[:2])) not in vocabulary.starts["placeholder"]
        and start not in vocabulary.starts["no-reply"]
        and start not in vocabulary.starts["reply-slot"]
        and body[1:2].isalpha()
    ):
        return True
    text = narrow(body)
    if not _MARKUP.isdisjoint(text):
        text = re.sub(_SAYS_NOTHING, "", text)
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


def real_replies(ding: Ding, vocabulary: Vocabulary) -> list[Reply]:
    return [
        it
        for it in ding.replies
        if says_something(it.body, vocabulary, it.by) and not _only_quotes(it, ding) and not is_misplaced(it, ding)
    ]


def is_misplaced(reply: Reply, ding: Ding) -> bool:
    return bool(reply.about) and reply.about != ding.id.lower()


def is_from_recipient(reply: Reply, ding: Ding) -> bool:
    """A heading written by hand may say more than the name: `demo/ridge-001`, `ridge-001 at noon`."""
    if not reply.by or same(reply.by, ding.recipient):
        return True
    return same(reply.by.split()[0].rpartition("/")[2].strip("`,"), ding.recipient)


def is_answered(ding: Ding, vocabulary: Vocabulary) -> bool:
    return any(is_from_recipient(reply, ding) for reply in real_replies(ding, vocabulary))


def owes_reply(ding: Ding) -> bool:
    """The protocol excuses only an FYI."""
    return ding.flag("expects_reply") is not False


def is_waiting(ding: Ding, vocabulary: Vocabulary) -> bool:
    return not ding.flag("replied") or (owes_reply(ding) and not is_answered(ding, vocabulary))


def moment(written: str) -> datetime | None:
    """The time, if `written` gives one with its zone."""
    try:
        time = datetime.fromisoformat(written.upper())
    except ValueError:
        return None
    return time if time.tzinfo else None
