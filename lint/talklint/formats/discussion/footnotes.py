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
from itertools import groupby
from urllib.parse import unquote

from talklint.catalogue import say
from talklint.formats.discussion.model import ENCORE, OTHER, PHASE_ORDER, Citation, Disagreement, Discussion, Position
from talklint.model.span import Located, Passage, Span, gaps
from talklint.text.fold import fold
from talklint.text.markdown import FOOTNOTE_MARK, covering
from talklint.text.vocabulary import Vocabulary

_MARK = re.compile(FOOTNOTE_MARK)
# [^1]: and its paragraph. A formatter may wrap that, and join the next definition to it.
_DEFINITION = re.compile(
    rf"""(?:^|(?<=[」』”"] )){FOOTNOTE_MARK}[:：]((?:(?!\n\n|\s\\?\[\^[\w-]++\\?\][:：])[\s\S])*+)""", re.MULTILINE
)
# The definition up to the last line that closes a quotation
_TO_LAST_QUOTE = re.compile(r'(?s:.*)[」』”"][.。]?(?= *$)|\s*\S*%\S+', re.MULTILINE)
# Ada, Round 1: “a small change”
_QUOTATION = re.compile(r'(?P<speaker>.+?)[,，] ?(?P<phase>[^,，:：]{1,40})[:：] ?[「『“"](?P<quote>.*)[」』”"][.。]?')
# Ada: “a small change”, Ada said “a small change”
_BARE_QUOTATION = re.compile(
    r'(?P<speaker>.+?(?=[:：] ?[「『“"])|[^「『“"]+?)[:：,，]? ?[「『“"](?P<quote>.*)[」』”"][.。]?'
)
# The * of *emphasis*, and each other character that starts inline Markdown
_MARKUP = re.compile(r"[\\`*_\[\]<>&~$]")
# \*
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
# What may stand between a claim and its mark: the `**.` of `**claim**.[^1]`
_PUNCTUATION = re.compile(r"(?:[^\w\n]|_)*")

Reader = Callable[[Sequence[Span]], Discussion]


def read_with_citations(text: str, vocabulary: Vocabulary, read: Reader) -> Discussion:
    """Read a record and its citations. `read` reads `text` as if the spans that it is given were not there."""
    has_phase = dict(_definitions(text, vocabulary))
    definitions = list(has_phase)
    if not definitions:
        return read(())
    labels = {definition.label for definition in definitions}
    spans = [Span(it.start, it.end) for it in definitions]
    marks = {
        Span(*mark.span()): mark[1]
        for mark in _MARK.finditer(text)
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
    if citation.speaker in names:
        return [citation.speaker]
    return [name for name in names if fold(citation.speaker) in fold(name)]


def definition_text(label: str, speaker: str, phase: str, quote: str, lang: str) -> str:
    """A citation's definition. `phase` is a kind of phase, and the words of `speaker` and `quote` stay text."""
    values = {"speaker": as_markdown(speaker), "phase": say(f"form.{phase}", lang), "quote": as_markdown(quote)}
    return f"[^{label}]: {say('footnote.citation', lang, **values)}"


def labels_in(text: str) -> set[str]:
    """The labels that a new footnote must not take, whoever wrote them."""
    return set(_MARK.findall(text.replace("\\", "")))


def without_citations(record: Discussion, part: Located) -> str:
    """The text of a part of the record, without the marks and definitions of citations."""
    inside = [span for span in record.footnotes if part.start <= span.start < part.end]
    return "".join(record.text[start:end] for start, end in gaps(part.start, part.end, inside))


def definitions_for(text: str, record: Discussion) -> list[str]:
    """The record's definitions of the footnotes that `text` refers to and lacks."""
    lacking = set(_MARK.findall(text)) - {found[1] for found in _DEFINITION.finditer(text)}
    return [found[0] for found in _DEFINITION.finditer(record.text) if found[1] in lacking]


def one_line(quote: str) -> str:
    """`quote` as its footnote is read back."""
    return " ".join(quote.split())


def as_markdown(text: str) -> str:
    """One line of Markdown that shows `text` as it is."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _definitions(text: str, vocabulary: Vocabulary) -> Iterator[tuple[Citation, bool]]:
    """The footnotes that have a citation's form, and whether each names a phase."""
    found = list(_DEFINITION.finditer(text)) if "[^" in text else []
    phases = _phase_names(vocabulary) if found else set()
    for definition in found:
        # A formatter takes a definition with no space in it for a link's, and percent-encodes it.
        quoted = _TO_LAST_QUOTE.match(definition[2])
        text = one_line(quoted[0]) if quoted else ""
        parts = _QUOTATION.fullmatch(text) or _QUOTATION.fullmatch(unquote(text))
        has_phase = parts is not None and fold(parts["phase"]).strip() in phases
        parts = parts if has_phase else _BARE_QUOTATION.fullmatch(text) or _BARE_QUOTATION.fullmatch(unquote(text))
        if quoted and parts:
            speaker, quote = (_ESCAPED.sub(r"\1", parts[name]) for name in ("speaker", "quote"))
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
        if index < 0:
            continue
        claim = claims[index]
        if mark.start < claim.end or _PUNCTUATION.fullmatch(record.folded, claim.end, mark.start):
            yield mark, claim


def _claim_passages(record: Discussion) -> set[Passage]:
    passages = [encore.summary for encore in record.encores]
    for conclusion in record.conclusions:
        passages += [conclusion.consensus, *(view.view for view in conclusion.views)]
        passages += [position.claim for each in conclusion.disagreements for position in each.positions]
    return {passage for passage in passages if passage and passage.text}
