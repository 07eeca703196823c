"""The sentences that share most words with a text. They are suggestions, and prove nothing."""

from collections.abc import Iterator
from heapq import nlargest

from talklint.formats.discussion.evidence.letters import plain_folded, words_of
from talklint.formats.discussion.evidence.overlap import Terms
from talklint.formats.discussion.evidence.transcript import Quote, Speech, Utterance, is_phrase
from talklint.model.span import Span


def nearest_sentences(text: str, speech: Speech, count: int) -> list[Quote]:
    """The `count` sentences of `speech` that are most like `text`, each as a quote, the nearest first."""
    folded = plain_folded(text)
    terms, words = Terms(folded), set(words_of(folded))

    def likeness(sentence: tuple[Utterance, Span]) -> tuple[float, int]:
        utterance, (start, end) = sentence
        said = utterance.letters.plain.folded[start:end]
        return terms.share_in(said), len(words.intersection(words_of(said)))

    return [
        utterance.quote(utterance.letters.plain.text[span.start : span.end], [span])
        for utterance, span in nlargest(count, _sentences(speech), key=likeness)
    ]


def nearest_sentence(text: str, speech: Speech) -> Quote | None:
    return next(iter(nearest_sentences(text, speech, 1)), None)


def _sentences(speech: Speech) -> Iterator[tuple[Utterance, Span]]:
    for utterance in speech.utterances:
        folded = utterance.letters.plain.folded
        spans = [span for span in utterance.letters.sentences if is_phrase(folded[span.start : span.end])]
        if not spans and utterance.letters.text:
            spans = [Span(0, len(folded))]
        yield from ((utterance, span) for span in spans)
