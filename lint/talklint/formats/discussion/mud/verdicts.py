"""Whether a passage is mud. That depends on its role, on the kinds of its stock phrases, and on the rest of it."""

from collections.abc import Iterator, Sequence

from talklint.formats.discussion.mud.classifier import Classifier, classifier
from talklint.formats.discussion.mud.passages import Role, Wording
from talklint.formats.discussion.mud.phrases import (
    APPROVAL,
    IDIOM,
    NEUTRALITY,
    SIGN,
    WEAK_KINDS,
    Phrase,
    announces_position,
    follows_thanks,
    is_meant,
    makes_demand,
)
from talklint.model.span import Span
from talklint.text.markdown import covering
from talklint.text.sentences import clauses, sentences
from talklint.text.vocabulary import Vocabulary

# The kinds of phrase that count in each role, the gravest first.
# The signs in a consensus or a summary are left to `empty_words`.
_KINDS = {
    Role.CONSENSUS: (IDIOM, APPROVAL),
    Role.SUMMARY: (IDIOM, APPROVAL),
    Role.REMARK: (IDIOM, APPROVAL),
    Role.VIEW: (IDIOM, APPROVAL),
    Role.HOST: (IDIOM, APPROVAL, SIGN),
    Role.REASON: (IDIOM, APPROVAL, SIGN),
    Role.PARTICIPANT: (IDIOM, APPROVAL, SIGN, NEUTRALITY),
}
# A verdict has no excuse for an idiom, or for approving of every side.
_VERDICTS = (Role.CONSENSUS, Role.SUMMARY, Role.REMARK)
# These count even at the end of a concrete passage, since to sum up the sides is not to take one.
_COUNT_AFTER_SUMMING_UP = ((Role.HOST, IDIOM), (Role.HOST, APPROVAL), (Role.VIEW, IDIOM), (Role.REASON, IDIOM))


def mud_in(wording: Wording) -> Phrase | None:
    """The phrase that makes a passage mud, if one does. The first of the gravest kind decides."""
    folded = wording.view.folded
    for kind in _KINDS[wording.role]:
        phrases = [phrase for phrase in wording.phrases if phrase.kind == kind]
        if phrases and kind in WEAK_KINDS and not classifier("talk").is_empty(folded):
            return None
        if phrase := next((phrase for phrase in phrases if is_meant(folded, phrase)), None):
            return phrase if wording.role in _VERDICTS or not _is_excused(wording, phrase) else None
    return None


def _is_excused(wording: Wording, phrase: Phrase) -> bool:
    """Whether a phrase is a courtesy, a concession before a position, or a small part of something concrete."""
    if _is_courtesy(wording, phrase) or _goes_on_to_position(wording, phrase):
        return True
    if phrase.kind in WEAK_KINDS or (wording.role, phrase.kind) in _COUNT_AFTER_SUMMING_UP:
        return False
    return not classifier("talk").seems_empty(wording.view.folded)


def _is_courtesy(wording: Wording, phrase: Phrase) -> bool:
    return wording.role is Role.HOST and phrase.kind != IDIOM and follows_thanks(wording.view.folded, phrase)


def _goes_on_to_position(wording: Wording, phrase: Phrase) -> bool:
    """Whether the clauses after a phrase decide or ask something. One with a stock phrase does neither."""
    folded = wording.view.folded
    later = [clause for clause in clauses(folded) if clause.start >= phrase.end]
    others = set(later).difference(_holding(later, [it for it in wording.phrases if is_meant(folded, it)]))
    # Each clause keeps the mark that ends it.
    if any(announces_position(folded[start : end + 1]) for start, end in others):
        return True
    talk = classifier("talk")
    if phrase.kind in WEAK_KINDS:
        # The whole passage seems empty, so only a clause that sets a limit can outweigh it.
        texts = (folded[start:end] for start, end in others)
        return any(makes_demand(text) and not talk.seems_empty(text) for text in texts)
    return bool(others) and not talk.seems_empty(folded[later[0].start :])


def _holding(parts: Sequence[Span], phrases: Sequence[Phrase]) -> list[Span]:
    """Those of the sorted `parts` in which a phrase ends."""
    return sorted({part for phrase in phrases if (part := covering(parts, phrase.end - 1))})


def empty_words(folded: str, phrases: Sequence[Phrase], vocabulary: Vocabulary) -> Span | None:
    """If a consensus or a part of it decides nothing, the words that weigh most."""
    for (start, end), judge in _suspect_parts(folded, phrases, vocabulary):
        if judge.is_empty(folded[start:end]):
            words = judge.emptiest_words(folded[start:end])
            return Span(start + words.start, start + words.end)
    return None


def _suspect_parts(folded: str, phrases: Sequence[Phrase], vocabulary: Vocabulary) -> Iterator[tuple[Span, Classifier]]:
    """The whole, each sentence with a stock phrase, and an ending with several, each with its classifier."""
    yield Span(0, len(folded)), classifier("consensus")
    if not phrases:
        return
    for sentence in _holding(list(sentences(folded, vocabulary)), phrases):
        yield sentence, classifier("consensus")
    stock = _holding(list(clauses(folded)), phrases)
    if len(stock) > 1:
        yield Span(stock[0].start, len(folded)), classifier("talk")
