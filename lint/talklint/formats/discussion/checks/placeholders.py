"""The check for template text, notes to oneself and tools' errors that stand in place of content."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from talklint.formats.discussion.context import RecordContext
from talklint.formats.discussion.model import REQUIRED_PHASES, Conclusion
from talklint.model.finding import Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, Passage, Span
from talklint.text.markdown import covering
from talklint.text.speech import ABSENCE, ASSENT, ERROR, PLACEHOLDER, POINTER, is_placeholder, silence
from talklint.text.substance import classified_words, size
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip

# [结论] but not a link's [结论](#结论); {{name}}; ${NAME}
_TEMPLATE_TEXT = re.compile(r"\[([^\[\]\n]{1,16})\](?!\()|\{\{[^{}\n]{1,40}\}\}|\$\{\w{1,40}\}")
# [todo], 【待定】, (待补充)
_BRACKETED = re.compile(r"[\[【(][^\[\]【】()]{1,40}[\]】)]")
# The TODO of `Agreed. TODO: the date`
_SHORT_SENTENCE = re.compile(r"[。.\n] ?([^:。.\n]{1,40}+)(?![^:。.\n])")
_ELLIPSIS = re.compile(r"\.{3,6}|…{1,2}")
_QUOTING = ("“", '"', "「", "`", "\\")
_LONGEST_LINE = 500
# The lists of rules/vocabulary/speech.toml whose words are about a record and its tools
_TOOL_LISTS = {"failure", "machine", "refusal"}
_WRITING_LISTS = {"placeholder", "later", "writing", "instruction", "form-part", "pointing", *_TOOL_LISTS}
_FEWEST_WRITING_WORDS = 2
_MOST_OTHER_WORDS = 3
# What can't stand for a part of the conclusion, from the least part to the consensus. A side may well be "agrees".
_OFF_SUBJECT = "off-subject"
_NO_REMARK = (PLACEHOLDER, ERROR)
_NO_SIDE = (*_NO_REMARK, POINTER)
_NO_CLAIM = (*_NO_SIDE, _OFF_SUBJECT)
_NO_RESULT = (*_NO_CLAIM, ABSENCE, ASSENT)

_WordTest = Callable[[str], bool]


def placeholder(context: RecordContext, rule: Rule) -> Iterator[Problem]:
    record = context.record
    places = [*_empty_parts(context), *_empty_lines(context), *_notes_to_self(context), *_template_text(context)]
    # A phase that has only a placeholder is reported as not held.
    not_held = set() if record.draft else set(REQUIRED_PHASES) - context.attendance.held
    reported_phases = [Span(phase.start, phase.end) for phase in record.phases if phase.kind in not_held]
    reported_until = 0
    for place in sorted(places, key=lambda place: (place.start, -place.end)):
        if place.start >= reported_until and not covering(reported_phases, place.start):
            reported_until = place.end
            yield Problem(place, clip(record.text[place.start : place.end]))


def _empty_parts(context: RecordContext) -> Iterator[Passage]:
    """The parts of the conclusions, and the encores' summaries, that say nothing."""
    record = context.record
    talk = "\n".join(turn.speech.folded for turn in context.turns if turn.spoken)
    was_said = cache(lambda word: word in talk)
    parts = [part for conclusion in record.conclusions for part in _parts(conclusion)]
    parts += [(encore.summary, _NO_CLAIM) for encore in record.encores]
    for part, kinds in parts:
        if part and _stands_in(part.folded, kinds, was_said, context.vocabulary):
            yield part


def _parts(conclusion: Conclusion) -> Iterator[tuple[Passage | None, tuple[str, ...]]]:
    """Each part, with what it may not be."""
    yield conclusion.consensus, _NO_SIDE if conclusion.no_consensus else _NO_RESULT
    for view in conclusion.views:
        yield view.view, _NO_CLAIM
        yield view.dissent, _NO_REMARK
    for disagreement in conclusion.disagreements:
        yield disagreement.topic, _NO_SIDE
        yield disagreement.reason, _NO_REMARK
        yield from ((position.claim, _NO_SIDE) for position in disagreement.positions)


def _stands_in(part: str, kinds: tuple[str, ...], was_said: _WordTest, vocabulary: Vocabulary) -> bool:
    if _ELLIPSIS.fullmatch(part):
        return True
    kind = silence(part, vocabulary)
    if kind not in kinds:
        return _OFF_SUBJECT in kinds and _is_about_the_writing(part, was_said, vocabulary)
    may_be_meant = kind in _NO_REMARK and part[0].isalpha()
    return not (may_be_meant and _was_discussed(part, was_said, vocabulary))


def _was_discussed(part: str, was_said: _WordTest, vocabulary: Vocabulary) -> bool:
    """`Retry failed requests` reads like an error, but is a view if the speakers used each of those words."""
    words = {word for word, lists in classified_words(part, vocabulary) if "around-nothing" not in lists}
    return len(words) > 1 and all(map(was_said, words))


def _is_about_the_writing(part: str, was_said: _WordTest, vocabulary: Vocabulary) -> bool:
    """Whether a short text is mostly words about a record and its tools, which none of the speakers used."""
    about_writing = other = 0.0
    for word, lists in classified_words(part, vocabulary):
        if lists & _WRITING_LISTS and not was_said(word):
            about_writing += size(word)
        elif not lists and (other := other + size(word)) > _MOST_OTHER_WORDS:
            return False
    return about_writing >= max(other, _FEWEST_WRITING_WORDS)


def _empty_lines(context: RecordContext) -> Iterator[Located]:
    """Header fields, turns, notes and last lines of turns that are placeholders."""
    record = context.record
    fields = record.header.fields.values()
    yield from (field for field in fields if _ELLIPSIS.fullmatch(field.folded))
    notes = (note for phase in (*record.phases, *record.encores) for note in phase.notes)
    for passage in (*fields, *notes, *(turn.speech for turn in context.turns if not turn.spoken)):
        if is_placeholder(passage.folded, context.vocabulary):
            yield passage
    for turn in context.turns:
        _, wrapped, last_line = turn.speech.folded.rpartition("\n")
        if wrapped and _is_bare_placeholder(last_line, context.vocabulary):
            yield Span(turn.speech.end - len(last_line), turn.speech.end)


def _is_bare_placeholder(line: str, vocabulary: Vocabulary) -> bool:
    """The end of a wrapped sentence may be "will answer later", so the line must have a word such as TODO."""
    return is_placeholder(line, vocabulary) and vocabulary.has("placeholder", line)


def _notes_to_self(context: RecordContext) -> Iterator[Span]:
    """`（待补充）` or `[TODO]` inside a text, and `TODO` as a sentence of a conclusion."""
    folded = context.record.folded
    words = context.vocabulary.sets["placeholder"]
    for note in _BRACKETED.finditer(folded):
        word = note[0][1:-1].lstrip(" ")
        is_gloss = note[0].startswith("(") and word.isascii()  # 待办（TODO）
        if word in words and not is_gloss and not _is_mentioned(context, note.start()):
            yield Span(*note.span())
    for conclusion in context.record.conclusions:
        sentences = _SHORT_SENTENCE.finditer(folded, conclusion.start, conclusion.end)
        yield from (Span(*sentence.span(1)) for sentence in sentences if sentence[1] in words)


def _template_text(context: RecordContext) -> Iterator[Span]:
    """`[角色A]` or `{{name}}` anywhere."""
    for found in _TEMPLATE_TEXT.finditer(context.record.folded):
        is_template = found[1] is None or _is_template_field(context, found[1], found.start())
        if is_template and not _is_mentioned(context, found.start()):
            yield Span(*found.span())


def _is_template_field(context: RecordContext, word: str, start: int) -> bool:
    """Brackets may also hold a name, a turn's label such as [主持人], or a title such as [Consensus]."""
    record = context.record
    if word not in context.vocabulary.sets["template"] or word in record.names.exact:
        return False
    if word in context.vocabulary.sets["host"] and start > record.header.end:
        return False
    titles = [conclusion.title for conclusion in record.conclusions]
    titles += [layer.title for conclusion in record.conclusions for layer in conclusion.layers.values()]
    return not any(title.start <= start < title.end for title in titles)


def _is_mentioned(context: RecordContext, start: int) -> bool:
    """A placeholder in code or in quotation marks is being talked about."""
    before = context.record.folded[max(0, start - _LONGEST_LINE) : start].rpartition("\n")[2]
    return before.endswith(_QUOTING) or before.count("`") % 2 == 1 or bool(covering(context.record.fences, start))
