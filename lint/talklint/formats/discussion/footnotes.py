"""Citations: the Markdown footnotes in which a claim quotes what was said.

    | Ada | Ship on Fridays[^1] | vs Ben |

    [^1]: Ada, Round 1: “a small change is safe on any day”

The phase may be left out, if the footnote names someone in the record. A footnote of any other form, and a mark
that is not on a claim, is the user's own text.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from urllib.parse import unquote

from talklint.catalogue import say
from talklint.formats.discussion.model import ENCORE, OTHER, PHASE_ORDER, Citation, Disagreement, Discussion, Position
from talklint.model.span import Located, Passage, Span
from talklint.text.fold import fold
from talklint.text.markdown import FOOTNOTE_MARK, covering, without
from talklint.text.vocabulary import Vocabulary

# Many records have no footnote, so `re` compiles these patterns when they are first used.
# [^1]: and its paragraph. A formatter may wrap that, and join the next definition to it.
_DEFINITION = rf"""(?m)(?:^|(?<=[」』”"] )){FOOTNOTE_MARK}[:：]((?:(?!\n\n|\s\\?\[\^[\w-]++\\?\][:：])[\s\S])*+)"""
# The definition up to the last line that closes a quotation
_TO_LAST_QUOTE = r'(?m)(?s:.*)[」』”"][.。]?(?= *$)|\s*\S*%\S+'
# Ada, Round 1: “a small change”
_QUOTATION = r'(?P<speaker>.+?)[,，] ?(?P<phase>[^,，:：]{1,40})[:：] ?[「『“"](?P<quote>.*)[」』”"][.。]?'
# Ada: “a small change”, Ada said “a small change”
_BARE_QUOTATION = r'(?P<speaker>.+?(?=[:：] ?[「『“"])|[^「『“"]+?)[:：,，]? ?[「『“"](?P<quote>.*)[」』”"][.。]?'
# The * of *emphasis*, and each other character that starts inline Markdown
_MARKUP = r"[\\`*_\[\]<>&~$]"
# \*
_ESCAPED = r"\\([!-/:-@\[-`{-~])"
# What may stand between a claim and its mark: the `**.` of `**claim**.[^1]`
_PUNCTUATION = r"(?:[^\w\n]|_)*"


def read_with_citations(text: str, vocabulary: Vocabulary, read: Callable[[Sequence[Span]], Discussion]) -> Discussion:
    """Read a record and its citations. `read` reads `text` as if the spans that it is given were not there."""
    has_phase = dict(_definitions(text, vocabulary)) if "[^" in text else {}
    if not has_phase:
        return read(())
    labels = {definition.label for definition in has_phase}
    spans = [Span(it.start, it.end) for it in has_phase]
    marks = {
        Span(*mark.span()): mark[1]
        for mark in re.finditer(FOOTNOTE_MARK, text)
        if mark[1] in labels and not covering(spans, mark.start())
    }
    # Only a reading tells which marks are on claims. If some are not, read again with those left in.
    record = read(sorted([*marks, *spans]))
    credited = (
        it if has_phase[it] else it._replace(speaker=_person(it.speaker, record, vocabulary)) for it in has_phase
    )
    definitions = [it for it in credited if it.speaker]
    own = _own_footnotes(record, definitions, marks)
    if len(own) < len(spans) + len(marks):
        record = read(own)
    by_label = {it.label: it for it in reversed(definitions) if covering(own, it.start)}
    citations = defaultdict(list)
    for mark, claim in _claims_of_marks(record, [mark for mark in marks if covering(own, mark.start)]):
        citations[claim.start].append(by_label[marks[mark]]._replace(mark=mark))
    return record._replace(citations=dict(citations), footnotes=tuple(own))


def citations_of(record: Discussion, claim: Passage | None) -> Sequence[Citation]:
    return record.citations.get(claim.start, ()) if claim and claim.text else ()


def cited_positions(record: Discussion, disagreement: Disagreement) -> Iterator[tuple[Position, list[Citation]]]:
    """Each side with its citations. Of several who share a side, each has those that name them."""
    for claim, group in groupby(disagreement.positions, key=lambda position: position.claim):
        positions = list(group)
        names = [position.holder.name if position.holder else "" for position in positions]
        shares: list[list[Citation]] = [[] for _ in positions]
        for citation in citations_of(record, claim):
            named = people_named(citation, names)
            shares[names.index(named[0]) if named else 0].append(citation)
        yield from zip(positions, shares, strict=True)


def people_named(citation: Citation, names: Collection[str]) -> list[str]:
    """Which of `names` a citation credits with its quote. One written by hand may shorten the name."""
    speaker = citation.speaker
    return [speaker] if speaker in names else [name for name in names if fold(speaker) in fold(name)]


def definition_text(label: str, speaker: str, phase: str, quote: str, lang: str) -> str:
    """A citation's definition. `phase` is a kind of phase, and the words of `speaker` and `quote` stay text."""
    values = {"speaker": as_markdown(speaker), "phase": say(f"form.{phase}", lang), "quote": as_markdown(quote)}
    return f"[^{label}]: {say('footnote.citation', lang, **values)}"


def labels_in(text: str) -> set[str]:
    """The labels that a new footnote must not take, whoever wrote them."""
    return set(re.findall(FOOTNOTE_MARK, text.replace("\\", "")))


def without_citations(record: Discussion, part: Located) -> str:
    """The text of a part of the record, without the marks and definitions of citations."""
    return without(record.text, part.start, part.end, record.footnotes)


def definitions_for(text: str, record: Discussion) -> list[str]:
    """The record's definitions of the footnotes that `text` refers to and lacks."""
    lacking = set(re.findall(FOOTNOTE_MARK, text)) - {found[1] for found in re.finditer(_DEFINITION, text)}
    return [found[0] for found in re.finditer(_DEFINITION, record.text) if found[1] in lacking]


def one_line(quote: str) -> str:
    """`quote` as its footnote is read back."""
    return " ".join(quote.split())


def as_markdown(text: str) -> str:
    """One line of Markdown that shows `text` as it is."""
    return re.sub(_MARKUP, r"\\\g<0>", one_line(text))


def _definitions(text: str, vocabulary: Vocabulary) -> Iterator[tuple[Citation, bool]]:
    """The footnotes that have a citation's form, and whether each names a phase."""
    for definition in re.compile(_DEFINITION).finditer(text, text.find("[^") - 1):
        # A formatter takes a definition with no space in it for a link's, and percent-encodes it.
        quoted = re.match(_TO_LAST_QUOTE, definition[2])
        text = one_line(quoted[0]) if quoted else ""
        parts = re.fullmatch(_QUOTATION, text) or re.fullmatch(_QUOTATION, unquote(text))
        has_phase = parts is not None and fold(parts["phase"]).strip() in _phase_names(vocabulary)
        parts = (
            parts if has_phase else re.fullmatch(_BARE_QUOTATION, text) or re.fullmatch(_BARE_QUOTATION, unquote(text))
        )
        if quoted and parts:
            speaker, quote = (re.sub(_ESCAPED, r"\1", parts[name]) for name in ("speaker", "quote"))
            yield (
                Citation(definition.start(), definition.start(2) + quoted.end(), definition[1], speaker, quote),
                has_phase,
            )


def _person(written: str, record: Discussion, vocabulary: Vocabulary) -> str:
    """Whom `Ada`, `**Ada** said`, `Ada (host)` or `Host` means, if anyone. `Ada's book` is nobody."""
    name = re.sub(rf"\([^()]*\)|(?:{vocabulary.either('speech-verb')})$", "", fold(written)).strip(" *_")
    if name in vocabulary.sets["host"]:
        return next(iter(record.header.hosts), "")
    return record.names.find(fold(written).strip(" *_")) or record.names.find(name) or ""


@cache
def _phase_names(vocabulary: Vocabulary) -> set[str]:
    kinds = (*PHASE_ORDER, OTHER, ENCORE)
    written = {fold(say(f"form.{kind}", lang)) for kind in kinds for lang in ("en", "zh")}
    return written.union(*(vocabulary.words[kind] for kind in kinds))


def _own_footnotes(record: Discussion, definitions: list[Citation], marks: dict[Span, str]) -> list[Span]:
    """The marks and definitions that are citations, in order. A definition whose mark was deleted is still one."""
    verbatim = sorted((*record.fences, *record.comments))
    live = [it for it in definitions if not covering(verbatim, it.start)]
    defined = {it.label for it in live}
    candidates = [mark for mark, label in marks.items() if label in defined and not covering(verbatim, mark.start)]
    on_claims = [mark for mark, _ in _claims_of_marks(record, candidates)]
    foreign = {marks[mark] for mark in candidates} - {marks[mark] for mark in on_claims}
    return sorted([*on_claims, *(Span(it.start, it.end) for it in live if it.label not in foreign)])


def _claims_of_marks(record: Discussion, marks: Sequence[Span]) -> Iterator[tuple[Span, Passage]]:
    """Each mark that stands in a claim or right after one, with that claim."""
    claims = sorted(_claim_passages(record))
    for mark in marks:
        index = bisect_right(claims, mark.start, key=lambda claim: claim.start) - 1
        if index >= 0 and re.compile(_PUNCTUATION).fullmatch(
            record.folded, min(claims[index].end, mark.start), mark.start
        ):
            yield mark, claims[index]


def _claim_passages(record: Discussion) -> set[Passage]:
    passages = [encore.summary for encore in record.encores]
    for conclusion in record.conclusions:
        passages += [conclusion.consensus, *(view.view for view in conclusion.views)]
        passages += [position.claim for each in conclusion.disagreements for position in each.positions]
    return {passage for passage in passages if passage and passage.text}
