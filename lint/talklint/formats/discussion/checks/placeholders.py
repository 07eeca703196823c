"""The check for template text, notes to oneself and tools' errors that stand in place of content."""

import re
from collections.abc import Iterator

from talklint.formats.discussion.classifier import is_cliche
from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import REQUIRED_PHASES
from talklint.formats.discussion.parts import statements
from talklint.model.finding import WARNING, Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, Span
from talklint.text.markdown import covering
from talklint.text.speech import (
    ABSENCE,
    ASSENT,
    ERROR,
    PLACEHOLDER,
    POINTER,
    classified_words,
    is_brief,
    is_placeholder,
    silence,
)
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip, count_words

_NOTE = re.compile(
    r"""
    # In code or in quotation marks, a placeholder is being talked about.
    `(?:[^`\n]|\n(?!\n))*+` | [“"「\\][\[【({$]+
    # {{name}}, ${NAME}
    | (?P<variable> \{\{[^{}]+\}\} | \$\{\w+\} )
    # [todo] and (待补充), but not a link, nor the gloss in 待办(todo)
    | (?:[\[【] | \((?![ -~])) \ ?(?P<word>[^\[\]【】()]+) [\]】)] (?!\()
    """,
    re.VERBOSE,
)
# In a conclusion: [insert the sides here], 建议xxx, and the TODO of `Agreed. TODO: the date`
_PIECE = re.compile(
    r"(?P<slot>\[[^\[\]]{12,}\](?!\())|(?<![a-z])(?P<gap>xxx+)(?![a-z])|(?:[。.]|\n\n)\s*(?=(?P<sentence>[^:。.\n]+))"
)
# ____(to be added after the meeting)
_BRACKETED = re.compile(r"[\W_]*?[(\[【〔〈<][^()\[\]【】〔〕〈〉<>]+[)\]】〕〉>][\W_]*")
_LONGEST_NOTE = 10
_ELLIPSIS = re.compile(r"\.{3,6}|…{1,2}")
# The lists of rules/vocabulary/speech.toml whose words are about a record and its tools
_WRITING_LISTS = {"placeholder", "writing", "instruction", "form-part", "pointing", "failure"}
# These have everyday words, such as "will" and "limit", which count only beside one of those.
_EVERYDAY_LISTS = {"later", "machine"}
_FEWEST_WRITING_WORDS = 2
_MOST_OTHER_WORDS = 3
# What can't stand for a part of the conclusion. A side may well be "agrees", and a reason may be "see above".
_NO_REMARK = (PLACEHOLDER, ERROR)
_NO_CLAIM = (*_NO_REMARK, POINTER)
_NOT_IN = {"consensus": (*_NO_CLAIM, ABSENCE, ASSENT), "dissent": _NO_REMARK, "reason": _NO_REMARK}


def placeholder(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    talk = " ".join(" ".join(turn.speech.folded for turn in context.turns if turn.spoken).split())
    stated = statements(record)
    parts = (it for it, kind in stated if _stands_in(it.folded, _NOT_IN.get(kind, _NO_CLAIM), talk, context.vocabulary))
    places = [*parts, *_empty_lines(context), *_notes_to_self(context)]
    # A phase that has only a placeholder is reported as not held.
    not_held = set() if record.draft else set(REQUIRED_PHASES) - context.attendance.held
    reported_phases = [Span(phase.start, phase.end) for phase in record.phases if phase.kind in not_held]
    reported_until = 0
    for place in sorted(places, key=lambda place: (place.start, -place.end)):
        if place.start >= reported_until and not covering(reported_phases, place.start):
            reported_until = place.end
            yield Problem(place, clip(record.text[place.start : place.end]))
    for claim, kind in stated:
        is_suspect = _is_set_off_as_a_note(claim.folded, talk, context.vocabulary) or (
            kind in ("view", "consensus", "summary") and _is_about_the_writing(claim.folded, talk, context.vocabulary)
        )
        if is_suspect and not any(claim.start <= place.start < claim.end for place in places):
            yield Problem(claim, clip(claim.text), at_most=WARNING)


def _stands_in(part: str, kinds: tuple[str, ...], talk: str, vocabulary: Vocabulary) -> bool:
    kind = silence(part, vocabulary)
    if kind in _NO_REMARK and part[0].isalpha():
        # `Retry failed requests` reads like an error, but is a view if the speakers used each of those words.
        words = {word for word, lists in classified_words(part, vocabulary) if "around-nothing" not in lists}
        return len(words) <= 1 or not all(word in talk for word in words)
    if kind == ASSENT and is_cliche(part):
        # "There is no right answer" has only the words of assent, but is for the rules on mud.
        return False
    return kind in kinds or bool(_ELLIPSIS.fullmatch(part))


def _is_set_off_as_a_note(part: str, talk: str, vocabulary: Vocabulary) -> bool:
    """`TODO, copy it from the turns`, or a few words in brackets on writing this part, or on writing later."""
    if (opening := part.partition(",")[0]) in vocabulary.sets["placeholder"]:
        return opening not in talk
    is_aside = _BRACKETED.fullmatch(part) and count_words(part) <= _LONGEST_NOTE
    return bool(
        is_aside and vocabulary.find(part, "writing", "instruction") and vocabulary.find(part, "form-part", "later")
    )


def _is_about_the_writing(part: str, talk: str, vocabulary: Vocabulary) -> bool:
    """Whether a short text is mostly words about a record and its tools, which none of the speakers used."""
    is_possible = vocabulary.find(part, *_WRITING_LISTS) and is_brief(part)
    words = list(classified_words(part, vocabulary)) if is_possible else []
    unspoken = [
        (word, lists) for word, lists in words if lists & (_WRITING_LISTS | _EVERYDAY_LISTS) and word not in talk
    ]
    if not any(lists & _WRITING_LISTS for _, lists in unspoken):
        return False
    about_writing = count_words(" ".join(word for word, _ in unspoken))
    others = count_words(" ".join(word for word, lists in words if not lists))
    return others <= _MOST_OTHER_WORDS and about_writing >= max(others, _FEWEST_WRITING_WORDS)


def _empty_lines(context: RecordContext) -> Iterator[Located]:
    """Header fields, notes and turns that are placeholders."""
    record = context.record
    fields = record.header.fields.values()
    yield from (field for field in fields if _ELLIPSIS.fullmatch(field.folded))
    notes = (note for phase in (*record.phases, *record.encores) for note in phase.notes)
    for passage in (*fields, *notes, *(turn.speech for turn in context.turns if not turn.spoken)):
        if is_placeholder(passage.folded, context.vocabulary):
            yield passage


def _notes_to_self(context: RecordContext) -> Iterator[Span]:
    """`（待补充）`, `[角色A]` or `{{name}}` inside a text, and a gap in a conclusion."""
    record = context.record
    words = context.vocabulary.sets["placeholder"]
    for note in _NOTE.finditer(record.folded):
        is_note = note["variable"] or note["word"] in words or _is_template_field(context, note)
        if is_note and not covering(record.fences, note.start()):
            yield Span(*note.span())
    for conclusion in record.conclusions:
        for piece in _PIECE.finditer(record.folded, conclusion.start, conclusion.end):
            is_slot = piece["slot"] and is_placeholder(piece["slot"][1:-1], context.vocabulary)
            if is_slot or piece["gap"] or piece["sentence"] in words:
                yield Span(*piece.span(piece.lastgroup or 0))


def _is_template_field(context: RecordContext, note: re.Match[str]) -> bool:
    """Square brackets may also hold a name, a turn's label such as [主持人], or a title such as [Consensus]."""
    record, word, lists = context.record, note["word"], context.vocabulary.sets
    if not note[0].startswith("[") or word not in lists["template"] or word in record.names.exact:
        return False
    if word in lists["host"] and note.start() > record.header.end:
        return False
    titles = [conclusion.title for conclusion in record.conclusions]
    titles += [layer.title for conclusion in record.conclusions for layer in conclusion.layers.values()]
    return not any(title.start <= note.start() < title.end for title in titles)
