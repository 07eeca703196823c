"""Checks on wording that dodges the question.

Whether a passage is mud depends on its role, on the kinds of its stock phrases, and on the rest of it.
"""

from collections.abc import Container, Iterable, Iterator

from talklint.engine.phrases import find_phrases
from talklint.formats.discussion.classifier import classifier, is_cliche, without_subject
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.mud import (
    APPROVAL,
    IDIOM,
    NEUTRALITY,
    SIGN,
    WEAK_KINDS,
    Phrase,
    Wording,
    announces_position,
    follows_thanks,
    is_meant,
)
from talklint.model.finding import ERROR, OFF, WARNING, Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.fold import fold
from talklint.text.markdown import covering
from talklint.text.sentences import clauses, sentences
from talklint.text.speech import ASSENT, silence
from talklint.text.words import clip

_WIDTH_SHOWN = 60
# The kinds of phrase that count in a role besides idioms and approval. Signs in a consensus are left to its classifier.
_WEAK_KINDS_IN = {"host": (SIGN,), "reason": (SIGN,), "participant": (SIGN, NEUTRALITY)}
# A verdict has no excuse for an idiom, or for approving of every side.
_VERDICTS = ("consensus", "summary", "remark")
# These count even at the end of a concrete passage, since to sum up the sides is not to take one.
_COUNT_AFTER_SUMMING_UP = (("host", IDIOM), ("host", APPROVAL), ("view", IDIOM), ("reason", IDIOM))


def mud_mixing(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for wording in context.wording:
        if wording.role != "participant" and (mud := _mud(context, rule, wording)):
            yield _mud_problem(wording, mud)


def fence_sitting_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for wording in context.wording:
        mud = _mud(context, rule, wording) if wording.role == "participant" else None
        # "Either is fine" is bare assent, which the rules on silence deal with.
        if mud and not (mud.kind in WEAK_KINDS and silence(wording.view.folded, context.vocabulary)):
            yield _mud_problem(wording, mud)


def empty_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    mixing = context.rules["mud-mixing"]
    for wording in context.wording:
        if wording.role in ("consensus", "summary") and (words := _empty_words(context, rule, wording)):
            is_mud = mixing.level != OFF and _mud(context, mixing, wording)
            # `mud-mixing` or `placeholder` may report the passage already.
            kind = silence(wording.view.folded, context.vocabulary)
            if not is_mud and (not kind or (kind == ASSENT and is_cliche(wording.view.folded))):
                shown = clip(wording.view.text[words.start : words.end], _WIDTH_SHOWN)
                case = "summary" if wording.role == "summary" else ""
                yield Problem(wording.view.span(*words), shown, case=case, words=shown)


def _mud_problem(wording: Wording, mud: Phrase) -> Problem:
    view = wording.view
    return Problem(
        view.span(mud.start, mud.end),
        f"{wording.speaker} {view.folded[mud.start : mud.end]}".strip(),
        case="host" if wording.role == "host" else "",
        # A weak phrase rests on the classifier, which can be wrong.
        at_most=WARNING if mud.kind in WEAK_KINDS else ERROR,
        name=wording.speaker,
        phrase=clip(view.text[mud.start : mud.end], _WIDTH_SHOWN),
    )


def _mud(context: RecordContext, rule: Rule, wording: Wording) -> Phrase | None:
    """The phrase that makes a passage mud, if one does. The first of the gravest kind decides."""
    if not (wording.phrases or rule.options["extra-phrases"]):
        return None
    kinds = [IDIOM, APPROVAL]
    if wording.role in _WEAK_KINDS_IN and classifier("talk").is_empty(wording.view.folded):
        kinds += _WEAK_KINDS_IN[wording.role]
    phrases = _meant_phrases(context, rule, wording, kinds)
    phrase = min(phrases, key=lambda it: kinds.index(it.kind), default=None)
    return phrase if phrase and (wording.role in _VERDICTS or not _is_excused(wording, phrase)) else None


def _meant_phrases(context: RecordContext, rule: Rule, wording: Wording, kinds: Container[str]) -> list[Phrase]:
    """The stock phrases of a passage outside code, with the user's additions and without their exceptions."""
    view = wording.view
    extra = [Phrase(*span, IDIOM) for span in _option_spans(rule, "extra-phrases", view.folded)]
    allowed = _option_spans(rule, "allowed-phrases", view.folded)
    return [
        phrase
        for phrase in sorted(wording.phrases + extra)
        if phrase.kind in kinds
        and not (covering(allowed, phrase.start) or covering(allowed, phrase.end - 1))
        and not covering(context.record.fences, view.span(phrase.start, phrase.end).start)
        and is_meant(view.folded, phrase)
    ]


def _option_spans(rule: Rule, option: str, folded: str) -> list[Span]:
    return list(find_phrases(folded, tuple(rule.options[option])))


def _is_excused(wording: Wording, phrase: Phrase) -> bool:
    """Whether a phrase is a courtesy, a concession before a position, or a small part of something concrete."""
    folded = wording.view.folded
    if wording.role == "host" and phrase.kind != IDIOM and follows_thanks(folded, phrase):
        return True
    later = [clause for clause in clauses(folded) if clause.start >= phrase.end]
    # A clause with a stock phrase takes no position. Each of the others keeps the mark that ends it.
    others = [folded[start : end + 1] for start, end in sorted(set(later) - set(_holding(later, wording.phrases)))]
    talk = classifier("talk")
    if any(map(announces_position, others)) or (others and not talk.seems_empty(folded[later[0].start :])):
        return True
    if wording.role == "participant" and others:
        return not talk.is_empty(folded)
    return (wording.role, phrase.kind) not in _COUNT_AFTER_SUMMING_UP and not talk.seems_empty(folded)


def _holding(parts: list[Span], phrases: Iterable[Phrase]) -> list[Span]:
    """Those of the sorted `parts` in which a phrase ends."""
    return sorted({part for phrase in phrases if (part := covering(parts, phrase.end - 1))})


def _empty_words(context: RecordContext, rule: Rule, wording: Wording) -> Span | None:
    """If a consensus or a part of it decides nothing, the clause that weighs most."""
    folded = wording.view.folded
    phrases = _meant_phrases(context, context.rules["mud-mixing"], wording, (IDIOM, APPROVAL, *WEAK_KINDS))
    # The classifiers are not shown allowed wording, nor stock phrases that are denied or only quoted.
    unmeant = [Span(start, end) for start, end, _ in set(wording.phrases) - set(phrases)]
    for start, end in _option_spans(rule, "allowed-phrases", folded) + unmeant:
        folded = folded[:start] + " " * (end - start) + folded[end:]
    # The suspects: the whole, each sentence with a stock phrase, and an ending with several
    parts = [Span(0, len(folded)), *_holding(list(sentences(folded, context.vocabulary)), phrases)]
    suspects = [(part, "consensus") for part in dict.fromkeys(parts)]
    if len(stock := _holding(list(clauses(folded)), phrases)) > 1:
        suspects.append((Span(stock[0].start, len(folded)), "talk"))
    for (start, end), name in suspects:
        if classifier(name).is_empty(without_subject(folded[start:end], fold(context.record.topic))):
            clause = classifier(name).emptiest_clause(folded[start:end])
            return Span(start + clause.start, start + clause.end)
    return None
