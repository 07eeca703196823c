"""Checks on wording that dodges the question."""

from collections.abc import Iterator

from talklint.engine.phrases import find_phrases
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.mud.passages import Role, Wording
from talklint.formats.discussion.mud.phrases import IDIOM, WEAK_KINDS, Phrase, is_meant
from talklint.formats.discussion.mud.verdicts import empty_words, mud_in
from talklint.model.finding import ERROR, OFF, WARNING, Problem
from talklint.model.rule import Rule
from talklint.model.span import Span
from talklint.text.markdown import covering
from talklint.text.speech import silence
from talklint.text.words import clip

_WIDTH_SHOWN = 60


def mud_mixing(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for wording in context.wording:
        if wording.role is not Role.PARTICIPANT and (mud := _mud(context, rule, wording)):
            yield _mud_problem(wording, mud)


def fence_sitting_turn(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for wording in context.wording:
        mud = _mud(context, rule, wording) if wording.role is Role.PARTICIPANT else None
        # "Either is fine" is bare assent, which the rules on silence deal with.
        if mud and not (mud.kind in WEAK_KINDS and silence(wording.view.folded, context.vocabulary)):
            yield _mud_problem(wording, mud)


def empty_consensus(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    for wording in context.wording:
        if wording.role in (Role.CONSENSUS, Role.SUMMARY):
            words = _empty_words(context, rule, wording)
            if words and not _has_other_finding(context, wording):
                shown = clip(wording.view.text[words.start : words.end], _WIDTH_SHOWN)
                case = "summary" if wording.role is Role.SUMMARY else ""
                yield Problem(wording.view.span(*words), shown, case=case, words=shown)


def _mud(context: RecordContext, rule: Rule, wording: Wording) -> Phrase | None:
    if not (wording.phrases or rule.options["extra-phrases"]):
        return None
    return mud_in(wording._replace(phrases=_phrases(context, rule, wording)))


def _phrases(context: RecordContext, rule: Rule, wording: Wording) -> list[Phrase]:
    """The stock phrases of a passage outside code, with the user's additions and without their exceptions."""
    view = wording.view
    extra = [Phrase(*span, IDIOM) for span in _option_spans(rule, "extra-phrases", view.folded)]
    allowed = _option_spans(rule, "allowed-phrases", view.folded)
    return [
        phrase
        for phrase in sorted(wording.phrases + extra)
        if not (covering(allowed, phrase.start) or covering(allowed, phrase.end - 1))
        and not covering(context.record.fences, view.span(phrase.start, phrase.end).start)
    ]


def _option_spans(rule: Rule, option: str, folded: str) -> list[Span]:
    return list(find_phrases(folded, tuple(rule.options[option])))


def _mud_problem(wording: Wording, mud: Phrase) -> Problem:
    view = wording.view
    return Problem(
        view.span(mud.start, mud.end),
        f"{wording.speaker} {view.folded[mud.start : mud.end]}".strip(),
        case="host" if wording.role is Role.HOST else "",
        # A weak phrase rests on the classifier, which can be wrong.
        at_most=WARNING if mud.kind in WEAK_KINDS else ERROR,
        name=wording.speaker,
        phrase=clip(view.text[mud.start : mud.end], _WIDTH_SHOWN),
    )


def _empty_words(context: RecordContext, rule: Rule, wording: Wording) -> Span | None:
    """The classifier is not shown allowed wording, nor stock phrases that are denied or only quoted."""
    folded = wording.view.folded
    phrases = [it for it in _phrases(context, context.rules["mud-mixing"], wording) if is_meant(folded, it)]
    unmeant = [Span(start, end) for start, end, _ in set(wording.phrases).difference(phrases)]
    hidden = {at for span in _option_spans(rule, "allowed-phrases", folded) + unmeant for at in range(*span)}
    shown = "".join(" " if at in hidden else character for at, character in enumerate(folded))
    return empty_words(shown, phrases, context.vocabulary)


def _has_other_finding(context: RecordContext, wording: Wording) -> bool:
    """Whether `placeholder` or `mud-mixing` reports the passage already."""
    mixing = context.rules["mud-mixing"]
    is_mud = mixing.level != OFF and _mud(context, mixing, wording) is not None
    return is_mud or bool(silence(wording.view.folded, context.vocabulary))
