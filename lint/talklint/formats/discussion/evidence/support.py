"""For each claim in a conclusion, what was said that supports it."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from talklint.formats.discussion.evidence.overlap import Claim
from talklint.formats.discussion.model import Conclusion, Discussion, Mention
from talklint.model.span import Passage
from talklint.text.fold import fold

# Past this, one pass over a speech for all the claims is quicker than a search for each term.
_LONG_SPEECH = 20_000
# These keep the work linear in a record of very many people or lines.
_MOST_RIVALS = 24
_MOST_LINES = 400


class Support(NamedTuple):
    """The line that best supports a claim."""

    speaker: str
    line: Passage
    share: float


def attributed_claims(conclusion: Conclusion) -> list[tuple[Mention, Passage]]:
    """Each view that the conclusion credits to someone, in its table or in a disagreement."""
    views = [(view.holder, view.view) for view in conclusion.views]
    return views + [(holder, claim) for each in conclusion.disagreements for holder, claim in each.positions if holder]


class Evidence:
    def __init__(self, record: Discussion) -> None:
        self._record = record
        self._speeches: dict[str, list[Passage]] = defaultdict(list)
        for phase in (*record.phases, *record.encores):
            for turn in phase.turns:
                if turn.spoken:
                    self._speeches[turn.speaker.name].append(turn.speech)
                    # A mistyped label is reported as such, and its words still count for whom it may mean.
                    for name in turn.speaker.candidates:
                        self._speeches[name].append(turn.speech)
        self._names = [fold(person.name) for person in record.header.participants[:_MOST_RIVALS]]
        self._searchable: dict[str | None, Container[str]] = {}
        self._own_shares: dict[tuple[int, str], float] = {}
        self._claims: dict[str, Claim] = {}

    def claim(self, folded: str) -> Claim:
        if folded not in self._claims:
            self._claims[folded] = Claim(folded, self._names)
        return self._claims[folded]

    def own_share(self, passage: Passage, name: str) -> float:
        """The share of a claim's wording that its holder said."""
        if (key := (passage.start, name)) not in self._own_shares:
            self._own_shares[key] = self.claim(passage.folded).pairs_in(self.said_by(name))
        return self._own_shares[key]

    def description_of(self, name: str) -> str:
        return fold(next((it.description for it in self._record.header.participants if it.name == name), ""))

    def spoke(self, name: str) -> bool:
        return name in self._speeches

    @cached_property
    def everything(self) -> str:
        return "\n".join([speech.folded for speeches in self._speeches.values() for speech in speeches])

    def said_by(self, name: str | None) -> Container[str]:
        """What `name` said, or everyone, in a form that tells which terms of a claim it has."""
        if name not in self._searchable:
            text = self.everything if name is None else "\n".join([it.folded for it in self._speeches.get(name, ())])
            found = self._finder.find_matches_as_strings if len(text) > _LONG_SPEECH else None
            self._searchable[name] = set(found(text, overlapping=True)) if found else text
        return self._searchable[name]

    @cached_property
    def _finder(self) -> AhoCorasick:
        terms = {"\n"}
        for conclusion in self._record.conclusions:
            parts = [view.view for view in conclusion.views] + [it.topic for it in conclusion.disagreements]
            parts += [it.claim for each in conclusion.disagreements for it in each.positions]
            parts += [view.dissent for view in conclusion.views]
            for part in (*parts, *filter(None, [conclusion.consensus])):
                claim = self.claim(part.folded)
                terms.update(claim.units, claim.pairs, *(synonyms for _, synonyms in claim.synonyms))
        return AhoCorasick(list(terms))

    def likelier_holder(self, claim: Claim, besides: str, least: float) -> str | None:
        """The other participant who said most of the claim's wording, if that is at least the share `least`."""
        if claim.pairs_in(self.said_by(None)) < least:
            return None
        rivals = (person.name for person in self._record.header.participants[:_MOST_RIVALS] if person.name != besides)
        shares = {name: claim.pairs_in(self.said_by(name)) for name in rivals}
        return max((name for name in shares if shares[name] >= least), key=shares.__getitem__, default=None)

    def best_line(self, claim: Claim, name: str | None) -> Support | None:
        speakers = [name] if name is not None else list(self._speeches)[:_MOST_RIVALS]
        found = (
            Support(speaker, line, claim.support(line.folded)) for speaker in speakers for line in self._lines(speaker)
        )
        best = max(found, key=lambda support: support.share, default=None)
        return best if best and best.share else None

    def _lines(self, name: str) -> Iterator[Passage]:
        count = 0
        for speech in self._speeches.get(name, ()):
            start = speech.start
            for folded in speech.folded.split("\n", _MOST_LINES):
                if (count := count + 1) > _MOST_LINES:
                    return
                end = start + min(len(folded), _LONG_SPEECH)
                yield Passage(start, end, self._record.text[start:end], folded[:_LONG_SPEECH])
                start += len(folded) + 1
