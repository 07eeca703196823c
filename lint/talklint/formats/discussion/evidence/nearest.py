"""The sentences that share most words with a text. They are suggestions, and prove nothing."""

from collections.abc import Iterator
from heapq import nlargest

from talklint.formats.discussion.evidence.letters import plain_folded, words_of
from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.evidence.transcript import Quote, Speech, is_phrase
from talklint.formats.discussion.footnotes import one_line
from talklint.model.span import Span
from talklint.text.fold import fold


def nearest_sentences(text: str, speech: Speech, count: int) -> list[Quote]:
    """The `count` sentences of `speech` that are most like `text`, the nearest first."""
    folded = plain_folded(text)
    terms, words = Terms(folded), set(words_of(folded))

    def likeness(sentence: Quote) -> tuple[float, int]:
        said = fold(sentence.text)
        return terms.share_in(said), len(words.intersection(words_of(said)))

    return nlargest(count, quotable_sentences(speech), key=likeness)


def quotable_sentences(speech: Speech) -> Iterator[Quote]:
    """Each sentence that is long enough to be a quote, and each whole turn that has none."""
    for utterance in speech.utterances:
        plain = utterance.letters.plain
        spans = [span for span in utterance.letters.sentences if is_phrase(plain.folded[span.start : span.end])]
        if not spans and utterance.letters.text:
            spans = [Span(0, len(plain.text))]
        yield from (utterance.quote(one_line(plain.text[span.start : span.end]), [span]) for span in spans)
